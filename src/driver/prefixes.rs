//! Reuses the classification, parsing and analysis of the declarations that translation units start with.
//!
//! Spans count tokens, so these depend on nothing but the tokens and a few options. Files and macros play no part here:
//! every unit is preprocessed in full, and takes over a state only if its tokens start with those that made it.

use crate::diagnostic::Diagnostics;
use crate::limits::{REMEMBERED_TOKENS, REMEMBERED_UNITS};
use crate::options::{Options, Stage};
use crate::sema::{Analysis, Dialect, Program};
use crate::source::Interner;
use crate::syntax::ast::Ast;
use crate::syntax::{self, Classifier, Pause, Tokens};
use std::collections::VecDeque;

/// A state is saved only if it is this many tokens ahead of the one that it came from.
const WORTH_SAVING: usize = 2000;

/// Valid only with the interner that it was filled with. In each list, the latest used comes last.
#[derive(Default)]
pub(super) struct Prefixes {
    /// What a new unit shares with any of these is likely to come a third time.
    recent: VecDeque<Outline>,
    saved: VecDeque<(Prefix, State)>,
}

struct Prefix {
    /// As the preprocessor made it.
    unit: Unit,
    classified: Pause,
}

/// What to reuse for a unit, and what to save of it.
pub(super) struct Plan {
    /// Whether it starts with the last of the saved prefixes.
    resumes: bool,
    to_save: Option<Prefix>,
}

pub(super) struct Unit {
    pub tokens: Tokens,
    outline: Outline,
}

/// Enough of a unit to guess how much it shares with another.
struct Outline {
    dialect: Dialect,
    fingerprints: Vec<u64>,
}

#[derive(Clone)]
struct State {
    ast: Ast,
    analysis: Analysis,
    /// The diagnostics of each stage stay apart, to come in the order that they have without reuse.
    from_parser: Diagnostics,
    from_analysis: Diagnostics,
}

impl Unit {
    pub fn new(tokens: Tokens, dialect: Dialect) -> Self {
        Unit { outline: Outline { dialect, fingerprints: tokens.fingerprints() }, tokens }
    }

    fn starts_with(&self, prefix: &Unit) -> bool {
        self.outline.shared_strides(&prefix.outline) == prefix.outline.fingerprints.len()
            && self.outline.dialect == prefix.outline.dialect
            && self.tokens.first_difference(&prefix.tokens) == prefix.tokens.end()
    }
}

impl Outline {
    fn shared_strides(&self, other: &Outline) -> usize {
        let comparable = if self.dialect == other.dialect { other.fingerprints.len() } else { 0 };
        // Each covers all that precedes it, so those that are equal come first.
        let mut unknown = 0..comparable.min(self.fingerprints.len());
        while !unknown.is_empty() {
            let middle = unknown.start.midpoint(unknown.end);
            let is_equal = self.fingerprints[middle] == other.fingerprints[middle];
            unknown = if is_equal { middle + 1..unknown.end } else { unknown.start..middle };
        }
        unknown.start
    }
}

