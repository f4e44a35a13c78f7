// Each overload says why it does not fit.
// flags: -T cs_6_2
// fails
struct Ray { float3 direction; };
float size(float a, float b) { return a; }
float size(Texture2D image) { return 0; }
template <typename T> float size(vector<T, 2> pair) { return 0; }
template <typename T> typename T::Scalar size(T thing) { return 0; }
void either(int a, float b) {}
void either(float a, int b) {}
void fill(out float target) { target = 0; }

void use(Ray ray, int i) {
    size(ray);
    either(i, i);
    fill(1.0);
    ray();
}

[numthreads(1, 1, 1)] void main() {}

//! calls.hlsl:14:5: error[E0304]: no `size` takes `(Ray)`
//!     ,-[calls.hlsl:14:5]
//!  14 |     size(ray);
//!     :     ^^^^^^^^^
//!     `----
//!    ,-[calls.hlsl:5:7]
//!  5 | float size(float a, float b) { return a; }
//!    :       ^^|^
//!    :         `-- this takes 2 arguments
//!    `----
//!    ,-[calls.hlsl:6:7]
//!  6 | float size(Texture2D image) { return 0; }
//!    :       ^^|^
//!    :         `-- this takes `Texture2D<float4>` as argument 1
//!    `----
//!    ,-[calls.hlsl:7:29]
//!  7 | template <typename T> float size(vector<T, 2> pair) { return 0; }
//!    :                             ^^|^
//!    :                               `-- the template arguments cannot be deduced for this
//!    `----
//!    ,-[calls.hlsl:8:42]
//!  8 | template <typename T> typename T::Scalar size(T thing) { return 0; }
//!    :                                          ^^|^
//!    :                                            `-- with these template arguments, `Ray` has no member `Scalar`
//!    `----
//! calls.hlsl:15:5: error[E0305]: the call `either(int, int)` is ambiguous
//!     ,-[calls.hlsl:15:5]
//!  15 |     either(i, i);
//!     :     ^^^^^^^^^^^^
//!     `----
//!    ,-[calls.hlsl:9:6]
//!  9 | void either(int a, float b) {}
//!    :      ^^^|^^
//!    :         `-- this fits as well as any
//!    `----
//!     ,-[calls.hlsl:10:6]
//!  10 | void either(float a, int b) {}
//!     :      ^^^|^^
//!     :         `-- this fits as well as any
//!     `----
//! calls.hlsl:16:10: error[E0308]: a constant cannot be written
//!     ,-[calls.hlsl:16:10]
//!  16 |     fill(1.0);
//!     :          ^^^
//!     `----
//! calls.hlsl:17:5: error[E0311]: a value of type `Ray` cannot be called
//!     ,-[calls.hlsl:17:5]
//!  17 |     ray();
//!     :     ^^^^^
//!     `----
