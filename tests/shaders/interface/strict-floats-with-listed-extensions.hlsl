// `-Gis` asks for the extension that it needs, whatever `-fspv-extension` lists.
// flags: -T ps_6_0 -Gis -fspv-extension=SPV_KHR_multiview
// check: OpExtension "SPV_KHR_float_controls"
// check: SignedZeroInfNanPreserve 32
float4 main(float4 color : COLOR) : SV_Target { return color * color; }
