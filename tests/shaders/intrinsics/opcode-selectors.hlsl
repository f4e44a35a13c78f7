// The selectors pick signed, unsigned or float instructions.
// flags: -T cs_6_0
// buffer 0: 0*6
#define RESULT float
#include "put.hlsli"

#include <vk/opcode_selector.h>

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RESULT one = 1 + id.x;
    put(vk::util::ArithmeticSelector<int>::Div(int2(-8, 9) * int(one), int2(2, 3))); // expect 0: f32 -4 3
    put(vk::util::ArithmeticSelector<uint>::Div(0x80000000 * uint(one), 0x40000000u)); // expect 0: f32 2
    put(vk::util::ArithmeticSelector<float>::Negate(one)); // expect 0: f32 -1
    put(vk::util::ConversionSelector<uint, int64_t>::Convert<int64_t2>(uint2(0x80000000, one)) >> 30); // expect 0: f32 2 0
}
