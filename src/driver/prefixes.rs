//! Reuses the parsing and analysis of the declarations that translation units start with.
//!
//! Spans count tokens, so both depend on nothing but the tokens and the options. Files and macros play no part here:
//! every unit is preprocessed in full, and takes over a state only if its tokens start with those that made it.

use crate::diagnostic::Diagnostics;
use crate::limits::{REMEMBERED_TOKENS, REMEMBERED_UNITS};
use crate::options::Options;
use crate::sema::{Analysis, Program};
use crate::source::Interner;
use crate::syntax::ast::Ast;
use crate::syntax::{self, Tokens};
use std::collections::VecDeque;
use std::ops::Range;

/// A state is saved only if it is this many tokens ahead of the one that it came from.
const WORTH_SAVING: usize = 2000;

/// Valid only with the interner that it was filled with. In each list, the latest used comes last.
#[derive(Default)]
pub(super) struct Prefixes {
    /// What a new unit shares with any of these is likely to come a third time.
    recent: VecDeque<Outline>,
    saved: VecDeque<(Unit, State)>,
}

/// Classified tokens.
pub(super) struct Unit {
    pub tokens: Tokens,
    outline: Outline,
}

/// Enough of a unit to guess how much it shares with another.
struct Outline {
    /// Those that may affect the meaning of tokens.
    options: Options,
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
    pub fn new(tokens: Tokens, options: &Options) -> Self {
        let (defines, include_paths, entry_point) = Default::default();
        let options = Options { defines, include_paths, entry_point, ..options.clone() };
        Unit { outline: Outline { options, fingerprints: tokens.fingerprints() }, tokens }
    }

    fn starts_with(&self, prefix: &Unit) -> bool {
        self.outline.shared_strides(&prefix.outline) == prefix.outline.fingerprints.len()
            && self.outline.options == prefix.outline.options
            && self.tokens.first_difference(&prefix.tokens) == prefix.tokens.end()
    }
}

impl Outline {
    fn shared_strides(&self, other: &Outline) -> usize {
        let pairs = self.fingerprints.iter().zip(&other.fingerprints);
        if self.options == other.options { pairs.take_while(|(own, theirs)| own == theirs).count() } else { 0 }
    }
}

impl Prefixes {
    /// The program of `unit`, unless nothing can be reused or saved, or the parser has to recover from an error.
    pub fn analyze(
        &mut self,
        unit: &Unit,
        names: &mut Interner,
        options: &Options,
        diagnostics: &mut Diagnostics,
    ) -> Option<Program> {
        let longest = self.longest_prefix(unit);
        let mut start = longest.map_or(Tokens::FIRST, |(prefix, _)| prefix.tokens.end());
        let mut state = longest.map(|(_, state)| state.clone());

        let shared = Tokens::STRIDE * self.recent.iter().map(|earlier| unit.outline.shared_strides(earlier)).max()?;
        let end = unit.tokens.last_boundary(start..shared);
        if end - start >= WORTH_SAVING {
            let mut next = state.unwrap_or_else(|| State::new(names)).parse(unit, start..end, names)?;
            next.analysis = next.analysis.extend(&next.ast, names, options, &mut next.from_analysis);
            self.save(Unit::new(unit.tokens.before(end), options), next.clone());
            (state, start) = (Some(next), end);
        }

        let mut state = state?.parse(unit, start..unit.tokens.end(), names)?;
        let program = state.analysis.finish(&state.ast, names, options, &mut state.from_analysis);
        diagnostics.append(state.from_parser);
        diagnostics.append(state.from_analysis);
        Some(program)
    }

    /// About how many tokens the next unit will have.
    pub fn expected_tokens(&self) -> usize {
        self.recent.iter().map(|earlier| earlier.fingerprints.len() + 1).max().unwrap_or(0) * Tokens::STRIDE
    }

    pub fn remember(&mut self, unit: Unit) {
        if unit.tokens.end() > WORTH_SAVING && unit.tokens.end() < REMEMBERED_TOKENS {
            self.recent.drain(..(self.recent.len() + 1).saturating_sub(REMEMBERED_UNITS));
            self.recent.push_back(unit.outline);
        }
    }

    fn longest_prefix(&mut self, unit: &Unit) -> Option<&(Unit, State)> {
        let mut by_length: Vec<_> = self.saved.iter().map(|(prefix, _)| prefix).enumerate().collect();
        by_length.sort_by_key(|(_, prefix)| prefix.tokens.end());
        let (index, _) = by_length.into_iter().rfind(|(_, prefix)| unit.starts_with(prefix))?;
        let found = self.saved.remove(index)?;
        self.saved.push_back(found);
        self.saved.back()
    }

    fn save(&mut self, prefix: Unit, state: State) {
        self.saved.push_back((prefix, state));
        while self.saved.iter().map(|(prefix, _)| prefix.tokens.end()).sum::<usize>() > REMEMBERED_TOKENS {
            self.saved.pop_front();
        }
    }
}

impl State {
    fn new(names: &mut Interner) -> Self {
        let (ast, from_parser, from_analysis) = Default::default();
        State { ast, analysis: Analysis::new(names), from_parser, from_analysis }
    }

    fn parse(mut self, unit: &Unit, range: Range<usize>, names: &mut Interner) -> Option<Self> {
        self.ast = syntax::parse_more(self.ast, (&unit.tokens, range), names, &mut self.from_parser)?;
        Some(self)
    }
}
