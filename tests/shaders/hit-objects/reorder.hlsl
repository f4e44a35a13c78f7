// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// flags: -T lib_6_9 -fspv-target-env=vulkan1.2 -fspv-debug=vulkan-with-source
// check: OpCapability ShaderInvocationReorderEXT
// check: OpHitObjectRecordEmptyEXT
// check: OpHitObjectTraceRayEXT
// then: OpReorderThreadWithHitObjectEXT * %uint_2$
// then: OpHitObjectExecuteShaderEXT
// then: OpReorderThreadWithHintEXT
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;
struct Light { float4 color; };
static const RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };

using namespace dx;

HitObject trace(inout Light light) { return HitObject::TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, light); }

[shader("raygeneration")]
void generate() {
    Light light = { results[0] };
    for (uint bounce = 0;; bounce++) {
        HitObject hit;
        if (light.color.w > 0) hit = trace(light);
        MaybeReorderThread(hit, bounce, 2);
        if (hit.IsNop()) break;
        dx::HitObject::Invoke(hit, light);
    }
    dx::MaybeReorderThread(1, 1);
    results[0] = light.color;
}
