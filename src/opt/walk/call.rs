//! Entering functions.

use super::control::Goal;
use super::{Frame, Operands, UNSET, Walker, derive_key};
use crate::ir::{BlockId, FunctionId, GlobalId, InlinedCall, InstId, NotesId, Op, Operand, StorageClass, Value};

impl Walker<'_> {
    pub(super) fn walk_root(&mut self, root: FunctionId) {
        self.frame.origin = self.note_call(root, false);
        for (&param, own) in self.frame.source.params.iter().zip(self.out.params.clone()) {
            self.define(param, Value::Inst(own));
            self.describe_pointer(Value::Inst(param), Value::Inst(own));
        }
        for global in (0..self.module.globals.len() as u32).map(GlobalId) {
            let pointer =
                if self.facts.promotable[global.index()] { self.declare_static(global) } else { global.into() };
            self.globals.push(pointer);
        }
        self.walk_block(BlockId::BODY);
    }

    /// Adds a copy of `callee` to the debug information, and returns its index.
    fn note_call(&mut self, callee: FunctionId, is_inlined: bool) -> u32 {
        if !self.settings.debug {
            return 0;
        }
        let caller = is_inlined.then_some((self.frame.origin, self.span));
        self.module.debug.calls.push(InlinedCall { callee, caller });
        self.module.debug.calls.len() as u32 - 1
    }

    pub(super) fn call(&mut self, call: InstId, callee: FunctionId, args: &[Value]) -> Value {
        let source = &self.sources[callee.index()];
        // Others can watch shared memory, so a copy cannot stand in for it.
        let is_shared = |&arg: &Value| {
            let storage = self.module.as_pointer(self.type_of(arg)).map(|(storage, _)| storage);
            !matches!(
                storage,
                None | Some(StorageClass::Function | StorageClass::Private | StorageClass::PhysicalStorageBuffer)
            )
        };
        if !source.is_defined() || self.facts.callable[callee.index()] && !args.iter().any(is_shared) {
            return self.keep_call(call, callee, args);
        }
        let (base, span) = (self.values.len(), self.span);
        let (scopes, origin) = (self.facts.scopes(callee, source), self.note_call(callee, true));
        let frame = Frame { source, id: callee, scopes, base, key: derive_key(self.frame.key, call.0), origin };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.steps += source.insts.len() / 16;
        self.values.resize(base + source.insts.len(), UNSET);
        for (&param, &arg) in source.params.iter().zip(args) {
            self.define(param, arg);
            self.span = source.span;
            self.describe_pointer(Value::Inst(param), arg);
        }
        self.begin_region(Goal::Return);
        self.walk_block(BlockId::BODY);
        self.forget_descriptions(args);
        self.frame = caller;
        self.span = span;
        let results = self.end_region();
        self.values.truncate(base);
        results.first().copied().unwrap_or_else(|| self.module.undef(source.return_type))
    }

    /// A real call. What its pointers point to is copied in and out, as HLSL defines it.
    fn keep_call(&mut self, call: InstId, callee: FunctionId, args: &[Value]) -> Value {
        let source = &self.sources[callee.index()];
        let mut operands = Operands::from_elem(Operand::Function(callee), 1);
        let mut copies = Vec::new();
        for (&param, &arg) in source.params.iter().zip(args) {
            let ty = source.insts[param].ty;
            let passed = match self.module.as_pointer(ty) {
                Some((StorageClass::Function, pointee)) => {
                    let copy = self.cell(derive_key(derive_key(self.frame.key, call.0), param.0), pointee);
                    let value = self.load(arg, &[], NotesId::NONE);
                    self.store(copy, value, &[]);
                    copies.push((arg, copy));
                    copy
                }
                _ => self.convert(arg, ty),
            };
            operands.push(self.realize(passed).into());
        }
        let result = self.emit(self.inst(Op::FunctionCall, source.return_type), &operands);
        for (arg, copy) in copies {
            let value = self.load(copy, &[], NotesId::NONE);
            self.store(arg, value, &[]);
        }
        result
    }
}
