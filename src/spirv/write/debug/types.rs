//! Types as debuggers see them.

use super::scopes::IS_PUBLIC;
use super::{Id, Info, Writer};
use crate::ir::{Decoration, Operand, SourceBitField, StorageClass, StructType, Type, TypeKind, spv};
use crate::source::Span;

/// The encodings of basic types.
const BOOLEAN: u32 = 2;
const FLOAT: u32 = 3;
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;

/// The tags of composite types.
const CLASS: u32 = 0;
const STRUCTURE: u32 = 1;

/// A member as the source has it: all of one in the SPIR-V struct, or some of its bits.
struct SourceMember {
    slot: u32,
    bits: Option<SourceBitField>,
}

/// A part of a variable, with the indices that lead there in the debugger's types.
pub(super) struct DescribedPart {
    pub path: Vec<u32>,
    pub bits: Option<SourceBitField>,
}

impl Writer<'_> {
    /// A composite is placed at `span`, its first use, since the IR does not say where it was declared.
    pub(super) fn debug_type(&mut self, ty: Type, span: Span) -> Id {
        if let Some(&id) = self.debug.types.get(&ty) {
            return id;
        }
        let id = match self.module.kind(ty).clone() {
            TypeKind::Void => self.type_id(ty),
            TypeKind::Bool => self.basic_type("bool", 32, BOOLEAN),
            TypeKind::Int { width, signed: true } => self.basic_type("int", width, SIGNED),
            TypeKind::Int { width, signed: false } => self.basic_type("uint", width, UNSIGNED),
            TypeKind::Float { width } => self.basic_type("float", width, FLOAT),
            TypeKind::Vector { element, count } => {
                let operands = [self.debug_type(element, span), self.u32_id(count)];
                self.info(Info::DebugTypeVector, &operands)
            }
            TypeKind::Matrix { column, count } => {
                let by_columns = self.module.const_bool(true);
                let operands = [self.debug_type(column, span), self.u32_id(count), self.module_value_id(by_columns)];
                self.info(Info::DebugTypeMatrix, &operands)
            }
            TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => {
                let operands = [self.debug_type(element, span), self.u32_id(self.module.part_count(ty).unwrap_or(0))];
                self.info(Info::DebugTypeArray, &operands)
            }
            TypeKind::Struct(definition) => self.struct_type(ty, &definition, span),
            TypeKind::Pointer { storage: StorageClass::PhysicalStorageBuffer, .. } => {
                self.basic_type("uint", 64, UNSIGNED)
            }
            TypeKind::Pointer { pointee, .. } => self.debug_type(pointee, span),
            TypeKind::Image(_) | TypeKind::SampledImage { .. } => self.opaque_type("@image", span),
            TypeKind::Sampler => self.opaque_type("@sampler", span),
            TypeKind::AccelerationStructure | TypeKind::RayQuery | TypeKind::HitObject | TypeKind::Opaque { .. } => {
                self.opaque_type("@opaque", span)
            }
        };
        self.debug.types.insert(ty, id);
        id
    }

    fn basic_type(&mut self, family: &str, width: u32, encoding: u32) -> Id {
        let name = if width == 32 { family.to_owned() } else { format!("{family}{width}_t") };
        let operands = [self.text_id(&name), self.u32_id(width), self.u32_id(encoding), self.u32_id(0)];
        self.info(Info::DebugTypeBasic, &operands)
    }

    fn opaque_type(&mut self, name: &str, span: Span) -> Id {
        let (name, size) = (self.text_id(name), self.info(Info::DebugInfoNone, &[]));
        self.composite_type(name, CLASS, size, span, &[])
    }

    fn composite_type(&mut self, name: Id, tag: u32, size: Id, span: Span, members: &[Id]) -> Id {
        let [file, line, column] = self.place_ids(span);
        let head = [name, self.u32_id(tag), file, line, column, self.debug.unit, name, size, self.u32_id(IS_PUBLIC)];
        self.info(Info::DebugTypeComposite, &[&head, members].concat())
    }

    fn struct_type(&mut self, ty: Type, definition: &StructType, span: Span) -> Id {
        let [file, line, column] = self.place_ids(span);
        let mut members = Vec::new();
        let extents = self.member_bits(definition);
        for SourceMember { slot, bits } in self.source_members(definition) {
            let (member, (start, size)) = (&definition.members[slot as usize], extents[slot as usize]);
            let (offset, size) = bits.map_or((start, size), |field| (start.saturating_add(field.first), field.width));
            let name = bits
                .map(|field| field.name)
                .or(member.name)
                .map(|name| self.string_id(name))
                .unwrap_or_else(|| self.text_id(""));
            let [offset, size, flags] = [offset, size, IS_PUBLIC].map(|number| self.u32_id(number));
            let operands = [name, self.debug_type(member.ty, span), file, line, column, offset, size, flags];
            members.push(self.distinct_info(Info::DebugTypeMember, &operands));
        }
        let name = definition.name.map(|name| self.string_id(name)).unwrap_or_else(|| self.text_id(""));
        let size = self.u32_id(self.bits_of(ty));
        self.composite_type(name, STRUCTURE, size, span, &members)
    }

    fn source_members(&self, definition: &StructType) -> Vec<SourceMember> {
        let (mut fields, mut members) = (self.module.debug.bit_fields(definition).iter().peekable(), Vec::new());
        for slot in 0..definition.members.len() as u32 {
            if fields.peek().is_none_or(|field| field.slot != slot) {
                members.push(SourceMember { slot, bits: None });
            }
            while let Some(&field) = fields.next_if(|field| field.slot == slot) {
                members.push(SourceMember { slot, bits: Some(field) });
            }
        }
        members
    }

    /// What lies at `path` in a `ty`: one part, or each of the bit-fields in a word.
    pub(super) fn described_parts(&self, mut ty: Type, path: &[Operand]) -> Vec<DescribedPart> {
        let mut way = Vec::new();
        for index in path.iter().filter_map(|index| index.literal()) {
            let members = self.module.as_struct(ty).map_or_else(Vec::new, |definition| self.source_members(definition));
            let mut here = (0..).zip(members).filter(|(_, member)| member.slot == index).peekable();
            match here.peek() {
                Some((_, SourceMember { bits: Some(_), .. })) => {
                    return here
                        .map(|(at, member)| DescribedPart { path: [&way[..], &[at]].concat(), bits: member.bits })
                        .collect();
                }
                found => way.push(found.map_or(index, |&(at, _)| at)),
            }
            ty = self.module.part_type(ty, index);
        }
        vec![DescribedPart { path: way, bits: None }]
    }

    /// The offset and size of each member. Those without a layout follow each other closely.
    fn member_bits(&self, definition: &StructType) -> Vec<(u32, u32)> {
        let mut end = 0_u32;
        let place = |member: &crate::ir::Member| {
            let given = Decoration::find(&member.decorations, spv::Decoration::Offset);
            let (offset, size) = (given.map_or(end, |bytes| bytes.saturating_mul(8)), self.bits_of(member.ty));
            end = offset.saturating_add(size);
            (offset, size)
        };
        definition.members.iter().map(place).collect()
    }

    fn bits_of(&self, ty: Type) -> u32 {
        let count = self.module.part_count(ty).unwrap_or(0);
        match self.module.kind(ty) {
            TypeKind::Bool => 32,
            TypeKind::Struct(definition) => self
                .member_bits(definition)
                .iter()
                .map(|&(offset, size)| offset.saturating_add(size))
                .max()
                .unwrap_or(0),
            TypeKind::Array { stride: Some(stride), .. } => count.saturating_mul(*stride).saturating_mul(8),
            TypeKind::Vector { .. }
            | TypeKind::Matrix { .. }
            | TypeKind::Array { .. }
            | TypeKind::RuntimeArray { .. } => count.saturating_mul(self.bits_of(self.module.part_type(ty, 0))),
            _ => self.module.scalar_widths(ty),
        }
    }
}
