// Integer dot products, packed and of vectors, under their present and their former names.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1
// flags: -T cs_6_0 -fspv-target-env=vulkan1.3
// buffer 0: 0x040302FF 0x01010102 0 0 0 0
// expect 0: _ _ 519 7 0xFFFFFFFF 15
// check: OpCapability DotProductInput4x8BitPacked
// check: OpCapability DotProductInputAll
#include <vk/spv.h>
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    const spv::PackedVectorFormat packed = spv::PackedVectorFormatPackedVectorFormat4x8Bit;
    data[2] = spv::UDot<uint>(data[0], data[1], packed);
    data[3] = spv::SDotKHR<int>(data[0], data[1], packed);
    data[4] = spv::UDotAccSat<uint>(data[0], data[1], 0xFFFFFFF0, packed);
    data[5] = spv::SDot<int>(int2(lane + 3, -1), int2(6, 3));
}
