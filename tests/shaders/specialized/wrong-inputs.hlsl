// flags: -T ps_6_0
// fails
[[vk::constant_id(0)]] const uint count = 2;
struct Point { float weight : WEIGHT; };

float4 main(float weights[count] : TEXCOORD, Point points[count] : POINT) : SV_Target { return weights[0]; }

//! wrong-inputs.hlsl:6:19: error[E0502]: a specialization constant cannot be the length of a stage input or output
//!    ,-[wrong-inputs.hlsl:6:19]
//!  6 | float4 main(float weights[count] : TEXCOORD, Point points[count] : POINT) : SV_Target { return weights[0]; }
//!    :                   ^^^^^^^
//!    `----
//! wrong-inputs.hlsl:6:52: error[E0502]: a stage input or output must be made of numbers
//!    ,-[wrong-inputs.hlsl:6:52]
//!  6 | float4 main(float weights[count] : TEXCOORD, Point points[count] : POINT) : SV_Target { return weights[0]; }
//!    :                                                    ^^^^^^
//!    `----
