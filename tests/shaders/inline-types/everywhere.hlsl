// An inline type stands wherever a type does.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.2
// push: u8 3 0 0 0 5 0 0 0
// buffer 0: 0*4
// expect 0: 3 5 8 8
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
template <uint Size, uint Alignment> using Cell = vk::SpirvType<21, Size, Alignment, Word<8>, Word<0> >;
using Byte = Cell<1, 4>;
[[vk::ext_instruction(/* OpUConvert */ 113)]] uint widen(Byte value);
[[vk::ext_instruction(/* OpIAdd */ 128)]] Byte add(Byte a, Byte b);
template <typename T> struct Pair { T first; T second; };
template <typename T> T second(Pair<T> pair) { return pair.second; }

[[vk::push_constant]] Pair<Byte> pushed;
static Byte kept;
groupshared Byte common[2];
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Byte both[2] = { pushed.first, second(pushed) };
    kept = both[i];
    common[i] = add(kept, both[i + 1]);
    results[0] = widen(kept);
    results[1] = widen(both[i + 1]);
    results[2] = widen(common[i]);
    results[3] = sizeof(Pair<Byte>);
}
