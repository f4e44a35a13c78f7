//! The SPIR-V type that holds each HLSL type.
//!
//! | HLSL | Held as |
//! |---|---|
//! | `float1`, `float1x1` | a scalar |
//! | `float1xN`, `floatNx1` | a vector |
//! | `floatRxC` | a matrix of R columns with C components, so that SPIR-V's columns are HLSL's rows |
//! | `intRxC`, `boolRxC` | an array of R rows |
//! | `vector<T, N>` beyond 4 | an array of scalars, each of which counts as a row |
//! | `bool` in a buffer or a stage variable | a `uint` |
//! | an unsigned enum in a buffer or a stage variable | an `int`, as in DXC |
//! | adjacent bit-fields | one integer member |
//! | a texture, sampler or acceleration structure | its handle |
//! | a buffer | the pointer to its block, paired in a struct with that to its counter if it can have one |
//! | a `dx::HitObject` | a struct of the hit object, and of whether it lacks a shader record |
//! | a patch | an array |
//! | a heap slot | its index |

use smallvec::SmallVec;

use super::Emitter;
use crate::diagnostic::Code;
use crate::interface::{self, Layout, MatrixForm, Rule, StructLayout, scalar_kind};
use crate::ir::{self, Decoration, StructType, spv};
use crate::limits;
use crate::lower::queries::{has_semantic, is_relaxed, matrix_decorations, stored_type};
use crate::sema::{Declared, Field, ObjectKind, Scalar, SpecializedId, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::Modifiers;

bitflags::bitflags! {
    /// What a type is, or has somewhere inside.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(in crate::lower) struct Traits: u16 {
        const ARRAY = 1;
        const RESOURCE = 1 << 1;
        const RAY_QUERY = 1 << 2;
        const INLINE_SPIRV = 1 << 3;
        /// A matrix or an enum whose parts differ between the layout in question and a plain value.
        const RESHAPED = 1 << 4;
        const POINTER = 1 << 5;
        /// A member that is declared `precise`.
        const PRECISE = 1 << 6;
        /// An array whose length depends on specialization constants.
        const SPECIALIZED = 1 << 7;
        const HIT_OBJECT = 1 << 8;
    }
}

