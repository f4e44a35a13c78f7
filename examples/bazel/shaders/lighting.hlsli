// Microfacet lighting, from lights and from a probe.
#pragma once
#include "material.hlsli"

float3 fresnel(float3 at_normal, float cosine) {
    return at_normal + (1 - at_normal) * pow(1 - cosine, 5);
}

float lobe(float roughness, float n_h, float n_v, float n_l) {
    float square = roughness * roughness;
    float spread = n_h * n_h * (square - 1) + 1;
    float masking = lerp(2 * n_l * n_v, n_l + n_v, roughness);
    return square / (PI * spread * spread) * 0.5 / max(masking, 1e-5);
}

float3 reflected(Surface surface, float3 to_light) {
    float3 halfway = normalize(to_light + surface.view);
    float n_l = saturate(dot(surface.normal, to_light)), n_v = abs(dot(surface.normal, surface.view));
    float n_h = saturate(dot(surface.normal, halfway)), v_h = saturate(dot(surface.view, halfway));
    float3 color = surface.diffuse / PI + fresnel(surface.specular, v_h) * lobe(surface.roughness, n_h, n_v, n_l);
#if CLEARCOAT
    float3 coated = fresnel(0.04, v_h) * coat;
    color = color * (1 - coated) + coated * lobe(coat_roughness, n_h, n_v, n_l);
#endif
    return color * n_l;
}

float3 from_light(Surface surface, float3 world, Light light) {
    float3 offset = light.position - world;
    float square = dot(offset, offset);
    float3 to_light = offset * rsqrt(square);
    float window = saturate(1 - pow(square / (light.range * light.range), 2));
    float cone = smoothstep(light.outer_cone, light.inner_cone, dot(-to_light, light.direction));
    return light.color * window * window * cone / max(square, 1e-4) * reflected(surface, to_light);
}

float3 from_surroundings(Surface surface, float3 world) {
#if PROBE
    float3 ray = reflect(-surface.view, surface.normal);
#if BOX_PROJECTION
    float3 walls = (select(ray > 0, probe_greatest, probe_least) - world) / ray;
    ray = world + ray * min(walls.x, min(walls.y, walls.z)) - (probe_least + probe_greatest) / 2;
#endif
    float2 terms = split_sum.Sample(trilinear, float2(dot(surface.normal, surface.view), surface.roughness));
    float3 mirrored = probe.SampleLevel(trilinear, ray, sqrt(surface.roughness) * probe_levels);
    return mirrored * (surface.specular * terms.x + terms.y)
        + surface.diffuse * probe.SampleLevel(trilinear, surface.normal, probe_levels);
#else
    return surface.diffuse * ambient;
#endif
}
