// bfloat16 has no arithmetic.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Brain = vk::SpirvType<spv::OpTypeFloat, 2, 2, Word<16>, Word<spv::FPEncodingBFloat16KHR> >;
RWStructuredBuffer<Brain> data;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { data[0] = spv::FAdd<Brain>(data[1], data[2]); }

//! wrong-encoding.hlsl:10:47: error[E0402]: `OpFAdd` cannot compute with `Brain`; convert it with `OpFConvert`
//!     ,-[wrong-encoding.hlsl:10:47]
//!  10 | void main(uint i : SV_GroupIndex) { data[0] = spv::FAdd<Brain>(data[1], data[2]); }
//!     :                                               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
