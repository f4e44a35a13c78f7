// Several threads meet at barriers and update the same words.
// flags: -T cs_6_0
// dispatch: 3
// buffer 0: ~300
// buffer 1: 0*308
// agree 1: u32
// rwtexture 2 r32u 4x2: 0
// agree 2: u32
StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> results : register(u1);
RWTexture2D<uint> tally : register(u2);
groupshared uint2 tile[128];
groupshared uint bins[8];

[numthreads(10, 10, 1)]
void main(uint lane : SV_GroupIndex, uint group : SV_GroupID) {
    uint value = values[100 * group + lane];
    tile[lane] = uint2(value, lane);
    if (lane < 28) tile[100 + lane] = 0;
    if (lane < 8) bins[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(bins[value & 7], 1);
    for (uint stride = 64; stride > 0; stride >>= 1) {
        if (lane < stride) tile[lane] += tile[lane + stride];
        GroupMemoryBarrierWithGroupSync();
    }
    results[8 + 100 * group + lane] = tile[lane].x ^ tile[0].y + bins[lane & 7];
    InterlockedMax(results[0], value);
    InterlockedXor(results[1], value);
    InterlockedAdd(results[2], value >> 8);
    InterlockedOr(results[3], 1u << value % 19);
    InterlockedCompareStore(results[4], 0, 77);
    InterlockedAdd(tally[uint2(value & 3, value >> 2 & 1)], lane);
}
