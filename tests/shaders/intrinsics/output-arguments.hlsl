// An intrinsic writes its `out` arguments through conversions, swizzles and matrices.
// flags: -T cs_6_0 -DONE=1+id.x
// flags: -T cs_6_0 -DONE=1
// buffer 0: 0*14
#define RESULT float
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = ONE;
    float4 v = 0; int whole; float2x2 m;
    put(modf(one * -2.75, whole)); put(whole); // expect 0: f32 -0.75 -2
    put(frexp(one * float2(24, 0.25), v.wx)); put(v); // expect 0: f32 0.75 0.5 -1 0 0 5
    sincos(one - 1, v.y, v.z); put(round(v.yz)); // expect 0: f32 0 1
    put(modf(one * float2x2(1.5, 2.25, 3, 4.5), m)[1]); put(m[0]); // expect 0: f32 0 0.5 1 2
}
