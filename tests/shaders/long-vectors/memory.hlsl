// A long vector lies as its scalars do, under every layout.
// flags: -T cs_6_9 -enable-16bit-types
// flags: -T cs_6_9 -enable-16bit-types -fvk-use-gl-layout
// flags: -T cs_6_9 -enable-16bit-types -fvk-use-dx-layout -fspv-target-env=vulkan1.3
// buffer 0: 9  1 0 2 0 3  f16 1 2 3 4 5 6  u32 8
// expect 0: 9  0 1 0 1 0  f16 2 4 6 8 10 12  u32 3
// buffer 1: i32 1 2 3 4 5 6 7  0*12
// expect 1: i32 _*7  7 6 5 4 3 2 1  3 4 5 6 7
#include <vector_utils>

struct Record {
    uint head;
    vector<bool, 5> flags;
    vector<half, 6> halves;
    uint tail;
};

RWStructuredBuffer<Record> records;
RWByteAddressBuffer bytes;
groupshared vector<int, 7> reversed;
static const vector<int, 7> places = { 6, 5, 4, 3, 2, 1, 0 };

template <typename T, int N> int lengthOf(vector<T, N> given) { return N; }

[numthreads(7, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    vector<int, 7> given = bytes.Load<vector<int, 7> >(0);
    reversed[places[lane]] = given[lane];
    GroupMemoryBarrierWithGroupSync();
    if (lane != 0) return;
    bytes.Store(4 * lengthOf(given), reversed);
    bytes.Store(56, hlsl::slice<2, 5>(given));

    Record record = records[0];
    record.tail = dot((vector<uint, 5>)record.flags, 1);
    record.flags = !record.flags;
    record.halves += record.halves;
    records[0] = record;
}
