//! Calls that stand for one instruction: those of `<vk/spv.h>`, and of functions that have `vk::ext_instruction`.
//! See `spec-notes/inline-attributes.md` and `spec-notes/spirv-names.md`.

use super::Body;
use crate::diagnostic::Code;
use crate::interface::Layout;
use crate::ir::grammar::Instruction;
use crate::ir::{self, InlineUse, Jump, Op, Operand, StorageClass, Value};
use crate::lower::emitter::Traits;
use crate::lower::functions::{Arguments, Passing};
use crate::lower::places::{Place, Root};
use crate::lower::queries::{is_output, is_reference};
use crate::sema::builtins::{Inline, Operation};
use crate::sema::{Attribute, AttributeKind, ExprId, ExprKind, Function, FunctionId, Type, TypeId};
use crate::source::Span;

fn is_atomic(op: Op) -> bool {
    rspirv::grammar::INSTRUCTION_TABLE.get(op).opname.starts_with("Atomic")
}

struct InlineCall<'a> {
    /// The name that imports its set, or nothing.
    set: &'a str,
    number: u32,
    /// Each with its mark, unless it is a plain value.
    arguments: Vec<(Option<Inline>, ExprId)>,
    /// The function that the source declares for it, if there is one.
    declared: Span,
    attributes: &'a [Attribute],
}

impl InlineCall<'_> {
    /// `None` if it is extended, or not in the grammar.
    fn op(&self) -> Option<Op> {
        Op::from_u32(self.number).filter(|_| self.set.is_empty())
    }
}

impl Body<'_, '_> {
    /// `None` if the callee is an ordinary function.
    pub(super) fn call_inline_spirv(&mut self, function: &Function, arguments: &[ExprId], ty: TypeId) -> Option<Value> {
        let (program, attributes) = (self.program, function.declared.attributes);
        if program.attribute(attributes, AttributeKind::ExtTypeDef).is_some() {
            self.b.require(&program[attributes]);
            return Some(self.b.nothing());
        }
        let instruction = program.attribute(attributes, AttributeKind::ExtInstruction)?;
        let number = program.integer(instruction, 0).unwrap_or_default();
        let set = program.string(instruction, 1).map_or("", |set| self.interner.resolve(set));
        let known = Instruction::numbered(set, number);
        if let Some((known, problem)) = known.zip(known.and_then(Instruction::misplacement)) {
            return Some(self.b.fail(ty, Code::InlineSpirv, format!("`{known}` {problem}")));
        }
        let (object, arguments) = arguments.split_at(usize::from(function.has_this));
        object.iter().for_each(|&object| self.discard(object));
        let marked = program[function.parameters].iter().zip(arguments).map(|(&parameter, &argument)| {
            let declared = &program[parameter].declared;
            self.b.require(&program[declared.attributes]);
            let literal = program.attribute(declared.attributes, AttributeKind::ExtLiteral).map(|_| Inline::Literal);
            (literal.or(is_output(program, declared).then_some(Inline::Target)), argument)
        });
        let (arguments, declared) = (marked.collect(), function.declared.span);
        Some(self.instruction(&InlineCall { set, number, arguments, declared, attributes: &program[attributes] }, ty))
    }

    /// A call of a function of `<vk/spv.h>`.
    pub(super) fn named_instruction(&mut self, arguments: &[ExprId], ty: TypeId) -> Value {
        let program = self.program;
        let set = self.b.string(arguments[0]).unwrap_or_default();
        let number = program.literal(arguments[1]).unwrap_or_default() as u32;
        let marked = arguments[2..].iter().map(|&argument| match program[argument].kind {
            ExprKind::Builtin { builtin, arguments }
                if let Operation::Inline(mark) = builtin.operation
                    && mark != Inline::Instruction =>
            {
                let is_typed = matches!(mark, Inline::Type | Inline::Constant);
                (Some(mark), if is_typed { argument } else { program[arguments][0] })
            }
            _ => (None, argument),
        });
        let call = InlineCall { set, number, arguments: marked.collect(), declared: Span::NONE, attributes: &[] };
        self.instruction(&call, ty)
    }

