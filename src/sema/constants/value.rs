//! Expressions, to their scalars.

use smallvec::{SmallVec, smallvec};

use super::{Evaluation, LARGEST_SPLAT, Outcome, Reason, Scalars, stop};
use crate::limits;
use crate::sema::builtins::{self, Builtin};
use crate::sema::*;
use crate::source::Span;

pub(super) const NOT_NUMBERS: Reason = Reason::Fault("holds something other than numbers");

impl Evaluation<'_, '_> {
    pub(super) fn program(&self) -> &Program {
        &self.checker.program
    }

    /// Walks down the first operands in a loop, since `a + b + ...` may be as long as the file.
    pub(super) fn value(&mut self, mut expr: ExprId) -> Outcome<Scalars> {
        let mut chain = SmallVec::<[ExprId; 8]>::new();
        while let ExprKind::Binary(_, first, _)
        | ExprKind::Convert(first)
        | ExprKind::Conditional { condition: first, .. } = self.program()[expr].kind
        {
            chain.push(std::mem::replace(&mut expr, first));
        }
        let innermost = self.operand(expr)?;
        self.spend((chain.len() as u64 + 1) * innermost.len().max(1) as u64, self.program()[expr].span)?;
        chain.into_iter().rev().try_fold(innermost, |first, link| self.link(link, first))
    }

    /// A link of a chain, given the value of its first operand.
    fn link(&mut self, link: ExprId, first: Scalars) -> Outcome<Scalars> {
        let Expr { kind, ty, span } = self.program()[link];
        match kind {
            ExprKind::Binary(op, left, right) => {
                let second = self.value(right)?;
                self.binary(op, self.program()[left].ty, &first, &second, span)
            }
            ExprKind::Convert(operand) => self.convert(&first, self.program()[operand].ty, ty, span),
            ExprKind::Conditional { then, otherwise, .. } => self.value(if first[0] != 0 { then } else { otherwise }),
            _ => unreachable!("no other kind is a link"),
        }
    }

    fn component(&self, ty: TypeId, span: Span) -> Outcome<Scalar> {
        self.program().underlying(ty).component().map_or(stop(span, NOT_NUMBERS), Ok)
    }

    pub(super) fn binary(&self, op: BinaryOp, ty: TypeId, left: &[u64], right: &[u64], span: Span) -> Outcome<Scalars> {
        let scalar = self.component(ty, span)?;
        let results: Option<_> = left.iter().zip(right).map(|(&a, &b)| fold::binary(op, scalar, a, b)).collect();
        results.map_or(stop(span, Reason::Fault("divides by zero")), Ok)
    }

