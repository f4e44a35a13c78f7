// The color at a depth.
float4 shade(float depth, float gain)
{
#if FOG
    gain *= exp(-density * depth);
#endif
    return tint * gain;
}
