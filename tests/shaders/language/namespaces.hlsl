// Qualified names, `using`, and lookup through the types of arguments.
// flags: -T cs_6_2
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 1 2 2 3 4 7
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

int level() { return 1; }
namespace outer {
    int level() { return 2; }
    int nearest() { return level(); }
    struct Tag { int value; };
    int unwrap(Tag tag) { return tag.value; }
    namespace inner { static const int depth = 4; }
}
namespace shortcut = outer::inner;

[numthreads(1, 1, 1)]
void main() {
    outer::Tag tag = { n[3] };
    using outer::nearest;
    struct Local { int twice(int x) { return x * 2; } } local;
    results[0] = ::level();
    results[1] = outer::level();
    results[2] = nearest();
    results[3] = unwrap(tag);
    results[4] = shortcut::depth;
    results[5] = local.twice(n[3]) + 1;
}
