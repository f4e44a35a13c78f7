// Texels are read, written in part and changed atomically, also through a parameter.
// flags: -T cs_6_0
// buffer 0: 0*4
#define RESULT uint
#include "put.hlsli"

// rwtexture 1 rgba32f 2x1: f32 1 2 3 4 5 6 7 8
// expect 1: f32 2 4 6 8 5 20 7 40
RWTexture2D<float4> colors : register(u1);
RWBuffer<uint> counts : register(u2); // rwtexels 2 r32u: 0 7

uint bump(RWBuffer<uint> target, uint index) {
    uint old;
    InterlockedAdd(target[index], 3, old);
    return old;
}

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = 1 + id.x;
    colors[uint2(one, 0)].yw = float2(20, 40); colors[uint2(0, 0)] *= 2;
    put(bump(counts, one)); put(bump(counts, one)); // expect 0: 7 10
    uint length; counts.GetDimensions(length); put(length); put(counts.Load(1)); // expect 0: 2 13
}
