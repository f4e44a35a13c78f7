//! Calls of functions that stand for one instruction, or that define a `vk::ext_type`.

use super::grammar::{self, Given, Sort};
use super::{given_operands, literal_words};
use crate::diagnostic::{Code, Diagnostic};
use crate::sema::checker::Checker;
use crate::sema::{
    Attribute, AttributeKind, ExprId, ExprKind, Footprint, Function, FunctionId, Program, SpirvOperand, SpirvTypeId,
    Type, TypeId, VariableId,
};
use crate::source::Span;

impl Checker<'_> {
    /// Folds literal arguments, and checks the operands against the grammar.
    pub(in crate::sema) fn check_inline_call(&mut self, function: FunctionId, arguments: &mut [ExprId], span: Span) {
        let Function { declared, has_this, .. } = self.program[function];
        let arguments = &mut arguments[usize::from(has_this)..];
        let outcome = if let Some(definition) = self.program.attribute(declared.attributes, AttributeKind::ExtTypeDef) {
            self.define_numbered_type(function, definition, arguments, span)
        } else if let Some(instruction) = self.program.attribute(declared.attributes, AttributeKind::ExtInstruction) {
            self.check_instruction(function, instruction, arguments, span)
        } else {
            Ok(())
        };
        let Err(error) = outcome else { return };
        let error = error.label(declared.span, "the instruction is declared here");
        // Libraries wrap instructions that they never use, so only a call that an entry point reaches is in error.
        match self.context.function {
            Some(caller) => self.functions.add_fault(caller, error),
            None => self.report(error),
        }
    }

    fn check_instruction(
        &mut self,
        function: FunctionId,
        instruction: Attribute,
        arguments: &mut [ExprId],
        span: Span,
    ) -> grammar::Outcome {
        let Function { declared, parameters, .. } = self.program[function];
        let mut given = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.iter_mut().enumerate() {
            let span = self.span_of(*argument);
            if !self.program.parameter_has(self.program[parameters][index], AttributeKind::ExtLiteral) {
                given.push(Given { sort: Sort::Value, span });
            } else if matches!(self.program[*argument].kind, ExprKind::String(_)) {
                given.push(Given { sort: Sort::Text, span });
            } else {
                *argument = self.fold(*argument);
                let bits = self.program.literal(*argument).ok_or_else(|| not_constant(span))?;
                let words = self.program.size_of(self.type_of(*argument)).unwrap_or(4).div_ceil(4);
                given.extend((0..words).map(|word| Given { sort: Sort::Word((bits >> (32 * word)) as u32), span }));
            }
        }
        let opcode = self.program.integer(instruction, 0).filter(|_| self.program.string(instruction, 1).is_none());
        if opcode.is_some_and(grammar::writes_first_operand) {
            self.mutations.note_writing_instruction(function, instruction.span);
        }
        let set = self.program.string(instruction, 1).map_or("", |set| self.name(set));
        grammar::check_instruction(
            set,
            self.program.integer(instruction, 0).unwrap_or(0),
            declared.ty != TypeId::VOID,
            &given,
            span,
        )
    }

    fn define_numbered_type(
        &mut self,
        function: FunctionId,
        definition: Attribute,
        arguments: &[ExprId],
        span: Span,
    ) -> grammar::Outcome {
        let [number, opcode] = [0, 1].map(|index| self.program.integer(definition, index).unwrap_or(0));
        let id = self.numbered_type(number, span);
        self.inline_types.numbered.insert(number, super::Numbered { id, is_defined: true });
        let opcode = u16::try_from(opcode)
            .map_err(|_| grammar::error(definition.span, format!("the opcode {opcode} does not fit in 16 bits")))?;
        let mut operands = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let (parameter, ty) = (self.program[self.program[function].parameters][index], self.type_of(argument));
            let (folded, is_literal) =
                (self.fold(argument), self.program.parameter_has(parameter, AttributeKind::ExtLiteral));
            let constant = self.program.underlying(ty).component().zip(self.program.literal(folded));
            operands.push(match constant {
                _ if self.program.parameter_has(parameter, AttributeKind::ExtReference) => SpirvOperand::Type(ty),
                _ if let ExprKind::String(text) = self.program[argument].kind => {
                    if is_literal {
                        SpirvOperand::Text(text)
                    } else {
                        SpirvOperand::String(text)
                    }
                }
                None if !is_literal && let Some(id) = self.specialized(argument) => SpirvOperand::Specialized(id),
                Some((scalar, bits)) if is_literal => SpirvOperand::Literal(literal_words(scalar, bits)),
                Some((scalar, bits)) => SpirvOperand::Constant(scalar, bits),
                None => return Err(not_constant(self.span_of(argument))),
            });
        }
        if self.program.contains_inline_type(&operands, id) {
            return Err(grammar::error(span, "a type cannot be an operand of itself".into()));
        }
        let given = given_operands(&operands, arguments.iter().map(|&argument| self.span_of(argument)));
        let layout = self.program.numeric_layout(opcode, &operands);
        let spelled = &mut self.program.spirv_types[id];
        spelled.layout = layout;
        (spelled.opcode, spelled.operands) = (opcode, operands);
        let ty = self.intern(Type::Spirv(id));
        self.program.add_requirements(ty, self.program[function].declared.attributes);
        grammar::check_type(opcode, &given, definition.span, span)
    }
}

impl Program {
    fn parameter_has(&self, parameter: VariableId, kind: AttributeKind) -> bool {
        self.attribute(self[parameter].declared.attributes, kind).is_some()
    }

    /// `vk::ext_type_def` states no size, but that of a scalar or a vector follows from its operands.
    fn numeric_layout(&self, opcode: u16, operands: &[SpirvOperand]) -> Option<Footprint> {
        use rspirv::spirv::Op;
        match (Op::from_u32(opcode.into())?, operands) {
            (Op::TypeInt | Op::TypeFloat, [SpirvOperand::Literal(bits), ..]) => {
                Some(Footprint { size: bits[0] / 8, alignment: bits[0] / 8 })
            }
            (Op::TypeVector, [SpirvOperand::Type(component), SpirvOperand::Literal(count)]) => {
                let size = match self.ty(*component) {
                    Type::Spirv(id) => self[id].layout?.size,
                    _ => component.component()?.bits() / 8,
                };
                Some(Footprint {
                    size: size.checked_mul(count[0])?,
                    alignment: size.checked_mul(count[0].checked_next_power_of_two()?)?,
                })
            }
            _ => None,
        }
    }

    fn contains_inline_type(&self, operands: &[SpirvOperand], wanted: SpirvTypeId) -> bool {
        let leaves = operands.iter().flat_map(|operand| {
            if let SpirvOperand::Type(ty) = *operand { self.leaves(ty) } else { Default::default() }
        });
        leaves.into_iter().any(|leaf| {
            matches!(self.ty(leaf), Type::Spirv(id) if id == wanted || self.contains_inline_type(&self[id].operands, wanted))
        })
    }
}

fn not_constant(span: Span) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::NotConstant, span, "this operand must be a scalar constant, known when compiling"))
}
