// A scope that Vulkan rules out.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
RWStructuredBuffer<uint2> times;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { times[0] = spv::ReadClockKHR<uint2>(spv::ScopeWorkgroup); }

//! wrong-scope.hlsl:9:73: error[E0402]: `OpReadClockKHR` needs `Subgroup` or `Device` as its scope, not `Workgroup`
//!    ,-[wrong-scope.hlsl:9:73]
//!  9 | void main(uint i : SV_GroupIndex) { times[0] = spv::ReadClockKHR<uint2>(spv::ScopeWorkgroup); }
//!    :                                                                         ^^^^^^^^^^^^^^^^^^^
//!    `----
