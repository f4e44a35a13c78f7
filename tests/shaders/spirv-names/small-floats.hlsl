// bfloat16 and float8 are stored and converted. Each capability follows from an encoding or from a use.
// flags: -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3
// check: OpCapability BFloat16TypeKHR
// check: OpCapability BFloat16DotProductKHR
// check: OpCapability Float8EXT
// check: OpCapability StorageBuffer16BitAccess
// check: OpCapability StorageBuffer8BitAccess
// check: OpExtension "SPV_KHR_bfloat16"
// check: OpExtension "SPV_EXT_float8"
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Brain = vk::SpirvType<spv::OpTypeFloat, 2, 2, Word<16>, Word<spv::FPEncodingBFloat16KHR> >;
using Brain2 = vk::SpirvType<spv::OpTypeVector, 4, 4, Brain, Word<2> >;
using E4M3 = vk::SpirvType<spv::OpTypeFloat, 1, 1, Word<8>, Word<spv::FPEncodingFloat8E4M3EXT> >;
using E5M2 = vk::SpirvType<spv::OpTypeFloat, 1, 1, Word<8>, Word<spv::FPEncodingFloat8E5M2EXT> >;

RWStructuredBuffer<Brain2> pairs;
RWStructuredBuffer<E4M3> precise_bytes;
RWStructuredBuffer<E5M2> wide_bytes;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    pairs[2] = spv::FConvert<Brain2>(float2(results[0], 2));
    results[1] = spv::FConvert<float>(spv::Dot<Brain>(pairs[0], pairs[1]));
    results[2] = spv::FConvert<half>(spv::Constant<Brain>(0x3F80));
    precise_bytes[0] = spv::FConvert<E4M3>(results[3]);
    wide_bytes[0] = spv::FConvert<E5M2>(precise_bytes[1]);
}
