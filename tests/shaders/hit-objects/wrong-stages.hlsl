// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// fails
struct Light { float4 color; };

[shader("miss")]
void miss(inout Light light) { dx::MaybeReorderThread(1, 1); }

[shader("callable")]
void callable(inout Light light) { light.color = dx::HitObject::MakeNop().IsHit(); }

//! wrong-stages.hlsl:6:32: error[E0403]: `MaybeReorderThread` works only in ray generation shaders
//!    ,-[wrong-stages.hlsl:6:32]
//!  6 | void miss(inout Light light) { dx::MaybeReorderThread(1, 1); }
//!    :                                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!    `----
//! wrong-stages.hlsl:9:50: error[E0403]: a `HitObject` works only in ray generation, closest hit and miss shaders
//!    ,-[wrong-stages.hlsl:9:50]
//!  9 | void callable(inout Light light) { light.color = dx::HitObject::MakeNop().IsHit(); }
//!    :                                                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!    `----
