// Variables that share a location keep their values.
// flags: -T vs_6_6 -E vs_small -pack-optimized
// stage: -T ps_6_6 -E ps_small -pack-optimized
// target: 1x2
// check: %out_var_B Component 1
// check-not: Location 2
// expect color: f32 1 3 6 7
#include "half.h"

struct Small { float a : A; float2 b : B; float3 c : C; float d : D; };

float4 vs_small(uint id : SV_VertexID, out Small small) : SV_Position {
    Small values = { 1, 2, 3, 4, 5, 6, 7 };
    small = values;
    return corner(id);
}

float4 ps_small(Small small) : SV_Target { return float4(small.a, small.b.y, small.c.z, small.d); }
