// Component-wise arithmetic.
// flags: -T cs_6_0 -DONE=1+id.x
// flags: -T cs_6_0 -DONE=1
// buffer 0: 0*52
#define RESULT float
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = ONE;
    put(abs(one * float2(-2, 3))); // expect 0: f32 2 3
    put(sign(one * float3(-2, 0, 5))); // expect 0: f32 -1 0 1
    put(sign(uint2(0, 0x80000000) * uint(one))); // expect 0: f32 0 1
    put(round(one * float4(0.5, 1.5, 2.5, -1.5))); // expect 0: f32 0 2 2 -2
    put(frac(one * float2(1.25, -1.25))); // expect 0: f32 0.25 0.75
    put(fmod(one * float2(-5.5, 5.5), float2(2, -2))); // expect 0: f32 -1.5 1.5
    put(saturate(one * float3(-1, 0.5, 2))); // expect 0: f32 0 0.5 1
    put(clamp(int(one) * int2(-9, 9), -3, 4)); // expect 0: f32 -3 4
    put(min(uint(one), 0xffffffff)); // expect 0: f32 1
    put(max(int(one), -1)); // expect 0: f32 1
    put(mad(int(one) * 3, 4, -20)); // expect 0: f32 -8
    put(step(one * 2, float3(1, 2, 3))); // expect 0: f32 0 1 1
    put(smoothstep(0, 4, one * 2)); // expect 0: f32 0.5
    put(lerp(2, 10, one * 0.25)); // expect 0: f32 4
    put(rcp(one * 4)); // expect 0: f32 0.25
    put(ldexp(3, one * 2)); // expect 0: f32 12
    put(round(log10(one * 1000))); // expect 0: f32 3
    put(round(lit(one * 0.5, 0.5, 3) * 8)); // expect 0: f32 8 4 1 8
    put(lit(-one, 0.5, 3)); // expect 0: f32 1 0 0 1
    put(dst(one * float4(1, 2, 3, 4), float4(5, 6, 7, 8))); // expect 0: f32 1 12 3 8
    put(D3DCOLORtoUBYTE4(one * float4(1, 0.2, 0, 0.6))); // expect 0: f32 0 51 255 153
    put(isfinite(float2(one, asfloat(0x7f800000 * uint(one))))); // expect 0: f32 1 0
    put(isnormal(asfloat(uint3(1, 0x00800000, 0x7fc00000) * uint(one)))); // expect 0: f32 0 1 0
}
