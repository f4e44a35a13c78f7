// flags: -T ps_6_0
// fails
cbuffer Placed { float3 wide : packoffset(c0); float inside : packoffset(c0.z); };
void main() {}
