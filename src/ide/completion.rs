//! Completion.
//!
//! A made-up name takes the place of the one that is being typed, and analysis tells what it could have found there. The
//! parser mends the rest of the statement. If analysis never gets to the name, the statement is replaced by one that
//! only names it.

use super::analysis::Analysis;
use super::text::{
    closing_bracket, code_only, line_start, loop_header, open_bracket, qualifier_start, statement_around,
};
use super::text::{is_identifier, trim_end, word_at};
use super::unit::CURSOR;
use super::{Analyzer, Document, Form, ItemKind, macros};
use crate::sema::inspect::manual::Page;
use crate::sema::inspect::{Candidate, Fit};
use crate::sorting::CompactSort;
use crate::source::Origin;
use crate::syntax::is_in_word;
use crate::syntax::items::Choice;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    pub name: String,
    pub kind: ItemKind,
    /// Its declaration, or that of its first overload.
    pub detail: String,
    /// Plain text, with code between backticks.
    pub documentation: String,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Completions {
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether another letter may bring more, and not only fewer.
    pub is_partial: bool,
}

/// A half-typed `#include`.
pub struct IncludePrefix<'a> {
    /// What is typed up to the last `/`.
    pub folder: &'a str,
    pub built_in: Vec<BuiltInEntry>,
}

/// The next part of the name of a built-in header.
#[derive(PartialEq)]
pub struct BuiltInEntry {
    pub name: &'static str,
    pub is_folder: bool,
}

/// How many names are offered at once, besides locals.
const MOST: usize = 200;

/// In tokens. A unit that has more has far more names than are offered at once.
const LARGE_UNIT: u32 = 20_000;

const KEYWORDS: &str = "break case cbuffer const continue default discard do else enum false for groupshared if in inout namespace \
    nointerpolation out precise return row_major sizeof static static_assert struct switch template true typedef typename using while";
const DIRECTIVES: &str = "define elif else endif error if ifdef ifndef include pragma undef";

pub fn include_prefix(text: &str, offset: usize) -> Option<IncludePrefix<'_>> {
    let directive =
        text[line_start(text, offset)..offset].trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    let typed = directive.trim_start().strip_prefix(['"', '<'])?;
    let folder = &typed[..typed.rfind('/').map_or(0, |at| at + 1)];
    let rests = crate::syntax::header_names().filter_map(|name| name.strip_prefix(folder));
    let mut built_in: Vec<_> = rests
        .map(|rest| BuiltInEntry { name: rest.split('/').next().unwrap_or(rest), is_folder: rest.contains('/') })
        .collect();
    built_in.dedup();
    Some(IncludePrefix { folder, built_in })
}

impl Completion {
    fn new(name: &str, kind: ItemKind, form: Option<Form>) -> Self {
        let Form { text, documentation, .. } = form.unwrap_or_default();
        Completion { name: name.into(), kind, detail: text, documentation }
    }
}

