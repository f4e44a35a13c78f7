//! The rules of the protocol.

use super::{Editor, each, range};
use lsp_server::{Request, Response};
use serde_json::{Value, json};
use std::io::Write;

#[test]
fn nothing_that_is_typed_or_sent_ends_the_server() {
    let mut editor = Editor::start(&[]);
    editor.tell("textDocument/didChange", json!({ "textDocument": 7 }));
    editor.wait(|message| message["method"] == "window/logMessage");
    let text = include_str!("../../shaders/templates/members.hlsl");
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..60 {
        let cut = random.usize(..text.len());
        let mut params =
            editor.open("main.hlsl", &format!("{}é@{}", &text[..cut], &text[random.usize(cut..=text.len())..]));
        params["position"]["character"] = random.u32(..200).into();
        for request in [
            "hover",
            "completion",
            "signatureHelp",
            "definition",
            "references",
            "documentHighlight",
            "foldingRange",
            "prepareCallHierarchy",
            "documentSymbol",
            "semanticTokens/full",
        ] {
            editor.ask(&format!("textDocument/{request}"), params.clone());
        }
    }
    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_answered() {
    let framed = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes();
    let rows = [
        (framed("{]}"), Value::Null, -32700),
        (b"Content-Length: 2\r\n\r\n\xFF\xFE".to_vec(), Value::Null, -32700),
        (b"Content-Length: many\r\n\r\n{}".to_vec(), Value::Null, -32700),
        (b"Content-Length: 99999999999999\r\n\r\n".to_vec(), Value::Null, -32700),
        (b"Content-Length: 2\r\n\r\n{\"id\": 7}".to_vec(), Value::Null, -32700),
        (framed("[1]"), Value::Null, -32600),
        (framed(r#"{"id": [], "method": "shutdown"}"#), Value::Null, -32600),
        (framed(r#"{"id": 5000000000, "method": 7}"#), json!(5_000_000_000_u64), -32600),
        (framed(r#"{"id": "a", "method": "textDocument/hover", "params": [1]}"#), json!("a"), -32602),
        (framed(r#"{"id": 9, "method": "$/unknown"}"#), json!(9), -32601),
    ];
    let mut editor = Editor::start(&[]);
    for (bytes, id, code) in rows {
        editor.server.stdin.as_mut().unwrap().write_all(&bytes).unwrap();
        let reply = editor.wait(|message| message.get("error").is_some());
        assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&id), &json!(code)), "{reply}");
        assert_eq!(editor.ask("workspace/symbol", json!({ "query": "" })), json!([]));
    }
}

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let (mut editor, query) = (Editor::spawn(&[]), json!({ "query": "early" }));
    editor.open("main.hlsl", "static int early;");
    assert_eq!(editor.respond("workspace/symbol", query.clone())["error"]["code"], -32002);
    editor.ask("initialize", json!({ "capabilities": {} }));
    assert_eq!(editor.ask("workspace/symbol", query.clone()), json!([]));
    assert_eq!(editor.respond("initialize", json!({ "capabilities": {} }))["error"]["code"], -32600);
    assert_eq!(editor.respond("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.respond("workspace/symbol", query)["error"]["code"], -32600);

    let mut hasty = Editor::start(&[]);
    hasty.tell("exit", Value::Null);
    assert_eq!(hasty.server.wait().unwrap().code(), Some(1));
}

#[test]
fn lines_end_in_three_ways_and_columns_count_as_agreed() {
    for (encoding, column) in [("utf-8", 13), ("utf-16", 10), ("utf-32", 9)] {
        let mut editor = Editor::start_with(&[], json!({ "general": { "positionEncodings": ["other", encoding] } }));
        editor.open("main.hlsl", "\u{FEFF}// one\r#define N 1\r\nstatic int a =\n/* 😀é */ b + N;\r");
        assert_eq!(editor.diagnostics("main.hlsl")[0]["range"], range(3, column, column + 1), "{encoding}");
        editor.change("main.hlsl", range(3, column, column + 1), "\r2");
        assert_eq!(editor.diagnostics("main.hlsl"), [] as [Value; 0]);
        // The `\r` and this are now one line end.
        editor.change("main.hlsl", range(4, 0, 1), "\nc");
        assert_eq!(editor.diagnostics("main.hlsl")[0]["range"], range(4, 0, 1));
    }
}

#[test]
fn a_document_keeps_the_uri_that_its_client_gave_it() {
    let mut editor = Editor::start(&[("é #1/tint.hlsli", "static float tint;")]);
    let text = "#include \"é #1/tint.hlsli\"\nstatic float own = tint + own;";
    for uri in ["untitled:Untitled-1".into(), editor.uri("%6Dain.hlsl").replace("file://", "file://localhost")] {
        editor.tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "hlsl", "version": 1, "text": text } }),
        );
        for (column, expected) in [(20, editor.uri("%C3%A9%20%231/tint.hlsli")), (27, uri.clone())] {
            let params = json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": column } });
            assert_eq!(editor.ask("textDocument/definition", params)["uri"], expected);
        }
    }
}

#[test]
fn a_long_search_is_cancelled_and_holds_up_no_other_request() {
    let macros: String = (0..8).map(|index| format!("M{index} = [0, 1], ")).collect();
    let shader = |index| {
        format!(
            "[[shader]]\nfile = 'main.hlsl'\nname = 's{index}'\nprofile = 'ps_6_0'\npermutations = {{ {macros} Z = [0] }}\n"
        )
    };
    let manifest = format!("out_dir = 'out'\n{}", (0..400).map(shader).collect::<String>());
    let text = "static float g@ain;\nfloat main() : SV_Target { return gain; }";
    let mut editor = Editor::start(&[("hlspv.toml", &manifest), ("main.hlsl", &text.replace('@', ""))]);
    let mut params = editor.open("main.hlsl", text);
    (params["context"], params["workDoneToken"]) = (json!({ "includeDeclaration": true }), "search".into());
    editor.send(Request::new(2.into(), "textDocument/references".into(), &params));
    editor.wait(|message| message["params"]["token"] == "search");
    assert_eq!(editor.ask("textDocument/definition", params)["range"], range(0, 13, 17));
    editor.tell("$/cancelRequest", json!({ "id": 2 }));
    assert_eq!(editor.wait(|message| message["id"] == 2)["error"]["code"], -32800);
}

#[test]
fn a_client_gets_only_the_forms_that_it_has_asked_for() {
    let mut editor = Editor::start_with(&[], json!({}));
    let at = editor.open("main.hlsl", "struct Sun { float size; };\nfloat mix(float a, int b) { return mix(@aa, b); }");
    let symbols = editor.ask("textDocument/documentSymbol", at.clone());
    assert_eq!(each(&symbols, "/name"), ["Sun", "size", "mix"]);
    assert_eq!(
        (&symbols[1]["containerName"], &symbols[1]["location"]["uri"]),
        (&json!("Sun"), &at["textDocument"]["uri"])
    );
    let help = editor.ask("textDocument/signatureHelp", at.clone());
    assert_eq!(each(&help["signatures"][0]["parameters"], "/label"), ["float a", "int b"]);
    editor.open("other.hlsl", "static int a = 1");
    let context = json!({ "diagnostics": editor.diagnostics("other.hlsl") });
    let params =
        json!({ "textDocument": { "uri": editor.uri("other.hlsl") }, "range": range(0, 0, 0), "context": context });
    assert_eq!(
        each(&editor.ask("textDocument/codeAction", params), "/command"),
        ["hlspv.showSpirv", "hlspv.showGenCost"]
    );
}

#[test]
fn a_token_for_progress_is_not_used_unless_the_client_accepts_it() {
    let mut editor =
        Editor::start_with(&[("a.hlsl", "static int a;")], json!({ "window": { "workDoneProgress": true } }));
    let id = editor.wait(|message| message["method"] == "window/workDoneProgress/create")["id"].clone();
    editor.send(Response::new_err(serde_json::from_value(id).unwrap(), -32803, "no".into()));
    assert_eq!(each(&editor.ask("workspace/symbol", json!({ "query": "" })), "/name"), ["a"]);
    assert!(editor.passed.iter().all(|message| message["method"] != "$/progress"));
}
