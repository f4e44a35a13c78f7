//! Errors and warnings while a file is edited.

use super::{Editor, range};
use serde_json::{Value, json};

#[test]
fn diagnostics_follow_edits_and_count_in_utf16() {
    let mut editor = Editor::start(&[]);
    editor.open("a b.hlsl", "static float gamma;\n/* 😀é */ static float g = gama;\n");
    let [problem] = &editor.diagnostics("a b.hlsl")[..] else { panic!("one error is expected") };
    assert_eq!((&problem["code"], &problem["range"]), (&json!("E0301"), &range(1, 27, 31)));

    let document = json!({ "uri": editor.uri("a b.hlsl"), "version": 2 });
    let actions = editor
        .ask("textDocument/codeAction", json!({ "textDocument": document, "context": { "diagnostics": [problem] } }));
    let edit = &actions[0]["edit"]["changes"][editor.uri("a b.hlsl")][0];
    assert_eq!(edit, &json!({ "range": range(1, 27, 31), "newText": "gamma" }));
    editor.tell(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [{ "range": edit["range"], "text": "gamma" }] }),
    );
    assert_eq!(editor.diagnostics("a b.hlsl"), [] as [Value; 0]);
}

#[test]
fn an_unsaved_header_updates_the_files_that_use_it() {
    let mut editor = Editor::start(&[("common.hlsli", "static float old;\n")]);
    editor.open("main.hlsl", "#include \"common.hlsli\"\nfloat get() { return old; }\n");
    assert_eq!(editor.diagnostics("main.hlsl").len(), 0);
    editor.open("common.hlsli", "static float renamed;\n");
    assert_eq!(editor.diagnostics("main.hlsl")[0]["range"], range(1, 21, 24));
    editor.open("common.hlsli", "static Missing old;\n");
    let at_include = &editor.diagnostics("main.hlsl")[0];
    assert_eq!(at_include["range"]["start"]["line"], 0);
    assert_eq!(
        at_include["relatedInformation"][0]["location"],
        json!({ "uri": editor.uri("common.hlsli"), "range": range(0, 7, 14) })
    );
    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("common.hlsli") } }));
    assert_eq!(editor.diagnostics("main.hlsl").len(), 0);
}

#[test]
fn a_file_without_configuration_gets_warnings_and_grey_regions() {
    let mut editor = Editor::start(&[]);
    editor.open("main.hlsl", "#if 0\nnonsense\n#endif\nfloat16_t get() { float16_t x; return x; }\n");
    let [warning, inactive] = &editor.diagnostics("main.hlsl")[..] else { panic!("two are expected") };
    assert_eq!(warning["code"], "W0801");
    assert_eq!((&inactive["range"], &inactive["tags"]), (&range(1, 0, 8), &json!([1])));
}

#[test]
fn a_missing_token_is_one_error_whose_fix_restores_the_text() {
    const WHOLE: &str = "struct Light {\r\n\tfloat3 color;\r\n\tfloat range;\r\n};\r\n\r\n\
        float fade(Light light, float depth) {\r\n\
        \tif (depth > light.range) {\r\n\t\tdepth = light.range;\r\n\t\tdepth *= 2;\r\n\t}\r\n\
        \tfor (int i = 0; i < 2; i++) {\r\n\t\tdepth += max(i, light.color[i]);\r\n\t\tdepth--;\r\n\t}\r\n\
        \treturn depth;\r\n}\r\n\r\nfloat later(Light light) { return fade(light, 1) + unknown; }\r\n";
    let mut editor = Editor::start(&[]);
    // What comes before the text that is lost, and that text.
    let rows = [
        ("float3 color", ";"),
        ("float range;\r\n}", ";"),
        ("float range;", "\r\n};"),
        ("struct Light", " {"),
        ("depth *= 2;", "\r\n\t}"),
        ("depth--;", "\r\n\t}"),
        ("return depth;", "\r\n}"),
        ("light.range)", " {"),
        ("i++)", " {"),
        ("float depth)", " {"),
        ("color[i])", ";"),
        ("i < 2; i++", ")"),
        ("color[i", "]"),
        ("(Light light", ","),
    ];
    for (before, lost) in rows {
        let broken = WHOLE.replacen(&[before, lost].concat(), &[before, "@"].concat(), 1);
        let at = editor.open("main.hlsl", &broken)["position"].clone();
        let found = editor.diagnostics("main.hlsl");
        let [error, other] = &found[..] else { panic!("{broken}\n{}", json!(found)) };
        assert_eq!(
            error["data"]["edits"],
            json!([{ "range": { "start": at, "end": at }, "newText": lost }]),
            "{broken}"
        );
        assert_eq!((&error["range"]["end"], &other["message"]), (&at, &json!("unknown name `unknown`")), "{broken}");
    }
}

