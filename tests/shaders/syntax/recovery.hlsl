// Each mistake gets one message.
// flags: -T ps_6_0
// fails
struct Light {
    float3 color
    float range;
};

float first(float x) {
    float y = (x + 1;
    return y * ;
}

float second(float x, 3) { return x; }

float third(float x) {
    if (x >) return 1;
    return x @ 2;
}

Texture2D image : register(t99999999999);
static const int big = 123456789012345678901234567890;
static const float odd = 1.0q;

//! recovery.hlsl:5:12: error[E0201]: expected `;`, found `float`
//!    ,-[recovery.hlsl:5:12]
//!  5 |     float3 color
//!    :            ^^|^^
//!    :              `-- add `;` after this
//!    `----
//! recovery.hlsl:10:20: error[E0201]: expected `)`, found `;`
//!     ,-[recovery.hlsl:10:20]
//!  10 |     float y = (x + 1;
//!     :                    |
//!     :                    `-- add `)` after this
//!     `----
//! recovery.hlsl:11:16: error[E0201]: expected an expression, found `;`
//!     ,-[recovery.hlsl:11:16]
//!  11 |     return y * ;
//!     :                ^
//!     `----
//! recovery.hlsl:14:23: error[E0201]: expected a type, found `3`
//!     ,-[recovery.hlsl:14:23]
//!  14 | float second(float x, 3) { return x; }
//!     :                       ^
//!     `----
//! recovery.hlsl:17:12: error[E0201]: expected an expression, found `)`
//!     ,-[recovery.hlsl:17:12]
//!  17 |     if (x >) return 1;
//!     :            ^
//!     `----
//! recovery.hlsl:18:14: error[E0102]: the character `@` (U+0040) is not part of HLSL
//!     ,-[recovery.hlsl:18:14]
//!  18 |     return x @ 2;
//!     :              ^
//!     `----
//! recovery.hlsl:21:28: error[E0203]: expected a register such as `t3`, whose number fits in 32 bits
//!     ,-[recovery.hlsl:21:28]
//!  21 | Texture2D image : register(t99999999999);
//!     :                            ^^^^^^^^^^^^
//!     `----
//! recovery.hlsl:22:24: error[E0202]: `123456789012345678901234567890` does not fit in 64 bits
//!     ,-[recovery.hlsl:22:24]
//!  22 | static const int big = 123456789012345678901234567890;
//!     :                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! recovery.hlsl:23:26: error[E0202]: `q` is not a suffix of a floating-point number
//!     ,-[recovery.hlsl:23:26]
//!  23 | static const float odd = 1.0q;
//!     :                          ^^^^
//!     `----
