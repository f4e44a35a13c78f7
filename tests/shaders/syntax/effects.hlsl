// The syntax of effect files is skipped.
// flags: -T ps_6_0
// check: OpImageSampleImplicitLod
Texture2D albedo : register(t0) < string name = "albedo.png"; int size[2] = { 1, 2 }; >;
float gain < float most = 2; >= 1;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
sampler old = sampler_state { Texture = <albedo>; };

float4 main(float2 uv : UV) : SV_Target { return gain * albedo.Sample(smooth, uv); }

technique10 Draw { pass First { SetPixelShader(CompileShader(ps_4_0, main())); } }

//!
