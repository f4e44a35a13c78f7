// A struct cannot be defined or specialized through an alias.
// flags: -T cs_6_0
// fails
template <class T> struct Box { static const int size = 1; };
template <class T> using Crate = Box<T>;
template <> struct Crate<int> { static const int size = 2; };

struct Later;
typedef Later Soon;
struct Soon { int x; };

[numthreads(1, 1, 1)] void main() {}

//! defined-by-alias.hlsl:6:20: error[E0310]: `Crate` is an alias, and a struct is defined under its own name
//!    ,-[defined-by-alias.hlsl:6:20]
//!  6 | template <> struct Crate<int> { static const int size = 2; };
//!    :                    ^^^^^
//!    `----
//! defined-by-alias.hlsl:10:8: error[E0310]: `Soon` is an alias, and a struct is defined under its own name
//!     ,-[defined-by-alias.hlsl:10:8]
//!  10 | struct Soon { int x; };
//!     :        ^^^^
//!     `----
