//! Arrays whose length the application decides. Their elements cannot be listed, so loops make them.

use super::Places;
use super::convert::Typed;
use super::place::Place;
use crate::diagnostic::Code;
use crate::interface::Layout;
use crate::ir::{self, Hint, Op, Value};
use crate::lower::emitter::Traits;
use crate::sema::{SpecializedId, Type, TypeId};

impl Places<'_, '_> {
    /// The array of type `ty` that has `element(index)` at each index.
    pub(super) fn tabulate(
        &mut self,
        ty: TypeId,
        length: SpecializedId,
        element: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let (ty, length, zero) = (self.b.ty(ty), self.b.specialized(length), self.b.const_u32(0));
        let (array, counter) = (self.b.variable(ty), self.b.spill(zero));
        let each = self.b.begin_loop(Hint::None);
        let index = self.b.load(counter);
        let is_inside = self.b.op(Op::ULessThan, ir::Type::BOOL, &[index, length]);
        self.b.exit_unless(is_inside, each);
        let (value, pointer) = (element(self, index), self.b.access(array, &[index]));
        self.b.store(pointer, value);
        let next = self.b.with_constant(Op::IAdd, index, 1);
        self.b.store(counter, next);
        self.b.end();
        self.b.load(array)
    }

    /// Reads from a buffer what is such an array, or ends with one.
    pub(super) fn load_specialized(&mut self, place: &Place) -> Value {
        match self.program.ty(place.ty) {
            Type::SpecializedArray(element, length) => self.tabulate(place.ty, length, |this, index| {
                let part = this.index(place.clone(), index, element);
                this.load(&part)
            }),
            Type::Struct(id) => {
                let mut fields = Vec::new();
                for index in 0..self.b.expandable(self.program[id].fields.len() as u32) {
                    let field = self.field(place.clone(), index);
                    fields.push(Typed { value: self.load(&field), ty: field.ty });
                }
                self.assemble(place.ty, &fields)
            }
            _ => self.refuse_copy(place.ty),
        }
    }

    /// The optimizer must take apart an array that holds resources, which it cannot do without the length.
    pub fn refuse_held_resources(&mut self, element: TypeId) {
        if self.b.traits(element, Layout::PLAIN).intersects(Traits::RESOURCE | Traits::RAY_QUERY | Traits::HIT_OBJECT) {
            let message = "only a global array of resources can have a specialization constant as its length";
            self.b.error(Code::Legalization, message);
        }
    }

    pub(super) fn refuse_copy(&mut self, ty: TypeId) -> Value {
        let message = "a specialization constant is the length of this array, so it cannot be copied here as a whole";
        self.b.fail(ty, Code::Legalization, message)
    }
}
