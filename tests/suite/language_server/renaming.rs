//! References and renaming across a project.

use super::{Editor, range};
use serde_json::{Value, json};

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

/// Renames what is at the `@` in one of the files. Gives all of them afterwards, with a `|` between two, or the refusal.
fn renamed(files: &[(&str, &str)], new: &str) -> Result<String, String> {
    let plain: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace('@', ""))).collect();
    let mut editor = Editor::start(&plain.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>());
    #[cfg(unix)]
    if files.iter().any(|(_, text)| text.contains("\"link/")) {
        std::os::unix::fs::symlink("real", editor.folder.0.join("link")).unwrap();
        editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    }
    let (name, marked) = files.iter().find(|(_, text)| text.contains('@')).unwrap();
    let mut params = editor.open(name, marked);
    params["newName"] = new.into();
    let response = editor.respond("textDocument/rename", params);
    if let Some(reason) = response["error"]["message"].as_str() {
        return Err(reason.into());
    }
    let is_known = |uri: &String| files.iter().any(|(name, _)| editor.uri(name) == *uri);
    assert!(response["result"]["changes"].as_object().unwrap().keys().all(is_known), "{response}");
    let edited = |(name, text): (&str, String)| {
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        for edit in response["result"]["changes"][editor.uri(name)].as_array().into_iter().flatten().rev() {
            let number = |key: &str| edit["range"].pointer(key).unwrap().as_u64().unwrap() as usize;
            lines[number("/start/line")].replace_range(number("/start/character")..number("/end/character"), new);
        }
        lines.join("\n")
    };
    Ok(plain.into_iter().map(edited).collect::<Vec<_>>().join("|"))
}

/// In each file, `old` must be renamed and `OLD` is another thing of the same name.
fn check_renamed(files: &[(&str, &str)]) {
    let given: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace("OLD", "old"))).collect();
    let expected = files.iter().map(|(_, text)| text.replace('@', "").replace("old", "fresh").replace("OLD", "old"));
    let given: Vec<_> = given.iter().map(|(name, text)| (*name, text.as_str())).collect();
    assert_eq!(renamed(&given, "fresh"), Ok(expected.collect::<Vec<_>>().join("|")));
}

const MANIFEST: (&str, &str) = (
    "hlspv.toml",
    "out_dir = 'out'\n[[shader]]\nfile = 'a.hlsl'\nprofile = 'ps_6_0'\npermutations = { MODE = [0, 1, 2] }",
);

#[test]
fn a_field_is_renamed_in_every_permutation_and_every_includer() {
    check_renamed(&[
        MANIFEST,
        ("s.hlsli", "struct S {\n#if MODE == 1\nint old;\n#else\nfloat old;\n#endif\n};\nstruct Other { float OLD; };"),
        ("use.hlsli", "float get(S s, Other o) { return s.old + o.OLD; }"),
        (
            "a.hlsl",
            "#include \"s.hlsli\"\nstatic S s;\nfloat main() : SV_Target {\n#if MODE == 2\nreturn s.old;\n#endif\nreturn s.@old; }",
        ),
        ("b.hlsl", "#include \"s.hlsli\"\n#include \"use.hlsli\""),
        ("c.hlsl", "struct S { float old; }; struct Other { float OLD; };\n#include \"use.hlsli\""),
        ("d.hlsl", "struct S { float OLD; };"),
    ]);
}

#[test]
fn code_that_no_permutation_has_is_reached_too() {
    check_renamed(&[
        (
            "a.hlsl",
            "static float @old;\n#ifdef DEBUG\n#include \"debug.hlsli\"\nstatic float shown;\n#endif\nvoid f() {\n#if defined(DEBUG)\nshown = old;\n#elif 0\n#if LEVEL > 3\nold++;\n#else\nint OLD;\n#endif\n#endif\n}",
        ),
        ("debug.hlsli", "float show() { return old; }"),
    ]);
}

