// Four lanes, which fit in a wave of any size, each keep their own result.
// flags: -T cs_6_7 -fspv-target-env=vulkan1.1 -fspv-extension=SPV_KHR_compute_shader_derivatives
// buffer 0: 0*52
RWStructuredBuffer<int> results;
static uint cursor;

void put(int value) { results[4 * cursor++ + WaveGetLaneIndex()] = value; }

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    int value = 2 * lane - 3;
    put(WaveActiveMin(value)); // expect 0: i32 -3*4
    put(WaveActiveMin(uint(value))); // expect 0: 1*4
    put(WavePrefixSum(value)); // expect 0: i32 0 -3 -4 -3
    put(WaveActiveProduct(int2x2(1, 1, value, 1))._m10); // expect 0: 9*4
    put(WaveActiveBallot(value > 0).x); // expect 0: 12*4
    put(WavePrefixCountBits(lane != 1)); // expect 0: 0 1 1 2
    put(WaveMultiPrefixCountBits(true, uint4(lane % 2 ? 10 : 5, 0, 0, 0))); // expect 0: 0 0 1 1
    put(WaveReadLaneAt(value, 3 - lane)); // expect 0: i32 3 1 -1 -3
    put(dot(int2(WaveActiveAllEqual(int2(7, value))), int2(1, 2))); // expect 0: 1*4
    put(WaveIsFirstLane()); // expect 0: 1 0 0 0
    put(QuadReadAcrossY(lane)); // expect 0: 2 3 0 1
    put(QuadReadLaneAt(value, results[4] + 1)); // expect 0: 1*4
    put(QuadAny(lane == 3) + 2 * QuadAll(lane != 3)); // expect 0: 1*4
}
