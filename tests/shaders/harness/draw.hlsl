// A triangle that covers the target, with a value interpolated across it.
// flags: -T ps_6_0 -E pixel
// stage: -T vs_6_0 -E vertex
// target: 2x1
// attribute 0: f32 -1 -1 0 1  3 -1 0 1  -1 3 0 1
// expect color: f32 -0.5 0.5 0 1  0.5 1.5 0 1
struct Varying {
    float4 position : SV_Position;
    float x : X;
};

Varying vertex(float4 position : POSITION) {
    Varying result = { position, position.x };
    return result;
}

float4 pixel(Varying input) : SV_Target { return float4(input.x, input.position.x, 0, 1); }
