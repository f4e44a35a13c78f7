//! Sizes, alignments, offsets and strides under each buffer layout rule. See `spec-notes/layout.md`.

use std::rc::Rc;

use rspirv::spirv::Decoration;
use rustc_hash::FxHashMap;

use crate::sema::{
    Annotation, AttributeKind, Declared, Field, Footprint, ObjectKind, Program, Scalar, Slot, StructId, Type, TypeId,
};
use crate::sorting::CompactSort;
use crate::source::Span;
use crate::syntax::ast::Modifiers;

/// Bytes in a constant register, and the alignment of aggregates in a uniform buffer.
const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// Values and variables that the host never sees: no offsets.
    Plain,
    /// Stage inputs and outputs: no offsets, but a `bool` is a `uint`.
    Stage,
    Std140,
    Std430,
    /// The default: as `Std140`, but a vector needs only its component's alignment unless it would cross a register.
    RelaxedStd140,
    RelaxedStd430,
    /// Direct3D's constant buffer packing.
    Direct3dConstants,
    /// The same offsets, for a buffer where a member starts in the last register of a `row_major` matrix. Vulkan counts
    /// that whole register to a matrix but not to an array, so here such matrices are arrays of their rows.
    Direct3dConstantsByRows,
    /// Everything aligned as its widest scalar, which is also Direct3D's structured buffer packing.
    Scalar,
}

impl Rule {
    pub fn has_offsets(self) -> bool {
        !matches!(self, Self::Plain | Self::Stage)
    }

    fn packs_registers(self) -> bool {
        matches!(self, Self::Direct3dConstants | Self::Direct3dConstantsByRows)
    }

    /// Whether each element of an array starts a register.
    pub fn pads_arrays(self) -> bool {
        matches!(self, Self::Std140 | Self::RelaxedStd140) || self.packs_registers()
    }

    fn is_relaxed(self) -> bool {
        matches!(self, Self::RelaxedStd140 | Self::RelaxedStd430) || self.packs_registers()
    }

    /// The least alignment of an array, matrix or struct.
    fn aggregate_alignment(self) -> u32 {
        if self.pads_arrays() { REGISTER } else { 1 }
    }
}

/// How one declaration lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub rule: Rule,
    /// In HLSL's sense, which is SPIR-V's `ColMajor`. It applies to a matrix or an array of them.
    pub row_major: bool,
}

impl Layout {
    pub const PLAIN: Self = Self::new(Rule::Plain);

    pub const fn new(rule: Rule) -> Self {
        Self { rule, row_major: false }
    }

    pub fn declared(rule: Rule, modifiers: Modifiers) -> Self {
        Self { rule, row_major: rule.has_offsets() && modifiers.contains(Modifiers::ROW_MAJOR) }
    }
}

/// In bytes. Sizes saturate, so that `u32::MAX` stands for one that is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub size: u32,
    pub alignment: u32,
}

impl Extent {
    fn stride(self, rule: Rule) -> u32 {
        round_up(self.size.max(1), self.alignment.max(rule.aggregate_alignment()))
    }
}

/// The SPIR-V type that holds an HLSL matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatrixForm {
    /// One row or one column: a vector, or a scalar for 1x1.
    Vector,
    /// An `OpTypeMatrix` whose columns are HLSL's rows.
    Native,
    /// An array of row vectors.
    Rows,
    /// An array of column vectors.
    Columns,
    /// One row or one column with a register for each component: an array of scalars.
    Scalars,
}

impl MatrixForm {
    pub fn of(scalar: Scalar, rows: u8, columns: u8, layout: Layout) -> Self {
        let (count, length) = packed_vectors(rows, columns, layout);
        if layout.rule.packs_registers() && length == 1 && count > 1 {
            Self::Scalars
        } else if rows == 1 || columns == 1 {
            Self::Vector
        } else if scalar.is_float() && !(layout.row_major && layout.rule == Rule::Direct3dConstantsByRows) {
            Self::Native
        } else if layout.row_major || !layout.rule.has_offsets() {
            Self::Rows
        } else {
            Self::Columns
        }
    }
}

/// How many vectors a matrix is packed as, and how long each is.
fn packed_vectors(rows: u8, columns: u8, layout: Layout) -> (u32, u32) {
    if layout.row_major { (rows.into(), columns.into()) } else { (columns.into(), rows.into()) }
}

