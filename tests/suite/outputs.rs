//! What the command writes does no harm: not to its inputs, to a terminal, or to the build system that reads it.
#![cfg(unix)]

use crate::harness::{self, Scratch};
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, SystemTime};

const SHADER: &str = "#include \"value.h\"\nRWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[0] = VALUE; }";
const SOURCES: [(&str, &str); 3] = [("main.hlsl", SHADER), ("value.h", "#define VALUE 1"), ("flags", "-T cs_6_0")];

fn project() -> Scratch {
    let project = Scratch::new();
    SOURCES.iter().for_each(|(name, text)| project.write(name, text));
    symlink("value.h", project.0.join("soft")).unwrap();
    symlink(".", project.0.join("here")).unwrap();
    fs::hard_link(project.0.join("main.hlsl"), project.0.join("hard")).unwrap();
    project
}

#[track_caller]
fn assert_refused(project: &Scratch, args: &str) {
    let (status, messages) = project.run(&args.split(' ').collect::<Vec<_>>());
    assert!(status == 1 && messages.contains("would replace the input"), "{args}: {messages}");
    SOURCES.iter().for_each(|&(name, text)| assert_eq!(project.text(name), text, "{args}"));
}

#[test]
fn no_output_of_a_compile_replaces_an_input() {
    let project = project();
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "-M -MF", "-P -Fi", "-P -Fo", "--reflect", "--host-structs"] {
        for path in ["main.hlsl", "./here/value.h", "soft", "hard", "flags"] {
            assert_refused(&project, &format!("@flags main.hlsl -Fh early.h {flag} {path}"));
        }
    }
    assert!(!project.0.join("early.h").exists());
    project.write("main.d", SHADER);
    assert_refused(&project, "@flags main.d -MD");
    assert_refused(&project, "@flags main.hlsl -E missing -Fe value.h");
}

#[test]
fn two_outputs_share_no_file_but_may_share_a_device() {
    let project = project();
    let (status, messages) = project.run(&["@flags", "main.hlsl", "-Fo", "out", "-Fc", "here/out"]);
    assert!(status == 1 && messages.contains("another output goes to `out`"), "{messages}");
    assert_eq!(project.run(&["@flags", "main.hlsl", "-Fo", "/dev/null", "-Fc", "/dev/null"]), (0, String::new()));
}

#[test]
fn no_output_of_gen_replaces_an_input() {
    let project = project();
    for command in ["compile --code", "compile --stats", "compile -o", "report -o"] {
        assert_refused(&project, &format!("gen {command} soft @flags main.hlsl"));
    }
    assert_refused(&project, "gen run @flags main.hlsl --buffer 0:0=value.h");
    project.run(&["@flags", "main.hlsl", "-Fo", "main.spv"]);
    assert_refused(&project, "gen compile main.spv --code here/main.spv");
}

#[test]
fn no_output_of_a_build_replaces_an_input() {
    let project = project();
    let shader = |file: &str, name: &str| format!("[[shader]]\nfile = '{file}'\nname = '{name}'\nprofile = 'cs_6_0'\n");
    // The first job's output is what only the second reads.
    project.write("other.hlsl", &SHADER.replace("value.h", "table.json"));
    project.write("table.json", "#define VALUE 2");
    let shaders = shader("main.hlsl", "table") + &shader("other.hlsl", "other");
    project.write("hlspv.toml", &format!("out_dir = '.'\nreflect = true\n{shaders}"));
    assert_refused(&project, "build -j1");
    assert_eq!(project.text("table.json"), "#define VALUE 2");

    for path in ["hlspv.toml", "main.hlsl", "soft"] {
        assert_refused(&project, &format!("build --ninja {path}"));
    }
    for output in ["main.spv", "index.json"] {
        project.write("hlspv.toml", &format!("out_dir = 'to-{output}'\n{}", shader("main.hlsl", "main")));
        fs::create_dir(project.0.join(format!("to-{output}"))).unwrap();
        symlink("../value.h", project.0.join(format!("to-{output}/{output}"))).unwrap();
        assert_refused(&project, "build");
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_closed_stream_leads_into_no_file() {
    let (project, (reader, writer)) = (project(), std::io::pipe().unwrap());
    drop(reader);
    assert_eq!(harness::hlspv(&project.0).arg("--help").stdout(writer).status().unwrap().code(), Some(0));

    project.write("value.h", "#warning noted\n#define VALUE 1");
    project.write("hlspv.toml", "out_dir = 'out'\n[[shader]]\nfile = 'main.hlsl'\nprofile = 'cs_6_0'");
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$0\" build 2>&-"]).arg(harness::hlspv(&project.0).get_program());
    harness::succeed(shell.current_dir(&project.0));
    // The lock is the first file that a build keeps open.
    assert_eq!(project.text("out/.hlspv-lock"), "");
}

