// flags: -T ps_6_0
// fails
[[vk::constant_id(0)]] const uint count = 2;
struct Point { float weight : WEIGHT; };
struct Patch { Point points[2][count]; };

float4 main(float weights[count] : TEXCOORD, Patch patch) : SV_Target { return weights[0]; }

//! wrong-inputs.hlsl:7:19: error[E0502]: a specialization constant cannot be the length of a stage input or output
//!    ,-[wrong-inputs.hlsl:7:19]
//!  7 | float4 main(float weights[count] : TEXCOORD, Patch patch) : SV_Target { return weights[0]; }
//!    :                   ^^^^^^^
//!    `----
//! wrong-inputs.hlsl:5:22: error[E0502]: a specialization constant cannot be the length of a stage input or output
//!    ,-[wrong-inputs.hlsl:5:22]
//!  5 | struct Patch { Point points[2][count]; };
//!    :                      ^^^^^^
//!    `----
