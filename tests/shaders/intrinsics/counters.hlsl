// Counters give the lesser of the counts before and after they step.
// flags: -T cs_6_0
// buffer 0: 0*5
#define RESULT uint
#include "put.hlsli"

// buffer 1: 0
// buffer 2: 5
// expect 2: 4
[[vk::binding(1), vk::counter_binding(2)]] RWStructuredBuffer<uint> counted;
// buffer 3: 1 2 3 4 5 6
// buffer 4: 3
[[vk::binding(3), vk::counter_binding(4)]] ConsumeStructuredBuffer<uint2> consumed;
// buffer 5: 0*6
// buffer 6: 1
// expect 5: 0 0 5 6 3 4
[[vk::binding(5), vk::counter_binding(6)]] AppendStructuredBuffer<uint2> appended;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    put(counted.IncrementCounter()); put(counted.DecrementCounter()); put(counted.DecrementCounter()); // expect 0: 5 5 4
    appended.Append(consumed.Consume()); appended.Append(consumed.Consume());
    uint count, stride; consumed.GetDimensions(count, stride); put(count); put(stride); // expect 0: 3 8
}
