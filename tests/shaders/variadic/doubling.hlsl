// flags: -T cs_6_0 --diagnostics-format short
// fails
template <int... N> struct Doubling { static const int value = Doubling<N..., N...>::value; };
[numthreads(Doubling<1>::value, 1, 1)] void main() {}

//! doubling.hlsl:3:64: error: a parameter pack is longer than the limit of 1024 elements [E0002]
