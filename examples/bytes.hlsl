// HLSL has no 8-bit integer, but SPIR-V does: OpTypeInt 8 0.
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte [[vk::ext_capability(/* Int8 */ 39)]] = vk::SpirvType</* OpTypeInt */ 21, 1, 1, Word<8>, Word<0> >;
[[vk::ext_instruction(/* OpIAdd */ 128)]] Byte add(Byte a, Byte b);

RWStructuredBuffer<Byte> data;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { data[i] = add(data[i], data[i]); }
