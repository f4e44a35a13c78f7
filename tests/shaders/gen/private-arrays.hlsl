// flags: -T cs_6_0
// buffer 0: ~24
// push: ~12
// buffer 1: 0*192
// agree 1: u32
StructuredBuffer<uint> keys : register(t0);
RWStructuredBuffer<uint4> results : register(u1);
struct Pushed { uint4 rows[3]; };
[[vk::push_constant]] Pushed pushed;
static const uint2 primes[] = {uint2(2, 3), uint2(5, 7), uint2(11, 13), uint2(17, 19)};
static uint counts[4] = {1, 2, 3, 4};

[numthreads(24, 1, 1)]
void main(uint id : SV_GroupIndex, uint group : SV_GroupID) {
    uint key = keys[id];
    uint3 small[5];
    uint large[600];
    for (uint i = 0; i < 5; i++) small[i] = uint3(key >> i, i, id);
    for (uint k = 0; k < 600; k += 20) large[k] = key + k;
    small[key % 5].y += 9;
    large[key % 30 * 20] = 7;
    counts[key & 3] += 10;
    results[2 * id] = uint4(small[key / 7 % 5], large[key / 9 % 30 * 20]);
    results[2 * id + 1] = uint4(primes[key & 3].y + primes[group].x, counts[key >> 2 & 3], pushed.rows[key % 3].yw);
}
