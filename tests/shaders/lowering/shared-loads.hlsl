// flags: -T cs_6_0
// uniform 0: f32 2 3 5 7
// uniform 1: f32 11
// buffer 2: f32 0*4
// expect 2: f32 0 20 38 58
// count 1: OpAccessChain *%Used %uint_0$
// count 2: OpAccessChain *%Used %uint_3$
// count 2: OpAccessChain *%Optional
[[vk::binding(0)]] cbuffer Used { float early; float unused; float middle; float late; };
[[vk::binding(1)]] cbuffer Optional { float rare; };
[[vk::binding(2)]] RWStructuredBuffer<float> data;

// Only `early` may be loaded ahead: `Used` may end after `middle`, and `Optional` may be unbound.
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float sum = (i & 2) * middle - (i & 2) * 5;
    [branch] if (i & 1) sum += early + late + rare;
    [branch] if (i & 2) sum += early * late + rare + 13;
    data[i] = sum;
}
