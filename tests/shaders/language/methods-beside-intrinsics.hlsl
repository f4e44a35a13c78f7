// Which of a method and an intrinsic of one name gets a call, and what parentheses around the name change.
// flags: -T cs_6_0 -Wno-hidden-by-intrinsic
// buffer 0: f32 -2 0*7
// expect 0: f32 -2 1 7 2 8 7 1 2
RWStructuredBuffer<float> data;

struct Turn {
    float angle;
    static Turn lerp(Turn from, Turn to) { return lerp(from, to, 0.5); }
    static Turn lerp(Turn from, Turn to, float share) {
        Turn between = { lerp(from.angle, to.angle, share) };
        return between;
    }
};
struct Single {
    static float abs(float) { return 7; }
    static float call(float x) { return abs(x); }
};
struct Overloaded {
    static float abs(float) { return 7; }
    static float abs(int) { return 8; }
    float call(float x) { return abs(x); }
};
struct WithObject {
    float abs(float) { return 8; }
    float abs(int) { return 9; }
    float call(float x) { return abs(x); }
};
namespace own {
    struct Key { int value; };
    float sign(float) { return 7; }
    float call(float x) { return (sign)(x); }
    float pick(Key, float) { return 2; }
}
float pick(own::Key, int) { return 1; }

[numthreads(1, 1, 1)]
void main() {
    float x = data[0];
    Turn from = { x }, to = { 4 };
    Overloaded overloaded;
    WithObject with_object;
    own::Key key = { 0 };
    data[1] = Turn::lerp(from, to).angle;
    data[2] = Single::call(x);
    data[3] = overloaded.call(x);
    data[4] = with_object.call(x);
    data[5] = own::call(x);
    data[6] = (pick)(key, x);
    data[7] = pick(key, x);
}
