// A class may overload the comma.
// flags: -T cs_6_2 -w
// buffer 0: 0*2
// expect 0: i32 32 2
RWStructuredBuffer<int> results;

struct Digits { int value; int operator,(int next) { return 10 * value + next; } };
struct Plain { int value; };

[numthreads(1, 1, 1)]
void main() {
    Digits digits = { 3 };
    Plain plain = { 3 };
    results[0] = (digits, 2);
    results[1] = (plain, 2);
}
