// A loop carries what its callees change, and not what they could change with other arguments.
// flags: -T cs_6_0
// count 3: OpPhi
// buffer 0: 3 0 0 0
// expect 0: 3 3 6 7
RWStructuredBuffer<uint> data;
static uint total = 0;

struct Counter {
    uint count, step;
    void advance(bool widens) {
        count += 1;
        total += count;
        if (widens) step *= 2;
    }
};

[numthreads(1, 1, 1)]
void main() {
    Counter counter = { 0, 7 };
    uint rounds = data[0];
    for (uint i = 0; i < rounds; i++) counter.advance(false);
    data[1] = counter.count;
    data[2] = total;
    data[3] = counter.step;
}
