// The usual conversions, division toward zero, masked shift counts and compound assignment.
// flags: -T cs_6_2
// buffer 0: 0*10
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 -2 -1 0 2 2 4 -4 3 7 -2
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

[numthreads(1, 1, 1)]
void main() {
    int seven = n[7];
    results[0] = -seven / 3;
    results[1] = -seven % 3;
    results[2] = -n[1] < 1u;
    results[3] = (n[1] > 0) + (n[2] > 0);
    results[4] = n[1] << (n[1] + 32);
    int scaled = n[9];
    scaled *= 0.5;
    results[5] = scaled;
    results[6] = -n[8] >> 1;
    int step = n[2];
    results[7] = ++step;
    results[8] = step++ + 4;
    results[9] = ~(n[1] > 0);
}
