// A forward renderer's pixel shader. As in most engines, some macros matter only if another is on, and `SKINNING` and
// `INSTANCING` are set for the whole material though only its vertex shader would read them.
#include "lighting.hlsli"
#if SHADOWS
#include "shadows.hlsli"
#endif

float4 main(Fragment fragment) : SV_Target {
    Surface surface = surface_at(fragment);
    float3 color = sun_color * reflected(surface, -sun_direction);
#if SHADOWS
    color *= sun_light(fragment.world);
#endif
    for (uint index = 0; index < LIGHTS; index++) color += from_light(surface, fragment.world, lights[index]);
    color += from_surroundings(surface, fragment.world) * surface.occlusion + surface.emitted;
    return float4(with_fog(color, fragment.world) * exposure, surface.alpha);
}
