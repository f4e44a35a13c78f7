// flags: -T cs_6_0
// buffer 0: 0 0 0
// expect 0: 1 3 0x7FC00000
RWStructuredBuffer<uint> data;

template <class T, T Value> struct Tag { constexpr operator T() const { return Value; } };
template <class T> uint dispatch(T tag) { if constexpr (tag) return 1; else return 2; }

struct Empty {};
constexpr int copies() { Empty pair[2]; Empty one = pair[1]; return 1; }
static_assert(copies() == 1);
static_assert(isinf(length(float2(3e19f, 3e19f))));
constexpr float nan = asfloat(0x7FC00000);

template <class T> struct Sized {
    static const uint factor = 2;
    static constexpr uint size(uint later) { return factor * later; }
    T values[size(2)];
    uint later;
};
static_assert(sizeof(Sized<int>) == 20);

struct One { auto get() -> const uint { return 1; } };
struct Two { uint get() { return 2; } };
template <class... T> struct Both : T... { uint sum() { return (this.T::get() + ...); } };

constexpr uint endless(uint n) { return endless(n); }
template <class... T> constexpr uint count(T...) { return sizeof...(T); }
template <int... N> uint unreached() { constexpr uint one = true ? 1 : endless(data[0]) + count(N...); return one; }

[numthreads(1, 1, 1)]
void main() {
    Tag<bool, true> yes;
    Both<One, Two> both;
    data[0] = dispatch(yes) * unreached<1, 2>();
    data[1] = both.sum();
    data[2] = asuint(nan);
}