#[test]
fn an_error_in_a_template_or_a_macro_of_a_header_is_shown_at_its_use() {
    let header = "template <class T> float weigh(T t) { return t.weight; }\n#define WEIGH(t) t.weight\n";
    let mut editor = Editor::start(&[("weigh.hlsli", header)]);
    for (call, end) in [("weigh(1)", 27), ("WEIGH(x)", 24)] {
        editor.open("main.hlsl", &format!("#include \"weigh.hlsli\"\nstatic int x;\nfloat f() {{ return {call}; }}\n"));
        let [error] = &editor.diagnostics("main.hlsl")[..] else { panic!("one error is expected") };
        assert_eq!(error["range"], range(2, 19, end));
        assert_eq!(error["relatedInformation"][0]["location"]["uri"], editor.uri("weigh.hlsli"));
    }
}

#[test]
fn a_large_unit_gets_the_errors_of_its_build_after_those_of_its_own_code() {
    let library: String =
        (0..1000).map(|index| format!("float helper{index}(float x) {{ return x + {index}; }}\n")).collect();
    let manifest = "out_dir = 'out'\n[[shader]]\nfile = 'main.hlsl'\nprofile = 'ps_6_0'";
    let text = "#include \"library.hlsli\"\nfloat main() : SV_Target { return helper7(1); }\n";
    let mut editor = Editor::start(&[("hlspv.toml", manifest), ("library.hlsli", &library), ("main.hlsl", text)]);
    editor.open("main.hlsl", text);
    assert_eq!(editor.errors("main.hlsl"), [] as [&str; 0]);
    editor.change("main.hlsl", range(1, 42, 43), "1, 2");
    editor.await_errors("main.hlsl", &["helper7"]);
    editor.change("main.hlsl", range(1, 42, 46), "1");
    editor.change("main.hlsl", range(1, 15, 24), "SV_GroupID");
    editor.await_errors("main.hlsl", &["SV_GroupID"]);
    // It stays in sight through the next keystroke.
    editor.change("main.hlsl", range(2, 0, 0), " ");
    assert_eq!(editor.errors("main.hlsl").len(), 1);
}

#[test]
fn a_fix_is_offered_only_where_its_place_is_known() {
    // `@` is the place of the fix, if there is one.
    let rows = [
        ("for (int k = 0; k  n; k++) {}\n}", ""),
        ("o[n = 1;\n}", ""),
        ("on] = 1;\n}", ""),
        ("n = max(o[n, 1);\n}", ""),
        ("n = 2 * (n + 1;\n}", ""),
        ("n = n + 1) * 2;\n}", ""),
        ("n = n\n        n;\n}", ""),
        ("if (abs(n)@ {}\n}", ")"),
        ("n = ID(1)@\n    n = 2;\n}", ";"),
        ("n = ID(ABS(o[1] /* ) */))@ // one\n    ID(n) = 2;\n}", ";"),
        ("n = ONE@\n    n = 2;\n}", ";"),
        ("JOIN(n = 1, return);\n}", ""),
        ("n = 1; // one@\n", "\n}"),
        ("n = 1;\n#if ONE\n    n = 2;\n#else\n    n = 3;\n#endif@\n", "\n}"),
        ("n = 1;\n#if ONE\n    n = 2;\n#else\n}\n#endif\n", ""),
        ("n = 1;\n#if !ONE\n    n = 2;\n#endif\n", ""),
        ("n = 1;\n#if ONE\n    n = 2@\n#else\n    n = 3;\n#endif\n}", ";"),
        ("n =\n#if ONE\n    2\n#else\n    3\n#endif\n    n++;\n}", ""),
    ];
    let head = "#define ONE 1\n#define ID(a) a\n#define ABS(a) abs(a)\n#define JOIN(a, b) a b\nstatic int n, o[2];";
    let mut editor = Editor::start(&[]);
    for (body, fix) in rows {
        let at =
            editor.open("main.hlsl", &format!("{head}\nvoid f() {{\n    {body}\nvoid g() {{}}\n"))["position"].clone();
        let found = editor.diagnostics("main.hlsl");
        let edits = json!([{ "range": { "start": at, "end": at }, "newText": fix }]);
        let expected = if fix.is_empty() { &Value::Null } else { &edits };
        assert_eq!((&found[0]["code"], &found[0]["data"]["edits"]), (&json!("E0201"), expected), "{body}");
    }
}