/// Where a field lies in its struct.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    /// Its index in the SPIR-V struct. Bit-fields that share a word share this too.
    pub slot: u32,
    pub offset: u32,
    pub size: u32,
    pub bits: Option<BitField>,
}

/// Where a bit-field lies in its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BitField {
    pub first: u8,
    pub width: u8,
}

#[derive(Debug)]
pub(crate) struct StructLayout {
    /// One for each field.
    pub members: Vec<Member>,
    pub extent: Extent,
    /// What is wrong with the offsets that `packoffset`, `register(c#)` or `vk::offset` give.
    pub problems: Vec<(Span, &'static str)>,
    overhang: Overhang,
}

/// What Vulkan counts to a value beyond its size in Direct3D's constant packing: the rest of a last row's register.
#[derive(Clone, Copy, Debug, Default)]
struct Overhang {
    bytes: u32,
    /// Whether a member inside the value starts in the overhang of another.
    is_crowded: bool,
}

impl StructLayout {
    /// The rule for a buffer of these members, which were laid out by `rule`.
    pub fn rule_for_buffer(&self, rule: Rule) -> Rule {
        if self.overhang.is_crowded { Rule::Direct3dConstantsByRows } else { rule }
    }
}

/// Computes layouts, and remembers those of structs.
pub(crate) struct Layouts<'a> {
    program: &'a Program,
    structs: FxHashMap<(StructId, Rule), Rc<StructLayout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, structs: FxHashMap::default() }
    }

    pub fn extent(&mut self, ty: TypeId, layout: Layout) -> Extent {
        let rule = layout.rule;
        match self.program.ty(self.program.underlying(ty)) {
            Type::Scalar(scalar) => vector_extent(scalar, 1, rule),
            Type::Vector(scalar, count) => vector_extent(scalar, count.into(), rule),
            Type::LongVector(scalar, count) => vector_extent(scalar, count.into(), Rule::Scalar),
            Type::Matrix(scalar, rows, columns) => {
                if MatrixForm::of(scalar, rows, columns, layout) == MatrixForm::Vector {
                    return vector_extent(scalar, u32::from(rows * columns), rule);
                }
                let (count, length) = packed_vectors(rows, columns, layout);
                let vector = vector_extent(scalar, length, rule);
                let stride = matrix_stride(scalar, rows, columns, layout);
                let alignment = if rule == Rule::Scalar { vector.alignment } else { stride };
                let last = if rule.packs_registers() { vector.size } else { stride };
                Extent { size: stride * (count - 1) + last, alignment }
            }
            Type::Array(element, count) => self.array_extent(element, count, layout),
            // Nothing may lie after it, so its size only tells what the default takes.
            Type::SpecializedArray(element, count) => {
                self.array_extent(element, self.program[count].default as u32, layout)
            }
            Type::UnsizedArray(element) => {
                Extent { size: 0, alignment: self.extent(element, layout).alignment.max(rule.aggregate_alignment()) }
            }
            Type::Struct(id) => self.of_struct(id, rule).extent,
            Type::Object(object) if object.kind == ObjectKind::BufferPointer => Extent { size: 8, alignment: 8 },
            Type::Spirv(id) => {
                let Footprint { size, alignment } = self.program[id].layout.unwrap_or_default();
                Extent { size, alignment: alignment.max(1) }
            }
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    fn array_extent(&mut self, element: TypeId, count: u32, layout: Layout) -> Extent {
        let (extent, rule) = (self.extent(element, layout), layout.rule);
        let stride = extent.stride(rule);
        let last = if rule.packs_registers() && extent.size > 0 { extent.size } else { stride };
        let size = stride.saturating_mul(count.saturating_sub(1)).saturating_add(last);
        Extent { size, alignment: extent.alignment.max(rule.aggregate_alignment()) }
    }

    /// The distance between the elements of an array.
    pub fn stride(&mut self, element: TypeId, layout: Layout) -> u32 {
        self.extent(element, layout).stride(layout.rule)
    }

    pub fn of_struct(&mut self, id: StructId, rule: Rule) -> Rc<StructLayout> {
        if let Some(known) = self.structs.get(&(id, rule)) {
            return Rc::clone(known);
        }
        let layout = Rc::new(self.of_fields(&self.program[id].fields, rule, false));
        self.structs.insert((id, rule), Rc::clone(&layout));
        layout
    }

    /// Lays out a struct or a block. Only in `$Globals` does `register(c#)` count: those fields then come first.
    pub fn of_fields(&mut self, fields: &[Field], rule: Rule, is_globals: bool) -> StructLayout {
        let mut members = self.share_bit_fields(fields);
        let mut extent = Extent { size: 0, alignment: rule.aggregate_alignment() };
        if !rule.has_offsets() {
            return StructLayout { members, extent, problems: Vec::new(), overhang: Overhang::default() };
        }
        let fixed: Vec<_> = fields.iter().map(|field| self.fixed_offset(&field.declared, is_globals)).collect();
        let mut order: Vec<usize> = (0..fields.len()).collect();
        if is_globals {
            order.compact_sort_by_key(|&index| fixed[index].map_or(u32::MAX, |(offset, _)| offset));
        }
        let (mut end, mut problems) = (0, Vec::new());
        for &index in &order {
            if index > 0 && members[index].slot == members[index - 1].slot {
                members[index] = Member { bits: members[index].bits, ..members[index - 1] };
                continue;
            }
            let declared = &fields[index].declared;
            let layout = Layout::declared(rule, declared.modifiers);
            let field = self.extent(declared.ty, layout);
            let offset = fixed[index].map_or_else(|| self.place(declared.ty, layout, field, end), |(offset, _)| offset);
            if let Some((_, span)) = fixed[index].filter(|_| !self.may_start_at(declared.ty, layout, offset)) {
                problems.push((span, "this offset does not suit the member's alignment under the layout in use"));
            }
            (members[index].offset, members[index].size) = (offset, field.size);
            end = offset.saturating_add(field.size);
            extent = Extent { size: extent.size.max(end), alignment: extent.alignment.max(field.alignment) };
        }
        if !rule.packs_registers() {
            extent.size = round_up(extent.size, extent.alignment);
        }
        if fixed.iter().any(Option::is_some) {
            order.compact_sort_by_key(|&index| members[index].offset);
            for pair in order.windows(2) {
                let (before, after) = (members[pair[0]], members[pair[1]]);
                if before.slot != after.slot && after.offset < before.offset.saturating_add(before.size) {
                    let span = fixed[pair[1]].or(fixed[pair[0]]).map(|(_, span)| span);
                    problems.extend(span.map(|span| (span, "this offset makes the member overlap another")));
                }
            }
        }
        let mut overhang = Overhang::default();
        if rule == Rule::Direct3dConstants {
            let mut reach = 0;
            for &index in &order {
                let (member, declared) = (members[index], &fields[index].declared);
                let own = self.overhang(declared.ty, Layout::declared(rule, declared.modifiers));
                overhang.is_crowded |= own.is_crowded || overhang.bytes > 0 && member.offset < reach;
                (overhang.bytes, reach) =
                    (own.bytes, member.offset.saturating_add(member.size).saturating_add(own.bytes));
            }
        }
        StructLayout { members, extent, problems, overhang }
    }

    fn overhang(&mut self, ty: TypeId, layout: Layout) -> Overhang {
        match self.program.ty(self.program.array_element(ty)) {
            Type::Matrix(scalar, rows, columns)
                if layout.row_major && MatrixForm::of(scalar, rows, columns, layout) == MatrixForm::Native =>
            {
                let row = vector_extent(scalar, columns.into(), layout.rule).size;
                Overhang { bytes: matrix_stride(scalar, rows, columns, layout) - row, is_crowded: false }
            }
            Type::Struct(id) => self.of_struct(id, layout.rule).overhang,
            _ => Overhang::default(),
        }
    }

    /// Where a value's last scalar ends, which is its size without the padding after that.
    pub fn data_end(&mut self, ty: TypeId, layout: Layout) -> u32 {
        match self.program.ty(ty) {
            Type::Array(element, count) => {
                let last = self.stride(element, layout).saturating_mul(count.saturating_sub(1));
                last.saturating_add(self.data_end(element, layout))
            }
            Type::Struct(id) => {
                let laid_out = self.of_struct(id, layout.rule);
                let last =
                    self.program[id].fields.iter().zip(&laid_out.members).max_by_key(|(_, member)| member.offset);
                last.map_or(0, |(Field { declared, .. }, member)| {
                    let end = self.data_end(declared.ty, Layout::declared(layout.rule, declared.modifiers));
                    member.offset.saturating_add(end)
                })
            }
            Type::Matrix(scalar, rows @ 2.., columns @ 2..) => {
                let (count, length) = packed_vectors(rows, columns, layout);
                matrix_stride(scalar, rows, columns, layout) * (count - 1)
                    + vector_extent(scalar, length, layout.rule).size
            }
            _ => self.extent(ty, layout).size,
        }
    }

    /// Gives each field its slot. A bit-field joins the one before it if the types match and the word has room.
    fn share_bit_fields(&self, fields: &[Field]) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::with_capacity(fields.len());
        let word = |field: &Field| {
            let scalar = self.program.underlying(field.declared.ty).component();
            scalar.map_or((0, false), |scalar| (scalar.bits(), scalar.is_signed()))
        };
        for (index, field) in fields.iter().enumerate() {
            let slot = members.last().map_or(0, |last| last.slot + 1);
            members.push(match (members.last().and_then(|last| last.bits), field.bits) {
                (Some(BitField { first, width: taken }), Some(width))
                    if word(&fields[index - 1]) == word(field) && u32::from(first + taken + width) <= word(field).0 =>
                {
                    Member { slot: slot - 1, bits: Some(BitField { first: first + taken, width }), ..Member::default() }
                }
                (_, width) => {
                    Member { slot, bits: width.map(|width| BitField { first: 0, width }), ..Member::default() }
                }
            });
        }
        members
    }

    fn fixed_offset(&self, declared: &Declared, is_globals: bool) -> Option<(u32, Span)> {
        if let Some(attribute) = self.program.attribute(declared.attributes, AttributeKind::Offset) {
            return Some((self.program.integer(attribute, 0)?, attribute.span));
        }
        if let Some(attribute) = super::inline_decoration(self.program, declared, Decoration::Offset) {
            return Some((self.program.integer(attribute, 1)?, attribute.span));
        }
        self.program[declared.annotations].iter().find_map(|annotation| match *annotation {
            Annotation::PackOffset { offset, span } => Some((offset, span)),
            Annotation::Register { slot: Some(Slot { class: 'c', number: register }), span, .. } if is_globals => {
                Some((register.saturating_mul(REGISTER), span))
            }
            _ => None,
        })
    }

    /// Whether Vulkan allows a field at this offset, given the features that the layout needs anyway.
    fn may_start_at(&mut self, ty: TypeId, layout: Layout, offset: u32) -> bool {
        let rule = match layout.rule {
            Rule::Std140 => Rule::RelaxedStd140,
            Rule::Std430 => Rule::RelaxedStd430,
            rule if rule.packs_registers() => Rule::Scalar,
            other => other,
        };
        let layout = Layout { rule, ..layout };
        let extent = self.extent(ty, layout);
        self.place(ty, layout, extent, offset) == offset
    }

    /// The first offset from `end` on where a field may start.
    pub fn place(&self, ty: TypeId, layout: Layout, extent: Extent, end: u32) -> u32 {
        let component = match self.program.ty(ty) {
            Type::Vector(scalar, _) => Some(scalar),
            Type::Matrix(scalar, rows, columns) => {
                Some(scalar).filter(|_| MatrixForm::of(scalar, rows, columns, layout) == MatrixForm::Vector)
            }
            _ => None,
        };
        let Some(bytes) = component.filter(|_| layout.rule.is_relaxed()).map(|scalar| scalar.bits() / 8) else {
            return round_up(end, extent.alignment);
        };
        let offset = round_up(end, if bytes <= 4 { bytes } else { extent.alignment });
        if offset % REGISTER + extent.size > REGISTER { round_up(offset, REGISTER) } else { offset }
    }
}

/// The distance between the vectors that a matrix is packed as.
pub(crate) fn matrix_stride(scalar: Scalar, rows: u8, columns: u8, layout: Layout) -> u32 {
    let (_, length) = packed_vectors(rows, columns, layout);
    match layout.rule {
        Rule::Scalar => vector_extent(scalar, length, Rule::Scalar).size,
        rule => vector_extent(scalar, length, Rule::Std430).alignment.max(rule.aggregate_alignment()),
    }
}

fn vector_extent(scalar: Scalar, count: u32, rule: Rule) -> Extent {
    let bytes = scalar.bits() / 8;
    let aligned = if rule.packs_registers() || rule == Rule::Scalar { 1 } else { count.next_power_of_two() };
    Extent { size: bytes * count, alignment: bytes * aligned }
}

fn round_up(value: u32, alignment: u32) -> u32 {
    value.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
