// SPV_KHR_cooperative_matrix: matrices whose components are spread over the invocations of a scope.
// All of those invocations must make the same calls with the same arguments, `Get` and `Set` aside.

#ifndef HLSPV_VK_KHR_COOPERATIVE_MATRIX_H
#define HLSPV_VK_KHR_COOPERATIVE_MATRIX_H

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need -fspv-target-env=vulkan1.3"
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace detail {

enum MatrixOpcode {
    OpCooperativeMatrixLoadKHR = 4457,
    OpCooperativeMatrixStoreKHR,
    OpCooperativeMatrixMulAddKHR,
};

// The memory operands that let other invocations see a store, and that let a load see theirs.
static const uint published = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;
static const uint refreshed = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;

template <typename Matrix, typename T> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadAt([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadAt([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer> [[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadThrough(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename T> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeAt([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeAt([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer> [[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeThrough(Pointer first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename C> [[vk::ext_instruction(OpCooperativeMatrixMulAddKHR)]]
C multiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

template <typename T>
using LocalPointer = SpirvOpaqueType</* OpTypePointer */ 32, Literal<integral_constant<uint, /* Function */ 7> >, T>;

template <typename Component, typename Matrix> [[vk::ext_instruction(OpAccessChain)]]
LocalPointer<Component> componentOf([[vk::ext_reference]] Matrix local, uint index);

template <typename Pointer, typename T> [[vk::ext_instruction(OpStore)]]
void store(Pointer pointer, T value);

// The component type that a cast passes through: unsigned integers are widened before they become signed.
template <typename From, typename To> struct CastStep { using Type = To; };
template <> struct CastStep<uint32_t, int64_t> { using Type = uint64_t; };
#if __HLSL_ENABLE_16_BIT
template <> struct CastStep<uint16_t, int32_t> { using Type = uint32_t; };
template <> struct CastStep<uint16_t, int64_t> { using Type = uint64_t; };
#endif

}

namespace khr {

template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    using SpirvMatrixType = SpirvOpaqueType</* OpTypeCooperativeMatrixKHR */ 4456, ComponentType,
        integral_constant<uint, scope>, integral_constant<uint, rows>, integral_constant<uint, columns>,
        integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<ComponentType>;

    static const bool hasSignedIntegerComponentType = detail::Traits<ComponentType>::isSigned;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
    [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022)]]
    [[vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix Wrap(SpirvMatrixType value) {
        CooperativeMatrix result;
        result._matrix = value;
        return result;
    }

    // A matrix with `value` in every component.
    static CooperativeMatrix Splat(ComponentType value) {
        return Wrap(detail::unary<detail::OpCompositeConstruct, SpirvMatrixType>(value));
    }

    // How many components this invocation holds. Which ones they are is up to the device.
    static uint GetLength() { return vk::__cooperative_matrix_length<SpirvMatrixType>(); }

    ComponentType Get(uint index) {
        SpirvMatrixType copy = _matrix;
        return detail::unary<detail::OpLoad, ComponentType>(detail::componentOf<ComponentType>(copy, index));
    }

    void Set(ComponentType value, uint index) {
        SpirvMatrixType copy = _matrix;
        detail::store(detail::componentOf<ComponentType>(copy, index), value);
        _matrix = copy;
    }

    template <typename To> CooperativeMatrix<To, scope, rows, columns, use> cast() {
        using Step = typename detail::CastStep<ComponentType, To>::Type;
        using Middle = typename CooperativeMatrix<Step, scope, rows, columns, use>::SpirvMatrixType;
        using Result = CooperativeMatrix<To, scope, rows, columns, use>;
        Middle middle = util::ConversionSelector<ComponentType, Step>::template Convert<Middle>(_matrix);
        return Result::Wrap(util::ConversionSelector<Step, To>::template Convert<typename Result::SpirvMatrixType>(middle));
    }

    // These work component by component.
    CooperativeMatrix negate() { return Wrap(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix other) { return Wrap(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return Wrap(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return Wrap(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return Wrap(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(ComponentType factor) { return Wrap(detail::binary<detail::OpMatrixTimesScalar>(_matrix, factor)); }

    // Loads and stores start at `data[index]`, or where `data` points. `stride` counts elements of `T` from one row or
    // column to the next, and `access` is a `MemoryAccessMask`. Those on groupshared memory are coherent within the
    // workgroup, and the `Coherent` ones within the queue family.

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return Wrap(detail::loadAt<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return Wrap(detail::loadAt<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return Wrap(detail::loadThrough<SpirvMatrixType>(data, layout, stride, access | detail::refreshed, ScopeWorkgroup));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return Wrap(detail::loadAt<SpirvMatrixType>(data[index], layout, stride, access | detail::refreshed, ScopeQueueFamily));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::storeAt(data[index], _matrix, layout, stride, access);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        detail::storeThrough(data, _matrix, layout, stride, access | detail::published, ScopeWorkgroup);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::storeAt(data[index], _matrix, layout, stride, access | detail::published, ScopeQueueFamily);
    }

    // The same, without `access`.

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) { return Load<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) { return Load<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) { return Load<0, layout>(data, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) { Store<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) { Store<0, layout>(data, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        CoherentStore<0, layout>(data, index, stride);
    }
};

// The three places in `a * b + c`.
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// `a * b + c`.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, inner> a, CooperativeMatrixB<T, scope, inner, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    // A bit each says that `a`, `b`, `c` and the result are signed.
    static const uint operands = detail::Traits<T>::isSigned ? 0xf : 0;
    c._matrix = detail::multiplyAdd(a._matrix, b._matrix, c._matrix, operands);
    return c;
}

// `a * b + c` of integers, where adding `c` stops at the limits of `T`.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, inner> a, CooperativeMatrixB<T, scope, inner, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    static const uint operands = (detail::Traits<T>::isSigned ? 0xf : 0) | CooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    c._matrix = detail::multiplyAdd(a._matrix, b._matrix, c._matrix, operands);
    return c;
}

}
}

#endif
