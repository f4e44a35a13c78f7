// flags: -T ps_6_0
// stage: -T vs_6_0 -E cover
// target: 3x1
// expect color: f32 0*4 1*4 0*4
// check: OpLogicalNot
// then: OpBranchConditional
// then: OpKill
float4 cover(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }

float4 main(float4 at : SV_Position) : SV_Target {
    if (!(at.x > 1 && at.x < 2)) discard;
    return 1;
}
