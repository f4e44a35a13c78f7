// A template finds a later overload through a vector or an enum, and not through a scalar.
// flags: -T cs_6_2 -w
// buffer 0: 0*3
// expect 0: i32 2 3 1
RWStructuredBuffer<int> results;

enum Side { Left };
int which(float) { return 1; }
template <typename T> int ask(T value) { return which(value); }
int which(float2) { return 2; }
int which(Side) { return 3; }
int which(int) { return 4; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = ask(float2(1, 2));
    results[1] = ask(Left);
    results[2] = ask(int(1));
}
