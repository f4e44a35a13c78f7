//! The items of a unit that may be broken, for an editor to choose from.
//!
//! An item that does not parse has no outline. Nobody knows what it declares, so it is a part of every choice.

use super::outline::Traits;
use super::split::Items;
use super::{Fingerprint, Placed, Role, Selection, Setting, Survey, item_at};
use crate::diagnostic::{Diagnostics, Severity};
use crate::source::{Excerpts, Interner, Symbol};
use crate::syntax::token::Kind;
use crate::syntax::{self, Tokens, Unit};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Items are known by their indices, and tokens by theirs in the whole unit.
pub(crate) struct Catalog<'a> {
    items: Vec<Placed<'a>>,
    survey: Survey,
    unit: &'a Unit,
}

/// What to parse. Whatever that mentions comes with it.
#[derive(Default)]
pub(crate) struct Choice {
    pub whole: Vec<usize>,
    /// The bodies of the plain functions in these are left empty.
    pub heads: Vec<usize>,
    /// Whether the functions that are only mentioned keep their bodies.
    pub keeps_bodies: bool,
}

impl<'a> Catalog<'a> {
    pub fn new(split: &'a Items, unit: &'a Unit, names: &mut Interner, dialect: u64, stage: u32) -> Self {
        outline_what_parses(split.placed(), unit, names);
        let items = split.placed();
        // Another thread may have made their outlines.
        names.catch_up();
        let setting = Setting { dialect, stage, pack_matrix: &unit.pack_matrix, symbols: names.len() };
        Catalog { survey: Survey::new(&items, &setting), items, unit }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.items.len()
    }

