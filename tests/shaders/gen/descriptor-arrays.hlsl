// Indices that differ between lanes, and that do not, into sized and unsized arrays of each kind of descriptor.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: ~20<60
// buffer 1: 0*400
// agree 1: f32
// texture 1.0[0] rgba32f 2x2: f32 ~16
// texture 1.0[1] rgba32f 2x2: f32 ~17
// texture 1.0[2] rgba32f 2x2: f32 ~18
// sampler 2.0[0]:
// sampler 2.0[1] linear:
// buffer 3.0[0]: f32 ~20
// buffer 3.0[1]: f32 ~21
// buffer 3.0[2]: f32 ~22
// uniform 2[0]: f32 ~4
// uniform 2[1]: f32 ~5
// rwtexture 3[0] r32f 20x1: 0
// agree 3[0]: f32
// rwtexture 3[1] r32f 20x1: 0
// agree 3[1]: f32
// push: 1
StructuredBuffer<uint> keys : register(t0);
RWStructuredBuffer<float4> results : register(u1);
struct Tint { float4 value; };
ConstantBuffer<Tint> tints[2] : register(b2);
RWTexture2D<float> images[2] : register(u3);
Texture2D textures[] : register(t0, space1);
SamplerState samplers[] : register(s0, space2);
ByteAddressBuffer buffers[] : register(t0, space3);
struct Pushed { uint index; };
[[vk::push_constant]] Pushed pushed;

[numthreads(20, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint key = keys[id];
    float2 place = float2(key % 4, key / 16) / 8 + 0.3125;
    results[5 * id] = textures[NonUniformResourceIndex(key % 3)].SampleLevel(samplers[NonUniformResourceIndex(key & 1)], place, 0);
    results[5 * id + 1] = textures[pushed.index].SampleLevel(samplers[pushed.index], place, 0);
    results[5 * id + 2] = buffers[NonUniformResourceIndex(key % 3)].Load<float4>(4 * (key & 15));
    results[5 * id + 3] = tints[NonUniformResourceIndex(key & 1)].value;
    for (uint round = 0; round < key % 4; round++)
        results[5 * id + 4] += textures[round][uint2(0, 1)] + buffers[round].Load<float4>(16) * tints[pushed.index].value;
    images[NonUniformResourceIndex(key & 1)][uint2(id, 0)] = key + 1;
}
