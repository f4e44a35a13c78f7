//! Chooses the edit that most likely undoes a mistake.

use super::braces;
use super::lines::Lines;
use super::recognizer::Recognizer;
use crate::sorting::CompactSort;
use crate::source::Interner;
use crate::syntax::Tokens;
use crate::syntax::parse::drive::Tables;
use crate::syntax::parse::recover;
use crate::syntax::token::{Kind, Lexeme};
use smallvec::{SmallVec, smallvec};
use std::cmp::Reverse;

/// How many tokens before an error an edit may lie, and how many after it the parse is tried.
const BACK: usize = 48;
const AHEAD: usize = 32;

/// What may be missing alone. `Star` stands for any operator, and `Ident` for any name or operand.
const INSERTED: [Kind; 15] = {
    use Kind::*;
    [Semi, RParen, RBracket, RBrace, LBrace, Comma, Eq, Star, Ident, LParen, CastOpen, LBracket, Colon, Question, Dot]
};

/// What ends a statement that was broken off, the first that fits at each step.
const FINISHERS: [Kind; 8] = {
    use Kind::*;
    [RParen, RBracket, TemplateClose, Semi, RBrace, Colon, Ident, LParen]
};

#[derive(Clone)]
pub(super) struct Edit {
    pub at: usize,
    pub removed: usize,
    pub inserted: SmallVec<[Kind; 8]>,
}

impl Edit {
    pub fn insertion(at: usize, kind: Kind) -> Self {
        Edit { at, removed: 0, inserted: smallvec![kind] }
    }

    pub fn removal(at: usize, removed: usize) -> Self {
        Edit { at, removed, inserted: SmallVec::new() }
    }
}

/// An edit, and what to say of it.
pub(super) struct Repair {
    pub edit: Edit,
    pub expected: String,
    /// The token to blame, unless that is the end, and how far after the edit's place it was.
    pub found: Option<String>,
    pub error_offset: usize,
    /// Whether that token is no part of HLSL.
    pub is_invalid: bool,
    /// Whether the edit is one punctuator, which the message names.
    pub is_named: bool,
    /// Whether any other edit would leave the same things declared.
    pub is_sure: bool,
    /// Whether the layout shows it to be right, or no other token that may be missing lets the parse go as far.
    pub is_unrivalled: bool,
    /// Whether it finishes a line that was broken off.
    pub ends_line: bool,
}

pub(super) fn ends_statement(kind: Kind) -> bool {
    matches!(kind, Kind::Semi | Kind::LBrace | Kind::RBrace)
}

pub(super) fn statement_start(tokens: &[Lexeme], at: usize) -> usize {
    tokens[..at].iter().rposition(|token| ends_statement(token.kind)).map_or(Tokens::FIRST, |before| before + 1)
}

pub(super) fn repair<T: Tables>(
    recognizer: &mut Recognizer<T>,
    error: usize,
    tokens: &[Lexeme],
    lines: Lines,
    names: &Interner,
) -> Option<Repair> {
    let mut search = Search { recognizer, error, tokens, lines, excess: braces::excess(tokens) };
    let Best { mut edit, is_only, is_unrivalled } = search.best()?;
    let (blamed, is_invalid) = match tokens[error].kind {
        Kind::Invalid => (error, true),
        _ => (if edit.removed > 1 { error } else { edit.at }, false),
    };
    let only = match (&edit.inserted[..], edit.removed) {
        (&[kind] | &[kind @ Kind::RBrace, Kind::Semi], 0) => Some(kind),
        ([], 1) => Some(tokens[edit.at].kind),
        _ => None,
    };
    let is_bracket = matches!(only, Some(Kind::Semi | Kind::RParen | Kind::RBracket | Kind::LBrace | Kind::RBrace));
    let is_named = is_bracket || only.is_some_and(|kind| kind != Kind::Star && kind.punctuation().is_some());
    let expected = match (edit.inserted.first(), edit.removed) {
        (Some(Kind::Star), 0) => "an operator".into(),
        (Some(&kind), 0) if let Some(text) = kind.punctuation() => format!("`{text}`"),
        _ => recover::describe(&search.recognizer.expected(search.recognizer.before(blamed)?)),
    };
    let Lexeme { kind, symbol } = tokens[blamed];
    let found = (kind != Kind::End).then(|| kind.punctuation().unwrap_or_else(|| names.resolve(symbol)).into());
    let ends_line = edit.removed == 0 && lines.of(edit.at).is_first && !ends_statement(tokens[edit.at - 1].kind);
    // The classifier decides anew what these are.
    edit.inserted.iter_mut().for_each(|kind| match kind {
        Kind::CastOpen => *kind = Kind::LParen,
        Kind::TemplateClose => *kind = Kind::Gt,
        _ => {}
    });
    let (error_offset, is_sure) = (blamed.checked_sub(edit.at)?, is_bracket || is_named && is_only);
    Some(Repair { edit, expected, found, error_offset, is_invalid, is_named, is_sure, is_unrivalled, ends_line })
}

