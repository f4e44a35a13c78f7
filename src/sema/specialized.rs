//! Integers that the application decides, where a type needs one: expressions of specialization constants.
//!
//! - Expressions that are alike once `const` variables are looked through have one id, and so give one type.
//! - Each is rebuilt without names of other variables and without spans, so it means the same wherever it was first met.

use rspirv::spirv::GlslStd450Op as Glsl;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtins::Operation;
use super::checker::Checker;
use super::*;
use crate::diagnostic::Code;
use crate::limits::SPECIALIZED_STEPS;
use crate::source::{Interner, Span};
use crate::syntax::ast::Modifiers;

/// One step of an expression, without its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Literal(u64),
    Constant(VariableId),
    Convert,
    Unary(u8),
    Binary(u8),
    Choose,
}

type Operands = SmallVec<[SpecializedId; 3]>;

#[derive(Default)]
pub(super) struct SpecializedIds(FxHashMap<(Step, TypeId, Operands), SpecializedId>);

impl Checker<'_> {
    /// `None` unless `expr` is a 32-bit integer or a `bool` that depends on specialization constants and nothing else.
    pub(super) fn specialized(&mut self, expr: ExprId) -> Option<SpecializedId> {
        if self.program.literal(expr).is_some() || self.evaluate(expr).is_some() {
            return None;
        }
        let mut rebuilder = Rebuilder { checker: self, steps: 0 };
        let rebuilt = rebuilder.rebuild(expr);
        if rebuilder.steps > SPECIALIZED_STEPS {
            let message = format!("this is past the limit of {SPECIALIZED_STEPS} steps for what is not yet a constant");
            self.error(Code::LimitExceeded, self.span_of(expr), message);
        }
        rebuilt
    }

    /// The same, but never a `bool`. An `int` and the `uint` that it is converted to are one length.
    pub(super) fn specialized_length(&mut self, expr: ExprId) -> Option<SpecializedId> {
        let mut id = self.specialized(expr)?;
        while let ExprKind::Convert(operand) = self.program[self.program[id].expr].kind {
            id = self.program.specialized_at(operand)?;
        }
        if self.type_of(expr) == TypeId::BOOL { self.convert_specialized(id, TypeId::UINT) } else { Some(id) }
    }

    /// The same number as another 32-bit integer type.
    pub(super) fn convert_specialized(&mut self, id: SpecializedId, to: TypeId) -> Option<SpecializedId> {
        let mut rebuilder = Rebuilder { checker: self, steps: 0 };
        rebuilder.convert(id, rebuilder.scalar_of(to)?)
    }
}

impl Program {
    /// As HLSL would write it, without a conversion of the whole.
    pub fn spell_specialized(&self, interner: &Interner, id: SpecializedId) -> String {
        match self[self[id].expr].kind {
            ExprKind::Convert(operand) => self.spell_step(interner, operand),
            _ => self.spell_step(interner, self[id].expr),
        }
    }

    fn spell_step(&self, interner: &Interner, expr: ExprId) -> String {
        const BINARY: [&str; 16] =
            ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">="];
        let operand = |operand: ExprId| match self[operand].kind {
            ExprKind::Binary(..) | ExprKind::Select { .. } | ExprKind::Unary(..) => {
                format!("({})", self.spell_step(interner, operand))
            }
            _ => self.spell_step(interner, operand),
        };
        match self[expr].kind {
            ExprKind::Literal(bits) => (bits as i64).to_string(),
            ExprKind::Variable(id) => interner.resolve(self[id].declared.name).into(),
            ExprKind::Convert(value) => {
                let to = self[expr].ty.component().unwrap_or(Scalar::U32);
                format!("{}({})", to.name(), self.spell_step(interner, value))
            }
            ExprKind::Unary(op, value) => format!("{}{}", ["-", "!", "~"][op as usize], operand(value)),
            ExprKind::Binary(op, left, right) => {
                format!("{} {} {}", operand(left), BINARY[op as usize], operand(right))
            }
            ExprKind::Select { condition, then, otherwise } => {
                format!("{} ? {} : {}", operand(condition), operand(then), operand(otherwise))
            }
            _ => unreachable!("no other step is built"),
        }
    }

    /// That of which `expr` is the [`Specialized::expr`].
    pub fn specialized_at(&self, expr: ExprId) -> Option<SpecializedId> {
        self.specialized.binary_search_by_key(&expr, |it| it.expr).ok().map(|index| SpecializedId(index as u32))
    }
}

struct Rebuilder<'c, 'a> {
    checker: &'c mut Checker<'a>,
    steps: usize,
}

