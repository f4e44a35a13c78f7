// Loads and stores at a 64-bit address.
// flags: -T cs_6_0 -fspv-target-env=vulkan1.2
// buffer 0: 0*4
#define RESULT uint
#include "put.hlsli"

struct Pair { bool flag; uint number; };
struct Address { uint64_t value; };
// buffer 1: 9 2 3 4
[[vk::push_constant]] Address address; // push: &1

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    put(vk::RawBufferLoad<uint2>(address.value + 8, 8)); // expect 0: 3 4
    Pair pair = vk::RawBufferLoad<Pair>(address.value); put(pair.flag); put(pair.number); // expect 0: 1 2
    vk::RawBufferStore(address.value + 8, pair); // expect 1: 9 2 1 2
}
