// A prototype in a block hides the other overloads, also those that the arguments lead to. A `using` there does not.
// unfit-rewrite: wrap in a namespace
// flags: -T cs_6_0
// buffer 0: 0*6
// expect 0: i32 2 1 3 4 1 4
RWStructuredBuffer<int> results;

struct Base { int id; };
namespace shapes { struct Disc : Base { int radius; }; int which(Disc) { return 4; } }
int which(int) { return 1; }
int which(float) { return 2; }
int which(Base) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    int one = 1;
    shapes::Disc disc = (shapes::Disc)0;
    {
        int which(float);
        results[0] = which(one);
        int which(int);
        results[1] = which(one);
    }
    {
        int which(Base);
        results[2] = which(disc);
    }
    {
        using ::which;
        results[3] = which(disc);
    }
    results[4] = which(one);
    results[5] = which(disc);
}
