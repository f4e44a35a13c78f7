// flags: -T ps_6_9
// fails
float4 main(vector<float, 8> features : TEXCOORD) : SV_Target { return features[7]; }

//! wrong-input.hlsl:3:30: error[E0502]: a stage input or output cannot be a vector of more than 4 components
//!    ,-[wrong-input.hlsl:3:30]
//!  3 | float4 main(vector<float, 8> features : TEXCOORD) : SV_Target { return features[7]; }
//!    :                              ^^^^^^^^
//!    `----
