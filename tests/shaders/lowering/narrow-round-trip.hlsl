// A value that only passes through 16 bits needs no capability for them.
// flags: -T cs_6_2 -enable-16bit-types
// check-not: Int16
// buffer 0: 0x12345 0xFFFF8001 0xFFFFFFFF 0
// expect 0: 0x2345 0x8001 0xFFFFFFFF 0xFFFF
RWStructuredBuffer<uint4> data;

[numthreads(1, 1, 1)]
void main() { data[0] = uint4(uint2(uint16_t2(data[0].xy)), uint(uint64_t(data[0].z)), uint(uint16_t(data[0].z))); }
