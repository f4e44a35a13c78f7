// A type as an operand has the layout of the memory that it describes.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.3
// check: OpExtension "SPV_KHR_untyped_pointers"
// check: OpMemberDecorate %Pair 1 Offset 4
// check: OpUntypedAccessChainKHR * %Pair
#include <vk/spv.h>
using Untyped = vk::SpirvOpaqueType<spv::OpTypeUntypedPointerKHR,
    vk::Literal<vk::integral_constant<uint, spv::StorageClassStorageBuffer> > >;
struct Pair { uint first; float second; };
RWStructuredBuffer<uint2> data;

[numthreads(1, 1, 1)]
void main() { spv::Store(spv::UntypedAccessChainKHR<Untyped, Pair>(data[0], 1), 1.5f); }
