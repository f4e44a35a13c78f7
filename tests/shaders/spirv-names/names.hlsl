// Constants have the names and values of Khronos's header, and what the source declares in `spv` goes first.
// flags: -T cs_6_0 -WX
// flags: -T cs_6_0 -HV 202x
// buffer 0: f32 0 0 0 0 0
// expect 0: f32 3 7 2 5 8
namespace spv { static const uint ScopeDevice = 77; }
#include <vk/spv.h>
#include <vk/spv.h>
namespace spv { float Dot(float x) { return x + 1; } }

_Static_assert(spv::OpTypeInt == 21 && spv::OpSDotKHR == spv::OpSDot && spv::Dim2D == 1 && spv::DimCube == 3, "");
_Static_assert(spv::MemoryAccessAlignedMask == 2 && spv::MemoryAccessAlignedShift == 1 && spv::RayFlagsMaskNone == 0, "");
_Static_assert(spv::FPFastMathModeNotNaNMask == 1 && spv::ScopeQueueFamilyKHR == 5 && spv::GLSLstd450Sqrt == 31, "");
_Static_assert(spv::ScopeDevice == 77, "");

RWStructuredBuffer<float> data;
static const float Select = 5;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    using namespace spv;
    using spv::GLSLstd450::FMax;
    data[0] = GLSLstd450::Sqrt<float>(lane + 9.0);
    data[1] = FMax<float>(data[0], 7);
    data[2] = Dot(1);
    data[3] = Select;
    data[4] = CompositeExtract<float>(CompositeConstruct<float2>(1, 8), 1);
}
