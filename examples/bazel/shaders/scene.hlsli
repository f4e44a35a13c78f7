// What the engine gives every shader.
#pragma once

static const float PI = 3.14159265;
static const uint CASCADES = 4;

struct Light {
    float3 position;
    float range;
    float3 color;
    float inner_cone;
    float3 direction;
    float outer_cone;
};

cbuffer Frame : register(b0) {
    float4x4 view_projection;
    float4x4 cascade_matrices[CASCADES];
    float4 cascade_ends;
    float3 eye;
    float exposure;
    float3 sun_direction;
    float shadow_texel;
    float3 sun_color;
    float fog_density;
    float3 fog_color;
    float fog_falloff;
    float3 probe_least;
    float probe_levels;
    float3 probe_greatest;
    float3 ambient;
}

StructuredBuffer<Light> lights : register(t1);
Texture2DArray<float> shadow_map : register(t2);
TextureCube<float3> probe : register(t3);
Texture2D<float2> split_sum : register(t4);
SamplerState trilinear : register(s5);
SamplerComparisonState nearer : register(s6);

struct Fragment {
    float4 position : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD;
    float4 color : COLOR;
};

float3 with_fog(float3 color, float3 world) {
    float distance = length(world - eye);
#if FOG == 1
    return lerp(color, fog_color, saturate(distance * fog_density));
#elif FOG == 2
    return lerp(fog_color, color, exp2(-distance * fog_density));
#elif FOG == 3
    float rise = (world.y - eye.y) * fog_falloff + 1e-4;
    float depth = fog_density * exp(-eye.y * fog_falloff) * distance * (1 - exp(-rise)) / rise;
    return lerp(fog_color, color, exp(-depth));
#else
    return color;
#endif
}
