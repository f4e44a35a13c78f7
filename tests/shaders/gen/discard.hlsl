// Discarded pixels and helper lanes write neither targets nor storage, whether `discard` kills or demotes.
// flags: -T ps_6_0 -E ps
// flags: -T ps_6_0 -E ps -fspv-target-env=vulkan1.3
// stage: -T vs_6_0 -E vs
// target: 8x8
// draw: 6
// buffer 0: 0*65
// rwtexture 1[0] r32f 8x8: 0
// rwtexture 1[1] r32f 8x8: 0
// agree 0: u32
// agree 1[0]: f32
// agree 1[1]: f32
// agree color: f32
// agree depth: f32
#include "triangles.hlsli"
RWStructuredBuffer<uint> counts : register(u0);
RWTexture2D<float> images[2] : register(u1);

float4 vs(uint vertex : SV_VertexID) : SV_Position { return corner(vertex); }

float4 ps(float4 position : SV_Position, out float depth : SV_Depth) : SV_Target {
    uint2 pixel = position.xy;
    InterlockedAdd(counts[64], 1);
    clip(int(pixel.x + pixel.y) % 5 - 1);
    for (uint step = 0; step < pixel.y; step++) {
        counts[8 * pixel.y + pixel.x] += 1;
        if (step == pixel.x + 3) {
            counts[8 * pixel.y + pixel.x] += 100;
            discard;
        }
    }
    images[NonUniformResourceIndex(pixel.x & 1)][pixel] = position.z;
    depth = position.z * position.z;
    return float4(pixel, 1, 2);
}
