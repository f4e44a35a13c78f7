// Since HLSL 2021, a loop's variable ends with the loop.
// flags: -T cs_6_2
// buffer 0: 0*1
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 9
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int i = n[9];
    for (int i = 0; i < n[3]; i++) {}
    results[0] = i;
}
