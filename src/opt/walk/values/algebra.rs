//! Identities that make an instruction cheaper or needless.

use super::{Emitter, values_in};
use crate::ir::{Glsl, Op, Operand, Scalar, ScalarKind, StringId, Type, Value};

/// Comparisons that are each other's negation.
const OPPOSITES: [(Op, Op); 12] = [
    (Op::IEqual, Op::INotEqual),
    (Op::LogicalEqual, Op::LogicalNotEqual),
    (Op::ULessThan, Op::UGreaterThanEqual),
    (Op::UGreaterThan, Op::ULessThanEqual),
    (Op::SLessThan, Op::SGreaterThanEqual),
    (Op::SGreaterThan, Op::SLessThanEqual),
    (Op::FOrdEqual, Op::FUnordNotEqual),
    (Op::FOrdNotEqual, Op::FUnordEqual),
    (Op::FOrdLessThan, Op::FUnordGreaterThanEqual),
    (Op::FOrdGreaterThan, Op::FUnordLessThanEqual),
    (Op::FOrdLessThanEqual, Op::FUnordGreaterThan),
    (Op::FOrdGreaterThanEqual, Op::FUnordLessThan),
];

fn commutes(op: Op) -> bool {
    use Op::*;
    matches!(op, IAdd | IMul | FAdd | FMul | BitwiseAnd | BitwiseOr | BitwiseXor | LogicalAnd | LogicalOr)
        || matches!(op, IEqual | INotEqual | LogicalEqual | LogicalNotEqual | Dot)
}

