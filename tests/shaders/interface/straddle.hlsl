// flags: -T cs_6_0
// fails
struct Inner { float a; float2 b; };
struct Outer { float2 first; Inner inner; };
RWStructuredBuffer<Outer> data;
RWStructuredBuffer<Outer> unused;
[numthreads(1, 1, 1)] void main() { data[0].inner.a = 1; }

//! straddle.hlsl:5:27: error[E0504]: in this buffer, the vector `b` lies across a multiple of 16 bytes
//!    ,-[straddle.hlsl:5:27]
//!  5 | RWStructuredBuffer<Outer> data;
//!    :                           ^^^^
//!    `----
//!   help: Vulkan allows that only with `-fvk-use-scalar-layout`; or pad the structs that hold it
