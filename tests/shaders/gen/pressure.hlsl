// More values live through a divergent loop than there are registers.
// flags: -T cs_6_0
// buffer 0: ~2400
// agree 0: u32
RWStructuredBuffer<uint> data;

[numthreads(16, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint state[150];
    [unroll] for (uint i = 0; i < 150; i++) state[i] = data[16 * i + id];
    [loop] for (uint round = 0; round < id % 4; round++) {
        [unroll] for (uint j = 0; j < 150; j++) state[j] += state[(j + 67) % 150] >> round;
        if (state[0] % 5 == 0) break;
    }
    [unroll] for (uint k = 0; k < 150; k++) data[16 * k + id] = state[k];
}
