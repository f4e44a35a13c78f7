// A function that is only evaluated obeys the same rules as one that runs.
// flags: -T cs_6_0 --diagnostics-format short
// fails
struct Counter { int count; constexpr int next() { return ++count; } };
constexpr int cheat() { const Counter counter = { 1 }; return counter.next(); }
[numthreads(cheat(), 1, 1)] void main() {}

//! changed_constant.hlsl:5:63: error: `Counter::next` changes its object, but `counter` is `const` and cannot be written [E0308]
