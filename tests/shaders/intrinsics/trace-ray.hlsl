// A payload, which may be any place, is copied to its variable and back.
// flags: -T lib_6_3 -fspv-target-env=vulkan1.2
// check: OpStore %payload
// then: OpTraceRayKHR * %payload
// then: OpLoad * %payload
// check: OpReportIntersectionKHR %bool * %uint_7
// check: OpIgnoreIntersectionKHR
RaytracingAccelerationStructure scene;
RayDesc ray;
struct Payload { float distance; };
RWStructuredBuffer<Payload> payloads;

[shader("raygeneration")]
void generate() { TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payloads[DispatchRaysIndex().x]); }

[shader("intersection")]
void intersect() {
    BuiltInTriangleIntersectionAttributes attributes = { ObjectRayOrigin().xy };
    ReportHit(RayTMin(), 7, attributes);
}

[shader("anyhit")]
void filter(inout Payload hit, BuiltInTriangleIntersectionAttributes attributes) {
    hit.distance = RayTCurrent();
    if (attributes.barycentrics.x < 0.5) IgnoreHit();
}
