// Only the first pair is a mistake.
// flags: -T ps_6_0 -WX
cbuffer Scene : register(b0) { float2 at; };
Buffer<float> weights : register(t0);

Texture2D<float> picture : register(t1);
SamplerState smooth : register(s1);
Buffer<float> used : register(t2);
RWBuffer<float> unused : register(u2);
[[vk::binding(3)]] StructuredBuffer<float> as_floats;
[[vk::binding(3)]] StructuredBuffer<uint> as_words;

float main() : SV_Target { return weights[0] + picture.Sample(smooth, at) + used[0] + as_floats[0] + as_words[0]; }

//! shared-binding.hlsl:4:15: warning[W0807]: `weights` and `Scene` are both binding 0 of set 0
//!    ,-[shared-binding.hlsl:4:15]
//!  4 | Buffer<float> weights : register(t0);
//!    :               ^^^^^^^
//!    `----
//!    ,-[shared-binding.hlsl:3:9]
//!  3 | cbuffer Scene : register(b0) { float2 at; };
//!    :         ^^|^^
//!    :           `-- the other is here
//!    `----
//!   help: Vulkan has no register classes: move them apart with `-fvk-b-shift` and its like, or with `[[vk::binding]]`
