// An enum takes on the type of the operand beside it, whatever its underlying type, and a unary operator keeps it an enum.
// flags: -T cs_6_2 -w
// flags: -T cs_6_2 -w -HV 2018
// buffer 0: i32 -4 0*8
// expect 0: i32 -4 1 -2 -1 -4 -2 -4 1 -3
RWStructuredBuffer<int> results;

enum Count : uint { One = 1, Two };
Count others(Count count) { return ~count; }

[numthreads(1, 1, 1)]
void main() {
    int minusFour = results[0], quotient = minusFour;
    results[1] = minusFour < One;
    results[2] = minusFour / Two;
    results[3] = (float)(One - 2);
    results[4] = min(minusFour, One);
    quotient /= Two;
    results[5] = quotient;
    results[6] = (float)(minusFour < 0 ? minusFour : One);
    results[7] = -8 >> Two == -2;
    results[8] = others(Two);
}
