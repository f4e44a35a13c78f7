//! Flags, contexts, the index, and changes from outside.

use super::{Editor, each, range};
use serde_json::{Value, json};

#[test]
fn the_nearest_manifest_gives_the_flags() {
    let manifest = "out_dir = 'out'\ninclude_dirs = ['shared']\ndefines = { COMMON = 1 }\n\
        [[shader]]\nfile = './a.hlsl'\nprofile = 'ps_6_0'\npermutations = { OWN = [2, 3] }";
    let mut editor = Editor::start(&[("game/hlspv.toml", manifest), ("game/shared/tint.h", "static float tint;")]);
    let text = "#include <tint.h>\n_Static_assert(OWN == 2, \"\");\nfloat main() : SV_Target { return tint + COMMON; }";
    editor.open("game/a.hlsl", text);
    assert_eq!(editor.diagnostics("game/a.hlsl"), [] as [Value; 0]);
    editor.open("game/deep/b.hlsl", text);
    let [problem] = &editor.diagnostics("game/deep/b.hlsl")[..] else { panic!("only `OWN` is unknown") };
    assert!(problem["message"].as_str().unwrap().contains("OWN"));
}

const LIT: [(&str, &str); 4] = [
    (
        "hlspv.toml",
        "out_dir = 'out'\n[[shader]]\nfile = 'lit.hlsl'\nprofile = 'ps_6_0'\npermutations = { FOG = [0, 1] }",
    ),
    (
        "lit.hlsl",
        "#define Color float3\nfloat depth;\n#include \"shade.hlsli\"\nColor main() : SV_Target { return shade(); }\n",
    ),
    ("shade.hlsli", "Color shade() {\n#if FOG\n  return exp(-depth);\n#else\n  return depth;\n#endif\n}\n"),
    (
        "other/flat.hlsl",
        "#define Color int\nstatic int depth;\n#include \"shade.hlsli\"\nint flat() { return shade() + shade(); }\n",
    ),
];

fn context_of(editor: &mut Editor) -> Value {
    editor.wait(|message| message["method"] == "hlspv/context")["params"]["label"].clone()
}

#[test]
fn a_header_is_read_within_a_shader_with_a_manifest_or_without() {
    for (files, label, ty) in [
        (&LIT[..], "lit.hlsl (FOG=0)", "float"),
        (&LIT[1..3], "lit.hlsl", "float"),
        (&LIT[2..], "flat.hlsl", "static int"),
    ] {
        let mut editor = Editor::start_with(files, json!({ "experimental": { "hlspvContext": true } }));
        let at = editor.open("shade.hlsli", &LIT[2].1.replace("return depth", "return @depth"));
        let hover = editor.ask("textDocument/hover", at.clone());
        assert_eq!(hover["contents"]["value"].as_str().unwrap().lines().nth(1).unwrap(), format!("{ty} depth"));
        assert_eq!((context_of(&mut editor), editor.errors("shade.hlsli")), (json!(label), Vec::new()));
        assert_eq!(editor.ask("textDocument/codeLens", at)[0]["command"]["title"], format!("Read as {label}"));
    }
}

#[test]
fn the_user_switches_the_permutation_and_the_shader() {
    let mut editor = Editor::start_with(&LIT, json!({ "experimental": { "hlspvContext": true } }));
    let (at, uri) =
        (editor.open("shade.hlsli", &LIT[2].1.replace("return depth", "return @depth")), editor.uri("shade.hlsli"));
    assert_eq!(
        (context_of(&mut editor), &editor.diagnostics("shade.hlsli")[0]["range"]["start"]["line"]),
        (json!("lit.hlsl (FOG=0)"), &json!(2))
    );
    let offers = editor.command("contexts", json!([uri]));
    assert_eq!(each(&offers, "/label"), ["lit.hlsl (FOG=0)", "lit.hlsl (FOG=1)", "flat.hlsl"]);
    editor.command("setContext", json!([uri, offers[1]["key"]]));
    assert_eq!(
        (context_of(&mut editor), &editor.diagnostics("shade.hlsli")[0]["range"]["start"]["line"]),
        (json!("lit.hlsl (FOG=1)"), &json!(4))
    );

    let spirv = editor.command("showSpirv", json!([]));
    let after_line = spirv["text"].as_str().unwrap().split("; shade.hlsli:3: return exp(-depth);\n").nth(1);
    assert!(after_line.is_some_and(|rest| rest.contains("Exp")), "{spirv}");
    let cost = editor.command("showGenCost", json!([]));
    assert!(
        cost["text"].as_str().unwrap().lines().nth(3).unwrap().ends_with("shade.hlsli:3: return exp(-depth);"),
        "{cost}"
    );

    editor.command("pickContext", json!([uri]));
    editor.answer("window/showMessageRequest", json!({ "title": "flat.hlsl" }));
    assert_eq!(context_of(&mut editor), "flat.hlsl");
    assert_eq!(editor.ask("textDocument/definition", at)["uri"], editor.uri("other/flat.hlsl"));
}

