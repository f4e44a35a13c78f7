//! Calls: inlined with their arguments lent or copied, or kept.

use smallvec::SmallVec;

use super::control::{Flow, Goal};
use super::identity::{CopyId, VariableKey};
use super::loans::{Held, Overlap, loan_behind, overlap};
use super::variables::variable_of;
use super::{Frame, Operands, UNSET, Values, Walker, few};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{
    BlockId, CallSite, Flags, Function, FunctionId, InlinedCall, InstId, Jump, NotesId, Op, Operand, StorageClass,
    Type, Value,
};

/// How the arguments of an inlined call reach the callee.
#[derive(Default)]
struct Passed {
    /// What each parameter is.
    values: Values,
    held: Held,
    /// The parameters for which a loan was opened.
    lent: SmallVec<[VariableKey; 2]>,
    /// Arguments, each with the copy to be written back to it.
    copies: Vec<(Value, Value)>,
}

impl Walker<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, call: InstId, callee: FunctionId, args: &[Value]) -> Value {
        let (source, code) = (&self.naive.functions[callee.index()], &self.flow.code);
        let copy = self.lessons.copies.entered_by(self.frame.copy, call);
        // A real call works on copies of its arguments, which will not do for memory that others can watch.
        let is_shared = |&arg: &Value| {
            let storage = code.module.as_pointer(code.type_of(arg)).map(|(storage, _)| storage);
            !matches!(
                storage,
                None | Some(StorageClass::Function | StorageClass::Private | StorageClass::PhysicalStorageBuffer)
            )
        };
        if !source.is_defined() || code.facts.callable[callee.index()] && !args.iter().any(is_shared) {
            return self.keep_call(call, callee, copy, args);
        }
        let is_output = |&param: &InstId| source.insts[param].flags.contains(Flags::COPIED_OUT);
        if self.frame.held.is_empty() && !source.params.iter().any(is_output) {
            return self.inline(callee, copy, args, Held::new());
        }
        let scope = self.flow.variables.begin_scope();
        let mut passed = self.pass(call, source, copy, args);
        let held = std::mem::take(&mut passed.held);
        let result = self.inline(callee, copy, &passed.values, held);
        for &parameter in passed.lent.iter().rev() {
            match self.loans.close() {
                Overlap::None => {}
                overlap => self.lessons.copy_argument(parameter, overlap == Overlap::Sure),
            }
        }
        for (arg, copy) in passed.copies {
            if self.flow.is_open() {
                self.transfer(copy, arg);
            }
        }
        self.flow.variables.end_scope(scope);
        result
    }

    fn pass(&mut self, call: InstId, callee: &Function, copy: CopyId, args: &[Value]) -> Passed {
        let caller = self.frame.source;
        let mut passed = Passed { values: few(args.iter().copied()), ..Passed::default() };
        let is_output = |at: usize| callee.insts[callee.params[at]].flags.contains(Flags::COPIED_OUT);
        for (at, (&param, naive)) in callee.params.iter().zip(caller.values_of(call)).enumerate() {
            let (code, arg, key) = (&mut self.flow.code, args[at], VariableKey::Local(copy, param));
            let Some((_, pointee)) = code.module.as_pointer(code.type_of(arg)) else { continue };
            let mut loan = loan_behind(caller, &self.frame.held, naive);
            if is_output(at) && code.facts_of(pointee).is_copyable() {
                if let Some(is_sure) = self.lessons.must_copy(key) {
                    self.loans.watch_copy(code, arg, loan);
                    passed.values[at] = self.copy_in(arg, key, is_sure);
                    passed.copies.push((arg, passed.values[at]));
                    continue;
                }
                let code = &self.flow.code;
                let with = |other: usize| if other == at { Overlap::None } else { overlap(code, arg, args[other]) };
                // A callee can reach its caller's local only through its parameters.
                if !self.is_local(arg) || (0..args.len()).any(|other| with(other) != Overlap::None) {
                    let with_outputs = (0..args.len()).filter(|&other| is_output(other)).map(with).max();
                    loan = Some(self.loans.open(arg, loan, with_outputs.unwrap_or(Overlap::None)));
                    passed.lent.push(key);
                }
            }
            passed.held.extend(loan.map(|loan| (param, loan)));
        }
        passed
    }

    fn is_local(&self, pointer: Value) -> bool {
        let code = &self.flow.code;
        match variable_of(code, pointer) {
            Some((id, _)) => matches!(self.flow.variables[id].key, VariableKey::Local(..)),
            // The cell of a static is a real local variable too, but its pointers start at the promoted one.
            None => matches!(code.module.as_pointer(code.type_of(pointer)), Some((StorageClass::Function, _))),
        }
    }

    /// The pointer to a new variable that holds what `arg` points to.
    fn copy_in(&mut self, arg: Value, key: VariableKey, is_sure: bool) -> Value {
        let Flow { code, variables, .. } = &mut self.flow;
        if is_sure {
            let message = "this call reaches an `out` argument by another way too, and works on a copy of it";
            let warning = Diagnostic::warning(Code::DxcDifference, code.span, message)
                .note("HLSL copies the argument in, and back on return; DXC's SPIR-V passes the variable itself")
                .help("pass a local variable, and assign it after the call");
            self.lessons.tell(warning);
        }
        let ty = code.module.without_layout(code.module.pointee(code.type_of(arg)));
        let copy = variables.declare(code, self.lessons, key, ty);
        self.transfer(arg, copy);
        copy
    }

    /// Copies what `from` points to. Either pointer may be a choice.
    fn transfer(&mut self, from: Value, to: Value) {
        let code = &self.flow.code;
        let (load, store) =
            (code.inst(Op::Load, code.module.pointee(code.type_of(from))), code.inst(Op::Store, Type::VOID));
        let value = self.apply(&load, &mut [from.into()]);
        self.apply(&store, &mut [to.into(), value.into()]);
    }

    fn inline(&mut self, callee: FunctionId, copy: CopyId, args: &[Value], held: Held) -> Value {
        let source = &self.naive.functions[callee.index()];
        let (base, span, origin) = (self.values.len(), self.flow.code.span, self.flow.code.origin);
        let scopes = self.naive.scopes(callee);
        self.flow.code.origin = self.note_call(callee, true);
        let caller = std::mem::replace(&mut self.frame, Frame { source, id: callee, scopes, base, copy, held });
        self.flow.code.budget.spend(source.insts.len() / 16);
        self.values.resize(base + source.insts.len(), UNSET);
        for (&param, &arg) in source.params.iter().zip(args) {
            self.define(param, arg);
            self.flow.code.span = source.span;
            self.describe(Value::Inst(param), arg);
        }
        let body = &source.blocks[BlockId::BODY];
        // With one block there is only one way out, which needs no target.
        let mark = (source.blocks.len() == 1 && body.jump == Jump::Return).then(|| self.flow.variables.mark());
        let mut result = None;
        if mark.is_some() {
            self.walk_nodes(BlockId::BODY, body.nodes.len());
            result = body.args.first().filter(|_| self.flow.is_open()).map(|&value| self.translate(value));
        } else {
            self.flow.begin_region(Goal::Return);
            self.walk_block(BlockId::BODY);
        }
        let Flow { code, variables, .. } = &mut self.flow;
        args.iter().filter(|_| code.settings.debug).for_each(|&arg| variables.stop_describing(code, arg));
        (self.frame, code.span, code.origin) = (caller, span, origin);
        match mark {
            Some(mark) => {
                variables.forget_since(mark);
                variables.release(mark);
            }
            None => result = self.flow.end_region().first().copied(),
        }
        self.values.truncate(base);
        result.unwrap_or_else(|| self.flow.code.module.undef(source.return_type))
    }

    /// A real call. What its pointers point to is copied in and out.
    fn keep_call(&mut self, call: InstId, callee: FunctionId, copy: CopyId, args: &[Value]) -> Value {
        let (caller, source) = (self.frame.source, &self.naive.functions[callee.index()]);
        let mut operands = Operands::from_elem(Operand::Function(callee), 1);
        let mut copies = Vec::new();
        self.names_function = true;
        for ((&param, &arg), naive) in source.params.iter().zip(args).zip(caller.values_of(call)) {
            let (ty, Flow { code, variables, .. }) = (source.insts[param].ty, &mut self.flow);
            let passed = match code.module.as_pointer(ty) {
                Some((StorageClass::Function, pointee)) => {
                    self.loans.watch_copy(code, arg, loan_behind(caller, &self.frame.held, naive));
                    let cell = variables.cell(code, VariableKey::Local(copy, param), &[], pointee, NotesId::NONE);
                    self.transfer(arg, cell);
                    copies.push((arg, cell));
                    cell
                }
                _ => code.convert(arg, ty),
            };
            operands.push(self.places().realize(passed).into());
        }
        if self.loans.are_open() {
            self.watch_call(callee);
        }
        let code = &mut self.flow.code;
        let result = code.emit(&code.inst(Op::FunctionCall, source.return_type), &operands);
        copies.into_iter().for_each(|(arg, cell)| self.transfer(cell, arg));
        result
    }

    /// Tells the loans that a function may run which is not inlined.
    pub(super) fn watch_call(&mut self, callee: FunctionId) {
        let named: Vec<_> = self.flow.code.facts.globals_of(callee).map(|id| self.translate(id.into())).collect();
        self.loans.watch_call(&self.flow.code, &named);
    }

    /// Adds a copy of `callee` to the debug information, and returns its index.
    pub(super) fn note_call(&mut self, callee: FunctionId, is_inlined: bool) -> u32 {
        let code = &mut self.flow.code;
        if !code.settings.debug {
            return 0;
        }
        let site = is_inlined.then_some(CallSite { caller: code.origin, span: code.span });
        code.module.debug.calls.push(InlinedCall { callee, site });
        code.module.debug.calls.len() as u32 - 1
    }
}
