// In HLSL 202x, literals have the types that C gives them.
// flags: -T cs_6_2 -HV 202x
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 1 2 3 4 5 3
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
    results[0] = kind(1);
    results[1] = kind(0xFFFFFFFF);
    results[2] = kind(4294967295);
    results[3] = kind(1.0);
    results[4] = kind(1.0l);
    results[5] = kind(1l);
}
