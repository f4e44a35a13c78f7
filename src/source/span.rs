//! Where a construct came from.

/// A run of preprocessed tokens. The [`SourceMap`](super::SourceMap) turns it into files and lines.
///
/// The default span is no location. Spans order as their tokens do in the translation unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// No location.
    pub const NONE: Span = Span { start: 0, end: 0 };

    /// The tokens `start..end`. Token 0 does not exist.
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    /// The one token at `index`.
    pub const fn token(index: u32) -> Span {
        Span { start: index, end: index + 1 }
    }

    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    pub const fn start(self) -> u32 {
        self.start
    }

    pub const fn end(self) -> u32 {
        self.end
    }

    /// Whether the token at `index` is one of its own.
    pub fn holds(self, index: u32) -> bool {
        (self.start()..self.end()).contains(&index)
    }

    /// The smallest span that holds both.
    pub fn to(self, other: Span) -> Span {
        if self.is_none() || other.is_none() {
            return self.or(other);
        }
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// This span, or `fallback` if it is no location.
    pub fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }

    /// The span's last token, such as the closing brace of a block.
    pub fn last(self) -> Span {
        if self.end > self.start { Span::token(self.end - 1) } else { self }
    }
}
