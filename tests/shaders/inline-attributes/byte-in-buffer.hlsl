// An 8-bit integer lies in a buffer by its size and alignment.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: u8 200 100 0 0 u32 0
// expect 0: u8 200 100 44 0 u32 300
#define LITERAL(n) vk::Literal<vk::integral_constant<uint, n> >
using Byte [[vk::ext_capability(/* Int8 */ 39)]] = vk::SpirvType</* OpTypeInt */ 21, 1, 1, LITERAL(8), LITERAL(0)>;
[[vk::ext_instruction(/* OpUConvert */ 113)]] uint widen(Byte value);
[[vk::ext_instruction(/* OpIAdd */ 128)]] Byte add(Byte a, Byte b);

struct Record { Byte terms[2]; Byte wrapped; uint sum; };
RWStructuredBuffer<Record> records;

[numthreads(1, 1, 1)]
void main() {
    Record record = records[0];
    records[0].wrapped = add(record.terms[0], record.terms[1]);
    records[0].sum = widen(record.terms[0]) + widen(record.terms[1]);
}
