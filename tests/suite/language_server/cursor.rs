//! What helps at the cursor, within one document.

use super::{Editor, range};
use serde_json::{Value, json};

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
        ("#include <vk/spv.h>\nstatic uint op = spv::OpI@Add;".into(), "OpIAdd = 128"),
        ("#include <vk/spv.h>\nuint2 f() { return spv::ReadCl@ockKHR<uint2>(3); }".into(), "ShaderClockKHR"),
        ("[[vk::constant_id(0)]] const uint n = 2; static float ro@w[n + 1];".into(), "float row[n + 1]"),
        ("void f(dx::HitObject hit) { dx::Maybe@ReorderThread(hit); }".into(), "MaybeReorderThread(HitObject hit)"),
        ("static const int si@ze = 6 * 7;".into(), "static const int size = 42"),
        (
            "int f(int); int f(float x, inout int y[2]); int g(int y[2]) { return @f(1, y); }".into(),
            "hlsl\nint f(float x, inout int y[2])\n",
        ),
        (
            "float f(float x) { return le@rp(x, 1, 2); }".into(),
            "T lerp(T from, T to, T amount)\n```\n\nGoes in a straight",
        ),
        ("static const float3 u@p = 2 * float3(0, 0.5, 0);".into(), "static const float3 up = float3(0.0, 1.0, 0.0)"),
        ("static uint f = RAY_FLAG_FORCE_NON@_OPAQUE;".into(), "RAY_FLAG_FORCE_NON_OPAQUE = 2"),
        (
            "#define TWICE(x) (2 * (x))\nstatic int a = TW@ICE(1 + 3);".into(),
            "It expands to:\n\n```hlsl\n(2 * (1 + 3))\n",
        ),
        ("float4 main(float4 p : SV_Pos@ition) : SV_Target { return p; }".into(), "`BuiltIn FragCoord, an input`"),
        ("float4 main(float a : A, float b : @B) : SV_Position { return b; }".into(), "`input location 1`"),
        ("[num@threads(1, 1, 1)] void main() {}".into(), "numthreads(x, y, z)\n```\n\nThe size of a thread group."),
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
        ("template <class T> void f(T t) { t.@ }\nvoid g() { f(lights[0]); }", "color power", "lights"),
        ("template <class T> struct Box { T held; }; template <class T> void f(Box<T> b) { b.@ }", "held", "lights"),
        ("#define CALL(a, b) max(a, b)\nfloat f() { return CALL(1, lights[0].@); }", "color", "lights"),
        ("#define EACH(body) for (int each = 0; each < 2; each++) { body; }\nvoid f() { EACH(e@\n}", "each", "lights"),
        ("#define LIMIT 1\n#if L@", "LIMIT", "Light"),
        ("#inc@", "include", "lights"),
        ("namespace tone { float map(); } static float x = tone::@", "map", "lerp"),
        ("#include <vk/spv.h>\nstatic uint x = spv::Sc@", "ScopeDevice ScopeSubgroup", "lights"),
        ("#include <vk/spv.h>\nvoid f() { spv::Ato@", "AtomicIAdd AtomicFAddEXT", "lights"),
        ("void f() { dx::@", "HitObject MaybeReorderThread", "lights"),
        ("void f() { dx::HitObject::@", "TraceRay MakeNop Invoke", "IsHit"),
        ("void f(dx::HitObject hit) { hit.@", "IsHit GetAttributes", "MakeNop"),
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
    assert_eq!(editor.completions("void f(vector<float, 8> v) { v.@"), [] as [&str; 0]);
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
fn documentation_is_shown_and_stays_text() {
    let header = "/// Fades *out* with <b>distance</b>.\n/// See `range_of`.\n[noinline]\nfloat fade(float depth);\n\
        struct Light { \n  float range; // In metres.\n};\n/* The most lights. */\n#define LIGHTS 4\n";
    let mut editor = Editor::start(&[("light.hlsli", header)]);
    let fades = "Fades \\*out\\* with \\<b\\>distance\\</b\\>.  \nSee `range_of`.";
    for (code, name, expected) in
        [("fa@de(1)", "fade", fades), ("l.ra@nge", "range", "In metres."), ("LI@GHTS", "LIGHTS", "The most lights.")]
    {
        let source = format!("#include \"light.hlsli\"\nfloat f(Light l) {{ return {code}; }}");
        let hover = editor.at_cursor("hover", &source);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
        let offered = editor.at_cursor("completion", &source);
        assert_eq!(
            (&offered["items"][0]["label"], &offered["items"][0]["documentation"]["value"]),
            (&json!(name), &json!(expected))
        );
    }
    let mut plain = Editor::start_with(
        &[("light.hlsli", header)],
        json!({ "textDocument": { "hover": { "contentFormat": ["plaintext"] } } }),
    );
    let hover = plain.at_cursor("hover", "#include \"light.hlsli\"\nstatic float x = fa@de(1);");
    assert_eq!(
        hover["contents"]["value"],
        "float fade(float depth)\n\nFades *out* with <b>distance</b>.\nSee `range_of`."
    );
}

