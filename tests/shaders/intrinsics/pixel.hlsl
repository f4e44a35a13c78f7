// Derivatives, implicit levels, evaluating an input elsewhere, and `clip`.
// flags: -T ps_6_0 -E pixel
// stage: -T vs_6_0 -E vertex
// target: 2x2
// texture 0 r32f 4x4 mips=2: f32 1*16 2*4
// sampler 1:
// expect color: f32 0.5 2 0.125 1 0 0 0 0 0.5 2 0.125 1 0 0 0 0
Texture2D<float> image;
SamplerState nearest;

float4 vertex(uint id : SV_VertexID, out float2 uv : UV) : SV_Position {
    uv = float2(id & 1, id >> 1) * 2;
    return float4(uv * 2 - 1, 0, 1);
}

float4 pixel(float4 position : SV_Position, float2 uv : UV) : SV_Target {
    float4 color = float4(ddx(uv.x), image.Sample(nearest, uv), EvaluateAttributeSnapped(uv, int2(-4, 0)).x, !IsHelperLane());
    clip(float2(1, 0.5 - uv.x));
    return color;
}
