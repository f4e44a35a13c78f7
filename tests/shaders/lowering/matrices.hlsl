// Indexing, swizzles and conversions of matrices, in locals and in both packing orders.
// flags: -T cs_6_0
// flags: -T cs_6_0 -fvk-use-scalar-layout -fspv-target-env=vulkan1.3
// buffer 0: f32 1 2 3 4  5 6 7 8
// buffer 0: i32 1 2 3 4  5 6 7 8
// buffer 1: 1 0*11
// expect 1: 1  2 7  4 7  3 2  43  1 20 10 4
// expect 0: f32 1 2 3 4  5 6 70 8
// expect 0: i32 1 30 3 40  5 6 7 8
struct Packed { column_major float2x2 a; row_major float2x2 b; column_major int2x2 c; row_major int2x2 d; };
RWStructuredBuffer<Packed> packed;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    int one = results[0];
    results[1] = packed[0].a[one][0];
    results[2] = packed[0].b[one][0];
    results[3] = packed[0].c[one].y;
    results[4] = packed[0].d._21;
    Packed copy = packed[0];
    results[5] = copy.c._m01;
    results[6] = copy.c[one][0];
    float3x3 wide = { 1, 2, 3, 42, 43, 44, 7, 8, 9 };
    results[7] = ((int2x2)wide)[one][one];
    int2x2 local = int2x2(1, 2, 3, 4);
    local._21_12 = int2(10, 20);
    int4 flat = (int4)local;
    for (int i = 0; i < 4; i++) results[8 + i] = flat[i];
    packed[0].c[one] = int2(30, 40);
    packed[0].b._21 *= 10;
}
