//! Text to preprocessing tokens, a directive or a run of lines between directives at a time.

use super::token::{Flags, Kind, Token};
use crate::source::{ExpansionId, Interner, Symbol};
use logos::{Lexer, Logos};

/// How much one call of [`lex`] reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The rest of a logical line.
    Line,
    /// From the start of a line to the next directive.
    Text,
    /// The same, but it may stop at an earlier line, so that the tokens are still in the cache when they are read.
    Batch,
}

/// From this many tokens on, a batch is full.
const BATCH: usize = 512;

/// Why [`lex`] stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// After the line or the batch, or at the end of the text.
    End,
    /// Just after the `#` of a directive.
    Directive,
    /// At a `/*` that is never closed.
    OpenComment,
}

/// Appends the tokens from `text[start..]` to `out`, and returns where and why it stopped.
/// `base` is the global position of the text's first byte.
pub(super) fn lex(
    text: &str,
    start: usize,
    base: u32,
    extent: Extent,
    names: &mut Interner,
    out: &mut Vec<Token>,
) -> (usize, Stop) {
    let mut lexer = Kind::lexer(text.as_bytes());
    lexer.bump(start);
    let mut line_start = out.len();
    // Where a token with no space before it would start.
    let mut adjacent = if extent == Extent::Line { start } else { usize::MAX };
    loop {
        // Whether one space comes next is hard to predict, and this takes no branch on it.
        lexer.bump(usize::from(lexer.remainder().starts_with(b" ")));
        let Some(result) = lexer.next() else { break };
        let mut span = lexer.span();
        let (kind, symbol) = match result {
            Ok(kind @ (Kind::Ident | Kind::Number | Kind::Str | Kind::Char)) => {
                (kind, names.intern_part(text, span.clone()))
            }
            Ok(Kind::Newline) if extent == Extent::Line => return (span.start + 1, Stop::End),
            Ok(Kind::Newline) => {
                line_start = out.len();
                // What ends in a name or a `)` may come to the name of a macro, whose `(` must be in the same batch.
                if line_start >= BATCH
                    && extent == Extent::Batch
                    && !matches!(out[line_start - 1].kind, Kind::Ident | Kind::RParen)
                {
                    return (span.start, Stop::End);
                }
                continue;
            }
            Ok(Kind::Comment) => continue,
            Ok(Kind::Splice) => {
                if adjacent == span.start {
                    if let Some(last) = out[line_start..].last_mut() {
                        lexer.bump(continue_token(last, &text[span.end..], names));
                    }
                    adjacent = lexer.span().end;
                }
                continue;
            }
            Ok(Kind::Hash) if extent != Extent::Line && out.len() == line_start => return (span.end, Stop::Directive),
            Ok(kind) => (kind, Symbol::EMPTY),
            Err(()) if text[span.start..].starts_with("/*") => return (span.start, Stop::OpenComment),
            Err(()) => {
                // A quote that is never closed must not swallow the rest of its line.
                span.end = text.ceil_char_boundary(span.start + 1);
                lexer = Kind::lexer(text.as_bytes());
                lexer.bump(span.end);
                (Kind::Invalid, names.intern(&text[span.clone()]))
            }
        };
        out.push(Token {
            kind,
            flags: if span.start == adjacent { Flags::empty() } else { Flags::SPACE },
            len: (span.end - span.start).min(u16::MAX.into()) as u16,
            symbol,
            position: base + span.start as u32,
            expansion: ExpansionId::NONE,
        });
        adjacent = span.end;
    }
    (text.len(), Stop::End)
}

/// Extends `token` over a line splice that cuts it in two, and returns how much of `rest` it took.
#[cold]
fn continue_token(token: &mut Token, rest: &str, names: &mut Interner) -> usize {
    let word = rest.find(|c: char| c.is_whitespace() || c == '\\').unwrap_or(rest.len());
    if word == 0 {
        return 0;
    }
    let head = token.spelling(names).len();
    let joined = [token.spelling(names), &rest[..word]].concat();
    match first_token(&joined) {
        Some((kind, len)) if len > head => {
            (token.kind, token.symbol) = (kind, names.intern(&joined[..len]));
            len - head
        }
        _ => 0,
    }
}

