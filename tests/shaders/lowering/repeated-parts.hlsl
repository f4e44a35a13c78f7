// Code that is walked again, because its array needs memory or its loop is unrolled after all, has its effects once.
// flags: -T cs_6_0
// flags: -T cs_6_0 -O0
// buffer 0: 2 3 0 0 0 0 0
// expect 0: 2 3 4 70 4 1 33
RWStructuredBuffer<uint> data;
static uint calls = 0;

uint pick(uint index, inout uint seen) {
    seen++;
    data[2]++;
    uint table[4] = { 10, 20, 30, 40 };
    if (index > 3) return 0;
    table[index] += calls++;
    return table[index] - (calls - 1);
}

uint spread(uint limit) {
    uint parts[3] = { 0, 0, 0 };
    data[5]++;
    [unroll] for (uint i = 0; i < 3; i++) {
        if (i == limit) break;
        parts[i] = 11;
    }
    return parts[0] + parts[1] + parts[2];
}

[numthreads(1, 1, 1)]
void main() {
    uint seen = 0, sum = 0;
    for (uint i = data[0]; i < 6; i++) sum += pick(i, seen);
    data[3] = sum;
    data[4] = seen;
    data[6] = spread(data[1]);
}
