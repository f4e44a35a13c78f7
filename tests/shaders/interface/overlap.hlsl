// flags: -T ps_6_0
// fails
cbuffer Placed { float3 wide : packoffset(c0); float inside : packoffset(c0.z); };
cbuffer Askew { float list[2] : packoffset(c0.y); };
void main() {}

//! overlap.hlsl:3:63: error[E0504]: this offset makes the member overlap another
//!    ,-[overlap.hlsl:3:63]
//!  3 | cbuffer Placed { float3 wide : packoffset(c0); float inside : packoffset(c0.z); };
//!    :                                                               ^^^^^^^^^^^^^^^^
//!    `----
//! overlap.hlsl:4:33: error[E0504]: this offset does not suit the member's alignment under the layout in use
//!    ,-[overlap.hlsl:4:33]
//!  4 | cbuffer Askew { float list[2] : packoffset(c0.y); };
//!    :                                 ^^^^^^^^^^^^^^^^
//!    `----
