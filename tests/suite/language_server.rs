//! `hlspv lsp`, driven over the protocol. In the sources here, `@` marks the cursor.

use crate::harness::{Scratch, hlspv, tool};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

struct Editor {
    folder: Scratch,
    server: Child,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn start(files: &[(&str, &str)]) -> Self {
        let folder = Scratch::new();
        for (name, text) in files {
            std::fs::create_dir_all(folder.0.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.0.join(name), text).unwrap();
        }
        let mut server = hlspv(&folder.0).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Editor { folder, output: BufReader::new(server.stdout.take().unwrap()), server };
        let result = editor.ask("initialize", json!({ "rootUri": editor.uri("") }));
        assert_eq!(result["serverInfo"]["name"], "hlspv");
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.0.join(name).display()).replace(' ', "%20")
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn next(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().expect("the server has ended"))
    }

    fn respond(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        std::iter::repeat_with(|| self.next()).find(|message| message["id"] == 1).unwrap()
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
        let document = json!({ "uri": self.uri(name), "version": 1, "text": marked.replacen('@', "", 1) });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": before.matches('\n').count(), "character": column } })
    }

    fn at_cursor(&mut self, request: &str, marked: &str) -> Value {
        let params = self.open("main.hlsl", marked);
        self.ask(&format!("textDocument/{request}"), params)
    }

    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let published = std::iter::repeat_with(|| self.next()).find(|message| message["params"]["uri"] == uri).unwrap();
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn completions(&mut self, marked: &str) -> Vec<String> {
        let found = self.at_cursor("completion", marked);
        found["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }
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
fn hover_shows_declarations_instructions_offsets_and_bindings() {
    const WORD: &str = "template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;";
    let rows = [
        (format!("{WORD} using Byte = vk::SpirvType<21, 1, 1, Word<8>, Word<0> >; static By@te b;"), "`OpTypeInt 8 0`"),
        (
            "cbuffer Frame : register(b2) { float time; float4 ti@nt; };".into(),
            "`offset 16, size 16, in the buffer at set 0, binding 2`",
        ),
        (
            "struct S { float a; float2 b; }; StructuredBuffer<S> all; float2 f() { return all[0].@b; }".into(),
            "`offset 4, size 8, as in all`",
        ),
        (
            "Texture2D first; Texture2D sec@ond : register(t4, space1);".into(),
            "Texture2D<float4> second\n```\n\n`set 1, binding 4`",
        ),
        ("static const int si@ze = 6 * 7;".into(), "static const int size = 42"),
        (
            "int f(int); int f(float x, inout int y[2]); int g(int y[2]) { return @f(1, y); }".into(),
            "hlsl\nint f(float x, inout int y[2])\n",
        ),
        ("float f(float x) { return le@rp(x, 1, 2); }".into(), "T lerp(T, T, T)"),
        ("float2 f(float4 v) { return v.x@y; }".into(), "float2 xy"),
        ("#define TWICE(x) \\\n  (2 * (x))\nstatic int a = TW@ICE(2);".into(), "#define TWICE(x) \\\n  (2 * (x))\n```"),
        ("template <typename T> T unused(T t) { float3 lo@cal; return t; }".into(), "float3 local"),
        ("#include \"absent.h\"\nvoid f() { float x = ; }\nstatic int af@ter;".into(), "static int after"),
    ];
    let mut editor = Editor::start(&[]);
    for (source, expected) in rows {
        let hover = editor.at_cursor("hover", &source);
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)), "{source}: {hover}");
    }
}

