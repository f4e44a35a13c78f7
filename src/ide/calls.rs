//! Who calls a function, and what it calls.

use super::analysis::{Analysis, holds};
use super::unit::{bytes, place};
use super::{Analyzer, Document, ItemKind, Place};
use crate::source::Span;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callable {
    pub name: String,
    /// Its name in its definition.
    pub place: Place,
    /// All of that, in the same file.
    pub range: Range<usize>,
}

pub struct Call {
    /// The function at the other end.
    pub function: Callable,
    /// The name in each call, in the caller's file.
    pub ranges: Vec<Range<usize>>,
}

impl Call {
    /// Adds one call to those of its function.
    pub(super) fn add(calls: &mut Vec<Call>, function: &Callable, range: Range<usize>) {
        match calls.iter_mut().rfind(|call| call.function.place == function.place) {
            Some(call) if call.ranges.contains(&range) => {}
            Some(call) => call.ranges.push(range),
            None => calls.push(Call { function: function.clone(), ranges: vec![range] }),
        }
    }
}

impl Analysis<'_> {
    /// The function that some tokens are a part of.
    pub fn callable_around(&self, span: Span) -> Option<Callable> {
        let (function, whole) = self.function_around(span)?;
        let name = function.name.name;
        let (place, all) = (self.place_of(name.span, name.symbol)?, place(self.map, &self.map.range(whole)?)?);
        let is_inside =
            all.file == place.file && all.range.start <= place.range.start && place.range.end <= all.range.end;
        let range = if is_inside { all.range } else { place.range.clone() };
        Some(Callable { name: self.inspection.interner().resolve(name.symbol).into(), place, range })
    }

    /// The function whose body has the call of this name, and where the name is there.
    pub fn caller_of(&self, name: crate::syntax::ast::Name) -> Option<(Callable, Range<usize>)> {
        let (function, _) = self.function_around(name.span)?;
        holds(self.ast[function.body?].span, name.span).then_some(())?;
        Some((self.callable_around(name.span)?, bytes(&self.map.range(name.span)?)))
    }
}

impl Analyzer {
    /// The function that is named at an offset.
    pub fn callable(&mut self, document: Document, offset: usize) -> Option<Callable> {
        self.read(document, |unit| {
            unit.inspect(&unit.choice_at(offset), |analysis| {
                let mention =
                    analysis.mention_at(offset).filter(|it| analysis.inspection.kind(it) == ItemKind::Function)?;
                analysis.callable_around(analysis.inspection.definition(&mention))
            })
        })
    }

    /// What the function whose name is at an offset calls, but for intrinsics.
    pub fn callees(&mut self, document: Document, offset: usize) -> Vec<Call> {
        let found = self.read(document, |unit| {
            unit.inspect(&unit.choice_at(offset), |analysis| {
                let own = analysis.mention_at(offset)?;
                let (function, _) = analysis.function_around(own.name.span)?;
                let (body, mut calls) = (analysis.ast[function.body?].span, Vec::new());
                for mention in analysis.inspection.mentions(|name| holds(body, name.span)) {
                    if analysis.inspection.kind(&mention) == ItemKind::Function
                        && let Some(callee) = analysis.callable_around(analysis.inspection.definition(&mention))
                        && let Some(range) = analysis.map.range(mention.name.span)
                    {
                        Call::add(&mut calls, &callee, bytes(&range));
                    }
                }
                Some(calls)
            })
        });
        found.unwrap_or_default()
    }
}
