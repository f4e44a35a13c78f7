//! A sentence on each thing that HLSL predeclares, and the names of its parameters.
//!
//! Each line of a page is `name|other(parameter, ...): Sentence.` A method may have a line of its own for `bytes.` and
//! for `structured.` buffers. The parameters of an image's methods are named by their roles.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub(crate) enum Page {
    Intrinsics,
    Methods,
    Attributes,
    Semantics,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub name: &'static str,
    parameters: &'static str,
    pub sentence: &'static str,
}

impl Entry {
    pub fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.parameters.split_terminator(", ")
    }
}

impl Page {
    pub fn entries(self) -> impl Iterator<Item = Entry> {
        let text = match self {
            Page::Intrinsics => include_str!("intrinsics.txt"),
            Page::Methods => include_str!("methods.txt"),
            Page::Attributes => include_str!("attributes.txt"),
            Page::Semantics => include_str!("semantics.txt"),
        };
        text.lines().filter_map(|line| line.split_once(": ")).flat_map(|(head, sentence)| {
            let (names, parameters) = head.trim_end_matches(')').split_once('(').unwrap_or((head, ""));
            names.split('|').map(move |name| Entry { name, parameters, sentence })
        })
    }

    /// Attributes and semantics may be written in any case.
    pub fn find(self, name: &str) -> Option<Entry> {
        self.entries().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }
}

/// The pages on functions, ready for many searches.
pub(super) struct Functions([FxHashMap<&'static str, SmallVec<[Entry; 1]>>; 2]);

impl Functions {
    pub fn new() -> Self {
        Functions([Page::Intrinsics, Page::Methods].map(|page| {
            let mut by_name = FxHashMap::<_, SmallVec<_>>::default();
            page.entries().for_each(|entry| by_name.entry(entry.name).or_default().push(entry));
            by_name
        }))
    }

    /// The entry that names so many parameters. A method has the prefix of its `receiver`, which may be empty.
    pub fn find(&self, receiver: Option<&str>, name: &str, parameters: usize) -> Option<Entry> {
        let page = &self.0[usize::from(receiver.is_some())];
        let own = receiver.filter(|it| !it.is_empty()).and_then(|prefix| page.get([prefix, name].concat().as_str()));
        own.or(page.get(name))?.iter().copied().find(|entry| entry.parameters().count() >= parameters)
    }
}

#[test]
fn everything_that_is_predeclared_has_an_entry() {
    use crate::sema::{attribute, builtins};
    let functions = Functions::new();
    let lacks = |&(receiver, name, count): &(_, &str, _)| functions.find(receiver, name, count).is_none();
    let mut missing: Vec<_> = builtins::rows_to_name().filter(lacks).map(|(_, name, _)| name).collect();
    for row in attribute::ATTRIBUTES {
        let count = row.signature.bytes().filter(u8::is_ascii_alphabetic).count();
        missing.extend(
            Page::Attributes.find(row.name).is_none_or(|it| it.parameters().count() < count).then_some(row.name),
        );
    }
    missing
        .extend(crate::interface::system_values().map(|row| row.0).filter(|name| Page::Semantics.find(name).is_none()));
    assert_eq!(missing, [] as [&str; 0]);
}
