// Before HLSL 202x, a literal is computed with 64 bits and takes the type of its context.
// flags: -T cs_6_2
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 1 1 5 2 4 6
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

int kind(int) { return 1; }
int kind(uint) { return 2; }
int kind(int64_t) { return 3; }
int kind(float) { return 4; }
int kind(double) { return 5; }
int kind(uint64_t) { return 6; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = (1 << 40) >> 40;
    results[1] = 0.1 + (double)n[0] == 0.1l;
    results[2] = kind(0.5 * (double)n[1]);
    results[3] = kind(1u);
    results[4] = kind(1.0f);
    results[5] = kind(1ull);
}