#[test]
fn each_kind_of_name_is_renamed_wherever_it_is_declared_and_used() {
    let rows = [
        "template <class T> struct Box { T @old; T get(); };\ntemplate <class T> T Box<T>::get() { return old; }\ntemplate <class T> T f(Box<T> b) { return b.old; }",
        "struct S { int @old; };\ntemplate <class T> int f(T t) { return t.old; }\ntemplate <class T> int g(T t) { return f(t); }\nint h(S s) { return g(s); }",
        "template <class T> T old(T t);\ntemplate <class T> T old(T t) { return t; }\nint f() { return @old(1); }",
        "template <class @old, int N> old f(old x) { old y = x; return y; }\ntemplate <class OLD> OLD g(OLD x);",
        "template <class T> T f(T @old) { return old + old.x; }",
        "struct old;\nstruct @old { int get(); };\nint old::get() { old other; return 1; }",
        "namespace old { static int a; }\nnamespace @old { static int b; }\nusing namespace old; static int c = old::b;",
        "namespace n { int @old(); }\nusing n::old;\nint f() { return old(); }",
        "int @old(int);\nint OLD(float2);\nint old(int x) { return old(x) + OLD(float2(1, 2)); }",
        "enum E { @old };\nstatic E e = E::old, f = old;\nfloat4 main(float4 p : OLD) : SV_Target { return old; }",
        "#define @old 1 // OLD\n#if old\n#else\nstatic int a = old;\n#endif\n#undef old\nstatic int OLD;",
        "struct S { int @old; };\nstatic S s;\n#define UNUSED (s.old + 1)\n#define UNCALLED(a, b) max(a, s.old)",
        "#define TWICE(OLD) (OLD * 2)\nstatic int @old = 1, b = TWICE(old);",
        "#define @old 1\n#pragma push_macro(\"old\")\n#undef old\n#define old 2\n#pragma pop_macro(\"old\")\nstatic int a = old;",
        "#define @old 1\n#ifndef old\nstatic int a = old;\n#elif old > 1\nstatic int a = old;\n#endif",
        "static int @old;\nint f() {\n#ifdef DEBUG\n{ int fresh; }\n#endif\n#ifdef OTHER\nreturn old;\n#endif\n}",
        "struct P { float e[3] : SV_TessFactor; };\nP @old() { return (P)0; }\n[patchconstantfunc(\"old\")] void hull() {}",
    ];
    rows.into_iter().for_each(|text| check_renamed(&[("a.hlsl", text)]));
}

