// flags: -T lib_6_3
// check: OpMemoryModel
static_assert(all(cross(float3(1, 2, 3), float3(4, 5, 6)) == float3(-3, 6, -3)));
static_assert(length(float2(3, 4)) == 5 && distance(float2(4, 5), float2(1, 1)) == 5);
static_assert(all(reflect(float2(1, -1), float2(0, 1)) == float2(1, 1)));
static_assert(all(mul(float2x3(1, 2, 3, 4, 5, 6), float3x2(1, 2, 3, 4, 5, 6)) == float2x2(22, 28, 49, 64)));
static_assert(all(clamp(int3(-5, 1, 9), 0, 4) == int3(0, 1, 4)) && !any(abs(int2(-1, 2)) - int2(1, 2)));
static_assert(all(sign(float3(-2, 0, 3)) == int3(-1, 0, 1)) && all(sign(uint2(0, 0xFFFFFFFF)) == int2(0, 1)));
static_assert(all(mad(int2(2, 3), int2(4, 5), 1) == int2(9, 16)) && ldexp(3.0f, 2.0f) == 12);
static_assert(all(firstbithigh(int3(0, -1, -5)) == uint3(~0u, ~0u, 2)) && firstbitlow(0u) == ~0u);
static_assert(reversebits(1u) == 0x80000000 && all(countbits(uint2(7, 256)) == uint2(3, 1)));
static_assert(f32tof16(1.5f) == 0x3E00 && f16tof32(0xC000) == -2 && isinf(asfloat(0x7F800000)) && isfinite(1.0f));

[shader("compute")] [numthreads(1, 1, 1)] void main() {}
