// An extended instruction takes an inline spelling of `float4`, which shares that type's id.
// flags: -T cs_6_0
// buffer 0: f32 0 1 0.2 1
// buffer 1: 0
// expect 1: 0xFF33FF00
// count 1: OpTypeVector %float 4
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Quad = vk::SpirvType</* OpTypeVector */ 23, 16, 16, float, Word<4> >;
[[vk::ext_instruction(/* PackUnorm4x8 */ 55, "GLSL.std.450")]] uint pack(Quad color);
[[vk::ext_instruction(/* OpCopyObject */ 83)]] Quad asQuad(float4 color);

RWStructuredBuffer<float4> colors;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() { results[0] = pack(asQuad(colors[0])); }
