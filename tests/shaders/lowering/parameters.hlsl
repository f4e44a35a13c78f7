// Arguments are copied in and out, converted both ways.
// flags: -T cs_6_0
// buffer 0: 0*8
// expect 0: 5 7  3  2 1 9  11 1
RWStructuredBuffer<int> results;
static int counter = 1;

int clobber(inout int target, inout int witness) { target = 7; int seen = witness; witness = 7; return seen; }
void halve(inout float value) { value /= 2; }
void exchange(inout int2 pair) { pair = pair.yx; }
int peek(inout int value) { value += 10; return counter; }

[numthreads(1, 1, 1)]
void main() {
    int v = 5;
    results[0] = clobber(v, v);
    results[1] = v;
    halve(v);
    results[2] = v;
    int3 three = int3(9, 1, 2);
    exchange(three.zx);
    results[3] = three.x; results[4] = three.y; results[5] = three.z;
    results[7] = peek(counter);
    results[6] = counter;
}