    fn instruction(&mut self, call: &InlineCall, ty: TypeId) -> Value {
        let (program, op, span) = (self.program, call.op(), self.b.span);
        let (mut operands, mut copies) = (Vec::with_capacity(call.arguments.len()), Vec::new());
        for &(mark, argument) in &call.arguments {
            self.b.inline_uses.push((InlineUse::Operand { call: span, index: operands.len() }, program[argument].span));
            self.push_operand(call, mark, argument, &mut operands, &mut copies);
        }
        self.lay_out_types(call, &mut operands, ty);
        // What is loaded or stored has the layout of the memory, which its HLSL type does not say.
        let mut layout = Layout::PLAIN;
        match (op, &mut operands[..]) {
            (Some(Op::Load), [Operand::Value(pointer), ..]) => layout = self.b.layout_behind(*pointer, ty),
            (Some(Op::Store), [Operand::Value(pointer), Operand::Value(value), ..]) if call.arguments.len() > 1 => {
                let stored = program[call.arguments[1].1].ty;
                let layout = self.b.layout_behind(*pointer, stored);
                *value = self.places().relayout(*value, stored, Layout::PLAIN, layout);
            }
            _ => {}
        }
        let (result, set, number) = (self.b.ty_in(ty, layout), call.set, call.number);
        let value = match u16::try_from(number) {
            _ if !set.is_empty() => self.b.ext_inst(set, number, result, &operands),
            _ if op == Some(Op::Variable)
                && let Some(variable) = self.spelled_variable(result, &operands) =>
            {
                variable
            }
            Ok(opcode) => self.b.verbatim(opcode, result, &operands),
            Err(_) => self.b.fail(ty, Code::InlineSpirv, format!("the opcode {number} does not fit in 16 bits")),
        };
        self.b.inline_uses.push((InlineUse::Instruction(call.declared), span));
        let notes = self.b.notes(call.attributes);
        self.b.annotate(value, notes);
        for (copy, place) in copies {
            let new = self.b.load(copy);
            self.places().store(&place, new);
        }
        if op.is_some_and(rspirv::grammar::reflect::is_abort) {
            self.b.jump(Jump::Halt, &[]);
        }
        self.places().relayout(value, ty, layout, Layout::PLAIN)
    }

    fn push_operand(
        &mut self,
        call: &InlineCall,
        mark: Option<Inline>,
        argument: ExprId,
        operands: &mut Vec<Operand>,
        copies: &mut Vec<(Value, Place)>,
    ) {
        let (program, ty) = (self.program, self.program[argument].ty);
        let operand = match (mark, program[argument].kind) {
            _ if let Some(text) = self.b.string(argument) => {
                let text = self.b.intern_string(text);
                if mark == Some(Inline::Literal) { Operand::Text(text) } else { Operand::String(text) }
            }
            _ if ty == TypeId::STRING => {
                let message = "this string must be known here, and a parameter's is not";
                self.b.diagnostics.error(Code::NotConstant, program[argument].span, message);
                return;
            }
            (Some(Inline::Literal), _) => return operands.extend(self.b.literal_words(argument)),
            (Some(Inline::Type), _) => Operand::Type(ir::Type::VOID),
            (Some(Inline::Constant), ExprKind::Builtin { arguments, .. }) => {
                let constant = self.value(program[arguments][0]);
                self.b.inline_constant(constant, ty).into()
            }
            (Some(Inline::Pointer), _) => self.reference(argument, call, &mut Vec::new()).into(),
            (Some(Inline::Target), _) => self.reference(argument, call, copies).into(),
            (Some(Inline::Elements), _) => {
                let block = self.buffer(argument);
                self.b.access_part(block, 0).into()
            }
            _ if let Type::Function(function) = program.ty(ty) => {
                self.discard(argument);
                Operand::Function(self.function_operand(function, program[argument].span))
            }
            _ => {
                let value = self.value(argument);
                self.places().without_counter(value, ty).into()
            }
        };
        operands.push(operand);
    }

