#include "points.h"

struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float after : SUM_AFTER;
    float before : SUM_BEFORE;
};

Patch constants(InputPatch<Point, 3> inputs, const OutputPatch<Point, 3> outputs) {
    Patch patch = { 1, 1, 1, 1, 0, 0 };
    for (int i = 0; i < 3; i++) {
        patch.before += inputs[i].weight;
        patch.after += outputs[i].weight;
    }
    return patch;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hs_double(InputPatch<Point, 3> inputs, uint id : SV_OutputControlPointID) {
    Point result = inputs[id];
    result.weight *= 2;
    return result;
}

[domain("tri")]
Vertex ds_place(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) {
    Vertex vertex;
    vertex.position = at.x * points[0].place + at.y * points[1].place + at.z * points[2].place;
    vertex.color = float4(patch.after, patch.before, points[1].weight, patch.edges[2]);
    return vertex;
}
