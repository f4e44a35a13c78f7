// 8-bit integers wrap at 8 bits, take constants, and bring their capabilities.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: u8 0 200 100 0 0 0 0 0
// buffer 1: 0 0
// expect 0: u8 44 200 100 88 7 100 0 0
// expect 1: 200 i32 -56
// check: OpCapability Int8
// check: OpCapability StorageBuffer8BitAccess
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte [[vk::ext_capability(spv::CapabilityInt8)]] = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;

RWStructuredBuffer<Byte> bytes;
RWStructuredBuffer<uint> words;

[numthreads(1, 1, 1)]
void main() {
    bytes[0] = spv::IAdd<Byte>(bytes[1], bytes[2]);
    bytes[3] = spv::IMul<Byte>(bytes[1], 3);
    bytes[4] = spv::Constant<Byte>(7);
    bytes[5] = spv::Select<Byte>(spv::ULessThan<bool>(bytes[1], 201), bytes[2], 0);
    words[0] = spv::UConvert<uint>(bytes[1]);
    words[1] = spv::SConvert<int>(bytes[1]);
}
