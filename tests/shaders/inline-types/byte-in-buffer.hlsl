// An 8-bit integer, which HLSL lacks, is read from a buffer, computed with and written back.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.2
// buffer 0: u8 10 20 200 250
// expect 0: u8 20 40 144 244
// check: OpTypeInt 8 0
// check: ArrayStride 1$
// check: OpCapability Int8
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType</* OpTypeInt */ 21, 1, 1, Word<8>, Word<0> >;
[[vk::ext_instruction(/* OpIAdd */ 128)]] Byte add(Byte a, Byte b);

RWStructuredBuffer<Byte> bytes;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { bytes[i] = add(bytes[i], bytes[i]); }
