// The operands are the execution scope, the memory scope and the semantics.
// flags: -T cs_6_8
// check: OpControlBarrier %uint_2 %uint_2 %uint_264
// then: OpMemoryBarrier %uint_1 %uint_2120
// then: OpControlBarrier %uint_2 %uint_1 %uint_2376
// then: OpControlBarrier %uint_2 %uint_2 %uint_0
// then: OpMemoryBarrier %uint_2 %uint_2120
RWTexture2D<float> image;

[numthreads(2, 1, 1)]
void main() {
    GroupMemoryBarrierWithGroupSync();
    DeviceMemoryBarrier();
    AllMemoryBarrierWithGroupSync();
    Barrier(0, GROUP_SYNC);
    Barrier(image, GROUP_SCOPE);
}
