// Counts the samples that fall into each of four bins.
StructuredBuffer<uint> samples;
RWStructuredBuffer<uint> counts;

[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    counts[i] = 0;
    DeviceMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[samples[i] % 4], 1);
}
