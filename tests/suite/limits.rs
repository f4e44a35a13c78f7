//! Input at and past the stated limits, compiled from a thread with a small stack.

use hlspv::{CompileError, Module, Options, Severity, Source};

fn compile(text: &str) -> Result<Module, CompileError> {
    let mut options = Options::new("ps_6_0".parse().unwrap());
    options.reflection = true;
    let source = Source::new("main.hlsl", text).with_includes(&|_: &str| Ok(b"#include \"again.h\"".into()));
    std::thread::scope(|scope| {
        let small = std::thread::Builder::new().stack_size(256 << 10);
        small.spawn_scoped(scope, || hlspv::compile(&source, &options).into_result()).unwrap().join().unwrap()
    })
}

fn shader(declarations: &str, body: &str) -> String {
    format!("{declarations}\nfloat main(float x : X) : SV_Target {{ {body} return x; }}")
}

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let error = compile(text).unwrap_err();
    let first = error.diagnostics.iter().find(|it| it.severity == Severity::Error).unwrap();
    assert!(first.code == "E0002" && first.message.contains(limit) && first.location.is_some(), "{error}");
}

/// Each nests to the depth that it is given.
const NESTINGS: [fn(usize) -> String; 13] = [
    |n| shader("", &format!("x = {}x{};", "(".repeat(n), ")".repeat(n))),
    |n| shader("", &format!("x = {}x{};", "sin(".repeat(n), ")".repeat(n))),
    |n| shader("", &format!("x = {}x;", "- ".repeat(n))),
    |n| shader("", &format!("x = {}x;", "(float)".repeat(n))),
    |n| shader("", &format!("x = x{};", ".x".repeat(n))),
    |n| shader("", &format!("{}x;", "x += ".repeat(n))),
    |n| shader("", &format!("x = {}x;", "x > 1 ? 2 : ".repeat(n))),
    |n| shader("", &format!("{}x++;{}", "{".repeat(n), "}".repeat(n))),
    |n| shader("", &format!("{}x++;", "if (x > 1) ".repeat(n))),
    |n| shader(&format!("{}{}", "namespace a {".repeat(n), "}".repeat(n)), ""),
    |n| shader("template<class T> struct A { T a; };", &format!("{}int{} a;", "A<".repeat(n), ">".repeat(n))),
    |n| shader(&format!("#if {}1{}\n#endif", "(".repeat(n), ")".repeat(n)), ""),
    |n| shader("#define SAME(a) a", &format!("x = {}x{};", "SAME(".repeat(n), ")".repeat(n))),
];

#[test]
fn deep_nesting_compiles() {
    for (index, nest) in NESTINGS.iter().enumerate() {
        compile(&nest(200)).unwrap_or_else(|error| panic!("nesting {index}: {error}"));
    }
}

#[test]
fn deeper_nesting_is_refused() {
    for (index, nest) in NESTINGS.iter().enumerate() {
        let error = compile(&nest(3000)).unwrap_err();
        assert!(error.diagnostics[0].message.contains("limit of 1024"), "nesting {index}: {error}");
    }
}

#[test]
fn chains_have_no_limit() {
    compile(&shader("", &format!("x = x{};", " + x".repeat(100_000)))).unwrap();
    compile(&shader("", &format!("x = x{};", " == x".repeat(100_000)))).unwrap();
    compile(&shader("", &format!("x = (x > 0 ? 1 : 0){};", " + 1".repeat(500_000)))).unwrap();
    compile(&shader(&format!("static const float2 one = 1, all = one{};", " + one".repeat(100_000)), "")).unwrap();
    compile(&shader(&format!("float u; static float unused = u{};", " + u".repeat(1_500_000)), "")).unwrap();
    let branches: String = (0..3000).map(|n| format!("if (N == {n}) x += {n}; else ")).collect();
    compile(&shader("static const int N = 2999;", &format!("{branches} x = 0;"))).unwrap();
    let constants = ladder("float u; static const float c0 = u;", "static const float c@ = c$ + u;", 20_000);
    compile(&shader(&constants, "x = c20000;")).unwrap();
}

#[test]
fn a_file_that_includes_itself_is_refused() {
    assert_refused("#include \"again.h\"", "limit of 200");
    let help = compile("#include \"again.h\"").unwrap_err().diagnostics[0].help.clone();
    assert!(help.unwrap().ends_with("`again.h` -> `again.h`"));
}

#[test]
fn a_macro_that_doubles_for_ever_is_refused() {
    assert_refused(&format!("#define TWICE(a) a a\n{}x{}", "TWICE(".repeat(40), ")".repeat(40)), "tokens");
}

