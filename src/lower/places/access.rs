//! Loads and stores.

use smallvec::SmallVec;

use super::Places;
use super::place::{Place, Root, Step, component_path};
use crate::diagnostic::Code;
use crate::interface::{self, Layout, Port};
use crate::ir::{self, Op, Value};
use crate::lower::emitter::Traits;
use crate::lower::queries::is_held_as_rows;
use crate::lower::resources::Handle;
use crate::sema::{Type, TypeId};

impl Places<'_, '_> {
    pub fn load(&mut self, place: &Place) -> Value {
        let value = self.load_unmarked(place);
        self.b.marked(value, place.ty, place.stated())
    }

    fn load_unmarked(&mut self, place: &Place) -> Value {
        match place.root {
            Root::Value(value) => value,
            Root::Memory(_, layout)
                if layout.rule.has_offsets() && self.b.traits(place.ty, layout).contains(Traits::SPECIALIZED) =>
            {
                self.load_specialized(place)
            }
            Root::Memory(pointer, layout) => {
                let stored = match self.stated_alignment(place, pointer) {
                    Some([mask, bytes]) => {
                        let ty = self.b.pointee(self.b.type_of(pointer));
                        self.b.emit(Op::Load, ty, &[pointer.into(), mask, bytes])
                    }
                    None => self.b.load(pointer),
                };
                self.relayout(stored, place.ty, layout, Layout::PLAIN)
            }
            Root::Texel(ref texel) => self.load_texel(texel),
            Root::Descriptors(handle) => self.load_descriptors(handle, place.ty),
            Root::Stage(node, None) if let Type::Array(_, count) = self.program.ty(place.ty) => {
                self.read_port(Port { node, vertices: Some(count), stream: None }, place.ty)
            }
            Root::Stage(_, None) => self.b.undefined(place.ty),
            Root::Stage(node, vertex) => self.read_stage(node, vertex),
            Root::Part(ref whole, ref step) => {
                let value = self.load(whole);
                match *step {
                    Step::Components(ref components) => self.pick(value, whole.ty, components, place.ty),
                    Step::Bits(field) => {
                        let bits = self.b.extract_bits(value, field);
                        self.convert(bits, whole.ty, place.ty)
                    }
                    Step::Index(index) if matches!(self.program.ty(whole.ty), Type::Struct(_)) => {
                        let slot = self.b.as_u32(index).unwrap_or_default();
                        self.b.extract(value, slot)
                    }
                    Step::Index(index) => {
                        let part = self.index(Place::value(whole.ty, value), index, place.ty);
                        self.load(&part)
                    }
                }
            }
        }
    }

    fn pick(&mut self, value: Value, from: TypeId, components: &[u8], ty: TypeId) -> Value {
        if !is_held_as_rows(from) {
            return self.b.swizzle(value, &components.iter().map(|&at| at.into()).collect::<SmallVec<[u32; 4]>>());
        }
        let mut scalars = SmallVec::<[Value; 4]>::new();
        for &component in components {
            let path = component_path(from, Layout::PLAIN, component);
            scalars.push(path.into_iter().fold(value, |value, index| self.b.extract(value, index)));
        }
        let ty = self.b.ty(ty);
        self.b.compose(ty, &scalars)
    }

    /// Writes a value of the place's type.
    pub fn store(&mut self, place: &Place, value: Value) {
        let value = self.b.marked(value, place.ty, place.stated());
        match place.root {
            Root::Memory(pointer, layout) => {
                let stored = self.relayout(value, place.ty, Layout::PLAIN, layout);
                match self.stated_alignment(place, pointer) {
                    Some([mask, bytes]) => {
                        _ = self.b.emit(Op::Store, ir::Type::VOID, &[pointer.into(), stored.into(), mask, bytes])
                    }
                    None => self.b.store(pointer, stored),
                }
            }
            Root::Texel(ref texel) => self.store_texel(texel, value),
            Root::Stage(node, None) => {
                let count = if let Type::Array(_, count) = self.program.ty(place.ty) { count } else { 0 };
                for index in 0..self.b.expandable(count) {
                    let (vertex, part) = (self.b.const_u32(index), self.b.extract(value, index));
                    self.write_stage(node, Some(vertex), part);
                }
            }
            Root::Stage(node, vertex) => self.write_stage(node, vertex, value),
            Root::Part(..) if let Some((output, steps)) = place.within_mesh_output() => {
                self.store_in_mesh_output(output, &steps, value)
            }
            Root::Part(ref whole, Step::Components(ref components)) => self.store_components(whole, components, value),
            Root::Part(ref whole, Step::Index(index)) => {
                let old = self.load(whole);
                let copy = self.b.spill(old);
                let part = self.b.access(copy, &[index]);
                self.b.store(part, value);
                let new = self.b.load(copy);
                self.store(whole, new);
            }
            Root::Part(ref word, Step::Bits(field)) => {
                let old = self.load(word);
                let new = self.b.insert_bits(old, value, field);
                self.store(word, new);
            }
            Root::Value(_) | Root::Descriptors(_) => self.b.error(Code::NotAssignable, "this cannot be written"),
        }
    }

