// Swizzles of scalars, vectors and matrices, read and written.
// flags: -T cs_6_2
// buffer 0: 0*7
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 3 1 2 2 9 8 3
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int4 v = n[0].xxxx;
    v.zx = int2(n[1], n[3]);
    v.ga = n[2];
    int2x3 m = { 1, 2, 3, 4, 5, 6 };
    m._m00_m12 = int2(n[9], n[8]);
    results[0] = v.x;
    results[1] = v.z;
    results[2] = v.y;
    results[3] = v.wzyx.x;
    results[4] = m._11;
    results[5] = m[1].z;
    results[6] = m._13_21.x;
}
