//! A part of a unit that has been analyzed, however broken it is.

use super::unit::{bytes, place};
use super::{Place, comments};
use crate::options::Options;
use crate::sema::inspect::{Inspection, Item, ItemKind, Mention};
use crate::source::{FileId, FileRange, SourceMap, Span, Symbol};
use crate::syntax::ast::{self, Ast, Node};
use std::ops::Range;

pub(super) struct Analysis<'a> {
    pub inspection: Inspection<'a>,
    pub ast: &'a Ast,
    pub map: &'a SourceMap,
    pub options: &'a Options,
    /// The document.
    pub own: Option<FileId>,
    /// The tokens whose bodies were read, in order.
    pub focus: Vec<Span>,
}

pub(super) fn holds(outer: Span, inner: Span) -> bool {
    outer.start() <= inner.start() && inner.end() <= outer.end()
}

pub(super) fn is_among(spans: &[Span], span: Span) -> bool {
    spans.get(spans.partition_point(|it| it.end() <= span.start())).is_some_and(|it| it.start() <= span.start())
}

impl<'a> Analysis<'a> {
    /// Where a name is spelled, unless it was pasted together or stands for an operator. It may be the whole of a string.
    pub fn spelling(&self, span: Span, name: Symbol) -> Option<FileRange> {
        let (mut range, name) =
            (self.map.range_of(self.map.origin(span.start())?), self.inspection.interner().resolve(name));
        let text = &self.map.file(range.file).text;
        if text.get(bytes(&range))?.starts_with('"') {
            range.bytes = range.bytes.start + 1..range.bytes.end - 1;
        }
        (text.get(bytes(&range)) == Some(name)).then_some(range)
    }

    /// The same, if that is in the document.
    pub fn own_spelling(&self, span: Span, name: Symbol) -> Option<Range<usize>> {
        self.spelling(span, name).filter(|range| Some(range.file) == self.own).map(|range| bytes(&range))
    }

    /// Where a name is spelled, or else the use of the macro that makes it.
    pub fn place_of(&self, span: Span, name: Symbol) -> Option<Place> {
        place(self.map, &self.spelling(span, name).or_else(|| self.map.range(span))?)
    }

    pub fn mentions_in_focus(&mut self) -> Vec<Mention> {
        self.inspection.mentions(|name| is_among(&self.focus, name.span))
    }

    /// The name at an offset of the document.
    pub fn mention_at(&mut self, offset: usize) -> Option<Mention> {
        let text = &self.map.file(self.own?).text;
        let word = super::word_at(text, offset);
        let symbol = self.inspection.interner().get(&text[word.clone()]).filter(|&symbol| symbol != Symbol::EMPTY)?;
        let mentions = self.inspection.mentions(|name| name.symbol == symbol);
        let is_here = |span| self.own_spelling(span, symbol).is_some_and(|range| range == word);
        let used = mentions.iter().find(|it| is_here(it.name.span));
        used.or_else(|| mentions.iter().find(|it| self.inspection.declarations(it).into_iter().any(is_here))).copied()
    }

    /// The innermost function that some tokens are a part of, with all its tokens.
    pub fn function_around(&self, span: Span) -> Option<(&'a ast::Function, Span)> {
        let ast = self.ast;
        let whole =
            |function: &ast::Function| function.span.to(function.body.map_or(Span::NONE, |body| ast[body].span));
        let around = ast::Function::pool(ast).iter().map(|it| (it, whole(it))).filter(|&(_, whole)| holds(whole, span));
        around.max_by_key(|(_, whole)| whole.start())
    }

    /// Gives each form of what the source declares the comment that goes with it.
    pub fn document(&self, item: &mut Item) {
        for form in item.forms.iter_mut().filter(|form| !form.declaration.is_none()) {
            if let Some(name) = self.map.range(form.declaration) {
                let text = &self.map.file(name.file).text;
                form.documentation = comments::of(text, name.bytes.start as usize, item.kind == ItemKind::Parameter);
            }
        }
    }
}
