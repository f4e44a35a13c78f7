// An operand of the wrong type is shown at its argument, and an inline type by its alias.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;
RWStructuredBuffer<Byte> bytes;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { bytes[0] = spv::CopyObject<Byte>(i); }

//! wrong-type.hlsl:10:70: error[E0402]: `OpCopyObject` needs `Byte`, the type of its result, as operand 1, not `uint`
//!     ,-[wrong-type.hlsl:10:70]
//!  10 | void main(uint i : SV_GroupIndex) { bytes[0] = spv::CopyObject<Byte>(i); }
//!     :                                                                      ^
//!     `----