#[test]
fn a_million_permutations_are_offered_one_macro_at_a_time() {
    let macros: Vec<_> = (0..20).map(|index| format!("M{index:02} = [0, 1]")).collect();
    let manifest = format!(
        "out_dir = 'out'\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'ps_6_0'\npermutations = {{ {} }}",
        macros.join(", ")
    );
    let text = "float main() : SV_Target {\n#if M03 && !M11 && M19\nreturn rare;\n#endif\nreturn 0; }";
    let mut editor = Editor::start(&[("hlspv.toml", &manifest), ("a.hlsl", text)]);
    editor.open("a.hlsl", text);
    assert_eq!(editor.command("contexts", json!([])).as_array().unwrap().len(), 21);
    editor.tell("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("a.hlsl") } }));
    editor.await_errors("a.hlsl", &["unknown name `rare`"]);
}

#[test]
fn a_save_shows_the_errors_of_other_permutations_until_they_are_mended() {
    let mut editor = Editor::start(&LIT);
    let broken = LIT[2].1.replace("-depth", "-density");
    editor.open("shade.hlsli", &broken);
    assert_eq!(editor.errors("shade.hlsli"), [] as [&str; 0]);
    let saved = json!({ "textDocument": { "uri": editor.uri("shade.hlsli") } });
    editor.write("shade.hlsli", &broken);
    editor.tell("textDocument/didSave", saved.clone());
    editor.await_errors("shade.hlsli", &["in lit.hlsl (FOG=1): unknown name `density`"]);
    editor.change("shade.hlsli", range(0, 0, 0), "\n");
    while editor.diagnostics("shade.hlsli")[1]["range"] != range(3, 14, 21) {}

    // This breaks a file that is not open.
    editor.open("shade.hlsli", "");
    editor.write("shade.hlsli", "");
    editor.tell("textDocument/didSave", saved);
    editor.await_errors("lit.hlsl", &["in lit.hlsl (FOG=0) and 1 more: unknown name `shade`"]);
    editor.await_errors("shade.hlsli", &[]);
}

#[test]
fn the_index_gives_symbols_and_calls() {
    let mut editor = Editor::start_with(&LIT, json!({ "window": { "workDoneProgress": true } }));
    let token = editor.answer("window/workDoneProgress/create", Value::Null)["token"].clone();
    editor.wait(|message| message["params"]["token"] == token && message["params"]["value"]["kind"] == "end");
    let found = editor.ask("workspace/symbol", json!({ "query": "a" }));
    assert_eq!(each(&found, "/name"), ["main", "flat", "shade"]);
    assert_eq!(found[2]["location"], json!({ "uri": editor.uri("shade.hlsli"), "range": range(0, 6, 11) }));

    let at = editor.open(
        "lit.hlsl",
        &LIT[1].1.replace("shade()", "@shade()").replace("depth;", "depth; namespace sky { int unsaved; }"),
    );
    assert_eq!(each(&editor.ask("workspace/symbol", json!({ "query": "sky::unsvd" })), "/containerName"), ["sky"]);
    let item = editor.ask("textDocument/prepareCallHierarchy", at)[0].clone();
    let callers = editor.ask("callHierarchy/incomingCalls", json!({ "item": item }));
    assert_eq!(each(&callers, "/from/name"), ["main", "flat"]);
    assert_eq!(callers[1]["fromRanges"], json!([range(3, 20, 25), range(3, 30, 35)]));
    let callees = editor.ask("callHierarchy/outgoingCalls", json!({ "item": callers[1]["from"] }));
    assert_eq!((&callees[0]["to"], &callees[0]["fromRanges"]), (&item, &callers[1]["fromRanges"]));
}

#[test]
fn changes_on_disk_and_in_the_settings_need_no_restart() {
    let text = "#include \"gain.hlsli\"\nfloat main() : SV_Target { return gain * SCALE; }";
    let mut editor = Editor::start(&[("a.hlsl", text)]);
    editor.open("a.hlsl", text);
    editor.await_errors("a.hlsl", &["`gain.hlsli` was not found"]);
    editor.write("far/away/gain.hlsli", "static float loss;");
    editor.await_errors("a.hlsl", &["`gain`", "`SCALE`"]);
    editor.write("far/away/gain.hlsli", "static float gain;");
    editor.await_errors("a.hlsl", &["`SCALE`"]);
    assert_eq!(each(&editor.ask("workspace/symbol", json!({ "query": "" })), "/name"), ["main", "gain"]);
    editor.tell("workspace/didChangeConfiguration", json!({ "settings": { "hlspv": { "flags": ["-DSCALE=one"] } } }));
    editor.await_errors("a.hlsl", &["`one`"]);

    let command = "ccache dxc -spirv -T ps_6_0 -I ../far/away -D \"SCALE=(1 + two)\" ../a.hlsl -Fo a.spv";
    let entries = json!([
        { "directory": editor.folder.0.join("build"), "file": "../a.hlsl", "command": command },
        { "directory": editor.folder.0, "file": "game.cpp", "arguments": ["c++", "-std=c++20", "game.cpp"] },
    ]);
    editor.write("build/compile_commands.json", &entries.to_string());
    editor.await_errors("a.hlsl", &["`two`"]);
    let manifest = "out_dir = 'out'\ninclude_dirs = ['far/away']\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'ps_6_0'\ndefines = { SCALE = 'three' }";
    editor.write("hlspv.toml", manifest);
    editor.await_errors("a.hlsl", &["`three`"]);
    // A manifest that is broken keeps its last flags.
    editor.write("hlspv.toml", &format!("{manifest}\nunheard_of = 1"));
    editor.await_errors("hlspv.toml", &["unheard_of"]);
    editor.await_errors("a.hlsl", &["`three`"]);
}