    fn operand(&mut self, expr: ExprId) -> Outcome<Scalars> {
        let Expr { kind, ty, span } = self.program()[expr];
        match kind {
            _ if ty.is_error() => stop(span, Reason::Error),
            ExprKind::Literal(bits) => Ok(smallvec![bits]),
            ExprKind::Variable(_)
            | ExprKind::This
            | ExprKind::Field { .. }
            | ExprKind::Index { .. }
            | ExprKind::Swizzle { .. } => {
                let place = self.place(expr)?;
                self.load(&place, span)
            }
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } if self.memory.depth() > 0 => {
                Ok(self.modify(expr)?.value)
            }
            ExprKind::Comma(first, second) if self.is_thorough() => {
                self.has_computed = true;
                self.value(first).and_then(|_| self.value(second))
            }
            ExprKind::Construct(operands) => self.construct(operands, ty, span),
            ExprKind::Unary(op, operand) => {
                let scalar = self.component(ty, span)?;
                Ok(self.value(operand)?.into_iter().map(|bits| fold::unary(op, scalar, bits)).collect())
            }
            ExprKind::Select { condition, then, otherwise } => {
                let condition = self.value(condition)?;
                let pairs = self.value(then)?.into_iter().zip(self.value(otherwise)?);
                Ok(pairs.zip(condition.iter().cycle()).map(|((a, b), &test)| if test != 0 { a } else { b }).collect())
            }
            ExprKind::Call { function, arguments } => self.call(function, arguments, span),
            ExprKind::Builtin { builtin, arguments } if self.is_thorough() => {
                self.intrinsic(builtin, arguments, ty, span)
            }
            _ => stop(span, Reason::Fault("has no value until the shader runs")),
        }
    }

    fn construct(&mut self, operands: List<ExprId>, ty: TypeId, span: Span) -> Outcome<Scalars> {
        if operands.is_empty() {
            return self.splat(0, TypeId::INT, ty, span);
        }
        let mut scalars = SmallVec::<[_; 4]>::new();
        for index in 0..operands.len() {
            let operand = self.program()[operands][index];
            match self.program()[operand] {
                Expr { kind: ExprKind::Literal(bits), ty, .. } => scalars.push((bits, ty)),
                Expr { ty, .. } => scalars.extend(self.value(operand)?.into_iter().zip(self.program().leaves(ty))),
            }
        }
        self.fill(ty, scalars.into_iter(), span)
    }

    #[inline(never)]
    fn intrinsic(&mut self, row: Builtin, arguments: List<ExprId>, ty: TypeId, span: Span) -> Outcome<Scalars> {
        let refusal = stop(span, Reason::Intrinsic(row.name));
        if !builtins::is_arithmetic(row) {
            return refusal;
        }
        let mut operands = SmallVec::<[builtins::Known; 3]>::new();
        for index in 0..arguments.len() {
            let argument = self.program()[arguments][index];
            operands.push(builtins::Known { scalars: self.value(argument)?, ty: self.program()[argument].ty });
        }
        self.has_computed = true;
        builtins::evaluate(row, &operands, ty).map_or(refusal, Ok)
    }

    pub(super) fn convert(&mut self, scalars: &[u64], from: TypeId, to: TypeId, span: Span) -> Outcome<Scalars> {
        if to == TypeId::VOID && self.is_thorough() {
            return Ok(Scalars::new());
        }
        let program = self.program();
        let is_splat = program.is_single(from);
        if is_splat && program.has_bit_fields(to) && scalars[0] != 0
            || program.is_single(to) && program.leading_bit_field(from).is_some()
        {
            return stop(span, Reason::Fault("casts between bit-fields and the word that holds them"));
        }
        let leaves = program.leaves(from);
        let typed = scalars.iter().copied().zip(leaves.iter().copied());
        match (self.program().underlying(from).numeric(), to.numeric()) {
            _ if is_splat => self.splat(scalars[0], leaves[0], to, span),
            (Some((_, Shape::Matrix(_, columns))), Some((_, Shape::Matrix(_, kept)))) => {
                let corner = typed.enumerate().filter(|(index, _)| (*index as u8) % columns < kept);
                self.fill(to, corner.map(|(_, scalar)| scalar), span)
            }
            _ => self.fill(to, typed, span),
        }
    }

    fn splat(&mut self, bits: u64, from: TypeId, to: TypeId, span: Span) -> Outcome<Scalars> {
        let (count, most) =
            (self.program().leaf_count(to), if self.is_thorough() { limits::CONSTEXPR_SCALARS } else { LARGEST_SPLAT });
        if count > most {
            return stop(span, Reason::Limit(most, "scalars"));
        }
        self.spend(count, span)?;
        self.fill(to, std::iter::repeat((bits, from)), span)
    }

    /// Converts scalars to the leaves of `ty`.
    fn fill(&self, ty: TypeId, scalars: impl Iterator<Item = (u64, TypeId)>, span: Span) -> Outcome<Scalars> {
        let program = self.program();
        if !program.is_numeric_aggregate(ty) || program.has_bit_fields(ty) && !self.is_thorough() {
            return stop(span, NOT_NUMBERS);
        }
        let convert =
            |(to, (bits, from))| Ok(fold::convert(bits, self.component(from, span)?, self.component(to, span)?));
        let mut filled: Scalars = program.leaves(ty).into_iter().zip(scalars).map(convert).collect::<Outcome<_>>()?;
        self.cut_bit_fields(ty, &mut filled);
        Ok(filled)
    }

    fn cut_bit_fields(&self, ty: TypeId, mut scalars: &mut [u64]) {
        let program = self.program();
        match program.ty(ty) {
            _ if !program.has_bit_fields(ty) => {}
            Type::Array(element, _) => {
                let parts = scalars.chunks_mut(program.leaf_count(element) as usize);
                parts.for_each(|part| self.cut_bit_fields(element, part));
            }
            Type::Struct(class) => {
                for &Field { declared: Declared { ty, .. }, bits, .. } in &program[class].fields {
                    let own;
                    (own, scalars) = scalars.split_at_mut(program.leaf_count(ty) as usize);
                    match bits {
                        Some(width) => own[0] = self.cut(own[0], ty, width),
                        None => self.cut_bit_fields(ty, own),
                    }
                }
            }
            _ => {}
        }
    }

    /// What a bit-field keeps of a value.
    pub(super) fn cut(&self, bits: u64, ty: TypeId, width: u8) -> u64 {
        let spare = u64::BITS - u32::from(width);
        match self.program().underlying(ty).component() {
            Some(scalar) if scalar.is_signed() => (bits.unbounded_shl(spare) as i64).unbounded_shr(spare) as u64,
            _ => bits.unbounded_shl(spare).unbounded_shr(spare),
        }
    }
}
