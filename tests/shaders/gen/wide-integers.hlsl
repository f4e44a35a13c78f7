// The hardware has no 64-bit integers.
// flags: -T cs_6_0
// buffer 0: u64 ~64
// buffer 1: 0*1024
// agree 1: u64
StructuredBuffer<uint64_t2> inputs : register(t0);
RWStructuredBuffer<uint64_t4> results : register(u1);

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint64_t a = inputs[id].x, b = inputs[id].y >> 2 * id | 1;
    int64_t x = a, y = int64_t(inputs[id].y) >> 2 * id | 1;
    results[4 * id + 0] = uint64_t4(a + b, a - b, a * b, -x * 12);
    results[4 * id + 1] = uint64_t4(a / b, a % b, x / y, abs(x) % abs(y));
    results[4 * id + 2] = uint64_t4(a << 2 * id, a >> (2 * id + 1), min(x, y), max(a, b) ^ (x < y));
    results[4 * id + 3] = uint64_t4(asuint(float(b)), asuint(float(y)), int64_t(float(y) * 0.25), int(a));
}
