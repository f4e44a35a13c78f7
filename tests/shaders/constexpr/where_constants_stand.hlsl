// flags: -T cs_6_0
// flags: -T cs_6_0 -HV 202x
// buffer 0: 0*8
// expect 0: 36 55 120 1 16 7 3628800 9
// check: LocalSize 1 1 1
// check: Binding 0
// check-not: OpLoopMerge
constexpr uint square(uint n) { return n * n; }
constexpr uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
constexpr uint factorial(uint n);
constexpr uint twice_removed(uint n) { return factorial(n); }
constexpr uint factorial(uint n) { return n == 0 ? 1 : n * factorial(n - 1); }
template <class T> constexpr T larger(T a, T b) { return a < b ? b : a; }

struct Kernel { float taps[square(3)]; };
struct Flags { uint low : square(2); };
template <uint N> struct Number { static const uint value = N; };
enum Sizes { Sixteen = square(4) };
static const uint nine = square(3);
static_assert(nine == 9 && !(false && factorial(0xFFFFFFFF)));

[[vk::binding(square(0))]] RWStructuredBuffer<uint> results;

[numthreads(square(1), 1, 1)]
void main(uint i : SV_GroupIndex) {
    results[0] = sizeof(Kernel);
    results[1] = Number<fibonacci(10)>::value;
    constexpr uint product = twice_removed(5);
    results[2] = product;
    switch (i + 4) { case square(2): results[3] = 1; }
    results[4] = Sixteen;
    const uint length = larger(3u, 7u);
    uint local[length];
    results[5] = sizeof(local) / 4;
    results[6] = factorial(10);
    results[7] = square(i + 3);
}
