// From textures to the properties of a surface.
#pragma once
#include "scene.hlsli"

cbuffer Material : register(b0, space1) {
    float4 tint;
    float3 glow;
    float cutoff;
    float2 detail_scale;
    float height_scale;
    float coat;
    float coat_roughness;
}

Texture2D albedo_map : register(t1, space1);
Texture2D<float3> surface_map : register(t2, space1);
Texture2D<float3> normal_map : register(t3, space1);
Texture2D<float2> detail_map : register(t4, space1);
Texture2D<float3> glow_map : register(t5, space1);

struct Surface {
    float3 diffuse, specular, normal, view, emitted;
    float roughness, occlusion, alpha;
};

// Steps along the view ray until it is under the height field.
float2 parallax(float2 uv, float3 view) {
    float2 step = view.xy / max(view.z, 0.2) * height_scale / 8;
    for (float depth = 0; depth < 1; depth += 0.125) {
        if (1 - normal_map.SampleLevel(trilinear, uv, 0).z <= depth) break;
        uv -= step;
    }
    return uv;
}

Surface surface_at(Fragment fragment) {
    Surface surface;
    surface.view = normalize(eye - fragment.world);
    surface.normal = normalize(fragment.normal);
    float2 uv = fragment.uv;
#if NORMAL_MAP
    float3 tangent = normalize(fragment.tangent.xyz);
    float3x3 frame = float3x3(tangent, cross(surface.normal, tangent) * fragment.tangent.w, surface.normal);
#if PARALLAX
    uv = parallax(uv, mul(frame, surface.view));
#endif
    float2 slope = normal_map.Sample(trilinear, uv).xy * 2 - 1;
#if DETAIL_MAP
    slope += detail_map.Sample(trilinear, uv * detail_scale) * 2 - 1;
#endif
    surface.normal = normalize(mul(float3(slope, sqrt(saturate(1 - dot(slope, slope)))), frame));
#endif

    float4 albedo = albedo_map.Sample(trilinear, uv) * tint;
#if VERTEX_COLOR
    albedo *= fragment.color;
#endif
#if ALPHA_TEST
#if DITHER
    clip(albedo.a - frac(dot(fragment.position.xy, float2(0.7548777, 0.5698403))));
#else
    clip(albedo.a - cutoff);
#endif
#endif
    float3 packed = surface_map.Sample(trilinear, uv);
    surface.occlusion = packed.r;
    surface.roughness = max(packed.g * packed.g, 0.002);
    surface.diffuse = albedo.rgb * (1 - packed.b);
    surface.specular = lerp(0.04, albedo.rgb, packed.b);
    surface.alpha = albedo.a;
#if EMISSIVE
    surface.emitted = glow * glow_map.Sample(trilinear, uv);
#else
    surface.emitted = 0;
#endif
    return surface;
}
