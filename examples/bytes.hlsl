// HLSL has no 8-bit integer, but SPIR-V does: OpTypeInt 8 0.
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;

RWStructuredBuffer<Byte> data;
[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { data[i] = spv::IAdd<Byte>(data[i], 1); }
