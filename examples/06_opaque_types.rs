//! Builds a sampled image from the handle of a texture. Needs no Vulkan driver.
//!
//! `cargo run --example 06_opaque_types`
//!
//! Some SPIR-V types have no size, such as images and cooperative matrices. A `vk::SpirvOpaqueType` spells one. It can
//! be a local, a parameter or a result, and putting it in a buffer is an error at that line.

use hlspv::{Options, Source};

const SHADER: &str = "
#include <vk/spv.h>

// As an operand, a resource stands for its handle: Texture2D is an OpTypeImage here.
using Combined = vk::SpirvOpaqueType<spv::OpTypeSampledImage, Texture2D<float4> >;

Texture2D<float4> albedo;
SamplerState filter;

// For one descriptor that holds both, the type is built in, with all of a texture's methods.
vk::SampledTexture2D<float4> detail;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Combined both = spv::SampledImage<Combined>(albedo, filter);
    // A bit of a mask may bring operands of its own, which follow it.
    float4 blurred = spv::ImageSampleImplicitLod<float4>(both, uv, spv::ImageOperandsBiasMask, 2.0);
    return blurred * detail.Sample(uv * 8);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options = Options::new("ps_6_0".parse()?);
    let module = hlspv::compile(&Source::new("detail.hlsl", SHADER), &options).into_result()?;

    // The two image types differ as they do with DXC: only the built-in one says that it holds no depth.
    module.disassemble().lines().filter(|line| line.contains("Image")).for_each(|line| println!("{line}"));

    // Putting the opaque type in a buffer is an error at that line, not an invalid module.
    let wrong = SHADER
        .replace("spv::SampledImage<Combined>(albedo, filter)", "stored[0]")
        .replace("SamplerState filter;", "StructuredBuffer<Combined> stored;");
    let outcome = hlspv::compile(&Source::new("detail.hlsl", &wrong), &options);
    outcome.diagnostics.iter().for_each(|error| println!("{error}"));
    Ok(())
}

// It prints:
// %10 = OpTypeImage %5 2D 2 0 0 1 Unknown
// %18 = OpTypeSampledImage %10
// %26 = OpTypeImage %5 2D 0 0 0 1 Unknown
// %27 = OpTypeSampledImage %26
// %19 = OpSampledImage %18 %11 %15
// %21 = OpImageSampleImplicitLod %20 %19 %7 Bias %22
// %31 = OpImageSampleImplicitLod %20 %28 %23
// detail.hlsl:8:28: error[E0504]: an opaque SPIR-V type has no size, so it cannot be in a buffer
