// The syntax of effect files is skipped.
// flags: -T ps_6_0
// check: OpImageSampleImplicitLod
Texture2D albedo : register(t0) < string name = "albedo.png"; int size[2] = { 1, 2 }; >;
float gain < float most = 2; >= 1;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
sampler old = sampler_state { Texture = <albedo>; };

float4 main(float2 uv : UV) : SV_Target { return gain * albedo.Sample(smooth, uv); }

technique10 Draw { pass First { SetPixelShader(CompileShader(ps_4_0, main())); } }

//! effects.hlsl:4:33: warning[W0201]: this effect annotation is ignored
//!    ,-[effects.hlsl:4:33]
//!  4 | Texture2D albedo : register(t0) < string name = "albedo.png"; int size[2] = { 1, 2 }; >;
//!    :                                 ^
//!    `----
//! effects.hlsl:5:12: warning[W0201]: this effect annotation is ignored
//!    ,-[effects.hlsl:5:12]
//!  5 | float gain < float most = 2; >= 1;
//!    :            ^
//!    `----
//! effects.hlsl:6:21: warning[W0201]: this effect state block is ignored
//!    ,-[effects.hlsl:6:21]
//!  6 | SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
//!    :                     ^
//!    `----
//! effects.hlsl:7:13: warning[W0201]: this effect state block is ignored
//!    ,-[effects.hlsl:7:13]
//!  7 | sampler old = sampler_state { Texture = <albedo>; };
//!    :             ^
//!    `----
//! effects.hlsl:11:1: warning[W0201]: this effect technique is ignored
//!     ,-[effects.hlsl:11:1]
//!  11 | technique10 Draw { pass First { SetPixelShader(CompileShader(ps_4_0, main())); } }
//!     : ^^^^^^^^^^^
//!     `----
//! effects.hlsl:5:33: warning[W0501]: `gain` is a member of `$Globals`, so its initializer is ignored
//!    ,-[effects.hlsl:5:33]
//!  5 | float gain < float most = 2; >= 1;
//!    :                                 ^
//!    `----
