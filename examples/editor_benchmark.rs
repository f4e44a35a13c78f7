//! Times the language server on one shader, as an editor sees it.
//!
//! `cargo run --release --example editor_benchmark -- target/release/hlspv FILE.hlsl EDITS [FLAGS...]`
//!
//! It types a statement into the last function of the file, again and again, and waits for the diagnostics of each
//! keystroke. After every other one it also asks for completion.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Failure = Box<dyn std::error::Error>;

const TYPED: &str = "float3 v = abs(1); v.x = length(v);";

fn main() -> Result<(), Failure> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [command, file, edits, flags @ ..] = &args[..] else { return Err("usage: HLSPV FILE EDITS [FLAGS...]".into()) };
    let (file, edits) = (std::fs::canonicalize(file)?, edits.parse::<usize>()?);
    let (text, uri) = (std::fs::read_to_string(&file)?, format!("file://{}", file.display()));
    let line = text[..text.rfind('}').ok_or("the file has no function")?].matches('\n').count();

    let mut server = Command::new(command).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) =
        server.stdin.take().zip(server.stdout.take().map(BufReader::new)).ok_or("no pipes")?;
    // Each message that is sent here has exactly one answer.
    let mut exchange = |message: Message| -> Result<(Duration, Value), Failure> {
        let start = Instant::now();
        message.write(&mut input)?;
        let answer = Message::read(&mut output)?.ok_or("the server has ended")?;
        Ok((start.elapsed(), json!(answer)))
    };
    let request = |method: &str, params| Message::from(Request::new(1.into(), method.into(), params));
    let notification = |method: &str, params| Message::from(Notification::new(method.into(), params));
    exchange(request("initialize", json!({ "initializationOptions": { "flags": flags } })))?;
    exchange(notification("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text } })))?;

    let (mut checks, mut completions, mut offered) = (Vec::new(), Vec::new(), 0);
    let at = |column| json!({ "line": line, "character": column });
    for edit in 0..edits {
        let column = edit % (TYPED.len() + 1);
        let (start, typed) = TYPED.get(column..=column).map_or((0, ""), |typed| (column, typed));
        let changes = json!([{ "range": { "start": at(start), "end": at(column) }, "text": typed }]);
        checks.push(
            exchange(notification(
                "textDocument/didChange",
                json!({ "textDocument": { "uri": uri }, "contentChanges": changes }),
            ))?
            .0,
        );
        if edit % 2 == 0 {
            let params = json!({ "textDocument": { "uri": uri }, "position": at(start + typed.len()) });
            let (time, answer) = exchange(request("textDocument/completion", params))?;
            completions.push(time);
            offered += answer["result"]["items"].as_array().map_or(0, Vec::len);
        }
        if (edit + 1) % edits.div_ceil(4) == 0
            && let Ok(status) = std::fs::read_to_string(format!("/proc/{}/status", server.id()))
        {
            println!(
                "after {} edits: {}",
                edit + 1,
                status.lines().find(|line| line.starts_with("VmRSS")).unwrap_or_default()
            );
        }
    }
    println!("{} names offered on average", offered / completions.len().max(1));
    for (name, mut times) in [("diagnostics", checks), ("completion", completions)] {
        times.sort();
        println!(
            "{name}: median {:.1?}, 95th percentile {:.1?}",
            times[times.len() / 2],
            times[times.len() * 95 / 100]
        );
    }
    Ok(server.kill()?)
}
