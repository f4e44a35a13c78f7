// flags: -T cs_6_9
// flags: -T cs_6_9 -fspv-debug=vulkan-with-source
// buffer 0: f32 1 -2 3 -4 5 -6 7 -8  0*64
// expect 0: f32 _*8
// expect 0: f32 1 0 3 0 5 0 7 0
// expect 0: f32 4 -2 8 -6 12 -10 16 -14
// expect 0: f32 1 2 3 4 5 6 7 8
// expect 0: f32 1 9 3 9 5 9 7 9
// expect 0: f32 1 -2 3 -4 0 1 1 -2
// expect 0: f32 2 4 6 0 2 4 6 0
// expect 0: f32 0.5 0 0.5 0 0.5 0 0.5 0
// expect 0: f32 204 -4 1 0 5 -6 32 1
typedef vector<float, 8> float8;
RWStructuredBuffer<float8> data;

template <typename T> void bump(inout T value) { value++; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    float8 v = data[0];
    data[1] = max(v, 0);
    data[2] = v;
    bump(data[2]);
    data[2] *= 2;
    data[3] = abs(-v);
    data[4] = select(v > 0, v, 9);
    data[5] = float8((float4)v, 0, 1, (float2)v);
    vector<uint, 8> words = abs(v);
    data[6] = (words << 1) & 7;
    float8 whole;
    data[7] = modf(abs(v) / 2, whole);

    vector<int, 5> cut = (vector<int, 5>)v;
    float2x4 rows = (float2x4)v;
    float8 last = { dot(v, v), dot((vector<int, 8>)v, 1), any(v < -7), all(v > -8), cut[zero + 4], rows[1][1], sizeof(v), 0 };
    last[zero + 7] = whole[2];
    data[8] = last;
}
