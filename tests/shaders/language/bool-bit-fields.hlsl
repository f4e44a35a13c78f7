// flags: -T cs_6_0
// buffer 0: 6 0*7
// buffer 1: 0x15 0 0
// expect 0: 6 1 5 0 1 1 0 4
// expect 1: 0x15 0x19 0x16
struct Flags { bool low : 1; uint middle : 3; bool high : 2; };
RWStructuredBuffer<uint> results : register(u0);
RWStructuredBuffer<Flags> flags : register(u1);

[numthreads(1, 1, 1)]
void main() {
    uint six = results[0];
    Flags local = { six, six - 1, false };
    results[1] = local.low;
    results[2] = local.middle;
    results[3] = local.high;
    results[4] = (local.high = six);
    results[5] = flags[0].high;
    local.low ^= true;
    results[6] = local.low;
    results[7] = sizeof(Flags);

    flags[1] = (Flags)uint3(six, 4, six);
    local.middle = 3;
    flags[2] = local;
}
