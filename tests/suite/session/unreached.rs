//! Code that no entry point reaches, and that counts all the same.

use super::compare;
use hlspv::{Compiler, Options, Source};

const LIBRARY: &str = "-Tlib_6_3 -fspv-target-env=universal1.5";

/// Flags, and declarations that may test the macro `P`. `USE` is what the entry point stores.
const CASES: [(&str, &str); 35] = [
    (
        "",
        "#if P != 1\ncbuffer C : register(b0) { float x; }\n#endif\n#if P\nBuffer<float> b;\n#else\nBuffer<float> b : register(t1);\n#endif\n#define USE b[0]",
    ),
    (
        "",
        "float bump() { o[1] = 1; return 1; } struct Q { static const float z; };\n#if P\nconst float Q::z = bump();\n#else\nconst float Q::z = 1;\n#endif",
    ),
    ("", "#if P\nfloat b; float c;\n#define USE c\n#else\ntechnique T <int a = 1; float b;> { };\n#endif"),
    ("", "struct { float x; } g; typedef decltype(g) Named;\n#define USE g.x"),
    ("", "[[vk::ext_capability(11)]] cbuffer C : register(b0) { float a : packoffset(c0); }"),
    (
        "",
        "template <class T> void f() { [[vk::image_format(\"rgba8\")]] RWTexture2D<T> t; }\n#if P\nvoid g() { f<int4>(); }\n#endif",
    ),
    (
        "",
        "struct S { int x; }; template <class T> T add(T a) { return a + a; } S g(S s) { return add(s); }\n#if P != 2\nS operator+(S a, S b) { return a; }\n#endif",
    ),
    (
        "",
        "struct S { int x; }; template <class T> T operator+(T a, S b) { a.x == 1; return a; }\n#if !P\nS g(S s) { return s + s; }\n#endif\nS h(S s) { return s + s; }",
    ),
    (
        "",
        "template <class T> void f() { [[vk::ext_capability(11)]] typedef T X; }\n#if !P\nvoid g() { f<int>(); }\n#endif\nvoid h() { f<int>(); }",
    ),
    (
        "",
        "#if P\nvoid f() { Buffer<float> b = ResourceDescriptorHeap[0]; }\n#endif\nBuffer<float> b;\n#define USE b[0]",
    ),
    ("", "[[vk::constant_id(0)]] const uint n = 1 + P; static float row[n];\n#define USE row.Length"),
    ("", "namespace spv {}\n#if P\n#include <vk/spv.h>\n#endif\nuint unused() { return spv::OpIAdd; }"),
    ("", "#if P\n#include <vk/spv.h>\n#else\nnamespace spv { enum { OpIAdd }; }\n#endif\n#define USE spv::OpIAdd"),
    (
        "",
        "#include <vk/spv.h>\nfloat g() { return P; } float f() { return g(); }\n#define USE spv::FunctionCall<float>(f)",
    ),
    (
        "",
        "#include <vk/spv.h>\n#define BYTE vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint64_t, 0x100000008> > >
         using Unused = BYTE;\n#if P == 2\n#define USE spv::FNegate<float>(spv::Undef<BYTE >())\n#endif",
    ),
    ("", "constexpr int f() { return P; } static_assert(f() < 2);"),
    ("", "constexpr int g(); constexpr int f() { return g(); } constexpr int g() { return P; } static_assert(f() < 2);"),
    ("", "auto f() {\n#if P == 2\nreturn 1;\n#else\nreturn int2(1, 2);\n#endif\n} int g() { return f().y; }"),
    ("", "float bump() { o[1] = 1; return 1; }\n#if P\nstatic float z = bump() + P;\n#else\nstatic float z;\n#endif"),
    ("", "int f() { return 1; }\n#if P == 2\nint f() { return 2; }\n#endif"),
    ("", "int f(); int g() { return f(); } int f() { return g(); }\n#if P == 2\nstatic const int z = f();\n#endif"),
    (
        "",
        "void set(inout int x) { x = 1; } static const int fixed = 0;
         constexpr int f(bool b) {\n#if P == 2\nif (b) set(fixed);\n#endif\nreturn P; } static_assert(f(false) < 3);",
    ),
    ("", "namespace a { static int x = 1; } namespace a { namespace b {} }\n#if P == 2\nnamespace a { int b; }\n#endif"),
    (
        "",
        "template <class T> struct A { static const int v = 1; }; template <> struct A<int> { static const int v = 2; };
         template <> struct A<bool> : A<uint> {};\n#if P\ntemplate <> struct A<uint> { static const int v = 3; };\n#endif
         #define USE A<uint>::v",
    ),
    (
        "",
        "template <class T> struct B; template <class T> struct C { static const int v = 1; };
         template <class T> struct A { static const int v = B<T>::v; };
         template <class T> struct B { static const int v = C<T>::v; };\n#if P\nint early() { return A<int2>::v; }\n#endif
         template <class T> struct C<vector<T, 2> > { static const int v = 2; };\n#define USE A<int2>::v",
    ),
    (
        "",
        "template <class T> struct C { static const int v = 1; }; template <class T, int N = C<T>::v> struct A {};
         #if P\ntemplate <> struct A<int2> {};\n#endif
         template <class T> struct C<vector<T, 2> > { static const int v = 2; };\n#define USE C<int2>::v",
    ),
    (
        "",
        "template <class T> int f(T x) { return x.y; } int g() { return f(1); }
         #if P != 2\ntemplate <> int f(int x) { return 2; }\n#endif\nint f(int a, int b) { return 3; }",
    ),
    (
        "",
        "template <class T> int f(T x) { return f(x, x); } int g() { return f(1); }
         #if P != 2\nint f(int a, int b) { return 3; }\n#endif",
    ),
    (
        "",
        "template <class T> struct C {}; template <class T> struct A {}; template <> struct A<int> : C<int> {};
         #if P == 2\ntemplate <> struct A<int> : C<int> {};\n#endif\ntemplate <> struct C<bool> {};",
    ),
    ("", "enum E { A = 1, B = 5, C, D = 7, F = D, G = 9 };\n#define USE C + F"),
    ("", "enum E { A = 1, B = 2, C = 3 };\n#if P == 2\nstatic int B;\n#endif\n#define USE A"),
    ("", "enum E { A = 1, B = 2, C = 3 }; int f(E e) { switch (e) { case A: case C: return 1; } return 0; }\n#define USE f(A)"),
    (LIBRARY, "[numthreads(1, 1, 1)] void f();\n#if P\nvoid f() {}\n#endif"),
    (LIBRARY, "template <class T> export T f(T x) { return x; } int g() { return f(1); }"),
    (LIBRARY, "typedef export float F; F k() { return 2; }"),
];

const MAIN: &str = "#ifndef USE\n#define USE 0\n#endif
    [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { o[0] = USE + K; }";

#[test]
fn it_counts_in_a_session_too() {
    for (flags, declarations) in CASES {
        let text = format!("[[vk::binding(9)]] RWBuffer<float> o;\n{declarations}\n{MAIN}");
        let (source, mut modules) = (Source::new("a.hlsl", &text), 0);
        // With the same `K` jobs may share a module, and with another they must each make theirs.
        for (order, step) in
            [[0, 1, 1, 2, 2, 0], [1, 0, 2, 0, 1, 2]].into_iter().flat_map(|order| [(order, 0), (order, 1)])
        {
            let mut compiler = Compiler::new();
            for (job, p) in order.into_iter().enumerate() {
                let flags = format!("-Tcs_6_6 {flags} -DP={p} -DK={}", job * step);
                let options = Options::from_args(flags.split_whitespace()).unwrap();
                let alone = hlspv::compile(&source, &options);
                compare(&compiler.compile(&source, &options), &alone)
                    .unwrap_or_else(|why| panic!("{text}\n{flags}: {why}"));
                modules += usize::from(alone.value.is_some());
            }
        }
        assert!(modules > 0, "this never compiles:\n{text}");
    }
}

#[test]
fn a_table_of_specializations_is_there_whenever_an_instance_is_made() {
    let entries = (0..40).map(|n| format!("template <> struct Table<{n}> {{ static const int v = {}; }};\n", 100 + n));
    let text = format!(
        "template <int N> struct Table {{ static const int v = 1; }};\n#ifndef BARE\n{}#endif
         template <int N> int entry() {{ return Table<N>::v; }} int entry(int x) {{ return x; }}
         EXTRA RWBuffer<int> o; [numthreads(1, 1, 1)] void main() {{ o[0] = USE; }}",
        String::from_iter(entries)
    );
    let (source, mut compiler) = (Source::new("a.hlsl", &text), Compiler::new());
    let idle = (0..6).map(|n| (format!("entry({n})"), "", true));
    let others = [
        ("entry<7>()", "", true),
        ("entry<50>()", "", true),
        ("entry(8)", "static_assert(Table<3>::v == 1);", false),
        ("entry(9)", "template <> struct Table<3> {};", false),
        ("entry<60>()", "template <> struct Table<60> { static const int v = 2; };", true),
    ];
    for (used, extra, compiles) in idle.chain(others.map(|(used, extra, compiles)| (used.into(), extra, compiles))) {
        // Without the table, the same code is reached and gives another module.
        for bare in ["-DBARE", "-DTABLE"] {
            let flags = ["-Tcs_6_0", bare, &format!("-DUSE={used}"), &format!("-DEXTRA={extra}")];
            let options = Options::from_args(flags).unwrap();
            let alone = hlspv::compile(&source, &options);
            assert_eq!(alone.value.is_some(), compiles || bare == "-DBARE", "{flags:?}");
            compare(&compiler.compile(&source, &options), &alone).unwrap_or_else(|why| panic!("{flags:?}: {why}"));
        }
    }
}

#[test]
fn an_entry_of_a_table_is_known_by_its_arguments_whatever_else_a_compile_keeps() {
    let kinds =
        ["Box<#>", "Box<#>[2]", "Pair<Box<#>, float2>", "Pair<Box<#>, Plain>", "inner::Box<#>", "Many<Box<#> >"];
    let keys = Vec::from_iter(kinds.iter().flat_map(|kind| (0..8).map(move |n| kind.replace('#', &n.to_string()))));
    let entry = |(n, key)| format!("template <> struct Table<{key} > {{ static const int v = {}; }};\n", 100 + n);
    let text = format!(
        "template <int N> struct Box {{}}; template <class A, class B> struct Pair {{}}; struct Plain {{}};
         namespace inner {{ template <int N> struct Box {{}}; }} template <class... T> struct Many {{}};
         template <class T> struct Table {{ static const int v = 1; }};\n{}
         template <int N> struct Chain {{ static const int v = Chain<Table<Box<N> >::v - 101>::v + 1; }};
         template <> struct Chain<-1> {{ static const int v = 0; }};
         RWBuffer<int> o; [numthreads(1, 1, 1)] void main() {{ o[0] = USE; }}",
        String::from_iter(keys.iter().enumerate().map(entry))
    );
    let (source, mut random) = (Source::new("a.hlsl", &text), fastrand::Rng::with_seed(1));
    // Each miss uses up some of a session's patience, so there are several.
    for round in 0..6 {
        let mut compiler = Compiler::new();
        for job in 0..12 {
            let key = if job % 4 == 3 { "Box<9>" } else { random.choice(&keys).unwrap() };
            let used = if job == 2 + round { "Chain<7>::v".into() } else { format!("Table<{key} >::v") };
            let options = Options::from_args(["-Tcs_6_0", &format!("-DUSE={used}")]).unwrap();
            let alone = hlspv::compile(&source, &options);
            assert!(alone.value.is_some(), "{used}: {:?}", alone.diagnostics);
            compare(&compiler.compile(&source, &options), &alone).unwrap_or_else(|why| panic!("{used}: {why}"));
        }
    }
}
