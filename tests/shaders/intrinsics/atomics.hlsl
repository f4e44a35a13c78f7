// Signedness follows the destination, and each operation gives the value that it replaced.
// flags: -T cs_6_6
// buffer 0: 0*8
#define RESULT int
#include "put.hlsli"

groupshared int sharedSigned;
groupshared uint sharedUnsigned;
groupshared uint64_t sharedWide;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = 1 + id.x;
    int old; sharedSigned = -5; sharedUnsigned = 5;
    InterlockedMax(sharedSigned, one, old); put(old); put(sharedSigned); // expect 0: i32 -5 1
    InterlockedMax(sharedUnsigned, -one); put(sharedUnsigned); // expect 0: i32 -1
    InterlockedCompareExchange(sharedSigned, 2, 7, old); put(sharedSigned); // expect 0: i32 1
    InterlockedCompareExchange(sharedSigned, 1, 7, old); put(old); put(sharedSigned); // expect 0: i32 1 7
    InterlockedXor(sharedSigned, 5); InterlockedExchange(sharedSigned, 0, old); put(old); // expect 0: i32 2
    sharedWide = 0xffffffff; InterlockedAdd(sharedWide, one); put(int(sharedWide >> 32)); // expect 0: i32 1
}
