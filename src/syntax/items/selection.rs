//! Chooses the tokens that a unit must parse and analyze.
//!
//! The choice is closed under names: whatever declares a name that it mentions is in it, in any namespace. The
//! exceptions are that merely declaring a name does not bring the specializations that bear it, and [`Thrift`].

use super::outline::{Outline, Traits};
use super::search::Search;
use super::{Item, Placed, Role, Status, Survey};
use crate::source::{Excerpts, Symbol};
use crate::syntax::ast::MatrixOrder;
use crate::syntax::classify::{LOOKAHEAD, Visible};
use crate::syntax::token::{Kind, Lexeme};
use crate::syntax::{Tokens, words};
use std::ops::Range;

/// Where the code of a module starts.
#[derive(Clone, Copy)]
pub(crate) enum Roots {
    /// Nothing if no token spells its name.
    EntryPoint(Option<Symbol>),
    Library,
}

/// Exactly the code that a module is made from. Units that agree in this and in their options give the same module.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Reach(Box<[u32]>);

impl Reach {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kept {
    Nothing,
    /// All but what is between the braces of its plain functions. That is enough for code that never runs.
    Head,
    /// All but the members whose names are not mentioned.
    Mentioned,
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    None,
    /// It stands only as the name that items declare.
    Declaration,
    Use,
}

/// What is left out on trial. The analysis shows if it was needed after all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Thrift {
    /// The bodies of the functions that only unchecked code mentions. A new initializer may call one.
    pub bodies: bool,
    /// Each *table*, which is many [spare](Status::Spare) specializations of one class template. Code that mentions the
    /// name makes few of those instances, or none.
    pub tables: bool,
}

pub(crate) struct Selection {
    /// By item.
    pub(super) kept: Vec<Kept>,
    /// By symbol.
    pub(super) mentions: Vec<Mention>,
    /// The labels of the specializations that have been left out on trial.
    pub withheld: Vec<u32>,
}

impl Selection {
    fn nothing(items: &[Placed], symbols: usize) -> Self {
        Selection {
            kept: vec![Kept::Nothing; items.len()],
            mentions: vec![Mention::None; symbols],
            withheld: Vec::new(),
        }
    }

    pub fn everything(items: &[Placed]) -> Self {
        Selection { kept: vec![Kept::Whole; items.len()], ..Selection::nothing(&[], 0) }
    }

    /// The items that have no outline, in their namespaces. It is not closed under names, and serves only to be parsed.
    pub fn new_items(items: &[Placed], symbols: usize) -> Self {
        let mut selection = Selection::nothing(items, symbols);
        for (index, placed) in items.iter().enumerate().filter(|(_, placed)| placed.is_new()) {
            placed.item.lexemes.iter().for_each(|lexeme| selection.mentions[lexeme.symbol.index()] = Mention::Use);
            selection.kept[index] = Kept::Whole;
        }
        selection.add_namespaces(items);
        selection
    }

    /// Keeps both ends of each namespace that holds something that is kept.
    pub(super) fn add_namespaces(&mut self, items: &[Placed]) {
        let mut open = Vec::new();
        for (index, placed) in items.iter().enumerate() {
            if self.kept[index] != Kept::Nothing {
                for &outer in open.iter().rev() {
                    if std::mem::replace(&mut self.kept[outer], Kept::Whole) == Kept::Whole {
                        break;
                    }
                }
            }
            match placed.role {
                Role::Open => open.push(index),
                Role::Close => self.kept[index] = open.pop().map_or(Kept::Whole, |open| self.kept[open]),
                Role::Declaration => {}
            }
        }
    }

    /// What the classifier learns of the names that it mentions, from the items that have outlines.
    pub fn visible(&self, items: &[Placed]) -> Vec<Visible> {
        let end = self.kept.iter().rposition(|&kept| kept != Kept::Nothing).unwrap_or(0);
        let mut visible = Vec::new();
        for placed in &items[..end] {
            let entries = placed.outline.map_or(&[][..], |outline| &outline.visible[..]);
            for &entry in entries.iter().filter(|entry| self.mentions(entry.name)) {
                visible.push(Visible { at: placed.start + entry.at, ..entry });
            }
        }
        visible
    }

    /// What the module is made from.
    pub fn reached(items: &[Placed], survey: &Survey, statuses: &[Status], roots: Roots, thrift: Thrift) -> Self {
        let mut selection = Selection::nothing(items, survey.names.symbols());
        let mut search = Search::new(&mut selection, items, survey, Kept::Mentioned);
        search.withholds_by = thrift.tables.then_some(statuses);
        if let Roots::EntryPoint(Some(name)) = roots {
            search.mention(&[name], Mention::Use);
        }
        let is_exported = |outline: &Outline| outline.traits.contains(Traits::EXPORTED);
        for (index, status) in statuses.iter().enumerate() {
            match status {
                Status::Effective => search.keep(index, Kept::Whole),
                Status::Needed => search.keep(index, Kept::Mentioned),
                _ if matches!(roots, Roots::Library) && items[index].outline.is_some_and(is_exported) => {
                    search.keep(index, Kept::Mentioned);
                }
                _ => {}
            }
        }
        search.finish();
        selection
    }

