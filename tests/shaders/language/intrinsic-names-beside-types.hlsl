// A function with an intrinsic's name is found beside the type of its argument.
// flags: -T cs_6_0
// buffer 0: 0*5
// expect 0: i32 5 7 3 9 2
RWStructuredBuffer<int> results;

namespace fixed {
struct Number { int raw; };
int abs(Number n) { return n.raw < 0 ? -n.raw : n.raw; }
int lerp(Number a, Number b, float t) { return t < 0.5 ? a.raw : b.raw; }
int select(bool, Number a, Number b) { return a.raw + b.raw; }
}
template <class T> int magnitude(T value) { return abs(value); }
int plain(fixed::Number n) { return abs(n); }
struct Later { int raw; };
int abs(Later) { return 9; }

[numthreads(1, 1, 1)]
void main() {
    fixed::Number a = { -5 }, b = { 7 };
    results[0] = plain(a);
    results[1] = lerp(a, b, 1);
    results[2] = magnitude(int(-3));
    results[3] = magnitude((Later)0);
    results[4] = select(true, a, b);
}
