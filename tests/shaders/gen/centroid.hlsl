// At an edge, a centroid lies inside the triangle, where all three weights are positive. The centre may not.
// flags: -T ps_6_0 -E ps
// stage: -T vs_6_0 -E vs
// target: 8x8
// samples: 4
// draw: 6
// agree color: f32
#include "triangles.hlsli"
struct Varyings { float4 position : SV_Position; float3 centre : A; centroid float3 inside : B; centroid noperspective float3 flat_inside : C; };

Varyings vs(uint vertex : SV_VertexID) {
    float3 weights = vertex % 3 == uint3(0, 1, 2);
    Varyings o = {corner(vertex), weights, weights, weights};
    return o;
}

float4 ps(Varyings v, uint coverage : SV_Coverage, out uint kept : SV_Coverage) : SV_Target {
    kept = uint(v.position.x) & 1 ? 13 : 15;
    bool is_inside = all(v.inside > -1e-4) && all(v.flat_inside > -1e-4) && all(EvaluateAttributeCentroid(v.centre) > -1e-4);
    return float4(is_inside, v.centre.x, coverage, EvaluateAttributeAtSample(v.centre, uint(v.position.y) & 3).y);
}
