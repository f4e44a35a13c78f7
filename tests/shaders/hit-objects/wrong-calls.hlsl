// flags: -T lib_6_9 -fspv-target-env=vulkan1.3
// fails
export void misuse() {
    const dx::HitObject hit = dx::HitObject::MakeNop();
    hit.SetShaderTableIndex(1);
    dx::MaybeReorderThread(1);
    dx::HitObject::FromRayQuery(hit);
    dx::HitObject::MakeHit();
}

//! wrong-calls.hlsl:5:5: error[E0308]: `hit` is `const` and cannot be written
//!    ,-[wrong-calls.hlsl:5:5]
//!  5 |     hit.SetShaderTableIndex(1);
//!    :     ^^^
//!    `----
//!    ,-[wrong-calls.hlsl:4:25]
//!  4 |     const dx::HitObject hit = dx::HitObject::MakeNop();
//!    :                         ^|^
//!    :                          `-- declared here
//!    `----
//! wrong-calls.hlsl:6:28: error[E0304]: `MaybeReorderThread` takes `HitObject` as argument 1, not `literal int`
//!    ,-[wrong-calls.hlsl:6:28]
//!  6 |     dx::MaybeReorderThread(1);
//!    :                            ^
//!    `----
//! wrong-calls.hlsl:7:33: error[E0304]: `FromRayQuery` takes `RayQuery<0>` as argument 1, not `HitObject`
//!    ,-[wrong-calls.hlsl:7:33]
//!  7 |     dx::HitObject::FromRayQuery(hit);
//!    :                                 ^^^
//!    `----
//! wrong-calls.hlsl:8:20: error[E0306]: `HitObject` has no member `MakeHit`
//!    ,-[wrong-calls.hlsl:8:20]
//!  8 |     dx::HitObject::MakeHit();
//!    :                    ^^^^^^^
//!    `----