#[test]
fn a_rename_that_would_break_code_is_refused_with_the_place() {
    let rows = [
        (
            "static int @old;\nstatic int taken;",
            "taken",
            "a.hlsl:2:12: that would be an error: `taken` is defined twice",
        ),
        ("static int @old;\nint f(int x) { return old; }", "x", "a.hlsl:2:23: a use of `old` would name another `x`"),
        ("static int x;\nint f(int @old) { return x; }", "x", "a.hlsl:2:25: `old` would take the place of another `x`"),
        (
            "static int @old;\n#if MODE == 2\nint f(int x) { return old; }\n#endif",
            "x",
            "a.hlsl:3:23: a use of `old` would",
        ),
        ("float @old(float x) { return 0; }\nstatic float y = old(1.0);", "sin", "a.hlsl:2:18: a use of `old` would"),
        ("#define PI 3\nstatic int @old;", "PI", "a.hlsl:1:9: `PI` is a macro"),
        ("static int x;\n#define @old 3", "MODE", "`MODE` is a macro"),
        (
            "struct S { int @old; };\ntemplate <class T> int f(T t) { return t.old; }",
            "x",
            "a.hlsl:2:42: another `old` may be",
        ),
        ("struct S { int @old; };\n#define UNUSED(s) s.old", "x", "a.hlsl:2:21: another `old` may be"),
        (
            "#define GET(n) get_##n()\nint @get_x();\nstatic int y = GET(x);",
            "z",
            "a.hlsl:3:16: `get_x` cannot be renamed: a macro pastes",
        ),
        (
            "float @main() : SV_Target { return 0; }",
            "start",
            "a.hlsl:1:7: `main` cannot be renamed: a shader's flags name it",
        ),
        (
            "void @help() {}\nfloat main() : SV_Target { help(); return 0; }",
            "main",
            "a.hlsl:1:6: `main` cannot be its name",
        ),
        (
            "#define TEX(n) Texture2D n; SamplerState n##Sampler;\nTEX(@albedo)\nvoid f() { albedoSampler; }",
            "base",
            "a.hlsl:2:5: the preprocessor would give `baseSampler` here in place of `albedoSampler`",
        ),
        (
            "#define BOTH(a) (a + a##Scale)\nstatic int @fog, fogScale, mistScale;\nint f() { return BOTH(fog); }",
            "mist",
            "a.hlsl:3:23: the preprocessor would give `mistScale`",
        ),
        (
            "#define @FOG 1\n#define USE(x) USE_##x\n#define USE_FOG 1\n#if USE(FOG)\nint a;\n#endif",
            "MIST",
            "a.hlsl:5:1: the preprocessor would give nothing here in place of `int`",
        ),
        (
            "#define @LO 1\n#define LO_X 5\n#define CAT(a, b) a##b\n#ifdef DEBUG\nint a = CAT(LO, _X);\n#endif",
            "HI",
            "a.hlsl:5:13: the preprocessor would give `HI_X`",
        ),
        (
            "static int @w;\nint f() {\n#ifdef DEBUG\nint q;\n#endif\nreturn w; }",
            "q",
            "a.hlsl:6:8: a use of `w` would name another `q`",
        ),
        (
            "static int q;\nvoid f(int @w) {\n#ifdef DEBUG\nq++;\n#endif\n}",
            "q",
            "a.hlsl:4:1: `w` would take the place of another `q`",
        ),
        (
            "static int @w;\nvoid f() {\n#ifdef A\nint q;\n#endif\n#ifdef B\nw++;\n#endif\n}",
            "q",
            "a.hlsl:7:1: `w` and another `q` would meet",
        ),
        (
            "#define SHOW(a) printf(#a, a)\nstatic int @w;\nvoid f() { SHOW(w); }",
            "q",
            "a.hlsl:3:12: the preprocessor would give `\"q\"`",
        ),
        ("static int x = @MODE;", "KIND", "a.hlsl:1:16: `MODE` is named by a shader's flags"),
        ("static float x = @sin(1.0);", "sine", "a.hlsl:1:18: `sin` is built in"),
    ];
    for (text, new, expected) in rows {
        let outcome = renamed(&[MANIFEST, ("a.hlsl", text)], new);
        assert!(outcome.as_ref().is_err_and(|reason| reason.starts_with(expected)), "{text}\n{outcome:?}");
    }
}

#[test]
fn a_header_is_renamed_in_each_shader_that_finds_it() {
    const HEADER: &str = "struct L { float @old; };";
    const OTHER: &str = "struct L { float OLD; };";
    let user = |name: &str| format!("#include {name}\nfloat get(L l) {{ return l.old; }}");
    let manifest = "out_dir = 'out'\ninclude_dirs = ['inc']\n[[shader]]\nfile = 's/b.hlsl'\nprofile = 'lib_6_3'";
    check_renamed(&[
        ("hlspv.toml", manifest),
        ("inc/l.hlsli", HEADER),
        ("s/l.hlsli", OTHER),
        ("a.hlsl", &user("\"inc/l.hlsli\"")),
        ("s/b.hlsl", &user("<l.hlsli>")),
    ]);
    check_renamed(&[
        ("s/l.hlsli", HEADER),
        ("l.hlsli", "struct L {};"),
        ("s/sub/m.hlsli", "#include \"l.hlsli\""),
        ("s/a.hlsl", &user("\"l.hlsli\"")),
        ("s/b.hlsl", &user("\"sub/m.hlsli\"")),
    ]);
    #[cfg(unix)]
    for (header, shader) in [(HEADER, "l.old"), (&*HEADER.replace('@', ""), "l.@old")] {
        check_renamed(&[
            ("real/l.hlsli", header),
            ("a.hlsl", &user("\"real/l.hlsli\"")),
            ("b.hlsl", &user("\"link/l.hlsli\"").replace("l.old", shader)),
        ]);
    }
}
