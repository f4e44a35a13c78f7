//! Changes HLSL token by token, so that much of it still parses. New material comes from the shader tests.

use crate::SHADERS;
use fastrand::Rng;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

const SCALARS: &str = "bool int uint float half double int16_t uint16_t float16_t int64_t uint64_t min16float min16int";
const SHAPES: &str = "1 2 3 4 2 3 4 1x1 1x3 2x1 2x2 2x3 3x2 4x4";
const NUMBERS: &str = "0 1 2 3 4 5 8 16 31 32 33 64 255 1024 65536 -1 0x7FFFFFFF 0x80000000 0xFFFFFFFF 1u 1ull \
    0xFFFFFFFFFFFFFFFFull 0.0 0.5 1e38 1.0h 1.0L true false";
const SUFFIXES: &str = ".x .xx .yx .zyx .xxxx ._m00 ._11_22 [0] [1] [2] [7] [] [2][2] ++ ()";

/// Tokens that can stand in for each other.
const FAMILIES: &[&str] = &[
    "+ - * / % << >> & | ^ && || < > <= >= == != ,",
    "= += -= *= /= %= <<= >>= &= |= ^=",
    "in out inout const static uniform groupshared precise row_major column_major nointerpolation sample centroid \
     globallycoherent volatile extern export inline unorm typedef",
    "break continue return discard",
    "if while switch",
    "struct class cbuffer tbuffer namespace",
    "Buffer RWBuffer StructuredBuffer RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ConstantBuffer \
     TextureBuffer Texture1D Texture2D Texture3D TextureCube Texture2DArray Texture2DMS RWTexture1D RWTexture2D \
     RWTexture3D RWTexture2DArray RasterizerOrderedTexture2D SubpassInput",
    "SamplerState SamplerComparisonState ByteAddressBuffer RWByteAddressBuffer RaytracingAccelerationStructure RayDesc",
    "SV_Position SV_Target SV_Target1 SV_Depth SV_Coverage SV_ClipDistance SV_CullDistance SV_VertexID SV_InstanceID \
     SV_PrimitiveID SV_IsFrontFace SV_SampleIndex SV_GroupIndex SV_DispatchThreadID SV_GroupID SV_ViewID SV_StencilRef \
     SV_RenderTargetArrayIndex SV_Barycentrics SV_TessFactor SV_InsideTessFactor SV_DomainLocation TEXCOORD COLOR",
];

const FLAGS: &str = "-O0,-O0,-Zi,-Zpr,-Gis,-HV 2018,-HV 202x,-enable-16bit-types,-fspv-debug=vulkan-with-source,\
    -fspv-target-env=vulkan1.0,-fspv-target-env=vulkan1.1,-fspv-target-env=vulkan1.3,-fvk-use-dx-layout,\
    -fvk-use-gl-layout,-fvk-use-scalar-layout,-fspv-reflect,-fspv-preserve-bindings,-fspv-preserve-interface,\
    -fspv-flatten-resource-arrays,-fspv-use-vulkan-memory-model,-pack-optimized,-fvk-invert-y,-denorm ftz,--reflect r,\
    -T vs_6_6,-T ps_6_6,-T cs_6_6,-T lib_6_8";

/// Each holds a comment, a string, a number, a name or an operator, after the white space before it.
fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\s*(?://.*|"[^"\n]*"|\d[\w.]*|\w+|<<=?|>>=|&&|\|\||\+\+|--|::|##|[-+*/%&|^<>=!]=|\S)"#).unwrap()
    });
    TOKEN.find_iter(text).map(|found| found.as_str()).collect()
}

static DONORS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| SHADERS.iter().map(|(_, text)| code(text)).collect());

fn code(text: &str) -> Vec<&str> {
    tokens(text).into_iter().filter(|token| !token.trim_start().starts_with("//")).collect()
}

