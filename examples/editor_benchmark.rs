//! Times the language server on one shader, as an editor sees it.
//!
//! `cargo run --release --example editor_benchmark -- target/release/hlspv FILE.hlsl EDITS [FLAGS...]`
//!
//! It types a statement into the last function of the file, again and again, and waits for the diagnostics of each
//! keystroke. After every other one it also asks for completion. It begins once the shader's folder is indexed.

#[path = "editors/client.rs"]
mod client;

use client::{Client, Failure, print_times};
use serde_json::json;
use std::time::{Duration, Instant};

const TYPED: &str = "float3 v = abs(1); v.x = length(v);";

/// The times by the clock, and those that the server's main thread has run.
#[derive(Default)]
struct Times(Vec<Duration>, Vec<Duration>);

impl Times {
    fn take<T>(&mut self, client: &mut Client, work: impl FnOnce(&mut Client) -> T) -> T {
        let (ran, start) = (client.processor_time(), Instant::now());
        let result = work(client);
        self.0.push(start.elapsed());
        // The kernel counts a thread's time when that goes to sleep.
        std::thread::sleep(Duration::from_millis(2));
        self.1.push(client.processor_time() - ran);
        result
    }
}

fn main() -> Result<(), Failure> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [command, file, edits, flags @ ..] = &args[..] else { return Err("usage: HLSPV FILE EDITS [FLAGS...]".into()) };
    let (file, edits) = (std::fs::canonicalize(file)?, edits.parse::<usize>()?);
    let (text, uri) = (std::fs::read_to_string(&file)?, client::uri(&file));
    let line = text[..text.rfind('}').ok_or("the file has no function")?].matches('\n').count();

    let root = client::uri(file.parent().ok_or("the file is in no folder")?);
    let capabilities = json!({ "window": { "workDoneProgress": true } });
    let params = json!({ "rootUri": root, "capabilities": capabilities, "initializationOptions": { "flags": flags } });
    let mut client = Client::start(command, params)?;
    client.wait(|message| message["params"]["value"]["kind"] == "end")?;
    client
        .edit("didOpen", json!({ "textDocument": { "uri": uri, "languageId": "hlsl", "version": 0, "text": text } }))?;

    let (mut checks, mut completions, mut offered) = (Times::default(), Times::default(), 0);
    let at = |column| json!({ "line": line, "character": column });
    for edit in 0..edits {
        let column = edit % (TYPED.len() + 1);
        let (start, typed) = TYPED.get(column..=column).map_or((0, ""), |typed| (column, typed));
        // A comment makes each text a new one, as it is when a person types.
        let end = json!({ "line": i32::MAX, "character": 0 });
        let comment = json!({ "range": { "start": end, "end": end }, "text": if edit == 0 { "\n//" } else { "." } });
        let changes = json!([{ "range": { "start": at(start), "end": at(column) }, "text": typed }, comment]);
        let params = json!({ "textDocument": { "uri": uri, "version": edit + 1 }, "contentChanges": changes });
        checks.take(&mut client, |client| client.edit("didChange", params))?;
        if edit % 2 == 0 {
            let params = json!({ "textDocument": { "uri": uri }, "position": at(start + typed.len()) });
            let answer = completions.take(&mut client, |client| client.ask("textDocument/completion", params))?;
            offered += answer["result"]["items"].as_array().map_or(0, Vec::len);
        }
        if (edit + 1) % edits.div_ceil(4) == 0 {
            println!("after {} edits: {}", edit + 1, client.status("VmRSS"));
        }
    }
    println!("{} names offered on average", offered / completions.0.len().max(1));
    for (name, Times(by_clock, running)) in [("diagnostics", checks), ("completion", completions)] {
        print_times(name, by_clock);
        print_times(&format!("{name}, in processor time"), running);
    }
    Ok(())
}
