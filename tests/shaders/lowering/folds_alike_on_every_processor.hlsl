// Processors and math libraries differ in these, and those that run the compiler must not show in the module.
// flags: -T cs_6_0
// check: OpConstant %uint 2143289344$
// check: OpConstant %uint 2147483648$
// check: OpConstant %uint 3208375492$
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void main() {
    static const float zero = 0, nan = zero / zero, least = min(-zero, zero), sine = sin(1e22f);
    data[0] = asuint(nan);
    data[1] = asuint(least);
    data[2] = asuint(sine);
}
