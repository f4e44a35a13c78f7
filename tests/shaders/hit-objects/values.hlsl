// Hit objects in arrays, structs, statics and functions. The inline type is the same one.
// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// count 2: OpHitObjectTraceRayEXT
// check-not: OpFunctionCall
#include <vk/spv.h>
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;
struct Light { float4 color; };
static const RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };

namespace dx { float reach(HitObject hit) { return hit.GetRayTCurrent(); } }

struct Step {
    dx::HitObject hit;
    float weight;
};
static Step latest;

[noinline] void trace(out dx::HitObject hit, uint mask) {
    Light light = { results[0] };
    hit = dx::HitObject::TraceRay(scene, 0, mask, 0, 1, 0, ray, light);
}

[shader("raygeneration")]
void generate() {
    vk::SpirvOpaqueType<spv::OpTypeHitObjectEXT> own;
    spv::HitObjectRecordEmptyEXT(own);
    dx::HitObject hits[2];
    trace(hits[0], 1);
    trace(hits[1], 2);
    results[0] = latest.hit.IsNop() + ((Step)0).hit.IsNop();
    latest.hit = hits[0];
    dx::HitObject copy = latest.hit;
    results[1] = dx::reach(copy) + dx::reach(hits[1]);
}
