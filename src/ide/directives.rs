//! The directives of a text, whether a preprocessor would reach them or not.

use super::text::{is_identifier, word_at};
use crate::syntax::asides;
use std::ops::Range;

pub(super) struct Directive<'a> {
    /// From the `#` to the end of its last line.
    pub range: Range<usize>,
    pub name: &'a str,
    /// What follows the name, up to the end of the range.
    pub rest: &'a str,
}

pub(super) fn directives(text: &str) -> Vec<Directive<'_>> {
    let ranges = asides(text).into_iter().filter(|aside| aside.is_directive).map(|aside| aside.range);
    let directive = |range: Range<usize>| {
        let line = text[range.start + 1..range.end].trim_start();
        let (name, rest) = line.split_at(word_at(line, 0).end);
        Directive { range, name, rest: rest.trim_start() }
    };
    ranges.map(directive).collect()
}

impl<'a> Directive<'a> {
    pub fn opens(&self) -> bool {
        self.name.starts_with("if")
    }

    pub fn continues(&self) -> bool {
        self.name.starts_with("el")
    }

    /// The macro that a `#define` defines, and its parameters if it has a list of them.
    pub fn definition(&self) -> Option<(&'a str, Option<Vec<&'a str>>)> {
        let (name, rest) = self.rest.split_at(word_at(self.rest, 0).end);
        let list = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let trimmed = |it: &'a str| it.trim_matches(|it: char| it.is_whitespace() || it == '\\');
        (self.name == "define").then(|| (name, list.map(|(list, _)| list.split_terminator(',').map(trimmed).collect())))
    }

    /// The macros that a conditional tests, each with whether it wants that defined or true.
    pub fn tested(&self) -> Vec<(&'a str, bool)> {
        let condition = self.rest.split("//").next().unwrap_or_default().split("/*").next().unwrap_or_default();
        let test = |term: &'a str| {
            let mut words = term.split(|it| !crate::syntax::is_in_word(it));
            let is_negated = self.name.ends_with("ndef") || term.trim_start_matches([' ', '(']).starts_with('!');
            Some((words.find(|&word| word != "defined" && is_identifier(word))?, !is_negated))
        };
        condition.split(['&', '|']).filter_map(test).collect()
    }
}

/// The conditionals around an offset, the outermost first. Each has its directives up to that of the offset's branch.
pub(super) fn conditionals_at<'d, 'a>(directives: &'d [Directive<'a>], offset: usize) -> Vec<Vec<&'d Directive<'a>>> {
    let mut open = Vec::new();
    directives.iter().take_while(|it| it.range.end <= offset).for_each(|directive| track(&mut open, directive));
    open
}

fn track<'d, 'a>(open: &mut Vec<Vec<&'d Directive<'a>>>, directive: &'d Directive<'a>) {
    match open.last_mut() {
        _ if directive.opens() => open.push(vec![directive]),
        Some(branches) if directive.continues() => branches.push(directive),
        _ if directive.name == "endif" => _ = open.pop(),
        _ => {}
    }
}

/// Whether only a C++ compiler takes the last of these branches.
fn is_for_host(branches: &[&Directive]) -> bool {
    branches.split_last().is_some_and(|(own, earlier)| {
        own.tested() == [("__cplusplus", true)] || earlier.iter().any(|it| it.tested() == [("__cplusplus", false)])
    })
}

/// An `#include` that a shader may obey.
pub struct Include {
    /// With `/` between its parts. It is empty if macros make it.
    pub name: String,
    pub is_angled: bool,
    /// The name, between its quotes.
    pub range: Range<usize>,
}

pub fn includes(text: &str) -> Vec<Include> {
    let (all, mut open, mut found) = (directives(text), Vec::new(), Vec::new());
    for directive in &all {
        track(&mut open, directive);
        if directive.name == "include" && !open.iter().any(|branches| is_for_host(branches)) {
            let name = directive.rest.strip_prefix(['"', '<']).and_then(|rest| rest.split_once(['"', '>']));
            let (name, start) = (name.map_or("", |it| it.0), directive.range.end - directive.rest.len() + 1);
            let is_angled = directive.rest.starts_with('<');
            found.push(Include { name: name.replace('\\', "/"), is_angled, range: start..start + name.len() });
        }
    }
    found
}