impl Rebuilder<'_, '_> {
    fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        match self.checker.program.ty(self.checker.program.underlying(ty)) {
            Type::Scalar(Scalar::LiteralInt) => Some(Scalar::I32),
            Type::Scalar(scalar @ (Scalar::Bool | Scalar::I32 | Scalar::U32)) => Some(scalar),
            _ => None,
        }
    }

    fn scalar(&self, id: SpecializedId) -> Scalar {
        self.checker.type_of(self.checker.program[id].expr).component().unwrap_or(Scalar::U32)
    }

    fn rebuild(&mut self, expr: ExprId) -> Option<SpecializedId> {
        self.steps += 1;
        let scalar = self.scalar_of(self.checker.type_of(expr)).filter(|_| self.steps <= SPECIALIZED_STEPS)?;
        let (folded, program) = (self.checker.fold(expr), &self.checker.program);
        match program[folded].kind {
            ExprKind::Literal(bits) => Some(self.literal(scalar, bits)),
            ExprKind::Variable(id) => match (program[id].storage, program[id].initializer?) {
                (Storage::SpecializationConstant, default) => {
                    let default = program.literal(default)?;
                    Some(self.intern(Step::Constant(id), scalar, &[], default, |_| ExprKind::Variable(id)))
                }
                (Storage::Static | Storage::StaticLocal | Storage::Local, value) => {
                    program[id].declared.modifiers.contains(Modifiers::CONST).then(|| self.rebuild(value))?
                }
                _ => None,
            },
            ExprKind::Convert(operand) => {
                let operand = self.rebuild(operand)?;
                self.convert(operand, scalar)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.rebuild(operand)?;
                let default = fold::unary(op, scalar, self.checker.program[operand].default);
                Some(self.intern(Step::Unary(op as u8), scalar, &[operand], default, |of| ExprKind::Unary(op, of[0])))
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.rebuild(left)?, self.rebuild(right)?];
                self.binary(op, operands)
            }
            ExprKind::Conditional { condition, then, otherwise } | ExprKind::Select { condition, then, otherwise } => {
                let operands = [self.rebuild(condition)?, self.rebuild(then)?, self.rebuild(otherwise)?];
                Some(self.choose(operands))
            }
            ExprKind::Builtin { builtin, arguments } => {
                let (Operation::ByClass([_, op, _]), &[left, right]) = (builtin.operation, &program[arguments]) else {
                    return None;
                };
                // Each operand is named twice from here on.
                let before = self.steps;
                let [left, right] = [self.rebuild(left)?, self.rebuild(right)?];
                self.steps += self.steps - before;
                let keeps_left = if op == Glsl::SMin { BinaryOp::Less } else { BinaryOp::Greater };
                let condition = self.binary(keeps_left, [left, right])?;
                (self.steps <= SPECIALIZED_STEPS).then(|| self.choose([condition, left, right]))
            }
            _ => None,
        }
    }

    fn literal(&mut self, scalar: Scalar, bits: u64) -> SpecializedId {
        self.intern(Step::Literal(bits), scalar, &[], bits, |_| ExprKind::Literal(bits))
    }

    fn convert(&mut self, operand: SpecializedId, to: Scalar) -> Option<SpecializedId> {
        match (self.scalar(operand), to) {
            (from, _) if from == to => Some(operand),
            (Scalar::Bool, _) => {
                let operands = [operand, self.literal(to, 1), self.literal(to, 0)];
                Some(self.choose(operands))
            }
            (from, Scalar::Bool) => {
                let zero = self.literal(from, 0);
                self.binary(BinaryOp::NotEqual, [operand, zero])
            }
            (from, _) => {
                let default = fold::convert(self.checker.program[operand].default, from, to);
                Some(self.intern(Step::Convert, to, &[operand], default, |of| ExprKind::Convert(of[0])))
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, operands: [SpecializedId; 2]) -> Option<SpecializedId> {
        let (scalar, [left, right]) = (self.scalar(operands[0]), operands.map(|it| self.checker.program[it].default));
        let default = fold::binary(op, scalar, left, right)?;
        let result = if op.is_comparison() { Scalar::Bool } else { scalar };
        Some(self.intern(Step::Binary(op as u8), result, &operands, default, |of| ExprKind::Binary(op, of[0], of[1])))
    }

    fn choose(&mut self, operands: [SpecializedId; 3]) -> SpecializedId {
        let [condition, then, otherwise] = operands.map(|it| self.checker.program[it].default);
        let kind = |of: &[ExprId]| ExprKind::Select { condition: of[0], then: of[1], otherwise: of[2] };
        self.intern(
            Step::Choose,
            self.scalar(operands[1]),
            &operands,
            if condition != 0 { then } else { otherwise },
            kind,
        )
    }

    fn intern(
        &mut self,
        step: Step,
        scalar: Scalar,
        operands: &[SpecializedId],
        default: u64,
        kind: impl FnOnce(&[ExprId]) -> ExprKind,
    ) -> SpecializedId {
        let (Checker { program, specialized_ids, .. }, ty) = (&mut *self.checker, TypeId::scalar(scalar));
        *specialized_ids.0.entry((step, ty, operands.into())).or_insert_with(|| {
            let exprs: SmallVec<[ExprId; 3]> = operands.iter().map(|&operand| program[operand].expr).collect();
            let mut constants: Vec<_> = operands.iter().flat_map(|&it| &program[it].constants).copied().collect();
            constants.extend(if let Step::Constant(id) = step { Some(id) } else { None });
            constants.sort_unstable();
            constants.dedup();
            let expr = program.exprs.add(Expr { kind: kind(&exprs), ty, span: Span::NONE });
            program.specialized.add(Specialized { expr, default, constants })
        })
    }
}
