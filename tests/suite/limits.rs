//! Input at and past the stated limits, compiled from a thread with a small stack.

use hlspv::{CompileError, Module, Options, Source};

fn compile(text: &str) -> Result<Module, CompileError> {
    let options = Options::new("ps_6_0".parse().unwrap());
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
    let first = &error.diagnostics[0];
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
    let branches: String = (0..3000).map(|n| format!("if (N == {n}) x += {n}; else ")).collect();
    compile(&shader("static const int N = 2999;", &format!("{branches} x = 0;"))).unwrap();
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

#[test]
fn only_the_first_errors_are_reported() {
    let error = compile(&shader("", &(0..500).map(|n| format!("x = unknown{n};\n")).collect::<String>())).unwrap_err();
    assert!((50..=51).contains(&error.diagnostics.len()), "{}", error.diagnostics.len());
}
