//! What a loop carries from one iteration to the next.

use rustc_hash::FxHashMap;

use super::{Emitter, Values};
use crate::ir::{Flags, InstId, Operand, Type, Value};
use crate::opt::walk::resources::{self, Forms};
use crate::opt::walk::variables::VariableId;

/// Which parts of a variable a loop changes.
#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Same,
    Phi,
    Parts(Vec<Shape>),
    /// A resource, which is one of these but for its indices.
    Resource(Forms),
}

/// The shapes of the variables that a loop changes.
#[derive(Default)]
pub struct Shapes {
    pub list: Vec<(VariableId, Shape)>,
    rows: FxHashMap<VariableId, usize>,
}

impl Shapes {
    pub fn of(&mut self, id: VariableId) -> &mut Shape {
        let row = *self.rows.entry(id).or_insert_with(|| {
            self.list.push((id, Shape::Same));
            self.list.len() - 1
        });
        &mut self.list[row].1
    }
}

/// The phis at a loop's header, and the values that they start with.
#[derive(Default)]
pub(super) struct Header {
    pub params: Vec<InstId>,
    pub entry_args: Vec<Value>,
}

impl Header {
    fn carry(&mut self, code: &mut Emitter, value: Value) -> Value {
        self.entry_args.push(code.realize(value));
        Value::Inst(*self.params.push_mut(code.new_phi(code.type_of(value))))
    }
}

impl Shape {
    pub fn has_resource(&self) -> bool {
        match self {
            Shape::Parts(parts) => parts.iter().any(Shape::has_resource),
            other => matches!(other, Shape::Resource(_)),
        }
    }

    /// The shapes of the parts, or `None` if the whole has one.
    pub fn parts(&mut self, count: u32) -> Option<&mut [Shape]> {
        if let Shape::Same = self {
            *self = Shape::Parts(vec![Shape::Same; count as usize]);
        }
        if let Shape::Parts(parts) = self { Some(parts) } else { None }
    }

    /// Takes every scalar, vector and matrix in a `ty` to change.
    pub fn cover(&mut self, code: &mut Emitter, ty: Type) {
        if code.module.scalar_kind(ty).is_some() {
            *self = Shape::Phi;
        } else if let Some(count) = code.split_count(ty).filter(|_| !code.facts_of(ty).has_resource) {
            for (index, shape) in (0..).zip(self.parts(count).unwrap_or_default()) {
                shape.cover(code, code.module.part_type(ty, index));
            }
        }
    }

    /// The value at the loop's header of what is `entry` before it.
    pub(super) fn enter(&mut self, code: &mut Emitter, entry: Value, header: &mut Header) -> Value {
        match self {
            Shape::Same => entry,
            Shape::Phi => header.carry(code, entry),
            Shape::Resource(forms) => {
                forms.add(code, entry);
                let inputs = forms.inputs_for(code, entry);
                let phis: Values = inputs.into_iter().map(|input| header.carry(code, input)).collect();
                phis.iter().for_each(|&phi| code.add_flags(phi, Flags::PICKS_RESOURCE));
                forms.resource_from(code, &phis)
            }
            Shape::Parts(shapes) => {
                let mut parts = Vec::with_capacity(shapes.len());
                for (index, shape) in (0..).zip(shapes) {
                    let part = code.extract(entry, index);
                    parts.push(Operand::Value(shape.enter(code, part, header)));
                }
                code.aggregate(code.type_of(entry), &parts)
            }
        }
    }

    /// Covers the difference between two values, or with `is_blunt` all that could differ. Returns whether it grew.
    pub(super) fn widen(&mut self, code: &mut Emitter, header: Value, back: Value, is_blunt: bool) -> bool {
        let is_unchanged = header == back || code.module.is_undef(back);
        if matches!(self, Shape::Phi) || is_unchanged && (!is_blunt || resources::have_forms(code, &[header])) {
            return false;
        }
        if let Some(count) = code.split_count(code.type_of(header)) {
            let mut grew = false;
            for (index, shape) in (0..).zip(self.parts(count).unwrap_or_default()) {
                let (header, back) = (code.extract(header, index), code.extract(back, index));
                grew |= shape.widen(code, header, back, is_blunt);
            }
            return grew;
        }
        if let Shape::Resource(forms) = self {
            return forms.add(code, back);
        }
        *self = Shape::Phi;
        if resources::have_forms(code, &[header, back]) {
            let mut forms = Forms::default();
            forms.add(code, header);
            forms.add(code, back);
            *self = Shape::Resource(forms);
        }
        true
    }

    /// Appends the arguments that make the header's value `value`.
    pub(super) fn bind(&self, code: &mut Emitter, value: Value, args: &mut Values) {
        match self {
            Shape::Same => {}
            Shape::Phi => args.push(code.realize(value)),
            Shape::Resource(forms) => args.extend(forms.inputs_for(code, value)),
            Shape::Parts(shapes) => {
                for (index, shape) in (0..).zip(shapes).filter(|(_, shape)| !matches!(shape, Shape::Same)) {
                    let part = code.extract(value, index);
                    shape.bind(code, part, args);
                }
            }
        }
    }

    /// Drops the phis for which `is_needless` yields true, in a shape without resources. Returns whether any went.
    pub(super) fn narrow(&mut self, is_needless: &mut impl Iterator<Item = bool>) -> bool {
        match self {
            Shape::Phi if is_needless.next() == Some(true) => {
                *self = Shape::Same;
                true
            }
            Shape::Parts(parts) => {
                let any = parts.iter_mut().fold(false, |any, part| part.narrow(is_needless) | any);
                if parts.iter().all(|part| matches!(part, Shape::Same)) {
                    *self = Shape::Same;
                }
                any
            }
            _ => false,
        }
    }
}
