// Before HLSL 2021, a loop's variable outlives the loop, and a later loop may declare it again.
// flags: -T cs_6_0 -HV 2018
// buffer 0: 0*2
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 3 5
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < n[3]; i++) {}
    results[0] = i;
    for (int i = 0; i < n[5]; i++) {}
    results[1] = i;
}
