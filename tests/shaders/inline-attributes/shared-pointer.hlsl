// A pointer into group-shared memory goes through a call.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: 0
// expect 0: 10
typedef vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, 4> >, uint> Shared;
[[vk::ext_instruction(/* OpCopyObject */ 83)]] Shared address([[vk::ext_reference]] uint place);
[[vk::ext_instruction(/* OpAtomicIAdd */ 234)]] uint add(Shared place, uint scope, uint semantics, uint value);

groupshared uint sums[2];
RWStructuredBuffer<uint> results;

void count(Shared sum, uint value) { add(sum, 2, 0, value); }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) sums[1] = 0;
    GroupMemoryBarrierWithGroupSync();
    count(address(sums[1]), lane + 1);
    GroupMemoryBarrierWithGroupSync();
    results[0] = sums[1];
}
