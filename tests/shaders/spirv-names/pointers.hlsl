// A pointer into each storage class is taken, passed to a function and followed.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: 1 2 0*10
// uniform 1: 30
// buffer 2: 50 51
// rwtexture 3 r32u 1x1: 60
// push: 40 0 &2
// expect 0: 1 12 13 14 15 30 40 50 60 0 7 12
// expect 2: 50 9
// expect 3: 61
#include <vk/spv.h>
using namespace spv;

struct Pair { uint first, second; };
struct Push { uint number; vk::BufferPointer<Pair> far; };
RWStructuredBuffer<uint> data;
cbuffer Constants { uint constant; };
RWStructuredBuffer<Pair> addressed;
RWTexture2D<uint> image;
[[vk::push_constant]] Push push;
[[vk::ext_builtin_input(BuiltInLocalInvocationIndex)]] static const uint lane;
static Pair own = { 2, 3 };
groupshared uint common[2];

template <uint Class, typename T> uint read(Pointer<Class, T> pointer) { return Load<uint>(pointer); }
template <uint Class> void add_ten(Pointer<Class, uint> pointer) { Store(pointer, Load<uint>(pointer) + 10); }
#define ADDRESS(Class, place) AccessChain<Pointer<StorageClass##Class, uint> >(place)

[numthreads(1, 1, 1)]
void main() {
    uint local[2] = { 0, 4 };
    common[1] = 5;
    add_ten(ADDRESS(StorageBuffer, data[1]));
    add_ten(ADDRESS(Private, own.second));
    add_ten(AccessChain<Pointer<StorageClassFunction, uint> >(local, data[0]));
    add_ten(ADDRESS(Workgroup, common[1]));
    data[2] = own.second;
    data[3] = local[1];
    data[4] = common[1];
    data[5] = read(ADDRESS(Uniform, constant));
    data[6] = read(ADDRESS(PushConstant, push.number));
    data[7] = read(ADDRESS(PhysicalStorageBuffer, push.far.Get().first));
    Store(AccessChain<Pointer<StorageClassPhysicalStorageBuffer, uint> >(push.far, 1), 9u, MemoryAccessAlignedMask, 4);
    data[8] = AtomicIIncrement<uint>(ImageTexelPointer<Pointer<StorageClassImage, uint> >(image, int2(0, 0), 0), ScopeDevice, 0);
    data[9] = read(ADDRESS(Input, lane));
    Store(data[10], 7);
    data[11] = ArrayLength<uint>(data, 0);
}
