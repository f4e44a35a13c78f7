//! What a type is made of: its leaves, its depth and its size.

use super::*;

pub(super) type Leaves = smallvec::SmallVec<[TypeId; 4]>;

/// What is worked out once for each struct, so that no question about a type walks more than one level of it.
#[derive(Clone, Copy)]
pub(super) struct Composition {
    leaves: u64,
    /// The leaves and the empty structs, which take a walk over the type just as long.
    weight: u64,
    depth: u32,
    is_numeric: bool,
    /// Whether it is numeric but for its hit objects and the lengths of its specialized arrays.
    is_fillable: bool,
    has_bit_fields: bool,
    layout: Option<Extent>,
}

/// In bytes, as `sizeof` counts them.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    align: u64,
}

impl Default for Composition {
    fn default() -> Self {
        Self {
            leaves: 0,
            weight: 1,
            depth: 1,
            is_numeric: true,
            is_fillable: true,
            has_bit_fields: false,
            layout: Some(Extent { size: 0, align: 1 }),
        }
    }
}

impl Program {
    fn composition(&self, ty: TypeId) -> Composition {
        let leaf = |layout| Composition {
            leaves: 1,
            weight: 1,
            depth: 0,
            is_numeric: false,
            is_fillable: false,
            has_bit_fields: false,
            layout,
        };
        if let Some((scalar, shape)) = self.underlying(ty).numeric() {
            let (leaves, bytes) = (u64::from(shape.components()), u64::from(scalar.bits() / 8));
            return Composition {
                leaves,
                weight: leaves,
                is_numeric: true,
                is_fillable: true,
                ..leaf(Some(Extent { size: leaves * bytes, align: bytes }))
            };
        }
        match self.ty(ty) {
            Type::Array(element, length) => {
                let (inner, length) = (self.composition(element), u64::from(length));
                let repeat = |Extent { size, align }| Extent {
                    size: size.next_multiple_of(align).saturating_mul(length),
                    align,
                };
                let (leaves, layout) = (inner.leaves.saturating_mul(length), inner.layout.map(repeat));
                Composition {
                    leaves,
                    weight: inner.weight.saturating_mul(length),
                    depth: inner.depth + 1,
                    layout,
                    ..inner
                }
            }
            Type::UnsizedArray(element) => Composition { depth: self.composition(element).depth + 1, ..leaf(None) },
            Type::SpecializedArray(element, length) => {
                let Composition { weight, depth, is_fillable, .. } = self.composition(element);
                let weight = weight.saturating_mul(self[length].default);
                Composition { weight, depth: depth + 1, is_fillable, ..leaf(None) }
            }
            Type::Struct(class) => self[class].composition,
            Type::Spirv(id) => {
                leaf(self[id].layout.map(|it| Extent { size: it.size.into(), align: it.alignment.into() }))
            }
            Type::Object(Object { kind: ObjectKind::BufferPointer, .. }) => leaf(Some(Extent { size: 8, align: 8 })),
            Type::Object(Object { kind: ObjectKind::HitObject, .. }) => Composition { is_fillable: true, ..leaf(None) },
            Type::Error => Composition { is_numeric: true, ..leaf(Some(Extent { size: 4, align: 4 })) },
            _ => leaf(None),
        }
    }

    /// Sums up the fields of a class that has all of them.
    pub(super) fn complete_struct(&mut self, class: StructId) {
        let mut whole = Composition { weight: self[class].fields.is_empty().into(), ..Composition::default() };
        // The unit that bit-fields are filling.
        let (mut unit_size, mut free_bits) = (0, 0);
        for field in &self[class].fields {
            let part = self.composition(field.declared.ty);
            whole.leaves = whole.leaves.saturating_add(part.leaves);
            whole.weight = whole.weight.saturating_add(part.weight);
            whole.depth = whole.depth.max(part.depth + 1);
            whole.is_numeric &= part.is_numeric;
            whole.is_fillable &= part.is_fillable;
            whole.has_bit_fields |= part.has_bit_fields || field.bits.is_some();
            whole.layout = whole.layout.zip(part.layout).map(|(before, Extent { size, align })| {
                let bits = field.bits.map(u64::from);
                if let Some(bits) = bits.filter(|&bits| unit_size == size && bits <= free_bits) {
                    free_bits -= bits;
                    return before;
                }
                (unit_size, free_bits) = bits.map_or((0, 0), |bits| (size, (size * 8).saturating_sub(bits)));
                let end = before.size.next_multiple_of(align).saturating_add(size).min(1 << 62);
                Extent { size: end, align: before.align.max(align) }
            });
        }
        whole.layout = whole.layout.map(|Extent { size, align }| Extent { size: size.next_multiple_of(align), align });
        (self.structs[class].composition, self.structs[class].is_complete) = (whole, true);
    }

