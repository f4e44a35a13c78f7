// flags: -T cs_6_0
// rwtexture 0 r32u 1x1: 5
// buffer 1: 2 0 0 0
// expect 1: 2 5 6 24
globallycoherent RWTexture2D<uint> image : register(u0);
RWStructuredBuffer<uint> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
    const uint2 at = 0;
    results[1] = image[at];
    image[at] += 1;
    results[2] = image[at];
    for (uint i = 0; i < results[0]; i++) image[at] *= 2;
    results[3] = image[at];
}
