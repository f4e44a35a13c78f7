// flags: -T cs_6_0
// buffer 0: 0xFFFF0000 0
// buffer 1: 0*4
// expect 0: 0xFFFF0F35 0x1D
// expect 1: i32 -3 5 15 0x9
struct Bits { uint low : 4; uint middle : 4; uint high : 4; int negative : 5; };
RWStructuredBuffer<Bits> stored;
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() {
    results[1] = stored[0].low = 21;
    stored[0].middle += 3;
    stored[0].high--;
    stored[0].negative = -3;
    results[0] = stored[0].negative;
    results[2] = stored[0].high;
    Bits listed = { 1, 25, 3, 4 };
    results[3] = listed.middle;
}
