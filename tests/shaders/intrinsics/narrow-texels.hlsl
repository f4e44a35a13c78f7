// Vulkan reads and writes texels in 32 bits, whatever the element's type.
// flags: -T cs_6_6 -enable-16bit-types
// texture 0 r32i 1x1: i32 -3
// rwtexels 1 r32u: 5 0
// expect 1: 5 0xfffd
// check: OpTypeImage %int 2D
Texture2D<int16_t> source;
[[vk::image_format("r32ui")]] RWBuffer<uint16_t> target;

[numthreads(1, 1, 1)]
void main() { target[1] = source[uint2(0, 0)] + int16_t(IsHelperLane()); }
