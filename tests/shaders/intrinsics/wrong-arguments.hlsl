// flags: -T cs_6_0
// fails
Texture2D image;
SamplerState smooth;
groupshared float sum;

[numthreads(1, 1, 1)]
void main() {
    uint width;
    lerp(1, 2);
    dot(float2x2(1, 2, 3, 4), 1);
    asuint(1.0l);
    image.SampleCmp(smooth, 0.5, 0.5);
    image.GetDimensions(width);
    image.Append(1);
    InterlockedAdd(sum, 1);
    sincos(1, 2, sum);
}
