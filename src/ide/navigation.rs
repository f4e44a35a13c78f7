//! Definitions, the uses of a name within its document, and the files that `#include`s lead to.

use super::analysis::Analysis;
use super::overlay::canonical;
use super::text::{word_at, words};
use super::unit::{Unit, place};
use super::{Analyzer, Document, Include, Place, includes, macros};
use crate::sorting::CompactSort;
use crate::source::Span;
use crate::source::path::{folder_of, join};
use crate::syntax::ast::{self, Ast, ExprKind, Node, UnaryOp};
use crate::syntax::items::Choice;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub struct Occurrence {
    pub range: Range<usize>,
    /// Whether it is declared or assigned there.
    pub is_written: bool,
}

/// The name in an `#include`, and its file.
pub struct Link {
    pub range: Range<usize>,
    pub file: String,
}

impl Analyzer {
    /// Where the name at an offset is defined.
    pub fn definition(&mut self, document: Document, offset: usize) -> Option<Place> {
        self.read(document, |unit| {
            let is_here = |it: &Include| (it.range.start - 1..=it.range.end).contains(&offset);
            if let Some(include) = includes(document.text).into_iter().find(is_here) {
                return Some(Place { file: unit.included(document, &include)?, range: 0..0 });
            }
            unit.inspect(&unit.choice_at(offset), |analysis| match analysis.mention_at(offset) {
                Some(mention) => analysis.place_of(analysis.inspection.definition(&mention), mention.name.symbol),
                None => {
                    let name = macros::named_at(analysis.map, analysis.inspection.interner(), analysis.own?, offset)?;
                    place(analysis.map, &name)
                }
            })
        })
    }

    /// The places in the document that name what is named at an offset, in order.
    pub fn occurrences(&mut self, document: Document, offset: usize) -> Vec<Occurrence> {
        let name = &document.text[word_at(document.text, offset)];
        let found = self.read(document, |unit| {
            let symbol = unit.reading.names.get(name).filter(|_| !name.is_empty())?;
            let (mut whole, own) = (unit.reading.catalog.mentioning(|it| it == symbol), unit.own_items());
            whole.retain(|item| own.binary_search(item).is_ok());
            unit.inspect(&Choice { whole, ..Choice::default() }, |analysis| {
                of_name(analysis, offset).or_else(|| {
                    macros::named_at(analysis.map, analysis.inspection.interner(), analysis.own?, offset)?;
                    let at = |start| Occurrence { range: start..start + name.len(), is_written: false };
                    Some(words(document.text, name).into_iter().map(at).collect())
                })
            })
        });
        found.unwrap_or_default()
    }

    pub fn links(&mut self, document: Document) -> Vec<Link> {
        let found = self.read(document, |unit| {
            let link = |include: Include| Some(Link { file: unit.included(document, &include)?, range: include.range });
            Some(includes(document.text).into_iter().filter_map(link).collect())
        });
        found.unwrap_or_default()
    }
}

impl Unit<'_> {
    /// The file that an `#include` of the document leads to, or would if it were obeyed.
    fn included(&self, document: Document, Include { name, is_angled, .. }: &Include) -> Option<String> {
        (!name.is_empty()).then_some(())?;
        let nearby = [Some(document.name), document.shader].map(|file| file.map(folder_of));
        let mut folders: Vec<_> = nearby.into_iter().flatten().collect();
        let at = if *is_angled { 0 } else { folders.len() };
        folders.splice(at..at, document.options.include_paths.iter().map(String::as_str));
        let mut paths = folders.into_iter().map(|folder| join(folder, name));
        let exists =
            |path: &String| document.includes.read_shared(path).is_some() || document.includes.read(path).is_ok();
        // It may lie beside a file between the shader and the document.
        let mut read = self.reading.map.files().map(|(_, file)| file).filter(|file| !file.is_builtin());
        let suffix = format!("/{name}");
        let found = paths.find(exists).or_else(|| read.find(|it| it.name.ends_with(&suffix)).map(|it| it.name.clone()));
        found.map(|path| canonical(&path))
    }
}

fn of_name(analysis: &mut Analysis, offset: usize) -> Option<Vec<Occurrence>> {
    let own = analysis.mention_at(offset)?;
    let (wanted, assigned) = (analysis.inspection.declarations(&own), assigned(analysis.ast));
    let mut found = Vec::new();
    for mention in analysis.inspection.mentions(|name| name.symbol == own.name.symbol) {
        let ast::Name { symbol, span } = mention.name;
        if analysis.inspection.declarations(&mention).iter().any(|it| wanted.contains(it)) {
            let is_written = wanted.contains(&span) || assigned.contains(&span);
            found.extend(analysis.own_spelling(span, symbol).map(|range| Occurrence { range, is_written }));
        }
    }
    found.compact_sort_by_key(|it| it.range.start);
    found.dedup_by_key(|it| it.range.start);
    Some(found)
}

/// The names in the targets of assignments, `++` and `--`.
fn assigned(ast: &Ast) -> FxHashSet<Span> {
    let target = |expr: &ast::Expr| match expr.kind {
        ExprKind::Assign { target, .. } => Some(target),
        ExprKind::Unary { op: UnaryOp::Plus | UnaryOp::Neg | UnaryOp::Not | UnaryOp::BitNot, .. } => None,
        ExprKind::Unary { operand, .. } => Some(operand),
        _ => None,
    };
    let whole = |&part: &ast::ExprId| match ast[part].kind {
        ExprKind::Member { base, .. } | ExprKind::Index { base, .. } | ExprKind::Paren(base) => Some(base),
        _ => None,
    };
    let parts = ast::Expr::pool(ast).iter().filter_map(target).flat_map(|it| std::iter::successors(Some(it), whole));
    parts.map(|part| ast[part].span.last()).collect()
}