impl Emitter<'_> {
    /// The type of a value.
    pub fn ty(&mut self, ty: TypeId) -> ir::Type {
        self.ty_in(ty, Layout::PLAIN)
    }

    /// The type in memory with this layout.
    pub fn ty_in(&mut self, ty: TypeId, layout: Layout) -> ir::Type {
        if let Type::Scalar(scalar) = self.program.ty(ty) {
            return self.stored_scalar(scalar, layout.rule);
        }
        if let Some(&known) = self.types.lowered.get(&(ty, layout)) {
            return known;
        }
        // A pointer or an inline type may lead on to another without end, which no limit on a single type prevents.
        if self.depth >= limits::LOWERING_DEPTH {
            let message = format!("types lead to each other deeper than the limit of {}", limits::LOWERING_DEPTH);
            self.error(Code::LimitExceeded, message);
            return self.b.tuple_type(&[]);
        }
        self.depth += 1;
        let lowered = self.make_type(ty, layout);
        self.depth -= 1;
        self.types.lowered.insert((ty, layout), lowered);
        lowered
    }

    pub(super) fn stored_scalar(&mut self, scalar: Scalar, rule: Rule) -> ir::Type {
        match scalar {
            Scalar::Bool if rule != Rule::Plain => ir::Type::U32,
            _ => self.b.scalar_type(scalar_kind(scalar), scalar.bits()),
        }
    }

    fn make_type(&mut self, ty: TypeId, layout: Layout) -> ir::Type {
        let rule = layout.rule;
        match self.program.ty(ty) {
            Type::Scalar(scalar) => self.stored_scalar(scalar, rule),
            Type::Enum(id) if rule != Rule::Plain && self.program[id].underlying == Scalar::U32 => ir::Type::I32,
            Type::Enum(id) => self.stored_scalar(self.program[id].underlying, rule),
            Type::Vector(scalar, count) => {
                let component = self.stored_scalar(scalar, rule);
                self.b.vector_type(component, count.into())
            }
            Type::LongVector(scalar, count) => {
                let component = self.stored_scalar(scalar, rule);
                self.b.array_type(component, count.into(), rule.has_offsets().then_some(scalar.bits() / 8))
            }
            Type::Matrix(scalar, rows, columns) => {
                let stride = rule.has_offsets().then(|| interface::matrix_stride(scalar, rows, columns, layout));
                let form = MatrixForm::of(scalar, rows, columns, layout);
                let (count, length) = match form {
                    MatrixForm::Vector => (1, rows * columns),
                    MatrixForm::Native | MatrixForm::Rows => (rows, columns),
                    MatrixForm::Columns => (columns, rows),
                    MatrixForm::Scalars => (rows * columns, 1),
                };
                let vector = self.ty_in(TypeId::vector(scalar, length), layout);
                match form {
                    MatrixForm::Vector => vector,
                    MatrixForm::Native => self.b.matrix_type(vector, count.into()),
                    _ => self.b.array_type(vector, count.into(), stride),
                }
            }
            Type::Array(element, _) | Type::SpecializedArray(element, _) | Type::UnsizedArray(element) => {
                let stride = rule.has_offsets().then(|| self.element_stride(element, layout));
                let element = self.ty_in(element, layout);
                match self.program.ty(ty) {
                    Type::Array(_, length) => self.b.array_type(element, length, stride),
                    Type::SpecializedArray(_, length) => self.specialized_array_type(element, length, stride),
                    _ => self.b.runtime_array_type(element, stride),
                }
            }
            Type::Struct(_) if layout.row_major => self.ty_in(ty, Layout::new(rule)),
            Type::Struct(id) => {
                // It is declared first, because a member may point to it.
                let declared = self.b.declare_struct();
                self.types.lowered.insert((ty, layout), declared);
                let (record, members) = (&self.program[id], self.layouts.of_struct(id, rule));
                let mut definition = self.struct_of(self.interner.resolve(record.name), &record.fields, &members, rule);
                definition.decorations = self.type_notes(declared, record.attributes);
                self.b.define_struct(declared, definition);
                declared
            }
            Type::Object(object) => self.object_type(object),
            Type::Spirv(id) => self.inline_type(id, layout),
            Type::ResultId(inner) => self.ty_in(inner, layout),
            Type::IntegralConstant(..) | Type::SpecializedConstant(_) | Type::LiteralOperand(_) => {
                self.b.tuple_type(&[])
            }
            Type::TextOperand(_) | Type::Function(_) => self.b.tuple_type(&[]),
            Type::Error | Type::Void | Type::String => ir::Type::VOID,
        }
    }

    pub fn specialized_array_type(
        &mut self,
        element: ir::Type,
        length: SpecializedId,
        stride: Option<u32>,
    ) -> ir::Type {
        let length = self.specialized(length);
        self.b.intern_type(ir::TypeKind::Array { element, length, stride })
    }

    /// The distance between the elements of an array in a buffer.
    pub(super) fn element_stride(&mut self, element: TypeId, layout: Layout) -> u32 {
        if self.traits(element, layout).contains(Traits::SPECIALIZED) {
            let name = interface::type_name(self.program, self.interner, element);
            let message =
                format!("the size of `{name}` depends on a specialization constant, so a buffer cannot repeat it");
            self.error(Code::InvalidLayout, message);
        }
        self.layouts.stride(element, layout)
    }

    pub fn struct_of(&mut self, name: &str, fields: &[Field], laid_out: &StructLayout, rule: Rule) -> StructType {
        for &(span, problem) in &laid_out.problems {
            self.diagnostics.error(Code::InvalidLayout, span, problem);
        }
        let mut members = Vec::with_capacity(fields.len());
        for (field, member) in fields.iter().zip(&laid_out.members) {
            if (member.slot as usize) < members.len() {
                continue;
            }
            let declared = &field.declared;
            let layout = Layout::declared(rule, declared.modifiers);
            let ty = self.ty_in(stored_type(self.program, field), layout);
            let mut decorations = SmallVec::new();
            if !declared.attributes.is_empty() {
                let written = self.type_notes(ty, declared.attributes);
                if rule.has_offsets() || !has_semantic(self.program, declared) {
                    decorations.extend(written);
                }
            }
            if rule.has_offsets() {
                if matches!(self.program.ty(declared.ty), Type::UnsizedArray(_)) && members.len() + 1 < fields.len() {
                    self.diagnostics.error(
                        Code::InvalidLayout,
                        declared.span,
                        "only a block's last member can be an array without a length",
                    );
                }
                if self.traits(declared.ty, layout).contains(Traits::SPECIALIZED)
                    && laid_out.members.iter().any(|other| other.offset > member.offset)
                {
                    let message = "the size of this member depends on a specialization constant, so it must lie last \
                                   in its buffer";
                    self.diagnostics.error(Code::InvalidLayout, declared.span, message);
                }
                if rule.pads_arrays() && self.program.array_element(declared.ty).is_long_vector() {
                    let message = "a constant buffer cannot hold a vector of more than 4 components";
                    self.diagnostics.error(Code::InvalidLayout, declared.span, message);
                }
                self.check_storable(declared.ty, declared.span, member.offset.saturating_add(member.size));
                let mut imply = |implied: Decoration| {
                    if decorations.iter().all(|written: &Decoration| written.kind != implied.kind) {
                        decorations.push(implied);
                    }
                };
                if let Some(of_matrix) = matrix_decorations(self.program, declared.ty, layout) {
                    of_matrix.into_iter().for_each(&mut imply);
                }
                imply(Decoration::new(spv::Decoration::Offset, &[member.offset]));
            }
            if is_relaxed(self.program, declared.ty) {
                decorations.push(Decoration::new(spv::Decoration::RelaxedPrecision, &[]));
            }
            let name = (!field.is_base).then(|| self.b.intern_string(self.interner.resolve(declared.name)));
            members.push(ir::Member { name, ty, decorations });
        }
        let definition = StructType { name: Some(self.b.intern_string(name)), members, decorations: Vec::new() };
        if self.options.debug.rich {
            self.describe_bit_fields(&definition, fields, laid_out);
        }
        definition
    }

    fn describe_bit_fields(&mut self, definition: &StructType, fields: &[Field], laid_out: &StructLayout) {
        let described = fields.iter().zip(&laid_out.members).filter_map(|(field, member)| {
            let (bits, slot) = (member.bits?, member.slot);
            let name = self.b.intern_string(self.interner.resolve(field.declared.name));
            Some(ir::SourceBitField { name, slot, first: bits.first.into(), width: bits.width.into() })
        });
        let described = described.collect();
        self.b.debug.note_bit_fields(definition, described);
    }

    /// Reports a buffer member that has no bytes of its own, or that ends at `end` beyond what SPIR-V can say.
    pub(super) fn check_storable(&mut self, ty: TypeId, span: Span, end: u32) {
        let problem = match self.program.ty(self.program.array_element(ty)) {
            Type::Spirv(id) if self.program[id].layout.is_none() => {
                "an opaque SPIR-V type has no size, so it cannot be in a buffer"
            }
            Type::Object(object) if object.kind == ObjectKind::HitObject => "a `HitObject` cannot be in a buffer",
            Type::Object(object) if object.kind != ObjectKind::BufferPointer => "a resource cannot be in a buffer",
            _ if end == u32::MAX => "this member does not fit in 4 GiB",
            _ => return,
        };
        self.diagnostics.error(Code::InvalidLayout, span, problem);
    }

    pub fn traits(&mut self, ty: TypeId, layout: Layout) -> Traits {
        match self.program.ty(ty) {
            Type::Matrix(scalar, rows, columns) => match MatrixForm::of(scalar, rows, columns, layout) {
                MatrixForm::Columns | MatrixForm::Scalars => Traits::RESHAPED,
                MatrixForm::Rows if scalar.is_float() => Traits::RESHAPED,
                _ => Traits::empty(),
            },
            Type::Array(element, _) | Type::UnsizedArray(element) => Traits::ARRAY | self.traits(element, layout),
            Type::SpecializedArray(element, _) => Traits::ARRAY | Traits::SPECIALIZED | self.traits(element, layout),
            Type::Struct(id) => {
                if let Some(&known) = self.types.traits.get(&(id, layout.rule)) {
                    return known;
                }
                let fields = self.program[id].fields.iter().map(|field| field.declared);
                let of_field = |field: Declared| {
                    let mut traits = self.traits(field.ty, Layout::declared(layout.rule, field.modifiers));
                    traits |=
                        if field.modifiers.contains(Modifiers::PRECISE) { Traits::PRECISE } else { Traits::empty() };
                    traits
                };
                let traits = fields.map(of_field).collect();
                self.types.traits.insert((id, layout.rule), traits);
                traits
            }
            Type::Object(object) => match object.kind {
                ObjectKind::RayQuery => Traits::RAY_QUERY,
                ObjectKind::HitObject => Traits::HIT_OBJECT,
                ObjectKind::InputPatch | ObjectKind::OutputPatch => Traits::ARRAY,
                ObjectKind::BufferPointer => Traits::POINTER,
                _ => Traits::RESOURCE,
            },
            Type::Spirv(_) => Traits::INLINE_SPIRV,
            Type::Enum(id) if layout.rule != Rule::Plain && self.program[id].underlying == Scalar::U32 => {
                Traits::RESHAPED
            }
            _ => Traits::empty(),
        }
    }
}
