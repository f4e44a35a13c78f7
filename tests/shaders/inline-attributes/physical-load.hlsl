// A struct is loaded and stored in the layout of the memory that an inline pointer points to.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: 1 2 3 4
// push: &0
// expect 0: 0 1 4 3
enum Side : uint { Left = 1, Right = 2 };
struct Record { bool flag; Side side; uint pair[2]; };
typedef vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, 5349> >, Record> Pointer;

[[vk::ext_instruction(/* OpConvertUToPtr */ 120)]] Pointer at(uint64_t address);
[[vk::ext_instruction(/* OpLoad */ 61)]]
Record load(Pointer from, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);
[[vk::ext_instruction(/* OpStore */ 62)]]
void store(Pointer to, Record value, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);

struct Push { uint64_t address; };
[[vk::push_constant]] Push push;

[numthreads(1, 1, 1)]
void main() {
    Record old = load(at(push.address));
    Record changed = { !old.flag, old.side == Right ? Left : Right, old.pair[1], old.pair[0] };
    store(at(push.address), changed);
}
