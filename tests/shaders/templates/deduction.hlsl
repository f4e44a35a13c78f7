// Deduction sees through vectors, arrays, aliases and base classes.
// flags: -T cs_6_2
// buffer 0: 0*8
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 3 6 2 1 2 3 7 9
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

template <typename T, int N> int lanes(vector<T, N>) { return N; }
template <typename T, uint N> T total(T items[N]) { T sum = 0; for (uint i = 0; i < N; i++) sum += items[i]; return sum; }
template <typename T> using Two = vector<T, 2>;
template <typename T> T second(Two<T> pair) { return pair.y; }
template <typename T> int rank(T) { return 1; }
template <typename T> int rank(Two<T>) { return 2; }
template <> int rank<float>(float) { return 3; }
template <typename T> struct Holder { T held; };
struct Child : Holder<int> {};
template <typename T> T open(Holder<T> holder) { return holder.held; }
template <typename T> T larger(T a, T b);

[numthreads(1, 1, 1)]
void main() {
    int items[3] = { n[1], n[2], n[3] };
    Child child = { n[7] };
    results[0] = lanes(float3(1, 2, 3));
    results[1] = total(items);
    results[2] = second(int2(n[1], n[2]));
    results[3] = rank(n[0]);
    results[4] = rank(int2(1, 2));
    results[5] = rank(1.0f);
    results[6] = open(child);
    results[7] = larger((uint)n[2], 9);
}

template <typename U> U larger(U a, U b) { return a > b ? a : b; }
