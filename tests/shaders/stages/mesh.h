#include "half.h"

struct Task { float values[3]; };
groupshared Task task;

[numthreads(3, 1, 1)]
void as_fill(uint lane : SV_GroupIndex) {
    task.values[lane] = 5 + lane;
    DispatchMesh(1, 1, 1, task);
}

struct Primitive { uint tag : TAG; };

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void ms_half(uint lane : SV_GroupIndex, in payload Task given, out vertices Vertex corners[3],
             out indices uint3 triangles[1], out primitives Primitive tags[1]) {
    SetMeshOutputCounts(3, 1);
    corners[lane].position.xy = corner(lane).xy;
    corners[lane].position.zw = corner(lane).zw;
    corners[lane].color = float4(given.values[0], given.values[1], given.values[2], 0);
    if (lane == 0) {
        triangles[0] = uint3(0, 1, 2);
        tags[0].tag = 42;
    }
}

[[vk::ext_capability(/* MeshShadingEXT */ 5283), vk::ext_extension("SPV_EXT_mesh_shader")]]
float4 ps_primitive(Vertex vertex, [[vk::ext_decorate(/* PerPrimitiveEXT */ 5271)]] uint tag : TAG) : SV_Target {
    return float4(vertex.color.xyz, tag);
}
