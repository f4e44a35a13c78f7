// Lists and casts flatten whatever they are given.
// flags: -T cs_6_2
// buffer 0: 0*8
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 3 1 4 6 7 7 2 5
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

struct Pair { int2 a; float b; };
struct Three { int x[3]; };
static const int table[] = { 1, int2(2, 3), 4.5 };

[numthreads(1, 1, 1)]
void main() {
    Pair pairs[] = { n[1], n[2], n[3], int3(n[4], n[5], n[6]) };
    Three three = (Three)pairs[1];
    Pair filled = (Pair)n[7];
    int2x2 square = { pairs[0].a, three.x[1], 0 };
    results[0] = pairs[0].b;
    results[1] = pairs[0].a.x;
    results[2] = table[n[3]];
    results[3] = three.x[2];
    results[4] = filled.a.y;
    results[5] = filled.b;
    results[6] = square[0][1];
    results[7] = square._21;
}
