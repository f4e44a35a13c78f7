// Every ray tracing stage adds a digit.
// flags: -T lib_6_6 -fspv-target-env=vulkan1.2
// dispatch: 2 1 1
// push: f32 7000
// scene 0: f32 -1 -1 1  1 1 9
// buffer 1: 0 0
// expect 1: f32 14902 -2
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> results;

struct Record { float bias; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

struct Payload { float value; };
struct Hit { float tag; };
struct Argument { float value; };

// Ray 0 meets the box, and ray 1 passes it.
[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(5.0 * index, 0, 0), 0, float3(0, 0, 1), 100 };
    Payload payload = { 0 };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    Argument argument = { payload.value };
    CallShader(0, argument);
    results[index] = argument.value;
}

[shader("intersection")]
void intersect() {
    Hit near = { 20 }, far = { 50 };
    ReportHit(2, 0, near);
    ReportHit(4, 0, far);
}

// What is written before a hit is ignored must stay written.
void refuse(inout Payload payload) {
    payload.value = 1;
    IgnoreHit();
}

[shader("anyhit")]
void any_hit(inout Payload payload, Hit hit) {
    if (hit.tag == 20) refuse(payload);
}

[shader("closesthit")]
void closest_hit(inout Payload payload, Hit hit) { payload.value += hit.tag + 100 * RayTCurrent() + record.bias; }

[shader("miss")]
void miss(inout Payload payload) { payload.value = -1; }

[shader("callable")]
void callable(inout Argument argument) { argument.value *= 2; }
