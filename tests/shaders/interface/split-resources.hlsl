// A struct of resources takes consecutive bindings, and an array's dimensions count as one.
// flags: -T cs_6_0
// buffer 0[0]: 1
// buffer 0[1]: 2
// buffer 0[2]: 3
// buffer 0[3]: 4
// buffer 4: 10
// buffer 5: 0
// buffer 6: 20
// buffer 7: 0
// expect 5: 23
// expect 7: 12
StructuredBuffer<uint> grid[2][2];
struct Pair { StructuredBuffer<uint> source; RWStructuredBuffer<uint> target; };
Pair pairs[2];

uint pick(StructuredBuffer<uint> row[2], uint column) { return row[column][0]; }

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 2; i++) pairs[i].target[0] = pairs[1 - i].source[0] + pick(grid[1 - i], i);
}