#[test]
fn completion_puts_first_what_has_the_expected_type() {
    const NAMES: &str = "enum Mode { Near, Far }; struct Sun { float power; float3 toward; }; Sun the_sun(); bool is_lit();\n\
        void aim(int steps, float3 toward); Texture2D image; SamplerState trilinear;\n";
    let rows = [
        ("void f(int a, float3 z) { float3 v = @ }", "z"),
        ("void f(int a, float3 z) { aim(a, @); }", "z"),
        ("void f(Sun a, int z) { aim(@", "z"),
        ("void f(Sun s, float3 v) { v = s.@ }", "toward"),
        ("Sun f(int t) { return t@ }", "the_sun"),
        ("void f(int i) { if (i@) {} }", "is_lit"),
        ("void f(int t) { image.Sample(t@); }", "trilinear"),
        ("void f(Mode m, int Fa) { switch (m) { case F@: break; } }", "Far"),
    ];
    let mut editor = Editor::start(&[]);
    for (source, first) in rows {
        assert_eq!(
            editor.completions(&format!("{NAMES}{source}")).first().map(String::as_str),
            Some(first),
            "{source}"
        );
    }
}

#[test]
fn inlay_hints_give_offsets_padding_bindings_and_parameters() {
    let source = "struct Light { float range; float4 color; };\n\
        cbuffer Frame : register(b1)\n{\n  Light sun;\n  float2 jitter, size;\n};\n\
        Texture2D albedo : register(t3, space2);\n\
        float fade(float depth, float limit) { return smoothstep(0, limit, depth); }\n\
        float twice(float limit) { return fade(1, limit); }\n";
    let mut editor = Editor::start(&[]);
    let mut params = editor.open("main.hlsl", source);
    params["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let mut lines: Vec<_> = source.lines().map(String::from).collect();
    for hint in editor.ask("textDocument/inlayHint", params).as_array().unwrap().iter().rev() {
        let [line, column] = ["line", "character"].map(|key| hint["position"][key].as_u64().unwrap() as usize);
        lines[line].insert_str(column, &format!("<{}>", hint["label"].as_str().unwrap()));
    }
    let expected = "struct Light { float range;<offset 0, then 12 bytes of padding> float4 color;<offset 16> };\n\
        cbuffer Frame : register(b1)<set 0, binding 1>\n{\n  Light sun;<offset 0>\n  float2 jitter,<offset 32> size;<offset 40>\n};\n\
        Texture2D albedo : register(t3, space2);<set 2, binding 3>\n\
        float fade(float depth, float limit) { return smoothstep(<low:>0, <high:>limit, depth); }\n\
        float twice(float limit) { return fade(<depth:>1, limit); }";
    assert_eq!(lines.join("\n"), expected);
}

#[test]
fn folds_highlights_and_links() {
    let source = "#include \"a.hlsli\"\n#include \"absent.h\"\n// One,\n// two.\nvoid f(int x)\n{\n#if 0\n  x = 0;\n#else\n  @x += x;\n#endif\n}\nstatic int x;\n";
    let mut editor = Editor::start(&[("a.hlsli", "")]);
    let folds = editor.at_cursor("foldingRange", source);
    let folds: Vec<_> =
        folds.as_array().unwrap().iter().map(|it| json!([it["startLine"], it["endLine"], it["kind"]])).collect();
    assert_eq!(
        json!(folds),
        json!([[0, 1, "imports"], [2, 3, "comment"], [4, 10, null], [6, 7, "region"], [8, 9, "region"]])
    );
    let at = |range: Value, kind| json!({ "range": range, "kind": kind });
    let expected = json!([at(range(4, 11, 12), 3), at(range(9, 2, 3), 3), at(range(9, 7, 8), 2)]);
    assert_eq!(editor.at_cursor("documentHighlight", source), expected);
    assert_eq!(
        editor.at_cursor("documentLink", source),
        json!([{ "range": range(0, 10, 17), "target": editor.uri("a.hlsli") }])
    );
}

#[test]
fn a_macro_is_expanded() {
    let mut editor = Editor::start(&[]);
    let source = "#define SQUARE(x) ((x) * (x))\n#define GETTER(name) float get_##name() { return SQUARE(-name[0]); }\n\
        static float gain[1];\nGET@TER(gain) static int after;";
    let at = editor.open("main.hlsl", source);
    let page = editor.command("expandMacro", json!([editor.uri("main.hlsl"), at["position"]]));
    assert_eq!(page["text"], "float get_gain() {\n    return ((-gain[0]) * (-gain[0]));\n}");
}

#[test]
fn signature_help_names_the_parameters_of_all_that_is_called() {
    let rows = [
        ("float f() { return smoothstep(0, (1 + @", "T smoothstep(T low, T high, T x)"),
        (
            "void f(RWByteAddressBuffer b) { b.InterlockedAdd(0, @",
            "void InterlockedAdd(uint address, uint value, [out uint original])",
        ),
        (
            "void f(Texture2DArray t) { t.GetDimensions(w, @",
            "void GetDimensions(out uint width, out uint height, out uint layers)",
        ),
        ("#define MIX(first, second) 0\nstatic int x = MIX(1, @", "MIX(first, second)"),
        ("[numthreads(8, @", "numthreads(x, y, z)"),
        ("[[vk::binding(0, @", "vk::binding(binding, set)"),
    ];
    let mut editor = Editor::start(&[]);
    for (source, label) in rows {
        let help = editor.at_cursor("signatureHelp", source);
        assert_eq!((&help["signatures"][0]["label"], &help["activeParameter"]), (&json!(label), &json!(1)), "{source}");
    }
}
