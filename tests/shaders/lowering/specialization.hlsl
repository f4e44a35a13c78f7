// flags: -T cs_6_0 -fspv-target-env=vulkan1.3
// spec 1: 2
// spec 2: f32 0.5
// buffer 0: 0*5
// expect 0: f32 1.5 1.5 1.5 1.5 0
[[vk::constant_id(1)]] const uint pairs = 1;
[[vk::constant_id(2)]] const float scale = 9;
[[vk::constant_id(3)]] const bool enabled = true;
static const float tripled = scale * 3;
RWStructuredBuffer<float> results;

[numthreads(pairs * 2, 1, 1)]
void main(uint i : SV_GroupIndex) { if (enabled) results[i] = tripled; }
