// A constant of zeros and ones picks components, and what it never picks keeps no resource in use.
// flags: -T cs_6_0
// buffer 0: f32 1 2 3 4  5 6 7 8  0*12
// buffer 1: f32 9
// expect 0: f32 1 2 3 4  5 6 7 8  1 6 7 4  5 2 7 4  3 4 4 1
// count 1: Binding
// count 2: OpDot
RWStructuredBuffer<float4> data : register(u0);
StructuredBuffer<float> unpicked : register(t1);

[numthreads(1, 1, 1)]
void main() {
    float4 a = data[0], b = data[1];
    float other = unpicked[0];
    data[2] = select(bool4(true, false, false, true), a, float4(other, b.yzw));
    data[3] = lerp(float4(other, a.yzw), b, float4(1, 0, 1, 0));
    data[4].x = dot(float4(a.xyz, other), float4(0, 0, 1, 0));
    data[4].y = dot(a, float4(1, 0, 1, 0));
    data[4].z = dot(a, float4(0, 2, 0, 0));
    data[4].w = dot(float2(1, 0), float2(a.x, other));
}
