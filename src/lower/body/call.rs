//! Calls: how each argument gets to the callee, and back.

use smallvec::SmallVec;

use super::Body;
use crate::interface::{Layout, NodeId};
use crate::ir::{self, Value};
use crate::lower::emitter::Traits;
use crate::lower::functions::{Arguments, Passing};
use crate::lower::places::{Place, Root};
use crate::lower::queries::{is_reference, may_overlap, root_variable};
use crate::sema::{AttributeKind, ExprId, ExprKind, FunctionId, Type, TypeId, VariableId};
use crate::syntax::ast::Modifiers;

/// A temporary that a callee writes, and the argument that then gets its value.
struct CopyBack {
    copy: Place,
    place: Place,
}

impl Body<'_, '_> {
    pub(super) fn call(&mut self, id: FunctionId, expressions: &[ExprId], ty: TypeId) -> Value {
        let (program, function) = (self.program, &self.program[id]);
        if let Some(result) = self.call_inline_spirv(function, expressions, ty) {
            return result;
        }
        let mut arguments = Arguments::default();
        let (object, rest) = expressions.split_at(usize::from(function.has_this));
        let mut copies = SmallVec::<[CopyBack; 2]>::new();
        for &object in object {
            let (place, input) = (self.place(object), self.input_of(object));
            match place.root {
                Root::Memory(pointer, layout) => self.pass_pointer(&mut arguments, pointer, layout, input),
                Root::Descriptors(handle) if handle.is_static() => {
                    arguments.push(Passing::Descriptors(handle), None, None)
                }
                _ => {
                    let value = self.places().load(&place);
                    let copy = self.b.spill(value);
                    self.pass_pointer(&mut arguments, copy, Layout::PLAIN, input);
                    if function.changes_object && matches!(place.root, Root::Stage(..) | Root::Part(..)) {
                        copies.push(CopyBack { copy: Place::memory(place.ty, copy, Layout::PLAIN), place });
                    }
                }
            }
        }
        let mut copied = SmallVec::<[ExprId; 2]>::new();
        for (&parameter, &argument) in program[function.parameters].iter().zip(rest) {
            let declared = &program[parameter].declared;
            if !is_reference(self.program, parameter) {
                self.pass_in(&mut arguments, parameter, argument);
                continue;
            }
            let place = self.place(argument);
            match place.root {
                Root::Stage(node, None) => arguments.push(Passing::Stage(node), None, None),
                Root::Descriptors(handle) if handle.is_static() => {
                    arguments.push(Passing::Descriptors(handle), None, None)
                }
                // Copies are written back in order, so what overlaps an earlier one is a copy too.
                Root::Memory(pointer, layout)
                    if place.ty == declared.ty
                        && !self.needs_copy(id, argument, &place, pointer)
                        && !copied.iter().any(|&earlier| may_overlap(self.program, earlier, argument)) =>
                {
                    self.pass_pointer(&mut arguments, pointer, layout, self.input_of(argument));
                }
                _ => {
                    let lowered = self.b.ty(declared.ty);
                    let copy = self.b.variable(lowered);
                    // As when it is passed itself, a variable keeps what the callee does not write.
                    let is_kept = matches!(place.root, Root::Memory(pointer, _) if !self.is_output_variable(pointer));
                    if declared.modifiers.contains(Modifiers::IN) || is_kept {
                        let value = self.places().load(&place);
                        let value = self.places().convert(value, place.ty, declared.ty);
                        self.b.store(copy, value);
                    }
                    self.pass_pointer(&mut arguments, copy, Layout::PLAIN, None);
                    let is_writable = !matches!(place.root, Root::Value(_) | Root::Descriptors(_));
                    if declared.modifiers.contains(Modifiers::OUT) && is_writable {
                        copied.push(argument);
                        copies.push(CopyBack { copy: Place::memory(declared.ty, copy, Layout::PLAIN), place });
                    }
                }
            }
        }
        let result = self.functions.emit_call(self.b, id, &arguments);
        for CopyBack { copy, place } in copies {
            let value = self.places().load(&copy);
            let value = self.places().convert(value, copy.ty, place.ty);
            self.places().store(&place, value);
        }
        result
    }

    fn pass_in(&mut self, arguments: &mut Arguments, parameter: VariableId, argument: ExprId) {
        let declared = self.program[parameter].declared;
        if declared.ty == TypeId::STRING {
            return arguments.push(Passing::Nothing, None, None);
        }
        let traits = self.b.traits(declared.ty, Layout::PLAIN);
        // A parameter without a length takes an array with the one that it has.
        let is_unsized = matches!(self.program.ty(declared.ty), Type::UnsizedArray(_));
        let argument = match self.program[argument].kind {
            ExprKind::Convert(array) if is_unsized => array,
            _ => argument,
        };
        let value = if !traits.contains(Traits::RESOURCE) || root_variable(self.program, argument).is_none() {
            self.value(argument)
        } else {
            let place = self.place(argument);
            let is_alias = traits.contains(Traits::ARRAY)
                && !self.usage.is_written(parameter)
                && (place.ty == declared.ty || !self.resources.is_split(place.ty));
            match place.root {
                Root::Descriptors(handle) if is_alias && handle.is_static() => {
                    return arguments.push(Passing::Descriptors(handle), None, None);
                }
                Root::Stage(node, None) => return arguments.push(Passing::Stage(node), None, None),
                _ => self.places().load(&place),
            }
        };
        if is_unsized {
            if let Type::SpecializedArray(element, _) = self.program.ty(self.program[argument].ty) {
                self.places().refuse_held_resources(element);
            }
            let copy = self.b.spill(value);
            return self.pass_pointer(arguments, copy, Layout::PLAIN, self.input_of(argument));
        }
        arguments.push(Passing::Value, Some(value), self.input_of(argument));
    }

    fn pass_pointer(&self, arguments: &mut Arguments, pointer: Value, layout: Layout, input: Option<NodeId>) {
        arguments.push(Passing::Pointer(self.b.type_of(pointer), layout), Some(pointer), input);
    }

    /// Whether a variable of the parameter's own type must be copied here. Otherwise it is for the optimizer to see
    /// whether the callee could tell it from a copy.
    fn needs_copy(&mut self, callee: FunctionId, argument: ExprId, place: &Place, pointer: Value) -> bool {
        let stays_a_call = || self.program.attribute(self.program[callee].declared.attributes, AttributeKind::NoInline);
        match self.b.as_pointer(self.b.type_of(pointer)) {
            // A component that is lent drags its whole vector through the callee's branches.
            _ if matches!(self.program[argument].kind, ExprKind::Swizzle { .. }) && self.b.is_private(pointer) => true,
            Some((ir::StorageClass::Function, _)) | None => false,
            // A real call takes pointers to local variables only.
            Some((ir::StorageClass::Private, _)) => {
                stays_a_call().is_some()
                    && !self.b.traits(place.ty, Layout::PLAIN).intersects(Traits::RAY_QUERY | Traits::INLINE_SPIRV)
            }
            // The mark is on the store, since `precise` is not followed through buffers.
            Some(_) => place.precise,
        }
    }

    fn is_output_variable(&self, pointer: Value) -> bool {
        matches!(self.b.as_pointer(self.b.type_of(pointer)), Some((ir::StorageClass::Output, _)))
    }
}
