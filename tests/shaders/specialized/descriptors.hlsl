// flags: -T cs_6_0
// flags: -T cs_6_0 -fspv-flatten-resource-arrays
// spec 2: 3
// buffer 0[0]: 1
// buffer 0[1]: 2
// buffer 0[2]: 4
// buffer 1: 0 0
// expect 1: 7 4
// check: OpTypeArray %type_StructuredBuffer_uint %inputCount
[[vk::constant_id(2)]] const uint inputCount = 1;
StructuredBuffer<uint> inputs[inputCount];
RWStructuredBuffer<uint> results;

uint at(StructuredBuffer<uint> all[], uint index) { return all[index][0]; }
uint third(StructuredBuffer<uint> all[inputCount]) { return all[2][0]; }

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < inputs.Length; i++) results[0] += at(inputs, i);
    results[1] = third(inputs);
}
