//! A macro that a job never reads makes no new compile, and one that it does read always does.

use super::{contents, index, kernel, summary, summary_of, table};
use crate::harness::{Memory, Scratch};
use hlspv::{Compiler, Options, Source};

#[test]
fn a_compile_tells_each_way_of_reading_a_macro() {
    let cases = [
        (false, "// X\n#if 0\nX\n#endif\n#define UNUSED X\n#pragma unknown_to_all"),
        (false, "#if 1\n#elif X\n#endif\nstatic const int XX = 1;\n#undef X"),
        (true, "#ifdef X\n#endif"),
        (true, "#if 0\n#elifndef X\n#endif"),
        (true, "#if defined X\n#endif"),
        (true, "#define HAS defined(X)\n#if HAS\n#endif"),
        (true, "#define JOIN(a, b) a##b\n#if JOIN(, X)\n#endif"),
        (true, "#define INNER X\n#include \"empty.h\"\n#define OUTER INNER\n#include \"empty.h\"\n#if OUTER\n#endif"),
        (true, "#include \"reads.h\""),
        (true, "#include X"),
        (true, "#line X"),
        (true, "#define X 2"),
        (true, "#pragma push_macro(\"X\")\n#undef X\n#pragma pop_macro(\"X\")"),
        (true, "#if X\n#include \"lost.h\"\n#endif\n#error early"),
    ];
    let headers = Memory(&[("empty.h", b""), ("reads.h", b"#if X\n#endif")]);
    let mut compiler = Compiler::new();
    let mut reads = |before: &str, flags: &str, name: &str| {
        let (text, options) = (kernel(before, "1"), Options::from_args(flags.split(' ').chain(["-Tcs_6_0"])).unwrap());
        compiler.compile_watching(&Source::new("a.hlsl", &text).with_includes(&headers), &options, &["OTHER", name]).1
    };
    // The second time, whatever can be is replayed.
    for flags in ["-DX=1", "-DX=1", "-DOTHER", "-DOTHER", "-DX=1"] {
        for (wanted, before) in cases {
            assert_eq!(reads(before, flags, "X"), [false, wanted], "{flags}: {before}");
        }
        assert_eq!(reads("#define JOIN(a, b) a##b\n#if JOIN(X, 1)\n#endif", flags, "X1"), [false, true]);
    }
    assert_eq!(reads("", "-DX", "__spirv__"), [false, true]);
    for flag in ["-Zi", "-fspv-debug=source", "-fspv-debug=tool", "-fspv-debug=vulkan"] {
        assert_eq!(reads("", flag, "X"), [true, true], "{flag}");
    }
}

#[test]
fn only_macros_that_are_read_make_compiles() {
    let project = Scratch::new();
    project.write("a.hlsl", &kernel("#if ON\n#define V LEVEL\n#else\n#define V USED\n#endif", "V"));
    let build = |defines: &str, dead: &str| {
        let keys = format!("switches = ['ON']\npermutations = {{ DEAD = {dead}, LEVEL = [1, 2, 3] }}");
        project.write("hlspv.toml", &format!("out_dir = 'out'\ndefines = {{ {defines} }}\n{}", table("a", &keys)));
        summary_of(&project, &["-j4"])
    };
    assert_eq!(build("USED = 7, IDLE = 1", "[0, 1]"), "4 compiled, 0 up to date, 0 failed, 8 reused");
    assert_eq!(build("USED = 7, IDLE = 2", "[0, 1]"), "0 compiled, 12 up to date, 0 failed");
    assert_eq!(build("USED = 7, IDLE = 2", "[2, 0, 1]"), "0 compiled, 12 up to date, 0 failed, 6 reused");
    assert_eq!(build("USED = 8, IDLE = 2", "[2, 0, 1]"), "1 compiled, 9 up to date, 0 failed, 8 reused");
}

#[test]
fn a_macro_that_the_flags_define_too_is_always_told_apart() {
    let project = Scratch::new();
    project.write("a.hlsl", &kernel("", "1"));
    project
        .write("hlspv.toml", &format!("out_dir = 'out'\nargs = ['-DX=2', '-WX']\n{}", table("a", "switches = ['X']")));
    assert_eq!(summary(&project), "1 compiled, 0 up to date, 1 failed");
}

/// Headers of random conditionals, which read the macros in every way.
fn random_header(random: &mut fastrand::Rng, depth: usize) -> String {
    let line = |_| {
        let (name, number) = (["M0", "M1", "M2", "M3", "M4"][random.usize(..5)], random.usize(..5));
        let test = match random.usize(..if depth > 0 { 7 } else { 3 }) {
            0 => return format!("sum = sum * 3 + {number};\n"),
            1 => return format!("#undef {name}\n#define {name} {number}\n"),
            2 => return "#include \"empty.h\"\n".into(),
            3 => format!("ifdef {name}"),
            4 => format!("if {name} > 1"),
            5 => format!("if JOIN(M, {number})"),
            _ => format!("if !defined({name})"),
        };
        format!("#{test}\n{}#else\n{}#endif\n", random_header(random, depth - 1), random_header(random, depth - 1))
    };
    (0..2).map(line).collect()
}

#[test]
fn every_permutation_is_what_a_compile_of_its_own_makes() {
    let (project, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let keys = "switches = ['M0']\npermutations = { M1 = [0, 2] }\ndefines = { M2 = 2 }
        combinations = [{}, { M2 = 2, M3 = 1 }, { M2 = 0, M4 = 2 }, { M3 = 1, M4 = 2 }, { M3 = 2 }]";
    let manifest = String::from_iter((0..12).map(|number| table(&format!("s{number}"), keys)));
    project.write("hlspv.toml", &format!("out_dir = 'out'\n{manifest}"));
    project.write("empty.h", "");
    for number in 0..12 {
        let before = format!(
            "#define JOIN(a, b) a##b\nint f() {{ int sum = 1;\n{} return sum; }}",
            random_header(&mut random, 3)
        );
        project.write(&format!("s{number}.hlsl"), &kernel(&before, "f()"));
    }
    assert!(summary_of(&project, &["-j3"]).ends_with(" reused"));
    assert_eq!(summary(&project), "0 compiled, 240 up to date, 0 failed");
    let (built, mut compiler) = (contents(&project.0.join("out")), Compiler::new());
    for entry in index(&project) {
        let mut permutation = entry["permutation"].as_object().unwrap().clone();
        permutation.entry("M2").or_insert("2".into());
        let defines = permutation.iter().map(|(name, value)| format!("-D{name}={}", value.as_str().unwrap()));
        let options = Options::from_args(defines.chain(["-Tcs_6_0".into()])).unwrap();
        let text = project.text(entry["file"].as_str().unwrap());
        let alone =
            compiler.compile(&Source::new("a.hlsl", &text).with_includes(&Memory(&[("empty.h", b"")])), &options);
        assert!(alone.value.unwrap().to_bytes() == built[entry["spirv"].as_str().unwrap()], "{entry}");
    }
}
