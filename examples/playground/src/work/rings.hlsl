// Edit anything. The compiler runs in this page, as you type.
#include "palette.hlsli"

cbuffer Settings {
    float2 center;
    float3 tint;
    float rings;
};

// How high the water stands around a drop.
float ripple(float2 at, float2 drop) {
    float reach = distance(at, drop);
    return sin(reach * rings * TURN) * exp(-2.5 * reach);
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float height = ripple(uv, center) + ripple(uv, 1 - center);
    float3 color = palette(0.25 * height + 0.4 * uv.x, tint);
    return float4(color, 1);
}
