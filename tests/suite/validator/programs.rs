//! Wrong inline SPIR-V gets an error on its own line, and what is newer than the grammar passes.

use crate::harness::{self, Failure, Scratch};
use hlspv::{Options, Source};

const PRELUDE: &str = "
template <uint N> using Id = vk::integral_constant<uint, N>;
template <uint N> using Word = vk::Literal<Id<N> >;
RWStructuredBuffer<uint> words; RWStructuredBuffer<float4> colors; Texture2D<float4> image; RWTexture2D<float4> target;
groupshared uint shared_word;";

const COMPUTE: &str = "-T cs_6_5 -fspv-target-env=vulkan1.2";
const PIXEL: &str = "-T ps_6_5 -fspv-target-env=vulkan1.2";

/// One mistake. Of `declaration` and `body`, the one that starts with `!` is the line of the error.
struct Wrong {
    flags: &'static str,
    declaration: &'static str,
    body: &'static str,
    message: &'static str,
}

const fn wrong(flags: &'static str, declaration: &'static str, body: &'static str, message: &'static str) -> Wrong {
    Wrong { flags, declaration, body, message }
}

#[rustfmt::skip]
const WRONG: &[Wrong] = &[
    // Types of operands and results.
    wrong(COMPUTE, "[[vk::ext_instruction(128)]] float f(float a, float b);", "!colors[0] = f(colors[1].x, 2);",
        "`OpIAdd` needs an integer scalar or vector as its result, not `float`"),
    wrong(COMPUTE, "[[vk::ext_instruction(129)]] float4 f(float4 a, float b);", "!colors[0] = f(colors[1], 2);",
        "`OpFAdd` needs `float4`, the type of its result, as operand 2, not `float`"),
    wrong(COMPUTE, "[[vk::ext_instruction(124)]] uint f(float2 a);", "!words[0] = f(colors[1].xy);",
        "`OpBitcast` needs numbers or addresses of one size, not `float2` and `uint`"),
    wrong(COMPUTE, "[[vk::ext_instruction(81)]] float f(float4 a, [[vk::ext_literal]] uint i);",
        "!colors[0] = f(colors[1], 4);",
        "`OpCompositeExtract` asks for part 4 of `float4`, which has none"),
    wrong(COMPUTE, "[[vk::ext_instruction(145)]] float3 f(float4x4 m, float4 v);",
        "!colors[0].xyz = f((float4x4)colors[1].x, colors[2]);",
        "`OpMatrixTimesVector` cannot make `float3` of `float4x4` and `float4`"),
    wrong(COMPUTE, "[[vk::ext_instruction(68, \"GLSL.std.450\")]] float4 f(float4 a, float4 b);",
        "!colors[0] = f(colors[1], colors[2]);",
        "`Cross` needs a floating-point vector of 3 as its result, not `float4`"),
    wrong(COMPUTE, "![[vk::ext_instruction(1, \"GLSL.std.451\")]] float f(float a);", "colors[0] = f(colors[1].x);",
        "no instruction set is named `GLSL.std.451`"),
    // Memory, scopes and semantics.
    wrong(COMPUTE, "[[vk::ext_instruction(61)]] float f([[vk::ext_reference]] uint a);", "!colors[0] = f(words[0]);",
        "`OpLoad` needs `uint` as its result, not `float`"),
    wrong(COMPUTE,
        "[[vk::ext_instruction(234)]] uint f([[vk::ext_reference]] uint a, uint scope, uint semantics, uint b);",
        "!words[0] = f(shared_word, words[1], 0, 1);", "`OpAtomicIAdd` needs a constant 32-bit integer as its scope"),
    wrong(COMPUTE, "[[vk::ext_instruction(225)]] void f(uint scope, uint semantics);", "!f(1, 0x50);",
        "Vulkan does not have `SequentiallyConsistent`"),
    wrong(COMPUTE, "[[vk::ext_instruction(333)]] bool f(uint scope);", "!words[0] = f(2);",
        "`OpGroupNonUniformElect` needs the scope `Subgroup`, not `Workgroup`"),
    // Images.
    wrong(COMPUTE, "[[vk::ext_instruction(98)]] float4 f(Texture2D<float4> t, int2 at);", "!colors[0] = f(image, 0);",
        "`OpImageRead` does not work on `Texture2D<float>`"),
    wrong(COMPUTE, "[[vk::ext_instruction(99)]] void f(RWTexture2D<float4> t, int at, float4 v);", "!f(target, 0, 1);",
        "`OpImageWrite` needs 2 coordinates, not `int`"),
    // Stages and modes.
    wrong(COMPUTE, "[[vk::ext_instruction(218)]] void f();", "!f();", "`OpEmitVertex` works only in geometry shaders"),
    wrong(PIXEL, "[[vk::ext_capability(5378)]] [[vk::ext_instruction(5364)]] void f();", "!f();",
        "`OpBeginInvocationInterlockEXT` needs the execution mode"),
    wrong(COMPUTE, "", "!vk::ext_execution_mode(9);",
        "the execution mode `EarlyFragmentTests` is only for pixel shaders"),
    wrong(PIXEL, "", "!vk::ext_execution_mode(8);", "Vulkan does not have the execution mode `OriginLowerLeft`"),
    wrong(COMPUTE, "", "!vk::ext_execution_mode(17, 1, 2);", "`OpExecutionMode` needs more operands"),
    // Built-ins.
    wrong(COMPUTE, "![[vk::ext_builtin_input(24)]] static const float3 groups;", "colors[0].xyz = groups;",
        "the built-in `NumWorkgroups` must be a 32-bit integer vector of 3, not `float3`"),
    wrong(COMPUTE, "[[vk::ext_builtin_input(15)]] static const float4 place;", "!colors[0] = place;",
        "the built-in input `FragCoord` works only in pixel shaders"),
    wrong(PIXEL, "![[vk::ext_builtin_output(17)]] static bool front;", "front = true;",
        "the built-in `FrontFacing` cannot lie in `Output` memory"),
    // Decorations and storage classes.
    wrong(COMPUTE, "![[vk::ext_decorate(30, 1)]] RWBuffer<uint> b;", "b[0] = 1;",
        "`Location` applies only to variables in `Input`"),
    wrong(COMPUTE, "![[vk::ext_decorate(19)]] [[vk::ext_decorate(20)]] RWBuffer<uint> b;", "b[0] = 1;",
        "`Restrict` and `Aliased` exclude each other"),
    wrong(COMPUTE, "![[vk::ext_decorate(7777)]] RWBuffer<uint> b;", "b[0] = 1;",
        "SPIR-V has no `Decoration` with the number 7777"),
    wrong(PIXEL, "![[vk::ext_storage_class(1)]] static float extra;", "colors[0] = extra;", "`extra` needs a location"),
    wrong(COMPUTE, "![[vk::ext_storage_class(5)]] static uint far;", "words[0] = far;",
        "Vulkan does not have the storage class `CrossWorkgroup`"),
    wrong(PIXEL, "[[vk::ext_storage_class(1)]] [[vk::ext_decorate(30, 0)]] static float extra;", "!extra = 1;",
        "`OpStore` writes to `Input` memory, which is read-only"),
    // Capabilities and types.
    wrong(COMPUTE, "", "!vk::ext_execution_mode(31);", "`ContractionOff` needs the capability `Kernel`"),
    wrong(COMPUTE, "![[vk::ext_decorate(5398)]] RWBuffer<uint> b;", "b[0] = 1;",
        "the capability `BindlessTextureNV` needs"),
    wrong(COMPUTE, "![[vk::ext_capability(6)]] void f() {}", "f();", "Vulkan does not have the capability `Kernel`"),
    wrong(COMPUTE, "!using T = vk::SpirvType<23, 20, 4, float, Word<5> >; [[vk::ext_instruction(1)]] T f();",
        "[[vk::ext_storage_class(4), vk::ext_decorate(21)]] static T t; t = f();", "`OpTypeVector` needs 2, 3 or 4 components"),
];

