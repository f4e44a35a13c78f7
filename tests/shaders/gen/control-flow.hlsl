// Lanes that leave loops and switches at different times and depths, with values that swap places.
// flags: -T cs_6_0
// dispatch: 2
// buffer 0: ~74
// buffer 1: 0*592
// agree 1: u32
StructuredBuffer<uint> seeds : register(t0);
struct Result { uint4 a, b; };
RWStructuredBuffer<Result> results : register(u1);

uint search(uint seed) {
    for (uint i = 0; i < 6; i++)
        for (uint j = 0; j < (seed >> i & 7); j++) {
            if ((seed >> (i + j) & 15) == 9) return 100 * i + j;
            if (j == i) continue;
            if (i + j > 8) break;
            seed += j;
        }
    return seed;
}

uint choose(uint seed) {
    uint sum = 0;
    do {
        switch (seed & 7) {
        case 0: sum += 1;
        case 5: sum *= 3; break;
        default: sum ^= seed;
        case 2: if (sum & 1) { seed >>= 1; continue; }
        case 3: sum += 7; break;
        case 6: return sum;
        }
        seed >>= 3;
    } while (seed > 9);
    return sum + seed;
}

[numthreads(37, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint seed = seeds[id], x = 1, y = 2, z = 3, last = 0;
    for (uint n = seed % 11; n > 0; n--) {
        last = x;
        uint first = x;
        x = y, y = z, z = first;
        if (n & 1) z = -z; else if (n & 2) y += seeds[n];
    }
    uint steps = 0, peak = 0;
    for (uint v = seed & 1023; v > 1 && steps < 40; steps++) {
        [branch] if (v & 1) { v = 3 * v + 1; peak = max(peak, v); } else { v = v >> 1 ^ (seeds[v & 15] & 1); }
    }
    if (seed % 5 == 0) return;
    results[id].a = uint4(x, y, z, last);
    results[id].b = uint4(steps, peak, search(seed), choose(seed));
}
