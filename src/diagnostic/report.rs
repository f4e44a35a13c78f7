//! Diagnostics as users get them: located in files, and complete without the compiler.

use super::printable::{is_unprintable, printable};
use super::{Code, Mark, Severity};
use crate::source::{FileRange, SourceMap, Span};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceSpan, SpanContents};
use std::fmt;
use std::ops::Range;

/// The most bytes of a line that an excerpt shows on either side of a label's start.
const EXCERPT_REACH: usize = 160;

/// A point in a source file, after any `#line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file's name, as the [`Source`](crate::Source) or the include search spelled it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes of UTF-8, from 1.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// A place that a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Where it starts.
    pub location: Location,
    /// Where it ends: just after its last byte.
    pub end: Location,
    /// What it says; may be empty.
    pub text: String,
    /// Its bytes in the excerpts, and those of the line around it.
    marked: Range<usize>,
    line: Range<usize>,
}

/// An edit that repairs the source, and that a tool may apply without asking.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// Where the text to replace starts.
    pub start: Location,
    /// Where it ends. For an insertion this is the start.
    pub end: Location,
    /// The new text.
    pub replacement: String,
}

/// An error or a warning.
///
/// It displays as one line, `FILE:LINE:COLUMN: error[CODE]: message`, and implements [`miette::Diagnostic`] for a
/// report that quotes the source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stopped the compile.
    pub severity: Severity,
    /// A stable name for its kind, such as `E0301`.
    pub code: &'static str,
    /// The same as a value to match on.
    pub kind: Code,
    /// What is wrong.
    pub message: String,
    /// Where, unless it concerns the compile as a whole.
    pub location: Option<Location>,
    /// That place first, then others that matter, such as an earlier declaration or a macro's definition.
    pub labels: Vec<Label>,
    /// Further facts, such as the includes that lead to the place.
    pub notes: Vec<String>,
    /// What might repair it.
    pub help: Option<String>,
    /// Edits that repair it, to be applied together.
    pub fixes: Vec<Fix>,
    /// The `#include`s that lead to it, innermost first.
    pub included_from: Vec<Location>,
    /// The lines that the labels mark, one after another.
    excerpts: String,
}

impl Diagnostic {
    pub(crate) fn new(
        found: &super::Diagnostic,
        severity: Severity,
        map: &SourceMap,
        trail: &[(FileRange, String)],
    ) -> Self {
        let mut report = Diagnostic {
            severity,
            code: found.code.number(),
            kind: found.code,
            message: printable(&found.message).into(),
            location: None,
            labels: Vec::new(),
            notes: found.notes.iter().map(|note| printable(note).into()).collect(),
            help: found.help.as_deref().map(|help| printable(help).into()),
            fixes: (found.edits(map).into_iter())
                .map(|(range, replacement)| Fix {
                    start: locate(map, &range),
                    end: locate(map, &range.end()),
                    replacement,
                })
                .collect(),
            included_from: Vec::new(),
            excerpts: String::new(),
        };
        let is_own = |span: Span| span == found.span;
        if let Some(range) = map.range(found.span) {
            let text = found.labels.iter().find(|mark| is_own(mark.span)).map_or("", |mark| &mark.text);
            report.add_label(map, &range, text);
            report.location = Some(report.labels[0].location.clone());
            report.included_from = map.include_trail(&range).iter().map(|range| locate(map, range)).collect();
            report.notes.extend(report.included_from.iter().map(|location| format!("included from {location}")));
        }
        for (range, text) in trail {
            report.add_label(map, range, text);
        }
        for Mark { span, text } in found.labels.iter().filter(|mark| !is_own(mark.span)) {
            if let Some(range) = map.range(*span) {
                report.add_label(map, &range, text);
            }
        }
        report
    }

    /// The lines that DXC would print, which tools parse: `FILE:LINE:COLUMN: error: message [CODE]`, after a line for
    /// each `#include` that leads there, and before a `note:` for each further fact.
    ///
    /// With `quotes_source`, each place is followed by its line of the source, and by carets under that.
    pub fn in_dxc_form(&self, quotes_source: bool) -> String {
        self.lines(Location::to_string, quotes_source)
    }

    /// The same with the source quoted, and with places as `FILE(LINE,COLUMN)`, which Visual Studio parses.
    pub fn in_msvc_form(&self) -> String {
        self.lines(|at| format!("{}({},{})", printable(&at.file), at.line, at.column), true)
    }

