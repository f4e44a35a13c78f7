//! From spans back to files, lines, macros and includes.
//!
//! Every inclusion of a file takes a range of one global space of byte *positions*. Each preprocessed token has an
//! [`Origin`]: the position where it is spelled and the macro expansion that produced it. In a session the same inclusion
//! has the same positions in every unit, so that origins can be shared, and positions say nothing of order.

use super::text::{FileText, is_binary};
use super::trace::Traces;
use super::{Excerpts, Origin, Span, Symbol};
use crate::sorting::CompactSort;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A file's name and its text, decoded to UTF-8.
#[derive(Debug)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: FileText,
    /// Whether the text starts as a binary file does.
    pub is_binary: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(name: String, text: impl Into<FileText>) -> Self {
        let text = text.into();
        SourceFile { name, is_binary: is_binary(&text), text, line_starts: OnceLock::new() }
    }

    /// Whether the text comes from the compiler: its headers, and the macros of the command line.
    pub fn is_builtin(&self) -> bool {
        self.name.starts_with("<built-in>") || self.name == "<command line>"
    }

    /// The offset of each line's first byte.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        })
    }

    /// The line and the byte column of `offset`, both from 1.
    pub fn line_column(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }
}

/// A file of the translation unit. Ids are dense, in order of first inclusion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(u32);

impl FileId {
    /// The file being compiled.
    pub const MAIN: FileId = FileId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A point in a file as a user would name it, after any `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location<'a> {
    /// The file that holds the text.
    pub file: FileId,
    /// That file's name, or the one that `#line` gave.
    pub name: &'a str,
    /// From 1.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// Bytes of one inclusion of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileRange {
    pub file: FileId,
    pub bytes: Range<u32>,
    /// The global position of the first byte.
    position: u32,
}

impl FileRange {
    /// The empty range before the first byte.
    pub fn start(&self) -> FileRange {
        FileRange { bytes: self.bytes.start..self.bytes.start, ..*self }
    }

    /// The empty range after the last byte.
    pub fn end(&self) -> FileRange {
        FileRange {
            file: self.file,
            bytes: self.bytes.end..self.bytes.end,
            position: self.position + self.bytes.len() as u32,
        }
    }
}

struct Inclusion {
    base: u32,
    file: FileId,
    directive: Option<Origin>,
    line_marks: Vec<LineMark>,
}

/// A `#line`: from `offset` on, lines are shifted and the file may go by another name.
struct LineMark {
    offset: u32,
    shift: u32,
    name: Option<Arc<str>>,
}

/// Spans from here up name text that never became a preprocessed token, such as a directive.
const DETACHED: u32 = 1 << 31;

/// What the preprocessor notes for an editor.
#[derive(Default)]
pub(crate) struct Outline {
    /// The name in each `#define`.
    pub macros: Vec<(Symbol, Origin)>,
    /// The text that conditionals leave out.
    pub inactive: Vec<Origin>,
}

impl Outline {
    pub fn append(&mut self, more: &Outline) {
        self.macros.extend_from_slice(&more.macros);
        self.inactive.extend_from_slice(&more.inactive);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.macros[..]) + size_of_val(&self.inactive[..])
    }
}

/// Everything needed to say where a [`Span`] is.
#[derive(Default)]
pub(crate) struct SourceMap {
    files: Vec<Arc<SourceFile>>,
    /// By first position.
    inclusions: BTreeMap<u32, Inclusion>,
    pub traces: Traces,
    pub excerpts: Excerpts,
    detached: Vec<Origin>,
    /// With one, a missing include does not stop the preprocessor.
    pub outline: Option<Outline>,
    /// The paths at which the resolver had no file.
    pub absent: Vec<String>,
    /// The paths at which a file would have spared an `#include` its error.
    pub wanted: Vec<String>,
}

