// Hazards are followed through calls, and shown with what varies.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.1
RWStructuredBuffer<uint> buffers[8];

void synchronize() { GroupMemoryBarrierWithGroupSync(); }
void mark(uint which) { buffers[which][0] = 1; }
uint halve(uint x) { return x / 2; }

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (halve(lane) == 0) synchronize();
    mark(lane);
    uint total;
    for (uint i = 0; i < 4; i++) total += i;
    buffers[0][1] = total;
}

//! through-calls.hlsl:5:22: warning[W0804]: not every invocation of the group may reach this barrier
//!    ,-[through-calls.hlsl:5:22]
//!  5 | void synchronize() { GroupMemoryBarrierWithGroupSync(); }
//!    :                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!    `----
//!     ,-[through-calls.hlsl:11:9]
//!  11 |     if (halve(lane) == 0) synchronize();
//!     :         ^^^^^^^^|^^^^^^^
//!     :                 `-- this differs between invocations
//!     `----
//!   help: move the barrier out of the branch, and do not return before it
//! through-calls.hlsl:6:33: warning[W0806]: this resource index may differ between invocations
//!    ,-[through-calls.hlsl:6:33]
//!  6 | void mark(uint which) { buffers[which][0] = 1; }
//!    :                                 ^^^^^
//!    `----
//!     ,-[through-calls.hlsl:12:10]
//!  12 |     mark(lane);
//!     :          ^^|^
//!     :            `-- this differs between invocations
//!     `----
//!   help: wrap it in `NonUniformResourceIndex(...)`
//! through-calls.hlsl:14:34: warning[W0801]: `total` is read before anything is written to it
//!     ,-[through-calls.hlsl:14:34]
//!  14 |     for (uint i = 0; i < 4; i++) total += i;
//!     :                                  ^^^^^
//!     `----
//!     ,-[through-calls.hlsl:13:10]
//!  13 |     uint total;
//!     :          ^^|^^
//!     :            `-- declared here without a value
//!     `----
