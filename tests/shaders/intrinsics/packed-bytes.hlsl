// Four bytes in a word.
// flags: -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3 -DONE=1+id.x
// flags: -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3 -DONE=1
// buffer 0: 0*18
#define RESULT uint
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = ONE;
    int4 v = int(one) * int4(-200, -1, 130, 300);
    put(pack_u8(v)); put(pack_clamp_s8(v)); put(pack_clamp_u8(v)); // expect 0: 0x2c82ff38 0x7f7fff80 0xff820000
    put(unpack_s8s32(one * 0x80ff017f)); // expect 0: 127 1 0xffffffff 0xffffff80
    put(unpack_u8u16(one * 0x80ff017f)); // expect 0: 127 1 255 128
    put(dot4add_u8packed(one * 0xff030201, 0x01020304, 5)); put(dot4add_i8packed(one * 0xff030201, 0x01020304, 5)); // expect 0: 276 20
    put(msad4(one * 0x04000201, uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30))); // expect 0: 0 13 26 39
    put(uint(dot2add(half2(one, 2) * 300, half2(300, 1), 1))); // expect 0: 90601
}
