//! Computes a table while compiling, and writes one function for any number of arguments. Needs no Vulkan driver.
//!
//! `cargo run --example 13_constexpr`
//!
//! A call of a `constexpr` function is made by the compiler when its arguments are constants. Here that turns a formula
//! into the weights of a blur, so the GPU never computes an `exp`. `static_assert` checks such a result before the
//! shader ever runs.
//!
//! A variadic template takes any number of arguments, as a pack. A fold, such as `(... + values)`, puts an operator
//! between them all. Both features work as in C++17. DXC has neither.

use hlspv::gen12::{self, sim};
use hlspv::{Options, Source};

const SHADER: &str = r#"
template <class... T>
constexpr auto sum(T... values) { return (... + values); }

// The weights of a pixel, of its neighbours, and of theirs.
struct Weights { float at[3]; };

constexpr float total(Weights w) {
    return sum(w.at[0], 2 * w.at[1], 2 * w.at[2]);
}

constexpr Weights gaussian(float sigma) {
    Weights w;
    for (int i = 0; i < 3; i++)
        w.at[i] = exp(-i * i / (2 * sigma * sigma));
    float scale = 1 / total(w);
    for (int i = 0; i < 3; i++) w.at[i] *= scale;
    return w;
}

constexpr Weights weights = gaussian(1);
static_assert(abs(total(weights) - 1) < 0.001, "a blur must keep the brightness");

StructuredBuffer<float> sharp;
RWStructuredBuffer<float> soft;

// `...` repeats what stands before it for each of the steps.
template <int... Steps> float blur(int i) {
    return sum(weights.at[abs(Steps)] * sharp[clamp(i + Steps, 0, 7)]...);
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    soft[i] = blur<-2, -1, 0, 1, 2>(i);
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::new("cs_6_0".parse()?);
    let module = hlspv::compile(&Source::new("blur.hlsl", SHADER), &options).into_result()?;

    // Of `gaussian`, only its three results are left.
    let is_weight = |line: &&str| line.contains("OpConstant") && line.contains('.');
    module.disassemble().lines().filter(is_weight).for_each(|line| println!("{line}"));

    // The simulator spreads one bright pixel over five.
    let mut device = sim::Device::default();
    let sharp = [0f32, 0.0, 0.0, 100.0, 0.0, 0.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    device.bind(0, 0, 0, sim::Descriptor::buffer(sharp));
    device.bind(0, 1, 0, sim::Descriptor::buffer(vec![0; 32]));
    device.dispatch(&gen12::compile(module.words(), &gen12::Options::default())?, [1, 1, 1])?;
    let soft = device.bytes(0, 1, 0).ok_or("nothing is bound")?.as_chunks().0;
    println!("{:.1?}", soft.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>());

    // An assertion that fails shows the values that it compared.
    let wrong = SHADER.replace("1 / total(w)", "1");
    let outcome = hlspv::compile(&Source::new("blur.hlsl", &wrong), &options);
    outcome.diagnostics.iter().for_each(|error| println!("{error}"));
    Ok(())
}

// It prints:
// %28 = OpConstant %18 0.05448868
// %36 = OpConstant %18 0.24420133
// %42 = OpConstant %18 0.40261993
// [0.0, 5.4, 24.4, 40.3, 24.4, 5.4, 0.0, 0.0]
// blur.hlsl:22:15: error[E0315]: static assertion failed: a blur must keep the brightness (`1.483732 < 0.001` is false)
