// Statics start in the order of their declarations, and a static local only once.
// flags: -T cs_6_0
// buffer 0: 3 0*6
// expect 0: 3  4 40 0  14 15 1
RWStructuredBuffer<int> results;

int mark() { return results[6] = 1; }
static int unused = mark();
static int first = results[0] + 1;
static int second = first * 10;
static int zeroed[2];

int next() { static int calls = first + 10; return calls++; }

[numthreads(1, 1, 1)]
void main() {
    results[2] = second;
    results[1] = first;
    results[3] = zeroed[results[0] & 1];
    results[4] = next();
    results[5] = next();
}
