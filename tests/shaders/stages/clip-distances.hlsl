// The distances share one array, in the order of their indices.
// flags: -T vs_6_6 -E vs_clipped
// stage: -T ps_6_6 -E ps_clipped
// target: 2x2
// expect color: f32 0 0 0 0  1 0.5 3 0
#include "half.h"

float4 vs_clipped(uint id : SV_VertexID, out float last : SV_ClipDistance1, out float2 first : SV_ClipDistance0) : SV_Position {
    first = float2(1, corner(id).x / 4);
    last = 3;
    return corner(id);
}

float4 ps_clipped(float3 all : SV_ClipDistance0) : SV_Target { return float4(all, 0); }
