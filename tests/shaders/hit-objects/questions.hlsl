// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// check: OpHitObjectRecordFromQueryEXT
// check: OpHitObjectRecordMissEXT
// check: OpHitObjectSetShaderBindingTableRecordIndexEXT
// check: OpHitObjectGetShaderRecordBufferHandleEXT
// check: OpVariable * HitObjectAttributeEXT
// check: OpDecorate %marks Coherent
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;
struct Light { float4 color; };
static const RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };

reordercoherent RWStructuredBuffer<uint> marks;

// Neither name is taken by the namespace.
static float dx = 1;
namespace outer { static float dx = 2; }

float4 describe(dx::HitObject hit) {
    BuiltInTriangleIntersectionAttributes attributes;
    hit.GetAttributes(attributes);
    float3 sum = hit.GetWorldRayOrigin() + hit.GetWorldRayDirection() + hit.GetObjectRayOrigin();
    sum += mul(hit.GetObjectToWorld3x4(), float4(hit.GetObjectRayDirection(), 1)) + hit.GetWorldToObject3x4()[0].xyz;
    sum += hit.GetObjectToWorld4x3()[3] + hit.GetWorldToObject4x3()[3] + attributes.barycentrics.xyy;
    uint count = hit.GetInstanceIndex() + hit.GetInstanceID() + hit.GetGeometryIndex() + hit.GetPrimitiveIndex();
    count += hit.GetHitKind() + hit.GetRayFlags() + hit.IsHit() + hit.IsMiss() + hit.GetShaderTableIndex();
    return float4(sum, count + hit.LoadLocalRootTableConstant(4) + hit.GetRayTMin() + hit.GetRayTCurrent());
}

[shader("miss")]
void miss(inout Light light) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xFF, ray);
    query.Proceed();
    dx::HitObject found = dx::HitObject::FromRayQuery(query);
    found.SetShaderTableIndex(3);
    marks[0] = dx + outer::dx;
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::HitObject::Invoke(found, light);
    results[0] = describe(found) + describe(dx::HitObject::MakeMiss(0, 1, ray)) + describe(dx::HitObject::MakeNop());
}
