//! Literals, strings and specialization constants: values that take no code.

use smallvec::SmallVec;

use super::Emitter;
use crate::diagnostic::Code;
use crate::interface::scalar_kind;
use crate::ir::{self, Op, Operand, Value};
use crate::sema::{AttributeKind, ExprId, ExprKind, Scalar, SpecializedId, Storage, TypeId, UnaryOp, VariableId};

impl<'a> Emitter<'a> {
    pub fn literal(&mut self, ty: TypeId, bits: u64) -> Value {
        let scalar = self.program.underlying(ty).component().unwrap_or(Scalar::U32);
        let constant = scalar_constant(scalar, bits);
        self.b.const_scalar(constant)
    }

    /// A constant, or an integer expression of specialization constants. It takes no code.
    fn constant_expression(&mut self, id: ExprId) -> Option<Value> {
        let (program, ty) = (self.program, self.program[id].ty);
        let integer =
            |ty: TypeId| program.underlying(ty).component().filter(|scalar| scalar.is_integer() && scalar.bits() == 32);
        let (op, operands): (Op, SmallVec<[Value; 2]>) = match program[id].kind {
            ExprKind::Literal(bits) => return Some(self.literal(ty, bits)),
            ExprKind::Variable(variable) => {
                return match program[variable].storage {
                    Storage::SpecializationConstant => Some(self.specialization_constant(variable)),
                    Storage::Parameter | Storage::Uniform | Storage::BufferMember(..) => None,
                    _ if self.usage.is_written(variable) => None,
                    _ => {
                        self.constant_expression(program[variable].initializer.filter(|&initializer| initializer < id)?)
                    }
                };
            }
            ExprKind::Construct(parts) => {
                let parts: Vec<Value> =
                    program[parts].iter().map(|&part| self.constant_expression(part)).collect::<Option<_>>()?;
                let lowered = self.ty(ty);
                let fits =
                    |(index, &part): (usize, &Value)| self.b.type_of(part) == self.b.part_type(lowered, index as u32);
                let is_whole =
                    self.b.part_count(lowered) == Some(parts.len() as u32) && parts.iter().enumerate().all(fits);
                return is_whole.then(|| self.b.const_composite(lowered, &parts));
            }
            // Shaders cannot specialize `OpBitcast`, but adding zero changes the sign just as well.
            ExprKind::Convert(operand) if integer(ty).is_some() && integer(program[operand].ty).is_some() => {
                (Op::IAdd, [self.constant_expression(operand)?, self.b.const_u32(0)].into())
            }
            ExprKind::Unary(op, operand) if integer(ty).is_some() => (
                if op == UnaryOp::Negate { Op::SNegate } else { Op::Not },
                SmallVec::from_slice(&[self.constant_expression(operand)?]),
            ),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                (Op::LogicalNot, SmallVec::from_slice(&[self.constant_expression(operand)?]))
            }
            ExprKind::Select { condition, then, otherwise } | ExprKind::Conditional { condition, then, otherwise }
                if ty.component().is_some() =>
            {
                let operands = [condition, then, otherwise].into_iter().map(|it| self.constant_expression(it));
                (Op::Select, operands.collect::<Option<_>>()?)
            }
            ExprKind::Binary(op, left, right) => {
                let scalar = integer(program[left].ty).or((program[left].ty == TypeId::BOOL).then_some(Scalar::Bool))?;
                let (left, right) = (self.constant_expression(left)?, self.constant_expression(right)?);
                // These two must give what they give in code.
                match op.opcode(scalar.class()) {
                    Op::SRem => {
                        let quotient = self.b.spec_op(Op::SDiv, ir::Type::I32, &[left.into(), right.into()]);
                        let multiple = self.b.spec_op(Op::IMul, ir::Type::I32, &[quotient.into(), right.into()]);
                        (Op::ISub, [left, multiple].into())
                    }
                    shift @ (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic) => {
                        let mask = [right.into(), self.b.const_u32(31).into()];
                        let count = match self.b.as_u32(right) {
                            Some(count) => self.b.const_u32(count & 31),
                            None => self.b.spec_op(Op::BitwiseAnd, ir::Type::U32, &mask),
                        };
                        (shift, [left, count].into())
                    }
                    other => (other, [left, right].into()),
                }
            }
            _ => return None,
        };
        let lowered = self.ty(ty);
        let operands: SmallVec<[Operand; 2]> = operands.into_iter().map(Operand::Value).collect();
        (self.b.lanes(lowered) == 1).then(|| self.b.spec_op(op, lowered, &operands))
    }

    pub fn required_constant(&mut self, expr: ExprId) -> Value {
        let Some(constant) = self.constant_expression(expr) else {
            let message = "this must be a constant, or an integer expression of specialization constants";
            self.diagnostics.error(Code::NotConstant, self.program[expr].span, message);
            return self.b.const_u32(1);
        };
        self.origins.sizes.extend(self.program.specialized_at(expr).map(|id| (constant, id)));
        constant
    }

    pub fn specialized(&mut self, id: SpecializedId) -> Value {
        self.required_constant(self.program[id].expr)
    }

    pub fn specialization_constant(&mut self, id: VariableId) -> Value {
        if let Some(&known) = self.specialized.get(&id) {
            return known;
        }
        let (program, declared) = (self.program, self.program[id].declared);
        let number = program.attribute(declared.attributes, AttributeKind::ConstantId);
        let number = number.and_then(|number| program.integer(number, 0)).unwrap_or_default();
        let scalar = program.underlying(declared.ty).component().unwrap_or(Scalar::U32);
        let bits = program[id].initializer.and_then(|value| program.literal(value)).unwrap_or_default();
        let constant =
            self.b.spec_constant(number, scalar_constant(scalar, bits), self.interner.resolve(declared.name));
        self.specialized.insert(id, constant);
        constant
    }

    /// The text of a string literal, or of a variable that starts as one.
    pub fn string(&self, mut expr: ExprId) -> Option<&'a str> {
        loop {
            expr = match self.program[expr].kind {
                ExprKind::String(text) => return Some(self.interner.resolve(text)),
                ExprKind::Convert(inner) => inner,
                ExprKind::Variable(id) if self.program[id].storage != Storage::Parameter => {
                    self.program[id].initializer.filter(|&initializer| initializer < expr)?
                }
                _ => return None,
            };
        }
    }

    /// A constant scalar in as many words as its type has, with a narrow signed one extended.
    pub fn literal_words(&mut self, argument: ExprId) -> SmallVec<[Operand; 2]> {
        let scalar = self.program.underlying(self.program[argument].ty).component();
        let (Some(scalar), Some(mut bits)) = (scalar, self.program.literal(argument)) else {
            self.diagnostics.error(
                Code::NotConstant,
                self.program[argument].span,
                "a `vk::ext_literal` must be a constant scalar",
            );
            return SmallVec::new();
        };
        if scalar.is_float() {
            bits = scalar_constant(scalar, bits).bits;
        }
        [bits as u32, (bits >> 32) as u32]
            .map(Operand::Literal)
            .into_iter()
            .take(scalar.bits().div_ceil(32) as usize)
            .collect()
    }
}

/// A scalar from the bits of an [`ExprKind::Literal`].
pub(super) fn scalar_constant(scalar: Scalar, bits: u64) -> ir::Scalar {
    match scalar {
        Scalar::Bool => ir::Scalar::bool(bits != 0),
        _ if scalar.is_float() => ir::Scalar::float(scalar.bits(), f64::from_bits(bits)),
        _ => ir::Scalar::from_bits(scalar_kind(scalar), scalar.bits(), bits),
    }
}
