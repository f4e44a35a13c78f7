// What the grammar rules out is an error at the argument.
// flags: -T cs_6_0
// fails
#include <vk/spv.h>
template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
using Byte = vk::SpirvType<spv::OpTypeInt, 1, 1, Word<8>, Word<0> >;
StructuredBuffer<uint> fixed;
void twice(int) {}
void twice(float) {}
void once() {}

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    spv::IAdd(i, i);
    spv::IAdd<uint>(i);
    spv::IAdd<uint>(i, i, i);
    spv::IAdd<uint, uint>(i, i);
    spv::IAd<uint>(i, i);
    spv::CompositeExtract<uint>(uint2(1, 2), i);
    spv::Load<uint>(i + 1);
    spv::Load<uint>(i, spv::MemoryAccessAlignedMask);
    spv::Load<uint>(i, 1 << 30);
    spv::AtomicIAdd<uint>(fixed[0], spv::ScopeDevice, 0, 1);
    spv::CooperativeMatrixLengthKHR<uint>();
    spv::CooperativeMatrixPerElementOpNV<uint>(i, i);
    spv::CooperativeMatrixPerElementOpNV<uint>(i, twice);
    spv::Branch(i);
    abs(once);
    Byte byte = i;
    vk::SpirvOpaqueType<spv::OpTypeVector, Byte, Word<2> > unnamed = i;
}

//! wrong-calls.hlsl:14:5: error[E0402]: `OpIAdd` needs the type of its result as a template argument
//!     ,-[wrong-calls.hlsl:14:5]
//!  14 |     spv::IAdd(i, i);
//!     :     ^^^^^^^^^
//!     `----
//!   help: write `IAdd<T>(...)`
//! wrong-calls.hlsl:15:5: error[E0402]: `OpIAdd` needs an argument for operand 2
//!     ,-[wrong-calls.hlsl:15:5]
//!  15 |     spv::IAdd<uint>(i);
//!     :     ^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-calls.hlsl:16:27: error[E0402]: `OpIAdd` takes no more than 2 operands
//!     ,-[wrong-calls.hlsl:16:27]
//!  16 |     spv::IAdd<uint>(i, i, i);
//!     :                           ^
//!     `----
//! wrong-calls.hlsl:17:5: error[E0402]: `OpIAdd` takes 1 template argument, not 2
//!     ,-[wrong-calls.hlsl:17:5]
//!  17 |     spv::IAdd<uint, uint>(i, i);
//!     :     ^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-calls.hlsl:18:10: error[E0306]: namespace `spv` has no member `IAd`
//!     ,-[wrong-calls.hlsl:18:10]
//!  18 |     spv::IAd<uint>(i, i);
//!     :          ^^^
//!     `----
//!   help: did you mean `IAdd`?
//! wrong-calls.hlsl:19:46: error[E0402]: `OpCompositeExtract` takes a constant integer as its index (operand 2), and this is not known when compiling
//!     ,-[wrong-calls.hlsl:19:46]
//!  19 |     spv::CompositeExtract<uint>(uint2(1, 2), i);
//!     :                                              ^
//!     `----
//! wrong-calls.hlsl:20:21: error[E0402]: `OpLoad` takes a variable, a part of one or a pointer as its pointer, not this `uint`
//!     ,-[wrong-calls.hlsl:20:21]
//!  20 |     spv::Load<uint>(i + 1);
//!     :                     ^^^^^
//!     `----
//! wrong-calls.hlsl:21:5: error[E0402]: `OpLoad` needs an argument for operand 3
//!     ,-[wrong-calls.hlsl:21:5]
//!  21 |     spv::Load<uint>(i, spv::MemoryAccessAlignedMask);
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-calls.hlsl:22:24: error[E0402]: `OpLoad` takes a constant `spv::MemoryAccessMask` as operand 2, and 1073741824 is none
//!     ,-[wrong-calls.hlsl:22:24]
//!  22 |     spv::Load<uint>(i, 1 << 30);
//!     :                        ^^^^^^^
//!     `----
//! wrong-calls.hlsl:23:27: error[E0308]: a `StructuredBuffer<uint>` is read-only
//!     ,-[wrong-calls.hlsl:23:27]
//!  23 |     spv::AtomicIAdd<uint>(fixed[0], spv::ScopeDevice, 0, 1);
//!     :                           ^^^^^^^^
//!     `----
//! wrong-calls.hlsl:24:5: error[E0402]: `OpCooperativeMatrixLengthKHR` needs a template argument for its type
//!     ,-[wrong-calls.hlsl:24:5]
//!  24 |     spv::CooperativeMatrixLengthKHR<uint>();
//!     :     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-calls.hlsl:25:51: error[E0402]: `OpCooperativeMatrixPerElementOpNV` takes the name of a function as its function, not this `uint`
//!     ,-[wrong-calls.hlsl:25:51]
//!  25 |     spv::CooperativeMatrixPerElementOpNV<uint>(i, i);
//!     :                                                   ^
//!     `----
//! wrong-calls.hlsl:26:51: error[E0311]: `twice` is a function, which can only be called
//!     ,-[wrong-calls.hlsl:26:51]
//!  26 |     spv::CooperativeMatrixPerElementOpNV<uint>(i, twice);
//!     :                                                   ^^^^^
//!     `----
//!   note: a function can be an operand if it is no template, has no overloads and needs no object
//! wrong-calls.hlsl:27:5: error[E0402]: `OpBranch` cannot stand among a function's instructions; use HLSL's own control flow
//!     ,-[wrong-calls.hlsl:27:5]
//!  27 |     spv::Branch(i);
//!     :     ^^^^^^^^^^^
//!     `----
//! wrong-calls.hlsl:28:9: error[E0311]: `abs` takes values, and this is a function
//!     ,-[wrong-calls.hlsl:28:9]
//!  28 |     abs(once);
//!     :         ^^^^
//!     `----
//! wrong-calls.hlsl:29:17: error[E0303]: cannot convert `uint` to `Byte`
//!     ,-[wrong-calls.hlsl:29:17]
//!  29 |     Byte byte = i;
//!     :                 ^
//!     `----
//! wrong-calls.hlsl:30:70: error[E0303]: cannot convert `uint` to `vk::SpirvOpaqueType<OpTypeVector, Byte, vk::Literal<vk::integral_constant<uint, 2>>>`
//!     ,-[wrong-calls.hlsl:30:70]
//!  30 |     vk::SpirvOpaqueType<spv::OpTypeVector, Byte, Word<2> > unnamed = i;
//!     :                                                                      ^
//!     `----
