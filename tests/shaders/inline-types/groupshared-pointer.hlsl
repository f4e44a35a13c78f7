// A pointer into groupshared memory travels through a struct and a function.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.2
// buffer 0: 0
// expect 0: 36
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Pointer = vk::SpirvOpaqueType</* OpTypePointer */ 32, Word</* Workgroup */ 4>, uint>;
[[vk::ext_instruction(/* OpCopyObject */ 83)]] Pointer addressOf([[vk::ext_reference]] uint place);
[[vk::ext_instruction(/* OpAtomicIAdd */ 234)]] uint atomicAdd(Pointer target, uint scope, uint semantics, uint amount);

struct Counter {
    Pointer target;
    void add(uint amount) { atomicAdd(target, 2, 0, amount); }
};

groupshared uint total;
RWStructuredBuffer<uint> results;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (i == 0) total = 0;
    GroupMemoryBarrierWithGroupSync();
    Counter counter = { addressOf(total) };
    counter.add(i + 1);
    GroupMemoryBarrierWithGroupSync();
    results[0] = total;
}
