// flags: -T cs_6_0
// buffer 0: i32 0*12
// expect 0: i32 5 9 85 -91 1 0 123 1 4 4 24 42
RWStructuredBuffer<int> data;
static int trail;

template <class... T> int from_left(T... v) { return (... - v); }
template <class... T> int from_right(T... v) { return (v - ...); }
template <class... T> int left_start(T... v) { return (100 - ... - v); }
template <class... T> int right_start(T... v) { return (v - ... - 100); }
template <class... T> bool every(T... v) { return (... && (v > 0)); }
template <class... T> bool some(T... v) { return (v || ...); }
bool visit(int digit) { trail = trail * 10 + digit; return digit < 1; }
template <int... Digits> void visit_all() { (visit(Digits), ...); }
template <int... Digits> bool visit_while() { return (visit(Digits) && ...); }
template <class... T> int assign_all(inout T... v) { return (v = ... = 4); }
template <uint... N> struct Product { static const uint value = (1u * ... * N); };
template <class... T> constexpr uint bytes() { return (sizeof(T) + ... + 0); }

[numthreads(1, 1, 1)]
void main() {
    data[0] = from_left(10, 3, 2);
    data[1] = from_right(10, 3, 2);
    data[2] = left_start(10, 3, 2);
    data[3] = right_start(10, 3, 2);
    data[4] = every() && every(1, 2.5) && !every(1, -1);
    data[5] = some();
    visit_all<>();
    visit_all<1, 2, 3>();
    data[6] = trail;
    trail = 0;
    visit_while<0, 1, 2>();
    data[7] = trail;
    int a, b;
    data[8] = assign_all(a, b);
    data[9] = b;
    data[10] = Product<2, 3, 4>::value * Product<>::value;
    int sized[bytes<float4, double3>() + bytes<>() + 2];
    data[11] = sizeof(sized) / 4;
}
