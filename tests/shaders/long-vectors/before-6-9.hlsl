// flags: -T lib_6_8
// fails
static vector<float, 8> features;
static dx::HitObject hit;

//! before-6-9.hlsl:3:22: error[E0309]: a vector of more than 4 components needs Shader Model 6.9
//!    ,-[before-6-9.hlsl:3:22]
//!  3 | static vector<float, 8> features;
//!    :                      ^
//!    `----
//! before-6-9.hlsl:4:8: error[E0301]: unknown type `dx`
//!    ,-[before-6-9.hlsl:4:8]
//!  4 | static dx::HitObject hit;
//!    :        ^^
//!    `----
//!   help: the namespace `dx` needs Shader Model 6.9
