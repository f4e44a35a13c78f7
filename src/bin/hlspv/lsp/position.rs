//! The protocol's lines and columns.

use gen_lsp_types::{Position, PositionEncodingKind, Range};
use std::sync::Arc;

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub const ALL: [(Encoding, PositionEncodingKind); 3] = [
        (Encoding::Utf8, PositionEncodingKind::UTF8),
        (Encoding::Utf16, PositionEncodingKind::UTF16),
        (Encoding::Utf32, PositionEncodingKind::UTF32),
    ];

    pub fn width(self, text: &str) -> u32 {
        (match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 => text.encode_utf16().count(),
            Encoding::Utf32 => text.chars().count(),
        }) as u32
    }
}

/// A text, for converting between offsets and positions. Those outside it are moved into it.
pub struct Lines {
    pub text: Arc<str>,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    /// A line ends with `\n`, `\r\n` or `\r`. The text gets a `\n` for the last of those, as the compiler reads it.
    pub fn new(text: &str, encoding: Encoding) -> Self {
        let mut clean = String::with_capacity(text.len());
        for at in memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| !text[at + 1..].starts_with('\n')) {
            clean.extend([&text[clean.len()..at], "\n"]);
        }
        clean += &text[clean.len()..];
        let starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', clean.as_bytes()).map(|at| at + 1)).collect();
        Lines { text: clean.into(), starts, encoding }
    }

    /// Where a line starts, and its text. They count from 0.
    pub fn line(&self, number: u32) -> (usize, &str) {
        let start = self.starts.get(number as usize).copied().unwrap_or(self.text.len());
        (start, self.text[start..].lines().next().unwrap_or_default())
    }

    pub fn offset(&self, position: Position) -> usize {
        let ((start, line), mut column) = (self.line(position.line), 0);
        let past = line.char_indices().find(|&(at, it)| {
            column += self.encoding.width(&line[at..at + it.len_utf8()]);
            column > position.character
        });
        start + past.map_or(line.len(), |(at, _)| at)
    }

    /// The position of a place in a diagnostic.
    pub fn locate(&self, location: &hlspv::Location) -> Position {
        let (start, line) = self.line(location.line.saturating_sub(1));
        self.position(start + line.floor_char_boundary(location.column as usize - 1))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.starts[line]..offset].trim_end_matches('\r');
        Position { line: line as u32, character: self.encoding.width(before) }
    }

    pub fn range(&self, range: std::ops::Range<usize>) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }
}
