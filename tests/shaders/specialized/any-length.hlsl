// A parameter without a length takes a copy of any array, and a length is the same number in a type as in code.
// flags: -T cs_6_0
// check-not: SRem
// check: OpSpecConstantOp %uint BitwiseAnd
// spec 0: i32 33
// buffer 0: 0*7
// expect 0: 8 3 2 4 5 3 6
[[vk::constant_id(0)]] const int given = 2;
static const uint same = given;
RWStructuredBuffer<uint> results;

[noinline] uint bumped(uint values[], uint index) { return ++values[index]; }
uint handedOn(uint values[]) { return bumped(values, 1); }
uint first(RWStructuredBuffer<uint> buffers[]) { return buffers[0][3]; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    uint sevens[given] = (uint[same])7, fixed[3] = { 1, 2, 3 };
    results[0] = bumped(sevens, zero + 32);
    results[1] = handedOn(fixed);
    results[2] = fixed[1];

    uint shifted[2 << given], remainder[-(given + 1) % 3 + 6];
    results[3] = shifted.Length;
    results[4] = remainder.Length;
    shifted[3] = 3;
    remainder[4] = 2;
    results[5] = shifted[zero + 3];
    RWStructuredBuffer<uint> both[2] = { results, results };
    results[6] = first(both) + remainder[zero + 4];
}
