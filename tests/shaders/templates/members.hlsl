// Members of templates, defined inside and outside, and templates as arguments.
// flags: -T cs_6_2
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 6 8 3 -1 40 5
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

template <typename T, int Scale = 2> struct Meter {
    T value;
    static const T origin;
    T scaled();
    template <int Extra> T offset();
    struct Inner { T twice(T x) { return x * Scale; } };
    T neverCalled() { return value.missing; }
};
template <typename U, int S> U Meter<U, S>::scaled() { return value * S; }
template <typename U, int S> template <int E> U Meter<U, S>::offset() { return scaled() + E; }
template <typename U, int S> const U Meter<U, S>::origin = S + 1;
template <> int Meter<int, 7>::scaled() { return -1; }
template <template <typename, int> class M> int tenfold(int x) { M<int, 10> meter = { x }; return meter.scaled(); }

[numthreads(1, 1, 1)]
void main() {
    Meter<int> meter = { n[3] };
    Meter<int, 7> special = { n[3] };
    Meter<int, 5>::Inner inner;
    auto one = n[1];
    results[0] = meter.scaled();
    results[1] = meter.offset<2>();
    results[2] = Meter<int>::origin;
    results[3] = special.scaled();
    results[4] = tenfold<Meter>(n[4]);
    results[5] = inner.twice(one);
}
