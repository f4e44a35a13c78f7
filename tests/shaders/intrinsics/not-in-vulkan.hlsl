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

//! not-in-vulkan.hlsl:9:18: error[E0404]: `WaveGetLaneCount` needs `-fspv-target-env=vulkan1.1` or later
//!    ,-[not-in-vulkan.hlsl:9:18]
//!  9 |     uint local = WaveGetLaneCount();
//!    :                  ^^^^^^^^^^^^^^^^^^
//!    `----
//! not-in-vulkan.hlsl:10:5: error[E0401]: `InterlockedAdd` works on `groupshared` memory and on resources, not on local or static variables
//!     ,-[not-in-vulkan.hlsl:10:5]
//!  10 |     InterlockedAdd(local, 1);
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! not-in-vulkan.hlsl:11:5: error[E0401]: `InterlockedOr` needs a whole scalar: not a bit-field or a component of a texel
//!     ,-[not-in-vulkan.hlsl:11:5]
//!  11 |     InterlockedOr(pairs[uint2(0, 0)].x, GetRenderTargetSampleCount());
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! not-in-vulkan.hlsl:12:5: error[E0001]: `abort` is not supported: Vulkan has no equivalent
//!     ,-[not-in-vulkan.hlsl:12:5]
//!  12 |     abort();
//!     :     ^^^^^^^
//!     `----