struct Best {
    edit: Edit,
    /// Whether the next best goes less far, or removes a token.
    is_only: bool,
    is_unrivalled: bool,
}

struct Search<'s, 'a, T: Tables> {
    recognizer: &'s mut Recognizer<'a, T>,
    error: usize,
    tokens: &'s [Lexeme],
    lines: Lines<'s>,
    /// How many more `{` than `}` there are.
    excess: isize,
}

impl<T: Tables> Search<'_, '_, T> {
    fn best(&mut self) -> Option<Best> {
        let Search { error, tokens, .. } = *self;
        let by_layout =
            if self.excess == 0 { Vec::new() } else { braces::edits(tokens, error, self.excess, self.lines) };
        let next_end =
            (error..tokens.len()).find(|&at| ends_statement(tokens[at].kind) || tokens[at].kind == Kind::End)?;
        // Another brace may be missing too, which shows only at the end.
        let needed = if tokens[error].kind == Kind::End { error } else { next_end + 1 }.min(error + AHEAD);
        if let Some(edit) = by_layout.into_iter().find(|edit| self.reach(edit) >= needed) {
            return Some(Best { edit, is_only: true, is_unrivalled: true });
        }
        let mut ranked = Vec::new();
        for edit in self.nearby() {
            let reach = self.reach(&edit);
            if reach >= needed.max(error + 1) {
                ranked.push((Reverse(reach), self.cost(&edit), edit));
            }
        }
        ranked.compact_sort_by_key(|&(reach, cost, _)| (reach, cost));
        let is_only = ranked.get(1).is_none_or(|second| second.0 != ranked[0].0 || second.2.removed > 0);
        let best = ranked.first().map(|(reach, _, edit)| {
            let mut others = ranked[1..].iter().take_while(|other| other.0 == *reach);
            let is_unrivalled = self.ends_as_laid_out(edit) || !others.any(|other| self.is_rival(&other.2, edit));
            Best { edit: edit.clone(), is_only, is_unrivalled }
        });
        best.or_else(|| {
            let start = statement_start(tokens, error);
            let skip = Edit::removal(start, next_end - start + usize::from(tokens[next_end].kind == Kind::Semi));
            let fits = skip.removed > 1 && self.reach(&skip) > next_end + 2;
            fits.then_some(Best { edit: skip, is_only: false, is_unrivalled: false })
        })
    }

    /// Whether an edit is a `;` before what looks like the next statement or the end of a block.
    fn ends_as_laid_out(&self, Edit { at, removed, inserted }: &Edit) -> bool {
        let follows_block = self.tokens[at - 1].kind == Kind::RBrace && self.lines.of(*at).is_first;
        let is_last = matches!(self.tokens[*at].kind, Kind::RBrace | Kind::End);
        (&inserted[..], *removed) == (&[Kind::Semi], 0) && (follows_block || is_last || self.starts_statement(*at))
    }

    /// Whether `other` puts in one token, and gives other code than `own`. Both sides of a `)` are the same to another.
    fn is_rival(&self, other: &Edit, own: &Edit) -> bool {
        let (&[kind], 0) = (&other.inserted[..], other.removed) else { return false };
        let between = &self.tokens[own.at.min(other.at)..own.at.max(other.at)];
        other.inserted != own.inserted || between.iter().any(|it| it.kind != kind && it.kind != Kind::Padding)
    }

    fn reach(&mut self, edit: &Edit) -> usize {
        let start = self.recognizer.before(edit.at);
        let stack =
            start.and_then(|it| edit.inserted.iter().try_fold(it, |stack, &kind| self.recognizer.step(stack, kind)));
        let from = edit.at + edit.removed;
        stack.map_or(0, |stack| self.recognizer.reach(stack, from, from.max(self.error + 1) + AHEAD))
    }

    /// Whether adding or removing such a token keeps the braces as near to balance as they are.
    fn keeps_balance(&self, kind: Kind, sign: isize) -> bool {
        let change = isize::from(kind == Kind::LBrace) - isize::from(kind == Kind::RBrace);
        (self.excess + sign * change).abs() <= self.excess.abs()
    }

