// An error shows the macro and the include that lead to it.
// flags: -T ps_6_0
// fails
#include "include/broken.h"

//! include/broken.h:2:31: error[E0201]: expected `)`, found `]`
//!    ,-[include/broken.h:2:31]
//!  2 | float size(float3 v) { return LENGTH(v); }
//!    :                               ^^^^^^
//!    `----
//!    ,-[include/broken.h:1:33]
//!  1 | #define LENGTH(v) sqrt(dot(v, v)]
//!    :                                 |
//!    :                                 `-- in the macro `LENGTH`
//!    `----
//!   note: included from error-in-macro.hlsl:4:10
