// Instantiation that never ends meets a limit.
// flags: -T cs_6_2
// fails
template <int N> struct Endless { static const int value = Endless<N + 1>::value; };
static const int never = Endless<0>::value;

[numthreads(1, 1, 1)] void main() {}

//! endless-template.hlsl:4:60: error[E0002]: templates or default arguments are nested deeper than the limit of 1024 levels
//!    ,-[endless-template.hlsl:4:60]
//!  4 | template <int N> struct Endless { static const int value = Endless<N + 1>::value; };
//!    :                                                            ^^^^^^^^^^^^^^|^^^^^^
//!    :                                                               |          `-- in `Endless<1023>::value`, instantiated here
//!    `----
//!    ,-[endless-template.hlsl:5:26]
//!  5 | static const int never = Endless<0>::value;
//!    :                          ^^^^^^^^|^^^^^^^^
//!    :                                  `-- in `Endless<0>::value`, instantiated here
//!    `----
