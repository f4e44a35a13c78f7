//! HLSL's types with their layouts, as [`DataType`]s.

use super::{DataShape, DataType, Member, ScalarType, SpecializedSize};
use crate::interface::{self, Layout, Layouts, MatrixForm, Rule, Rules, StructLayout};
use crate::ir::ScalarKind;
use crate::limits;
use crate::options::Options;
use crate::sema::{AttributeKind, Field, ObjectKind, Program, Scalar, SpecializedId, Type, TypeId};
use crate::source::Interner;
use rustc_hash::FxHashMap;

pub(super) struct Describer<'a> {
    program: &'a Program,
    interner: &'a Interner,
    pub layouts: Layouts<'a>,
    /// Members described so far. Structs that each hold two of the one before spell out to exponentially many.
    members: usize,
    options: &'a Options,
    /// What pointers point to, in the order that they were met. One may lead back to itself, so they are described last.
    pointees: Vec<(TypeId, Layout)>,
    pointee_indices: FxHashMap<(TypeId, Layout), usize>,
}

pub(super) fn scalar_type(kind: ScalarKind, bits: u32) -> ScalarType {
    use ScalarType::*;
    let widths = match kind {
        ScalarKind::Bool => [Bool; 3],
        ScalarKind::Int => [I16, I32, I64],
        ScalarKind::Uint => [U16, U32, U64],
        ScalarKind::Float => [F16, F32, F64],
    };
    widths[(bits / 32).min(2) as usize]
}

fn stored(scalar: Scalar) -> ScalarType {
    scalar_type(interface::scalar_kind(scalar), scalar.bits())
}

impl<'a> Describer<'a> {
    pub fn new(program: &'a Program, interner: &'a Interner, options: &'a Options) -> Self {
        let (pointees, pointee_indices) = Default::default();
        Self { program, interner, layouts: Layouts::new(program), members: 0, options, pointees, pointee_indices }
    }

    /// Describes what the pointers that have been met point to.
    pub fn pointees(&mut self) -> Vec<DataType> {
        let mut described = Vec::new();
        while let Some(&(ty, layout)) = self.pointees.get(described.len()) {
            described.push(self.data(ty, layout));
        }
        described
    }

    pub fn is_past_limit(&self) -> bool {
        self.members > limits::REFLECTED_MEMBERS
    }

    pub fn data(&mut self, ty: TypeId, layout: Layout) -> DataType {
        let mut pointee = None;
        let shape = match self.program.ty(self.program.underlying(ty)) {
            Type::Scalar(scalar) => DataShape::Scalar { scalar: stored(scalar) },
            Type::Vector(scalar, count) => DataShape::Vector { scalar: stored(scalar), components: count.into() },
            Type::LongVector(scalar, count) => DataShape::Vector { scalar: stored(scalar), components: count.into() },
            Type::Matrix(scalar, rows, columns) => {
                let adjacent = if layout.row_major { columns } else { rows };
                let stride = match MatrixForm::of(scalar, rows, columns, layout) {
                    MatrixForm::Vector => u32::from(adjacent) * scalar.bits() / 8,
                    _ => interface::matrix_stride(scalar, rows, columns, layout),
                };
                let (rows, columns) = (rows.into(), columns.into());
                DataShape::Matrix { scalar: stored(scalar), rows, columns, row_major: layout.row_major, stride }
            }
            Type::Array(element, length) => self.array(element, Some(length), None, layout),
            Type::SpecializedArray(element, length) => {
                let length = self.size(length);
                self.array(element, Some(length.default), Some(length), layout)
            }
            Type::UnsizedArray(element) => self.array(element, None, None, layout),
            Type::Struct(id) => {
                let laid_out = self.layouts.of_struct(id, layout.rule);
                self.members(&self.program[id].fields, &laid_out, layout.rule)
            }
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => {
                let key = (object.element, Rules::new(self.options.layout).element_layout(object, self.options));
                pointee = Some(*self.pointee_indices.entry(key).or_insert_with(|| {
                    self.pointees.push(key);
                    self.pointees.len() - 1
                }));
                DataShape::Scalar { scalar: ScalarType::U64 }
            }
            _ => DataShape::Opaque,
        };
        let hlsl_type = interface::type_name(self.program, self.interner, ty);
        DataType { hlsl_type, size: self.layouts.extent(ty, layout).size, pointee, shape }
    }

    pub fn size(&self, id: SpecializedId) -> SpecializedSize {
        let program = self.program;
        let constant_ids = program[id].constants.iter().filter_map(|&constant| {
            program.integer(program.attribute(program[constant].declared.attributes, AttributeKind::ConstantId)?, 0)
        });
        SpecializedSize {
            expression: program.spell_specialized(self.interner, id),
            constant_ids: constant_ids.collect(),
            default: program[id].default as u32,
        }
    }

    fn array(
        &mut self,
        element: TypeId,
        length: Option<u32>,
        specialized: Option<SpecializedSize>,
        layout: Layout,
    ) -> DataShape {
        DataShape::Array {
            element: Box::new(self.data(element, layout)),
            length,
            specialized_length: specialized.map(Box::new),
            stride: self.layouts.stride(element, layout),
        }
    }

    /// What a structured or byte-address buffer holds.
    pub fn elements(&mut self, element: TypeId, layout: Layout) -> DataType {
        let hlsl_type = interface::type_name(self.program, self.interner, element) + "[]";
        DataType { hlsl_type, size: 0, pointee: None, shape: self.array(element, None, None, layout) }
    }

    pub fn members(&mut self, fields: &[Field], laid_out: &StructLayout, rule: Rule) -> DataShape {
        self.members += fields.len();
        let fields = if self.is_past_limit() { &[] } else { fields };
        let members = fields.iter().zip(&laid_out.members).map(|(field, member)| Member {
            name: if field.is_base { "" } else { self.interner.resolve(field.declared.name) }.into(),
            offset: member.offset,
            bits: member.bits.map(|bits| [bits.first.into(), bits.width.into()]),
            data: self.data(field.declared.ty, Layout::declared(rule, field.declared.modifiers)),
        });
        DataShape::Struct { members: members.collect() }
    }
}
