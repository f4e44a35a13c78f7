// Operands that an operator does not take.
// flags: -T cs_6_2
// fails
struct Ray { float3 direction; };
float exposure;
StructuredBuffer<float> weights;

void use(Ray ray, float3 v, const int fixed) {
    float4 longer = v;
    ray + 1;
    v << 1;
    v.xx = 1;
    v.w;
    v[3];
    fixed = 1;
    exposure = 1;
    weights[0] = 1;
    float3 short = float3(1, 2);
    bool both = v && v;
    float list[fixed];
}

[numthreads(1, 1, 1)] void main() {}

//! expressions.hlsl:9:21: error[E0303]: cannot convert `float3` to `float4`
//!    ,-[expressions.hlsl:9:21]
//!  9 |     float4 longer = v;
//!    :                     ^
//!    `----
//! expressions.hlsl:10:5: error[E0303]: `+` cannot be applied to `Ray` and `literal int`
//!     ,-[expressions.hlsl:10:5]
//!  10 |     ray + 1;
//!     :     ^^^^^^^
//!     `----
//! expressions.hlsl:11:5: error[E0303]: `<<` cannot be applied to `float3` and `literal int`
//!     ,-[expressions.hlsl:11:5]
//!  11 |     v << 1;
//!     :     ^^^^^^
//!     `----
//! expressions.hlsl:12:5: error[E0308]: a swizzle that repeats a component cannot be written
//!     ,-[expressions.hlsl:12:5]
//!  12 |     v.xx = 1;
//!     :     ^^^^
//!     `----
//! expressions.hlsl:13:7: error[E0306]: `float3` has no component `w`
//!     ,-[expressions.hlsl:13:7]
//!  13 |     v.w;
//!     :       ^
//!     `----
//! expressions.hlsl:14:7: error[E0311]: index 3 is outside `float3`
//!     ,-[expressions.hlsl:14:7]
//!  14 |     v[3];
//!     :       ^
//!     `----
//! expressions.hlsl:15:5: error[E0308]: `fixed` is `const` and cannot be written
//!     ,-[expressions.hlsl:15:5]
//!  15 |     fixed = 1;
//!     :     ^^^^^
//!     `----
//!    ,-[expressions.hlsl:8:39]
//!  8 | void use(Ray ray, float3 v, const int fixed) {
//!    :                                       ^^|^^
//!    :                                         `-- declared here
//!    `----
//! expressions.hlsl:16:5: error[E0308]: `exposure` is set by the application and cannot be written
//!     ,-[expressions.hlsl:16:5]
//!  16 |     exposure = 1;
//!     :     ^^^^^^^^
//!     `----
//!    ,-[expressions.hlsl:5:7]
//!  5 | float exposure;
//!    :       ^^^^|^^^
//!    :           `-- declared here
//!    `----
//!   help: a global that the shader writes must be `static`
//! expressions.hlsl:17:5: error[E0308]: a `StructuredBuffer<float>` is read-only
//!     ,-[expressions.hlsl:17:5]
//!  17 |     weights[0] = 1;
//!     :     ^^^^^^^^^^
//!     `----
//! expressions.hlsl:18:20: error[E0313]: `float3` takes 3 values, not 2
//!     ,-[expressions.hlsl:18:20]
//!  18 |     float3 short = float3(1, 2);
//!     :                    ^^^^^^^^^^^^
//!     `----
//! expressions.hlsl:19:17: error[E0303]: `&&` tests a scalar, and this is `float3`
//!     ,-[expressions.hlsl:19:17]
//!  19 |     bool both = v && v;
//!     :                 ^
//!     `----
//!   help: since HLSL 2021, `and(a, b)` works component by component
//! expressions.hlsl:20:16: error[E0307]: this must be a constant, known when compiling
//!     ,-[expressions.hlsl:20:16]
//!  20 |     float list[fixed];
//!     :                ^^^^^
//!     `----
