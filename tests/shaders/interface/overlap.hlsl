// flags: -T ps_6_0
// fails
cbuffer Placed { float3 wide : packoffset(c0); float inside : packoffset(c0.z); };
void main() {}

//! overlap.hlsl:3:63: error[E0504]: this offset makes the member overlap another
//!    ,-[overlap.hlsl:3:63]
//!  3 | cbuffer Placed { float3 wide : packoffset(c0); float inside : packoffset(c0.z); };
//!    :                                                               ^^^^^^^^^^^^^^^^
//!    `----