/// The mutator that libFuzzer calls. One time in sixteen it leaves the work to libFuzzer's own, which changes bytes.
pub fn hlsl(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    match str::from_utf8(&data[..size]).ok().filter(|_| random.u8(..16) > 0).and_then(|text| file(text, &mut random)) {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn file(text: &str, random: &mut Rng) -> Option<String> {
    let (mut flags, own) = (crate::flags(text), code(text));
    if random.u8(..10) == 0 {
        flags.truncate(16);
        flags.push(pick(FLAGS, ',', random));
        return Some(format!("// flags: {}\n{}\n", flags.join(" "), own.concat().trim()));
    }
    let (range, new) = edit(&own, random)?;
    let (before, after) = (own[..range.start].concat(), own[range.end..].concat());
    // A directive must go on starting its line.
    let gap = if own.get(range.start).is_some_and(|token| token.contains('\n')) { "\n" } else { " " };
    Some(format!("// flags: {}\n{}{gap}{}{after}\n", flags.join(" "), before.trim_start(), new.trim_start()))
}

/// Some tokens, and the text that replaces them.
fn edit(own: &[&str], random: &mut Rng) -> Option<(Range<usize>, String)> {
    let donor = if random.u8(..3) == 0 { &random.choice(DONORS.iter())?[..] } else { own };
    let find = |tokens: &[&str], random: &mut Rng, wanted: &dyn Fn(&str) -> bool| {
        (0..tokens.len().min(200)).map(|_| random.usize(..tokens.len())).find(|&at| wanted(tokens[at].trim_start()))
    };
    let some_statement = |tokens: &[&str], random: &mut Rng| {
        find(tokens, random, &|token| matches!(token, ";" | "{" | "}")).map(|at| statement(tokens, at + 1))
    };
    let some_operand = |tokens: &[&str], random: &mut Rng| {
        let at = find(tokens, random, &|token| matches!(token, "(" | "," | "=" | "return" | "[" | "+" | "*" | "?"))?;
        Some(operand(tokens, at + 1))
    };
    let replace = |at: usize, text: &str| Some((at..at + 1, text.to_owned()));
    match random.u8(..16) {
        0..3 => replace(find(own, random, &is_numeric_type)?, &numeric_type(random)),
        3 => replace(find(own, random, &is_number)?, pick(NUMBERS, ' ', random)),
        4 | 5 => {
            let family = |token: &str| FAMILIES.iter().find(|family| family.split(' ').any(|member| member == token));
            let at = find(own, random, &|token| token != "," && family(token).is_some())?;
            replace(at, pick(family(own[at].trim_start())?, ' ', random))
        }
        6 => replace(find(own, random, &is_name)?, donor[find(donor, random, &is_name)?]),
        7 => {
            let at = find(own, random, &|token| is_name(token) || token == ")")?;
            replace(at, &format!("{}{}", own[at], pick(SUFFIXES, ' ', random)))
        }
        8 => {
            let at = find(own, random, &is_numeric_type)?;
            replace(at, &format!("{} {}", pick(FAMILIES[2], ' ', random), own[at]))
        }
        9 => Some((some_statement(own, random)?, String::new())),
        10 | 11 => {
            let at = some_statement(own, random)?.start;
            Some((at..at, donor[some_statement(donor, random)?].concat()))
        }
        12 => {
            let (range, test) = (some_statement(own, random)?, own[some_operand(own, random)?].concat());
            let body = own[range.clone()].concat();
            let text = match random.u8(..5) {
                0 => format!("if ({test}) {{{body} }}"),
                1 => format!("do {{{body} if ({test}) continue; }} while ({test});"),
                2 => format!("[unroll] for (int n = 0; n < 2; n++) {{ if ({test}) break;{body} }}"),
                3 => format!("switch ((int)({test})) {{ case 0: {{{body} }} default: break; }}"),
                _ => format!("while ({test}) {{{body} }}"),
            };
            Some((range, text))
        }
        13 => Some((some_operand(own, random)?, donor[some_operand(donor, random)?].concat())),
        14 => {
            let (range, other) = (some_operand(own, random)?, own[some_operand(own, random)?].concat());
            let inner = own[range.clone()].concat();
            let text = match random.u8(..3) {
                0 => format!("({})({inner})", numeric_type(random)),
                1 => format!("({other}) ? ({inner}) : ({inner})"),
                _ => format!("({inner}) {} ({other})", pick(FAMILIES[0], ' ', random)),
            };
            Some((range, text))
        }
        _ => replace(find(own, random, &|_| true)?, if random.bool() { "" } else { random.choice(donor)? }),
    }
}

fn pick(list: &'static str, separator: char, random: &mut Rng) -> &'static str {
    random.choice(list.split(separator).collect::<Vec<_>>()).unwrap_or_default()
}

fn numeric_type(random: &mut Rng) -> String {
    format!("{}{}", pick(SCALARS, ' ', random), if random.bool() { pick(SHAPES, ' ', random) } else { "" })
}

fn is_numeric_type(token: &str) -> bool {
    SCALARS.split(' ').filter_map(|scalar| token.strip_prefix(scalar)).any(|shape| shape.is_empty() || is_number(shape))
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

fn is_name(token: &str) -> bool {
    token.starts_with(char::is_alphabetic) && !is_numeric_type(token)
}

/// The tokens from `start` through the `;` or `}` that ends a statement or a declaration.
fn statement(tokens: &[&str], start: usize) -> Range<usize> {
    let end = balanced(tokens, start, &[";", "}"]);
    start..end + tokens[end..].iter().take(2).take_while(|token| token.trim_start() == ";").count()
}

/// The tokens from `start` up to a `,`, a `;` or the bracket that closes what they stand in.
fn operand(tokens: &[&str], start: usize) -> Range<usize> {
    start..balanced(tokens, start, &[";", ","])
}

/// The index of the first of `stops` outside brackets. A `}` among them stops after the brace.
fn balanced(tokens: &[&str], start: usize, stops: &[&str]) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().map(|token| token.trim_start()).enumerate().skip(start) {
        match token {
            "(" | "[" | "{" => depth += 1,
            "}" if depth == 1 && stops.contains(&token) => return at + 1,
            ")" | "]" | "}" if depth > 0 => depth -= 1,
            ")" | "]" | "}" => return at,
            _ if depth == 0 && stops.contains(&token) => return at,
            _ => {}
        }
    }
    tokens.len()
}