    /// Fills in the operands that are types. Each describes the memory that the instruction's pointer points to.
    fn lay_out_types(&mut self, call: &InlineCall, operands: &mut [Operand], result: TypeId) {
        let types = call.arguments.iter().filter(|(mark, _)| *mark == Some(Inline::Type));
        for &(_, witness) in types {
            let result = self.b.ty(result);
            let values = operands.iter().filter_map(|operand| Some(self.b.type_of(operand.value()?)));
            let storage = values.chain([result]).find_map(|ty| self.b.storage_behind(ty));
            let layout = storage.map_or(Layout::PLAIN, |storage| self.b.layout_in(storage));
            if let Some(slot) = operands.iter_mut().find(|operand| **operand == Operand::Type(ir::Type::VOID)) {
                *slot = Operand::Type(self.b.operand_type(self.program[witness].ty, layout));
            }
        }
    }

    /// A function that stays one, for an instruction to call with values.
    fn function_operand(&mut self, id: FunctionId, span: Span) -> ir::FunctionId {
        let (program, mut arguments) = (self.program, Arguments::default());
        for &parameter in &program[program[id].parameters] {
            let ty = program[parameter].declared.ty;
            let is_resource = self.b.traits(ty, Layout::PLAIN).intersects(Traits::RESOURCE | Traits::RAY_QUERY);
            if is_resource || ty == TypeId::STRING || is_reference(program, parameter) {
                let name = self.interner.resolve(program[parameter].declared.name);
                let message = format!("a function that is an operand takes only plain values, which `{name}` is not");
                self.b.diagnostics.error(Code::InlineSpirv, span, message);
            }
            arguments.push(Passing::Value, None, None);
        }
        let function = self.functions.instance(self.b, id, &arguments);
        self.b.functions[function].is_operand = true;
        function
    }

    /// The pointer to an argument. What has no pointer gets a copy, to be written back.
    fn reference(&mut self, argument: ExprId, call: &InlineCall, copies: &mut Vec<(Value, Place)>) -> Value {
        let (place, op) = (self.place(argument), call.op());
        // Only atomic operations take the pointer to a texel, and one that the grammar lacks may be such.
        let takes_texel = op.map_or(call.set.is_empty(), is_atomic) && place.ty.component().is_some();
        if let Some(texel) = place.texel().filter(|_| takes_texel) {
            return self.places().texel_pointer(texel, place.ty);
        }
        let pointer = self.places().pointer(&place).unwrap_or_else(|| {
            // A pointer that the instruction gives would lead to the copy, and writes through it would be lost.
            if matches!(op, Some(Op::AccessChain | Op::InBoundsAccessChain)) && !matches!(place.root, Root::Value(_)) {
                let message =
                    "this has no address: it is a swizzle, a bit-field, a texel or a row that lies in columns";
                self.b.diagnostics.error(Code::InlineSpirv, self.program[argument].span, message);
            }
            let value = self.places().load(&place);
            copies.push_mut((self.b.spill(value), place)).0
        });
        if op.is_some_and(is_atomic) && self.b.is_private(pointer) {
            let message = "an atomic instruction needs `groupshared` memory, a buffer's element or a whole texel";
            self.b.diagnostics.error(Code::InlineSpirv, self.program[argument].span, message);
        }
        pointer
    }

    /// The variable that an `OpVariable` of type `pointer` declares, in the place that SPIR-V has for it.
    fn spelled_variable(&mut self, pointer: ir::Type, operands: &[Operand]) -> Option<Value> {
        let (storage, pointee) = self.b.as_pointer(pointer)?;
        let initializer = operands.get(1).and_then(|initializer| initializer.value());
        if operands.first() != Some(&Operand::Literal(storage.0)) {
            return None;
        }
        if storage == StorageClass::Function {
            let variable = self.b.variable(pointee);
            initializer.into_iter().for_each(|value| self.b.store(variable, value));
            return Some(variable);
        }
        let span = self.b.span;
        let global = self.b.add_global("", storage, pointee, span);
        self.b.globals[global].initializer = initializer;
        Some(global.into())
    }
}
