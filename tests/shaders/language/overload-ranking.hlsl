// A call goes to the overload that DXC picks, also where each overload needs a conversion.
// flags: -T cs_6_2 -w
// buffer 0: 0*13
// expect 0: i32 0 1 1 2 2 1 2 1 1 2 1 2 1
RWStructuredBuffer<int> results;

int flagOrFloat(bool) { return 1; }
int flagOrFloat(float) { return 2; }
int narrowOrUnsigned(int) { return 1; }
int narrowOrUnsigned(uint64_t) { return 2; }
int floatOrHalf(float) { return 1; }
int floatOrHalf(half) { return 2; }
int integerOrLeast(int) { return 1; }
int integerOrLeast(min16float) { return 2; }
int pair(uint, float) { return 1; }
int pair(float, float) { return 2; }
int sign_(int) { return 1; }
int sign_(uint) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    int i = results[0];
    uint u = i;
    half h = i;
    // Down from the common type is milder than up to it.
    results[1] = flagOrFloat(i);
    results[2] = flagOrFloat(3);
    results[3] = flagOrFloat(h);
    results[4] = narrowOrUnsigned((int64_t)i);
    results[5] = integerOrLeast(2.5);
    results[6] = pair(0.5, 0.5);
    // A 32-bit `half` lasts only beside a literal or a `bool`.
    results[7] = floatOrHalf(i);
    results[8] = floatOrHalf(h * i);
    results[9] = floatOrHalf(h * 2);
    // A shifted literal is unsigned only if the count is a `uint`.
    results[10] = sign_(1 << (uint64_t)u);
    results[11] = sign_(1 << u);
    results[12] = sign_(1 << (min16uint)u);
}
