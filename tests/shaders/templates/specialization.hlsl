// The most specialized declaration of a class wins.
// flags: -T cs_6_2
// buffer 0: 0*7
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 0 1 2 3 4 5 120
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

template <typename T> struct Kind { static const int value = 0; };
template <typename T, int N> struct Kind<vector<T, N> > { static const int value = 1; };
template <int N> struct Kind<vector<uint, N> > { static const int value = 2; };
template <> struct Kind<uint2> { static const int value = 3; };
template <typename T, uint N> struct Kind<T[N]> { static const int value = N; };
template <typename T> struct Kind<const T> { static const int value = 5; };
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

[numthreads(1, 1, 1)]
void main() {
    results[0] = Kind<float>::value;
    results[1] = Kind<float3>::value;
    results[2] = Kind<uint3>::value;
    results[3] = Kind<uint2>::value;
    results[4] = Kind<float[4]>::value;
    results[5] = Kind<const int>::value;
    results[6] = Factorial<5>::value;
}
