// A substitution that fails removes a candidate, and is no error.
// flags: -T cs_6_2
// buffer 0: 0*5
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 1 0 10 20 1
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

template <bool, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> using Void = void;
template <typename T> T make();
template <typename T, typename = void> struct HasSize { static const bool value = false; };
template <typename T> struct HasSize<T, Void<decltype(make<T>().size())> > { static const bool value = true; };
template <typename T> static const bool isWide = sizeof(T) > 4;
template <> static const bool isWide<bool> = true;
template <typename T> typename EnableIf<isWide<T>, int>::type width(T) { return 10; }
template <typename T> typename EnableIf<!isWide<T>, int>::type width(T) { return 20; }
struct Box { int size() { return 1; } };

[numthreads(1, 1, 1)]
void main() {
    results[0] = HasSize<Box>::value;
    results[1] = HasSize<float>::value;
    results[2] = width(int2(1, 2));
    results[3] = width(n[0]);
    results[4] = isWide<bool>;
}
