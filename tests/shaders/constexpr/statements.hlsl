// Each function gives the same when it is evaluated and when it is run.
// flags: -T cs_6_0
// buffer 0: 0 _*18
// expect 0: 0 1229 1229 111 111 1103 1103 3021 3021 4312 4312 47 47 1510 1510 58 58 7 7
RWStructuredBuffer<int> data;

constexpr int primes_below(int limit) {
    bool is_struck[10000] = (bool[10000])false;
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (is_struck[n]) continue;
        count++;
        for (int multiple = n * 2; multiple < limit; multiple += n) is_struck[multiple] = true;
    }
    return count;
}

constexpr int collatz(int n) {
    int steps = 0;
    do {
        n = n % 2 ? 3 * n + 1 : n >> 1;
        if (++steps > 1000) break;
    } while (n != 1);
    return steps;
}

constexpr int cases(int n) {
    int sum = 0;
    switch (n) {
    case 0: int shared_by_cases; return -1;
    default: sum += 10000;
    case 1: shared_by_cases = 3; sum += shared_by_cases;
    case 2: sum += 100; break;
    case 3: sum = 0;
    }
    return sum + 1000;
}

constexpr void rotate(inout int a, inout float b, out int c) { c = a; a = int(b); b = c + 20; }
constexpr int outputs(int n) {
    int a = n, b = 3, c;
    rotate(a, b, c);
    return a * 1000 + b * c;
}

constexpr int swizzles(int n) {
    int4 v = int4(n, 2, 3, 4);
    v.wzyx.xy = v.xy;
    v.xy = int2(4, 3);
    v.zw[0] -= 1;
    v.w++;
    return dot(v, int4(1000, 100, 10, 1));
}

constexpr int matrices(int n) {
    int2x3 m = { n, 2, 3, 4, 5, 6 };
    m._m00_m12 = m._m12_m00;
    m[1].y *= 2;
    int2x2 corner = (int2x2)m;
    return mul(corner, int2(1, 2)).y + mul(int2(1, 1), m).x + transpose(m)[2].x + corner[1][1];
}

struct Base { int total; constexpr void add(int n) { total += n; } };
struct Counter : Base {
    int scale;
    constexpr int scaled() const { return total * scale; }
    constexpr Counter operator+(Counter other) { other.add(total); return other; }
};
constexpr int methods(int n) {
    Counter counters[2] = { n, 1, 100, 10 };
    counters[0].add(50);
    return (counters[0] + counters[1]).scaled();
}

struct Packed { int low : 3; uint high : 6; };
constexpr int bit_fields(int n) {
    Packed packed = { n + 4, 127 };
    packed.high -= 2;
    return packed.low + packed.high;
}

constexpr int wrapping(int n) { return int((0xFFFFFFFFu + uint(n) * 4) << 33) + (n << 32); }

#define BOTH(slot, function, argument) \
    { constexpr int known = function(argument); data[slot] = known; data[slot + 1] = function(argument + data[0]); }

[numthreads(1, 1, 1)]
void main() {
    constexpr int primes = primes_below(10000);
    data[1] = data[2] = primes;
    BOTH(3, collatz, 27)
    BOTH(5, cases, 1)
    BOTH(7, outputs, 1)
    BOTH(9, swizzles, 1)
    BOTH(11, matrices, 1)
    BOTH(13, methods, 1)
    BOTH(15, bit_fields, 1)
    BOTH(17, wrapping, 1)
}
