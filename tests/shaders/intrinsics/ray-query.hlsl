// The flags of the type join those of the call, and a 3x4 transform is SPIR-V's transposed.
// flags: -T cs_6_5 -fspv-target-env=vulkan1.2
// check: OpCapability RayQueryKHR
// check: OpRayQueryInitializeKHR * %uint_513 %uint_255
// then: OpRayQueryProceedKHR
// then: OpRayQueryConfirmIntersectionKHR
// then: OpRayQueryGetIntersectionObjectToWorldKHR %mat4v3float * %uint_1
// then: OpTranspose %mat3v4float
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float3x4> transforms;
RayDesc ray;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
    query.TraceRayInline(scene, RAY_FLAG_FORCE_OPAQUE, 0xff, ray);
    while (query.Proceed()) query.CommitNonOpaqueTriangleHit();
    transforms[0] = query.CommittedObjectToWorld3x4();
}
