// Vectors, matrices and resources are global classes, so a call in a namespace finds the global functions for them.
// flags: -T cs_6_0 -w
// buffer 0: 0*6
// expect 0: i32 2 3 4 1 5 6
RWStructuredBuffer<int> results;

namespace shapes {
struct Disc { int radius; };
template <class T> int which(T) { return 5; }
}
namespace boxes { template <class T> struct Box { T value; }; }

int which(float3) { return 2; }
int which(float2x2) { return 3; }
int which(RWStructuredBuffer<int>) { return 4; }
int which(int) { return 0; }
int which(double4) { return 0; }

namespace tools {
int which(float) { return 1; }
template <class T> int which(vector<T, 4>) { return 6; }

void ask() {
    results[0] = which(float3(1, 2, 3));
    results[1] = which((float2x2)0);
    results[2] = which(results);
    results[3] = which(int(1));
    results[4] = which((boxes::Box<boxes::Box<shapes::Disc> >)0);
    // DXC calls this ambiguous.
    results[5] = which(double4(1, 2, 3, 4));
}
}

[numthreads(1, 1, 1)]
void main() { tools::ask(); }
