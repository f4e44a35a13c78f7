//! What an expression designates, and the parts of that.

use smallvec::SmallVec;

use super::Places;
use crate::interface::{BitField, Layout, MatrixForm, Member, NodeId, Rule};
use crate::ir::{Op, Qualities, Value};
use crate::lower::emitter::Stated;
use crate::lower::queries::stored_type;
use crate::lower::resources::Handle;
use crate::sema::{Object, Shape, Type, TypeId};

#[derive(Clone, Debug)]
pub(in crate::lower) struct Place {
    pub ty: TypeId,
    pub root: Root,
    /// Whether a declaration on the way here is `precise`.
    pub precise: bool,
    /// What those declarations say of a resource.
    pub qualities: Qualities,
    /// In bytes, that of the `vk::BufferPointer` through which it is reached. 0 if none is stated.
    pub base_alignment: u32,
}

impl Place {
    pub fn new(ty: TypeId, root: Root) -> Self {
        Self { ty, root, precise: false, qualities: Qualities::default(), base_alignment: 0 }
    }

    pub fn memory(ty: TypeId, pointer: Value, layout: Layout) -> Self {
        Self::new(ty, Root::Memory(pointer, layout))
    }

    pub fn value(ty: TypeId, value: Value) -> Self {
        Self::new(ty, Root::Value(value))
    }

    pub fn stating(self, stated: Stated) -> Self {
        let Stated { is_precise, resource } = self.stated().and(stated);
        Self { precise: is_precise, qualities: resource, ..self }
    }

    pub(super) fn stated(&self) -> Stated {
        Stated { is_precise: self.precise, resource: self.qualities }
    }

    pub fn texel(&self) -> Option<&Texel> {
        if let Root::Texel(texel) = &self.root { Some(texel) } else { None }
    }

    fn with(&self, ty: TypeId, root: Root) -> Self {
        Self { ty, root, ..*self }
    }

    fn part(self, ty: TypeId, step: Step) -> Self {
        let Self { precise, qualities, base_alignment, .. } = self;
        Self { ty, precise, qualities, base_alignment, root: Root::Part(Box::new(self), step) }
    }
}

#[derive(Clone, Debug)]
pub(in crate::lower) enum Root {
    /// Not in memory, and so not writable.
    Value(Value),
    Memory(Value, Layout),
    Texel(Texel),
    /// Some or all of a global's descriptors.
    Descriptors(Handle),
    /// Outputs that are written where they are named: a stream, or a mesh shader's array or one vertex of it.
    Stage(NodeId, Option<Value>),
    /// A part that has no pointer of its own.
    Part(Box<Place>, Step),
}

/// One texel of an image.
#[derive(Clone, Copy, Debug)]
pub(in crate::lower) struct Texel {
    /// The image's class. The texel's type is its `element`.
    pub object: Object,
    pub image: Value,
    pub coordinate: Value,
    /// The mip level, or the sample of a multisampled image.
    pub level: Option<Value>,
}

#[derive(Clone, Debug)]
pub(in crate::lower) enum Step {
    /// Scalars of a numeric type, counted along its rows.
    Components(SmallVec<[u8; 4]>),
    /// An element, row or component of a value's SPIR-V type.
    Index(Value),
    Bits(BitField),
}

impl Places<'_, '_> {
    pub fn field(&mut self, base: Place, index: u32) -> Place {
        let Type::Struct(id) = self.program.ty(base.ty) else { return base };
        let declared = self.program[id].fields[index as usize].declared;
        let ty = stored_type(self.program, &self.program[id].fields[index as usize]);
        let Member { slot, bits, .. } = self.b.layouts.of_struct(id, Rule::Plain).members[index as usize];
        let field = match base.root {
            Root::Value(value) => base.with(ty, Root::Value(self.b.extract(value, slot))),
            Root::Memory(pointer, layout) => {
                let layout = Layout::declared(layout.rule, declared.modifiers);
                base.with(ty, Root::Memory(self.b.access_part(pointer, slot), layout))
            }
            Root::Descriptors(handle) => {
                base.with(ty, Root::Descriptors(self.resources.member_descriptors(handle, id, index)))
            }
            Root::Stage(node, vertex) => return self.entry.stage_part(self.b, node, vertex, index),
            _ => base.part(ty, Step::Index(self.b.const_u32(slot))),
        };
        let field = field.stating(self.b.stated_by(&declared));
        match bits {
            Some(bits) => field.part(declared.ty, Step::Bits(bits)),
            None => field,
        }
    }

