//! Chooses the tokens that a unit must parse and analyze.
//!
//! The choice is closed under names: whatever declares a name that it mentions is in it, in any namespace.

use super::outline::{Outline, Traits};
use super::{Placed, Role, Status, Survey};
use crate::source::{Excerpts, Symbol};
use crate::syntax::Tokens;
use crate::syntax::ast::MatrixOrder;
use crate::syntax::classify::{LOOKAHEAD, Visible};
use crate::syntax::token::{Kind, Lexeme};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
enum Kept {
    Nothing,
    /// All but what is between the braces of its plain functions. Only an editor can do without that.
    Head,
    /// All but the methods whose names are not mentioned.
    Mentioned,
    Whole,
}

pub(crate) struct Selection {
    /// By item.
    kept: Vec<Kept>,
    /// By symbol.
    is_mentioned: Vec<bool>,
}

impl Selection {
    pub fn everything(items: &[Placed]) -> Self {
        Selection { kept: vec![Kept::Whole; items.len()], is_mentioned: Vec::new() }
    }

    /// The items that have no outline, in their namespaces. It is not closed under names, and serves only to be parsed.
    pub fn new_items(items: &[Placed], symbols: usize) -> Self {
        let mut selection = Selection { kept: vec![Kept::Nothing; items.len()], is_mentioned: vec![false; symbols] };
        let mut open = Vec::new();
        for (index, placed) in items.iter().enumerate() {
            if placed.item.role == Role::Open {
                open.push(index);
            }
            if placed.is_new() {
                placed.item.lexemes.iter().for_each(|lexeme| selection.is_mentioned[lexeme.symbol.index()] = true);
                for &outer in open.iter().rev() {
                    if std::mem::replace(&mut selection.kept[outer], Kept::Whole) == Kept::Whole {
                        break;
                    }
                }
                selection.kept[index] = Kept::Whole;
            }
            if placed.item.role == Role::Close {
                selection.kept[index] = open.pop().map_or(Kept::Whole, |open| selection.kept[open]);
            }
        }
        selection
    }

    /// What the module is made from.
    pub fn reached(items: &[Placed], survey: &Survey, statuses: &[Status], roots: Roots) -> Self {
        let (kept, is_mentioned) = (vec![Kept::Nothing; items.len()], vec![false; survey.names.symbols()]);
        let mut selection = Selection { kept, is_mentioned };
        let mut search = Search::new(&mut selection, items, survey);
        if let Roots::EntryPoint(Some(name)) = roots {
            search.mention(&[name]);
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
        let (kept, is_mentioned) = (vec![Kept::Nothing; items.len()], vec![false; survey.names.symbols()]);
        let mut selection = Selection { kept, is_mentioned };
        let mut search = Search::new(&mut selection, items, survey);
        search.brings = if keeps_bodies { Kept::Mentioned } else { Kept::Head };
        for index in whole {
            search.keep(index, Kept::Whole);
            if items[index].is_new() {
                search.mention(&items[index].item.lexemes.iter().map(|lexeme| lexeme.symbol).collect::<Vec<_>>());
            }
        }
        heads.iter().for_each(|&index| search.keep(index, Kept::Head));
        search.finish();
        selection
    }

    /// Adds what must be checked for its messages.
    pub fn add_unchecked(&mut self, items: &[Placed], survey: &Survey, statuses: &[Status]) {
        let is_missing = |&index: &usize| {
            matches!(statuses[index], Status::Unchecked | Status::Warned) && self.kept[index] != Kept::Whole
        };
        let missing: Vec<_> = (0..items.len()).filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        let mut search = Search::new(self, items, survey);
        missing.into_iter().for_each(|index| search.keep(index, Kept::Whole));
        search.finish();
    }

    fn mentions(&self, name: Symbol) -> bool {
        self.is_mentioned.get(name.index()).is_some_and(|&is| is)
    }

    /// Calls `visit` with each kept item and each run of its tokens that is kept.
    fn for_each_run<'a>(&self, items: &[Placed<'a>], mut visit: impl FnMut(Placed<'a>, u32, u32)) {
        for (&placed, &kept) in items.iter().zip(&self.kept).filter(|(_, kept)| **kept != Kept::Nothing) {
            let methods = placed.outline.filter(|_| kept == Kept::Mentioned).map_or(&[][..], |it| &it.methods);
            let mut from = 0;
            for method in methods.iter().filter(|method| !self.mentions(method.name)) {
                visit(placed, from, method.tokens.start);
                from = method.tokens.end;
            }
            for body in placed.outline.filter(|_| kept == Kept::Head).map_or(&[][..], |it| &it.body_tokens) {
                visit(placed, from, body.start + 1);
                from = body.end - 1;
            }
            visit(placed, from, placed.item.lexemes.len() as u32);
        }
    }

