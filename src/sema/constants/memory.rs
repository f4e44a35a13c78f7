//! The variables of the `constexpr` calls in progress, and the places that expressions name.
//!
//! Each scalar has a cell on one stack. A call's cells go when it returns, and no place that it names outlives it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::value::NOT_NUMBERS;
use super::{Evaluation, Outcome, Reason, Scalars, stop};
use crate::limits;
use crate::sema::*;
use crate::source::Span;

/// Empty until it is written.
pub(super) type Cell = Option<u64>;
pub(super) type Cells = SmallVec<[Cell; 4]>;

#[derive(Default)]
pub(super) struct Memory {
    cells: Vec<Cell>,
    frames: Vec<Frame>,
}

struct Frame {
    /// The first cell of each.
    variables: FxHashMap<VariableId, usize>,
    object: Option<Place>,
    first_cell: usize,
}

#[derive(Clone)]
pub(super) struct Place {
    /// What it is a part of, if not of the cells.
    constant: Option<Arc<[u64]>>,
    start: usize,
    /// For a swizzle: how far from the start each component is.
    picks: SmallVec<[u8; 4]>,
    /// The width of a bit-field.
    bits: Option<u8>,
    pub ty: TypeId,
}

impl Place {
    fn new(constant: Option<Arc<[u64]>>, start: usize, ty: TypeId) -> Self {
        Place { constant, start, picks: SmallVec::new(), bits: None, ty }
    }

    pub fn is_constant(&self) -> bool {
        self.constant.is_some()
    }

    fn position(&self, leaf: usize) -> usize {
        self.start + self.picks.get(leaf).map_or(leaf, |&pick| pick.into())
    }

    fn part(self, first_leaf: usize, ty: TypeId) -> Self {
        let start = self.position(first_leaf);
        Place::new(self.constant, start, ty)
    }
}

/// What an assignment or a step has written to, and what the expression gives.
pub(super) struct Modified {
    place: Place,
    pub value: Scalars,
}

impl Memory {
    /// How many calls are in progress.
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn enter(&mut self) {
        self.frames.push(Frame { variables: FxHashMap::default(), object: None, first_cell: self.cells.len() });
    }

    pub fn set_object(&mut self, object: Place) {
        self.frames.last_mut().expect("a method has been entered").object = Some(object);
    }

    pub fn leave(&mut self) {
        self.frames.pop().into_iter().for_each(|frame| self.cells.truncate(frame.first_cell));
    }

    fn variable(&self, variable: VariableId) -> Option<usize> {
        self.frames.last()?.variables.get(&variable).copied()
    }
}

impl Evaluation<'_, '_> {
    /// Empty cells for a value of this type, which last until the call in hand returns.
    pub(super) fn allocate(&mut self, ty: TypeId, span: Span) -> Outcome<Place> {
        let (start, count) = (self.memory.cells.len(), self.program().leaf_count(ty));
        if !self.program().is_numeric_aggregate(ty) {
            return stop(span, NOT_NUMBERS);
        } else if start as u64 + count > limits::CONSTEXPR_SCALARS {
            return stop(span, Reason::Limit(limits::CONSTEXPR_SCALARS, "scalars"));
        }
        self.spend(count, span)?;
        self.memory.cells.resize(start + count as usize, None);
        Ok(Place::new(None, start, ty))
    }

    /// Brings a local or a parameter into being. One in a loop gets its cells back, emptied.
    pub(super) fn declare(&mut self, variable: VariableId) -> Outcome<Place> {
        let Declared { ty, span, attributes, .. } = self.program()[variable].declared;
        let is_inline =
            |it: &Attribute| matches!(it.kind, AttributeKind::ExtStorageClass | AttributeKind::ExtReference);
        if self.program()[attributes].iter().any(is_inline) {
            return stop(span, Reason::Variable(variable));
        } else if let Some(start) = self.memory.variable(variable) {
            let count = self.program().leaf_count(ty);
            self.memory.cells[start..][..count as usize].fill(None);
            return self.spend(count, span).map(|()| Place::new(None, start, ty));
        }
        let place = self.allocate(ty, span)?;
        self.memory.frames.last_mut().and_then(|frame| frame.variables.insert(variable, place.start));
        Ok(place)
    }

