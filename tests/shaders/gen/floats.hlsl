// flags: -T cs_6_2 -enable-16bit-types
// buffer 0: f32 ~160
// uniform 1: f32 ~16
// buffer 2: 0*1600
// agree 2: f32
// buffer 3: 0*160
// agree 3: f16
StructuredBuffer<float4> inputs : register(t0);
cbuffer Shared : register(b1) { float4x4 m; };
RWStructuredBuffer<float4> results : register(u2);
RWStructuredBuffer<half4> halves : register(u3);

[numthreads(5, 4, 2)]
void main(uint id : SV_GroupIndex) {
    float4 v = inputs[id];
    results[10 * id + 0] = mul(m, v) - mul(v, m) * m[1][2];
    results[10 * id + 1] = float4(asin(v.x / 2), acos(v.y / 2), atan(v.z * 3), atan2(v.x, v.w));
    results[10 * id + 2] = float4(sinh(v.x), cosh(v.y), tanh(v.z), tan(v.w / 2));
    results[10 * id + 3] = float4(pow(abs(v.x), v.y), exp(v.z), log(abs(v.w)), rsqrt(m[0][0] * m[0][0] + 1));
    results[10 * id + 4] = float4(floor(v.x), ceil(-v.y), round(v.z), trunc(v.w)) + frac(v);
    results[10 * id + 5] = float4(refract(normalize(v.xyz), normalize(m[0].xyz), 0.8), determinant(m));
    results[10 * id + 6] = lerp(v, m[2], saturate(v.wzyx * v + 0.25)) + smoothstep(-1, 1, v) + step(v, m[3]);
    results[10 * id + 7] = select(v > m[1], -v, abs(v.yzwx)) + sign(v) + fmod(v, 0.75);
    results[10 * id + 8] = float4(int(v.x * 99), uint(abs(v.y) * 99), f16tof32(f32tof16(0.5 * id)), ldexp(v.z, 3));
    results[10 * id + 9] = float4(cross(v.xyz, m[1].xyz), mad(m[0][1], m[0][2], m[0][3]));
    half4 h = half4(v);
    halves[2 * id] = h * h.yzwx + half4(m[0]);
    halves[2 * id + 1] = half4(sqrt(abs(h.x)), h.y < h.z ? h.w : -h.x, max(h.x, h.y), half(id));
}
