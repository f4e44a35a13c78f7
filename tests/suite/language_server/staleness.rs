//! What is shown must not outlive its cause.

use super::{Editor, range};
use serde_json::{Value, json};

const MANIFEST: &str =
    "out_dir = 'out'\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'ps_6_0'\npermutations = { P = [0, 1] }";
const SHADER: &str = "#include \"h.hlsli\"\nfloat main() : SV_Target {\n#if P\nreturn g();\n#endif\nreturn 0; }";
const HEADER: &str = "float g() { return 1; }";
const FILES: [(&str, &str); 3] = [("hlspv.toml", MANIFEST), ("a.hlsl", SHADER), ("h.hlsli", HEADER)];

impl Editor {
    /// Sends `didSave` or `didClose`.
    fn did(&mut self, event: &str, name: &str) {
        self.tell(&format!("textDocument/did{event}"), json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    fn pick(&mut self, name: &str, index: usize) {
        let key = self.command("contexts", json!([self.uri(name)]))[index]["key"].clone();
        self.command("setContext", json!([self.uri(name), key]));
    }
}

#[test]
fn a_header_that_only_an_unsaved_include_names_is_watched() {
    let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::start_with(&[("a.hlsl", "")], capabilities);
    let registered = editor.answer("client/registerCapability", Value::Null).to_string();
    assert!(["*.h,", "*.usf,", "*.ush,"].iter().all(|it| registered.contains(it)), "{registered}");
    editor.open("a.hlsl", "#include \"x.h\"\nfloat f() { return g(); }");
    editor.await_errors("a.hlsl", &["`x.h` was not found"]);
    editor.write("x.h", "");
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.await_errors("a.hlsl", &["unknown name `g`"]);
    editor.write("x.h", HEADER);
    editor.await_errors("a.hlsl", &[]);
}

#[test]
fn a_header_finds_its_shader_again_when_the_include_comes_back() {
    let (shader, header) = ("static float K;\n#include \"h.hlsli\"", "float g() { return K; }");
    let mut editor = Editor::start(&[("a.hlsl", shader), ("h.hlsli", header)]);
    editor.open("a.hlsl", shader);
    editor.open("h.hlsli", header);
    editor.await_errors("h.hlsli", &[]);
    for is_closed in [false, true] {
        editor.change("a.hlsl", range(1, 0, 0), "//");
        editor.await_errors("h.hlsli", &["unknown name `K`"]);
        if is_closed {
            editor.did("Close", "a.hlsl")
        } else {
            editor.change("a.hlsl", range(1, 0, 2), "")
        }
        editor.await_errors("h.hlsli", &[]);
    }
}

#[cfg(unix)]
#[test]
fn an_unsaved_header_is_seen_through_a_link() {
    let shader = "#include \"link/h.hlsli\"\nfloat f() { return g(); }";
    let mut editor = Editor::start(&[("a.hlsl", shader), ("real/h.hlsli", HEADER)]);
    std::os::unix::fs::symlink("real", editor.folder.0.join("link")).unwrap();
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.open("a.hlsl", shader);
    editor.await_errors("a.hlsl", &[]);
    editor.open("real/h.hlsli", "");
    editor.await_errors("a.hlsl", &["unknown name `g`"]);
}

#[test]
fn the_errors_of_a_save_go_when_the_text_that_had_them_does() {
    let mut editor = Editor::start(&FILES);
    editor.open("h.hlsli", "");
    editor.did("Save", "a.hlsl");
    editor.await_errors("a.hlsl", &["(P=1): unknown name `g`"]);
    editor.did("Close", "h.hlsli");
    editor.await_errors("a.hlsl", &[]);

    editor.open("h.hlsli", "");
    editor.write("h.hlsli", "");
    editor.did("Save", "h.hlsli");
    editor.await_errors("a.hlsl", &["(P=1): unknown name `g`"]);
    editor.write("h.hlsli", HEADER);
    editor.change("h.hlsli", range(0, 0, 0), HEADER);
    editor.await_errors("a.hlsl", &[]);
}

#[test]
fn an_error_of_a_save_stays_when_another_permutation_is_picked() {
    let shader = "float main() : SV_Target {\n#if P\nreturn one;\n#else\nreturn zero;\n#endif\n}";
    let mut editor = Editor::start(&[FILES[0], ("a.hlsl", shader)]);
    editor.open("a.hlsl", shader);
    editor.await_errors("a.hlsl", &["`zero`"]);
    editor.did("Save", "a.hlsl");
    editor.await_errors("a.hlsl", &["`zero`", "(P=1): unknown name `one`"]);
    editor.pick("a.hlsl", 1);
    editor.await_errors("a.hlsl", &["`one`", "(P=0): unknown name `zero`"]);
    editor.change("a.hlsl", range(0, 0, 0), "static float one; ");
    editor.await_errors("a.hlsl", &["(P=0): unknown name `zero`"]);
}

#[test]
fn a_picked_permutation_outlasts_an_edit_of_the_manifest() {
    let mut editor = Editor::start_with(&FILES, json!({ "experimental": { "hlspvContext": true } }));
    editor.open("a.hlsl", SHADER);
    editor.pick("a.hlsl", 1);
    editor.wait(|message| message["params"]["label"] == "a.hlsl (P=1)");
    editor.passed.clear();
    editor.write("hlspv.toml", &MANIFEST.replace("[0, 1]", "[0, 2, 1], Q = [5, 6]"));
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(editor.wait(|message| message["method"] == "hlspv/context")["params"]["label"], "a.hlsl (P=1 Q=5)");
}

#[test]
fn a_setting_that_is_removed_is_again_as_it_was_at_the_start() {
    let mut editor = Editor::spawn(&[]);
    let options = json!({ "flags": ["-DK=first"] });
    editor
        .ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {}, "initializationOptions": options }));
    editor.open("a.hlsl", "static int a = K;");
    editor.await_errors("a.hlsl", &["`first`"]);
    for (settings, name) in [(json!({ "flags": ["-DK=second"] }), "`second`"), (json!({}), "`first`")] {
        editor.passed.clear();
        editor.tell("workspace/didChangeConfiguration", json!({ "settings": { "hlspv": settings } }));
        editor.await_errors("a.hlsl", &[name]);
    }
}