    fn lines(&self, spell: fn(&Location) -> String, quotes_source: bool) -> String {
        let includers = self.included_from.iter().rev();
        let mut text: String =
            includers.map(|at| format!("In file included from {}:{}:\n", printable(&at.file), at.line)).collect();
        let place = self.location.as_ref().map(|location| spell(location) + ": ").unwrap_or_default();
        text += &format!("{place}{}: {} [{}]\n", self.severity_name(), self.message, self.code);
        for (index, label) in self.labels.iter().enumerate() {
            let is_own = index == 0 && self.location.is_some();
            let note = format!(
                "{}: note: {}\n",
                spell(&label.location),
                if label.text.is_empty() { "here" } else { &label.text }
            );
            let quote = if quotes_source { self.quote(label) } else { String::new() };
            text.extend(match is_own {
                true => [&*quote, if label.text.is_empty() { "" } else { &note }],
                false => [&*note, &quote],
            });
        }
        let facts = &self.notes[..self.notes.len().saturating_sub(self.included_from.len())];
        text.extend(facts.iter().chain(&self.help).map(|fact| format!("{place}note: {fact}\n")));
        text
    }

    fn quote(&self, Label { marked, line, .. }: &Label) -> String {
        let before = self.excerpts.get(line.start..marked.start).unwrap_or_default();
        let indent: String = before.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
        let width = self.excerpts.get(marked.clone()).map_or(0, |marked| marked.chars().count());
        let line = self.excerpts.get(line.clone()).unwrap_or_default().trim_end();
        format!("{line}\n{indent}^{}\n", "~".repeat(width.saturating_sub(1)))
    }

    fn severity_name(&self) -> &'static str {
        if self.severity == Severity::Error { "error" } else { "warning" }
    }

    fn add_label(&mut self, map: &SourceMap, range: &FileRange, text: &str) {
        let source = &map.file(range.file).text;
        let start = source.floor_char_boundary(range.bytes.start as usize);
        let line_start = start + 1 - (map.file(range.file).line_column(start as u32).1 as usize);
        // Labels near the start of a line all see the same excerpt of it.
        let from = if start - line_start < EXCERPT_REACH {
            line_start
        } else {
            source.floor_char_boundary(start - EXCERPT_REACH / 2)
        };
        let window = &source[from..source.ceil_char_boundary(from + 2 * EXCERPT_REACH)];
        let window = window.lines().next().unwrap_or_default();
        // A blank for each byte keeps the labels' offsets.
        let shown = |c: char| {
            if is_unprintable(c) { std::iter::repeat_n(' ', c.len_utf8()) } else { std::iter::repeat_n(c, 1) }
        };
        let excerpt = window.chars().flat_map(shown).collect::<String>() + " \n";

        let location = locate(map, range);
        let same_line = |label: &&Label| {
            (&label.location.file, label.location.line) == (&location.file, location.line)
                && self.excerpts[label.line.clone()] == excerpt
        };
        let line = self.labels.iter().find(same_line).map(|label| label.line.clone()).unwrap_or_else(|| {
            self.excerpts += &excerpt;
            self.excerpts.len() - excerpt.len()..self.excerpts.len()
        });
        let offset = |at: usize| line.start + window.floor_char_boundary(at - from);
        let marked = offset(start)..offset((range.bytes.end as usize).max(start));
        self.labels.push(Label {
            location,
            end: locate(map, &range.end()),
            text: printable(text).into(),
            marked,
            line,
        });
    }
}

fn locate(map: &SourceMap, range: &FileRange) -> Location {
    let at = map.start_of(range);
    Location { file: at.name.into(), line: at.line, column: at.column }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity_name(), self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().enumerate().map(|(index, label)| {
            let new = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            new((!label.text.is_empty()).then(|| label.text.clone()), label.marked.clone())
        })))
    }
}

/// Serves each label's line alone, so a report never scans a file.
impl miette::SourceCode for Diagnostic {
    fn read_span(&self, span: &SourceSpan, _: usize, _: usize) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let holds = |label: &&Label| label.marked.start == span.offset() && span.offset() + span.len() < label.line.end;
        let Label { location, line, .. } = self.labels.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let (row, column) = ((location.line as usize).saturating_sub(1), location.column as usize - 1);
        let text = &self.excerpts.as_bytes()[line.clone()];
        Ok(Box::new(MietteSpanContents::new_named(
            printable(&location.file).into(),
            text,
            line.clone().into(),
            row,
            column,
            1,
        )))
    }
}
