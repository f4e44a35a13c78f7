// Independent mistakes are all reported, each once.
// flags: -T cs_6_2
// fails
struct Light { float intensity; };
namespace color { static const float gamma = 2.2; }
float twice;
float twice;

float shade(Light light) {
    float brightness = light.intensty * color::gama;
    Missing thing;
    return brightnes + thing.part + unknown + unknown;
}

[numthreads(1, 1, 1)] void main() {}

//! names.hlsl:7:7: error[E0302]: `twice` is defined twice
//!    ,-[names.hlsl:7:7]
//!  7 | float twice;
//!    :       ^^^^^
//!    `----
//!    ,-[names.hlsl:6:7]
//!  6 | float twice;
//!    :       ^^|^^
//!    :         `-- first defined here
//!    `----
//! names.hlsl:10:30: error[E0306]: `Light` has no member `intensty`
//!     ,-[names.hlsl:10:30]
//!  10 |     float brightness = light.intensty * color::gama;
//!     :                              ^^^^^^^^
//!     `----
//!   help: did you mean `intensity`?
//! names.hlsl:10:48: error[E0306]: namespace `color` has no member `gama`
//!     ,-[names.hlsl:10:48]
//!  10 |     float brightness = light.intensty * color::gama;
//!     :                                                ^^^^
//!     `----
//!   help: did you mean `gamma`?
//! names.hlsl:11:5: error[E0301]: unknown type `Missing`
//!     ,-[names.hlsl:11:5]
//!  11 |     Missing thing;
//!     :     ^^^^^^^
//!     `----
//! names.hlsl:12:12: error[E0301]: unknown name `brightnes`
//!     ,-[names.hlsl:12:12]
//!  12 |     return brightnes + thing.part + unknown + unknown;
//!     :            ^^^^^^^^^
//!     `----
//!   help: did you mean `brightness`?
//! names.hlsl:12:37: error[E0301]: unknown name `unknown`
//!     ,-[names.hlsl:12:37]
//!  12 |     return brightnes + thing.part + unknown + unknown;
//!     :                                     ^^^^^^^
//!     `----