#[test]
fn control_characters_reach_no_terminal() {
    const HOSTILE: &str = "\x1B[2J\x07\u{9B}\x7F\u{202E}";
    let project = Scratch::new();
    let name = format!("a{HOSTILE}\r.hlsl");
    let lines = [
        format!("#warning {HOSTILE}\n#pragma message(\"{HOSTILE}\")\n#line 1 \"{HOSTILE}\""),
        format!("_Static_assert(false, \"\\x1b\\r{HOSTILE}\"); // {HOSTILE}\n"),
    ];
    project.write(&name, &lines.join("\n"));
    project.write("missing.hlsl", &format!("#error {HOSTILE}\n#include \"{HOSTILE}\""));
    project.write("bad.toml", &format!("out_dir = 3 # {HOSTILE}"));
    project.write("hlspv.toml", "out_dir = 'out'\n[[shader]]\nfile = \"\\u001b.hlsl\"\nprofile = 'cs_6_0'");
    project.write(&format!("{HOSTILE}.spv"), "four");
    let runs: [&[&str]; 10] = [
        &["-Tcs_6_0", &name],
        &["-Tcs_6_0", &name, "--diagnostics-format=short"],
        &["-Tcs_6_0", &name, "--diagnostics-format=json"],
        &["-Tcs_6_0", HOSTILE, "missing.hlsl"],
        &["-Tcs_6_0", HOSTILE],
        &[&format!("-z{HOSTILE}")],
        &["explain", HOSTILE],
        &["build", "bad.toml"],
        &["build"],
        &["gen", "compile", &format!("{HOSTILE}.spv")],
    ];
    for args in runs {
        let (status, messages) = project.run(args);
        let is_raw = |it: char| it.is_control() && it != '\n' || it == '\u{202E}';
        assert!(status == 1 && messages.contains("1b") && !messages.contains(is_raw), "{args:?}: {messages:?}");
    }
    let json = project.run(runs[2]).1;
    let first: serde_json::Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
    assert_eq!(first["range"]["file"], name);
}

/// Whether a build tool rebuilds `target` when `header` changes, and only then.
fn follows(mut tool: Command, header: &str, target: &str) -> bool {
    let project = Scratch::new();
    project.write("main.hlsl", &SHADER.replace("value.h", header));
    project.write(header, "#define VALUE 1");
    project.write("flags", &format!("-T cs_6_0 main.hlsl -MF deps -Fo \"{target}\""));
    let command = format!("'{}' @flags && echo compiled", env!("CARGO_BIN_EXE_hlspv"));
    project.write("Makefile", &format!("-include deps\n%.spv:\n\t@{command}\n"));
    let rule = format!("rule hlspv\n  command = {command}\n  description = .\n  depfile = deps\n  deps = gcc\n");
    project.write("build.ninja", &format!("{rule}build {}: hlspv\n", target.replace(' ', "$ ").replace(':', "$:")));
    tool.arg(target).current_dir(&project.0);
    let mut compiles = || harness::succeed(&mut tool).contains("compiled");
    let (first, second) = (compiles(), compiles());
    let header = fs::File::options().write(true).open(project.0.join(header)).unwrap();
    header.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    first && !second && compiles()
}

#[test]
fn make_and_ninja_read_odd_paths_in_a_depfile() {
    let [make, ninja] = ["make", "ninja"].map(|name| move || Command::new(harness::tool("bin", name)));
    for (header, target) in [("a b#$c.h", "a b.spv"), ("aa:b.h", "aa:b%.spv")] {
        assert!(follows(make(), header, target) && follows(ninja(), header, target), "{header}");
    }
    for (header, target) in [("a;b.h", "a;b.spv"), ("a|b.h", "a|b.spv")] {
        assert!(follows(make(), header, target), "{header}");
    }
}
