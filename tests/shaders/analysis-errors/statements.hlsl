// Statements out of place.
// flags: -T cs_6_2
// fails
int use(int i, float2 v) {
    break;
    if (v) {}
    switch (i) { case 1: case 1: continue; }
    return;
}

[numthreads(1, 1, 1)] void main() {}

//! statements.hlsl:5:5: error[E0312]: `break` must be in a loop or a `switch`
//!    ,-[statements.hlsl:5:5]
//!  5 |     break;
//!    :     ^^^^^^
//!    `----
//! statements.hlsl:6:9: error[E0303]: a condition must be a scalar, and this is `float2`
//!    ,-[statements.hlsl:6:9]
//!  6 |     if (v) {}
//!    :         ^
//!    `----
//!   help: reduce it with `any` or `all`
//! statements.hlsl:7:26: error[E0312]: this `switch` has the same label twice
//!    ,-[statements.hlsl:7:26]
//!  7 |     switch (i) { case 1: case 1: continue; }
//!    :                  ^^^|^^^ ^^^^^^^
//!    :                     `-- first used here
//!    `----
//! statements.hlsl:7:34: error[E0312]: `continue` must be in a loop
//!    ,-[statements.hlsl:7:34]
//!  7 |     switch (i) { case 1: case 1: continue; }
//!    :                                  ^^^^^^^^^
//!    `----
//! statements.hlsl:8:5: error[E0312]: this function must return a value of type `int`
//!    ,-[statements.hlsl:8:5]
//!  8 |     return;
//!    :     ^^^^^^^
//!    `----
