// None of this is wrong, so nothing is said.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1 -Werror=uninitialized -Werror=unwritten-output -Werror=return-type -Werror=divergent-barrier -Werror=non-uniform-index
// check: OpControlBarrier
RWStructuredBuffer<uint> buffers[8];
struct Work { uint lane; uint table; };

void split(uint x, out uint low, out uint high) { low = x & 1; high = x >> 1; }
uint sign01(uint x) { if (x > 0) return 1; else return 0; }

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex, uint3 group : SV_GroupID) {
    if (group.x > 9) return;
    for (uint i = 0; i < lane; i++) {
        if (i == lane / 2) break;
        buffers[i & 7][0] = 1;
    }
    GroupMemoryBarrierWithGroupSync();
    uint low, high, previous, count, stride;
    split(lane, low, high);
    buffers[0].GetDimensions(count, stride);
    for (uint j = 0; j < count; j++) {
        if (j > 0) buffers[group.x][j] = previous;
        previous = low + high + sign01(j);
    }
    Work work = { lane, group.y };
    buffers[work.table][0] = work.lane;
    buffers[WaveReadLaneFirst(lane)][1] = stride;
    buffers[NonUniformResourceIndex(lane)][2] = 1;
}