    /// Memory that other invocations see is written a component at a time, so that the rest is left alone.
    fn store_components(&mut self, whole: &Place, components: &[u8], value: Value) {
        let Some((scalar, shape)) = whole.ty.numeric() else { return };
        let is_piecewise = match whole.root {
            Root::Memory(pointer, _) => is_held_as_rows(whole.ty) || !self.b.is_private(pointer),
            _ => false,
        };
        if !is_piecewise && !is_held_as_rows(whole.ty) && components.len() > 1 {
            let count = shape.components();
            let source = |lane: u32| components.iter().position(|&component| u32::from(component) == lane);
            let lanes: SmallVec<[u32; 4]> =
                (0..count).map(|lane| source(lane).map_or(lane, |at| count + at as u32)).collect();
            let old = if components.len() as u32 == count { self.b.undefined(whole.ty) } else { self.load(whole) };
            let new = self.b.shuffle(old, value, &lanes);
            return self.store(whole, new);
        }
        let mut copy = None;
        if !is_piecewise {
            let old = self.load(whole);
            copy = Some(Place::memory(whole.ty, self.b.spill(old), Layout::PLAIN));
        }
        for (at, &component) in components.iter().enumerate() {
            let part = if components.len() == 1 { value } else { self.b.extract(value, at as u32) };
            if let Root::Memory(pointer, layout) = copy.as_ref().unwrap_or(whole).root {
                let pointer = self.component_pointer(pointer, whole.ty, layout, component);
                self.store(&Place::memory(TypeId::scalar(scalar), pointer, layout), part);
            }
        }
        if let Some(copy) = copy {
            let new = self.load(&copy);
            self.store(whole, new);
        }
    }

    fn load_descriptors(&mut self, handle: Handle, ty: TypeId) -> Value {
        let whole = Place::new(ty, Root::Descriptors(handle));
        let parts: Vec<Place> = match self.program.ty(ty) {
            Type::Struct(id) => (0..self.b.expandable(self.program[id].fields.len() as u32))
                .map(|index| self.field(whole.clone(), index))
                .collect(),
            Type::Array(element, length) => (0..self.b.expandable(length))
                .map(|index| {
                    let index = self.b.const_u32(index);
                    self.index(whole.clone(), index, element)
                })
                .collect(),
            Type::SpecializedArray(..) => return self.refuse_copy(ty),
            Type::UnsizedArray(_) => {
                return self.b.fail(ty, Code::Legalization, "an unbounded array of resources cannot be copied");
            }
            kind => {
                self.entry.note_access(ty);
                let Some(pointer) = self.resources.descriptor_pointer(self.b, handle, ty) else {
                    return self.b.undefined(ty);
                };
                let Type::Object(object) = kind else { return self.b.load(pointer) };
                let counter = interface::has_counter(object.kind).then(|| self.resources.counter_of(self.b, handle));
                return self.resources.resource_value(self.b, object, pointer, counter);
            }
        };
        let parts: Vec<Value> = parts.iter().map(|part| self.load(part)).collect();
        let ty = self.b.ty(ty);
        self.b.op(Op::CompositeConstruct, ty, &parts)
    }

    pub fn without_counter(&mut self, value: Value, ty: TypeId) -> Value {
        match self.program.ty(ty) {
            Type::Object(object) if interface::has_counter(object.kind) => self.b.extract(value, 0),
            _ => value,
        }
    }
}