    /// An element, row or component, which has type `ty`.
    pub fn index(&mut self, base: Place, index: Value, ty: TypeId) -> Place {
        if let Some(scalar) = self.scalar_in_column(&base, index) {
            return base.with(ty, scalar);
        }
        if matches!(self.program.ty(base.ty), Type::SpecializedArray(..)) && !matches!(base.root, Root::Descriptors(_))
        {
            self.refuse_held_resources(ty);
        }
        let mut constant = self.b.as_u32(index);
        let mut index = index;
        if let Some((_, shape)) = base.ty.numeric().filter(|_| !base.ty.is_long_vector()) {
            let (count, length) = match shape {
                Shape::Matrix(rows, columns) => (rows, columns),
                _ => (shape.components() as u8, 1),
            };
            if count == 1 {
                constant = Some(0);
            }
            // Only dead code may hold an index that is out of range, but SPIR-V refuses it even there.
            if let Some(row) = constant.map(|row| row.min(u32::from(count) - 1) as u8) {
                if count == 1 || length == 1 || !self.has_rows(&base) {
                    return self.components(base, &(row * length..(row + 1) * length).collect::<Vec<_>>(), ty);
                }
                (constant, index) = (Some(row.into()), self.b.const_u32(row.into()));
            }
        }
        match base.root {
            Root::Memory(pointer, layout) if self.has_rows(&base) => {
                base.with(ty, Root::Memory(self.b.access(pointer, &[index]), layout))
            }
            Root::Value(value) => {
                let in_range = constant.filter(|&index| Some(index) < self.b.part_count(self.b.type_of(value)));
                let root = match in_range {
                    Some(index) => Root::Value(self.b.extract(value, index)),
                    None if self.b.lanes(self.b.type_of(value)) > 1 => {
                        let component = self.b.ty(ty);
                        Root::Value(self.b.op(Op::VectorExtractDynamic, component, &[value, index]))
                    }
                    None => {
                        let copy = self.b.spill(value);
                        Root::Memory(self.b.access(copy, &[index]), Layout::PLAIN)
                    }
                };
                base.with(ty, root)
            }
            Root::Descriptors(handle) => match self.resources.element_descriptors(self.b, handle, base.ty, index) {
                Some(handle) => base.with(ty, Root::Descriptors(handle)),
                None => {
                    let all = self.load(&base);
                    self.index(Place::value(base.ty, all), index, ty)
                }
            },
            Root::Stage(node, None) => self.entry.stage_place(self.b, node, index),
            Root::Stage(node, vertex) if constant.is_some() && self.entry.signature.has_parts(node) => {
                self.entry.stage_part(self.b, node, vertex, constant.unwrap_or_default())
            }
            _ => base.part(ty, Step::Index(index)),
        }
    }

    /// A row of a matrix that is held as columns has no pointer, but each of its scalars has one. Atomics need that,
    /// and so does a store that must leave the other scalars to other invocations.
    fn scalar_in_column(&mut self, row: &Place, column: Value) -> Option<Root> {
        let Root::Part(matrix, step) = &row.root else { return None };
        let (&Root::Memory(pointer, layout), Some((_, Shape::Matrix(_, columns)))) =
            (&matrix.root, matrix.ty.numeric())
        else {
            return None;
        };
        let index = match step {
            _ if self.has_rows(matrix) => return None,
            &Step::Index(index) => index,
            Step::Components(scalars) => {
                let index = scalars[0] / columns;
                let is_row = scalars.iter().copied().eq(index * columns..(index + 1) * columns);
                is_row.then(|| self.b.const_u32(index.into()))?
            }
            Step::Bits(..) => return None,
        };
        let column = self.b.as_u32(column).map_or(column, |at| self.b.const_u32(at.min(u32::from(columns) - 1)));
        Some(Root::Memory(self.b.access(pointer, &[column, index]), layout))
    }

