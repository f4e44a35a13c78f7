// Arithmetic and conversions for inline SPIR-V types, with the opcode chosen by the type of their components.

#ifndef HLSPV_VK_OPCODE_SELECTOR_H
#define HLSPV_VK_OPCODE_SELECTOR_H

namespace vk {
namespace detail {

enum Opcode {
    OpLoad = 61,
    OpStore = 62,
    OpAccessChain = 65,
    OpCompositeConstruct = 80,
    OpCopyObject = 83,
    OpConvertFToU = 109,
    OpConvertFToS,
    OpConvertSToF,
    OpConvertUToF,
    OpUConvert,
    OpSConvert,
    OpFConvert,
    OpBitcast = 124,
    OpSNegate = 126,
    OpFNegate,
    OpIAdd,
    OpFAdd,
    OpISub,
    OpFSub,
    OpIMul,
    OpFMul,
    OpUDiv,
    OpSDiv,
    OpFDiv,
    OpMatrixTimesScalar = 143,
};

template <uint opcode, typename Result, typename Operand>
[[vk::ext_instruction(opcode)]] Result unary(Operand operand);

template <uint opcode, typename Left, typename Right>
[[vk::ext_instruction(opcode)]] Left binary(Left left, Right right);

template <typename Component> struct Traits {
    static const bool isFloat = Component(0.5) != Component(0);
    static const bool isSigned = !isFloat && Component(-1) < Component(0);
};

template <typename From, typename To> struct Conversion {
    static const bool sameWidth = sizeof(From) == sizeof(To);
    static const uint opcode =
        Traits<From>::isFloat && Traits<To>::isFloat ? (sameWidth ? OpCopyObject : OpFConvert)
        : Traits<From>::isFloat ? (Traits<To>::isSigned ? OpConvertFToS : OpConvertFToU)
        : Traits<To>::isFloat ? (Traits<From>::isSigned ? OpConvertSToF : OpConvertUToF)
        : sameWidth ? (Traits<From>::isSigned == Traits<To>::isSigned ? OpCopyObject : OpBitcast)
        : Traits<From>::isSigned || Traits<To>::isSigned ? OpSConvert : OpUConvert;
};

// HLSL converts its own scalars and vectors. Anything else takes one instruction.
template <typename From, typename To, typename Operand> struct Converter {
    template <typename Result> static Result apply(Operand operand) {
        return unary<Conversion<From, To>::opcode, Result>(operand);
    }
};

template <typename From, typename To> struct Converter<From, To, From> {
    template <typename Result> static Result apply(From operand) { return (Result)operand; }
};

template <typename From, typename To, int size> struct Converter<From, To, vector<From, size> > {
    template <typename Result> static Result apply(vector<From, size> operand) { return (Result)operand; }
};

}

namespace util {

// Each function takes values of any one type whose components are of type `Component`.
template <typename Component> struct ArithmeticSelector {
    static const bool isFloat = detail::Traits<Component>::isFloat;
    static const uint division =
        isFloat ? detail::OpFDiv : detail::Traits<Component>::isSigned ? detail::OpSDiv : detail::OpUDiv;

    template <typename T> static T Negate(T a) { return detail::unary<isFloat ? detail::OpFNegate : detail::OpSNegate, T>(a); }
    template <typename T> static T Add(T a, T b) { return detail::binary<isFloat ? detail::OpFAdd : detail::OpIAdd>(a, b); }
    template <typename T> static T Sub(T a, T b) { return detail::binary<isFloat ? detail::OpFSub : detail::OpISub>(a, b); }
    template <typename T> static T Mul(T a, T b) { return detail::binary<isFloat ? detail::OpFMul : detail::OpIMul>(a, b); }
    template <typename T> static T Div(T a, T b) { return detail::binary<division>(a, b); }
};

// `Convert<Result>(value)` turns components of type `From` into components of type `To`. No one instruction widens
// unsigned components to signed ones, so take an inline type through the wider unsigned type.
template <typename From, typename To> struct ConversionSelector {
    template <typename Result, typename Operand> static Result Convert(Operand operand) {
        return detail::Converter<From, To, Operand>::template apply<Result>(operand);
    }
};

}
}

#endif
