// flags: -T ps_6_0 -E ps
// stage: -T vs_6_0 -E vs
// target: 8x8
// samples: 4
// draw: 6
// agree color: f32
#include "triangles.hlsli"
struct Varyings { float4 position : SV_Position; sample float a : A; sample noperspective float b : B; };

Varyings vs(uint vertex : SV_VertexID) {
    Varyings o = {corner(vertex), 3 * corner(vertex + 1).xy};
    return o;
}

// Each sample has a weight of its own, so that the average shows which got what.
float4 ps(Varyings v, uint index : SV_SampleIndex) : SV_Target { return float4(v.a, v.b, v.position.xy) * (1 + 3 * index); }
