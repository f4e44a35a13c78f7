// A list whose nodes point to each other.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: u64 0 u32 5 0
// buffer 1: &0 u32 7 0
// buffer 2: &1 u32 0 0
// expect 0: u64 0 u32 6
// expect 2: _ _ 12
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { Link next; uint value; };
[[vk::binding(2)]] RWStructuredBuffer<Node> head;

[numthreads(1, 1, 1)]
void main() {
    // The cursor never becomes null, because lavapipe loads from a uniform address even after a loop's last lane left.
    for (Link at = head[0].next;; at = at.Get().next) {
        head[0].value += at.Get().value++;
        if (!(bool)at.Get().next) break;
    }
}