impl Prefixes {
    /// Classifies the tokens of `unit`. Returns nothing after an error.
    pub fn classify(
        &mut self,
        unit: &mut Unit,
        stage: Stage,
        names: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> Option<Plan> {
        let shared = self.recent.iter().map(|earlier| unit.outline.shared_strides(earlier) * Tokens::STRIDE).collect();
        let longest = self.longest_prefix(unit, stage);
        let start = longest.map_or(Tokens::FIRST, |prefix| prefix.unit.tokens.end());
        let end = unit.tokens.last_boundary(start..worthwhile_end(start, shared));
        let longer = (end - start >= WORTH_SAVING).then(|| Unit::new(unit.tokens.before(end), unit.outline.dialect));

        let pause = longest.map(|prefix| &prefix.classified);
        let mut classifier = Classifier::new(&mut unit.tokens, pause, names, diagnostics);
        let to_save = longer.and_then(|unit| Some(Prefix { unit, classified: classifier.pause_at(end)? }));
        classifier.finish().then_some(Plan { resumes: longest.is_some(), to_save })
    }

    /// The program of `unit`, unless nothing can be reused or saved, or the parser has to recover from an error.
    pub fn analyze(
        &mut self,
        (unit, plan): (&Unit, Plan),
        names: &mut Interner,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) -> Option<Program> {
        if let Some(prefix) = plan.to_save {
            let (start, mut state) = match self.saved.back().filter(|_| plan.resumes) {
                Some((shorter, state)) => (shorter.unit.tokens.end(), state.clone()),
                None => (Tokens::FIRST, State::new(names)),
            };
            let tokens = (&unit.tokens, start..prefix.unit.tokens.end());
            syntax::parse_more(&mut state.ast, tokens, names, &mut state.from_parser)?;
            state.analysis = state.analysis.extend(&state.ast, names, options, &mut state.from_analysis);
            self.save(prefix, state);
        } else if !plan.resumes {
            return None;
        }

        let (prefix, state) = self.saved.back_mut()?;
        let (mut from_parser, mut from_analysis) = (state.from_parser.clone(), state.from_analysis.clone());
        let program = state.ast.briefly(|ast| {
            let tokens = (&unit.tokens, prefix.unit.tokens.end()..unit.tokens.end());
            syntax::parse_more(ast, tokens, names, &mut from_parser)?;
            Some(state.analysis.clone().finish(ast, names, options, &mut from_analysis))
        })?;
        diagnostics.append(from_parser);
        diagnostics.append(from_analysis);
        Some(program)
    }

    /// About how many tokens the next unit will have.
    pub fn expected_tokens(&self) -> usize {
        self.recent.iter().map(|earlier| earlier.fingerprints.len() + 1).max().unwrap_or(0) * Tokens::STRIDE
    }

    /// Keeps the outline of `unit`, and returns the rest.
    pub fn remember(&mut self, unit: Unit) -> Tokens {
        if unit.tokens.end() > WORTH_SAVING && unit.tokens.end() < REMEMBERED_TOKENS {
            self.recent.drain(..(self.recent.len() + 1).saturating_sub(REMEMBERED_UNITS));
            self.recent.push_back(unit.outline);
        }
        unit.tokens
    }

    fn longest_prefix(&mut self, unit: &Unit, stage: Stage) -> Option<&Prefix> {
        let usable = self.saved.iter().enumerate().filter(|(_, (_, state))| state.analysis.holds_for(stage));
        let mut by_length: Vec<_> = usable.map(|(index, (prefix, _))| (index, &prefix.unit)).collect();
        by_length.sort_by_key(|(_, prefix)| prefix.tokens.end());
        let (index, _) = by_length.into_iter().rfind(|(_, prefix)| unit.starts_with(prefix))?;
        let found = self.saved.remove(index)?;
        self.saved.push_back(found);
        self.saved.back().map(|(prefix, _)| prefix)
    }

    fn save(&mut self, prefix: Prefix, state: State) {
        let tokens = |(prefix, _): &(Prefix, State)| prefix.unit.tokens.end();
        let room = REMEMBERED_TOKENS.saturating_sub(prefix.unit.tokens.end());
        while self.saved.iter().map(tokens).sum::<usize>() > room {
            self.saved.pop_front();
        }
        self.saved.push_back((prefix, state));
    }
}

/// How far to extend the prefix that ends at `start`, given how much the unit shares with each recent one.
///
/// A saved state is a full copy. So the tokens that it would have spared those units must add up to its own length.
fn worthwhile_end(start: usize, mut shared: Vec<usize>) -> usize {
    shared.retain(|&end| end >= start + WORTH_SAVING);
    shared.sort_unstable();
    let pays = |&(units, end): &(usize, usize)| units * (end - start) >= end - Tokens::FIRST;
    (1..).zip(shared.into_iter().rev()).find(pays).map_or(start, |(_, end)| end)
}

impl State {
    fn new(names: &mut Interner) -> Self {
        let (ast, from_parser, from_analysis) = Default::default();
        State { ast, analysis: Analysis::new(names), from_parser, from_analysis }
    }
}