    pub fn tokens(
        &self,
        items: &[Placed],
        visible: &[Visible],
        pack_matrix: &[(u32, MatrixOrder)],
    ) -> (Tokens, Excerpts) {
        let (mut count, mut excerpts) = (Tokens::FIRST + LOOKAHEAD, Excerpts::default());
        self.for_each_run(items, |_, from, to| count += (to - from) as usize);
        let mut list = Vec::with_capacity(count);
        list.push(Lexeme::marker(Kind::Semi));
        self.for_each_run(items, |placed, from, to| {
            excerpts.push(list.len() as u32, placed.start + from..placed.start + to);
            list.extend_from_slice(&placed.item.lexemes[from as usize..to as usize]);
        });
        list.extend([Lexeme::marker(Kind::End); LOOKAHEAD]);
        let pack_matrix = pack_matrix.iter().map(|&(at, order)| (excerpts.next_kept(at), order)).collect();
        let relevant = visible.iter().filter(|entry| self.mentions(entry.name));
        let visible = relevant.map(|&entry| Visible { at: excerpts.next_kept(entry.at + 1), ..entry }).collect();
        (Tokens { list, pack_matrix, visible }, excerpts)
    }

    pub fn reach(&self, items: &[Placed], survey: &Survey, pack_matrix: &[(u32, MatrixOrder)]) -> Reach {
        let (mut words, mut excerpts, mut next) = (Vec::new(), Excerpts::default(), 0);
        self.for_each_run(items, |placed, from, to| {
            words.extend([placed.item.number, from, to]);
            excerpts.push(next, placed.start + from..placed.start + to);
            next += to - from;
        });
        words.push(u32::MAX);
        words.extend(pack_matrix.iter().flat_map(|&(at, order)| [excerpts.next_kept(at), order as u32]));
        words.push(u32::MAX);
        for entry in survey.visible.iter().filter(|entry| self.mentions(entry.name)) {
            words.extend([excerpts.next_kept(entry.at + 1), entry.name.index() as u32, entry.meaning.bits().into()]);
        }
        Reach(words.into())
    }
}

/// Closes a selection under names.
struct Search<'a> {
    selection: &'a mut Selection,
    items: &'a [Placed<'a>],
    survey: &'a Survey,
    /// How much a mention keeps of the items that declare the name.
    brings: Kept,
    /// Lists of names that are yet to be mentioned.
    waiting: Vec<&'a [Symbol]>,
    /// The mentions of the methods of kept items, by the names that would bring them in.
    dormant: FxHashMap<Symbol, SmallVec<[&'a [Symbol]; 2]>>,
}

impl<'a> Search<'a> {
    fn new(selection: &'a mut Selection, items: &'a [Placed<'a>], survey: &'a Survey) -> Self {
        let (waiting, dormant) = Default::default();
        let mut search = Search { selection, items, survey, brings: Kept::Mentioned, waiting, dormant };
        for (index, placed) in items.iter().enumerate() {
            if search.selection.kept[index] == Kept::Mentioned {
                let methods = placed.outline.into_iter().flat_map(|outline| &outline.methods);
                for method in methods.filter(|method| !search.selection.is_mentioned[method.name.index()]) {
                    search.dormant.entry(method.name).or_default().push(&method.mentions);
                }
            }
        }
        search
    }

    fn keep(&mut self, index: usize, wanted: Kept) {
        let placed = self.items[index];
        let has_methods = placed.outline.is_some_and(|outline| !outline.methods.is_empty());
        let wanted = if has_methods || wanted == Kept::Head { wanted } else { Kept::Whole };
        if self.selection.kept[index] >= wanted {
            return;
        }
        self.selection.kept[index] = wanted;
        match placed.outline {
            Some(outline) if wanted == Kept::Whole => {
                self.waiting.extend([&*outline.head.names, &outline.bodies.names])
            }
            Some(outline) if wanted == Kept::Head => self.waiting.push(&outline.head.names),
            Some(outline) => {
                self.waiting.push(&outline.without_methods);
                for method in &outline.methods {
                    if self.selection.mentions(method.name) {
                        self.waiting.push(&method.mentions);
                    } else {
                        self.dormant.entry(method.name).or_default().push(&method.mentions);
                    }
                }
            }
            None => {}
        }
    }

    fn mention(&mut self, names: &[Symbol]) {
        for &name in names {
            if !std::mem::replace(&mut self.selection.is_mentioned[name.index()], true) {
                self.survey.names.declarers(name).for_each(|index| self.keep(index, self.brings));
                self.waiting.extend(self.dormant.remove(&name).into_iter().flatten());
            }
        }
    }

    fn finish(mut self) {
        while let Some(names) = self.waiting.pop() {
            self.mention(names);
        }
    }
}