    /// Some `whole` items and some `heads`, with what they mention.
    #[cfg(feature = "ide")]
    pub fn around(
        items: &[Placed],
        survey: &Survey,
        whole: impl Iterator<Item = usize>,
        heads: &[usize],
        keeps_bodies: bool,
    ) -> Self {
        let mut selection = Selection::nothing(items, survey.names.symbols());
        let mut search =
            Search::new(&mut selection, items, survey, if keeps_bodies { Kept::Mentioned } else { Kept::Head });
        // So enums are whole, and a misspelled enumerator gets its suggestion.
        search.mention(&[words::SWITCH], Mention::Use);
        for index in whole {
            search.keep(index, Kept::Whole);
            let spelled = || items[index].item.lexemes.iter().map(|lexeme| lexeme.symbol).collect();
            let names: Vec<_> = items[index].outline.map_or_else(spelled, |outline| outline.declares().into());
            search.mention(&names, Mention::Use);
        }
        heads.iter().for_each(|&index| search.keep(index, Kept::Head));
        search.finish();
        selection
    }

    /// Adds what must be checked for its messages.
    pub fn add_unchecked(&mut self, items: &[Placed], survey: &Survey, statuses: &[Status], thrift: Thrift) {
        let is_missing = |&index: &usize| matches!(statuses[index], Status::Unchecked | Status::Warned);
        let missing: Vec<_> = (0..items.len()).filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        let mut search = Search::new(self, items, survey, if thrift.bodies { Kept::Head } else { Kept::Mentioned });
        search.withholds_by = thrift.tables.then_some(statuses);
        for index in missing {
            search.keep(index, Kept::Whole);
            // An explicit specialization may repeat another.
            let outline = items[index].outline.filter(|outline| !outline.traits.contains(Traits::GENERIC));
            search.mention(outline.map_or(&[], Outline::declares), Mention::Use);
        }
        search.finish();
    }

    /// The indices of the items that it keeps something of.
    pub(super) fn items(&self) -> impl Iterator<Item = usize> {
        (0..self.kept.len()).filter(|&index| self.kept[index] != Kept::Nothing)
    }

    #[inline]
    pub(super) fn mentions(&self, name: Symbol) -> bool {
        self.mentions.get(name.index()).is_some_and(|&mention| mention != Mention::None)
    }

    /// The runs of tokens that are kept, in order.
    fn runs<'a>(&self, items: &[Placed<'a>]) -> Vec<Run<'a>> {
        let mut runs = Vec::new();
        for index in self.items() {
            let (placed, kept) = (items[index], self.kept[index]);
            let mut run = Run { item: placed.item, start: placed.start, offsets: 0..0, ends_hollow_body: false };
            let mut skip = |gap: Range<u32>, is_body: bool| {
                runs.push(Run { offsets: run.offsets.start..gap.start, ..run });
                (run.offsets.start, run.ends_hollow_body) = (gap.end, is_body);
            };
            match (kept, placed.outline) {
                // The warnings about a `switch` tell of all the enumerators.
                (_, Some(outline)) if outline.traits.contains(Traits::ENUM) && self.mentions(words::SWITCH) => {}
                (Kept::Mentioned, Some(outline)) => {
                    let unmentioned = outline.members.iter().filter(|member| !self.mentions(member.name));
                    unmentioned.for_each(|member| skip(member.tokens.clone(), false));
                }
                (Kept::Head, Some(outline)) => {
                    outline.body_tokens.iter().for_each(|body| skip(body.start + 1..body.end - 1, true));
                }
                _ => {}
            }
            skip(placed.end - placed.start..0, false);
        }
        runs
    }

    pub fn tokens(
        &self,
        items: &[Placed],
        visible: &[Visible],
        pack_matrix: &[(u32, MatrixOrder)],
    ) -> (Tokens, Excerpts) {
        let (runs, mut excerpts) = (self.runs(items), Excerpts::default());
        let count: usize = runs.iter().map(|run| run.offsets.len()).sum();
        let mut list = Vec::with_capacity(Tokens::FIRST + count + LOOKAHEAD);
        list.push(Lexeme::marker(Kind::Semi));
        for run in runs {
            let first = list.len();
            excerpts.push(first as u32, run.in_unit());
            list.extend_from_slice(&run.item.lexemes[run.offsets.start as usize..run.offsets.end as usize]);
            if run.ends_hollow_body {
                list[first] = Tokens::END_OF_HOLLOW_BODY;
            }
        }
        list.extend([Lexeme::marker(Kind::End); LOOKAHEAD]);
        let pack_matrix = pack_matrix.iter().map(|&(at, order)| (excerpts.next_kept(at), order)).collect();
        let relevant = visible.iter().filter(|entry| self.mentions(entry.name));
        let visible = relevant.map(|&entry| Visible { at: excerpts.next_kept(entry.at + 1), ..entry }).collect();
        (Tokens { list, pack_matrix, visible }, excerpts)
    }

    pub fn reach(&self, items: &[Placed], survey: &Survey, pack_matrix: &[(u32, MatrixOrder)]) -> Reach {
        let (mut words, mut excerpts, mut next) = (Vec::new(), Excerpts::default(), 0);
        for run in self.runs(items) {
            words.extend([run.item.number, run.offsets.start, run.offsets.end]);
            excerpts.push(next, run.in_unit());
            next += run.offsets.len() as u32;
        }
        words.push(u32::MAX);
        words.extend(pack_matrix.iter().flat_map(|&(at, order)| [excerpts.next_kept(at), order as u32]));
        words.push(u32::MAX);
        for entry in survey.visible.iter().filter(|entry| self.mentions(entry.name)) {
            words.extend([excerpts.next_kept(entry.at + 1), entry.name.index() as u32, entry.meaning.bits().into()]);
        }
        Reach(words.into())
    }
}

/// Consecutive tokens of one item.
struct Run<'a> {
    item: &'a Item,
    /// Where the item starts in the unit.
    start: u32,
    offsets: Range<u32>,
    /// Whether the first is the `}` of a body that is left out.
    ends_hollow_body: bool,
}

impl Run<'_> {
    fn in_unit(&self) -> Range<u32> {
        self.start + self.offsets.start..self.start + self.offsets.end
    }
}