#[test]
fn a_paste_that_doubles_for_ever_is_refused() {
    let definitions = "#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)\n";
    assert_refused(&format!("{definitions}{}x{}", "TWICE(".repeat(40), ")".repeat(40)), "bytes");
    let definitions = "#define QUOTE(a) #a\n#define TWICE(a) QUOTE(a)\n";
    assert_refused(&format!("{definitions}{}x{}", "TWICE(".repeat(40), ")".repeat(40)), "bytes");
}

/// `first`, and then `each` for the numbers up to `count`, which `@` stands for. `$` is the number before.
fn ladder(first: &str, each: &str, count: usize) -> String {
    let rung = |n: usize| each.replace('@', &n.to_string()).replace('$', &(n - 1).to_string()) + "\n";
    format!("{first}\n{}", (1..=count).map(rung).collect::<String>())
}

#[test]
fn too_many_tokens_are_refused() {
    let doubled = ladder(&format!("#define M0 {}", ";".repeat(1 << 12)), "#define M@ M$ M$", 13);
    assert_refused(&format!("{doubled}M13"), "limit of 8388608 tokens");
    let dropped = format!("#define DROP(a)\n#define M0 DROP({})", ";".repeat(1 << 12));
    assert_refused(&(ladder(&dropped, "#define M@ M$ M$", 16) + "M16"), "limit of 67108864 tokens");
}

#[test]
fn runaway_templates_are_refused() {
    let deep = "template<int N> struct A { static const int v = A<N + 1>::v; };";
    assert_refused(&shader(deep, "x = A<0>::v;"), "limit of 1024");
    let wide = "template<int D, int N> struct A { static const int v = A<D - 1, 2 * N>::v + A<D - 1, 2 * N + 1>::v; };
        template<int N> struct A<0, N> { static const int v = 1; };";
    assert_refused(&shader(wide, "x = A<24, 0>::v;"), "limit of 131072 instances");
    assert_refused(&shader(&deep.replace("A<N + 1>::v", &nested("abs", "A<N + 1>::v", 1000)), "x = A<0>::v;"), "stack");
}

fn nested(function: &str, innermost: &str, depth: usize) -> String {
    format!("{}{innermost}{}", format!("{function}(").repeat(depth), ")".repeat(depth))
}

#[test]
fn runaway_default_arguments_are_refused() {
    let chain = |default: &str, count| {
        let each = format!("float f@(float x = {default}) {{ return x; }}");
        shader(&ladder("float f0() { return 1; }", &each, count), &format!("x = f{count}();"))
    };
    assert_refused(&chain("f$()", 2000), "limit of 1024");
    assert_refused(&chain("f$() + f$()", 40), "limit of 131072");
    assert_refused(&chain(&nested("sin", "f$()", 200), 90), "limit of 16384");
}

#[test]
fn a_long_specialized_length_is_refused() {
    let array = format!("[[vk::constant_id(0)]] const uint n = 1; static float a[n{}];", " + n".repeat(200));
    assert_refused(&shader(&array, ""), "256 steps");
}

#[test]
fn huge_types_are_refused() {
    assert_refused(&shader("", "float a[1 << 14][1 << 13];"), "limit of 67108864 scalars");
    assert_refused(&shader(&ladder("struct S0 { float a; };", "struct S@ { S$ a, b; };", 27), ""), "67108864 scalars");
    assert_refused(&shader(&ladder("struct S0 { float a; };", "struct S@ { S$ a; };", 300), ""), "limit of 255");
}

#[test]
fn deep_or_branching_inheritance_is_refused() {
    let line = |count| {
        shader(&ladder("struct S0 { float a; };", "struct S@ : S$ {};", count), &format!("S{count} s; s.a = x;"))
    };
    compile(&line(250)).unwrap();
    assert_refused(&line(300), "limit of 255");
    let diamonds = ladder("struct S0 {};", "struct A@ : S$ {}; struct B@ : S$ {}; struct S@ : A@, B@ {};", 60);
    assert!(compile(&shader(&diamonds, "")).unwrap_err().to_string().contains("twice"));
    assert_refused(&shader(&ladder("struct S0 {};", "struct S@ { S$ a, b; };", 60), ""), "67108864 scalars");
}

