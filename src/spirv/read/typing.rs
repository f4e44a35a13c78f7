//! The rules for operand types that the optimizer and the backend rely on. This is not a full validator.

use smallvec::SmallVec;

use crate::ir::{Function, Glsl, Module, Op, Operand, ScalarKind, StringId, Type, TypeKind, Value};

pub(super) fn is_sound(module: &Module, function: &Function, op: Op, ty: Type, operands: &[Operand]) -> bool {
    let values: SmallVec<[Value; 4]> = operands.iter().filter_map(|operand| operand.value()).collect();
    let types: SmallVec<[Type; 4]> = values.iter().map(|&value| module.type_in(function, value)).collect();
    let literals = || operands.iter().filter_map(|operand| operand.literal());
    let t = Types(module);
    match (op, &types[..]) {
        _ if types.contains(&Type::VOID) => false,
        (Op::Load, &[pointer]) => ty != Type::VOID && module.pointee(pointer) == ty,
        (Op::Store, &[pointer, value]) => module.pointee(pointer) == value,
        (Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain, &[base, ref indices @ ..]) => {
            let path = values.iter().skip(if op == Op::PtrAccessChain { 2 } else { 1 });
            let reached = path.copied().try_fold(module.pointee(base), |ty, index| match module.as_struct(ty) {
                Some(_) => Some(module.part_type(ty, module.as_u32(index)?)),
                None => Some(module.part_type(ty, 0)),
            });
            let expected = module.as_pointer(base).zip(reached).map(|((storage, _), reached)| (storage, reached));
            indices.iter().all(|&index| t.is_index(index))
                && reached != Some(Type::VOID)
                && expected.is_some()
                && expected == module.as_pointer(ty)
        }
        _ if within(op, Op::VectorTimesScalar, Op::Dot)
            && !matches!(module.scalar_kind(ty), Some((ScalarKind::Float, _))) =>
        {
            false
        }
        (Op::CopyObject, &[value]) => value == ty,
        (Op::CopyLogical, &[value]) => t.are_twins(value, ty),
        (Op::CompositeExtract, &[whole]) => t.part_at(whole, literals()) == Some(ty),
        (Op::CompositeInsert, &[part, whole]) => whole == ty && t.part_at(whole, literals()) == Some(part),
        (Op::CompositeConstruct, parts) if module.lanes(ty) > 1 => {
            parts.iter().all(|&part| t.is_vector_of(part, ty))
                && parts.iter().map(|&part| module.lanes(part)).sum::<u32>() == module.lanes(ty)
        }
        (Op::CompositeConstruct, parts) => {
            module.part_count(ty) == Some(parts.len() as u32)
                && (0..).zip(parts).all(|(index, &part)| module.part_type(ty, index) == part)
        }
        (Op::VectorShuffle, &[a, b]) => {
            [a, b, ty].iter().all(|&vector| module.lanes(vector) > 1 && t.is_vector_of(vector, ty))
                && literals().count() == module.lanes(ty) as usize
                && literals().all(|index| index == u32::MAX || index < module.lanes(a) + module.lanes(b))
        }
        (Op::VectorExtractDynamic, &[vector, index]) => t.has_components(vector, ty) && t.is_index(index),
        (Op::VectorInsertDynamic, &[vector, part, index]) => {
            vector == ty && t.has_components(ty, part) && t.is_index(index)
        }
        (Op::Select, &[condition, yes, no]) => {
            yes == ty && no == ty && (condition == Type::BOOL || t.is_test_of(condition, ty))
        }
        (Op::Bitcast, &[value]) => t.bits(value).is_some() && t.bits(value) == t.bits(ty),
        (Op::ConvertPtrToU | Op::ConvertUToPtr, &[value]) => {
            [value, ty].iter().all(|&ty| t.is_index(ty) || module.as_pointer(ty).is_some())
        }
        (Op::Any | Op::All, &[vector]) => ty == Type::BOOL && t.has_components(vector, ty),
        (Op::Dot, &[a, b]) => a == b && t.has_components(a, ty),
        (Op::VectorTimesScalar | Op::MatrixTimesScalar, &[a, b]) => {
            a == ty && t.grid(a).is_some() && b == module.scalar_of(a)
        }
        (Op::Transpose, &[a]) => {
            t.grid(a).is_some_and(|(columns, rows)| t.grid(ty) == Some((rows, columns)))
                && module.scalar_of(a) == module.scalar_of(ty)
        }
        (Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct, &[a, b]) => {
            let (Some(left), Some(right)) = (t.grid(a), t.grid(b)) else { return false };
            let expected = match op {
                Op::VectorTimesMatrix => (left == (1, right.1)).then_some((1, right.0)),
                Op::OuterProduct => (left.0 == 1 && right.0 == 1).then_some((right.1, left.1)),
                _ => (left.0 == right.1).then_some((right.0, left.1)),
            };
            let are_matrices =
                [op != Op::VectorTimesMatrix, op != Op::MatrixTimesVector].map(|is| is && op != Op::OuterProduct);
            [left.0 > 1, right.0 > 1] == are_matrices
                && left.1.min(right.1) > 1
                && expected.is_some()
                && expected == t.grid(ty)
                && [a, b].iter().all(|&side| module.scalar_of(side) == module.scalar_of(ty))
        }
        (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, &[a, b]) => {
            module.part_count(ty) == Some(2)
                && [b, module.part_type(ty, 0), module.part_type(ty, 1)].iter().all(|&other| t.are_alike(a, other))
        }
        (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[a, count]) => {
            t.are_alike(a, ty) && t.have_same_lanes(count, ty)
        }
        (Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract, &[ref fields @ .., offset, count]) => {
            fields.iter().all(|&field| t.are_alike(field, ty)) && t.is_index(offset) && t.is_index(count)
        }
        (Op::FunctionCall, args) => {
            let Some(&Operand::Function(callee)) = operands.first() else { return false };
            let callee = &module.functions[callee];
            callee.return_type == ty
                && callee.params.iter().map(|&param| callee.insts[param].ty).eq(args.iter().copied())
        }
        (Op::ExtInst, args) => match operands {
            &[Operand::Text(StringId::GLSL_STD_450), Operand::Literal(number), ..] => {
                Glsl::from_u32(number).is_some_and(|op| t.glsl(op, ty, args))
            }
            _ => true,
        },
        (_, &[a]) if op == Op::BitCount || within(op, Op::ConvertFToU, Op::QuantizeToF16) => t.have_same_lanes(a, ty),
        (_, &[a, ref rest @ ..]) if within(op, Op::IsNan, Op::FUnordGreaterThanEqual) => {
            t.is_test_of(ty, a) && rest.iter().all(|&b| t.are_alike(a, b))
        }
        (_, args) if within(op, Op::ConvertFToU, Op::BitCount) || within(op, Op::DPdx, Op::FwidthCoarse) => {
            !args.is_empty() && args.iter().all(|&arg| t.are_alike(arg, ty))
        }
        (Op::Load | Op::Store | Op::CopyObject | Op::CompositeExtract | Op::CompositeInsert | Op::VectorShuffle, _) => {
            false
        }
        _ => true,
    }
}

