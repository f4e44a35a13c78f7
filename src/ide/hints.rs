//! Text that an editor shows among the code: offsets, padding, bindings and the names of parameters.

use super::analysis::{Analysis, is_among};
use super::placement::{Extent, Placement, Placements};
use super::text::code_only;
use super::unit::bytes;
use super::{Analyzer, Document, ItemKind};
use crate::sorting::CompactSort;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Node};
use crate::syntax::items::Choice;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HintKind {
    /// It goes before an argument.
    Parameter,
    /// It goes after a declaration.
    Placement,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hint {
    pub offset: usize,
    pub kind: HintKind,
    pub label: String,
}

impl Analyzer {
    /// Those in a range of the document, in order.
    pub fn hints(&mut self, document: Document, range: Range<usize>) -> Vec<Hint> {
        let found = self.read(document, |unit| {
            let (whole, heads) = (unit.items_in(range.clone()), unit.reading.catalog.all().collect());
            unit.inspect(&Choice { whole, heads, keeps_bodies: false }, |analysis| {
                Some(placements(analysis, document.text).into_iter().chain(parameters(analysis)).collect::<Vec<_>>())
            })
        });
        let mut hints = found.unwrap_or_default();
        hints.retain(|hint| (range.start..=range.end).contains(&hint.offset));
        hints.compact_sort();
        hints.dedup_by_key(|hint| hint.offset);
        hints
    }
}

impl Analysis<'_> {
    /// Where some tokens are in the document, or the macros that they come from.
    fn own_range(&self, span: Span) -> Option<Range<usize>> {
        self.map.range(span).filter(|range| Some(range.file) == self.own).map(|range| bytes(&range))
    }
}

fn placements(analysis: &Analysis, text: &str) -> Vec<Hint> {
    let label = |placement: &Placement| match *placement {
        Placement::Descriptor(_) => placement.to_string(),
        Placement::Member { extent: Extent { offset, padding: 0, .. }, .. } => format!("offset {offset}"),
        Placement::Member { extent: Extent { offset, padding, .. }, .. } => {
            format!("offset {offset}, then {padding} bytes of padding")
        }
    };
    let (code, all) = (code_only(text), Placements::new(analysis));
    let hint = |(name, placements): (Span, &[Placement])| {
        // The declarator ends with the first `;` or `,` outside brackets, or else with its line.
        let (start, mut depth) = (analysis.own_range(name)?.end, 0);
        let ends = |it: char| {
            depth += i32::from("([".contains(it)) - i32::from(")]".contains(it));
            "\r\n{~".contains(it) || depth <= 0 && ";,".contains(it)
        };
        let end = start + code[start..].find(ends)?;
        let offset = if code[end..].starts_with([';', ',']) { end + 1 } else { code[..end].trim_end().len() };
        let mut labels: Vec<_> = placements.iter().map(label).collect();
        labels.dedup();
        Some(Hint { offset, kind: HintKind::Placement, label: labels.join(" or ") })
    };
    all.iter().filter(|&(name, _)| is_among(&analysis.focus, name)).filter_map(hint).collect()
}

fn parameters(analysis: &mut Analysis) -> Vec<Hint> {
    let (ast, mentions, mut hints) = (analysis.ast, analysis.mentions_in_focus(), Vec::new());
    let last_name = |expr: ast::ExprId| match ast[expr].kind {
        ExprKind::Name(symbol) | ExprKind::Member { name: symbol, .. } => {
            Some(ast::Name { symbol, span: ast[expr].span.last() })
        }
        ExprKind::Path(path) | ExprKind::MemberPath { path, .. } => ast[ast[path].segments].last().map(|it| it.name),
        _ => None,
    };
    for expr in ast::Expr::pool(ast) {
        let ExprKind::Call { callee, args } = expr.kind else { continue };
        let Some(name) = last_name(callee).filter(|_| args.len() > 1) else { continue };
        let Ok(index) = mentions.binary_search_by_key(&name.span, |it| it.name.span) else { continue };
        let is_written_here = analysis.own_spelling(name.span, name.symbol) == analysis.own_range(name.span);
        if !is_written_here || analysis.inspection.kind(&mentions[index]) != ItemKind::Function {
            continue;
        }
        let forms = analysis.inspection.describe(&mentions[index]).forms;
        let fitting = forms.iter().filter(|form| form.names.len() >= args.len()).min_by_key(|form| form.names.len());
        for (&argument, parameter) in ast[args].iter().zip(fitting.into_iter().flat_map(|form| &form.names)) {
            let own = last_name(argument).map_or("", |name| analysis.inspection.interner().resolve(name.symbol));
            let says_more = parameter.len() > 1 && !own.to_lowercase().contains(&parameter.to_lowercase());
            if let Some(range) = analysis.own_range(ast[argument].span).filter(|_| says_more) {
                hints.push(Hint { offset: range.start, kind: HintKind::Parameter, label: format!("{parameter}:") });
            }
        }
    }
    hints
}
