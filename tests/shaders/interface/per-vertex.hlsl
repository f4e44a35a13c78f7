// flags: -T ps_6_1
// check: %in_var_COLOR PerVertexKHR
// check: OpAccessChain * %in_var_COLOR %uint_2
float3 last(nointerpolation float3 color) { return GetAttributeAtVertex(color, 2); }
float3 main(nointerpolation float3 color : COLOR) : SV_Target { return last(color); }
