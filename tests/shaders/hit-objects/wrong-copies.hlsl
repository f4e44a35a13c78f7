// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// fails
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> results;
struct Light { float4 color; };
static const RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };

dx::HitObject trace(uint mask) {
    Light light = { results[0] };
    return dx::HitObject::TraceRay(scene, 0, mask + 254, 0, 1, 0, ray, light);
}

[shader("raygeneration")]
void chosen() {
    dx::HitObject first = trace(1), second = trace(2);
    dx::HitObject nearer = first.GetRayTCurrent() < second.GetRayTCurrent() ? first : second;
    dx::MaybeReorderThread(nearer);
}

[shader("raygeneration")]
void carried() {
    dx::HitObject previous;
    for (uint i = 0; i < DispatchRaysIndex().x; i++) {
        dx::HitObject hit = trace(i);
        results[i] = previous.IsHit();
        previous = hit;
    }
}

[shader("raygeneration")]
void changed() {
    dx::HitObject original = trace(1), copy = original;
    copy.SetShaderTableIndex(2);
    results[0] = original.GetShaderTableIndex();
}

export bool exported(dx::HitObject hit) { return hit.IsHit(); }

struct Carrying { dx::HitObject hit; };

[shader("miss")]
void stored(inout Carrying payload) { payload.hit = trace(1); }

//! wrong-copies.hlsl:42:39: error[E0601]: a `HitObject` cannot be kept or passed here
//!     ,-[wrong-copies.hlsl:42:39]
//!  42 | void stored(inout Carrying payload) { payload.hit = trace(1); }
//!     :                                       ^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//!   help: keep it in a local or `static` variable, and pass it only to functions of this shader
//!   note: Vulkan can neither copy a hit object nor keep one in memory
//! wrong-copies.hlsl:37:13: error[E0601]: a `HitObject` cannot be kept or passed here
//!     ,-[wrong-copies.hlsl:37:13]
//!  37 | export bool exported(dx::HitObject hit) { return hit.IsHit(); }
//!     :             ^^^^^^^^
//!     `----
//!   help: keep it in a local or `static` variable, and pass it only to functions of this shader
//!   note: Vulkan can neither copy a hit object nor keep one in memory
//! wrong-copies.hlsl:34:18: error[E0601]: this needs a copy of a `HitObject` that has since been replaced or changed
//!     ,-[wrong-copies.hlsl:34:18]
//!  34 |     results[0] = original.GetShaderTableIndex();
//!     :                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//!   help: ask the first object what you need before making the second, or choose between them with `if` at each use
//!   note: Vulkan can neither copy a hit object nor keep one in memory
//! wrong-copies.hlsl:25:22: error[E0601]: this needs a copy of a `HitObject` that has since been replaced or changed
//!     ,-[wrong-copies.hlsl:25:22]
//!  25 |         results[i] = previous.IsHit();
//!     :                      ^^^^^^^^^^^^^^^^
//!     `----
//!   help: ask the first object what you need before making the second, or choose between them with `if` at each use
//!   note: Vulkan can neither copy a hit object nor keep one in memory
//! wrong-copies.hlsl:16:28: error[E0601]: this needs a copy of a `HitObject` that has since been replaced or changed
//!     ,-[wrong-copies.hlsl:16:28]
//!  16 |     dx::HitObject nearer = first.GetRayTCurrent() < second.GetRayTCurrent() ? first : second;
//!     :                            ^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//!   help: ask the first object what you need before making the second, or choose between them with `if` at each use
//!   note: Vulkan can neither copy a hit object nor keep one in memory
