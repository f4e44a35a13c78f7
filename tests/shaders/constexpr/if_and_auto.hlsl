// flags: -T cs_6_0
// buffer 0: f32 0*8
// expect 0: f32 3 7 0.5 10 4 6 2 5
#include <type_traits>
RWStructuredBuffer<float> data;

struct Pair {
    float a, b;
    auto sum() { return first() + b; }
    auto first() { return a; }
};

template <class T> auto total(T value) {
    if constexpr (hlsl::is_same<T, Pair>::value) return value.sum();
    else if constexpr (sizeof(T) > 4) return value.xy.x + value.y;
    else return value;
}

template <uint N> uint triangle_number() {
    if constexpr (N == 0) return 0;
    else return N + triangle_number<N - 1>();
}

template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <class T> auto size_of(T value) -> decltype(value.sum()) { return 2; }
auto size_of(int value) -> uint { return 5; }
auto scaled(float2x2 m);
auto scaled(float2x2 m) { return m * 2; }
auto store(uint slot, float value) { data[slot] = value; }
void never_defined();

auto chosen() {
    if constexpr (false) { never_defined(); return true; }
    return 4.0;
}

[numthreads(1, 1, 1)]
void main() {
    Pair pair = { 1, 2 };
    store(0, total(pair));
    store(1, total(int2(3, 4)));
    store(2, add(0, total(0.5f)));
    store(3, triangle_number<4>());
    store(4, chosen());
    store(5, scaled(float2x2(1, 2, 3, 4))[1][0]);
    store(6, size_of(pair));
    store(7, size_of(1));
    static_assert(hlsl::is_same<decltype(total(1u)), uint>::value && hlsl::is_same<decltype(chosen()), float>::value);
}
