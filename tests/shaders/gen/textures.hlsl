// Every way to read an image without derivatives.
// flags: -T cs_6_7 -fspv-target-env=vulkan1.3
// buffer 0: ~64<64
// buffer 1: 0*1152
// agree 1: f32
// texture 2 rgba32f 8x4 mips=3: f32 ~168
// texture 3 rgba32f 4x4 layers=3: f32 ~192
// texture 4 rgba32f 4x2x4: f32 ~128
// texture 5 rgba32f 4x4 cube layers=2: f32 ~768
// texture 6 depth 4x4: f32 ~16<1
// texture 7 rg32f 8 layers=2: f32 ~32
// texels 8 rgba8: ~16
// rwtexture 9 rgba32f 4x4x2: f32 ~128
// agree 9: f32
// sampler 10 linear repeat:
// sampler 11:
// sampler 12 linear less:
StructuredBuffer<uint4> keys : register(t0);
RWStructuredBuffer<float4> results : register(u1);
Texture2D plane : register(t2);
Texture2DArray layers : register(t3);
Texture3D volume : register(t4);
TextureCubeArray cubes : register(t5);
Texture2D<float> depths : register(t6);
Texture1DArray<float2> lines : register(t7);
[[vk::image_format("rgba8")]] Buffer<float4> texels : register(t8);
RWTexture3D<float4> storage : register(u9);
SamplerState smooth : register(s10);
SamplerState nearest : register(s11);
SamplerComparisonState shadow : register(s12);

[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint4 key = keys[id];
    float4 p = (key + 0.5) / 64;
    uint at = 18 * id;
    results[at++] = plane.SampleLevel(smooth, p.xy * 3 - 1, p.z * 2);
    results[at++] = plane.SampleLevel(nearest, p.xy, key.z % 3, int2(1, -1));
    results[at++] = plane.SampleGrad(nearest, p.xy, float2(0.125 * (1 << key.z % 3), 0), float2(0, 0.25));
    results[at++] = plane.Load(int3(key.xy & 1, key.z & 1), int2(1, 0));
    results[at++] = plane.GatherGreen(smooth, p.xy, int2(-2, 1));
    results[at++] = plane.GatherBlue(smooth, p.xy, int2(key.zw % 5) - 2);
    results[at++] = plane.GatherRed(smooth, p.xy, int2(0, 0), int2(1, 0), int2(-1, 2), int2(12, 1));
    results[at++] = layers.SampleLevel(smooth, float3(p.xy, key.z % 4), 0);
    results[at++] = volume.SampleLevel(smooth, p.xyz, 0) + volume[key.xyz & 1];
    results[at++] = cubes.SampleLevel(nearest, float4(p.xyz - float3(0.51, 0.47, 0.493), key.w & 1), 0);
    results[at++] = float4(depths.SampleCmpLevelZero(shadow, p.xy, p.z), depths.SampleCmpLevel(shadow, p.yx, p.w, 0), lines.SampleLevel(smooth, p.xy, 0));
    results[at++] = depths.GatherCmp(shadow, p.xy, p.z);
    results[at++] = texels[key.x & 15];
    uint4 size;
    plane.GetDimensions(key.x % 3, size.x, size.y, size.z);
    texels.GetDimensions(size.w);
    results[at++] = size;
    cubes.GetDimensions(size.x, size.y, size.z);
    results[at++] = size;
    storage.GetDimensions(size.x, size.y, size.z);
    results[at++] = size;
    keys.GetDimensions(size.x, size.y);
    results[at++] = size;
    storage[uint3(id & 3, id >> 2, 1)] += storage[uint3(key.xy & 3, 0)] * p;
}