impl Analyzer {
    pub fn complete(&mut self, document: Document, offset: usize) -> Completions {
        let code = code_only(document.text);
        let word = word_at(document.text, offset);
        let typed = &document.text[word.start..offset];
        let before = trim_end(code[statement_around(&code, word.start).start..word.start].trim_start_matches(is_blank));
        let listed = |page: Page, prefix: &'static str, kind| {
            let entries = page.entries().filter_map(move |it| Some((it.name.strip_prefix(prefix)?, it)));
            entries.map(move |(name, entry)| Completion::new(name, kind, Some(Form::of_entry(entry))))
        };
        let items = if code[..offset].ends_with('~') || typed.starts_with(|it: char| it.is_ascii_digit()) {
            Vec::new()
        } else if code[..offset].ends_with('#') {
            return self.complete_directive(document, word.start, typed).unwrap_or_default();
        } else if let Some(namespace) = attribute_namespace(before) {
            listed(Page::Attributes, namespace, ItemKind::Keyword).collect()
        } else if takes_semantic(before) {
            let others = ["register", "packoffset"].map(|name| Completion::new(name, ItemKind::Keyword, None));
            listed(Page::Semantics, "", ItemKind::Constant).chain(others).collect()
        } else {
            let is_qualified = before.ends_with('.') || before.ends_with("::");
            let rank = |analysis: &mut Analysis, candidates| Some(ranked(analysis, candidates, typed, !is_qualified));
            let mut found = self.candidates_at(document, &code, word, offset, rank).unwrap_or_default();
            // Longer swizzles are offered as letters are typed.
            found.is_partial |= before.ends_with('.');
            return found;
        };
        Completions { items, is_partial: false }
    }

    fn complete_directive(&mut self, document: Document, start: usize, typed: &str) -> Option<Completions> {
        let line = &document.text[line_start(document.text, start)..start];
        if line.trim() == "#" {
            let items = DIRECTIVES.split(' ').map(|name| Completion::new(name, ItemKind::Keyword, None)).collect();
            return Some(Completions { items, is_partial: false });
        }
        (!line.contains("//") && !line.trim_end().ends_with("define")).then_some(())?;
        self.read(document, |unit| {
            unit.inspect(&Choice::default(), |analysis| {
                let mut found = ranked(analysis, Vec::new(), typed, true);
                found.items.retain(|it| it.kind == ItemKind::Macro);
                Some(found)
            })
        })
    }

    /// Gives `answer` what could stand in place of a `word`, which is typed up to `offset`.
    pub(super) fn candidates_at<T: Send>(
        &mut self,
        document: Document,
        code: &str,
        word: Range<usize>,
        offset: usize,
        answer: impl Fn(&mut Analysis, Vec<Candidate>) -> Option<T> + Sync,
    ) -> Option<T> {
        let (typed, before) = (&document.text[word.start..offset], trim_end(&code[..word.start]));
        let initial = typed.chars().next().map(|letter| letter.to_ascii_lowercase());
        let mut attempt = |text: String| {
            self.read(Document { text: &text, ..document }, |unit| {
                let (names, catalog) = (&*unit.reading.names, &unit.reading.catalog);
                let cursor = names.get(CURSOR)?;
                let mut whole = catalog.mentioning(|name| name == cursor);
                catalog.add_users(&mut whole);
                let fits =
                    |name| initial.is_none_or(|it| names.resolve(name).starts_with([it, it.to_ascii_uppercase()]));
                // Few of a large unit's names can be offered at once, so only the likeliest are read until one is begun.
                let is_vast =
                    initial.is_none() && !before.ends_with("::") && unit.reading.map.token_count() > LARGE_UNIT;
                let heads = if before.ends_with('.') {
                    Vec::new()
                } else if is_vast {
                    let words = code[statement_around(code, word.start).start..word.start].split(|it| !is_in_word(it));
                    let symbols: Vec<_> = words.filter(|it| !it.is_empty()).filter_map(|it| names.get(it)).collect();
                    [unit.own_items(), catalog.built_on(&symbols)].concat()
                } else {
                    catalog.declaring(fits)
                };
                let choice = Choice { whole, heads, keeps_bodies: false };
                unit.analyze(&choice, &choice.whole, typed, |analysis| {
                    let candidates = analysis.inspection.candidates().or_else(|| {
                        analysis.inspection.read_templates();
                        analysis.inspection.candidates()
                    });
                    answer(analysis, candidates?)
                })
            })
        };
        // A name that follows a type is being declared, and so is new.
        let last = word_at(before, before.len());
        let follows_type = is_identifier(&before[last]) && !code[before.len()..word.start].contains('\n');
        attempt(in_place(document.text, code, word.clone()))
            .or_else(|| (!follows_type).then(|| attempt(alone(document.text, code, word.start)))?)
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '~'
}

/// The namespace typed so far, if the code ends where the name of an attribute goes.
pub(super) fn attribute_namespace(before: &str) -> Option<&'static str> {
    let (before, namespace) = before.strip_suffix("vk::").map_or((before, ""), |before| (trim_end(before), "vk::"));
    let opens_statement =
        before.starts_with('[') && open_bracket(before, b'(', b')').is_none() && before.ends_with(['[', ',']);
    (opens_statement || before.ends_with("[[")).then_some(namespace)
}

fn takes_semantic(before: &str) -> bool {
    let first = &before[word_at(before, 0)];
    before.ends_with(':')
        && !before.ends_with("::")
        && !before.contains('?')
        && !["case", "default", "struct", "class", "enum"].contains(&first)
}

/// The text with the cursor's name for a word. Parentheses that stay open are closed, or a macro would take all the rest.
fn in_place(text: &str, code: &str, word: Range<usize>) -> String {
    let head = &code[statement_around(code, word.start).start..word.start];
    let open =
        std::iter::successors(open_bracket(head, b'(', b')'), |&at| open_bracket(&head[..at], b'(', b')')).count();
    let stops: &[char] = if loop_header(head).is_some() { &['{', '}'] } else { &['{', '}', ';'] };
    let tail = code[word.end..].split(stops).next().unwrap_or_default();
    let next = |from: usize| Some(from + closing_bracket(&tail[from..], b'(', b')')? + 1);
    let closed = std::iter::successors(next(0), |&from| next(from)).count();
    let closers = if loop_header(head).is_some() { String::new() } else { ")".repeat(open.saturating_sub(closed)) };
    [&text[..word.start], CURSOR, &closers, &text[word.end..]].concat()
}

