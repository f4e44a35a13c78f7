// Overloads rank conversions: exact, promotion, change of class, and truncation last.
// flags: -T cs_6_2
// buffer 0: 0*7
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 1 2 3 2 5 4 12
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

int pick(int) { return 1; }
int pick(float) { return 2; }
int pick(float3) { return 3; }
int wide(int64_t) { return 4; }
int wide(float2) { return 6; }
int narrow(float) { return 5; }
int sum(int a, int b = 10) { return a + b; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = pick(n[0]);
    results[1] = pick((float)n[0]);
    results[2] = pick((float3)n[0]);
    results[3] = pick((half)n[0]);
    results[4] = narrow(n[0]);
    results[5] = wide(n[0]);
    results[6] = sum(n[2]);
}