#[test]
fn half_typed_code_is_completed() {
    const LIGHT: &str = "struct Base { float range; }; struct Light : Base { float3 color; float power() { return 1; } }; Light lights[2];\n";
    // The source, some names that are offered, and one that is not.
    let rows = [
        ("void f() { lights[0].@\n float next; }", "color power range", "lights"),
        ("void f() { if (max(lights[1].color.@) {\n } }", "x rgb", "w"),
        ("void f(float4 v) { v.zy@", "zyx zyw", "zyr"),
        ("void f(float2x2 m) { float a[] = { 1, m.@ }; }", "_m00 _m11", "_m22"),
        ("void f(Texture2D t) { return t.Sa@ }", "Sample SampleLevel Load", "Append"),
        ("ConstantBuffer<Light> one; float f() { return 2 * one.@; }", "color", "Load"),
        (
            "#define LIMIT 1\nvoid f(int level) { int local; { int lost; } l@ }",
            "level local lights lerp LIMIT Light",
            "lost",
        ),
        ("void f() { for (int index = 0; in@ ; ) {} }", "index int inout", "lights"),
        ("struct S { int get() { return l@ } int later; };", "later", "get"),
        ("template <typename Texel> void f(Light own) { own.@ }", "color", "own"),
        ("namespace tone { float map(); } static float x = tone::@", "map", "lerp"),
        ("vk::Sp@", "SpirvType SpirvOpaqueType", "lights"),
        ("float4 main(float4 p : SV_@", "SV_Position SV_Target TEXCOORD", "lights"),
        ("[num@\nvoid main() {}", "numthreads", "lights"),
        ("[[vk::@", "binding push_constant", "numthreads"),
        ("#include \"@", "parts vk", "sky.hlsli"),
        ("#include \"parts/@", "sky.hlsli", "vk"),
        ("#include <vk/@", "spirv.h khr", "parts"),
    ];
    let mut editor = Editor::start(&[("parts/sky.hlsli", "")]);
    for (source, offered, absent) in rows {
        let found = editor.completions(&format!("{LIGHT}{source}"));
        assert!(
            offered.split(' ').all(|name| found.contains(&name.into())) && !found.contains(&absent.into()),
            "{source}: {found:?}"
        );
    }
    assert_eq!(editor.completions("// a comment. fl@"), [] as [&str; 0]);
}

#[test]
fn signature_help_follows_the_argument() {
    let mut editor = Editor::start(&[]);
    let help =
        editor.at_cursor("signatureHelp", "float mix(float a); float mix(float a, int b); void f() { mix(max(1, 2), @");
    assert_eq!((&help["activeSignature"], &help["activeParameter"]), (&json!(1), &json!(1)));
    assert_eq!(
        help["signatures"][1],
        json!({ "label": "float mix(float a, int b)", "parameters": [{ "label": [10, 17] }, { "label": [19, 24] }] })
    );
    let help = editor.at_cursor("signatureHelp", "void f(Texture2D t) { t.Load(@); }");
    assert!(help["signatures"][0]["label"].as_str().unwrap().starts_with("float4 Load(int3 location"), "{help}");
}

#[test]
fn definitions_are_found_across_files() {
    let mut editor = Editor::start(&[(
        "lib/a.hlsli",
        "#define ONE 1\nint f(int);\nint f(float) { return 0; }\nint f(int) { return 1; }\n",
    )]);
    let rows = [("static int x = @f(1);", range(3, 4, 5)), ("static int x = O@NE;", range(0, 8, 11))];
    for (source, expected) in rows {
        let found = editor.at_cursor("definition", &format!("#include \"lib/../lib/a.hlsli\"\n{source}"));
        assert_eq!(found, json!({ "uri": editor.uri("lib/a.hlsli"), "range": expected }));
    }
    assert_eq!(editor.at_cursor("definition", "#include \"lib/@a.hlsli\"\n")["uri"], editor.uri("lib/a.hlsli"));
}

