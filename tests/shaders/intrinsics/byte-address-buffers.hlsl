// Values of every width at byte addresses.
// flags: -T cs_6_2 -enable-16bit-types
// buffer 0: 0*16
#define RESULT uint
#include "put.hlsli"

struct Record { bool flag; uint2 pair; uint rest[2]; };
ByteAddressBuffer source : register(t1); // buffer 1: 1 2 3 4 5 6 0x22221111 0
RWByteAddressBuffer target : register(u2); // buffer 2: 0xffffffff*15

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = 1 + id.x;
    uint size; source.GetDimensions(size); put(size); // expect 0: 32
    put(source.Load3(4 * one)); // expect 0: 2 3 4
    put(source.Load<uint16_t3>(22 * one)); // expect 0: 0 0x1111 0x2222
    put(uint(source.Load<uint64_t>(8 * one) >> 32)); // expect 0: 4
    put(source.Load<uint2x3>(0)[1]); // expect 0: 2 4 6
    Record record = source.Load<Record>(0); put(record.flag); put(record.pair); put(record.rest[1]); // expect 0: 1 2 3 5
    target.Store(0, record); // expect 2: 1 2 3 4 5
    target.Store(22 * one, uint16_t3(7, 8, 9)); // expect 2: u16 0xffff 7 8 9
    target.Store(28 * one, uint16_t3(1, 2, 3)); // expect 2: u16 1 2 3 0xffff
    target.Store<float2x2>(36, float2x2(1, 2, 3, 4)); // expect 2: f32 1 3 2 4
    uint old; target.InterlockedMax(52, int(one), old); put(old); // expect 0: 0xffffffff
    target.InterlockedMax(56, one); // expect 2: 1 0xffffffff
}
