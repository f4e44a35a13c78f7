//! How tokens are laid out, which tells much of what a writer meant.

use crate::source::SourceMap;

#[derive(Clone, Copy)]
pub(super) struct Lines<'a>(pub &'a SourceMap);

/// The line that a token stands on. One from a macro stands where that is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Line<'a> {
    /// The global position of its first byte.
    pub start: u32,
    /// The blanks that it starts with.
    pub margin: &'a str,
    /// Whether the token is its first.
    pub is_first: bool,
}

impl Line<'_> {
    /// In columns.
    pub fn indent(self) -> usize {
        const TAB: usize = 4;
        self.margin.bytes().fold(0, |column, blank| if blank == b'\t' { column / TAB * TAB + TAB } else { column + 1 })
    }
}

impl<'a> Lines<'a> {
    /// The end of the input starts a line of its own.
    pub fn of(self, token: usize) -> Line<'a> {
        let position = |token: usize| Some(self.0.outermost(self.0.origin(token as u32)?).position);
        let Some(own) = position(token) else { return Line { is_first: true, ..Line::default() } };
        let (file, base) = self.0.file_at(own);
        let start = own + 1 - file.line_column(own - base).1;
        let text = &file.text[(start - base) as usize..];
        let margin = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
        Line { start, margin, is_first: position(token - 1).is_none_or(|before| !(start..=own).contains(&before)) }
    }
}