/// The text with only the cursor's name and its qualifier for the statement around an offset.
fn alone(text: &str, code: &str, offset: usize) -> String {
    let statement = statement_around(code, offset);
    let head = &code[statement.start..offset];
    let probe = format!("static_assert({}{CURSOR});", head[qualifier_start(head)..].replace('~', " "));
    // The variable of a `for` loop is in scope in the rest of its header.
    let loop_variable = loop_header(head).and_then(|header| Some(header.split_once(';')?.0));
    let probe =
        loop_variable.map_or(probe.clone(), |declaration| format!("{{ {}; {probe} }}", declaration.replace('~', " ")));
    [&text[..offset - head.trim_start_matches(is_blank).len()], &probe, &text[statement.end..]].concat()
}

/// Where a name comes from, the likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Function,
    Document,
    Elsewhere,
    MacroElsewhere,
}

/// The least is offered first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    mismatch: u8,
    fit: Fit,
    differs_in_case: bool,
    source: Source,
    name: String,
}

enum Offer {
    Candidate(Candidate),
    Macro(Origin),
}

/// Orders names by how well they match what is typed, then by their types, and then by where they come from.
fn ranked(analysis: &mut Analysis, mut candidates: Vec<Candidate>, typed: &str, with_words: bool) -> Completions {
    let (map, own) = (analysis.map, analysis.own);
    let has_initial =
        |name: &str| typed.bytes().zip(name.bytes()).next().is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b));
    let keywords = KEYWORDS.split_whitespace().filter(|name| with_words && has_initial(name));
    candidates.extend(keywords.map(|name| Candidate::word(name.into(), ItemKind::Keyword)));
    let rank = |name: String, fit, source| Rank {
        mismatch: mismatch(typed, &name),
        fit,
        differs_in_case: !name.starts_with(typed),
        source,
        name,
    };
    let mut offers = Vec::with_capacity(candidates.len());
    for mut candidate in candidates {
        let source = match map.range(candidate.declaration) {
            _ if candidate.is_local => Source::Function,
            Some(range) if Some(range.file) == own => Source::Document,
            _ => Source::Elsewhere,
        };
        let name = std::mem::take(&mut candidate.name);
        offers.push((rank(name, candidate.fit, source), Offer::Candidate(candidate)));
    }
    let macro_fit = if offers.iter().all(|(rank, _)| rank.fit == Fit::Other) { Fit::Other } else { Fit::Close };
    for (name, origin) in macros::all(map, analysis.inspection.interner()).filter(|it| with_words && has_initial(it.0))
    {
        let source = if Some(map.range_of(origin).file) == own { Source::Document } else { Source::MacroElsewhere };
        // Its type is not known, and counts only once the user has begun to type it.
        let fit = if name.starts_with(typed) && !typed.is_empty() { macro_fit } else { Fit::Other };
        offers.push((rank(name.into(), fit, source), Offer::Macro(origin)));
    }
    let is_partial = offers.len() > MOST;
    if is_partial {
        offers.select_nth_unstable_by(MOST, |a, b| a.0.cmp(&b.0));
        let locals: Vec<_> = offers.drain(MOST..).filter(|(rank, _)| rank.source == Source::Function).collect();
        offers.extend(locals);
    }
    offers.compact_sort_by(|a, b| a.0.cmp(&b.0));
    offers.dedup_by(|a, b| a.0.name == b.0.name);
    let describe = |(Rank { name, .. }, offer)| match offer {
        Offer::Macro(origin) => Completion::new(&name, ItemKind::Macro, Some(macros::form(map, &map.range_of(origin)))),
        Offer::Candidate(candidate) => {
            let mut item = analysis.inspection.describe_candidate(name, &candidate);
            item.forms.truncate(1);
            analysis.document(&mut item);
            Completion::new(&item.name, item.kind, item.forms.pop().filter(|form| form.text != item.name))
        }
    };
    Completions { items: offers.into_iter().map(describe).collect(), is_partial }
}

/// 0 if a name starts with what is typed, 1 if it has those letters in order, and else 2. Case does not count.
fn mismatch(typed: &str, name: &str) -> u8 {
    let mut letters = name.bytes();
    match name.get(..typed.len()) {
        Some(start) if start.eq_ignore_ascii_case(typed) => 0,
        _ if typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted))) => 1,
        _ => 2,
    }
}
