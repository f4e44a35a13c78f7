// Each mistake is shown at the operand that makes it.
// flags: -T cs_6_2
// fails
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
template <uint N> using Id = vk::integral_constant<uint, N>;
using NotAType = vk::SpirvOpaqueType<128, uint, uint>;
using TooFew = vk::SpirvOpaqueType<21, Word<8> >;
using TooMany = vk::SpirvOpaqueType<21, Word<8>, Word<0>, Word<0> >;
using IdForLiteral = vk::SpirvOpaqueType<23, float, Id<4> >;
using LiteralForId = vk::SpirvOpaqueType<28, float, Word<4> >;
using BadSignedness = vk::SpirvOpaqueType<21, Word<8>, Word<2> >;
using BadStorage = vk::SpirvOpaqueType<32, Word<99>, float>;
using BadAlignment = vk::SpirvType<21, 1, 3, Word<8>, Word<0> >;
using TooSmall = vk::SpirvType<21, 2, 2, Word<64>, Word<0> >;
using BareValue = vk::SpirvOpaqueType<21, 8, 0>;
template <uint Lanes> using Wide = vk::SpirvOpaqueType<23, float, Word<Lanes> >;
using ThroughTemplate = Wide<1>;
using VendorStorage = vk::SpirvOpaqueType<32, Word<7777>, float>;

[numthreads(1, 1, 1)] void main() {}

//! wrong-operands.hlsl:6:38: error[E0402]: `OpIAdd` does not declare a type
//!    ,-[wrong-operands.hlsl:6:38]
//!  6 | using NotAType = vk::SpirvOpaqueType<128, uint, uint>;
//!    :                                      ^^^
//!    `----
//! wrong-operands.hlsl:7:16: error[E0402]: `OpTypeInt` needs a literal from 0 to 1 as its signedness
//!    ,-[wrong-operands.hlsl:7:16]
//!  7 | using TooFew = vk::SpirvOpaqueType<21, Word<8> >;
//!    :                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!    `----
//! wrong-operands.hlsl:8:59: error[E0402]: `OpTypeInt` takes no more than 2 operands
//!    ,-[wrong-operands.hlsl:8:59]
//!  8 | using TooMany = vk::SpirvOpaqueType<21, Word<8>, Word<0>, Word<0> >;
//!    :                                                           ^^^^^^^
//!    `----
//! wrong-operands.hlsl:9:53: error[E0402]: `OpTypeVector` takes a literal of at least 2 as its component count, not the id of a constant
//!    ,-[wrong-operands.hlsl:9:53]
//!  9 | using IdForLiteral = vk::SpirvOpaqueType<23, float, Id<4> >;
//!    :                                                     ^^^^^
//!    `----
//!   help: wrap it in `vk::Literal<...>`
//! wrong-operands.hlsl:10:53: error[E0402]: `OpTypeArray` takes a `vk::integral_constant` as its length, not the literal 4
//!     ,-[wrong-operands.hlsl:10:53]
//!  10 | using LiteralForId = vk::SpirvOpaqueType<28, float, Word<4> >;
//!     :                                                     ^^^^^^^
//!     `----
//! wrong-operands.hlsl:11:56: error[E0402]: `OpTypeInt` takes a literal from 0 to 1 as its signedness, not the literal 2
//!     ,-[wrong-operands.hlsl:11:56]
//!  11 | using BadSignedness = vk::SpirvOpaqueType<21, Word<8>, Word<2> >;
//!     :                                                        ^^^^^^^
//!     `----
//! wrong-operands.hlsl:12:44: error[E0402]: `OpTypePointer` takes a literal `StorageClass` as its storage class, not the literal 99
//!     ,-[wrong-operands.hlsl:12:44]
//!  12 | using BadStorage = vk::SpirvOpaqueType<32, Word<99>, float>;
//!     :                                            ^^^^^^^^
//!     `----
//! wrong-operands.hlsl:13:43: error[E0402]: an alignment must be a power of two below 2 GiB, not 3
//!     ,-[wrong-operands.hlsl:13:43]
//!  13 | using BadAlignment = vk::SpirvType<21, 1, 3, Word<8>, Word<0> >;
//!     :                                           ^
//!     `----
//! wrong-operands.hlsl:14:36: warning[W0401]: this type takes 8 bytes, so in a buffer a size of 2 makes it overlap what follows
//!     ,-[wrong-operands.hlsl:14:36]
//!  14 | using TooSmall = vk::SpirvType<21, 2, 2, Word<64>, Word<0> >;
//!     :                                    ^
//!     `----
//! wrong-operands.hlsl:15:43: error[E0402]: an operand is a type, a `vk::integral_constant` or a `vk::Literal`
//!     ,-[wrong-operands.hlsl:15:43]
//!  15 | using BareValue = vk::SpirvOpaqueType<21, 8, 0>;
//!     :                                           ^
//!     `----
//! wrong-operands.hlsl:16:67: error[E0402]: `OpTypeVector` takes a literal of at least 2 as its component count, not the literal 1
//!     ,-[wrong-operands.hlsl:16:67]
//!  16 | template <uint Lanes> using Wide = vk::SpirvOpaqueType<23, float, Word<Lanes> >;
//!     :                                                                   ^^^^^^^^^^^
//!     `----
//!     ,-[wrong-operands.hlsl:17:25]
//!  17 | using ThroughTemplate = Wide<1>;
//!     :                         ^^^|^^^
//!     :                            `-- in `Wide<1>`, instantiated here
//!     `----
