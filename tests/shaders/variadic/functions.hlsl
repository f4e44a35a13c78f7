// flags: -T cs_6_0
// flags: -T cs_6_0 -HV 202x
// buffer 0: f32 0*13
// expect 0: f32 4321 3 0 30 1.5 2 1 3 12 9 8 123 7
RWStructuredBuffer<float> data;

uint total() { return 0; }
template <typename First, typename... Rest> uint total(First first, Rest... rest) { return first + total(rest...); }
template <class... T> uint count(T...) { return sizeof...(T); }
template <class... T> float squares(const T... values) { return total(values * values...); }
template <class... T> float last(T... values) { float all[] = { values... }; return all[sizeof...(values) - 1]; }

template <class T> float kind(T one) { return 1; }
template <class T, class... More> float kind(T one, More... more) { return 2; }
template <int... N> float lanes(vector<float, N>... vectors) { return total(N...); }
template <class... T> float nested(T... values) { return total((total(values...) + values)...); }
template <class... T> void triple(inout T... values) { ((values *= 3), ...); }
template <class... T, class U> float before(T... values, U end) { return total(values...) + end; }
template <class... T> float digits(T... values);
template <class... T> float digits(T... values) { return dot(float3(values...), float3(100, 10, 1)); }
template <> float digits<bool, bool>(bool a, bool b) { return 7; }

[numthreads(1, 1, 1)]
void main() {
    data[0] = total(4000, 300, 21);
    data[1] = count(1, 2.5, float3(1, 2, 3));
    data[2] = count();
    data[3] = squares(1, 2.0, 3u, 4);
    data[4] = last<int>(7.9, 1.5);
    data[5] = kind(1, 2);
    data[6] = kind(1);
    data[7] = lanes(float2(1, 2), (float1)3);
    data[8] = nested(1, 3);
    int a = 1;
    float b = 2;
    triple(a, b);
    data[9] = a + b;
    data[10] = before<int, int>(1.9, 2, 5);
    data[11] = digits(int2(1, 2), 3);
    data[12] = digits(true, true);
}
