// An `out` or `inout` parameter takes the base of its argument, and the nearest one wins.
// flags: -T cs_6_0
// buffer 0: 1 2 3  1 2 3  1 2 3
// expect 0: 7 2 3  11 2 3  8 9 3
struct Base { int a; };
struct Middle : Base { int b; };
struct Leaf : Middle { int c; };
RWStructuredBuffer<Leaf> leaves;

struct Maker {
    static void make(out Base made) { made.a = 7; }
};
void grow(inout Base grown) { grown.a += 10; }
void fill(out Base filled) { filled.a = 0; }
void fill(out Middle filled) { filled.a = 8; filled.b = 9; }

[numthreads(1, 1, 1)]
void main() {
    Leaf local = leaves[0];
    Maker::make(local);
    leaves[0] = local;
    grow(leaves[1]);
    fill(leaves[2]);
}
