// flags: -T lib_6_9
// fails
typedef vector<float, 8> float8;
static vector<float, 1025> tooLong;
static matrix<float, 5, 2> tall;
Buffer<vector<uint, 5> > typed;

export void misuse(float8 v, float4 narrow) {
    float first = v.x;
    float past = v[8];
    float8 widened = narrow;
    float8 unit = normalize(v);
    float product = mul(v, v);
    if (v) {}
}

//! wrong-uses.hlsl:4:22: error[E0309]: the size of a vector must be from 1 to 1024
//!    ,-[wrong-uses.hlsl:4:22]
//!  4 | static vector<float, 1025> tooLong;
//!    :                      ^^^^
//!    `----
//! wrong-uses.hlsl:5:22: error[E0309]: the size of a matrix must be 1, 2, 3 or 4
//!    ,-[wrong-uses.hlsl:5:22]
//!  5 | static matrix<float, 5, 2> tall;
//!    :                      ^
//!    `----
//! wrong-uses.hlsl:6:1: error[E0309]: `Buffer` holds a scalar or a vector of up to 16 bytes, not `vector<uint, 5>`
//!    ,-[wrong-uses.hlsl:6:1]
//!  6 | Buffer<vector<uint, 5> > typed;
//!    : ^^^^^^^^^^^^^^^^^^^^^^^^
//!    `----
//! wrong-uses.hlsl:9:21: error[E0306]: `vector<float, 8>` has no swizzles or other members; index it instead
//!    ,-[wrong-uses.hlsl:9:21]
//!  9 |     float first = v.x;
//!    :                     ^
//!    `----
//! wrong-uses.hlsl:10:20: error[E0311]: index 8 is outside `vector<float, 8>`
//!     ,-[wrong-uses.hlsl:10:20]
//!  10 |     float past = v[8];
//!     :                    ^
//!     `----
//! wrong-uses.hlsl:11:22: error[E0303]: cannot convert `float4` to `vector<float, 8>`
//!     ,-[wrong-uses.hlsl:11:22]
//!  11 |     float8 widened = narrow;
//!     :                      ^^^^^^
//!     `----
//! wrong-uses.hlsl:12:29: error[E0304]: `normalize` takes no vector of more than 4 components
//!     ,-[wrong-uses.hlsl:12:29]
//!  12 |     float8 unit = normalize(v);
//!     :                             ^
//!     `----
//! wrong-uses.hlsl:13:25: error[E0304]: `mul` takes no vector of more than 4 components
//!     ,-[wrong-uses.hlsl:13:25]
//!  13 |     float product = mul(v, v);
//!     :                         ^
//!     `----
//! wrong-uses.hlsl:14:9: error[E0303]: a condition must be a scalar, and this is `vector<float, 8>`
//!     ,-[wrong-uses.hlsl:14:9]
//!  14 |     if (v) {}
//!     :         ^
//!     `----
//!   help: reduce it with `any` or `all`