const DECLARATION_LINE: u32 = 6;
const BODY_LINE: u32 = 10;

fn shader(flags: &str, declaration: &str, body: &str) -> String {
    let attribute = if flags == COMPUTE { "[numthreads(1, 1, 1)]" } else { "" };
    let [declaration, body] = [declaration, body].map(|line| line.trim_start_matches('!'));
    format!("{PRELUDE}\n{declaration}\n\n{attribute}\nvoid main() {{\n{body}\n}}")
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn check_wrong(wrong: &Wrong, more_flags: &str) -> Result<(), Failure> {
    let text = shader(wrong.flags, wrong.declaration, wrong.body);
    let flags: Vec<&str> = wrong.flags.split(' ').chain(more_flags.split_whitespace()).collect();
    let (source, mut options) = (Source::new("wrong.hlsl", &text), Options::from_args(&flags)?);
    let outcome = hlspv::compile(&source, &options);
    let error = outcome.diagnostics.last().filter(|_| outcome.value.is_none()).ok_or("it compiled")?;
    let line = if wrong.body.starts_with('!') { BODY_LINE } else { DECLARATION_LINE };
    let found = (error.code, error.location.as_ref().map(|location| location.line));
    if !error.message.starts_with(wrong.message) || found != ("E0402", Some(line)) {
        return Err(format!("{found:?}: {}", error.message).into());
    }
    options.skip_validation = true;
    let module = hlspv::compile(&source, &options).into_result()?;
    harness::validate(&bytes(module.words()), &flags).err().map(drop).ok_or("spirv-val accepts it".into())
}

#[test]
fn wrong_inline_spirv_is_an_error_on_its_line() {
    let runs = WRONG.iter().flat_map(|wrong| ["", "-O0 -Zi"].map(|flags| (wrong, flags)));
    let failures = runs
        .filter_map(|(wrong, flags)| Some(format!("{} {flags}: {}", wrong.message, check_wrong(wrong, flags).err()?)));
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_is_newer_than_the_grammar_passes() -> Result<(), Failure> {
    let programs = [
        // An unknown instruction gives a value of an unknown type, which known ones take.
        (
            "using T = vk::SpirvOpaqueType<60001, Word<3> >; [[vk::ext_instruction(60002)]] T make(uint a);
             [[vk::ext_instruction(128)]] T add(T a, T b); [[vk::ext_instruction(60003)]] uint take(T a);",
            "T t = make(1); if (words[0]) t = add(t, t); words[0] = take(t) + 1;",
        ),
        // An unknown extension may bring any enumerant, and a set of instructions.
        (
            "[[vk::ext_extension(\"SPV_NEW_thing\")]] [[vk::ext_capability(60004)]] [[vk::ext_decorate(60005, 1, 2)]]
             [[vk::ext_instruction(7, \"NEW.set\")]] uint f(uint a);
             [[vk::ext_builtin_input(60006)]] static const uint b;",
            "vk::ext_execution_mode(60007, 1); words[0] = f(b);",
        ),
    ];
    for (declaration, body) in programs {
        let text = shader(COMPUTE, declaration, body);
        hlspv::compile(&Source::new("new.hlsl", &text), &Options::from_args(COMPUTE.split(' '))?).into_result()?;
    }
    Ok(())
}

#[test]
fn an_invalid_module_is_written_only_with_vd() {
    let (scratch, wrong) = (Scratch::new(), &WRONG[0]);
    scratch.write("a.hlsl", &shader(wrong.flags, wrong.declaration, wrong.body));
    scratch.write("a.spv", "earlier");
    let (status, messages) = scratch.run(&["-T", "cs_6_0", "a.hlsl", "-Fo", "a.spv"]);
    assert_eq!((status, scratch.text("a.spv").as_str()), (1, "earlier"));
    assert!(messages.contains(&format!("a.hlsl:{DECLARATION_LINE}:")), "no label on the declaration in {messages}");
    assert_eq!(scratch.run(&["-T", "cs_6_0", "-Vd", "a.hlsl", "-Fo", "a.spv"]), (0, String::new()));
    assert_eq!(harness::words(&scratch.read("a.spv"))[0], rspirv::spirv::MAGIC_NUMBER);
}
