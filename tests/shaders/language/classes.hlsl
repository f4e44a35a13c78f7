// Inheritance, hiding, static members, and methods defined outside their class.
// flags: -T cs_6_2
// buffer 0: 0*6
// buffer 1: i32 0 1 2 3 4 5 6 7 8 9
// expect 0: i32 3 30 33 2 8 5
RWStructuredBuffer<int> results : register(u0);
RWStructuredBuffer<int> n : register(u1);

interface Sized { int size(); };
struct Base {
    int value;
    static int made;
    int get() { return value; }
    void bump();
};
int Base::made = 1;
void Base::bump() { value += made++; }
class Derived : Base, Sized {
    int extra;
    int get() { return Base::get() * 10; }
    int size() { return later(); }
    static int later() { return 8; }
};
int through(Base base) { return base.get(); }

[numthreads(1, 1, 1)]
void main() {
    Derived derived = { n[2], n[3] };
    derived.bump();
    results[0] = through(derived);
    results[1] = derived.get();
    results[2] = derived.get() + derived.Base::get();
    results[3] = Base::made;
    results[4] = derived.size();
    results[5] = sizeof(Derived) - derived.extra;
}