impl Emitter<'_> {
    /// A value that does the work of a new instruction with these real operands, if there is a better one.
    pub(super) fn simplify(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        use Operand::Value as V;
        let values = || values_in(operands);
        let is_constant = !operands.iter().any(|operand| matches!(operand, V(Value::Inst(_) | Value::Global(_))));
        match (op, operands) {
            (Op::CompositeConstruct, _) if self.module.lanes(ty) > 1 => self.simplify_vector(ty, &values()),
            (Op::CompositeConstruct, _) => self.simplify_composite(ty, &values()),
            (Op::VectorShuffle, &[V(first), V(second), ref picks @ ..]) => {
                self.simplify_shuffle(ty, first, second, picks)
            }
            (Op::VectorExtractDynamic, &[V(vector), V(index)]) => {
                Some(self.extract(vector, self.module.as_u32(index)?))
            }
            (Op::VectorInsertDynamic, &[V(vector), V(part), V(index)]) => {
                Some(self.insert(vector, &[self.module.as_u32(index)?], part))
            }
            (Op::ExtInst, &[Operand::Text(StringId::GLSL_STD_450), Operand::Literal(number), ..]) => {
                let op = Glsl::from_u32(number)?;
                if is_constant { self.fold_glsl(op, ty, &values()) } else { self.simplify_glsl(op, ty, &values()) }
            }
            _ if is_constant && let Some(folded) = self.fold(op, ty, &values()) => Some(folded),
            _ if self.settings.keep_unused && op != Op::Bitcast => None,
            (_, &[V(a)]) => self.simplify_unary(op, ty, a),
            // Constants go last. Other floats keep their order, which tells drivers what to fuse.
            (_, &[V(a), V(b)])
                if commutes(op) && a > b && (matches!(a, Value::Const(_)) || !self.module.is_float(ty)) =>
            {
                Some(self.op(op, ty, &[b, a]))
            }
            (_, &[V(a), V(b)]) => self.simplify_binary(op, ty, a, b),
            (Op::Select, &[V(condition), V(yes), V(no)]) => self.simplify_select(ty, condition, yes, no),
            _ => None,
        }
    }

    fn unary_operand(&self, value: Value, op: Op) -> Option<Value> {
        self.made_by(value, op)?.first()?.value()
    }

    fn binary_operands(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        if let &[Operand::Value(a), Operand::Value(b)] = self.made_by(value, op)? { Some((a, b)) } else { None }
    }

    fn simplify_unary(&mut self, op: Op, ty: Type, a: Value) -> Option<Value> {
        match op {
            Op::Bitcast if self.type_of(a) == ty => Some(a),
            Op::Bitcast if self.module.is_undef(a) => Some(self.module.undef(ty)),
            Op::Bitcast => {
                let inner = self.unary_operand(a, op)?;
                let is_numeric = |ty| self.module.scalar_kind(ty).is_some();
                (is_numeric(ty) && is_numeric(self.type_of(inner))).then(|| self.op(op, ty, &[inner]))
            }
            Op::LogicalNot if let Some(opposite) = self.opposite(a) => Some(opposite),
            Op::LogicalNot | Op::Not | Op::SNegate | Op::FNegate | Op::Transpose => {
                self.unary_operand(a, op).filter(|&inner| self.type_of(inner) == ty)
            }
            // A round trip through a narrower type would make the module need that type's capability.
            Op::UConvert => {
                let wide = self.unary_operand(a, op).filter(|&wide| self.type_of(wide) == ty)?;
                let (narrow, own) = (self.module.scalar_kind(self.type_of(a))?.1, self.module.scalar_kind(ty)?.1);
                if narrow > own {
                    return Some(wide);
                }
                let mask = self.module.const_int(ty, (1 << narrow) - 1);
                Some(self.op(Op::BitwiseAnd, ty, &[wide, mask]))
            }
            Op::Any | Op::All => self.splatted(a),
            _ => None,
        }
    }

    /// The comparison that is the negation of `test`.
    fn opposite(&mut self, test: Value) -> Option<Value> {
        let Value::Inst(id) = test else { return None };
        let op = self.out.insts[id].op;
        let mut pairs = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let (_, opposite) = pairs.find(|&(own, _)| own == op)?;
        let (a, b) = self.binary_operands(test, op)?;
        Some(self.op(opposite, self.type_of(test), &[a, b]))
    }

    /// `value`, which differs from `ty` at most in signedness.
    fn retype(&mut self, value: Value, ty: Type) -> Value {
        self.op(Op::Bitcast, ty, &[value])
    }

    fn simplify_binary(&mut self, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        if a == b {
            match op {
                BitwiseAnd | BitwiseOr | LogicalAnd | LogicalOr => return Some(self.retype(a, ty)),
                ISub | BitwiseXor | INotEqual | ULessThan | UGreaterThan | SLessThan | SGreaterThan => {
                    return Some(self.module.const_zero(ty));
                }
                IEqual | ULessThanEqual | UGreaterThanEqual | SLessThanEqual | SGreaterThanEqual => {
                    return Some(self.module.const_int(ty, 1));
                }
                _ => {}
            }
        }
        if let Some(constant) = self.uniform_scalar(b) {
            let simpler = match constant.kind {
                ScalarKind::Float => self.with_float_constant(op, ty, a, constant.to_f64()),
                _ => self.with_integer_constant(op, ty, a, constant),
            };
            if simpler.is_some() {
                return simpler;
            }
        }
        let is_zero = |value| self.uniform_scalar(value).is_some_and(|constant| !constant.is_true());
        match op {
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic | UDiv | UMod if is_zero(a) => {
                Some(self.module.const_zero(ty))
            }
            VectorTimesScalar | FDiv if is_zero(a) && !self.settings.exact => Some(a),
            Dot if !self.settings.exact => {
                let mask = self.mask(b).filter(|mask| mask.count_ones() == 1)?;
                Some(self.extract(a, mask.trailing_zeros()))
            }
            FSub if is_zero(a) && !self.settings.exact => Some(self.op(FNegate, ty, &[b])),
            IAdd | IMul | BitwiseAnd | BitwiseOr | BitwiseXor if matches!(b, Value::Const(_)) => {
                let (inner, first) = self.binary_operands(a, op)?;
                let both = self.fold(op, ty, &[first, b])?;
                Some(self.op(op, ty, &[inner, both]))
            }
            FMul if self.module.lanes(ty) > 1 => [(a, b), (b, a)].into_iter().find_map(|(vector, splat)| {
                let scalar = self.splatted(splat).filter(|_| matches!(splat, Value::Inst(_)))?;
                Some(self.op(VectorTimesScalar, ty, &[vector, scalar]))
            }),
            _ => None,
        }
    }

    fn with_integer_constant(&mut self, op: Op, ty: Type, a: Value, constant: Scalar) -> Option<Value> {
        use Op::*;
        let (is_zero, is_one, is_full) = (constant.bits == 0, constant.bits == 1, constant.signed() == -1);
        match op {
            IAdd | ISub | BitwiseOr | BitwiseXor | LogicalOr | LogicalNotEqual if is_zero => Some(self.retype(a, ty)),
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic if is_zero => Some(self.retype(a, ty)),
            IMul | UDiv | SDiv if is_one => Some(self.retype(a, ty)),
            BitwiseAnd | LogicalAnd | LogicalEqual if is_full => Some(self.retype(a, ty)),
            IMul | BitwiseAnd | LogicalAnd | ULessThan if is_zero => Some(self.module.const_zero(ty)),
            UMod | SRem | SMod if is_one => Some(self.module.const_zero(ty)),
            UGreaterThanEqual if is_zero => Some(self.module.const_int(ty, 1)),
            BitwiseOr | LogicalOr if is_full => Some(self.module.const_int(ty, -1)),
            LogicalEqual | LogicalNotEqual => Some(self.op(LogicalNot, ty, &[a])),
            // A boolean that was made a number is tested again.
            IEqual | INotEqual => {
                let &[Operand::Value(test), Operand::Value(yes), Operand::Value(no)] = self.made_by(a, Select)? else {
                    return None;
                };
                let outcome = |value| Some((self.uniform_scalar(value)?.bits == constant.bits) == (op == IEqual));
                let (yes, no) = (outcome(yes)?, outcome(no)?);
                let (yes, no) = (self.module.const_int(ty, yes.into()), self.module.const_int(ty, no.into()));
                Some(self.op(Select, ty, &[test, yes, no]))
            }
            _ => None,
        }
    }

    fn with_float_constant(&mut self, op: Op, ty: Type, a: Value, constant: f64) -> Option<Value> {
        use Op::*;
        match op {
            _ if self.settings.exact => None,
            FMul | FDiv | VectorTimesScalar | MatrixTimesScalar if constant == 1.0 => Some(a),
            FAdd | FSub if constant == 0.0 => Some(a),
            FMul | VectorTimesScalar | Dot if constant == 0.0 => Some(self.module.const_zero(ty)),
            _ => None,
        }
    }

    fn simplify_select(&mut self, ty: Type, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(known) = self.uniform_scalar(condition) {
            return Some(if known.is_true() { yes } else { no });
        }
        if let Some(mask) = self.mask(condition) {
            return self.blend(ty, mask, yes, no);
        }
        let truth = |value| self.uniform_scalar(value).map(Scalar::is_true);
        if yes == no || self.module.is_undef(no) {
            return Some(yes);
        }
        if let Some(inner) = self.unary_operand(condition, Op::LogicalNot) {
            return Some(self.op(Op::Select, ty, &[inner, no, yes]));
        }
        if self.type_of(condition) == ty {
            match (truth(yes), truth(no)) {
                (Some(false), Some(true)) => return Some(self.op(Op::LogicalNot, ty, &[condition])),
                (Some(true), _) => return Some(self.op(Op::LogicalOr, ty, &[condition, no])),
                (_, Some(false)) => return Some(self.op(Op::LogicalAnd, ty, &[condition, yes])),
                _ => {}
            }
        }
        let scalar = self.splatted(condition).filter(|&scalar| scalar != condition && self.settings.version >= 4)?;
        Some(self.op(Op::Select, ty, &[scalar, yes, no]))
    }

    fn simplify_glsl(&mut self, op: Glsl, ty: Type, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Glsl::FMix, &[a, b, weight]) if !self.settings.exact => {
                match self.uniform_scalar(weight).map(Scalar::to_f64) {
                    Some(0.0) => Some(a),
                    Some(1.0) => Some(b),
                    _ => self.mask(weight).and_then(|mask| self.blend(ty, mask, b, a)),
                }
            }
            (Glsl::UMin | Glsl::UMax | Glsl::SMin | Glsl::SMax, &[a, b]) if a == b => Some(self.retype(a, ty)),
            _ => None,
        }
    }
}
