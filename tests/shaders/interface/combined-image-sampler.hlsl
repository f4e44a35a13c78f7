// flags: -T cs_6_0
// combined 0 r32f 2x1 linear: f32 2 4
// buffer 1: 0
// expect 1: f32 3
// check: OpTypeSampledImage
// check-not: OpTypeSampler
[[vk::combinedImageSampler, vk::binding(0)]] Texture2D<float> picture;
[[vk::combinedImageSampler, vk::binding(0)]] SamplerState smooth;
[[vk::binding(1)]] RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() { results[0] = picture.SampleLevel(smooth, 0.5, 0); }
