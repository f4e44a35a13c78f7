// An input is evaluated again in a function that has a copy of it.
// flags: -T ps_6_6 -E ps_snapped
// stage: -T vs_6_6 -E vs_slope
// target: 2x2
// expect color: f32 -0.5 -0.25 -0.5 0
#include "half.h"

struct Slope { float2 at : AT; };

float4 vs_slope(uint id : SV_VertexID, out Slope slope) : SV_Position {
    slope.at = corner(id).xy / 4;
    return corner(id);
}

float2 shifted(Slope slope) { return EvaluateAttributeSnapped(slope.at, int2(4, 0)); }

float4 ps_snapped(Slope slope) : SV_Target { return float4(slope.at.x, shifted(slope), 0); }
