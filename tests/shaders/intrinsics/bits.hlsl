// Counting and reversing bits at every width, although Vulkan does so only at 32.
// flags: -T cs_6_2 -enable-16bit-types -DONE=1+id.x
// flags: -T cs_6_2 -enable-16bit-types -DONE=1
// buffer 0: 0*30
#define RESULT uint
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = ONE;
    uint64_t wide = uint64_t(one) << 40 | 12; uint16_t narrow = uint16_t(one * 0x0106);
    put(countbits(one * 0xf1)); put(countbits(wide)); put(countbits(-int16_t(one))); // expect 0: 5 3 16
    put(firstbitlow(one * uint2(0, 8))); put(firstbitlow(wide)); put(firstbitlow(wide - 12)); put(firstbitlow(wide >> 50)); // expect 0: 0xffffffff 3 2 40 0xffffffff
    put(firstbithigh(int(one) * int3(-1, -9, 9))); put(firstbithigh(narrow)); // expect 0: 0xffffffff 3 3 8
    put(firstbithigh(wide)); put(firstbithigh(wide & 0xff)); put(firstbithigh(-int64_t(wide))); put(firstbithigh(int16_t(one) * int16_t(-9))); // expect 0: 40 3 40 3
    put(reversebits(one)); put(reversebits(narrow)); put(uint(reversebits(wide) >> 32)); put(uint(reversebits(wide))); // expect 0: 0x80000000 0x6080 0x30000000 0x800000
    uint low, high; asuint(asdouble(one * 7, 0x40080000), low, high); put(low); put(high); // expect 0: 7 0x40080000
    put(f32tof16(one * float2(1, -2))); put(uint(f16tof32(one * 0xabcd4500))); // expect 0: 0x3c00 0xc000 5
    put(asuint16(float16_t(one))); // expect 0: 0x3c00
    put(AddUint64(uint4(0xffffffff, 1, 1, 2), one * uint4(2, 3, 4, 5))); // expect 0: 1 5 5 7
}
