// A buffer stands for the pointer to its array, and an extended instruction takes a cooperative vector.
// flags: -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.3
// check: OpExtension "SPV_NV_cooperative_vector"
// check: OpCooperativeVectorLoadNV
// then: OpCooperativeVectorMatrixMulAddNV
// then: FMax
// then: OpCooperativeVectorStoreNV
#include <vk/spv.h>
template <uint N> using Vector = vk::SpirvOpaqueType<spv::OpTypeCooperativeVectorNV, half, vk::integral_constant<uint, N> >;

StructuredBuffer<half> inputs;
ByteAddressBuffer weights;
groupshared half outputs[8];

[numthreads(32, 1, 1)]
void main() {
    const uint type = spv::ComponentTypeFloat16NV;
    Vector<16> input = spv::CooperativeVectorLoadNV<Vector<16> >(inputs, 0);
    Vector<8> sum = spv::CooperativeVectorMatrixMulAddNV<Vector<8> >(input, type, weights, 0, type, weights, 256, type,
        8, 16, spv::CooperativeVectorMatrixLayoutRowMajorNV, false, 32);
    Vector<8> zeros = spv::ConstantNull<Vector<8> >();
    spv::CooperativeVectorStoreNV(outputs, 0, spv::GLSLstd450::FMax<Vector<8> >(sum, zeros));
}
