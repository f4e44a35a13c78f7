// A cooperative matrix whose size the application decides is loaded, multiplied and stored.
// flags: -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3
// spec 0: 8
// buffer 0: f16 1*64 2*64
// buffer 1: f32 0*65
// expect 1: f32 17*64 8
// gen-lacks: Cooperative
// check: OpCapability CooperativeMatrixKHR
// check: OpMemoryModel Logical Vulkan
// check: OpTypeCooperativeMatrixKHR %half %uint_3 %side %side
#include <vk/spv.h>
[[vk::constant_id(0)]] const uint side = 16;
template <uint N> using Id = vk::integral_constant<uint, N>;
template <typename T, uint Use>
using Matrix = vk::SpirvOpaqueType<spv::OpTypeCooperativeMatrixKHR, T, Id<spv::ScopeSubgroup>, side, side, Id<Use> >;
using Left = Matrix<half, spv::CooperativeMatrixUseMatrixAKHR>;
using Right = Matrix<half, spv::CooperativeMatrixUseMatrixBKHR>;
using Sum = Matrix<float, spv::CooperativeMatrixUseMatrixAccumulatorKHR>;

StructuredBuffer<half> factors;
RWStructuredBuffer<float> sums;

[numthreads(8, 1, 1)]
void main() {
    const uint by_rows = spv::CooperativeMatrixLayoutRowMajorKHR;
    Left left = spv::CooperativeMatrixLoadKHR<Left>(factors[0], by_rows, side);
    Right right = spv::CooperativeMatrixLoadKHR<Right>(factors[side * side], by_rows, side);
    Sum sum = spv::CooperativeMatrixMulAddKHR<Sum>(left, right, spv::CompositeConstruct<Sum>(1));
    spv::CooperativeMatrixStoreKHR(sums[0], sum, by_rows, side);
    sums[64] = spv::CooperativeMatrixLengthKHR<uint, Sum>();
}
