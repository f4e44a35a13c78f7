//! `hlspv lsp`, driven over the protocol. In the sources here, `@` marks the cursor.

mod cursor;
mod diagnostics;
mod neovim;
mod project;
mod protocol;
mod renaming;
mod staleness;

use crate::harness::{Scratch, hlspv};
use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

struct Editor {
    folder: Scratch,
    server: Child,
    messages: Receiver<Value>,
    /// What has come while something else was awaited.
    passed: Vec<Value>,
}

impl Editor {
    /// One that has not sent `initialize`.
    fn spawn(files: &[(&str, &str)]) -> Self {
        let folder = Scratch::new();
        let mut server = hlspv(&folder.0).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, messages), mut output) = (mpsc::channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it)));
        let editor = Editor { folder, server, messages, passed: Vec::new() };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    fn start(files: &[(&str, &str)]) -> Self {
        let capabilities = json!({
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
        });
        Editor::start_with(files, json!({ "textDocument": capabilities }))
    }

    fn start_with(files: &[(&str, &str)], capabilities: Value) -> Self {
        let mut editor = Editor::spawn(files);
        let result = editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        assert_eq!(result["serverInfo"]["name"], "hlspv");
        editor.tell("initialized", json!({}));
        editor
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.folder.0.join(name).parent().unwrap()).unwrap();
        std::fs::write(self.folder.0.join(name), text).unwrap();
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.0.join(name).display()).replace(' ', "%20")
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    /// Takes the first message that `is_wanted`.
    fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.passed.iter().position(&is_wanted) {
                return self.passed.remove(index);
            }
            let next = self.messages.recv_timeout(Duration::from_secs(120));
            self.passed.push(next.unwrap_or_else(|error| panic!("{error}, after {}", json!(self.passed))));
        }
    }

    /// Gives a result to the server's next request of a kind, and returns its parameters.
    fn answer(&mut self, method: &str, result: Value) -> Value {
        let request = self.wait(|message| message["method"] == method);
        self.send(Response::new_ok(serde_json::from_value(request["id"].clone()).unwrap(), result));
        request["params"].clone()
    }

    fn respond(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), params));
        self.wait(|message| message["id"] == 1)
    }

    fn command(&mut self, name: &str, arguments: Value) -> Value {
        self.ask("workspace/executeCommand", json!({ "command": format!("hlspv.{name}"), "arguments": arguments }))
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.respond(method, params);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].clone()
    }

    /// Opens a document, and gives the parameters of a request at its cursor.
    fn open(&mut self, name: &str, marked: &str) -> Value {
        let before = marked.split('@').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let document =
            json!({ "uri": self.uri(name), "languageId": "hlsl", "version": 1, "text": marked.replacen('@', "", 1) });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": before.matches('\n').count(), "character": column } })
    }

    fn at_cursor(&mut self, request: &str, marked: &str) -> Value {
        let params = self.open("main.hlsl", marked);
        self.ask(&format!("textDocument/{request}"), params)
    }

    /// The next diagnostics of a file.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let published =
            self.wait(|message| message["params"]["uri"] == uri && message["params"]["diagnostics"].is_array());
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The messages of a file's next errors.
    fn errors(&mut self, name: &str) -> Vec<String> {
        let errors = self.diagnostics(name).into_iter().filter(|it| it["severity"] == 1);
        errors.map(|it| it["message"].as_str().unwrap().into()).collect()
    }

    /// Waits until a file's errors are these, by a part of each message.
    fn await_errors(&mut self, name: &str, expected: &[&str]) {
        let fits = |errors: Vec<String>| {
            eprintln!("{name}: {errors:?}");
            errors.len() == expected.len() && errors.iter().zip(expected).all(|(error, part)| error.contains(part))
        };
        while !fits(self.errors(name)) {}
    }

    fn change(&mut self, name: &str, range: Value, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] }),
        );
    }

    fn completions(&mut self, marked: &str) -> Vec<String> {
        let found = self.at_cursor("completion", marked);
        found["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }
}

/// `Message::read` would refuse an error whose id is `null`.
fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    (0..2).try_for_each(|_| output.read_line(&mut header).ok().map(drop))?;
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ")?.parse().unwrap()];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

/// The strings under `key` in a list.
fn each(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it.pointer(key).unwrap().as_str().unwrap().into()).collect()
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}
