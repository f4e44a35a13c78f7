// A place is passed as its pointer, and the capability follows from the type.
// flags: -T cs_6_0
// flags: -T cs_6_0 -HV 2018
// flags: -T cs_6_0 -HV 202x -WX
// dispatch: 2 1 1
// buffer 0: f32 1 10 -3
// expect 0: f32 5 2 6
// check: OpCapability AtomicFloat32AddEXT
// check: OpExtension "SPV_EXT_shader_atomic_float_add"
// check: OpExtension "SPV_EXT_shader_atomic_float_min_max"
#include <vk/spv.h>
RWStructuredBuffer<float> sums;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    spv::AtomicFAddEXT<float>(sums[0], spv::ScopeDevice, 0, 0.5f);
    spv::AtomicFMinEXT<float>(sums[1], spv::ScopeDevice, spv::MemorySemanticsMaskNone, 2);
    spv::AtomicFMaxEXT<float>(sums[2], spv::ScopeDevice, 0, lane * 2.0f);
}