/// The kind and length of the token that `text` starts with.
pub(super) fn first_token(text: &str) -> Option<(Kind, usize)> {
    let mut lexer = Kind::lexer(text.as_bytes());
    let kind = lexer.next()?.ok().filter(|&kind| kind != Kind::Comment)?;
    Some((kind, lexer.span().end))
}

/// Text in which an editor or a repair must not look for code.
pub(crate) struct Aside {
    pub range: std::ops::Range<usize>,
    /// Otherwise it is a comment or a quoted literal.
    pub is_directive: bool,
}

/// The asides of a text that may be half typed, in order. Those in a directive are a part of it.
pub(crate) fn asides(text: &str) -> Vec<Aside> {
    let (mut found, mut directive, mut is_line_start) = (Vec::new(), None, true);
    let mut lexer = Kind::lexer(text.as_bytes());
    while let Some(result) = lexer.next() {
        let mut range = lexer.span();
        let kind = result.unwrap_or_else(|()| {
            let kind;
            (kind, range.end) = match text.as_bytes()[range.start..] {
                [b'/', b'*', ..] => (Kind::Comment, text.len()),
                [b'"', ..] => (Kind::Str, line_end(text.as_bytes(), range.start)),
                _ => (Kind::Invalid, text.ceil_char_boundary(range.start + 1)),
            };
            lexer = Kind::lexer(text.as_bytes());
            lexer.bump(range.end);
            kind
        });
        match (kind, directive) {
            (Kind::Newline, Some(start)) => {
                found.push(Aside { range: start..range.start, is_directive: true });
                directive = None;
            }
            (Kind::Hash, None) if is_line_start => directive = Some(range.start),
            (Kind::Comment | Kind::Str | Kind::Char, None) => found.push(Aside { range, is_directive: false }),
            _ => {}
        }
        is_line_start = kind == Kind::Newline || is_line_start && kind == Kind::Comment;
    }
    found.extend(directive.map(|start| Aside { range: start..text.len(), is_directive: true }));
    found
}

/// Takes the rest of an identifier.
#[inline]
pub(super) fn identifier(lexer: &mut Lexer<Kind>) {
    lexer.bump(word_len(lexer.remainder()));
}

/// How many of the bytes that `text` starts with may be in an identifier. The end of a word is hard to predict, so this
/// tests many bytes at once.
#[inline(always)]
pub(super) fn word_len(text: &[u8]) -> usize {
    match text.first_chunk().and_then(|&block| ascii_word_end(block)) {
        Some(len) => len,
        None => unusual_word_len(text),
    }
}

/// The index of the first byte that is in no identifier, if there is one and all up to it are ASCII.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn ascii_word_end(block: [u8; 16]) -> Option<usize> {
    use std::arch::x86_64::*;
    // SAFETY: the target has SSE2, and the one load is of `block`.
    let (in_word, not_ascii) = unsafe {
        let (bytes, all) = (_mm_loadu_si128(block.as_ptr().cast()), |byte: u8| _mm_set1_epi8(byte as i8));
        let within = |bytes, first: u8, last: u8| {
            _mm_and_si128(_mm_cmpgt_epi8(bytes, all(first - 1)), _mm_cmplt_epi8(bytes, all(last + 1)))
        };
        let alphanumeric = _mm_or_si128(within(_mm_or_si128(bytes, all(0x20)), b'a', b'z'), within(bytes, b'0', b'9'));
        let signs = _mm_or_si128(_mm_cmpeq_epi8(bytes, all(b'_')), _mm_cmpeq_epi8(bytes, all(b'$')));
        (_mm_movemask_epi8(_mm_or_si128(alphanumeric, signs)), _mm_movemask_epi8(bytes))
    };
    let end = in_word.trailing_ones() as usize;
    ((not_ascii | 1 << block.len()) >> end & 1 == 0).then_some(end)
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn ascii_word_end(block: [u8; 16]) -> Option<usize> {
    // With no branch and no early exit, this is vectorized. `map` would not be, where it is not inlined.
    let mut ends = block;
    for end in &mut ends {
        let byte = *end;
        let in_word = ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10);
        *end = 0_u8.wrapping_sub(u8::from(!(in_word | (byte == b'_') | (byte == b'$'))));
    }
    let end = u128::from_le_bytes(ends).trailing_zeros() as usize / 8;
    block.get(end).filter(|byte| byte.is_ascii()).map(|_| end)
}

