// Only code that survives is held to its stage.
// flags: -T vs_6_0
// fails
Texture2D image;
SamplerState smooth;

float4 fetch(float2 uv, bool isPixel) {
    return isPixel ? image.Sample(smooth, uv) : image.SampleLevel(smooth, uv, 0);
}

float4 main(float2 uv : UV) : SV_Position { return fetch(uv, false) + ddx(uv.x); }

//! wrong-stage.hlsl:11:71: error[E0403]: taking a derivative works only in pixel shaders, or where `numthreads` is a row of a multiple of four or is even in x and y
//!     ,-[wrong-stage.hlsl:11:71]
//!  11 | float4 main(float2 uv : UV) : SV_Position { return fetch(uv, false) + ddx(uv.x); }
//!     :                                                                       ^^^^^^^^^
//!     `----
