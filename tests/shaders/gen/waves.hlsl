// Each wave operation is checked against a loop over shared memory, so the result is the same at any width.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1
// buffer 0: ~48
// buffer 1: 9*48
// expect 1: 0*48
StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint> faults : register(u1);

bool takes_part(uint value) { return value % 3 != 0; }

[numthreads(48, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint own = values[id], lane = WaveGetLaneIndex(), base = id - lane;
    faults[id] = 0;
    if (!takes_part(own)) return;
    uint sum = 0, below = 0, product = 1, mask = 0, first = 99, last = 0, odd = 0, odd_below = 0, all_bits = ~0u;
    int least = 0x7FFFFFFF;
    uint64_t wide = 0;
    float halves = 0;
    for (uint other = 0; other < WaveGetLaneCount(); other++) {
        uint value = values[base + other];
        if (!takes_part(value)) continue;
        sum += value, wide += value, mask |= 1u << other, odd += value & 1, all_bits &= value | 0xF0F0;
        first = min(first, other), last = other, least = min(least, int(value));
        if (other < lane) below += value, product *= value | 1, odd_below += value & 1, halves += 0.5 * (value & 7);
    }
    bool checks[] = {
        WaveActiveSum(own) == sum, WavePrefixSum(own) == below, WavePrefixProduct(own | 1) == product,
        WaveActiveBallot(true).x == mask, WaveIsFirstLane() == (lane == first), WaveActiveMin(int(own)) == least,
        WaveReadLaneFirst(own) == values[base + first], WaveReadLaneAt(own, lane & 1 ? first : last) == values[base + (lane & 1 ? first : last)],
        WaveActiveCountBits(own & 1) == odd, WavePrefixCountBits(own & 1) == odd_below, WaveActiveSum(uint64_t(own)) == wide,
        WaveActiveAnyTrue(own & 1) == (odd > 0), WaveActiveAllTrue(own & 1) == (odd == countbits(mask)), WaveActiveAllEqual(base),
        WaveActiveAllEqual(own) == (first == last), WaveActiveBitAnd(own | 0xF0F0) == all_bits, WavePrefixSum(0.5 * (own & 7)) == halves,
    };
    for (uint check = 0; check < 17; check++) faults[id] |= uint(!checks[check]) << check;
}
