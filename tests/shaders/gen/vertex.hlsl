// Attributes, pushed constants and uniforms, vertex numbers, and more outputs than one message holds.
// flags: -T ps_6_0 -E ps
// stage: -T vs_6_0 -E vs
// target: 8x8
// draw: 12 2 3 5
// attribute 0: f32 ~60
// attribute 1: f32 ~60<1
// uniform 0: f32 ~64
// push: f32 0.5 0.25
// agree color: f32
// agree depth: f32
#include "triangles.hlsli"
cbuffer Scene { float4x4 m; float4 table[12]; };
struct Pushed { float2 scale; };
[[vk::push_constant]] Pushed pushed;
struct Varyings { float4 position : SV_Position; float4 a : A; float3 b : B; float2x2 c : C; nointerpolation uint2 d : D; };

Varyings vs(float4 p : P, float2 q : Q, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Varyings o = {corner(vertex), mul(m, p), table[vertex % 12].xyz, float2x2(q, q.yx * pushed.scale), uint2(vertex, instance)};
    o.position.xy *= vertex < 9 ? 1 : instance & 1 ? 0.5 : 0.25;
    return o;
}

float4 ps(Varyings v) : SV_Target { return v.a + float4(v.b, table[3].y) + float4(v.c) + v.d.xyxy; }
