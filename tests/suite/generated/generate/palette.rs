//! The types of one program.

use super::{Feature, Generator};
use crate::generated::program::*;
use std::rc::Rc;

/// The first five have 32 bits.
pub const NUMBERS: [Kind; 11] = [
    UINT,
    UINT,
    Kind::Signed(32),
    Kind::Signed(32),
    Kind::Float(32),
    Kind::Float(16),
    Kind::Float(64),
    Kind::Signed(16),
    Kind::Unsigned(16),
    Kind::Signed(64),
    Kind::Unsigned(64),
];

/// The most scalars in a field or an element.
const LARGEST_PART: usize = 12;

impl Generator {
    pub(super) fn palette(&mut self) {
        self.palette = vec![WORD, BOOL];
        let has_few = self.has(Feature::FewTypes);
        for index in 0..if has_few { self.below(2) } else { 1 + self.below(2) } {
            let is_long = index == 0 && self.has(Feature::LongVectors);
            let (kind, count) = (self.number(), if is_long { 5 + self.below(4) } else { 2 + self.below(3) });
            self.palette.push(Type::Vector(kind, 1));
            if self.has(Feature::Vectors) {
                let vectors = [kind, Kind::Bool].map(|kind| Type::Vector(kind, count));
                let taken = if self.one_in(4) { 2 } else { 1 };
                self.palette.extend_from_slice(&vectors[..taken]);
            }
        }
        if self.has(Feature::Matrices) {
            let kind = if self.one_in(2) { Kind::Float(32) } else { self.number() };
            let matrix = Type::Matrix(kind, 2 + self.below(3), 2 + self.below(3));
            self.palette.extend([matrix.clone(), matrix]);
        }
        if self.has(Feature::Handles) {
            self.palette.extend(self.program.classes.iter().map(|&class| Type::Vector(Kind::Handle(class), 1)));
        }
        for index in 0..2 + self.below(if has_few { 2 } else { 4 }) {
            let is_array = if has_few { index == 0 } else { self.below(5) < 2 };
            let ty = if is_array { self.new_array() } else { self.new_struct(true) };
            self.palette.extend(std::iter::repeat_n(ty, if has_few { 3 } else { 1 }));
        }
    }

    pub(super) fn number(&mut self) -> Kind {
        self.pick(if self.has(Feature::OtherWidths) { &NUMBERS } else { &NUMBERS[..5] })
    }

    pub(super) fn integer(&mut self) -> Kind {
        std::iter::repeat_with(|| self.number()).find(|kind| kind.is_integer()).unwrap()
    }

    /// Later types are the likelier, so that aggregates nest and variables often are aggregates.
    pub(super) fn any_type(&mut self) -> Type {
        let index = self.below(self.palette.len()).max(self.below(self.palette.len()));
        self.palette[index].clone()
    }

    /// A type that [`Self::any_type`] gives and that fits, which `uint` must.
    pub(super) fn type_that(&mut self, fits: impl Fn(&Type) -> bool) -> Type {
        std::iter::repeat_with(|| self.any_type()).find(fits).unwrap()
    }

    fn part_type(&mut self, may_hold_handles: bool) -> Type {
        self.type_that(|ty| ty.size() <= LARGEST_PART && (may_hold_handles || !ty.has_handles()))
    }

    fn declared(&mut self, ty: Type) -> Type {
        if !self.program.aggregates.contains(&ty) {
            self.program.aggregates.push(ty.clone());
        }
        ty
    }

    fn new_array(&mut self) -> Type {
        let array = Type::Array(Rc::new(self.part_type(true)), 2 + self.below(3));
        self.declared(array)
    }

    pub(super) fn new_struct(&mut self, may_hold_handles: bool) -> Type {
        let (first, mut origin) = (self.part_type(may_hold_handles), Origin::Plain);
        let mut fields = vec![Field::plain(first.clone())];
        if self.has(Feature::Templates) && !matches!(first, Type::Array(..)) && self.one_in(3) {
            let items = Type::Array(Rc::new(first), 2 + self.below(2));
            fields.push(Field::plain(self.declared(items)));
            origin = Origin::Instance;
            let is_same = |ty: &&Type| matches!(ty, Type::Struct(own) if own.origin == origin && own.fields == fields);
            if let Some(known) = self.program.aggregates.iter().find(is_same) {
                return known.clone();
            }
        } else {
            if self.has(Feature::Inheritance) && matches!(first, Type::Struct(_)) {
                origin = Origin::Derived;
            }
            (0..1 + self.below(3)).for_each(|_| self.add_fields(&mut fields, may_hold_handles));
        }
        self.declared(Type::Struct(Rc::new(Struct { index: self.program.aggregates.len(), origin, fields })))
    }

    fn add_fields(&mut self, fields: &mut Vec<Field>, may_hold_handles: bool) {
        if self.has(Feature::BitFields) && self.one_in(3) {
            let kind = self.integer();
            for _ in 0..1 + self.below(4) {
                let bits = if self.one_in(4) { 4 * kind.bytes() } else { 1 + self.below(6 * kind.bytes()) };
                fields.push(Field { bits: Some(bits as u32), ..Field::plain(Type::Vector(kind, 1)) });
            }
            return;
        }
        let ty = self.part_type(may_hold_handles);
        let is_ordered = matches!(ty.without_arrays(), Type::Matrix(..)) && !self.one_in(3);
        fields.push(Field { is_row_major: is_ordered.then(|| self.one_in(2)), ..Field::plain(ty) });
    }
}
