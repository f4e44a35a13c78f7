// flags: -T cs_6_9 -fspv-target-env=vulkan1.1
// buffer 0: 0*15
// expect 0: 6 10 14 18 22  2 3 4 5 6  2 2 3 2 3
RWStructuredBuffer<vector<uint, 5> > results;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    vector<uint, 5> own = vector<uint, 5>(0, 1, 2, 3, 4) + lane;
    vector<uint, 5> sum = WaveActiveSum(own), third = WaveReadLaneAt(own, 2);
    if (lane != 0) return;
    results[0] = sum;
    results[1] = third;
    results[2] = countbits(sum);
}