    /// Whether the place's parts in SPIR-V are its elements or rows in HLSL.
    fn has_rows(&self, place: &Place) -> bool {
        match (self.program.ty(place.ty), &place.root) {
            (Type::Matrix(scalar, rows, columns), &Root::Memory(_, layout)) => {
                MatrixForm::of(scalar, rows, columns, layout) != MatrixForm::Columns
            }
            (_, root) => matches!(root, Root::Memory(..) | Root::Value(_)),
        }
    }

    pub fn components(&mut self, base: Place, components: &[u8], ty: TypeId) -> Place {
        let count = base.ty.numeric().map_or(1, |(_, shape)| shape.components());
        let is_whole = components.iter().map(|&component| u32::from(component)).eq(0..count);
        let is_flat = !matches!(base.ty.numeric(), Some((_, Shape::Matrix(..))));
        match (base.root.clone(), components) {
            (Root::Part(whole, Step::Components(outer)), _) => {
                let composed: SmallVec<[u8; 4]> = components.iter().map(|&at| outer[usize::from(at)]).collect();
                self.components(*whole, &composed, ty)
            }
            (root, _) if is_whole && is_flat => base.with(ty, root),
            (Root::Memory(pointer, layout), &[only]) => {
                base.with(ty, Root::Memory(self.component_pointer(pointer, base.ty, layout, only), layout))
            }
            _ => base.part(ty, Step::Components(components.into())),
        }
    }

    pub(super) fn component_pointer(&mut self, pointer: Value, ty: TypeId, layout: Layout, component: u8) -> Value {
        let path: SmallVec<[Value; 2]> =
            component_path(ty, layout, component).into_iter().map(|index| self.b.const_u32(index)).collect();
        self.b.access(pointer, &path)
    }

    /// The pointer to a place that has one. It points to the type in the place's layout.
    pub fn pointer(&mut self, place: &Place) -> Option<Value> {
        match place.root {
            Root::Memory(pointer, _) => Some(pointer),
            Root::Descriptors(handle) => {
                self.entry.note_access(place.ty);
                let pointer = self.resources.descriptor_pointer(self.b, handle, place.ty)?;
                Some(self.b.qualified(pointer, place.ty, place.qualities))
            }
            _ => None,
        }
    }

    /// An element of a structured buffer of type `buffer`, or a word of a byte-address buffer.
    pub fn element(&mut self, block: Value, buffer: TypeId, index: Value) -> Place {
        let zero = self.b.const_u32(0);
        let pointer = self.b.access(block, &[zero, index]);
        match self.program.ty(buffer) {
            Type::Object(object) if object.element != TypeId::VOID => {
                Place::memory(object.element, pointer, self.b.element_layout(object))
            }
            _ => Place::memory(TypeId::UINT, pointer, Layout::new(self.b.rules.storage)),
        }
    }
}

/// The indices that lead to one scalar of a numeric type.
pub(super) fn component_path(ty: TypeId, layout: Layout, component: u8) -> SmallVec<[u32; 2]> {
    let component = u32::from(component);
    match ty.numeric() {
        Some((scalar, Shape::Matrix(rows @ 2.., columns @ 2..))) => {
            let (row, column) = (component / u32::from(columns), component % u32::from(columns));
            let is_transposed = MatrixForm::of(scalar, rows, columns, layout) == MatrixForm::Columns;
            if is_transposed { [column, row].into() } else { [row, column].into() }
        }
        Some((_, shape)) if shape.components() > 1 => SmallVec::from_slice(&[component]),
        _ => SmallVec::new(),
    }
}
