// A static array that nothing reads keeps no resource in use. One that a function or the entry point reads is written.
// flags: -T cs_6_0
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2 -fspv-debug=vulkan
// buffer 0: 1 1 0 0
// texture 1 r32u 2x1: 3 4
// texture 2 r32u 2x1: 5 6
// expect 0: 1 1 7 8
// count 1: Binding
RWStructuredBuffer<uint> data : register(u0);
Texture2D<uint> logged : register(t1), summed : register(t2);
static uint entries[2], sums[2], kept[2], lent[2];

[noinline] uint borrow(uint index) { return lent[index]; }

[numthreads(1, 1, 1)]
void main() {
    uint index = data[0];
    entries[index] = logged[uint2(index, 0)];
    sums[index] += summed[uint2(index, 0)];
    kept[index] = 7;
    lent[index] = 8;
    data[2] = kept[data[1]];
    data[3] = borrow(data[1]);
}