    /// The tokens of each stretch of a file, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        self.unit.runs.iter().scan(Tokens::FIRST as u32, |next, run| {
            let end = *next + run.lexemes.len() as u32;
            Some(std::mem::replace(next, end)..end)
        })
    }

    pub fn tokens_of(&self, item: usize) -> Range<u32> {
        self.items[item].start..self.items[item].end
    }

    pub fn overlapping(&self, tokens: Range<u32>) -> Range<usize> {
        self.items.partition_point(|it| it.end <= tokens.start)..self.items.partition_point(|it| it.start < tokens.end)
    }

    /// The first token of the first declaration that does not parse.
    pub fn first_broken(&self) -> Option<u32> {
        self.items.iter().find(|placed| placed.is_new()).map(|placed| placed.start)
    }

    /// The items that mention one of these names outside their bodies, if the unit declares it.
    pub fn built_on(&self, names: &[Symbol]) -> Vec<usize> {
        let rows = &self.survey.names;
        let declared: Vec<_> = names.iter().filter(|it| it.index() < rows.symbols() && rows.row(**it) != 0).collect();
        let has_one =
            |placed: Placed| placed.outline.is_some_and(|it| declared.iter().any(|name| it.head().contains(name)));
        self.all().filter(|&item| has_one(self.items[item])).collect()
    }

    /// Stands for an item's tokens.
    pub fn hash(&self, item: usize) -> Fingerprint {
        self.items[item].item.hash
    }

    /// Stands for those and for all that their meaning depends on, if that is known.
    pub fn fingerprint(&self, item: usize) -> Option<Fingerprint> {
        let is_namespace = self.items[item].item.role != Role::Declaration;
        self.survey.checks[item].fingerprint().or(is_namespace.then(|| self.hash(item)))
    }

    pub fn declaring(&self, is_wanted: impl Fn(Symbol) -> bool) -> Vec<usize> {
        let declares =
            |placed: Placed| placed.outline.is_some_and(|it| it.declares().iter().any(|&name| is_wanted(name)));
        self.all().filter(|&item| declares(self.items[item])).collect()
    }

    pub fn mentioning(&self, is_wanted: impl Fn(Symbol) -> bool) -> Vec<usize> {
        let mentions = |placed: Placed| match placed.outline {
            Some(outline) => outline.head().iter().chain(outline.bodies()).any(|&name| is_wanted(name)),
            None => placed.item.lexemes.iter().any(|lexeme| is_wanted(lexeme.symbol)),
        };
        self.all().filter(|&item| mentions(self.items[item])).collect()
    }

    /// Each token of an item that is one of `names`, and whether other items can see it.
    pub fn spellings(&self, item: usize, names: &[Symbol]) -> impl Iterator<Item = (u32, bool)> {
        let Placed { item, start, outline, .. } = self.items[item];
        let bodies = outline.map_or(&[][..], |outline| &outline.body_tokens);
        let offsets = (0..).zip(&*item.lexemes).filter(|(_, lexeme)| names.contains(&lexeme.symbol));
        offsets.map(move |(offset, _)| (start + offset, !bodies.iter().any(|body| body.contains(&offset))))
    }

    pub fn spelling<'n>(&self, token: u32, names: &'n Interner) -> &'n str {
        let placed = item_at(&self.items, token).map(|item| self.items[item]);
        let lexeme = placed.map(|placed| placed.item.lexemes[(token - placed.start) as usize]);
        lexeme.map_or("", |lexeme| lexeme.kind.punctuation().unwrap_or_else(|| names.resolve(lexeme.symbol)))
    }

    /// Adds all that may instantiate the templates among some items, and sorts them.
    pub fn add_users(&self, items: &mut Vec<usize>) {
        let (mut known, mut next) = (FxHashSet::from_iter(items.iter().copied()), 0);
        while next < items.len() {
            let names: FxHashSet<_> = items[next..].iter().flat_map(|&item| self.templates_of(item)).collect();
            next = items.len();
            if !names.is_empty() {
                items.extend(self.mentioning(|name| names.contains(&name)).into_iter().filter(|&it| known.insert(it)));
            }
        }
        items.sort_unstable();
    }

    /// The names by which an item is used, if it has a template.
    fn templates_of(&self, item: usize) -> Vec<Symbol> {
        let Placed { item, outline, .. } = self.items[item];
        let mut names = match outline {
            _ if item.lexemes.iter().all(|lexeme| lexeme.kind != Kind::Template) => Vec::new(),
            Some(outline) => {
                outline.declares().iter().copied().chain(outline.members.iter().map(|it| it.name)).collect()
            }
            // What is being typed is declared before the first brace, by a name that no other item declares.
            None => {
                let head = item.lexemes.iter().take_while(|lexeme| lexeme.kind != Kind::LBrace);
                let names = head.filter(|it| it.kind == Kind::Ident).map(|it| it.symbol);
                names.filter(|&name| self.survey.names.row(name) == 0).collect()
            }
        };
        names.retain(|&name| name != Symbol::EMPTY);
        names
    }

    pub fn tokens(&self, choice: &Choice) -> (Tokens, Excerpts) {
        let is_always_there = |&item: &usize| {
            let Placed { item, outline, .. } = self.items[item];
            item.role != Role::Declaration || outline.is_none_or(|it| it.traits.contains(Traits::DIRECTIVE))
        };
        let whole = choice.whole.iter().copied().chain(self.all().filter(is_always_there));
        let selection = Selection::around(&self.items, &self.survey, whole, &choice.heads, choice.keeps_bodies);
        selection.tokens(&self.items, &self.survey.visible, &self.unit.pack_matrix)
    }
}

/// Gives an outline to each new item, but for those with errors.
fn outline_what_parses(mut items: Vec<Placed>, unit: &Unit, names: &mut Interner) {
    const ATTEMPTS: usize = 3;
    names.catch_up();
    for _ in 0..ATTEMPTS {
        let new = items.iter().filter(|placed| placed.is_new()).count();
        if new == 0 {
            return;
        }
        let (selection, mut diagnostics) = (Selection::new_items(&items, names.len()), Diagnostics::default());
        let (mut tokens, excerpts) = selection.tokens(&items, &selection.visible(&items), &unit.pack_matrix);
        let Some(log) = syntax::classify(&mut tokens, names, &mut diagnostics) else { return };
        // One item that fails needs no message to find it by.
        let parsed = match new {
            1 => syntax::parse::without_recovery(&tokens, names, &mut diagnostics).unwrap_or(None),
            _ => syntax::parse(&tokens, names, &mut diagnostics),
        };
        let Some(parsed) = parsed else { return };
        if !diagnostics.has_errors() {
            super::outline(&items, &excerpts, &parsed.ast, &log, names);
            return;
        }
        let errors = diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let broken: Vec<_> = errors.map(|it| excerpts.original(it.span.start())).collect();
        items.retain(|it| !(it.is_new() && broken.iter().any(|token| (it.start..it.end).contains(token))));
    }
}
