// A string is a literal or the id of an `OpString`, in a type as in an instruction.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1
// unvalidated
// check: OpExtension "SPV_KHR_non_semantic_info"
// check: OpString "by id"
// check: OpString "lane %u"
// check: OpUnknown(60001, 4) * !6513249
#include <vk/spv.h>
using Named = vk::SpirvOpaqueType<60001, "by id", vk::Literal<"abc"> >;
[[vk::ext_instruction(60002)]] Named make();

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    make();
    spv::NonSemanticDebugPrintf::DebugPrintf("lane %u", lane);
}
