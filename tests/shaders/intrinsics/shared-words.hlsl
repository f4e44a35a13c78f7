// Invocations that store the two halves of one word keep each other's.
// flags: -T cs_6_2 -enable-16bit-types
// buffer 0: 0xffffffff*4
// expect 0: u16 0 1 2 3 4 5 6 7
RWByteAddressBuffer target;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) { target.Store(2 * i, uint16_t(i)); }
