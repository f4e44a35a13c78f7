// Each lane gets the value of the one that is a distance further, in its subgroup or in its cluster.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1 -HV 202x
// wave: 8
// buffer 0: 0*16
// expect 0: 30 40 50 60 70 0 10 20  1 2 3 0 5 6 7 4
// gen-lacks: OpGroupNonUniformRotateKHR
// check: OpCapability GroupNonUniformRotateKHR
// check: OpExtension "SPV_KHR_subgroup_rotate"
#include <vk/spv.h>
RWStructuredBuffer<uint> data;

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    data[lane] = spv::GroupNonUniformRotateKHR<uint>(spv::ScopeSubgroup, lane * 10, 3);
    data[lane + 8] = spv::GroupNonUniformRotateKHR<uint>(spv::ScopeSubgroup, lane, 1, 4);
}
