// A function is an operand, also through a template and a `vk::ext_instruction`. It sees the statics and buffers.
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3
// flags: -T cs_6_2 -fspv-target-env=vulkan1.3 -fspv-debug=vulkan-with-source
// buffer 0: f32 0*64
// buffer 1: f32 100
// expect 0: f32 206 208 210 212 214 216 218 220  226 228 230 232 234 236 238 240 _*47 360
// gen-lacks: Cooperative
// check: OpCapability CooperativeMatrixPerElementOperations
// check: OpCooperativeMatrixPerElementOp* %place
// then: OpCooperativeMatrixPerElementOp* %scale
#include <vk/spv.h>
template <uint N> using Id = vk::integral_constant<uint, N>;
using Sum = vk::SpirvOpaqueType<spv::OpTypeCooperativeMatrixKHR, float, Id<spv::ScopeSubgroup>, Id<8>, Id<8>,
    Id<spv::CooperativeMatrixUseMatrixAccumulatorKHR> >;

RWStructuredBuffer<float> sums;
StructuredBuffer<float> offsets;
static float bias;

float place(uint row, uint column, float element) { return element + row * 10 + column + bias + offsets[0]; }
namespace ops { float scale(uint row, uint column, float element, float factor) { return element * factor; } }

template <typename Function> Sum map(Sum matrix, Function function) {
    return spv::CooperativeMatrixPerElementOpNV<Sum>(matrix, function);
}
template <typename Function> [[vk::ext_instruction(spv::OpCooperativeMatrixPerElementOpNV)]]
Sum map_with(Sum matrix, Function function, float argument);

[numthreads(8, 1, 1)]
void main() {
    bias = 2;
    Sum sum = map_with(map(spv::CompositeConstruct<Sum>(1), place), ops::scale, 2);
    spv::CooperativeMatrixStoreKHR(sums[0], sum, spv::CooperativeMatrixLayoutRowMajorKHR, 8);
}
