//! Finding the ends of lines and of inactive blocks without making tokens.

use crate::syntax::lexer::{comment_end, is_spliced, line_end, word_len};

/// The start of the line after the directive that `from` is in.
pub(super) fn after_directive(text: &[u8], mut from: usize) -> usize {
    while let Some(found) = memchr::memchr3(b'\n', b'/', b'"', &text[from..]) {
        let at = from + found;
        if text[at] == b'\n' && !is_spliced(text, at) {
            return at + 1;
        }
        from = step_over(text, at);
    }
    text.len()
}

/// Just after the `#` of the `#elif`, `#else` or `#endif` that ends the block starting at `from`.
pub(super) fn block_end(text: &[u8], mut from: usize) -> Option<usize> {
    let mut depth = 0_usize;
    // The end of the last comment that had nothing before it on its line.
    let mut blank_to = from;
    loop {
        let at = from + memchr::memchr3(b'#', b'/', b'"', &text[from..])?;
        from = step_over(text, at);
        if text[at] == b'#' && starts_line(text, blank_to, at) {
            match &text[word(text, from)] {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"endif" if depth > 0 => depth -= 1,
                b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif" if depth == 0 => return Some(from),
                _ => {}
            }
        } else if text[at..].starts_with(b"/*") && starts_line(text, blank_to, at) {
            blank_to = from;
        }
    }
}

fn starts_line(text: &[u8], blank_to: usize, at: usize) -> bool {
    match text[blank_to..at].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | 0x0C)) {
        Some(before) => text[blank_to + before] == b'\n' && !is_spliced(text, blank_to + before),
        None => true,
    }
}

/// Past the comment or string that starts at `at`, or else past that one byte.
#[inline]
fn step_over(text: &[u8], at: usize) -> usize {
    match text[at..] {
        [b'/', b'/', ..] => line_end(text, at),
        [b'/', b'*', ..] => comment_end(text, at + 2).unwrap_or(text.len()),
        [b'"', ..] => string_end(text, at + 1).unwrap_or(at + 1),
        _ => at + 1,
    }
}

fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        match text.get(at..)? {
            [] | [b'\n', ..] => return None,
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'\r', ..] => at += 3,
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}

/// Past the spaces, block comments and line splices at `at`.
#[inline]
pub(super) fn skip_blank(text: &[u8], mut at: usize) -> usize {
    loop {
        match text[at..] {
            [b' ' | b'\t' | b'\r' | 0x0C, ..] => at += 1,
            [b'\\', b'\n', ..] => at += 2,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'/', b'*', ..] => at = comment_end(text, at + 2).unwrap_or(text.len()),
            _ => return at,
        }
    }
}

/// The word that follows `from` on its line; empty if something else does.
#[inline]
pub(super) fn word(text: &[u8], from: usize) -> std::ops::Range<usize> {
    let start = skip_blank(text, from);
    start..start + word_len(&text[start..])
}
