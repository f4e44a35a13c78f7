//! `--watch`, with the system's events and by polling.

use super::{kernel, outputs, table};
use crate::harness::{Scratch, hlspv};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

struct Watcher {
    child: Child,
    rounds: Receiver<Value>,
}

impl Watcher {
    fn start(project: &Scratch, flag: &str) -> Self {
        let mut command = hlspv(&project.0);
        let mut child =
            command.args(["build", flag, "--json"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (lines, (sender, rounds)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Watcher { child, rounds }
    }

    /// A change in several steps may make rounds on the way.
    #[track_caller]
    fn until(&self, is_it: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.rounds.recv_timeout(Duration::from_secs(60)))
            .map(Result::unwrap)
            .find(is_it)
            .unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn changes(round: &Value, name: &str) -> bool {
    round["changed"].as_array().unwrap().iter().any(|job| job["name"] == name)
}

fn follows_every_change(flag: &str) {
    let project = Scratch::new();
    let manifest =
        "out_dir = 'out'\ninclude_dirs = ['late/h', 'h']\n[[shader]]\nfiles = ['*.hlsl']\nprofile = 'cs_6_0'\n";
    project.write("hlspv.toml", manifest);
    project.write("a.hlsl", &kernel("#include <v.h>", "V"));
    project.write("h/v.h", "#define V 1");
    let watcher = Watcher::start(&project, flag);
    let job = json!([{ "target": null, "name": "a", "permutation": {}, "spirv": "a.spv" }]);
    let first = json!({
        "version": 1, "compiled": 1, "reused": 0, "up_to_date": 0, "failed": 0,
        "changed": job, "failures": [], "removed": [], "diagnostics": [], "error": null,
    });
    assert_eq!(watcher.until(|_| true), first);

    // A save that keeps the size and the time.
    let mut header = fs::File::options().write(true).open(project.0.join("h/v.h")).unwrap();
    let time = header.metadata().unwrap().modified().unwrap();
    std::io::Write::write_all(&mut header, b"#define V 2").and_then(|()| header.set_modified(time)).unwrap();
    assert_eq!(watcher.until(|_| true), first);

    let built = project.read("out/a.spv");
    fs::rename(project.0.join("out"), project.0.join("trash")).unwrap();
    watcher.until(|round| changes(round, "a"));
    fs::remove_file(project.0.join("out/a.spv")).unwrap();
    watcher.until(|round| changes(round, "a"));
    assert_eq!((outputs(&project), project.read("out/a.spv")), (vec!["a.spv".into(), "index.json".into()], built));

    // A header in a folder that did not exist shadows the first.
    project.write("late/h/v.h", "#define V wrong");
    let failed = watcher.until(|round| round["diagnostics"][0]["message"] == "unknown name `wrong`");
    assert_eq!((&failed["failures"], &failed["changed"]), (&job, &json!([])));

    project.write("saved", &kernel("", "3"));
    fs::rename(project.0.join("saved"), project.0.join("b.hlsl")).unwrap();
    watcher.until(|round| changes(round, "b"));
    project.write("hlspv.toml", "out_dir = 3");
    watcher.until(|round| round["error"].as_str().is_some_and(|error| error.starts_with("hlspv.toml:1:11")));
    project.write("hlspv.toml", &manifest.replace("*.hlsl", "b*"));
    assert_eq!(watcher.until(|round| round["error"].is_null())["removed"], json!(["a.spv"]));
}

#[test]
fn events_follow_every_change() {
    follows_every_change("--watch");
}

#[test]
fn polling_follows_every_change() {
    follows_every_change("--poll");
}

#[test]
fn a_round_lists_what_has_changed_in_a_pack() {
    let project = Scratch::new();
    project.write(
        "hlspv.toml",
        &format!("out_dir = 'out'\n[target.t]\npack = true\n{}", table("a", "permutations.N = [1, 2]")),
    );
    project.write("a.hlsl", &kernel("", "N"));
    let watcher = Watcher::start(&project, "--watch");
    assert_eq!(watcher.until(|_| true)["changed"].as_array().unwrap().len(), 2);
    project.write("a.hlsl", &kernel("", "N * N"));
    let round = watcher.until(|round| round["compiled"] == 2);
    assert_eq!(round["changed"], json!([{ "target": "t", "name": "a", "permutation": { "N": "2" }, "spirv": null }]));
}

#[test]
fn a_failed_write_is_tried_again_and_every_watcher_hears_of_a_change() {
    let project = Scratch::new();
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{}", table("a", "name = 'sub/a'")));
    project.write("a.hlsl", &kernel("", "1"));
    project.write("out/sub", "in the way");
    let first = Watcher::start(&project, "--watch");
    first.until(|round| round["failed"] == 1);
    fs::remove_file(project.0.join("out/sub")).unwrap();
    first.until(|round| changes(round, "sub/a"));
    let second = Watcher::start(&project, "--watch");
    assert_eq!(second.until(|_| true)["changed"], json!([]));
    project.write("a.hlsl", &kernel("", "2"));
    for watcher in [first, second] {
        watcher.until(|round| changes(round, "sub/a"));
    }
}
