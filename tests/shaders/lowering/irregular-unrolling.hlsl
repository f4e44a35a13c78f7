// A loop that may be left early keeps its hint for the driver, unless a resource must be chosen by its counter.
// flags: -T cs_6_0
// count 1: OpLoopMerge * Unroll
// buffer 0: 5 0 7 9
// buffer 1: 1
// buffer 2: 2
// expect 0: 21 0 7 9
// expect 1: 22
// expect 2: 2
RWStructuredBuffer<uint> data, first, second;

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    [unroll] for (int i = 0; i < 4; i++) {
        if (data[i] == 0) continue;
        sum += data[i];
    }
    data[0] = sum;
    RWStructuredBuffer<uint> targets[2] = { first, second };
    [unroll] for (int j = 0; j < 2; j++) {
        if (data[j] == 0) break;
        targets[j][0] += sum;
    }
}
