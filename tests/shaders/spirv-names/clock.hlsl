// The clock is read each time, and does not run backwards.
// flags: -T cs_6_0
// buffer 0: 0 0 0
// expect 0: 1 _ _
// gen-lacks: OpReadClockKHR
// check: OpCapability ShaderClockKHR
// check: OpExtension "SPV_KHR_shader_clock"
// count 3: OpReadClockKHR
#include <vk/spv.h>
RWByteAddressBuffer times;

[numthreads(1, 1, 1)]
void main() {
    uint64_t start = spv::ReadClockKHR<uint64_t>(spv::ScopeSubgroup);
    times.Store2(4, spv::ReadClockKHR<uint2>(spv::ScopeSubgroup));
    times.Store(0, uint(spv::ReadClockKHR<uint64_t>(spv::ScopeSubgroup) >= start));
}
