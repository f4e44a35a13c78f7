//! Shards, and the worker that Bazel runs them in.

use super::{contents, kernel, outputs, summary, summary_of, table};
use crate::harness::{Scratch, hlspv};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

/// It has 132 jobs that need 36 compiles.
fn project(top: &str) -> Scratch {
    let project = Scratch::new();
    let keys = format!("switches = ['A_DEAD', 'B_DEAD']\npermutations.N = {:?}", Vec::from_iter(0..32));
    let small = String::from_iter(["p", "q", "r", "s"].map(|name| table(name, "")));
    project.write("hlspv.toml", &format!("out_dir = 'out'\nreflect = true\n{top}\n{}{small}", table("a", &keys)));
    project.write("a.hlsl", &kernel("#include \"h.h\"", "N + H"));
    for (name, header) in [("p", "h"), ("q", "g"), ("r", "h"), ("s", "g")] {
        project.write(&format!("{name}.hlsl"), &kernel(&format!("#include \"{header}.h\""), "H"));
    }
    project.write("h.h", "#define H 1");
    project.write("g.h", "#define H 2");
    project
}

/// The files that an engine reads.
fn products(project: &Scratch) -> std::collections::BTreeMap<String, Vec<u8>> {
    contents(&project.0.join("out")).into_iter().filter(|(name, _)| !name.ends_with(".hlspv")).collect()
}

/// Copies the files that are not hidden.
fn copy_outputs(from: &Scratch, to: &Scratch) {
    fs::create_dir_all(to.0.join("out")).unwrap();
    contents(&from.0.join("out"))
        .iter()
        .for_each(|(name, bytes)| fs::write(to.0.join("out").join(name), bytes).unwrap());
}

