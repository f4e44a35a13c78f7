// A template sees a later overload only in a namespace that its arguments lead to, and only by a plain name.
// flags: -T cs_6_0 -w
// buffer 0: 0*7
// expect 0: i32 1 1 3 1 1 5 8
RWStructuredBuffer<int> results;

namespace core { struct Thing { int id; }; }
namespace shapes { struct Disc : core::Thing { int radius; }; }
namespace lights { struct Lamp : core::Thing { int power; }; }
namespace extra { int which(int) { return 4; } }
int which(int) { return 6; }

namespace tools {
int which(core::Thing) { return 1; }
int which(float) { return 8; }
template <class T> int plain(T value) { return which(value); }
template <class T> int qualified(T value) { return tools::which(value); }
template <class T> int bracketed(T value) { return (which)(value); }
struct Tool : core::Thing { int2 size; };

int which(shapes::Disc) { return 2; }
int which(Tool) { return 3; }
using extra::which;
}

int which(float3) { return 5; }
int which(lights::Lamp) { return 7; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = tools::plain((shapes::Disc)0);
    results[1] = tools::plain((lights::Lamp)0);
    results[2] = tools::plain((tools::Tool)0);
    results[3] = tools::qualified((tools::Tool)0);
    results[4] = tools::bracketed((tools::Tool)0);
    results[5] = tools::plain(float3(1, 2, 3));
    results[6] = tools::plain(int(1));
}
