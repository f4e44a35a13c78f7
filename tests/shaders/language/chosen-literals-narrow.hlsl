// Literals need no 64-bit type where 32 bits give the same value, and they take the type of a 16-bit operand.
// flags: -T cs_6_2 -enable-16bit-types
// buffer 0: 1 0*6
// expect 0: 1 0x80000004 0x7FFFFFFF 0x8000000 1 0x30000000 16
// check-not: OpCapability Int64
// check-not: OpCapability Float64
RWStructuredBuffer<uint> words;

uint width(half) { return 16; }
uint width(float) { return 32; }

[numthreads(1, 1, 1)]
void main() {
    bool yes = words[0];
    words[1] = (yes ? 0x80000000 : 0) | (yes ? 4 : 0);
    words[2] = ~(yes ? 0x80000000 : 0) | (yes ? -4 : 8) / -2;
    words[3] = (yes ? 0x80000000 : 0) >> 4;
    words[4] = (yes ? 0x80000000 : 0) > 0;
    words[5] = (yes ? 0x10000000 : 1) * 19;
    words[6] = width((half)words[0] * -(yes ? 0.5 : 2.0));
}
