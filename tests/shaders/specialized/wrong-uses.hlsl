// flags: -T lib_6_3
// fails
[[vk::constant_id(0)]] const uint count = 2;
[[vk::constant_id(1)]] const int other = 2;
[[vk::constant_id(2)]] const float ratio = 2;

static float empty[other - 2];
static float fraction[uint(ratio)];
static float listed[count] = { 1, 2 };
static vector<float, count> line_;
template <uint N> float first(float values[N]) { return values[0]; }

export void misuse() {
    float own[count], others[other], fixed[2];
    own = others;
    fixed = own;
    own = (float[count])fixed;
    float2 pair = (float2)own;
    float spread[2] = { own, 1 };
    uint size = sizeof(own);
    first(own);
}

//! wrong-uses.hlsl:7:19: error[E0309]: an array needs at least one element, not 0, which is this length's default
//!    ,-[wrong-uses.hlsl:7:19]
//!  7 | static float empty[other - 2];
//!    :                   ^^^^^^^^^^^
//!    `----
//! wrong-uses.hlsl:8:23: error[E0307]: this must be a constant, known when compiling
//!    ,-[wrong-uses.hlsl:8:23]
//!  8 | static float fraction[uint(ratio)];
//!    :                       ^^^^^^^^^^^
//!    `----
//!   note: a specialization constant is not known until the pipeline is made. An array's length may be made of integer ones, with operators, `min` and `max`, if their defaults divide nothing by zero
//! wrong-uses.hlsl:9:30: error[E0313]: no list fits `float[count]`, whose length the application decides
//!    ,-[wrong-uses.hlsl:9:30]
//!  9 | static float listed[count] = { 1, 2 };
//!    :                              ^^^^^^^^
//!    `----
//! wrong-uses.hlsl:10:22: error[E0307]: this must be a constant, known when compiling
//!     ,-[wrong-uses.hlsl:10:22]
//!  10 | static vector<float, count> line_;
//!     :                      ^^^^^
//!     `----
//!   note: a specialization constant is not known until the pipeline is made. An array's length may be made of integer ones, with operators, `min` and `max`, if their defaults divide nothing by zero
//! wrong-uses.hlsl:15:11: error[E0303]: cannot convert `float[other]` to `float[count]`
//!     ,-[wrong-uses.hlsl:15:11]
//!  15 |     own = others;
//!     :           ^^^^^^
//!     `----
//! wrong-uses.hlsl:16:13: error[E0303]: cannot convert `float[count]` to `float[2]`
//!     ,-[wrong-uses.hlsl:16:13]
//!  16 |     fixed = own;
//!     :             ^^^
//!     `----
//! wrong-uses.hlsl:17:11: error[E0303]: cannot cast `float[2]` to `float[count]`
//!     ,-[wrong-uses.hlsl:17:11]
//!  17 |     own = (float[count])fixed;
//!     :           ^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-uses.hlsl:18:19: error[E0303]: cannot cast `float[count]` to `float2`
//!     ,-[wrong-uses.hlsl:18:19]
//!  18 |     float2 pair = (float2)own;
//!     :                   ^^^^^^^^^^^
//!     `----
//! wrong-uses.hlsl:19:25: error[E0303]: cannot initialize `float` with `float[count]`
//!     ,-[wrong-uses.hlsl:19:25]
//!  19 |     float spread[2] = { own, 1 };
//!     :                         ^^^
//!     `----
//! wrong-uses.hlsl:20:17: error[E0311]: `float[count]` has no size
//!     ,-[wrong-uses.hlsl:20:17]
//!  20 |     uint size = sizeof(own);
//!     :                 ^^^^^^^^^^^
//!     `----
//! wrong-uses.hlsl:21:5: error[E0304]: no `first` takes `(float[count])`
//!     ,-[wrong-uses.hlsl:21:5]
//!  21 |     first(own);
//!     :     ^^^^^^^^^^
//!     `----
//!     ,-[wrong-uses.hlsl:11:25]
//!  11 | template <uint N> float first(float values[N]) { return values[0]; }
//!     :                         ^^|^^
//!     :                           `-- the template arguments cannot be deduced for this
//!     `----
