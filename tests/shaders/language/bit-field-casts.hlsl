// A cast from one scalar fills whole words of bit-fields, and a cast to one gives the whole first word.
// flags: -T cs_6_2
// buffer 0: i32 2475 0*9
// expect 0: i32 2475 11 10 -7 2475 2507 1 2 33 33
RWStructuredBuffer<int> results;

struct Nibbles { uint low : 4; uint middle : 4; uint high : 4; uint whole; };
struct Signed { int low : 8; int high : 4; };
struct Outer { Nibbles both[2]; float number; };
static const Outer constant = (Outer)0x21;

[numthreads(1, 1, 1)]
void main() {
    Nibbles nibbles = (Nibbles)results[0];
    results[1] = nibbles.low;
    results[2] = nibbles.middle;
    results[3] = ((Signed)results[0]).high;
    results[4] = nibbles.whole;
    nibbles.middle = 12;
    results[5] = (uint)nibbles;
    results[6] = constant.both[1].low;
    results[7] = constant.both[1].middle;
    results[8] = constant.number;
    results[9] = (uint)constant;
}