impl SourceMap {
    /// Every file that was read, the main one first.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (FileId, &SourceFile)> {
        self.files.iter().enumerate().map(|(index, file)| (FileId(index as u32), &**file))
    }

    /// The names of the user's files that were read, and then the wanted ones.
    pub fn needed_files(&self) -> Vec<String> {
        let read = self.files.iter().filter(|file| !file.is_builtin()).map(|file| &file.name);
        let mut wanted = rustc_hash::FxHashSet::default();
        read.chain(self.wanted.iter().filter(|&path| wanted.insert(path))).cloned().collect()
    }

    pub fn file(&self, id: FileId) -> &Arc<SourceFile> {
        &self.files[id.index()]
    }

    /// Where `span` starts. Text from a macro's body is located at the outermost use of the macro.
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        Some(self.locate(self.outermost(self.origin(span.start())?).position))
    }

    /// The text of `span`, cut to its first token if the rest lies in another file.
    pub fn range(&self, span: Span) -> Option<FileRange> {
        let mut range = self.range_of(self.outermost(self.origin(span.start())?));
        if let Some(last) = self.origin(span.last().start()) {
            let last = self.range_of(self.outermost(last));
            if last.position - last.bytes.start == range.position - range.bytes.start {
                range.bytes.end = range.bytes.end.max(last.bytes.end);
            }
        }
        Some(range)
    }

    /// Where `range` starts.
    pub fn start_of(&self, range: &FileRange) -> Location<'_> {
        self.locate(range.position)
    }

    /// The macros that produced the start of `span`, outermost first, each with the place in its definition.
    pub fn macro_trail(&self, span: Span) -> Vec<(Symbol, FileRange)> {
        let mut trail = Vec::new();
        let mut origin = self.origin(span.start()).unwrap_or_default();
        while let Some(expansion) = self.traces.expansion(origin.expansion) {
            trail.push((expansion.name, self.range_of(origin)));
            origin = expansion.call;
        }
        trail.reverse();
        trail
    }

    /// The `#include` directives that lead to `range`, innermost first.
    pub fn include_trail(&self, range: &FileRange) -> Vec<FileRange> {
        let includer = |position| self.inclusion(position).directive.map(|at| self.range_of(self.outermost(at)));
        std::iter::successors(includer(range.position), |range| includer(range.position)).collect()
    }

    /// A line for each time that a file is included, with a dot for each level of nesting.
    pub fn include_tree(&self) -> String {
        let includer = |inclusion: &Inclusion| inclusion.directive.map(|at| self.outermost(at).position);
        let way_to = |inclusion| {
            let mut way: Vec<_> =
                std::iter::successors(includer(inclusion), |&at| includer(self.inclusion(at))).collect();
            way.reverse();
            (way, &self.file(inclusion.file).name)
        };
        let mut all: Vec<_> = self.inclusions.values().filter(|it| it.directive.is_some()).map(way_to).collect();
        all.compact_sort();
        all.into_iter().map(|(way, name)| format!("{} {name}\n", ".".repeat(way.len()))).collect()
    }

    /// The location of a global position.
    pub fn locate(&self, position: u32) -> Location<'_> {
        let inclusion = self.inclusion(position);
        let (file, offset) = (self.file(inclusion.file), position - inclusion.base);
        let (line, column) = file.line_column(offset);
        let mark = inclusion.line_marks[..inclusion.line_marks.partition_point(|mark| mark.offset <= offset)].last();
        Location {
            file: inclusion.file,
            name: mark.and_then(|mark| mark.name.as_deref()).unwrap_or(&file.name),
            line: line.wrapping_add(mark.map_or(0, |mark| mark.shift)),
            column,
        }
    }

    /// The use in a file that `origin` was expanded from; itself if no macro produced it.
    pub fn outermost(&self, mut origin: Origin) -> Origin {
        while let Some(expansion) = self.traces.expansion(origin.expansion) {
            origin = expansion.call;
        }
        origin
    }

    /// The origin of the token with this index.
    pub fn origin(&self, index: u32) -> Option<Origin> {
        match index.checked_sub(DETACHED) {
            Some(index) => self.detached.get(index as usize).copied(),
            None => self.traces.origin(self.original_index(index).checked_sub(1)?),
        }
    }

    /// The index that a token has in the whole unit.
    pub fn original_index(&self, index: u32) -> u32 {
        if index < DETACHED { self.excerpts.original(index) } else { index }
    }

    /// The index of the last token.
    #[cfg(feature = "ide")]
    pub fn token_count(&self) -> u32 {
        self.traces.token_count()
    }

    /// How often a file has been entered.
    #[cfg(feature = "ide")]
    pub fn inclusions_of(&self, file: FileId) -> usize {
        self.inclusions.values().filter(|inclusion| inclusion.file == file).count()
    }

    /// The name at each use of a macro.
    #[cfg(feature = "ide")]
    pub fn macro_uses(&self) -> impl Iterator<Item = Origin> {
        self.traces.expansions().map(|expansion| expansion.call)
    }

    fn inclusion(&self, position: u32) -> &Inclusion {
        self.inclusions.range(..=position).next_back().expect("a position lies in an inclusion").1
    }

    /// The file that holds `position`, and the position of its first byte.
    pub fn file_at(&self, position: u32) -> (&SourceFile, u32) {
        let inclusion = self.inclusion(position);
        (self.file(inclusion.file), inclusion.base)
    }

    /// Where a token is spelled, which may be in the definition of a macro.
    pub fn range_of(&self, origin: Origin) -> FileRange {
        let inclusion = self.inclusion(origin.position);
        let start = origin.position - inclusion.base;
        FileRange { file: inclusion.file, bytes: start..start + origin.len, position: origin.position }
    }
}

/// What the preprocessor records.
impl SourceMap {
    pub fn add_file(&mut self, file: Arc<SourceFile>) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32 - 1)
    }

    /// Notes an inclusion of `file`, which has the positions from `base` on.
    pub fn add_inclusion(&mut self, file: FileId, base: u32, directive: Option<Origin>) {
        self.inclusions.insert(base, Inclusion { base, file, directive, line_marks: Vec::new() });
    }

    /// Makes the line that starts at `position` line number `line`, as `#line` does.
    pub fn add_line_mark(&mut self, position: u32, line: u32, name: Option<&str>) {
        let Some((_, inclusion)) = self.inclusions.range_mut(..=position).next_back() else { return };
        let offset = position - inclusion.base;
        let shift = line.wrapping_sub(self.files[inclusion.file.index()].line_column(offset).0);
        let name = name.map(Arc::from).or_else(|| inclusion.line_marks.last()?.name.clone());
        inclusion.line_marks.push(LineMark { offset, shift, name });
    }

    /// A span for text that is not among the preprocessed tokens.
    pub fn detached_span(&mut self, origin: Origin) -> Span {
        self.detached.push(origin);
        Span::token(DETACHED + self.detached.len() as u32 - 1)
    }
}
