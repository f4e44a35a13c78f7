// Lanes may choose different elements of an array of descriptors, where no index could be marked as non-uniform.
// flags: -T cs_6_0
// buffer 0[0]: 10 11 12 13
// buffer 0[1]: 20 21 22 23
// buffer 1: 0*4
// expect 1: 10 21 12 23
// check-not: NonUniform
RWStructuredBuffer<uint> sources[2] : register(u0);
RWStructuredBuffer<uint> result : register(u1);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    RWStructuredBuffer<uint> source = sources[0];
    if (i & 1) source = sources[1];
    result[i] = source[i];
}
