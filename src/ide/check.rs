//! Diagnostics.

use super::unit::{Unit, as_library, bytes};
use super::{Analyzer, Document};
use crate::arena::Arena;
use crate::diagnostic::Report;
use crate::driver::Reading;
use crate::sorting::CompactSort;
use crate::source::{FileId, SourceMap};
use crate::syntax::items::Choice;
use crate::{lint, sema};
use std::ops::Range;

/// How much a check finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// What analysis says of the document's own declarations, and of those that they use.
    Document,
    /// All that a build would say. Without a profile, that ends with analysis.
    Build,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Checked {
    pub diagnostics: Vec<Report>,
    /// Every file that was read.
    pub files: Vec<String>,
    /// Whether the document is one of them.
    pub is_read: bool,
    /// What the document's conditionals leave out.
    pub inactive: Vec<Range<usize>>,
    /// How many tokens the unit has, which tells what a build costs.
    pub tokens: usize,
}

impl Checked {
    fn outline(map: &SourceMap, own: Option<FileId>) -> Self {
        let inactive = own.map(|own| inactive(map, own)).unwrap_or_default();
        Checked { is_read: own.is_some(), inactive, tokens: map.token_count() as usize, ..Checked::default() }
    }
}

/// The text of a file that is left out each time that it is included.
pub(super) fn inactive(map: &SourceMap, file: FileId) -> Vec<Range<usize>> {
    let all = map.outline.iter().flat_map(|outline| &outline.inactive).map(|&origin| map.range_of(origin));
    let all: Vec<_> = all.filter(|range| range.file == file).map(|range| bytes(&range)).collect();
    let inclusions = map.inclusions_of(file);
    let is_always = |range: &&Range<usize>| {
        inclusions == 1 || all.iter().filter(|it| it.start <= range.start && range.end <= it.end).count() >= inclusions
    };
    let mut ranges: Vec<_> = all.iter().filter(is_always).cloned().collect();
    ranges.compact_sort_by_key(|range| range.start);
    ranges.dedup();
    ranges
}

impl Analyzer {
    pub fn check(&mut self, document: Document, depth: Depth) -> Checked {
        if depth == Depth::Build && document.options.profile.is_some() {
            let mut checked = Checked::default();
            let outline = |map: &SourceMap| checked = Checked::outline(map, document.id_in(map));
            let outcome =
                document.with_source(|source, options| self.compiler.compile_outlined(source, options, outline));
            let (diagnostics, files) = outcome.map(|it| (it.diagnostics, it.files)).unwrap_or_default();
            return Checked { diagnostics, files, ..checked };
        }
        let (checked, outcome) = self.read_and_report(document, |unit| {
            let checked = Checked::outline(unit.reading.map, unit.own);
            // Without a header, or with a directive misread, all else would mislead.
            if !unit.reading.diagnostics.has_errors() {
                unit.report(document, depth);
            }
            Some(checked)
        });
        let (diagnostics, files) = outcome.map(|it| (it.diagnostics, it.files)).unwrap_or_default();
        Checked { diagnostics, files, ..checked.unwrap_or_default() }
    }
}

impl Unit<'_> {
    fn report(&mut self, document: Document, depth: Depth) -> Option<()> {
        let Reading { options, catalog, names, .. } = &self.reading;
        let mut whole = if depth == Depth::Build { catalog.all().collect() } else { self.own_items() };
        let has_entry_point = document.shader.is_none() && document.options.profile.is_some();
        if let Some(entry) = names.get(options.entry()).filter(|_| has_entry_point) {
            whole.extend(catalog.declaring(|name| name == entry));
        }
        let options = if has_entry_point { (*options).clone() } else { as_library(options) };
        let (parsed, doubts) = self.tree(&Choice { whole, heads: Vec::new(), keeps_bodies: true })?;
        (!parsed.is_damaged).then_some(())?;

        let Reading { names, map, diagnostics, dialect, .. } = &mut self.reading;
        let first = diagnostics.len();
        let program = sema::analyze(&parsed.ast, names, &options, *dialect, diagnostics);
        doubts.excuse(diagnostics, first);
        (!diagnostics.has_errors() && !options.warnings.suppress).then_some(())?;
        // A build lints what the entry point reaches, and no header can tell what that is.
        if has_entry_point {
            lint::check(&program, &program.roots, names, diagnostics);
        } else if document.options.profile.is_none() {
            let is_own = |span| map.range(span).is_some_and(|range| Some(range.file) == self.own);
            let own = program.functions.entries().filter(|(_, function)| is_own(function.declared.span));
            lint::check(&program, &own.map(|(id, _)| id).collect::<Vec<_>>(), names, diagnostics);
        }
        Some(())
    }
}
