// So is one of a function that the source declares.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;
RWStructuredBuffer<Byte> bytes;
[[vk::ext_instruction(spv::OpAtomicIAdd)]] uint add([[vk::ext_reference]] uint sum, uint scope, uint order, Byte value);
groupshared uint sum;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { add(sum, spv::ScopeWorkgroup, 0, bytes[i]); }

//! wrong-type-declared.hlsl:12:70: error[E0402]: `OpAtomicIAdd` needs `uint`, the type of its result, as its value, not `Byte`
//!     ,-[wrong-type-declared.hlsl:12:70]
//!  12 | void main(uint i : SV_GroupIndex) { add(sum, spv::ScopeWorkgroup, 0, bytes[i]); }
//!     :                                                                      ^^^^^^^^
//!     `----
//!    ,-[wrong-type-declared.hlsl:8:49]
//!  8 | [[vk::ext_instruction(spv::OpAtomicIAdd)]] uint add([[vk::ext_reference]] uint sum, uint scope, uint order, Byte value);
//!    :                                                 ^|^
//!    :                                                  `-- declared here
//!    `----
//!    ,-[wrong-type-declared.hlsl:9:18]
//!  9 | groupshared uint sum;
//!    :                  ^|^
//!    :                   `-- with this
//!    `----
