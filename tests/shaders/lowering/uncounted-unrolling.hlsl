// A loop whose only way out depends on data stays a loop, whatever its hint and however its test is written.
// flags: -T cs_6_0
// count 1: OpLoopMerge
// buffer 0: 5 0 0 0
// expect 0: 5 9 5 7
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    uint sums[3] = { 0, 0, 0 }, n = 0;
    [unroll] for (;;) {
        sums[(n + data[0]) % 3] += n + 2;
        if (n++ > 0) {
            if (n == data[0]) break;
        }
    }
    data[1] = sums[0], data[2] = sums[1] + 1, data[3] = sums[2];
}