    /// Any other expression is evaluated, and is a constant of its own.
    pub(super) fn place(&mut self, expr: ExprId) -> Outcome<Place> {
        let Expr { kind, ty, span } = self.program()[expr];
        match kind {
            ExprKind::Variable(variable) => match self.memory.variable(variable) {
                Some(start) => Ok(Place::new(None, start, ty)),
                // A tag such as `integral_constant` has nothing to read.
                None if self.is_thorough() && self.program().leaf_count(ty) == 0 => {
                    Ok(Place::new(Some([].into()), 0, ty))
                }
                None => match self.checker.constant_value(variable) {
                    Some(value) => Ok(Place::new(Some(value), 0, ty)),
                    None => stop(span, Reason::Variable(variable)),
                },
            },
            ExprKind::This => {
                let object = self.memory.frames.last().and_then(|frame| frame.object.clone());
                object.map_or(stop(span, Reason::Fault("needs an object that is a constant")), Ok)
            }
            ExprKind::Field { base, index } => {
                let whole = self.place(base)?;
                self.spend(u64::from(index / 8), span)?;
                let field = |index| self.program().field(self.program()[base].ty, index);
                let offset: u64 = (0..index).map(|earlier| self.program().leaf_count(field(earlier).declared.ty)).sum();
                Ok(Place { bits: field(index).bits, ..whole.part(offset as usize, ty) })
            }
            ExprKind::Index { base, index } => {
                let (whole, index) = (self.place(base)?, self.value(index)?[0]);
                let size = self.program().leaf_count(ty);
                let length = match self.program().ty(whole.ty) {
                    Type::Array(_, length) => length.into(),
                    _ => self.program().leaf_count(whole.ty) / size.max(1),
                };
                if index >= length {
                    return stop(span, Reason::Fault("index is out of bounds"));
                }
                Ok(whole.part((index * size) as usize, ty))
            }
            ExprKind::Swizzle { base, swizzle } => {
                let whole = self.place(base)?;
                let pick = |&component: &u8| whole.picks.get(usize::from(component)).copied().unwrap_or(component);
                Ok(Place { picks: swizzle.components().iter().map(pick).collect(), ty, ..whole })
            }
            ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { postfix: false, .. }
                if self.memory.depth() > 0 =>
            {
                Ok(self.modify(expr)?.place)
            }
            ExprKind::Comma(first, second) if self.memory.depth() > 0 => {
                self.value(first).and_then(|_| self.place(second))
            }
            _ => Ok(Place::new(Some(self.value(expr)?.as_slice().into()), 0, ty)),
        }
    }

    pub(super) fn read(&self, place: &Place) -> Cells {
        let positions = (0..self.program().leaf_count(place.ty) as usize).map(|leaf| place.position(leaf));
        match &place.constant {
            Some(scalars) => positions.map(|position| scalars.get(position).copied()).collect(),
            None => positions.map(|position| self.memory.cells[position]).collect(),
        }
    }

    pub(super) fn load(&self, place: &Place, span: Span) -> Outcome<Scalars> {
        let scalars: Option<_> = self.read(place).into_iter().collect();
        scalars.map_or(stop(span, Reason::Fault("is read before it is written")), Ok)
    }

    pub(super) fn write(&mut self, place: &Place, cells: impl IntoIterator<Item = Cell>, span: Span) -> Outcome<()> {
        if place.is_constant() {
            return stop(span, Reason::Fault("changes a constant"));
        }
        for (leaf, cell) in cells.into_iter().enumerate() {
            let kept = cell.map(|bits| place.bits.map_or(bits, |width| self.cut(bits, place.ty, width)));
            self.memory.cells[place.position(leaf)] = kept;
        }
        self.spend(self.program().leaf_count(place.ty), span)
    }

    /// Carries out an assignment or a step.
    pub(super) fn modify(&mut self, expr: ExprId) -> Outcome<Modified> {
        let Expr { kind, span, .. } = self.program()[expr];
        let (place, old, new) = match kind {
            ExprKind::Assign { target, value } => {
                let new = self.value(value)?;
                (self.place(target)?, None, new)
            }
            ExprKind::Update { op, target, value } => {
                let (operand, ty) = (self.value(value)?, self.program()[value].ty);
                let place = self.place(target)?;
                let old = self.convert(&self.load(&place, span)?, place.ty, ty, span)?;
                let new = self.convert(&self.binary(op, ty, &old, &operand, span)?, ty, place.ty, span)?;
                (place, None, new)
            }
            ExprKind::Step { target, increment, postfix } => {
                let place = self.place(target)?;
                let (old, one) = (self.load(&place, span)?, self.convert(&[1], TypeId::INT, place.ty, span)?);
                let new = self.binary(
                    if increment { BinaryOp::Add } else { BinaryOp::Subtract },
                    place.ty,
                    &old,
                    &one,
                    span,
                )?;
                (place, postfix.then_some(old), new)
            }
            _ => unreachable!("no other kind writes"),
        };
        self.write(&place, new.into_iter().map(Some), span)?;
        Ok(Modified { value: old.map_or_else(|| self.load(&place, span), Ok)?, place })
    }
}
