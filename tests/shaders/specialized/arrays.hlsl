// Every sort of variable may have such a length. The pipeline makes it 6, which is more than the default.
// flags: -T cs_6_0
// flags: -T cs_6_0 -fspv-target-env=vulkan1.3
// flags: -T cs_6_0 -fspv-debug=vulkan-with-source
// spec 0: 6
// spec 1: i32 2
// buffer 0: 0*12
// expect 0: 6 15 30 13 42 0 7 6 12 5 3 0
[[vk::constant_id(0)]] const uint count = 2;
[[vk::constant_id(1)]] const int extra = 0;
static const uint twice = count * 2;

RWStructuredBuffer<uint> results;
groupshared uint tile[count];
static uint kept[twice + 1];
typedef uint Row[count];

struct Bag {
    uint first;
    Row items;
    uint last;
};

uint sum(Row row) {
    uint total = 0;
    for (uint i = 0; i < row.Length; i++) total += row[i];
    return total;
}

template <typename T> void redouble(inout T row[count]) {
    for (uint i = 0; i < count; i++) row[i] *= 2;
}

template <typename T> uint lengthOf(T array) { return array.Length; }

[numthreads(count, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    tile[lane] = lane;
    GroupMemoryBarrierWithGroupSync();
    if (lane != 0) return;

    Row copy = tile;
    redouble(copy);
    Bag sevens = (Bag)7, zeros = (Bag)0, listed = { 1, copy, 3 };
    uint grid[2][count], column[max(extra, 1) + 3][2];
    grid[1] = copy;
    column[4][1] = 5;
    kept[twice] = 12;

    results[0] = tile.Length;
    results[1] = sum(tile);
    results[2] = sum(grid[1]);
    results[3] = lengthOf(kept);
    results[4] = sum(sevens.items);
    results[5] = sum(zeros.items);
    results[6] = sevens.last;
    results[7] = listed.items[3];
    results[8] = kept[twice];
    results[9] = column[column.Length - 1][1];
    results[10] = listed.last;
    results[11] = kept[lane + 7];
}
