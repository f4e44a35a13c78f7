//! `hlspv build`.

mod manifests;
mod packs;
mod reads;
mod removal;
mod shards;
mod watching;

use crate::harness::{self, Scratch};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const MANIFEST: &str = r#"out_dir = "out"
include_dirs = ["include"]
[[shader]]
file = "a.hlsl"
profile = "cs_6_0"
permutations = { SCALE = ["1", 2, "(1 + 2)"] }
[[shader]]
file = "b $.hlsl"
profile = "ps_6_0"
entry = "pixel"
"#;
const OUTPUTS: [&str; 4] = ["a.SCALE=1", "a.SCALE=2", "a.SCALE=%281%20%2B%202%29", "b%20%24.pixel"];

fn project() -> Scratch {
    let project = Scratch::new();
    project.write("hlspv.toml", MANIFEST);
    project
        .write("a.hlsl", "#include \"h.h\"\nRWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[0] = SCALE * H; }");
    project.write("b $.hlsl", "float4 pixel() : SV_Target { return 1; }");
    project.write("include/h.h", "#define H 7");
    project
}

fn summary(project: &Scratch) -> String {
    summary_of(project, &[])
}

fn summary_of(project: &Scratch, args: &[&str]) -> String {
    project.run(&[&["build"], args].concat()).1.lines().last().unwrap().into()
}

fn index(project: &Scratch) -> Vec<Value> {
    serde_json::from_str::<Value>(&project.text("out/index.json")).unwrap()["shaders"].as_array().unwrap().clone()
}

/// The files within a folder that are not hidden, by their paths there.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            found.extend(contents(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else if !name.starts_with('.') {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

fn outputs(project: &Scratch) -> Vec<String> {
    contents(&project.0.join("out")).into_keys().collect()
}

fn cache(project: &Scratch) -> std::path::PathBuf {
    let mut paths = fs::read_dir(project.0.join("out")).unwrap().map(|entry| entry.unwrap().path());
    paths.find(|path| path.to_string_lossy().contains(".hlspv-cache-")).unwrap()
}

/// A compute shader that stores `value`.
fn kernel(before: &str, value: &str) -> String {
    format!("{before}\nRWBuffer<int> b; [numthreads(1, 1, 1)] void main() {{ b[0] = {value}; }}\n")
}

/// A table for the compute shader `NAME.hlsl`.
fn table(name: &str, more: &str) -> String {
    format!("[[shader]]\nfile = '{name}.hlsl'\nprofile = 'cs_6_0'\n{more}\n")
}

fn modules(project: &Scratch) -> [Vec<u8>; 4] {
    OUTPUTS.map(|name| project.read(&format!("out/{name}.spv")))
}

#[test]
fn each_permutation_is_what_the_command_makes() {
    let project = project();
    assert_eq!(project.run(&["build", "-j", "3"]), (0, "4 compiled, 0 up to date, 0 failed\n".into()));
    project.run(&["-T", "cs_6_0", "-Iinclude", "-DSCALE=3", "a.hlsl", "-Fo", "alone.spv"]);
    assert_eq!(modules(&project)[2], project.read("alone.spv"));
    let entry = serde_json::json!({
        "name": "a", "file": "a.hlsl", "profile": "cs_6_0", "entry": "main", "permutation": { "SCALE": "(1 + 2)" },
        "spirv": format!("{}.spv", OUTPUTS[2]), "reflection": null, "stale": false,
    });
    assert_eq!(index(&project)[2], entry);
}

#[test]
fn only_what_a_change_affects_is_compiled() {
    let project = project();
    summary(&project);
    let (first, time) =
        (modules(&project), || project.0.join("out/a.SCALE=1.spv").metadata().unwrap().modified().unwrap());
    let written = time();
    assert_eq!(summary(&project), "0 compiled, 4 up to date, 0 failed");

    project.write("include/h.h", "#define H 7 // The same module.");
    assert_eq!((summary(&project), time()), ("3 compiled, 1 up to date, 0 failed".into(), written));

    project.write("h.h", "#define H 8 // Shadows the other.");
    assert_eq!(summary(&project), "3 compiled, 1 up to date, 0 failed");
    assert_ne!(modules(&project)[0], first[0]);

    project.write("hlspv.toml", &format!("{MANIFEST}args = ['-O0']"));
    assert_eq!(summary(&project), "1 compiled, 3 up to date, 0 failed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_copy_of_the_compiler_keeps_the_cache_and_another_build_of_the_same_size_does_not() {
    let project = project();
    summary(&project);
    // A file that this process had open for writing might be busy in a fork, so a shell makes the copy.
    let summary_after = |change: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("cp \"$0\" copy && {change} && ./copy build"), env!("CARGO_BIN_EXE_hlspv")]);
        String::from_utf8(shell.current_dir(&project.0).output().unwrap().stderr).unwrap()
    };
    assert_eq!(summary_after("true"), "0 compiled, 4 up to date, 0 failed\n");
    let mark_header_padding = "printf x | dd of=copy bs=1 seek=15 conv=notrunc status=none";
    assert_eq!(summary_after(mark_header_padding), "4 compiled, 0 up to date, 0 failed\n");
}

