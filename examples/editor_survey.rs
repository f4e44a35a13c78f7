//! Measures the language server on a whole engine, whose folder has its `hlspv.toml` or `compile_commands.json`.
//!
//! `cargo run --release --example editor_survey -- target/release/hlspv FOLDER MODE COUNT FILES...`
//!
//! | Mode | What it does |
//! |---|---|
//! | `index` | Times the index, and the hovers in the first file that are answered meanwhile. |
//! | `errors` | Opens each file by itself, and lists those that show an error. |
//! | `deletions` | Deletes one seeded token of a seeded file, COUNT times, and looks at the errors. |
//! | `renames` | Asks to rename a seeded word, COUNT times, and lists the refusals. No file is changed. |

#[path = "editors/client.rs"]
mod client;

use client::{Client, Failure, print_times};
use serde_json::{Value, json};
use std::ops::Range;
use std::time::Instant;

struct File {
    uri: String,
    text: String,
}

fn main() -> Result<(), Failure> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [command, root, mode, count, files @ ..] = &args[..] else {
        return Err("usage: HLSPV FOLDER MODE COUNT FILES...".into());
    };
    let read = |name: &String| -> Result<File, Failure> {
        Ok(File { uri: client::uri(&std::fs::canonicalize(name)?), text: hlspv::ide::decode(std::fs::read(name)?) })
    };
    let files = files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let (root, start) = (client::uri(&std::fs::canonicalize(root)?), Instant::now());
    let client = &mut Client::start(
        command,
        json!({ "rootUri": root, "capabilities": { "window": { "workDoneProgress": true } } }),
    )?;
    if mode == "index" {
        return index(client, files.first().ok_or("no file is given")?, start);
    }
    client.wait(ends_index)?;
    match mode.as_str() {
        "errors" => errors(client, &files),
        "deletions" => deletions(client, &files, count.parse()?),
        "renames" => renames(client, &files, count.parse()?),
        _ => Err(format!("there is no mode `{mode}`").into()),
    }
}

