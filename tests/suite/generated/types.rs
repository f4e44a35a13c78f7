//! The types of generated programs. A value of any type is a flat list of numbers, with matrices by rows.

use std::rc::Rc;

/// A sort of resource that holds words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Structured,
    Raw,
    Typed,
    Image,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Signed(u32),
    Unsigned(u32),
    /// Always a whole number within [`float_range`], so that no operation rounds.
    Float(u32),
    /// One of the [`HANDLES`] resources of its class.
    Handle(Class),
}

pub const UINT: Kind = Kind::Unsigned(32);
pub const BOOL: Type = Type::Vector(Kind::Bool, 1);
pub const WORD: Type = Type::Vector(UINT, 1);
/// Two resources of their own, and then an array of two.
pub const HANDLES: usize = 4;

pub fn float_range(width: u32) -> i128 {
    if width == 16 { 255 } else { 1000 }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar if it has one component.
    Vector(Kind, usize),
    Matrix(Kind, usize, usize),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    pub index: usize,
    pub origin: Origin,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Plain,
    /// The first field is the base class.
    Derived,
    /// An instance of a class template, with a `T` and an array of them.
    Instance,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub ty: Type,
    /// The width of a bit-field.
    pub bits: Option<u32>,
    /// The stated order of a matrix, or of an array of them.
    pub is_row_major: Option<bool>,
}

impl Field {
    pub fn plain(ty: Type) -> Self {
        Field { ty, bits: None, is_row_major: None }
    }
}

impl Type {
    /// The number of its fields, elements, rows or components. A scalar has none.
    pub fn part_count(&self) -> usize {
        match *self {
            Type::Vector(_, 1) => 0,
            Type::Vector(_, count) | Type::Matrix(_, count, _) | Type::Array(_, count) => count,
            Type::Struct(ref own) => own.fields.len(),
        }
    }

    pub fn part(&self, index: usize) -> Type {
        match *self {
            Type::Vector(kind, _) => Type::Vector(kind, 1),
            Type::Matrix(kind, _, columns) => Type::Vector(kind, columns),
            Type::Array(ref element, _) => (**element).clone(),
            Type::Struct(ref own) => own.fields[index].ty.clone(),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = Type> {
        (0..self.part_count()).map(|index| self.part(index))
    }

    /// The number of its scalars.
    pub fn size(&self) -> usize {
        match *self {
            Type::Vector(_, count) => count,
            Type::Matrix(_, rows, columns) => rows * columns,
            Type::Array(ref element, count) => element.size() * count,
            Type::Struct(ref own) => own.fields.iter().map(|field| field.ty.size()).sum(),
        }
    }

    /// The kind of its first scalar.
    pub fn kind(&self) -> Kind {
        match *self {
            Type::Vector(kind, _) | Type::Matrix(kind, ..) => kind,
            _ => self.part(0).kind(),
        }
    }

    /// The kind of each scalar. That of a bit-field has the field's width.
    pub fn scalars(&self) -> Vec<Kind> {
        let of_field = |field: &Field| match (field.ty.kind(), field.bits) {
            (Kind::Signed(_), Some(bits)) => vec![Kind::Signed(bits)],
            (_, Some(bits)) => vec![Kind::Unsigned(bits)],
            _ => field.ty.scalars(),
        };
        match *self {
            Type::Vector(kind, _) | Type::Matrix(kind, ..) => vec![kind; self.size()],
            Type::Array(ref element, count) => element.scalars().repeat(count),
            Type::Struct(ref own) => own.fields.iter().flat_map(of_field).collect(),
        }
    }

    pub fn is_aggregate(&self) -> bool {
        matches!(self, Type::Array(..) | Type::Struct(_))
    }

    pub fn has_bit_fields(&self) -> bool {
        match self {
            Type::Array(element, _) => element.has_bit_fields(),
            Type::Struct(own) => own.fields.iter().any(|field| field.bits.is_some() || field.ty.has_bit_fields()),
            _ => false,
        }
    }

    pub fn has_handles(&self) -> bool {
        self.scalars().iter().any(|kind| matches!(kind, Kind::Handle(_)))
    }

    pub fn has_long_vectors(&self) -> bool {
        matches!(self, Type::Vector(_, 5..)) || self.parts().any(|part| part.has_long_vectors())
    }

    pub fn is_derived(&self) -> bool {
        matches!(self, Type::Struct(own) if own.origin == Origin::Derived)
    }

    pub fn without_arrays(&self) -> &Type {
        if let Type::Array(element, _) = self { element.without_arrays() } else { self }
    }
}

impl Kind {
    /// `number` as a value of this kind.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Kind::Bool => i128::from(number != 0),
            Kind::Signed(width) => number << (128 - width) >> (128 - width),
            Kind::Unsigned(width) => number & ((1 << width) - 1),
            Kind::Float(width) => number.clamp(-float_range(width), float_range(width)),
            Kind::Handle(_) => number.rem_euclid(HANDLES as i128),
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Kind::Signed(_) | Kind::Unsigned(_))
    }

    /// What it takes in a buffer.
    pub fn bytes(self) -> usize {
        match self {
            Kind::Signed(width) | Kind::Unsigned(width) | Kind::Float(width) => width as usize / 8,
            Kind::Bool | Kind::Handle(_) => 4,
        }
    }
}
