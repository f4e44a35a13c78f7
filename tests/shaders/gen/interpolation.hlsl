// flags: -T ps_6_0 -E ps
// stage: -T vs_6_0 -E vs
// target: 8x8
// targets: 3
// draw: 6
// agree color: f32
// agree color1: f32
// agree color2: f32
#include "triangles.hlsli"
struct Varyings { float4 position : SV_Position; float2 a : A; noperspective float2 b : B; nointerpolation float c : C; };

Varyings vs(uint vertex : SV_VertexID) {
    Varyings o = {corner(vertex), corner(vertex + 1).xy, corner(vertex + 2).xy, vertex + 0.5};
    return o;
}

void ps(Varyings v, bool front : SV_IsFrontFace, uint primitive : SV_PrimitiveID,
        out float4 first : SV_Target0, out float4 second : SV_Target1, out float4 third : SV_Target2) {
    first = float4(v.a, v.b);
    second = v.position;
    third = float4(v.c + (front ? 10 : 20) + 100 * primitive, EvaluateAttributeSnapped(v.a, int2(-4, 6)), EvaluateAttributeSnapped(v.b, int2(3, -2)).x);
}