fn ends_index(message: &Value) -> bool {
    message["params"]["value"]["kind"] == "end"
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn line_of(diagnostic: &Value, end: &str) -> usize {
    diagnostic["range"][end]["line"].as_u64().unwrap_or(0) as usize
}

/// The diagnostics of a text, which is open only for that.
fn check(client: &mut Client, uri: &str, text: &str) -> Result<Vec<Value>, Failure> {
    let found = client
        .edit("didOpen", json!({ "textDocument": { "uri": uri, "languageId": "hlsl", "version": 1, "text": text } }))?;
    client.edit("didClose", json!({ "textDocument": { "uri": uri } }))?;
    Ok(found)
}

fn is_error(diagnostic: &Value) -> bool {
    diagnostic["severity"] == 1
}

fn index(client: &mut Client, file: &File, start: Instant) -> Result<(), Failure> {
    let (mut times, mut is_indexed) = (Vec::new(), false);
    let hover = json!({ "textDocument": { "uri": file.uri }, "position": position(&file.text, file.text.rfind('(').unwrap_or(0)) });
    while !is_indexed {
        let asked = Instant::now();
        client.send("textDocument/hover", hover.clone())?;
        client.wait(|message| {
            is_indexed |= ends_index(message);
            message["id"] == 1
        })?;
        times.push(asked.elapsed());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    println!(
        "indexed after {:.2?}; {}; the main thread ran for {:.2?}",
        start.elapsed(),
        client.status("VmHWM"),
        client.processor_time()
    );
    print_times(&format!("{} hovers meanwhile", times.len()), times);
    Ok(())
}

fn errors(client: &mut Client, files: &[File]) -> Result<(), Failure> {
    let mut count = 0;
    for File { uri, text } in files {
        if let Some(first) = check(client, uri, text)?.into_iter().find(is_error) {
            println!("{uri}:{}: {}", line_of(&first, "start") + 1, first["message"]);
            count += 1;
        }
    }
    println!("{count} of {} files show an error", files.len());
    Ok(())
}

/// The tokens of the code that is compiled: not those of comments, of directives or of what `#if` leaves out.
fn tokens(client: &mut Client, File { uri, text }: &File) -> Result<Vec<Range<usize>>, Failure> {
    const PAIRS: &str = "<<= >>= :: ++ -- && || << >> <= >= == != += -= *= /= %= &= |= ^=";
    let diagnostics = check(client, uri, text)?;
    let left_out: Vec<_> = diagnostics
        .iter()
        .filter(|it| it["severity"] == 4)
        .map(|it| line_of(it, "start")..=line_of(it, "end"))
        .collect();
    let (mut found, mut at, mut line) = (Vec::new(), 0, 0);
    while let Some(first) = text[at..].chars().next().filter(|_| !diagnostics.iter().any(is_error)) {
        let rest = &text[at..];
        let up_to = |end: Option<usize>| end.unwrap_or(rest.len());
        let (len, is_token) = match first {
            '#' => (
                up_to(rest.match_indices('\n').map(|it| it.0).find(|&end| !rest[..end].trim_end().ends_with('\\'))),
                false,
            ),
            _ if rest.starts_with("//") => (up_to(rest.find('\n')), false),
            _ if rest.starts_with("/*") => (up_to(rest.find("*/").map(|end| end + 2)), false),
            '"' => (up_to(rest[1..].find('"').map(|end| end + 2)), true),
            '0'..='9' => (up_to(rest.find(|it: char| !it.is_alphanumeric() && it != '.')), true),
            'a'..='z' | 'A'..='Z' | '_' => (up_to(rest.find(|it: char| !it.is_alphanumeric() && it != '_')), true),
            _ => (
                PAIRS.split(' ').find(|it| rest.starts_with(it)).map_or(first.len_utf8(), str::len),
                !first.is_whitespace(),
            ),
        };
        found.extend((is_token && !left_out.iter().any(|lines| lines.contains(&line))).then_some(at..at + len));
        (at, line) = (at + len, line + rest[..len].matches('\n').count());
    }
    Ok(found)
}

/// Seeded tokens that `are_wanted`, each as likely as any other.
fn draw<'f>(
    client: &mut Client,
    files: &'f [File],
    count: usize,
    is_wanted: fn(&str) -> bool,
) -> Result<Vec<(&'f File, Range<usize>)>, Failure> {
    let mut all = Vec::new();
    for file in files {
        all.extend(
            tokens(client, file)?.into_iter().filter(|it| is_wanted(&file.text[it.clone()])).map(|token| (file, token)),
        );
    }
    fastrand::Rng::with_seed(1).shuffle(&mut all);
    all.truncate(count);
    Ok(all)
}

fn deletions(client: &mut Client, files: &[File], count: usize) -> Result<(), Failure> {
    let (drawn, mut few, mut broken, mut near) = (draw(client, files, count, |_| true)?, 0, 0, 0);
    for (File { uri, text }, token) in &drawn {
        let mut errors = check(client, uri, &[&text[..token.start], " ", &text[token.end..]].concat())?;
        errors.retain(is_error);
        let line = text[..token.start].matches('\n').count();
        let is_near = errors.first().is_some_and(|first| line_of(first, "start").abs_diff(line) <= 1);
        if let Some(first) = errors.first().filter(|_| !is_near || errors.len() > 2) {
            let (deleted, at) = (&text[token.clone()], line_of(first, "start") + 1);
            println!(
                "{uri}:{}: without `{deleted}`, {} errors from line {at}: {}",
                line + 1,
                errors.len(),
                first["message"]
            );
        }
        (few, broken, near) =
            (few + u32::from(errors.len() <= 2), broken + u32::from(!errors.is_empty()), near + u32::from(is_near));
    }
    println!(
        "{few} of {} give at most two errors; {near} of the {broken} that break have the first within a line",
        drawn.len()
    );
    Ok(())
}

fn renames(client: &mut Client, files: &[File], count: usize) -> Result<(), Failure> {
    let (mut times, mut refused) = (Vec::new(), 0);
    for (File { uri, text }, word) in draw(client, files, count, hlspv::ide::is_identifier)? {
        let mut params = json!({ "textDocument": { "uri": uri }, "position": position(text, word.start) });
        if client.ask("textDocument/prepareRename", params.clone())?["result"].is_null() {
            continue;
        }
        params["newName"] = "aNameOfItsOwn".into();
        let start = Instant::now();
        let answer = client.ask("textDocument/rename", params)?;
        times.push(start.elapsed());
        if let Some(reason) = answer["error"]["message"].as_str() {
            println!("{uri}:{}: {reason}", position(text, word.start)["line"].as_u64().unwrap_or(0) + 1);
            refused += 1;
        }
    }
    print_times(&format!("{} renames, of which {refused} were refused", times.len()), times);
    Ok(())
}
