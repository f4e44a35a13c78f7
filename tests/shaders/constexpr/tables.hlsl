// A table is computed when compiling, and only its values reach the module.
// flags: -T cs_6_0
// buffer 0: 1 255 0
// expect 0: 0x77073096 0x2D02EF8D f32 0.8
// check-not: OpLoopMerge
// check-not: OpExtInst
struct Table { uint entries[256]; };

constexpr Table crc_table() {
    Table table;
    for (uint byte = 0; byte < 256; byte++) {
        uint crc = byte;
        for (uint bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xEDB88320 ^ crc >> 1 : crc >> 1;
        table.entries[byte] = crc;
    }
    return table;
}

constexpr Table crc = crc_table();
constexpr float3 light = normalize(float3(0, 3, 4));
static_assert(crc.entries[2] == 0xEE0E612C);

RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    data[0] = crc.entries[data[0]];
    data[1] = crc.entries[data[1]];
    data[2] = asuint(light.z);
}
