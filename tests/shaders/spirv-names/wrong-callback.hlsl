// A callback must take a row, a column and a component.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
template <uint N> using Id = vk::integral_constant<uint, N>;
using Sum = vk::SpirvOpaqueType<spv::OpTypeCooperativeMatrixKHR, float, Id<3>, Id<8>, Id<8>, Id<2> >;
float negate(float x) { return -x; }

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { spv::CooperativeMatrixPerElementOpNV<Sum>(spv::CompositeConstruct<Sum>(1), negate); }

//! wrong-callback.hlsl:11:112: error[E0402]: `OpCooperativeMatrixPerElementOpNV` needs `float(uint, uint, float)` as its function, not `float(float)`
//!     ,-[wrong-callback.hlsl:11:112]
//!  11 | void main(uint i : SV_GroupIndex) { spv::CooperativeMatrixPerElementOpNV<Sum>(spv::CompositeConstruct<Sum>(1), negate); }
//!     :                                                                                                                ^^^^^^
//!     `----
