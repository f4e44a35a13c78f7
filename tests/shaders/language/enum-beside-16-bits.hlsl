// An enum takes on a narrower operand's type, and `-WX` has nothing to say to that.
// flags: -T cs_6_2 -enable-16bit-types -WX
// buffer 0: i32 65535 0 0
// expect 0: i32 65535 2 3
RWStructuredBuffer<int> results;
enum Step { Three = 3 };

[numthreads(1, 1, 1)]
void main() {
    uint16_t small = (uint16_t)results[0];
    results[1] = small + Three;
    small &= Three;
    results[2] = small;
}
