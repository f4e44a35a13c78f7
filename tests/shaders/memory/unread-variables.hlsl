// A static or `groupshared` array that nothing reads keeps no resource in use. Those that something reads are written.
// flags: -T cs_6_0
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2 -fspv-debug=vulkan
// buffer 0: 1 1 0*4
// texture 1 r32u 2x1: 3 4
// texture 2 r32u 2x1: 5 6
// expect 0: 1 1 7 80 9 2
// count 1: Binding
RWStructuredBuffer<uint> data : register(u0);
Texture2D<uint> logged : register(t1), summed : register(t2);
static uint entries[2], sums[2], kept[2], lent[2];
groupshared uint tile[2], passed[2], lent_to_all[2], counter;

[noinline] uint borrow(uint index) { return lent[index] * lent_to_all[index]; }

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    uint index = data[0];
    entries[index] = tile[i] = logged[uint2(index, 0)];
    sums[index] += summed[uint2(index, 0)];
    kept[index] = 7;
    lent[index] = 8;
    passed[i] = 8 + i;
    lent_to_all[i] = 9 + i;
    if (i == 1) counter = 2;
    GroupMemoryBarrierWithGroupSync();
    if (i == 1) return;
    data[2] = kept[data[1]];
    data[3] = borrow(data[1]);
    data[4] = passed[data[1]];
    InterlockedAdd(counter, 1, data[5]);
}
