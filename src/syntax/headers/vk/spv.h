// Every name in SPIR-V's grammar. The compiler looks each one up in its tables when it is used.
//
//   spv::OpTypeInt, spv::ScopeSubgroup, spv::MemoryAccessAlignedMask    constants, named as in Khronos's C++ header
//   spv::IAdd<uint>(a, b)                                               an instruction, with the type of its result
//   spv::GLSLstd450::Sin<float>(x)                                      an instruction of an extended set
#pragma once

namespace spv {

#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Weverything"
using namespace vk::__grammar;
#pragma dxc diagnostic pop

#if __HLSL_VERSION >= 2021
// A pointer to a `Pointee` in a storage class. `spv::AccessChain<Pointer<Class, T> >(place)` takes an address.
template <uint Class, typename Pointee>
using Pointer = vk::SpirvOpaqueType<OpTypePointer, vk::Literal<vk::integral_constant<uint, Class> >, Pointee>;
#endif

}