fn within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}

struct Types<'a>(&'a Module);

impl Types<'_> {
    /// The columns and rows of a numeric type. A vector is one column.
    fn grid(&self, ty: Type) -> Option<(u32, u32)> {
        self.0.scalar_kind(ty)?;
        Some(match *self.0.kind(ty) {
            TypeKind::Matrix { column, count } => (count, self.0.lanes(column)),
            _ => (1, self.0.lanes(ty)),
        })
    }

    fn have_same_lanes(&self, a: Type, b: Type) -> bool {
        matches!(self.grid(a), Some((1, _))) && self.grid(a) == self.grid(b)
    }

    /// Whether two scalars or vectors differ at most in signedness.
    fn are_alike(&self, a: Type, b: Type) -> bool {
        let class = |ty| self.0.scalar_kind(ty).map(|(kind, width)| (kind == ScalarKind::Float, width));
        self.have_same_lanes(a, b) && class(a) == class(b)
    }

    fn is_test_of(&self, test: Type, value: Type) -> bool {
        self.0.scalar_of(test) == Type::BOOL && self.have_same_lanes(test, value)
    }

    fn is_index(&self, ty: Type) -> bool {
        matches!(self.0.kind(ty), TypeKind::Int { .. })
    }

    fn is_vector_of(&self, ty: Type, other: Type) -> bool {
        matches!(self.grid(ty), Some((1, _))) && self.0.scalar_of(ty) == self.0.scalar_of(other)
    }

    fn has_components(&self, vector: Type, scalar: Type) -> bool {
        self.0.lanes(vector) > 1 && self.0.scalar_of(vector) == scalar
    }

    fn bits(&self, ty: Type) -> Option<u32> {
        match (self.0.as_pointer(ty), self.grid(ty)) {
            (Some(_), _) => Some(64),
            (_, Some((1, lanes))) => self.0.scalar_kind(ty).filter(|kind| kind.1 > 1).map(|kind| kind.1 * lanes),
            _ => None,
        }
    }

    fn part_at(&self, whole: Type, mut indices: impl Iterator<Item = u32>) -> Option<Type> {
        indices.try_fold(whole, |ty, index| (index < self.0.part_count(ty)?).then(|| self.0.part_type(ty, index)))
    }

    fn are_twins(&self, a: Type, b: Type) -> bool {
        let parts = match (self.0.kind(a), self.0.kind(b)) {
            _ if a == b => return true,
            (TypeKind::Struct(definition), TypeKind::Struct(_)) => definition.members.len() as u32,
            (TypeKind::Array { .. }, TypeKind::Array { .. }) => 1,
            _ => return false,
        };
        self.0.part_count(a) == self.0.part_count(b)
            && (0..parts).all(|part| self.are_twins(self.0.part_type(a, part), self.0.part_type(b, part)))
    }

    fn glsl(&self, op: Glsl, ty: Type, args: &[Type]) -> bool {
        use Glsl::*;
        let count = match op {
            FClamp | UClamp | SClamp | NClamp | FMix | SmoothStep | Fma | FaceForward | Refract => 3,
            Atan2 | Pow | Modf | FMin | UMin | SMin | NMin | FMax | UMax | SMax | NMax | Step | Frexp | Ldexp
            | Distance | Cross | Reflect | InterpolateAtSample | InterpolateAtOffset => 2,
            _ => 1,
        };
        let (Some(&x), true) = (args.first(), args.len() == count) else { return false };
        let last = args[count - 1];
        let has_shapes = |from, to| self.grid(x) == Some((1, from)) && self.grid(ty) == Some((1, to));
        match op {
            Length | Distance => self.are_alike(x, last) && self.0.scalar_of(x) == ty,
            Determinant | MatrixInverse => {
                self.grid(x).is_some_and(|(columns, rows)| columns == rows)
                    && ty == if op == Determinant { self.0.scalar_of(x) } else { x }
            }
            Modf | Frexp => self.are_alike(x, ty) && self.have_same_lanes(x, self.0.pointee(last)),
            ModfStruct | FrexpStruct => {
                self.0.part_count(ty) == Some(2)
                    && (0..2).all(|part| self.have_same_lanes(x, self.0.part_type(ty, part)))
            }
            Ldexp => self.are_alike(x, ty) && self.have_same_lanes(x, last),
            Refract => self.are_alike(x, ty) && args[1] == x && self.grid(last) == Some((1, 1)),
            Cross => has_shapes(3, 3) && x == ty && last == ty,
            PackSnorm4x8 | PackUnorm4x8 => has_shapes(4, 1),
            PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 | PackDouble2x32 => has_shapes(2, 1),
            UnpackSnorm4x8 | UnpackUnorm4x8 => has_shapes(1, 4),
            UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 | UnpackDouble2x32 => has_shapes(1, 2),
            InterpolateAtCentroid | InterpolateAtSample => self.0.pointee(x) == ty,
            InterpolateAtOffset => self.0.pointee(x) == ty && self.grid(last) == Some((1, 2)),
            _ => args.iter().all(|&arg| self.are_alike(arg, ty)),
        }
    }
}
