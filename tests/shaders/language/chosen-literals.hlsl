// Literals keep their 64 bits through a choice that is made when the shader runs.
// flags: -T cs_6_0
// flags: -T cs_6_0 -HV 2018
// buffer 0: 1
// buffer 1: u64 0*6
// buffer 2: f64 0*5
// buffer 3: 0*4
// expect 1: u64 0x10000000000 4900000000 0xFFFFFFF9 0x100000001 0x8000000 i64 -2147483649
// expect 2: f64 0.3 -0.1 0.1 -0.7 1
// expect 3: 0x10000000 1 0 2
StructuredBuffer<uint> given;
RWStructuredBuffer<uint64_t> wide;
RWStructuredBuffer<double> exact;
RWStructuredBuffer<uint> words;

[numthreads(1, 1, 1)]
void main() {
    bool yes = given[0];
    wide[0] = 1 << (yes ? 40 : 2);
    wide[1] = (yes ? 70000 : 2) * 70000;
    wide[2] = (yes ? -7 : 2) & 0xFFFFFFFF;
    wide[3] = max(yes ? 0x100000001 : 2, 3);
    wide[4] = (yes ? 0x80000000 : 2) >> 4;
    wide[5] = ~(yes ? 0x80000000 : 2);
    exact[0] = (yes ? 0.1 : 0.2) * 3;
    exact[1] = -(yes ? 0.1 : 0.2);
    exact[2] = saturate(yes ? 0.1 : 0.2);
    exact[3] = (yes ? -7 : 2) * 0.1;
    exact[4] = (yes ? 0.1 : 0.2) * 1e300 / 1e299;
    words[0] = (yes ? 0x100000001 : 2) >> 4;
    words[1] = (yes ? 0xFFFFFFFF : 2) > -1;
    words[2] = !((yes ? 0x80000000 : 2) * 2);
    words[3] = (yes ? 0x100000001 : 2) % 5;
}
