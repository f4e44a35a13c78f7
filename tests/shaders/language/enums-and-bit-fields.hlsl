// Enumerators count on, and bit-fields wrap to their width.
// flags: -T cs_6_2
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 6 11 1 -3 4 2
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

enum Step { First = 5, Second, Third = First + Second };
enum class Mode : uint { Off, On };
struct Bits { uint low : 3; int middle : 3; Mode mode : 1; };

[numthreads(1, 1, 1)]
void main() {
    Bits bits = (Bits)0;
    bits.low = n[9];
    bits.middle = n[5];
    bits.mode = Mode::On;
    results[0] = Second;
    results[1] = Step::Third;
    results[2] = bits.low;
    results[3] = bits.middle;
    results[4] = sizeof(Bits);
    results[5] = bits.mode == Mode::On ? 2 : 0;
}