/// For a word that is long, not ASCII, or near the end of the text.
#[inline(never)]
fn unusual_word_len(text: &[u8]) -> usize {
    let mut len = 0;
    while let Some(&block) = text[len..].first_chunk() {
        match ascii_word_end(block) {
            Some(end) => return len + end,
            None if block.is_ascii() => len += block.len(),
            None => break,
        }
    }

    while let Some(letter) = first_char(&text[len..]).filter(|&letter| is_in_word(letter)) {
        len += letter.len_utf8();
    }
    len
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '\u{C0}'..='\u{1FFF}' | '\u{3040}'..='\u{D7FF}')
}

fn first_char(text: &[u8]) -> Option<char> {
    if let &[byte @ 0..0x80, ..] = text {
        return Some(byte.into());
    }
    text[..text.len().min(char::MAX.len_utf8())].utf8_chunks().next()?.valid().chars().next()
}

/// Takes the rest of a preprocessing number, but leaves a swizzle: `1.xxx`, `1.0.xx`.
pub(super) fn number(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    let hexadecimal = matches!(rest.first(), Some(b'x' | b'X'));
    let mut dotted = lexer.slice().starts_with(b".");
    let mut len = 0;
    while let Some(&byte) = rest.get(len) {
        match byte {
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => {}
            b'.' if !dotted && rest[len..].starts_with(b".#INF") => (dotted, len) = (true, len + 1),
            b'.' if !dotted && !matches!(rest.get(len + 1), Some(b'x' | b'r')) => dotted = true,
            b'+' | b'-' if len > 0 && rest[len - 1] | 0x20 == if hexadecimal { b'p' } else { b'e' } => {}
            _ => break,
        }
        len += 1;
    }
    lexer.bump(len);
}

pub(super) fn line_comment(lexer: &mut Lexer<Kind>) {
    lexer.bump(line_end(lexer.remainder(), 0));
}

pub(super) fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    comment_end(lexer.remainder(), 0).map(|end| lexer.bump(end)).is_some()
}

/// The first line feed from `from` on that no backslash escapes, or the end of the text.
pub(super) fn line_end(text: &[u8], mut from: usize) -> usize {
    while let Some(found) = memchr::memchr(b'\n', &text[from..]) {
        if !is_spliced(text, from + found) {
            return from + found;
        }
        from += found + 1;
    }
    text.len()
}

/// Whether a backslash escapes the line feed at `newline`.
#[inline]
pub(super) fn is_spliced(text: &[u8], newline: usize) -> bool {
    text[..newline].iter().rev().find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) == Some(&b'\\')
}

/// Just past the first `*/` from `from` on.
pub(super) fn comment_end(text: &[u8], from: usize) -> Option<usize> {
    let body = &text[from..];
    memchr::memchr_iter(b'/', body).find(|&slash| slash > 0 && body[slash - 1] == b'*').map(|slash| from + slash + 1)
}

#[test]
fn a_word_of_any_length_ends_at_the_first_character_that_could_not_start_one() {
    let samples = ('\0'..='\u{100}').chain("\u{1FFF}\u{2000}\u{303F}\u{3040}\u{D7FF}\u{E000}\u{FFFD}\u{1F600}".chars());
    for (sample, len) in samples.flat_map(|sample| (1..40).map(move |len| (sample, len))) {
        let starts_word = first_token(&sample.to_string()).is_some_and(|(kind, _)| kind == Kind::Ident);
        for rest in ["", " and much more text after it"] {
            let word = format!("{}{sample}z", "a".repeat(len));
            let expected = if starts_word || sample.is_ascii_digit() { word.len() } else { len };
            assert_eq!(first_token(&format!("{word}{rest}")), Some((Kind::Ident, expected)), "{word:?}");
        }
    }
}
