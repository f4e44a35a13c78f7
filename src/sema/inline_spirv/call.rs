//! Calls of the functions of `<vk/spv.h>`. The grammar says what each argument becomes.
//!
//! The types of operands are left to the validator, which has one set of rules for these calls and for
//! `vk::ext_instruction`, and whose errors are traced back to the argument.

use rspirv::grammar::OperandKind;
use rspirv::spirv::Op;

use super::grammar::FIRST_VENDOR_ENUMERANT;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::grammar::{Expected, Instruction, Kind, Role};
use crate::sema::builtins::{Builtin, inline};
use crate::sema::checker::Checker;
use crate::sema::describe::count;
use crate::sema::overload::{Overload, OverloadsId};
use crate::sema::path::Named;
use crate::sema::template::TemplateArg;
use crate::sema::{ExprId, ExprKind, List, ObjectKind, Scalar, Shape, SpirvOperand, Type, TypeId};
use crate::source::Span;

impl Checker<'_> {
    pub(in crate::sema) fn call_instruction(
        &mut self,
        instruction: Instruction,
        name: Span,
        explicit: &[TemplateArg],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let mut call = InstructionCall { checker: self, instruction, result: TypeId::VOID, peer: None, span };
        call.check(name, explicit, arguments).unwrap_or(ExprId(0))
    }

    /// A function that is named as an argument. Its value is empty, and its type says which function it is.
    pub(in crate::sema) fn function_value(&mut self, set: OverloadsId, named: Named, span: Span) -> ExprId {
        let function = match self.overloads[set] {
            [Overload::Function(function)] if named.arguments.is_none() && !self.program[function].has_this => function,
            _ => {
                let message = format!("`{}` is a function, which can only be called", self.name(named.name.symbol));
                let note = "a function can be an operand if it is no template, has no overloads and needs no object";
                self.report(Diagnostic::error(Code::InvalidExpression, span, message).note(note));
                return self.invalid();
            }
        };
        self.signature(function);
        self.result_type(function, span);
        self.mention_function(named.name, function);
        self.record_call(function, None, span);
        let ty = self.intern(Type::Function(function));
        self.add(ExprKind::Construct(List::EMPTY), ty, span)
    }
}

/// Each method gives `None` after it has reported an error.
struct InstructionCall<'c, 'a> {
    checker: &'c mut Checker<'a>,
    instruction: Instruction,
    result: TypeId,
    /// The type for [`Role::LikePeer`].
    peer: Option<TypeId>,
    span: Span,
}

impl InstructionCall<'_, '_> {
    fn check(&mut self, name: Span, explicit: &[TemplateArg], arguments: &[ExprId]) -> Option<ExprId> {
        let instruction = self.instruction;
        if let Some(problem) = instruction.misplacement() {
            return self.refuse(name, problem);
        }
        let mut types = self.types(explicit)?.into_iter();
        if instruction.has_result() {
            let help = format!("write `{}<T>(...)`", instruction.row().name);
            let missing = self.error(name, "needs the type of its result as a template argument".into()).help(help);
            self.result = types.next().or_else(|| self.report(missing))?;
        }
        let mut wanted = instruction.operands();
        let peers = wanted.iter().zip(arguments).filter(|(it, _)| matches!(it.role, Role::LikePeer | Role::Target));
        let peer = peers.map(|(_, &argument)| argument).find(|&it| self.checker.program.literal(it).is_none());
        self.peer = peer.map(|peer| self.pointee(peer).unwrap_or(self.checker.type_of(peer)));

        let (mut operands, mut arguments) = (Vec::new(), arguments.iter());
        while let Some(expected) = wanted.peek() {
            let index = operands.len();
            let operand = match expected.role {
                Role::Type => types.next().map(|ty| Some(self.wrap(&inline::TYPE, &[], ty, name))),
                _ => arguments.next().map(|&argument| self.operand(expected, index, argument)),
            };
            let Some(operand) = operand else { break };
            operands.push(operand?);
            wanted.take(self.word(operand?));
        }
        if let Some(missing) = wanted.peek().filter(|next| next.is_required()) {
            let sort = if missing.role == Role::Type { "a template argument" } else { "an argument" };
            return self.refuse(self.span, format!("needs {sort} for {}", missing.describe(operands.len())));
        } else if let Some(&extra) = arguments.next() {
            let span = self.checker.span_of(extra);
            return self.refuse(span, format!("takes no more than {}", count(operands.len(), "operand")));
        } else if types.next().is_some() {
            let most = count(explicit.len() - types.len() - 1, "template argument");
            return self.refuse(name, format!("takes {most}, not {}", explicit.len()));
        }
        let set = self.checker.interner.intern(instruction.set.map_or("", |set| set.import()));
        let set = self.checker.add(ExprKind::String(set), TypeId::STRING, name);
        operands.splice(..0, [set, self.checker.literal(TypeId::UINT, instruction.number.into(), name)]);
        Some(self.wrap(&inline::INSTRUCTION, &operands, self.result, self.span))
    }

