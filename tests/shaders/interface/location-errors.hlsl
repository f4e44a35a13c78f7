// flags: -T ps_6_0
// fails
void main([[vk::location(0)]] float2x2 wide : A, [[vk::location(1)]] float inside : B, float automatic : C) {}

//! location-errors.hlsl:3:52: error[E0502]: location 1 overlaps that of an earlier variable
//!    ,-[location-errors.hlsl:3:52]
//!  3 | void main([[vk::location(0)]] float2x2 wide : A, [[vk::location(1)]] float inside : B, float automatic : C) {}
//!    :                                                    ^^^^^^^^^^^^^^^
//!    `----
//! location-errors.hlsl:3:94: error[E0502]: this input needs a `vk::location`, because another input has one
//!    ,-[location-errors.hlsl:3:94]
//!  3 | void main([[vk::location(0)]] float2x2 wide : A, [[vk::location(1)]] float inside : B, float automatic : C) {}
//!    :                                                                                              ^^^^^^^^^
//!    `----