#[test]
fn renaming_reaches_closed_files_macros_and_templates_but_no_namesake() {
    let header = "static int count;\n#define BUMP count++\n";
    let closed = "#include \"a.hlsli\"\ntemplate <typename T> T f(T t) { return t + count; }\nvoid g() { BUMP; }\n";
    let mut editor =
        Editor::start(&[("a.hlsli", header), ("closed.hlsl", closed), ("other.hlsl", "static int count;\n")]);
    let mut params = editor
        .open("main.hlsl", "#include \"a.hlsli\"\nint f() { return co@unt; }\nint g(int count) { return count; }\n");
    assert_eq!(editor.ask("textDocument/references", params.clone()).as_array().unwrap().len(), 4);
    params["context"] = json!({ "includeDeclaration": false });
    assert_eq!(editor.ask("textDocument/references", params.clone()).as_array().unwrap().len(), 3);

    params["newName"] = "total".into();
    let edits =
        |ranges: &[Value]| ranges.iter().map(|range| json!({ "range": range, "newText": "total" })).collect::<Value>();
    let expected = json!({
        editor.uri("a.hlsli"): edits(&[range(0, 11, 16), range(1, 13, 18)]),
        editor.uri("closed.hlsl"): edits(&[range(1, 44, 49)]),
        editor.uri("main.hlsl"): edits(&[range(1, 17, 22)]),
    });
    assert_eq!(editor.ask("textDocument/rename", params.clone())["changes"], expected);
    params["newName"] = "struct".into();
    assert_eq!(editor.respond("textDocument/rename", params)["error"]["message"], "`struct` cannot be a name");
}

#[test]
fn symbols_nest_and_tokens_have_kinds() {
    let mut editor = Editor::start(&[]);
    let symbols = editor.at_cursor("documentSymbol", "namespace sky { struct Sun { float size; }; }\nvoid main() {}");
    assert_eq!(symbols[0]["children"][0]["children"][0]["selectionRange"], range(0, 35, 39));
    assert_eq!((&symbols[1]["name"], &symbols[1]["kind"]), (&json!("main"), &json!(12)));
    let tokens = editor.at_cursor("semanticTokens/full", "#define N 1\nint f(int x) { return x + N; }");
    let expected = [
        [0, 8, 1, 7, 0],
        [1, 0, 3, 1, 0],
        [0, 4, 1, 6, 0],
        [0, 2, 3, 1, 0],
        [0, 4, 1, 2, 0],
        [0, 12, 1, 2, 0],
        [0, 4, 1, 7, 0],
    ];
    assert_eq!(tokens["data"], json!(expected.as_flattened()));
}

#[test]
fn nothing_that_is_typed_or_sent_ends_the_server() {
    let mut editor = Editor::start(&[]);
    editor.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 3\r\n\r\n{]}").unwrap();
    editor.tell("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(editor.respond("no/such/method", Value::Null)["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!([1])), Value::Null);
    let text = include_str!("../shaders/templates/members.hlsl");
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
fn neovim_works_with_the_example_set_up() {
    let folder = Scratch::new();
    std::fs::write(folder.0.join("main.hlsl"), "static float gamma;\nstatic float g = gama;\n").unwrap();
    let script = "assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)) \
        vim.api.nvim_win_set_cursor(0, { 2, 18 }) vim.lsp.buf.code_action({ apply = true }) \
        assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end)) vim.cmd.write()";
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_hlspv")).parent().unwrap();
    let mut neovim = Command::new(tool("bin", "nvim"));
    let path = std::env::var_os("PATH").unwrap_or_default();
    neovim
        .env("PATH", std::env::join_paths([binaries.into()].into_iter().chain(std::env::split_paths(&path))).unwrap());
    neovim.current_dir(&folder.0).env("XDG_STATE_HOME", &folder.0).args(["--headless", "--clean", "-n", "-u"]);
    neovim.args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/examples/editors/neovim.lua"),
        "main.hlsl",
        "-c",
        &format!("lua {script}"),
        "-c",
        "qall!",
    ]);
    let done = neovim.stdin(Stdio::null()).output().expect("cannot run nvim; `tests/run` installs it");
    let saved = std::fs::read_to_string(folder.0.join("main.hlsl")).unwrap();
    assert_eq!(saved, "static float gamma;\nstatic float g = gamma;\n", "{}", String::from_utf8_lossy(&done.stderr));
}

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
