//! The macros that are defined before the first line: DXC's, and those of `-D`.

use crate::options::Options;

const CONSTANT: &str = "\
#define __hlspv__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __clang_version__ \"3.7.0\"
#define __llvm__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __GXX_ABI_VERSION 1002
#define __VERSION__ \"4.2.1 Compatible hlspv\"
#define __DATE__ \"Jan  1 1970\"
#define __TIME__ \"00:00:00\"
#define __TIMESTAMP__ \"Thu Jan  1 00:00:00 1970\"
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __FLT_RADIX__ 2
#define __FLT_MAX__ 3.40282347e+38F
#define __FLT_MIN__ 1.17549435e-38F
#define __FLT_DENORM_MIN__ 1.40129846e-45F
#define __FLT_EPSILON__ 1.19209290e-7F
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MAX_EXP__ 128
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MAX_10_EXP__ 38
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_HAS_DENORM__ 1
#define __FLT_HAS_INFINITY__ 1
#define __FLT_HAS_QUIET_NAN__ 1
#define __DBL_MAX__ 1.7976931348623157e+308
#define __DBL_MIN__ 2.2250738585072014e-308
#define __DBL_DENORM_MIN__ 4.9406564584124654e-324
#define __DBL_EPSILON__ 2.2204460492503131e-16
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MAX_EXP__ 1024
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MAX_10_EXP__ 308
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_HAS_DENORM__ 1
#define __DBL_HAS_INFINITY__ 1
#define __DBL_HAS_QUIET_NAN__ 1
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

/// The directives that define them, with a text for each that depends on the options.
pub(super) fn directives(options: &Options) -> Vec<String> {
    let (model, (major, minor)) = (options.shader_model(), options.target_env.spirv_version());
    let numbers = [
        ("__HLSL_VERSION", options.language.year()),
        ("__SHADER_TARGET_STAGE", options.stage() as u32),
        ("__SHADER_TARGET_MAJOR", model.major.into()),
        ("__SHADER_TARGET_MINOR", model.minor.into()),
    ];
    let mut texts = vec![String::from(CONSTANT)];
    for (name, value) in numbers.into_iter().chain(options.enable_16bit_types.then_some(("__HLSL_ENABLE_16_BIT", 1))) {
        texts.push(format!("#define {name} {value}\n"));
    }
    if !options.hide_spirv_macros {
        let version = format!("#define __SPIRV_MAJOR_VERSION__ {major}\n#define __SPIRV_MINOR_VERSION__ {minor}\n");
        texts.push(version + "#define __spirv__ 1\n");
    }
    for (name, value) in &options.defines {
        // A definition stays on its one line, whatever it holds.
        let guard = if value.trim_end().ends_with('\\') { "/**/" } else { "" };
        texts.push(["#define ", name, " ", value, guard].concat().replace('\n', " ") + "\n");
    }
    texts
}
