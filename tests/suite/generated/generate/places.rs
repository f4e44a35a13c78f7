//! Variables, their parts, and the words of resources.

use super::{Feature, Generator, Visible};
use crate::generated::program::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// For `out`, `inout`, or a method that writes its object.
    Argument,
    Atomic,
}

impl Generator {
    pub(super) fn variable(&self, variable: usize) -> Expr {
        Expr::new(&self.program.variables[variable].ty, Form::Variable(variable), Vec::new())
    }

    /// A variable or a part of one, of the wanted type if that is given.
    pub(super) fn place(&mut self, wanted: Option<&Type>, usage: Use, depth: usize) -> Option<Expr> {
        (0..12).find_map(|_| {
            let at = self.below(self.scope.len().max(1));
            let visible = self.scope.get(at).copied().filter(|&visible| self.allows(visible, usage))?;
            let mut place = self.variable(visible.variable);
            while wanted.map_or_else(|| place.ty.size() > 1 && !self.one_in(3), |ty| place.ty != *ty) {
                place = self.part_of(place, depth)?;
            }
            let is_addressable =
                !place.is_bit_field() && (usage != Use::Atomic || !matches!(place.form, Form::Swizzle(_)));
            (is_addressable || matches!(usage, Use::Read | Use::Write)).then_some(place)
        })
    }

    /// An element to write, at an index that comes from a resource or from the invocation.
    pub(super) fn element(&mut self) -> Option<Expr> {
        let is_indexable = |place: &Expr| matches!(place.ty, Type::Array(..) | Type::Matrix(..));
        let whole = (0..12).find_map(|_| self.place(None, Use::Write, 1).filter(is_indexable))?;
        let index = if self.one_in(2) || self.is_constant { self.word(0) } else { self.variable(LANE) };
        Some(Expr::new(&whole.ty.part(0), Form::Index, vec![whole, index]))
    }

    fn allows(&self, Visible { variable, is_mutable }: Visible, usage: Use) -> bool {
        let Variable { ty, home, .. } = &self.program.variables[variable];
        let is_texel = matches!(home, Home::Resource { class: Class::Typed | Class::Image, .. });
        match usage {
            Use::Read => true,
            Use::Write => is_mutable,
            Use::Argument => is_mutable && (self.has(Feature::Aliasing) || *home == Home::Local),
            Use::Atomic => is_mutable && home.is_common() && (!is_texel || ty.size() == 1),
        }
    }

    fn part_of(&mut self, whole: Expr, depth: usize) -> Option<Expr> {
        let index = self.below(Some(whole.ty.part_count()).filter(|&count| count > 0)?);
        let part = whole.ty.part(index);
        Some(match whole.ty {
            Type::Vector(_, ..=4) if matches!(whole.form, Form::Swizzle(_)) || self.one_in(2) => self.swizzle(whole),
            Type::Matrix(..) if self.one_in(3) => self.swizzle(whole),
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) if depth > 0 && !self.one_in(3) => {
                let index = if self.one_in(3) { self.word(0) } else { self.expression(&WORD, depth - 1) };
                Expr::new(&part, Form::Index, vec![whole, index])
            }
            _ => Expr::new(&part, Form::Part(index), vec![whole]),
        })
    }

    /// No scalar comes twice, so it can be written.
    fn swizzle(&mut self, whole: Expr) -> Expr {
        let mut left: Vec<_> = (0..whole.ty.size()).collect();
        let scalars: Vec<_> =
            (0..=self.below(left.len().min(4))).map(|_| left.remove(self.below(left.len()))).collect();
        Expr::new(&Type::Vector(whole.ty.kind(), scalars.len()), Form::Swizzle(scalars), vec![whole])
    }

    pub(super) fn word(&mut self, depth: usize) -> Expr {
        if self.is_constant {
            return self.literal(&WORD);
        }
        let handle = Type::Vector(Kind::Handle(self.pick(&self.program.classes.clone())), 1);
        let depth = if self.has(Feature::Handles) { depth } else { 0 };
        Expr::new(&WORD, Form::Word, vec![self.expression(&handle, depth), self.expression(&WORD, 0)])
    }
}
