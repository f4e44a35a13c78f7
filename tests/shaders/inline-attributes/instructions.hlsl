// An extended instruction, literal operands, a reference to a swizzle, and a built-in that HLSL has no name for.
// flags: -T cs_6_0
// dispatch: 3 1 1
// buffer 0: f32 1 2 3 4  0 0 0 0
// expect 0: f32 1 2 3 4  3 1 3 8
[[vk::ext_instruction(/* Pow */ 26, "GLSL.std.450")]] float power(float base, float exponent);
[[vk::ext_instruction(/* OpVectorShuffle */ 79)]]
float2 pick(float4 a, float4 b, [[vk::ext_literal]] int first, [[vk::ext_literal]] int second);
[[vk::ext_instruction(/* OpStore */ 62)]] void store([[vk::ext_reference]] float2 place, float2 value);
[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 groups;
RWStructuredBuffer<float4> data;

[numthreads(1, 1, 1)]
void main() {
    float4 result = float4(0, 0, groups.x, power(data[0].y, data[0].z));
    store(result.yx, pick(data[0], data[0], 0, 6));
    data[1] = result;
}
