// flags: -T cs_6_0
// fails
Texture2D image;
SamplerState smooth;
groupshared float sum;

[numthreads(1, 1, 1)]
void main() {
    uint width;
    lerp(1, 2);
    dot(float2x2(1, 2, 3, 4), 1);
    asuint(1.0l);
    image.SampleCmp(smooth, 0.5, 0.5);
    image.GetDimensions(width);
    image.Append(1);
    InterlockedAdd(sum, 1);
    sincos(1, 2, sum);
}

//! wrong-arguments.hlsl:10:5: error[E0304]: `lerp` takes 3 arguments, not 2
//!     ,-[wrong-arguments.hlsl:10:5]
//!  10 |     lerp(1, 2);
//!     :     ^^^^^^^^^^
//!     `----
//! wrong-arguments.hlsl:11:9: error[E0304]: `dot` takes a scalar or vector as argument 1, not `float2x2`
//!     ,-[wrong-arguments.hlsl:11:9]
//!  11 |     dot(float2x2(1, 2, 3, 4), 1);
//!     :         ^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-arguments.hlsl:12:12: error[E0304]: `asuint` takes 32-bit components as argument 1, not `double`
//!     ,-[wrong-arguments.hlsl:12:12]
//!  12 |     asuint(1.0l);
//!     :            ^^^^
//!     `----
//! wrong-arguments.hlsl:13:21: error[E0304]: `SampleCmp` takes `SamplerComparisonState` as argument 1, not `SamplerState`
//!     ,-[wrong-arguments.hlsl:13:21]
//!  13 |     image.SampleCmp(smooth, 0.5, 0.5);
//!     :                     ^^^^^^
//!     `----
//! wrong-arguments.hlsl:14:5: error[E0304]: `GetDimensions` takes 2 or 4 arguments, not 1
//!     ,-[wrong-arguments.hlsl:14:5]
//!  14 |     image.GetDimensions(width);
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-arguments.hlsl:15:11: error[E0306]: `Texture2D<float4>` has no method `Append`
//!     ,-[wrong-arguments.hlsl:15:11]
//!  15 |     image.Append(1);
//!     :           ^^^^^^
//!     `----
//! wrong-arguments.hlsl:16:20: error[E0304]: `InterlockedAdd` takes a 32-bit or 64-bit integer as argument 1, not `float`
//!     ,-[wrong-arguments.hlsl:16:20]
//!  16 |     InterlockedAdd(sum, 1);
//!     :                    ^^^
//!     `----
//! wrong-arguments.hlsl:17:15: error[E0308]: a constant cannot be written
//!     ,-[wrong-arguments.hlsl:17:15]
//!  17 |     sincos(1, 2, sum);
//!     :               ^
//!     `----
