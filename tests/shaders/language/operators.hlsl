// Overloaded operators.
// flags: -T cs_6_2
// buffer 0: 0*5
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 5 1 6 14 3
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

struct Money {
    int cents;
    Money operator+(Money other) { Money sum = { cents + other.cents }; return sum; }
    bool operator<(Money other) { return cents < other.cents; }
    int operator[](int factor) { return cents * factor; }
    int operator()(int a, int b) { return cents * (a + b); }
    operator int() { return cents; }
};

[numthreads(1, 1, 1)]
void main() {
    Money a = { n[2] }, b = { n[3] };
    results[0] = (a + b).cents;
    results[1] = a < b;
    results[2] = a[3];
    results[3] = a(3, 4);
    results[4] = (int)b;
}