    fn nearby(&mut self) -> Vec<Edit> {
        let (error, tokens, mut edits) = (self.error, self.tokens, Vec::new());
        let first = statement_start(tokens, statement_start(tokens, error).saturating_sub(1).max(Tokens::FIRST));
        for at in (first.max(error.saturating_sub(BACK))..=error).rev().filter(|&at| tokens[at].kind != Kind::Padding) {
            let fitting = INSERTED.into_iter().filter(|&kind| self.keeps_balance(kind, 1));
            edits.extend(fitting.map(|kind| Edit::insertion(at, kind)));
            if tokens[at].kind != Kind::End && self.keeps_balance(tokens[at].kind, -1) {
                edits.push(Edit::removal(at, 1));
            }
            if at == error || self.starts_statement(at) {
                self.add_endings(at, &mut edits);
            }
        }
        if tokens[error].kind != Kind::End && self.keeps_balance(tokens[error].kind, -1) {
            let others = [Kind::Ident, Kind::Star, Kind::Semi, Kind::Comma, Kind::RParen, Kind::RBracket];
            edits.extend(others.map(|kind| Edit { removed: 1, ..Edit::insertion(error, kind) }));
        }
        edits
    }

    /// Whether a token starts a line that is not indented as the continuation of the one before.
    fn starts_statement(&self, at: usize) -> bool {
        let line = self.lines.of(at);
        let start = statement_start(self.tokens, at);
        line.is_first && start < at && line.indent() <= self.lines.of(start).indent()
    }

    /// Adds ever longer ways to end, before the token `at`, what is open there.
    fn add_endings(&mut self, at: usize, edits: &mut Vec<Edit>) {
        const LONGEST: usize = 12;
        let Some(mut stack) = self.recognizer.before(at) else { return };
        let (mut edit, mut open) = (Edit::removal(at, 0), self.excess);
        let mut last = self.tokens[at - 1].kind;
        while edit.inserted.len() < LONGEST {
            let is_useful = |&kind: &Kind| match kind {
                Kind::Semi => !matches!(last, Kind::Semi | Kind::LBrace),
                Kind::RBrace => open > 0,
                _ => true,
            };
            let mut useful = FINISHERS.into_iter().filter(is_useful);
            let Some(next) = useful.find_map(|kind| Some((kind, self.recognizer.step(stack, kind)?))) else { return };
            (last, stack) = next;
            open -= isize::from(last == Kind::RBrace);
            edit.inserted.push(last);
            edits.extend((edit.inserted.len() > 1).then(|| edit.clone()));
        }
    }

    /// How unlikely it is that the user made the mistake that an edit undoes.
    fn cost(&self, edit: &Edit) -> usize {
        let (at, is_first) = (edit.at, self.lines.of(edit.at).is_first);
        let head = &self.tokens[statement_start(self.tokens, at)..at];
        let mut depth = 0;
        let bracket = head.iter().rev().map(|token| token.kind).find(|kind| {
            depth += i32::from(matches!(kind, Kind::RParen | Kind::RBracket | Kind::TemplateClose));
            depth -= i32::from(matches!(kind, Kind::LParen | Kind::CastOpen | Kind::LBracket | Kind::TemplateOpen));
            depth < 0
        });
        let is_in_list = bracket.is_some() || self.tokens[at - head.len() - 1].kind == Kind::LBrace && is_first;
        let has_value = bracket.is_some() || head.iter().any(|token| matches!(token.kind, Kind::Eq | Kind::Return));
        let base = match (&edit.inserted[..], edit.removed) {
            ([Kind::LBrace | Kind::RBrace], 0) => 0,
            ([Kind::Semi], 0) if self.starts_statement(at) => 1,
            ([Kind::Semi], 0) if is_first || self.tokens[at].kind == Kind::RBrace => 14,
            ([_, _, ..], 0) if self.starts_statement(at) => 6 + edit.inserted.len(),
            ([Kind::RParen | Kind::RBracket], 0) => 16,
            ([Kind::Comma], 0) if is_in_list => 20,
            ([Kind::Eq], 0) if !has_value => 22,
            ([Kind::Ident], 0) => 24,
            ([Kind::Star], 0) => 26,
            // The parser misses an opening bracket only at the one that closes it.
            ([Kind::LParen], 0) if self.tokens[at - 1].kind == Kind::Ident => return 28,
            ([], _) => 40,
            ([_], 0) => 30,
            (inserted, 0) => 40 + inserted.len(),
            _ => 60,
        };
        base + if is_first { 0 } else { 2 * (self.error - at) }
    }
}