    fn types(&mut self, explicit: &[TemplateArg]) -> Option<Vec<TypeId>> {
        let mut types = Vec::new();
        for &argument in explicit {
            let ty = match self.checker.as_type_argument(argument, self.span) {
                TemplateArg::Type(TypeId::VOID, _) if self.instruction.op() == Some(Op::FunctionCall) => TypeId::VOID,
                TemplateArg::Type(ty @ (TypeId::VOID | TypeId::STRING), _) => {
                    return self.refuse(self.span, format!("cannot work on `{}`", self.checker.type_name(ty)));
                }
                TemplateArg::Type(ty, _) => ty,
                _ => return self.refuse(self.span, "takes only types as template arguments".into()),
            };
            (!ty.is_error() && self.checker.complete(ty, self.span)).then(|| types.push(ty))?;
        }
        Some(types)
    }

    fn operand(&mut self, expected: Expected, index: usize, argument: ExprId) -> Option<ExprId> {
        let (ty, place) = (self.checker.type_of(argument), expected.describe(index));
        let is_function = matches!(self.checker.program.ty(ty), Type::Function(_));
        let operand = match expected.role {
            _ if !expected.is_id() => return self.literal(expected, &place, argument),
            _ if ty == TypeId::VOID => return self.mismatch(argument, "a value", &place),
            Role::Function if !is_function => return self.mismatch(argument, "the name of a function", &place),
            Role::Pointer | Role::Target => return self.pointer(expected.role, &place, argument),
            Role::Function | Role::Value | Role::Type => argument,
            _ if is_function || ty == TypeId::STRING => return self.mismatch(argument, "a value", &place),
            Role::LikeResult => self.adopt(argument, self.result),
            Role::PartOfResult => self.adopt(argument, self.part_of(self.result, index)),
            Role::LikePeer => self.adopt(argument, self.peer.unwrap_or(ty)),
            Role::Unsigned => self.adopt(argument, TypeId::UINT),
        };
        Some(self.checker.concrete(operand))
    }

    /// Gives a scalar constant the type that its operand wants, unless that would drop a fraction.
    fn adopt(&mut self, argument: ExprId, wanted: TypeId) -> ExprId {
        let (folded, span) = (self.checker.fold(argument), self.checker.span_of(argument));
        let program = &self.checker.program;
        let given = program.underlying(program[argument].ty);
        match (program.literal(folded).and(given.component()), wanted.component(), program.ty(wanted)) {
            (Some(from), Some(to), _) if (from == Scalar::Bool) == (to == Scalar::Bool) => {
                let number = self.checker.cast(folded, given, span);
                if from.is_float() && !to.is_float() { number } else { self.checker.convert(number, wanted) }
            }
            (Some(_), _, Type::Spirv(_)) => self.wrap(&inline::CONSTANT, &[folded], wanted, span),
            _ => argument,
        }
    }

    fn part_of(&self, whole: TypeId, index: usize) -> TypeId {
        let program = &self.checker.program;
        match program.ty(whole) {
            Type::Struct(id) if self.instruction.op() != Some(Op::CompositeInsert) => {
                program[id].fields.get(index).map_or(TypeId::VOID, |field| field.declared.ty)
            }
            Type::Array(element, _) | Type::SpecializedArray(element, _) => element,
            Type::Spirv(id) if let Some(&SpirvOperand::Type(part)) = program[id].operands.first() => part,
            _ => whole.component().map_or(TypeId::VOID, TypeId::scalar),
        }
    }

    /// What an argument points to, if it is a pointer already. That of an untyped pointer is `void`.
    fn pointee(&self, argument: ExprId) -> Option<TypeId> {
        let program = &self.checker.program;
        match program.ty(program[argument].ty) {
            Type::Spirv(id) => match (Op::from_u32(program[id].opcode.into())?, &program[id].operands[..]) {
                (Op::TypePointer, &[_, SpirvOperand::Type(pointee)]) => Some(pointee),
                (op, _) => (op == Op::TypeUntypedPointerKHR).then_some(TypeId::VOID),
            },
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => Some(object.element),
            _ => None,
        }
    }

