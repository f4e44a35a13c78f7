// Ray 0 meets the box and commits a hit in it, and ray 1 passes it.
// flags: -T cs_6_5 -fspv-target-env=vulkan1.2
// scene 0: f32 -1 -1 1  1 1 9
// buffer 1: 0*8
// expect 1: f32 2 3 0.5 1  0 0 0 0
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;

void finish(inout RayQuery<RAY_FLAG_NONE> query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) query.CommitProceduralPrimitiveHit(3);
    }
}

[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex) {
    RayDesc ray = { float3(5.0 * index, 0.5, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    finish(query);
    if (query.CommittedStatus() == COMMITTED_NOTHING) return;
    float3 origin = mul(query.CommittedObjectToWorld3x4(), float4(query.CommittedObjectRayOrigin(), 1));
    results[index] = float4(query.CommittedStatus(), query.CommittedRayT(), origin.y, query.WorldRayDirection().z);
}
