// flags: -T cs_6_0
// check: OpTypeInt 8 0
template <uint Opcode, uint Size, uint... Words>
using Numbered [[vk::ext_capability(39)]] = vk::SpirvType<Opcode, Size, Size, vk::Literal<vk::integral_constant<uint, Words> >...>;
RWStructuredBuffer<Numbered<21, 1, 8, 0> > bytes;
[numthreads(1, 1, 1)] void main() { bytes[0] = bytes[1]; }
