//! Multiplies matrices that a whole subgroup holds together. Needs no Vulkan driver.
//!
//! `cargo run --example 08_cooperative_matrices`
//!
//! This is one layer of a neural network, written straight from the specifications of two extensions. It shows two
//! more kinds of operand: a specialization constant in a type, which lets the application pick a shape that the device
//! has, and a function, which an instruction calls for each element.
//!
//! The class `vk::khr::CooperativeMatrix` that DXC has is built in too, as `<vk/khr/cooperative_matrix.h>`.

use hlspv::{Options, Source};

const SHADER: &str = "
#include <vk/spv.h>

[[vk::constant_id(0)]] const uint side = 16;

// The element, who shares the matrix, its rows, its columns, and its place in a product.
template <uint N> using Id = vk::integral_constant<uint, N>;
template <uint Use> using Matrix = vk::SpirvOpaqueType<spv::OpTypeCooperativeMatrixKHR,
    half, Id<spv::ScopeSubgroup>, side, side, Id<Use> >;
using Left = Matrix<spv::CooperativeMatrixUseMatrixAKHR>;
using Right = Matrix<spv::CooperativeMatrixUseMatrixBKHR>;
using Sum = Matrix<spv::CooperativeMatrixUseMatrixAccumulatorKHR>;

RWStructuredBuffer<half> weights, inputs, biases, outputs;

half activate(uint row, uint column, half sum) { return max(sum + biases[row], 0); }

[numthreads(32, 1, 1)]
void main() {
    // Where the grammar wants a pointer, the argument is a place: here the first element.
    const uint by_rows = spv::CooperativeMatrixLayoutRowMajorKHR;
    Left left = spv::CooperativeMatrixLoadKHR<Left>(weights[0], by_rows, side);
    Right right = spv::CooperativeMatrixLoadKHR<Right>(inputs[0], by_rows, side);
    Sum sum = spv::CooperativeMatrixMulAddKHR<Sum>(left, right, spv::CompositeConstruct<Sum>(0));
    sum = spv::CooperativeMatrixPerElementOpNV<Sum>(sum, activate);
    spv::CooperativeMatrixStoreKHR(outputs[0], sum, by_rows, side);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::from_args(["-T", "cs_6_2", "-enable-16bit-types", "-fspv-target-env=vulkan1.3"])?;
    let module = hlspv::compile(&Source::new("layer.hlsl", SHADER), &options).into_result()?;
    module.disassemble().lines().filter(|line| line.contains("Cooperative")).for_each(|line| println!("{line}"));
    Ok(())
}

// It prints:
// OpCapability CooperativeMatrixKHR
// OpCapability CooperativeMatrixPerElementOperationsNV
// %16 = OpTypeCooperativeMatrixKHR %5 %14 %15 %15 %13
// %21 = OpTypeCooperativeMatrixKHR %5 %14 %15 %15 %20
// %24 = OpTypeCooperativeMatrixKHR %5 %14 %15 %15 %23
// %17 = OpCooperativeMatrixLoadKHR %16 %7 %13 %15 NonPrivatePointer
// %22 = OpCooperativeMatrixLoadKHR %21 %18 %13 %15 NonPrivatePointer
// %27 = OpCooperativeMatrixMulAddKHR %24 %17 %22 %25
// %28 = OpCooperativeMatrixPerElementOpNV %24 %27 %29
// OpCooperativeMatrixStoreKHR %30 %28 %13 %15 NonPrivatePointer