#[test]
fn deep_types_are_walked_once() {
    let (lengths, indices) = ("[1]".repeat(200), "[0]".repeat(200));
    let arrays = format!("struct S {{ float a{lengths}; }}; RWStructuredBuffer<S> b; RWByteAddressBuffer raw;");
    compile(&shader(&arrays, &format!("b[1] = raw.Load<S>(0); x = b[0].a{indices};"))).unwrap();
    let pointers = ladder("struct S0 { float a; };", "struct S@ { vk::BufferPointer<S$> p; };", 9000);
    assert_refused(&shader(&(pointers + "StructuredBuffer<S9000> b;"), "x = (uint64_t)b[0].p;"), "limit of 16384");
    let doubling = ladder("struct S0 { float a; };", "struct S@ { S$ a, b; };", 25);
    assert_refused(&shader(&(doubling.clone() + "ByteAddressBuffer raw;"), "raw.Load<S25>(0);"), "limit of 65532");
    compile(&shader(&doubling, &format!("S25 s = (S25)x; x = s{};", ".a".repeat(26)))).unwrap();
}

#[test]
fn huge_values_are_refused() {
    assert_refused(&shader("", "float a[70000] = (float[70000])x; x = a[x];"), "limit of 65532");
    let casts = ladder("float a[60000]; int b[60000];", "b = (int[60000])a;", 50);
    assert_refused(&shader("", &casts), "4194304 instructions");
}

#[test]
fn what_is_past_the_limits_of_spirv_is_refused() {
    let switch = |count| shader("", &format!("switch ((int)x) {{ {} x = sin(x); }}", ladder("", "case @:", count)));
    compile(&switch(16_383)).unwrap();
    assert_refused(&switch(16_384), "limit of 16383 cases");
    assert_refused(&shader(&ladder("", "float u@;", 16_384), "x = u1;"), "limit of 16383 members");
    let function = format!("[noinline] float f({}) {{ return a0; }}", ladder("float a0", ", float a@", 255));
    assert_refused(&shader(&function, &format!("x = f(x{});", ", x".repeat(255))), "limit of 255 parameters");
    let deep = format!("struct S {{ float4x4 a{}; }}; StructuredBuffer<S> b;", "[1]".repeat(253));
    assert_refused(&shader(&deep, &format!("x = b[0].a{};", "[0]".repeat(255))), "limit of 255 indices");
    let inline = ladder("typedef float T0;", "typedef vk::SpirvType</* OpTypeStruct */ 30, 4, 4, T$> T@;", 300);
    assert_refused(&shader(&(inline + "RWStructuredBuffer<T300> b;"), "b[0] = b[1];"), "limit of 255 nested structs");
}

#[test]
fn huge_interfaces_are_refused() {
    let structs = |count| ladder("struct S0 { float a; };", "struct S@ { S$ a, b; };", count);
    assert_refused(&(structs(13) + "float main(S13 s : S) : SV_Target { return 0; }"), "limit of 4096");
    let buffer = structs(20) + "StructuredBuffer<S20> b;";
    assert_refused(&shader(&buffer, &format!("x = b[0]{};", ".a".repeat(21))), "members for reflection");
}

#[test]
fn runaway_inlining_is_refused() {
    let calls = |each, count| {
        shader(&ladder("float f0(float x) { return sin(x); }", each, count), &format!("x = f{count}(x);"))
    };
    assert_refused(&calls("float f@(float x) { return f$(f$(x)); }", 40), "steps");
    assert_refused(&calls("float f@(float x) { return f$(x); }", 9000), "limit of 8192");
    assert_refused(&shader("", &ladder("", "if (x == @) x += @; else", 20_000)), "limit of 8192");
    assert_refused(&calls("float f@(float x) { [branch] if (x > @) x = f$(x * 3); return x; }", 1100), "limit of 1023");
}

#[test]
fn a_loop_too_long_to_unroll_stays_a_loop() {
    let is_loop = |count: usize, body: &str| {
        let text = shader("", &format!("[unroll] for (int i = 0; i < {count}; i++) {{ {body} }}"));
        compile(&text).unwrap().disassemble().contains("OpLoopMerge")
    };
    assert!(!is_loop(50, "x = sin(x);") && is_loop(1000, "x = sin(x);"));
    let with_offsets = |count: usize| {
        let body = format!("for (int i = 0; i < {count}; i++) x += image.Load(0, int2(i & 3, 0));");
        compile(&shader("Texture2D<float> image;", &body))
    };
    assert!(with_offsets(4000).is_ok() && with_offsets(4200).is_err());
    let endless = "int i = 0; [unroll] while (true) { if (++i > x) break; float a[2] = { x, 1 }; x -= a[i & 1]; }";
    compile(&shader("", &format!("[unroll] for (int j = 0; j < 400; j++) {{ {endless} }}"))).unwrap();
    assert!(is_loop(4000, &"x = sin(x);".repeat(140)));
}

#[test]
fn only_the_first_errors_are_reported() {
    let error = compile(&shader("", &(0..500).map(|n| format!("x = unknown{n};\n")).collect::<String>())).unwrap_err();
    assert!((50..=51).contains(&error.diagnostics.len()), "{}", error.diagnostics.len());
}
