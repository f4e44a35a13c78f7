// Sampling, gathering, loading and measuring.
// flags: -T cs_6_7
// buffer 0: 0*37
#define RESULT float
#include "put.hlsli"

// texture 1 r32f 4x4 mips=2: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 20 21 22 23
Texture2D<float> image : register(t1);
SamplerState nearest : register(s2); // sampler 2:
SamplerState smooth : register(s3); // sampler 3 linear:
Texture1DArray<int2> stack : register(t4); // texture 4 rg32i 1 layers=3: i32 1 2 3 4 -5 6
Texture2D<float> shadow : register(t5); // texture 5 depth 2x2: f32 0.25 0.5 0.75 0.125
SamplerComparisonState less : register(s6); // sampler 6 less:
vk::SampledTexture2D<float> paired : register(t7); // combined 7 r32f 2x2: f32 1 2 3 4

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = 1 + id.x;
    float2 corner = 0.125 + id.x;
    put(image.SampleLevel(nearest, corner, 0)); put(image.SampleLevel(nearest, corner, 1)); // expect 0: f32 0 20
    put(image.SampleLevel(nearest, corner, 0, int2(2, 1))); put(image.SampleLevel(smooth, 0.25, 0)); // expect 0: f32 6 2.5
    put(image.SampleGrad(nearest, corner, float2(0.5, 0), float2(0, 0.5))); // expect 0: f32 20
    [unroll] for (int i = 1; i < 3; i++) put(image.SampleLevel(nearest, corner, 0, int2(i, i))); // expect 0: f32 5 10
    put(image.Gather(nearest, 0.25)); put(image.GatherRed(nearest, 0.25, int2(one, 0))); // expect 0: f32 4 5 1 0 5 6 2 1
    put(image.GatherRed(nearest, 0.25, int2(one, 0), int2(0, 1), int2(2, 2), int2(0, 0))); // expect 0: f32 5 9 11 0
    put(image.Load(int3(1, 1, one))); put(image.Load(int3(1, 1, 0), int2(one, 2))); // expect 0: f32 23 14
    put(image[uint2(3, one)]); put(image.mips[1][uint2(one, 0)]); // expect 0: f32 7 21
    uint width, layers, levels; float height;
    image.GetDimensions(1, width, height, levels); put(float3(width, height, levels)); // expect 0: f32 2 2 2
    stack.GetDimensions(width, layers); put(uint2(width, layers)); put(stack.Load(int3(0, 2, 0))); // expect 0: f32 1 3 -5 6
    put(shadow.SampleCmpLevelZero(less, 0.25, 0.4)); put(shadow.GatherCmp(less, 0.5, 0.4)); // expect 0: f32 0 1 0 1 0
    put(paired.SampleLevel(0.75, 0)); put(paired[uint2(0, one)]); // expect 0: f32 4 3
}