    /// Empties a struct that is past a limit, so that no walk over it takes long.
    pub(super) fn give_up_struct(&mut self, class: StructId) {
        self.structs[class].fields.iter_mut().for_each(|field| field.declared.ty = TypeId::ERROR);
        self.structs[class].composition = Composition::default();
    }

    /// How many arrays and structs lie inside each other in a type.
    pub(super) fn depth(&self, ty: TypeId) -> u32 {
        self.composition(ty).depth
    }

    /// How many scalars and objects a complete type holds.
    pub(super) fn leaf_count(&self, ty: TypeId) -> u64 {
        ty.numeric().map_or_else(|| self.composition(ty).leaves, |(_, shape)| shape.components().into())
    }

    /// How much of the limit on scalars a type takes. A struct that is empty or still incomplete counts as one.
    pub(super) fn weight(&self, ty: TypeId) -> u64 {
        self.composition(ty).weight
    }

    /// Whether a complete type holds nothing but numbers.
    pub(super) fn is_numeric_aggregate(&self, ty: TypeId) -> bool {
        ty.numeric().is_some() || self.composition(ty).is_numeric
    }

    /// Whether one number can be repeated to fill a complete type.
    pub(super) fn is_fillable(&self, ty: TypeId) -> bool {
        self.composition(ty).is_fillable
    }

    pub(super) fn has_bit_fields(&self, ty: TypeId) -> bool {
        ty.numeric().is_none() && self.composition(ty).has_bit_fields
    }

    /// The first scalar of a complete type if it is a bit-field, and the indices of the parts that lead to it.
    pub fn leading_bit_field(&self, mut ty: TypeId) -> Option<(Vec<u32>, &Field)> {
        let mut path = Vec::new();
        while self.has_bit_fields(ty) {
            let Type::Struct(class) = self.ty(ty) else {
                let Type::Array(element, _) = self.ty(ty) else { break };
                path.push(0);
                ty = element;
                continue;
            };
            let (index, field) = (0..).zip(&self[class].fields).find(|(_, it)| self.leaf_count(it.declared.ty) > 0)?;
            path.push(index);
            if field.bits.is_some() {
                return Some((path, field));
            }
            ty = field.declared.ty;
        }
        None
    }

    /// In bytes, with each scalar aligned to its own size. Opaque types have none.
    pub(super) fn size_of(&self, ty: TypeId) -> Option<u64> {
        self.composition(ty).layout.map(|extent| extent.size)
    }

    /// The scalars, enums and objects of a complete type, in order.
    pub(super) fn leaves(&self, ty: TypeId) -> Leaves {
        let mut leaves = Leaves::new();
        self.collect_leaves(ty, &mut leaves);
        leaves
    }

    fn collect_leaves(&self, ty: TypeId, leaves: &mut Leaves) {
        match (self.ty(ty), ty.numeric()) {
            (_, Some((scalar, shape))) => {
                leaves.extend(std::iter::repeat_n(TypeId::scalar(scalar), shape.components() as usize));
            }
            _ if self.leaf_count(ty) == 0 => {}
            (Type::Array(element, length), _) => (0..length).for_each(|_| self.collect_leaves(element, leaves)),
            (Type::Struct(class), _) => {
                self[class].fields.iter().for_each(|field| self.collect_leaves(field.declared.ty, leaves));
            }
            _ => leaves.push(ty),
        }
    }

    /// A field of a struct type.
    pub(super) fn field(&self, ty: TypeId, index: u32) -> &Field {
        let Type::Struct(class) = self.ty(ty) else { unreachable!("only structs have fields") };
        &self[class].fields[index as usize]
    }

    pub(super) fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Struct(_) | Type::Array(..) | Type::SpecializedArray(..))
    }

    /// Whether it is an enum, or a numeric type with one component.
    pub fn is_single(&self, ty: TypeId) -> bool {
        self.underlying(ty).numeric().is_some_and(|(_, shape)| shape.components() == 1)
    }

    /// Whether a cast can fill `to` from the leaves of `from`.
    pub(super) fn flattens_to(&self, from: TypeId, to: TypeId) -> bool {
        if !self.is_aggregate(from) && !self.is_aggregate(to) {
            return false;
        }
        let is_single = self.is_single(from);
        if is_single && self.is_fillable(to) {
            return true;
        }
        if self.is_numeric_aggregate(from) && self.is_numeric_aggregate(to) {
            return is_single || self.leaf_count(from) >= self.leaf_count(to);
        }
        self.leaf_count(from) >= self.leaf_count(to)
            && self.leaves(from).into_iter().zip(self.leaves(to)).all(|(from, to)| self.leaf_converts(from, to))
    }

    pub(super) fn leaf_converts(&self, from: TypeId, to: TypeId) -> bool {
        let is_slot = matches!(self.ty(from), Type::Object(Object { kind: ObjectKind::HeapSlot { .. }, .. }));
        from == to
            || (self.is_numeric_aggregate(from) && self.is_numeric_aggregate(to))
            || (is_slot && matches!(self.ty(to), Type::Object(_)))
    }
}
