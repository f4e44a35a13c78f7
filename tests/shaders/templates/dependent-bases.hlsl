// A name around a template goes before a member of a base that the template's parameters decide.
// flags: -T cs_6_2
// buffer 0: 0*7
// expect 0: i32 50 2 60 3 5 2 6
RWStructuredBuffer<int> results;

static int size = 50;
int twice() { return 60; }

template <typename T> struct Base {
    T size;
    T twice() { return 2 * size; }
    T abs(T) { return 0; }
};
template <typename T> struct Open : Base<T> {
    T outer() { return size; }
    T own() { return this.size; }
    T call() { return twice(); }
    T intrinsic() { return abs(-5); }
    T qualified() { return Base<T>::size; }
};
template <typename T> struct Fixed : Base<int> {
    T inherited() { return size; }
    T call() { return twice(); }
};

[numthreads(1, 1, 1)]
void main() {
    Open<int> open = { 2 };
    Fixed<int> fixed = { 3 };
    results[0] = open.outer();
    results[1] = open.own();
    results[2] = open.call();
    results[3] = fixed.inherited();
    results[4] = open.intrinsic();
    results[5] = open.qualified();
    results[6] = fixed.call();
}
