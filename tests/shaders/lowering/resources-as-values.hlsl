// A buffer keeps its counter through structs, statics, calls and results.
// flags: -T cs_6_0
// buffer 0: 0 0 0
// buffer 1: 0 0 0
// buffer 2: 1
// buffer 3: 2
// expect 0: 0 7 0
// expect 1: 0 0 8
// expect 2: 2
// expect 3: 3
[[vk::binding(0), vk::counter_binding(2)]] RWStructuredBuffer<uint> left;
[[vk::binding(1), vk::counter_binding(3)]] RWStructuredBuffer<uint> right;

struct Queue {
    RWStructuredBuffer<uint> items;
    void push(uint value) { items[items.IncrementCounter()] = value; }
};
static Queue spare = { right };

RWStructuredBuffer<uint> choose(bool is_left) { if (is_left) return left; return spare.items; }

[numthreads(1, 1, 1)]
void main() {
    Queue queue;
    [unroll] for (uint i = 0; i < 2; i++) {
        queue.items = choose(i == 0);
        queue.push(7 + i);
    }
}
