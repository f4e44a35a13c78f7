//! A preprocessed translation unit, in runs of tokens that other units may share.

use super::ast::MatrixOrder;
use super::classify::LOOKAHEAD;
use super::items::Split;
use super::pragma::{self, WarningPragmas};
use super::preprocess::Step;
use super::token::{Kind, Lexeme, Token};
use super::{Preprocessor, Tokens, words};
use crate::diagnostic::Code;
use crate::limits::TOKENS;
use crate::source::Symbol;
use std::sync::{Arc, OnceLock};

pub(crate) struct Unit {
    /// All of its tokens, if the preprocessor had a cache.
    pub(super) runs: Vec<Arc<Run>>,
    /// How many tokens those have.
    sealed: usize,
    /// A placeholder, and the tokens after the runs.
    open: Vec<Lexeme>,
    /// Each `#pragma pack_matrix`, with the token that follows it.
    pub pack_matrix: Vec<(u32, MatrixOrder)>,
}

/// The tokens of one stretch of a file.
pub(super) struct Run {
    pub lexemes: Arc<[Lexeme]>,
    pub split: OnceLock<Split>,
}

impl Run {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.lexemes)
    }
}

impl Lexeme {
    pub(super) const fn marker(kind: Kind) -> Self {
        Lexeme { kind, symbol: Symbol::EMPTY }
    }
}

impl Unit {
    /// Runs the preprocessor to its end. Returns nothing if it stopped at an error.
    pub fn read(mut source: Preprocessor, warnings: &mut WarningPragmas) -> Option<Unit> {
        Some(Unit::read_partly(&mut source, warnings)).filter(|_| !source.stopped)
    }

    /// The same, but it keeps the tokens before such an error.
    pub fn read_partly(source: &mut Preprocessor, warnings: &mut WarningPragmas) -> Unit {
        let open = vec![Lexeme::marker(Kind::Semi)];
        let mut unit = Unit { runs: Vec::new(), sealed: 0, open, pack_matrix: Vec::new() };
        loop {
            let mut is_at_seam = false;
            while !source.is_at_barrier() {
                let beginning = source.begin_stretch(&mut unit, std::mem::replace(&mut is_at_seam, true));
                let Some(beginning) = beginning else { continue };
                while !source.is_at_end_of(&beginning) {
                    source.advance();
                    unit.take_tokens(source, warnings);
                    source.turn_page();
                }
                source.end_stretch(beginning, &mut unit);
            }
            if !source.advance() {
                return unit;
            }
            // A barrier leaves at most a pragma.
            unit.take_tokens(source, warnings);
        }
    }

    /// All its tokens in one list.
    pub fn into_tokens(self) -> Tokens {
        let mut list = self.open;
        list.reserve_exact(self.sealed + LOOKAHEAD);
        self.runs.iter().for_each(|run| list.extend_from_slice(&run.lexemes));
        list.extend([Lexeme::marker(Kind::End); LOOKAHEAD]);
        list.shrink_to_fit();
        Tokens { list, pack_matrix: self.pack_matrix, visible: Vec::new() }
    }

    /// The index of the next token.
    pub fn end(&self) -> usize {
        self.sealed + self.open.len()
    }

    pub(super) fn has_room_for(&self, tokens: usize) -> bool {
        self.end() + tokens <= TOKENS
    }

    /// Makes a run of the tokens since the last one.
    pub(super) fn seal(&mut self) -> Arc<Run> {
        let run = Arc::new(Run { lexemes: self.open[Tokens::FIRST..].into(), split: OnceLock::new() });
        self.open.truncate(Tokens::FIRST);
        self.append(run.clone());
        run
    }

    pub(super) fn append(&mut self, run: Arc<Run>) {
        if !run.lexemes.is_empty() {
            self.sealed += run.lexemes.len();
            self.runs.push(run);
        }
    }

    /// Takes the tokens that the preprocessor has at hand.
    fn take_tokens(&mut self, source: &mut Preprocessor, warnings: &mut WarningPragmas) {
        loop {
            let (plain, map) = source.plain_tokens(|kind| !matches!(kind, Kind::Shr | Kind::Ge | Kind::ShrEq));
            map.traces.add_tokens(plain.iter().map(|token| token.origin()));
            self.open.extend(plain.iter().map(|&Token { kind, symbol, .. }| Lexeme {
                kind: std::hint::select_unpredictable(kind == Kind::Ident, words::kind_of(symbol), kind),
                symbol,
            }));
            if let Some(&last) = plain.last().filter(|_| !self.has_room_for(0)) {
                return too_many_tokens(source, last);
            }
            match source.step() {
                Step::Token(token) if token.kind == Kind::Pragma => pragma::obey(source, token, self, warnings),
                Step::Token(token) => {
                    self.take_token(token, source);
                    if !self.has_room_for(0) {
                        return too_many_tokens(source, token);
                    }
                }
                Step::Expanded => {}
                Step::Exhausted => return,
            }
        }
    }

    #[inline]
    fn take_token(&mut self, token: Token, source: &mut Preprocessor) {
        let (mut kind, mut origin) = (token.kind, token.origin());
        // The classifier may split these, and then needs a slot for each further character.
        let further = match kind {
            Kind::Shr | Kind::Ge => 1,
            Kind::ShrEq => 2,
            _ => 0,
        };
        for _ in 0..further {
            self.open.push(Lexeme::marker(std::mem::replace(&mut kind, Kind::Padding)));
            source.map.traces.add_tokens([origin]);
            if origin.len > 1 {
                (origin.position, origin.len) = (origin.position + 1, origin.len - 1);
            }
        }
        let kind = if kind == Kind::Ident { words::kind_of(token.symbol) } else { kind };
        self.open.push(Lexeme { kind, symbol: token.symbol });
        source.map.traces.add_tokens([origin]);
    }
}

#[cold]
fn too_many_tokens(source: &mut Preprocessor, last: Token) {
    source.fatal(Code::LimitExceeded, last.origin(), format!("the source has more than the limit of {TOKENS} tokens"));
}
