// Recursion is shown as its cycle, and only what is reached needs a body.
// flags: -T cs_6_2
// fails
void absent();
void alsoAbsent();
void unreached() { alsoAbsent(); }
void pong();
void ping() { pong(); }
void pong() { ping(); absent(); }

[numthreads(1, 1, 1)] void main() { ping(); }

//! recursion.hlsl:9:15: error[E0505]: `ping` is recursive, which a shader cannot be
//!    ,-[recursion.hlsl:9:15]
//!  9 | void pong() { ping(); absent(); }
//!    :               ^^^^^^
//!    `----
//!    ,-[recursion.hlsl:8:6]
//!  8 | void ping() { pong(); }
//!    :      ^^|^
//!    :        `-- defined here
//!    `----
//!   note: the cycle is `ping` -> `pong` -> `ping`
//! recursion.hlsl:9:23: error[E0506]: `absent` is called but never defined
//!    ,-[recursion.hlsl:9:23]
//!  9 | void pong() { ping(); absent(); }
//!    :                       ^^^^^^^^
//!    `----
//!    ,-[recursion.hlsl:4:6]
//!  4 | void absent();
//!    :      ^^^|^^
//!    :         `-- declared here
//!    `----
