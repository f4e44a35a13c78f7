//! Values that change, or lose something, on the way to their place.

use num_bigint::BigInt;

use super::{Suspicion, advised, warning};
use crate::diagnostic::Code;
use crate::sema::checker::Checker;
use crate::sema::ranking::precision;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::Modifiers;

/// An implicit conversion between numeric types. The checker is changed only in the constants that it remembers.
#[inline]
pub(in crate::sema) fn conversion(checker: &mut Checker, value: ExprId, to: TypeId) -> Suspicion {
    let Expr { kind, ty: from, span } = checker.program[value];
    let ((source, _), (target, shape)) = (from.numeric()?, to.numeric()?);
    if let (ExprKind::Literal(bits), Shape::Scalar) = (kind, shape) {
        if source.is_float() && !target.is_float() && checker.constants.is_written_float(value) {
            return changed(checker, Code::LiteralConversion, bits, source, to, span);
        } else if source == Scalar::LiteralInt && target.is_integer() && !fits(bits, source, target.bits()) {
            return changed(checker, Code::ConstantConversion, bits, source, to, span);
        }
    }
    let is_narrowed = (1..precision(source)).contains(&precision(target)) && checker.dialect.warns_of_conversions;
    if !is_narrowed
        || checker
            .evaluate_without_calls(value)
            .is_some_and(|known| known.iter().all(|&bits| is_in_range(bits, source, target)))
    {
        return None;
    }
    warning(Code::Conversion, span, format!("`{}` is narrowed to `{}`", checker.type_name(from), checker.type_name(to)))
}

/// Whether so many bits hold an integer, with a sign or without.
fn fits(bits: u64, scalar: Scalar, width: u32) -> bool {
    let number = if scalar.is_signed() { i128::from(bits as i64) } else { bits.into() };
    (-(1 << (width - 1))..1 << width).contains(&number)
}

fn is_in_range(bits: u64, source: Scalar, target: Scalar) -> bool {
    let converted = fold::value(fold::convert(bits, source, target), target).to_f64();
    if target.is_float() { converted.is_finite() } else { converted == fold::value(bits, source).to_f64().trunc() }
}

#[cold]
fn changed(checker: &Checker, code: Code, bits: u64, source: Scalar, to: TypeId, span: Span) -> Suspicion {
    let target = to.component()?;
    let (before, after) = (fold::value(bits, source), fold::value(fold::convert(bits, source, target), target));
    let spelled = match source {
        _ if before.to_f64() == after.to_f64() => return None,
        Scalar::F64 | Scalar::LiteralFloat => format!("{:?}", before.to_f64()),
        _ if source.is_float() => format!("{:?}", before.to_f64() as f32),
        _ => before.exact().to_string(),
    };
    warning(code, span, format!("{spelled} becomes {} as `{}`", after.exact(), checker.type_name(to)))
}

/// A constant that is assigned to a bit-field. A field of one bit takes 1 even if it is signed.
pub(in crate::sema) fn bit_field(program: &Program, target: ExprId, value: ExprId) -> Suspicion {
    let ExprKind::Field { base, index } = program[target].kind else { return None };
    let field = program.field(program[base].ty, index);
    let (width, bits, scalar) = (field.bits?, program.literal(value)?, field.declared.ty.component()?);
    let (number, size) = (fold::exact(bits, scalar), BigInt::from(1) << width);
    let low: BigInt = &number & (&size - 1);
    let kept = if scalar.is_signed() && width > 1 && low.bit(u64::from(width) - 1) { low - size } else { low };
    let is_kept = kept == number || width == 1 && scalar.is_signed() && bits == u64::MAX;
    (!is_kept).then(|| {
        warning(Code::BitFieldConversion, program[value].span, format!("{number} becomes {kept} in this bit-field"))
    })?
}

/// A float literal that its type cannot hold.
pub(in crate::sema) fn float_range(written: f64, rounded: f64, scalar: Scalar, span: Span) -> Suspicion {
    let problem = match rounded {
        _ if rounded == written => return None,
        0.0 => "small",
        _ if rounded.is_infinite() => "large",
        _ => return None,
    };
    warning(
        Code::LiteralRange,
        span,
        format!("this number is too {problem} for `{}`, and becomes {rounded}", scalar.name()),
    )
}

/// What initializes a variable, a parameter or a result.
#[inline]
pub(in crate::sema) fn comma(program: &Program, value: ExprId) -> Suspicion {
    let Expr { kind: ExprKind::Comma(..), span, .. } = program[value] else { return None };
    advised(
        Code::CommaInInitializer,
        span,
        "of these values, only the last is kept",
        "a constructor, such as `float3(a, b, c)`, takes them all",
    )
}

/// A resource that initializes a variable or a parameter.
#[inline]
pub(in crate::sema) fn coherence(checker: &Checker, value: ExprId, target: &Declared) -> Suspicion {
    let program = &checker.program;
    let ExprKind::Variable(source) = program[value].kind else { return None };
    let is_coherent = |declared: &Declared| declared.modifiers.contains(Modifiers::GLOBALLYCOHERENT);
    if is_coherent(&program[source].declared) == is_coherent(target)
        || checker.scopes.in_instance()
        || !matches!(program.ty(target.ty), Type::Object(_))
    {
        return None;
    }
    let (own, other) = if is_coherent(target) { ("is not", "is") } else { ("is", "is not") };
    warning(
        Code::Conversion,
        program[value].span,
        format!("this {own} `globallycoherent`, but what it initializes {other}"),
    )
}
