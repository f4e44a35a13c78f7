// A template finds a name that was declared before it, also if that is declared again, or in a nearer place, later.
// flags: -T cs_6_0
// buffer 0: 0*4
// expect 0: i32 8 2 4 6
RWStructuredBuffer<int> results;

typedef int Word;
static const int SIZE = 1;
namespace narrow { static const int BITS = 3; }
namespace wide { static const int SIZE = 2, BITS = 4; }
namespace format = narrow;
namespace defaults { static const int LEVEL = 6; }

namespace codec {
typedef int2 Word;
using wide::SIZE;
namespace format = wide;
using namespace defaults;

template <class T> int word() { return sizeof(Word); }
template <class T> int size() { return SIZE; }
template <class T> int bits() { return format::BITS; }
template <class T> int level() { return codec::LEVEL; }

typedef int2 Word;
using wide::SIZE;
namespace format = wide;
static const int LEVEL = 5;
}

[numthreads(1, 1, 1)]
void main() {
    results[0] = codec::word<int>();
    results[1] = codec::size<int>();
    results[2] = codec::bits<int>();
    results[3] = codec::level<int>();
}
