// Products of every shape, for floats and for integers, which SPIR-V has no matrices of.
// flags: -T cs_6_0 -DONE=1+id.x
// flags: -T cs_6_0 -DONE=1
// buffer 0: 0*38
#define RESULT float
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = ONE;
    float2x3 a = one * float2x3(1, 2, 3, 4, 5, 6); int2x3 i = a;
    put(mul(a, float3(1, 10, 100))); // expect 0: f32 321 654
    put(mul(i, int3(1, 10, 100))); // expect 0: f32 321 654
    put(mul(float2(1, 10), a)); // expect 0: f32 41 52 63
    put(mul(int2(1, 10), i)); // expect 0: f32 41 52 63
    put(mul(a, transpose(a))[1]); // expect 0: f32 32 77
    put(mul(transpose(i), i)[2]); // expect 0: f32 27 36 45
    put(mul(float2x1(one, 2), float1x3(3, 4, 5))[1]); // expect 0: f32 6 8 10
    put(mul(float1x2(one, 2), a)[0]); // expect 0: f32 9 12 15
    put(mul(a, float3x1(1, 1, 1))._m00_m10); // expect 0: f32 6 15
    put(mul(a[0], a[1])); put(dot(i[0], i[1])); put(mul(2, a)[1]); // expect 0: f32 32 32 8 10 12
    put(determinant((float2x2)a)); // expect 0: f32 -3
    put(cross(a[0], a[1])); // expect 0: f32 -3 6 -3
    put(reflect(one * float2(1, -1), float2(0, 1))); // expect 0: f32 1 1
    put(all(i)); put(all(i - 5)); put(any(i > 5)); put(any(i > 6)); // expect 0: f32 1 0 1 0
}
