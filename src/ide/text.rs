//! Reads half-typed source as text, where no parser would.

use crate::syntax::{Aside, asides, is_in_word};
use std::ops::Range;

/// The identifier that holds or touches an offset. It may be empty.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_in_word).len()..text.len() - text[offset..].trim_start_matches(is_in_word).len()
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(is_in_word)
        && !crate::syntax::is_reserved(name)
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// The text with each byte of its comments and strings replaced by `~`, and of its directives by `#`.
pub(super) fn code_only(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    for Aside { range, is_directive } in asides(text) {
        code += &text[code.len()..range.start];
        code.extend(std::iter::repeat_n(if is_directive { '#' } else { '~' }, range.len()));
    }
    code += &text[code.len()..];
    code
}

/// Drops the spaces and the comments at the end of code.
pub(super) fn trim_end(code: &str) -> &str {
    code.trim_end_matches(|character: char| character.is_whitespace() || character == '~')
}

/// Where the bracket that is open at the end of `code` stands.
pub(super) fn open_bracket(code: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    code.bytes().rposition(|byte| {
        depth += i32::from(byte == close) - i32::from(byte == open);
        depth < 0
    })
}

/// Where the `a.b[c].` or `A<B>::` at the end of `code` starts.
pub(super) fn qualifier_start(code: &str) -> usize {
    let mut start = code.len();
    while let Some(before) =
        trim_end(&code[..start]).strip_suffix('.').or_else(|| trim_end(&code[..start]).strip_suffix("::"))
    {
        let mut operand = trim_end(before);
        while let Some(&(open, close)) =
            [(b'(', b')'), (b'[', b']'), (b'<', b'>')].iter().find(|it| operand.as_bytes().last() == Some(&it.1))
        {
            let Some(at) = open_bracket(&operand[..operand.len() - 1], open, close) else { break };
            operand = &operand[..at];
        }
        start = word_at(operand, operand.len()).start;
    }
    start
}

/// What follows the `for (` that is open at the end of `code`.
pub(super) fn loop_header(code: &str) -> Option<&str> {
    let mut openers =
        std::iter::successors(open_bracket(code, b'(', b')'), |&at| open_bracket(&code[..at], b'(', b')'));
    openers.find(|&at| trim_end(&code[..at]).ends_with("for")).map(|at| &code[at + 1..])
}

/// The statement or the declaration around an offset of `code`, up to the end of its line at most.
pub(super) fn statement_around(code: &str, offset: usize) -> Range<usize> {
    let mut start = offset;
    loop {
        start = code[..start].rfind([';', '{', '}', '#']).map_or(0, |at| at + 1);
        let Some(before) = code[..start].strip_suffix(['{', ';']) else { break };
        let in_list = code[..start].ends_with('{') && trim_end(before).ends_with('=');
        let line = &before[line_start(before, before.len())..];
        let in_header = code[..start].ends_with(';') && loop_header(line).is_some();
        if !in_list && !in_header {
            break;
        }
        start -= 1;
    }
    let is_open =
        open_bracket(&code[start..offset], b'{', b'}').is_some() || loop_header(&code[start..offset]).is_some();
    let stops: &[char] = if is_open { &['\n', '{'] } else { &['\n', '{', '}', ';'] };
    start..code[offset..].find(stops).map_or(code.len(), |at| offset + at)
}

/// Where the bracket that is open at the start of `code` is closed.
pub(super) fn closing_bracket(code: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    code.bytes().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth < 0
    })
}

/// Whether what follows is the macro that a pragma saves or restores.
fn is_stacked(before: &str) -> bool {
    let head = before.strip_suffix('"').unwrap_or_default().trim_end_matches([' ', '\t', '(', '\\']);
    head.ends_with("push_macro") || head.ends_with("pop_macro")
}

/// Each offset at which `name` is a word of the code or of a directive, and not of a comment, a string or a file's name.
pub(super) fn words(text: &str, name: &str) -> Vec<usize> {
    let is_word = |&start: &usize| word_at(text, start) == (start..start + name.len());
    let mut starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), name).filter(is_word).collect();
    let all = if starts.is_empty() { Vec::new() } else { asides(text) };
    starts.retain(|&start| match all.get(all.partition_point(|aside| aside.range.end <= start)) {
        Some(_) if is_stacked(&text[..start]) => true,
        Some(Aside { range, is_directive }) if range.start <= start => {
            let line = &text[range.start + 1..range.end];
            let has_code = ["if", "el", "define", "undef"].iter().any(|name| line.trim_start().starts_with(name));
            let is_computed = line.trim_start().strip_prefix("include").is_some_and(|rest| !rest.contains('<'));
            *is_directive && (has_code || is_computed) && code_only(line).as_bytes()[start - range.start - 1] != b'~'
        }
        _ => true,
    });
    starts
}
