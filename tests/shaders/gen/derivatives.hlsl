// Derivatives and the sampling that needs them, at edges where helper lanes supply the neighbours.
// flags: -T ps_6_0 -E ps -fspv-target-env=vulkan1.1
// stage: -T vs_6_0 -E vs
// target: 8x8
// targets: 4
// draw: 6
// texture 0 rgba32f 16x16 mips=4: f32 ~1360
// texture 1 depth 8x8 mips=2: f32 ~80<1
// sampler 2 repeat:
// sampler 3 less:
// agree color: f32
// agree color1: f32
// agree color2: f32
// agree color3: f32
#include "triangles.hlsli"
Texture2D image : register(t0);
Texture2D<float> depths : register(t1);
SamplerState nearest : register(s2);
SamplerComparisonState shadow : register(s3);
struct Varyings { float4 position : SV_Position; noperspective float a : A; };

Varyings vs(uint vertex : SV_VertexID) {
    Varyings o = {corner(vertex), corner(vertex + 1).x};
    return o;
}

void ps(Varyings v, out float4 colors[4] : SV_Target) {
    float curved = v.a * v.a * v.position.y;
    float2 place = v.position.xy / 8 + 0.01;
    colors[0] = float4(ddx_fine(curved), ddy_fine(curved), ddx_coarse(v.a) + ddy_coarse(v.a), fwidth(v.a));
    colors[1] = image.Sample(nearest, place) + image.Sample(nearest, place * 2, int2(1, 2));
    colors[2] = image.SampleBias(nearest, place, 1) + image.Sample(nearest, place, 0, 3.0);
    colors[3] = float4(depths.SampleCmp(shadow, place * 0.99, 0.5), image.CalculateLevelOfDetail(nearest, place * 2), QuadReadAcrossDiagonal(v.a), 1);
}
