// flags: -T ps_6_9
// fails
cbuffer Weights { vector<float, 8> weights; };
float4 main() : SV_Target { return weights[7]; }

//! wrong-places.hlsl:3:36: error[E0504]: a constant buffer cannot hold a vector of more than 4 components
//!    ,-[wrong-places.hlsl:3:36]
//!  3 | cbuffer Weights { vector<float, 8> weights; };
//!    :                                    ^^^^^^^
//!    `----
