//! What a declaration says of every value that passes through it: `precise`, `globallycoherent` and an image format.
//!
//! A value is marked wherever it is read from such a declaration. The optimizer follows the mark from there, back to the
//! arithmetic or to the descriptor, by whatever way the value has come.

use super::Emitter;
use super::types::Traits;
use crate::interface::{self, Layout, Rule};
use crate::ir::{self, Flags, Operand, Qualities, Value};
use crate::sema::{AttributeKind, Declared, Type, TypeId};
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::lower) struct Stated {
    pub is_precise: bool,
    pub resource: Qualities,
}

impl Stated {
    /// What holds for a part, of which `inner` is stated.
    pub fn and(self, inner: Stated) -> Stated {
        let resource = Qualities {
            is_coherent: self.resource.is_coherent || inner.resource.is_coherent,
            format: self.resource.format.or(inner.resource.format),
        };
        Stated { is_precise: self.is_precise || inner.is_precise, resource }
    }
}

impl Emitter<'_> {
    pub fn stated_by(&self, declared: &Declared) -> Stated {
        let format = self.program.attribute(declared.attributes, AttributeKind::ImageFormat);
        let name = format.and_then(|format| self.program.string(format, 0));
        let resource = Qualities {
            is_coherent: declared.modifiers.intersects(Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT),
            format: name.and_then(|name| interface::named_format(self.interner.resolve(name))),
        };
        Stated { is_precise: declared.modifiers.contains(Modifiers::PRECISE), resource }
    }

    /// A value of type `ty` with all its marks.
    #[inline]
    pub fn marked(&mut self, value: Value, ty: TypeId, stated: Stated) -> Value {
        self.mark_precise(value, ty, stated.is_precise);
        self.qualified(value, ty, stated.resource)
    }

    /// Marks a value as `precise`, or else those of its members that are declared so.
    #[inline]
    fn mark_precise(&mut self, value: Value, ty: TypeId, is_precise: bool) {
        if is_precise || ty.numeric().is_none() && self.traits(ty, Layout::PLAIN).contains(Traits::PRECISE) {
            self.mark_parts(value, ty, is_precise);
        }
    }

    fn mark_parts(&mut self, value: Value, ty: TypeId, is_precise: bool) {
        match self.program.ty(ty) {
            _ if matches!(value, Value::Const(_)) => {}
            Type::Struct(id) if !is_precise => {
                let layout = self.layouts.of_struct(id, Rule::Plain);
                for (field, member) in self.program[id].fields.iter().zip(&layout.members) {
                    let part = self.b.extract(value, member.slot);
                    self.mark_precise(part, field.declared.ty, field.declared.modifiers.contains(Modifiers::PRECISE));
                }
            }
            _ => _ = self.b.flagged(value, Flags::PRECISE),
        }
    }

    /// A resource, or an array of them, with `qualities`. Any other value stays as it is.
    #[inline]
    pub fn qualified(&mut self, value: Value, ty: TypeId, qualities: Qualities) -> Value {
        if qualities == Qualities::default() || interface::resource_of(self.program, ty).is_none() {
            return value;
        }
        let [coherence, format] = qualities.operands();
        self.b.emit(ir::Inst::QUALIFY, self.b.type_of(value), &[Operand::Value(value), coherence, format])
    }
}
