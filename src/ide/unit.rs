//! One reading of a document, in the unit that it is a part of.

use super::analysis::Analysis;
use super::overlay::{Overlay, canonical};
use super::{Analyzer, Document, Place};
use crate::driver::Reading;
use crate::options::{Options, Profile, ShaderModel, Stage};
use crate::sema::inspect::{Inspection, Question};
use crate::source::{FileId, FileRange, IncludeResolver, SourceMap, Span};
use crate::syntax::items::Choice;
use crate::syntax::{self, Doubts, Parsed};
use crate::{Outcome, Source};
use std::ops::Range;

/// The made-up name that marks the cursor for completion.
pub(super) const CURSOR: &str = "__hlspv_cursor";

pub(super) struct Unit<'a> {
    pub reading: Reading<'a>,
    /// The document, unless the shader does not read it.
    pub own: Option<FileId>,
}

pub(super) fn as_library(options: &Options) -> Options {
    let model = options.profile.map_or(ShaderModel::new(6, 9), |profile| profile.model);
    Options { profile: Some(Profile { stage: Stage::Library, model }), ..options.clone() }
}

impl Document<'_> {
    /// Gives `work` what to compile. An editor shows the lines of the file itself, whatever `#line` says.
    pub(super) fn with_source<T>(self, work: impl FnOnce(&Source, &Options) -> T) -> Option<T> {
        let includes = Overlay { texts: vec![(canonical(self.name), self.text)], aliases: None, below: self.includes };
        let main = self.shader.unwrap_or(self.name);
        let mut options = if self.options.profile.is_some() { self.options.clone() } else { as_library(self.options) };
        options.ignore_line_directives = true;
        Some(work(&Source::new(main, &includes.read(main).ok()?).with_includes(&includes), &options))
    }

    pub(super) fn id_in(self, map: &SourceMap) -> Option<FileId> {
        if self.shader.is_none() {
            return Some(FileId::MAIN);
        }
        let name = canonical(self.name);
        map.files().find(|(_, file)| file.text.len() == self.text.len() && canonical(&file.name) == name).map(|it| it.0)
    }
}

impl Analyzer {
    /// What `work` answers, and the diagnostics that it leaves. A fault of the compiler gives no answer.
    pub(super) fn read_and_report<T: Send>(
        &mut self,
        document: Document,
        work: impl FnOnce(&mut Unit) -> Option<T> + Send,
    ) -> (Option<T>, Option<Outcome<()>>) {
        let mut answer = None;
        let outcome = document.with_source(|source, options| {
            self.compiler.read(source, options, |reading| {
                answer = work(&mut Unit { own: document.id_in(reading.map), reading });
            })
        });
        (answer, outcome)
    }

    pub(super) fn read<T: Send>(
        &mut self,
        document: Document,
        work: impl FnOnce(&mut Unit) -> Option<T> + Send,
    ) -> Option<T> {
        let quietly = |unit: &mut Unit| {
            let answer = work(unit);
            unit.reading.diagnostics.truncate(0);
            answer
        };
        self.read_and_report(document, quietly).0
    }
}

pub(super) fn bytes(range: &FileRange) -> Range<usize> {
    range.bytes.start as usize..range.bytes.end as usize
}

/// There is none in the compiler's own texts.
pub(super) fn place(map: &SourceMap, range: &FileRange) -> Option<Place> {
    let file = map.file(range.file);
    (!file.is_builtin()).then(|| Place { file: canonical(&file.name), range: bytes(range) })
}

/// These count tokens in the whole unit, and so must come before [`Unit::tree`].
impl Unit<'_> {
    /// Where a token starts in the document, or the use of the macro that it comes from.
    pub fn offset_of(&self, token: u32) -> Option<usize> {
        let map = &*self.reading.map;
        let range = map.range_of(map.outermost(map.origin(token)?));
        (Some(range.file) == self.own).then_some(range.bytes.start as usize)
    }

    pub fn own_runs(&self) -> impl Iterator<Item = Range<u32>> {
        self.reading.catalog.runs().filter(|run| self.offset_of(run.start).is_some())
    }

    pub fn own_items(&self) -> Vec<usize> {
        let mut items: Vec<_> = self.own_runs().flat_map(|run| self.reading.catalog.overlapping(run)).collect();
        items.dedup();
        items
    }

    /// The items that hold the text from one offset of the document to another, or the last before that.
    pub fn items_in(&self, text: Range<usize>) -> Vec<usize> {
        let catalog = &self.reading.catalog;
        let mut items = self.own_items();
        // The arguments of a macro may come out in any order, so the ends of an item are only near to its bounds.
        let start_of = |item: usize| self.offset_of(catalog.tokens_of(item).start).unwrap_or(0);
        let first = items.iter().map(|&item| start_of(item)).filter(|&start| start <= text.start).max().unwrap_or(0);
        let line = self.own.map_or(0, |own| super::text::line_start(&self.reading.map.file(own).text, first));
        items.retain(|&item| (line..=text.end).contains(&start_of(item)));
        items
    }

    /// The items at an offset, and those that instantiate them.
    pub fn choice_at(&self, offset: usize) -> Choice {
        let mut whole = self.items_in(offset..offset);
        self.reading.catalog.add_users(&mut whole);
        Choice { whole, ..Choice::default() }
    }
}

impl Unit<'_> {
    /// Parses some of the unit. From then on, spans count the tokens that were chosen.
    pub fn tree(&mut self, choice: &Choice) -> Option<(Parsed, Doubts)> {
        let Reading { names, map, diagnostics, catalog, .. } = &mut self.reading;
        let tokens;
        (tokens, map.excerpts) = catalog.tokens(choice);
        let suspect = catalog.first_broken().map(|token| map.excerpts.next_kept(token) as usize);
        syntax::parse_mended(tokens, suspect, map, names, diagnostics)
    }

    /// Analyzes a choice, and looks into the bodies of the items in `focus`, which are sorted. `typed` is what stands
    /// where [`CURSOR`] does, if it does.
    pub fn analyze<T>(
        &mut self,
        choice: &Choice,
        focus: &[usize],
        typed: &str,
        work: impl FnOnce(&mut Analysis) -> Option<T>,
    ) -> Option<T> {
        let (Parsed { ast, .. }, _) = self.tree(choice)?;
        let Reading { options, names, map, diagnostics, catalog, .. } = &mut self.reading;
        let kept =
            |tokens: Range<u32>| Span::new(map.excerpts.next_kept(tokens.start), map.excerpts.next_kept(tokens.end));
        let focus: Vec<_> =
            focus.iter().map(|&item| kept(catalog.tokens_of(item))).filter(|it| it.start() < it.end()).collect();
        let question = Question { focus: focus.clone(), cursor: names.intern(CURSOR), typed: typed.into() };
        let inspection = Inspection::new(&ast, names, options, diagnostics, question);
        work(&mut Analysis { inspection, ast: &ast, map, options, own: self.own, focus })
    }

    /// The same with the whole items of the choice in focus, their templates included.
    pub fn inspect<T>(&mut self, choice: &Choice, work: impl FnOnce(&mut Analysis) -> Option<T>) -> Option<T> {
        self.analyze(choice, &choice.whole, "", |analysis| {
            analysis.inspection.read_templates();
            work(analysis)
        })
    }
}
