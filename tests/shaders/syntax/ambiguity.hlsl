// The same tokens read as templates, casts or operators, by what their names are.
// flags: -T cs_6_0
// buffer 0: 0*20
RWStructuredBuffer<int> results;

template<int N> int twice(int x) { return 2 * x + N; }
template<class T> struct Box { T value; };
template<bool B> struct Flag { static const int value = B ? 10 : 20; };
typedef int number;
int both(bool a, bool b) { return 2 * a + b; }

namespace sizes {
template<int N> static const int size = N + 1;
}

struct Late {
    bool inside(int low) { return count < 5 && count > (low); }
    int pair() { return both(count < limit, limit > count); }
    template<int N> int get() { return count * N; }
    int count, limit;
};

struct payload { int sample; };
int unwrap(inout payload point) { return point.sample; }

[numthreads(1, 1, 1)]
void main() {
    int a = 1, b = 2, size = 3;
    results[0] = twice<1>(b); // expect 0: 5
    results[1] = both(a < b, size > (b)); // expect 0: 3
    results[2] = (number)-1.5; // expect 0: i32 -1
    {
        int number = 7, twice = 0;
        results[3] = (number) - 1; // expect 0: 6
        results[4] = twice < 1 > (0); // expect 0: 1
    }
    results[5] = (number)+2.5 + (a)++ + (a); // expect 0: 5
    Box<Box<vector<int, 2>>> nested= { 8, 9 };
    results[6] = nested.value.value.y >> 1; // expect 0: 4
    results[7] = Flag<(1 > 2)>::value + Flag<1 < 2>::value; // expect 0: 30
    results[8] = sizes::size<4> + (size < 4); // expect 0: 6
    Late late = { 3, 4 };
    results[9] = late.inside(2) + late.pair() + late.get<10>(); // expect 0: 34
    results[10] = late.count < b || late.limit > (b); // expect 0: 1
    payload line = { 11 };
    results[11] = unwrap(line); // expect 0: 11
    unsigned linear = (unsigned int)12.5 + unsigned(1);
    results[12] = linear; // expect 0: 13
    results[13] = 1 + 2 * 3 - 4 / 2 << 1 | 1 ^ 3 & 6; // expect 0: 11
    results[14] = a = b == 0 ? 1 : b == 2 ? size += 4 : 3; // expect 0: 7
    results[15] = 10 - 4 - 3 + 1.xx.y + 1.5.xx.x * 2 + 0x10 + 010; // expect 0: 31
    if (a == 7) if (b == 0) results[16] = 1; else results[16] = 2; // expect 0: 2
}