#[test]
fn damaged_outputs_are_made_again() {
    let project = project();
    summary(&project);
    let first = modules(&project);
    project.write("out/a.SCALE=2.spv", "cut short");
    assert_eq!(summary(&project), "1 compiled, 3 up to date, 0 failed");
    fs::write(cache(&project), "{\"version\":1,\"inp").unwrap();
    assert_eq!((summary(&project), modules(&project)), ("4 compiled, 0 up to date, 0 failed".into(), first));
}

#[test]
fn a_failure_stops_nothing_else_and_keeps_the_old_output() {
    let project = project();
    summary(&project);
    let first = modules(&project);
    project.write("include/h.h", "#if SCALE == 2\n#error no\n#endif\n#define H 9");
    let (status, messages) = project.run(&["build"]);
    assert!(status == 1 && messages.contains("include/h.h:2:2: error"), "{messages}");
    assert!(messages.ends_with("2 compiled, 1 up to date, 1 failed\n"), "{messages}");
    assert!(modules(&project)[0] != first[0] && modules(&project)[1] == first[1]);
    let stale = || Vec::from_iter(index(&project).iter().map(|entry| entry["stale"].as_bool().unwrap()));
    assert_eq!(stale(), [false, true, false, false]);

    // So it stays without a cache and without its source, but one that never built is not listed.
    fs::remove_file(cache(&project)).and(fs::remove_file(project.0.join("a.hlsl"))).unwrap();
    project.write("hlspv.toml", &MANIFEST.replace("2,", "2, 5,"));
    assert_eq!(
        (summary(&project), stale()),
        ("1 compiled, 0 up to date, 4 failed".into(), vec![true, true, true, false])
    );
    project.write("a.hlsl", &kernel("", "SCALE"));
    assert_eq!((summary(&project), stale()), ("4 compiled, 1 up to date, 0 failed".into(), vec![false; 5]));
}

#[test]
fn a_mistake_that_many_permutations_share_is_said_once() {
    let project = Scratch::new();
    project.write(
        "hlspv.toml",
        &format!("out_dir = 'out'\n{}", table("a", &format!("permutations.N = {:?}", Vec::from_iter(0..50)))),
    );
    project.write("a.hlsl", &kernel("", "unknown + N"));
    let (status, messages) = project.run(&["build"]);
    assert_eq!(
        (status, messages.matches("unknown name").count(), messages.matches("does not compile").count()),
        (1, 1, 20)
    );
    assert!(messages.ends_with("0 compiled, 0 up to date, 50 failed\n"), "{messages}");
}

#[test]
fn builds_agree_across_folders_and_when_they_race() {
    let (alone, raced) = (project(), project());
    alone.run(&["build", "-j1"]);
    let start = |_| {
        harness::hlspv(&alone.0).arg("build").arg(raced.0.join("hlspv.toml")).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut build in [0; 4].map(start) {
        assert!(build.wait().unwrap().success());
    }
    assert_eq!((modules(&raced), raced.text("out/index.json")), (modules(&alone), alone.text("out/index.json")));
}

#[test]
fn ninja_builds_the_same_and_follows_headers() {
    let (direct, exported) = (project(), project());
    summary(&direct);
    assert_eq!(exported.run(&["build", "--ninja", "build.ninja"]).0, 0);
    let ninja = || {
        let done = Command::new(harness::tool("bin", "ninja")).current_dir(&exported.0).output().expect("ninja runs");
        assert!(done.status.success(), "{done:?}");
        String::from_utf8(done.stdout).unwrap().matches("] HLSL ").count()
    };
    assert_eq!((ninja(), ninja(), modules(&exported)), (4, 0, modules(&direct)));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::options().write(true).open(exported.0.join("include/h.h")).unwrap().set_modified(later).unwrap();
    assert_eq!(ninja(), 3);
}
