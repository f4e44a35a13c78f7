// Declarations that cannot be.
// flags: -T cs_6_2
// fails
struct Later;
struct Loop { Loop inner; float field = 1; float bits : 3; };
Later early;
void nothing;
[[vk::binding]] Texture2D unbound;
[[vk::location(0)]] typedef float Misplaced;
[numthread(1, 1, 1)] void typo() {}
[unroll] void notALoop() {}
float Later::missing() { return 0; }

[numthreads(1, 1, 1)] void main() {}

//! declarations.hlsl:5:20: error[E0309]: `Loop` is used before its end
//!    ,-[declarations.hlsl:5:20]
//!  5 | struct Loop { Loop inner; float field = 1; float bits : 3; };
//!    :        ^^|^        ^^^^^
//!    :          `-- declared here
//!    `----
//! declarations.hlsl:5:41: error[E0313]: a field cannot have an initializer
//!    ,-[declarations.hlsl:5:41]
//!  5 | struct Loop { Loop inner; float field = 1; float bits : 3; };
//!    :                                         ^
//!    `----
//! declarations.hlsl:5:57: error[E0310]: a bit-field must be an integer or an enum, not `float`
//!    ,-[declarations.hlsl:5:57]
//!  5 | struct Loop { Loop inner; float field = 1; float bits : 3; };
//!    :                                                         ^
//!    `----
//! declarations.hlsl:6:7: error[E0309]: `Later` has no definition
//!    ,-[declarations.hlsl:6:7]
//!  6 | Later early;
//!    :       ^^^^^
//!    `----
//!    ,-[declarations.hlsl:4:8]
//!  4 | struct Later;
//!    :        ^^|^^
//!    :          `-- declared here
//!    `----
//! declarations.hlsl:7:6: error[E0309]: `nothing` cannot have type `void`
//!    ,-[declarations.hlsl:7:6]
//!  7 | void nothing;
//!    :      ^^^^^^^
//!    `----
//! declarations.hlsl:8:3: error[E0316]: `vk::binding` takes at least 1 argument
//!    ,-[declarations.hlsl:8:3]
//!  8 | [[vk::binding]] Texture2D unbound;
//!    :   ^^^^^^^^^^^
//!    `----
//! declarations.hlsl:9:3: error[E0316]: `vk::location` applies to functions, parameters, fields
//!    ,-[declarations.hlsl:9:3]
//!  9 | [[vk::location(0)]] typedef float Misplaced;
//!    :   ^^^^^^^^^^^^^^^
//!    `----
//! declarations.hlsl:10:2: warning[W0303]: unknown attribute `numthread` is ignored
//!     ,-[declarations.hlsl:10:2]
//!  10 | [numthread(1, 1, 1)] void typo() {}
//!     :  ^^^^^^^^^^^^^^^^^^
//!     `----
//!   help: did you mean `numthreads`?
//! declarations.hlsl:11:2: warning[W0302]: `unroll` applies to loops, and is ignored here
//!     ,-[declarations.hlsl:11:2]
//!  11 | [unroll] void notALoop() {}
//!     :  ^^^^^^
//!     `----
//! declarations.hlsl:12:7: error[E0309]: `Later` has no definition
//!     ,-[declarations.hlsl:12:7]
//!  12 | float Later::missing() { return 0; }
//!     :       ^^^^^
//!     `----
//!    ,-[declarations.hlsl:4:8]
//!  4 | struct Later;
//!    :        ^^|^^
//!    :          `-- declared here
//!    `----
