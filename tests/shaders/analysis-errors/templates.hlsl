// An error in a template shows the way to it.
// flags: -T cs_6_2
// fails
template <typename T> struct Small { _Static_assert(sizeof(T) <= 4, "too large"); };
template <typename T> float inner(T value) { return value.missing; }
template <typename T> float outer(T value) { return inner(value); }
Small<double> large;
Small<int, int> many;
Small<3> number;
float use() { return outer(1.0f); }

[numthreads(1, 1, 1)] void main() {}

//! templates.hlsl:4:53: error[E0315]: static assertion failed: too large (`8 <= 4` is false)
//!    ,-[templates.hlsl:4:53]
//!  4 | template <typename T> struct Small { _Static_assert(sizeof(T) <= 4, "too large"); };
//!    :                                                     ^^^^^^^^^^^^^^
//!    `----
//!    ,-[templates.hlsl:7:15]
//!  7 | Small<double> large;
//!    :               ^^|^^
//!    :                 `-- in `Small<double>`, instantiated here
//!    `----
//! templates.hlsl:8:12: error[E0314]: `Small` takes 1 template argument, not 2
//!    ,-[templates.hlsl:8:12]
//!  8 | Small<int, int> many;
//!    :            ^^^
//!    `----
//! templates.hlsl:9:7: error[E0314]: this template argument must be a type
//!    ,-[templates.hlsl:9:7]
//!  9 | Small<3> number;
//!    :       ^
//!    `----
//! templates.hlsl:5:59: error[E0306]: `float` has no component `missing`
//!    ,-[templates.hlsl:5:59]
//!  5 | template <typename T> float inner(T value) { return value.missing; }
//!    :                                                           ^^^^^^^
//!    `----
//!    ,-[templates.hlsl:6:53]
//!  6 | template <typename T> float outer(T value) { return inner(value); }
//!    :                                                     ^^^^^^|^^^^^
//!    :                                                           `-- in `inner<float>`, instantiated here
//!    `----
//!     ,-[templates.hlsl:10:22]
//!  10 | float use() { return outer(1.0f); }
//!     :                      ^^^^^|^^^^^
//!     :                           `-- in `outer<float>`, instantiated here
//!     `----
