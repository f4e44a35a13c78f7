// The first triangle is cut by two planes, and the second is culled.
// flags: -T ps_6_0 -E ps
// stage: -T vs_6_0 -E vs
// target: 8x8
// draw: 6
// agree color: f32
#include "triangles.hlsli"
struct Varyings { float4 position : SV_Position; float2 clip : SV_ClipDistance; float cull : SV_CullDistance; float a : A; };

Varyings vs(uint vertex : SV_VertexID) {
    float4 p = corner(vertex);
    Varyings o = {p, float2(p.x + 0.55 * p.w, 0.3 * p.w - p.y), vertex < 3 ? vertex - 0.5 : -1, vertex};
    return o;
}

float4 ps(Varyings v) : SV_Target { return float4(v.clip, v.cull, v.a + 1); }
