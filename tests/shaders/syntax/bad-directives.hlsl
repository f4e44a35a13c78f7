// flags: -T ps_6_0
// fails
#define PAIR(a, b) a + b
#define PAIR(a, b) a - b
#frobnicate
#if 1 +
#endif
#else
#error stop here
PAIR(1)
#include "nowhere.h"

//! bad-directives.hlsl:4:9: warning[W0102]: macro `PAIR` is redefined
//!    ,-[bad-directives.hlsl:4:9]
//!  4 | #define PAIR(a, b) a - b
//!    :         ^^^^
//!    `----
//!    ,-[bad-directives.hlsl:3:9]
//!  3 | #define PAIR(a, b) a + b
//!    :         ^^|^
//!    :           `-- defined here before
//!    `----
//! bad-directives.hlsl:5:2: error[E0103]: unknown directive `#frobnicate`
//!    ,-[bad-directives.hlsl:5:2]
//!  5 | #frobnicate
//!    :  ^^^^^^^^^^
//!    `----
//! bad-directives.hlsl:6:2: error[E0107]: expected a value in this condition
//!    ,-[bad-directives.hlsl:6:2]
//!  6 | #if 1 +
//!    :  ^^
//!    `----
//! bad-directives.hlsl:8:2: error[E0103]: this directive has no `#if`
//!    ,-[bad-directives.hlsl:8:2]
//!  8 | #else
//!    :  ^^^^
//!    `----
//! bad-directives.hlsl:9:2: error[E0108]: #error stop here
//!    ,-[bad-directives.hlsl:9:2]
//!  9 | #error stop here
//!    :  ^^^^^
//!    `----
//! bad-directives.hlsl:10:1: error[E0106]: macro `PAIR` takes 2 arguments, not 1
//!     ,-[bad-directives.hlsl:10:1]
//!  10 | PAIR(1)
//!     : ^^^^
//!     `----
//! bad-directives.hlsl:11:10: error[E0104]: `nowhere.h` was not found beside this file or in any `-I` folder
//!     ,-[bad-directives.hlsl:11:10]
//!  11 | #include "nowhere.h"
//!     :          ^^^^^^^^^^^
//!     `----
