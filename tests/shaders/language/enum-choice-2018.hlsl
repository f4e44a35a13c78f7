// Before HLSL 2021, a vector chooses between two enums component by component.
// flags: -T cs_6_2 -HV 2018
// buffer 0: i32 0 1
// expect 0: i32 4 3
RWStructuredBuffer<int> results;
enum Side { Left = 3, Right };

[numthreads(1, 1, 1)]
void main() {
    int2 sides = int2(results[0], results[1]) > 0 ? Left : Right;
    results[0] = sides.x;
    results[1] = sides.y;
}
