// Cascaded shadows of the sun.
#pragma once
#include "scene.hlsli"

float cascade_light(float3 world, uint cascade) {
    float3 at = mul(cascade_matrices[cascade], float4(world, 1)).xyz;
    float light = 0;
    for (int y = -SHADOW_FILTER; y <= SHADOW_FILTER; y++)
        for (int x = -SHADOW_FILTER; x <= SHADOW_FILTER; x++)
            light += shadow_map.SampleCmpLevelZero(nearer, float3(at.xy + float2(x, y) * shadow_texel, cascade), at.z);
    return light / ((2 * SHADOW_FILTER + 1) * (2 * SHADOW_FILTER + 1));
}

float sun_light(float3 world) {
    float distance = length(world - eye);
    uint cascade = min(dot(uint4(distance > cascade_ends), 1u), CASCADES - 1);
    float light = cascade_light(world, cascade);
#if CASCADE_BLEND
    float blend = smoothstep(0.9, 1, distance / cascade_ends[cascade]);
    if (blend > 0 && cascade + 1 < CASCADES) light = lerp(light, cascade_light(world, cascade + 1), blend);
#endif
    return light;
}
