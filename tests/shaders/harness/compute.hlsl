// Each kind of resource reaches a shader with the values that its directive gives.
// flags: -T cs_6_0
// buffer 0: 0*8
// uniform 1: f32 1.5 0 0 0
// texture 2 r32f 2x2 mips=2: f32 1 2 3 4 9
// sampler 3 linear:
// rwtexture 4 rgba32f 2x1:
// texels 5 r32u: 10 20
// buffer 1.0[0]: 5
// buffer 1.0[1]: 6
// push: 7
// spec 3: 8
// dispatch: 2
RWStructuredBuffer<float> results : register(u0);
cbuffer Constants : register(b1) { float scale; }
Texture2D<float> heights : register(t2);
SamplerState smooth : register(s3);
RWTexture2D<float4> picture : register(u4);
Buffer<uint> texels : register(t5);
StructuredBuffer<uint> pair[2] : register(t0, space1);
struct Push { uint value; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const uint special = 0;

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
    picture[group.xy] = group.x + 1; // expect 4: f32 1*4 2*4
    results[0] = scale; // expect 0: f32 1.5
    results[1] = heights.SampleLevel(smooth, 0.5, 0); // expect 0: f32 2.5
    results[2] = heights.Load(int3(0, 0, 1)); // expect 0: f32 9
    results[3] = texels[1]; // expect 0: f32 20
    results[4] = pair[1][0]; // expect 0: f32 6
    results[5] = push.value; // expect 0: f32 7
    results[6] = special; // expect 0: f32 8
}