fn compiled(summary: &str) -> usize {
    summary.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn shards_from_other_checkouts_make_up_the_whole() {
    for top in ["pack = false", "pack = true"] {
        let (whole, merged) = (project(top), project(top));
        let mut compiles = 0;
        for shard in ["1/3", "2/3", "3/3"] {
            let machine = project(top);
            compiles += compiled(&summary_of(&machine, &["--shard", shard]));
            assert!(!outputs(&machine).iter().any(|name| name == "index.json" || name == "shaders.pack"));
            copy_outputs(&machine, &merged);
        }
        assert_eq!((compiles, compiled(&summary(&whole))), (36, 36));
        assert_eq!(summary(&merged), "0 compiled, 132 up to date, 0 failed");
        assert!(products(&merged) == products(&whole), "{top}");

        // What the shards wrote is ours to remove, and what they compiled is not trusted after an edit.
        for project in [&whole, &merged] {
            project.write("g.h", "#define H 3");
            project.write("hlspv.toml", &project.text("hlspv.toml").replace(", 31]", "]"));
            assert!(summary(project).starts_with("2 compiled, 126 up to date, 0 failed"), "{top}");
        }
        assert!(products(&merged) == products(&whole), "{top}");
    }
}

#[test]
fn a_shard_that_is_missing_damaged_or_from_other_sources_is_made_up_for() {
    for top in ["pack = false", "pack = true"] {
        let (whole, merged, outdated) = (project(top), project(top), project(top));
        summary(&whole);
        outdated.write("h.h", "#define H 5");
        summary_of(&outdated, &["--shard=1/4"]);
        copy_outputs(&outdated, &merged);
        for shard in ["--shard=2/4", "--shard=3/4"] {
            summary_of(&merged, &[shard]);
        }
        let mut bytes = merged.read("out/shard-2-of-4.hlspv");
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(merged.0.join("out/shard-2-of-4.hlspv"), bytes).unwrap();
        assert!((15..30).contains(&compiled(&summary(&merged))) && products(&merged) == products(&whole), "{top}");
    }
}

#[test]
fn shards_may_share_a_folder_at_once_and_remove_nothing() {
    let (whole, shared) = (project("pack = true"), project("pack = true"));
    summary(&whole);
    let start = |shard| hlspv(&shared.0).args(["build", "--shard", shard]).stderr(Stdio::null()).spawn().unwrap();
    assert!(["1/3", "2/3", "2/3", "3/3"].map(start).iter_mut().all(|shard| shard.wait().unwrap().success()));
    assert!(summary(&shared).starts_with("0 compiled") && products(&shared) == products(&whole));

    let loose = project("");
    summary(&loose);
    let before = products(&loose);
    assert!(summary_of(&loose, &["--shard=2/50"]).starts_with("0 compiled") && products(&loose) == before);
}

#[test]
fn shaders_with_the_same_headers_stay_together() {
    let project = project("");
    let tables = String::from_iter(["p", "q", "r", "s"].map(|name| table(name, "")));
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{tables}"));
    summary_of(&project, &["--shard=1/2"]);
    assert_eq!(outputs(&project), ["q.spv", "s.spv", "shard-1-of-2.hlspv"]);
    for wrong in ["0/2", "3/2", "1", "1/0"] {
        assert!(summary_of(&project, &["--shard", wrong]).ends_with("is not K/N, with K from 1 to N"));
    }
}

#[test]
fn every_job_is_in_exactly_one_shard() {
    let project = Scratch::new();
    project.write("a.hlsl", &kernel("", "1"));
    let keys = "switches = ['A', 'B', 'C']\ncombinations = [{}, { D = 1 }, { E = 1 }]\nexclude = [{ A = 1, D = 1 }]";
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{}{}", table("a", keys), table("a", "name = 'b'")));
    for count in [1, 2, 5, 23] {
        let mut names = Vec::new();
        for number in 1..=count {
            summary_of(&project, &[&format!("--shard={number}/{count}")]);
            let own = Vec::from_iter(products(&project).into_keys());
            assert!(own.len() <= 2 * 21_usize.div_ceil(count));
            names.extend(own);
            fs::remove_dir_all(project.0.join("out")).unwrap();
        }
        assert_eq!((names.len(), std::collections::BTreeSet::from_iter(&names).len()), (21, 21), "{count}");
    }
}

#[test]
fn a_worker_answers_each_request_and_sees_edits_between_them() {
    for top in ["[target.loose]", "[target.packed]\npack = true"] {
        let (project, elsewhere) = (project(top), Scratch::new());
        let mut command = hlspv(&elsewhere.0);
        command.args(["build", "--persistent_worker"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut worker = command.spawn().unwrap();
        let (mut requests, mut responses) =
            (worker.stdin.take().unwrap(), BufReader::new(worker.stdout.take().unwrap()).lines());
        let mut ask = |args: &str| {
            let manifest = project.0.join("hlspv.toml");
            let arguments = Vec::from_iter(args.split(' ').chain(manifest.to_str()));
            write!(requests, "{:#}", json!({ "arguments": arguments, "inputs": [{ "path": "a", "digest": "AA==" }] }))
                .unwrap();
            let response: Value = serde_json::from_str(&responses.next().unwrap().unwrap()).unwrap();
            (response["exitCode"].as_i64().unwrap(), response["output"].as_str().unwrap().to_owned())
        };
        project.write("g.h", "#error broken");
        assert!(matches!(ask("--out-dir=failed"), (1, output) if output.contains("g.h:1:2: error")));
        assert!(matches!(ask("--watch"), (1, output) if output.contains("a worker only builds once")));
        project.write("g.h", "#define H 4");
        assert_eq!([ask("--out-dir=one --shard=1/2").0, ask("--out-dir=two --shard=2/2").0], [0, 0]);
        assert!(ask("--out-dir=out --reuse=one --reuse=two").1.starts_with("0 compiled"));
        drop(requests);
        assert!(worker.wait().unwrap().success());

        elsewhere.write("flags", &format!("{}\n-j\n1\n", project.0.join("hlspv.toml").display()));
        assert_eq!(elsewhere.run(&["build", "--flagfile=flags"]).0, 0);
        assert!(products(&elsewhere) == products(&project), "{top}");
    }
}
