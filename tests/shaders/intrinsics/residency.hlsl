// A status argument picks the sparse form, and optional operands come in the order of their bits.
// flags: -T ps_6_0
// check: OpCapability SparseResidency
// check: OpImageSparseSampleImplicitLod * Bias|ConstOffset|MinLod %float_2 * %float_3
// then: OpImageSparseTexelsResident
// then: OpImageSparseFetch * ConstOffset|Sample * %int_1
Texture2D image;
Texture2DMS<float4> samples;
SamplerState smooth;
static const int2 step = int2(1, 2);

float4 main(float2 uv : UV) : SV_Target {
    uint status;
    float4 color = image.SampleBias(smooth, uv, 2, -step, 3, status);
    if (!CheckAccessFullyMapped(status)) color = samples.Load(0, 1, 0, status);
    return color + status + samples.GetSamplePosition(1).x;
}
