// `out` and `inout` copy in and out, converting on the way.
// flags: -T cs_6_2
// buffer 0: 0*4
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 2 1 2 5
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

void swap(inout int a, inout int b) { int old = a; a = b; b = old; }
void halve(inout float x) { x /= 2; }
int next() { static int count = n[4]; return count++; }

[numthreads(1, 1, 1)]
void main() {
    int2 pair = int2(n[1], n[2]);
    swap(pair.x, pair.y);
    int five = n[5];
    halve(five);
    next();
    results[0] = pair.x;
    results[1] = pair.y;
    results[2] = five;
    results[3] = next();
}
