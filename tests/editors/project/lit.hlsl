#define TWICE(x) (2 * (x))
cbuffer Frame : register(b3)
{
    float density;
    float4 tint;
};
#include "shade.hlsli"

float4 main(float4 position : SV_Position) : SV_Target
{
    return TWICE(shade(position.z, 1));
}
