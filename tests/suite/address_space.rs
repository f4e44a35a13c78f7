//! The command under `ulimit -v 262144`.
#![cfg(target_os = "linux")]

use crate::harness::Scratch;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

const SHADER: &str = "RWBuffer<int> b; [numthreads(1, 1, 1)] void main() { b[0] = 1; }";

fn start(project: &Scratch, args: &str) -> Child {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v 262144 && exec timeout 100 \"$0\" {args}"), env!("CARGO_BIN_EXE_hlspv")]);
    shell.current_dir(&project.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell.spawn().unwrap()
}

fn run(project: &Scratch, args: &str) -> Output {
    start(project, args).wait_with_output().unwrap()
}

#[test]
fn every_command_runs() {
    let project = Scratch::new();
    project.write("a.hlsl", SHADER);
    let permutations = format!("permutations = {{ N = {:?} }}", Vec::from_iter(0..40));
    project.write(
        "hlspv.toml",
        &format!("out_dir = 'out'\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'cs_6_0'\n{permutations}"),
    );
    for args in ["-T cs_6_0 a.hlsl -Fo a.spv", "build -j 32", "gen compile -T cs_6_0 a.hlsl"] {
        let done = run(&project, args);
        assert!(done.status.success(), "{args}: {done:?}");
    }

    let uri = format!("file://{}/a.hlsl", project.0.display());
    let document = json!({ "textDocument": { "uri": uri, "languageId": "hlsl", "version": 1, "text": SHADER } });
    let start_up = json!({ "capabilities": {}, "initializationOptions": { "flags": ["-Tcs_6_0"] } });
    let mut server = start(&project, "lsp");
    for message in [
        json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": start_up }),
        json!({ "jsonrpc": "2.0", "method": "initialized", "params": {} }),
        json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": document }),
        json!({ "jsonrpc": "2.0", "id": 1, "method": "textDocument/documentSymbol", "params": document }),
    ] {
        write!(server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{message}", message.to_string().len())
            .unwrap();
    }
    let (mut output, mut answers) = (BufReader::new(server.stdout.take().unwrap()), String::new());
    while !(answers.contains("\"diagnostics\":[]") && answers.contains("\"name\":\"main\"")) {
        let mut bytes = Vec::new();
        assert!(output.read_until(b'}', &mut bytes).unwrap() > 0, "{answers}");
        answers += &String::from_utf8_lossy(&bytes);
    }
    server.wait().unwrap();
}

#[test]
fn a_compile_that_needs_more_fails_cleanly() {
    let project = Scratch::new();
    project.write("a.spv", "old");
    project.write("a.hlsl", "#include \"huge.h\"");
    // Together they are past the limit, however small the command is. The zeroes that fill them are in a comment.
    for (name, start) in [("huge.h", "#include \"other.h\"\n"), ("other.h", "")] {
        project.write(name, &format!("{start}//{}", " ".repeat(1000)));
        std::fs::File::options().write(true).open(project.0.join(name)).unwrap().set_len(127 << 20).unwrap();
    }
    for file in ["a.hlsl", "huge.h"] {
        let done = run(&project, &format!("-T cs_6_0 {file} -Fo a.spv"));
        assert!(done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains("memory"), "{done:?}");
    }
    assert_eq!(project.text("a.spv"), "old");
}
