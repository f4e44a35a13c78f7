// flags: -T cs_6_0
// fails
RWTexture2D<uint2> pairs;

void unreached() { abort(); }

[numthreads(1, 1, 1)]
void main() {
    uint local = WaveGetLaneCount();
    InterlockedAdd(local, 1);
    InterlockedOr(pairs[uint2(0, 0)].x, GetRenderTargetSampleCount());
    abort();
}