    fn pointer(&mut self, role: Role, place: &str, argument: ExprId) -> Option<ExprId> {
        use crate::sema::Access::Read;
        let (ty, span) = (self.checker.type_of(argument), self.checker.span_of(argument));
        let pointed = match (self.checker.program.ty(ty), self.pointee(argument)) {
            (Type::Spirv(_), Some(_)) => return Some(argument),
            (_, Some(pointee)) => self
                .checker
                .complete(pointee, span)
                .then(|| self.checker.add(ExprKind::Contents(argument), pointee, span))?,
            (Type::Object(object), _) => match object.kind {
                ObjectKind::StructuredBuffer(Read) | ObjectKind::ByteAddressBuffer(Read) if role == Role::Target => {
                    return self.mismatch(argument, "something that can be written", place);
                }
                ObjectKind::StructuredBuffer(_) | ObjectKind::ByteAddressBuffer(_) => {
                    let takes_block = self.instruction.op() == Some(Op::ArrayLength);
                    return Some(if takes_block {
                        argument
                    } else {
                        self.wrap(&inline::ELEMENTS, &[argument], ty, span)
                    });
                }
                _ => self.checker.program.contents(argument),
            },
            _ => argument,
        };
        if !self.checker.places().is_place(pointed) {
            return self.mismatch(argument, "a variable, a part of one or a pointer", place);
        }
        let row = if role == Role::Target { &inline::TARGET } else { &inline::POINTER };
        (role != Role::Target || self.checker.require_writable(pointed)).then(|| self.wrap(row, &[pointed], ty, span))
    }

    fn literal(&mut self, expected: Expected, place: &str, argument: ExprId) -> Option<ExprId> {
        let (kind, span) = (Kind::of(expected.kind), self.checker.span_of(argument));
        let is_number = expected.kind == OperandKind::LiteralContextDependentNumber;
        let value = match expected.kind {
            OperandKind::LiteralString if matches!(self.checker.program[argument].kind, ExprKind::String(_)) => {
                return Some(self.wrap(&inline::LITERAL, &[argument], TypeId::STRING, span));
            }
            OperandKind::LiteralString => return self.mismatch(argument, "a string", place),
            _ if is_number && matches!(self.result.numeric(), Some((_, Shape::Scalar))) => {
                self.adopt(argument, self.result)
            }
            _ => self.checker.fold(argument),
        };
        let wanted = kind.map_or("a constant integer".into(), |kind| format!("a constant `spv::{}`", kind.name()));
        let scalar = self.checker.program.underlying(self.checker.type_of(value)).component();
        let Some((scalar, bits)) = scalar.zip(self.checker.program.literal(value)) else {
            return self.refuse(span, format!("takes {wanted} as {place}, and this is not known when compiling"));
        };
        if scalar.is_float() && !(is_number && self.checker.type_of(value) == self.result) {
            return self.mismatch(argument, &wanted, place);
        } else if is_number {
            let value = self.checker.concrete(value);
            return Some(self.wrap(&inline::LITERAL, &[value], self.checker.type_of(value), span));
        }
        let is_known = |word: u32| {
            let is_newer = |kind: Kind| !kind.is_mask() && word >= FIRST_VENDOR_ENUMERANT;
            kind.is_none_or(|kind| is_newer(kind) || kind.has(word))
        };
        let word = u32::try_from(bits).ok().or(i32::try_from(bits as i64).ok().map(|negative| negative as u32));
        let Some(word) = word.filter(|&word| is_known(word)) else {
            return self.refuse(span, format!("takes {wanted} as {place}, and {} is none", bits as i64));
        };
        let word = self.checker.literal(TypeId::UINT, word.into(), span);
        Some(self.wrap(&inline::LITERAL, &[word], TypeId::UINT, span))
    }

    /// The value of an operand that is a literal.
    fn word(&self, operand: ExprId) -> Option<u32> {
        let program = &self.checker.program;
        match program[operand].kind {
            ExprKind::Builtin { builtin, arguments } if builtin.operation == inline::LITERAL.operation => {
                program.literal(program[arguments][0]).map(|bits| bits as u32)
            }
            _ => None,
        }
    }

    fn wrap(&mut self, builtin: Builtin, arguments: &[ExprId], ty: TypeId, span: Span) -> ExprId {
        let arguments = self.checker.list(arguments);
        self.checker.add(ExprKind::Builtin { builtin, arguments }, ty, span)
    }

    fn mismatch<T>(&mut self, argument: ExprId, wanted: &str, place: &str) -> Option<T> {
        let given = self.checker.type_name(self.checker.type_of(argument).concrete());
        self.refuse(self.checker.span_of(argument), format!("takes {wanted} as {place}, not this `{given}`"))
    }

    /// `rest` follows the name of the instruction.
    fn refuse<T>(&mut self, span: Span, rest: String) -> Option<T> {
        self.report(self.error(span, rest))
    }

    fn error(&self, span: Span, rest: String) -> Diagnostic {
        Diagnostic::error(Code::InlineSpirv, span, format!("`{}` {rest}", self.instruction))
    }

    fn report<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.checker.report(error);
        None
    }
}
