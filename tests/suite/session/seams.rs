//! A long header whose parts each depend on a few macros, so that a session puts it together from many compiles.

use super::compare;
use crate::harness::seeds::Seeds;
use hlspv::{Compiler, Options, Source};
use std::io;

const MACROS: usize = 5;
const PARTS: usize = 24;

/// `COSTLY` takes so long to expand that the expander remembers it, which moves the place of its result.
const START: &str = "#ifndef GUARD
#define GUARD
#define STEP 0
#define SUM(a, b) ((a) + (b))
#define SAME(x) x
#define DROP(x)
#define FOUR(x) x x x x
#define AFTER(x) DROP(x) 1.5
#define COSTLY AFTER(FOUR(FOUR(FOUR(FOUR(1)))))
";

/// Each defines `part@`. `$` is a macro of the command line, and `~` is a long comment, after which a seam may fall.
const FORMS: &[&str] = &[
    "float part@() { return STEP + __COUNTER__; }\n~",
    "#if $\nfloat part@() { return 1; }\n~#else\n~float part@() { return __LINE__; }\n#endif\n",
    "float part@() {\n float r = STEP;\n~#if $\n r += __COUNTER__;\n~#endif\n return r;\n}\n",
    "#if $\n#undef STEP\n~#define STEP @\n#endif\nfloat part@() { return STEP; }\n",
    "float part@() { return SUM(1,\n~#if $\n 2\n~#else\n STEP\n#endif\n); }\n",
    "#if $\n~#if STEP > 3\n#define OWN@ 1\n~#endif\n#endif\n~#ifndef OWN@\n#define OWN@ 2\n#endif\n\
     float part@() { return OWN@; }\n",
    "struct S@ {\n float a;\n~#if $\n float b;\n#endif\n~};\nfloat part@() { return sizeof(S@); }\n",
    "~#if $\n#pragma pack_matrix(row_major)\n#endif\n~float2x3 frame@;\nfloat part@() { return frame@[1][0]; }\n",
    "~#if $\n#define TWO float2(1, 2)\n#else\n#define TWO 2\n#endif\n~float part@() { return TWO; }\n#undef TWO\n",
    "#undef LOST\n~#define LOST @\n~#if LOST\n#endif\nfloat part@() { return LOST; }\n",
    "float part@() {\n int a = SAME(COSTLY);\n~#if $\n#endif\n int b = SAME(COSTLY);\n return a + b;\n}\n",
];

fn header(random: &mut fastrand::Rng) -> String {
    let mut text = String::from(START);
    for part in 0..PARTS {
        let form = random.choice(FORMS).unwrap().replace('@', &part.to_string());
        let comment = format!("// {}\n", "-".repeat(random.usize(..5000)));
        text += &form.replace('$', &format!("M{}", random.usize(..MACROS))).replace('~', &comment);
    }
    text + "#endif\n"
}

#[test]
fn a_header_that_is_put_together_from_other_compiles_is_the_same() {
    let calls = Vec::from_iter((0..PARTS).map(|part| format!("data[{part}] = part{part}();"))).concat();
    let includes = "#include \"a.h\"\n".repeat(2);
    let main = format!("{includes}RWBuffer<float> data;\n[numthreads(1, 1, 1)] void main() {{ {calls} }}");
    Seeds::from_environment(0..8).check_each(|seed, _| {
        let (mut random, mut compiler) = (fastrand::Rng::with_seed(seed), Compiler::new());
        let header = header(&mut random);
        let read = |_: &str| io::Result::Ok(header.clone().into_bytes());
        let source = Source::new("main.hlsl", &main).with_includes(&read);
        (0..24).try_for_each(|_| {
            let mut flags = Vec::from_iter((0..MACROS).map(|number| format!("-DM{number}={}", random.u32(..2))));
            flags.extend(["-Tcs_6_0".into(), "-DLOST".into(), if random.bool() { "-Zi" } else { "-O3" }.into()]);
            let options = Options::from_args(flags)?;
            let alone = hlspv::compile(&source, &options);
            assert!(alone.value.is_some(), "{:#?}", alone.diagnostics);
            let watched = ["LOST", "M0", "M1"];
            let (found, reads) = compiler.compile_watching(&source, &options, &watched);
            assert_eq!(reads, Compiler::new().compile_watching(&source, &options, &watched).1);
            compare(&found, &alone)
        })
    });
}
