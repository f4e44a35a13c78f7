//! Remembers macro arguments that take long to expand and come to little.
//!
//! Boost.Preprocessor computes by expansion, and asks the same questions over and over. The answer depends only on the
//! argument, the definitions, and which macros are being replaced and so cannot expand.

use super::macros::{MacroId, Macros};
use crate::source::Symbol;
use crate::syntax::token::{Flags, Kind, Token};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An expansion is remembered if it makes this many tokens on the way, and its argument and result have at most those.
const COSTLY: usize = 200;
const LONGEST_ARGUMENT: usize = 24;
const LONGEST_RESULT: usize = 2;

type Question = (u128, SmallVec<[(Kind, Flags, Symbol); LONGEST_ARGUMENT]>);

#[derive(Default)]
pub(super) struct Memo {
    /// Counts uses of `__LINE__` and the like, whose results cannot be remembered.
    pub effects: u32,
    /// A fingerprint of the set of macros that are being replaced.
    active: u128,
    /// The [`Macros::version`] that the answers hold for.
    version: u32,
    answers: FxHashMap<Question, SmallVec<[Token; LONGEST_RESULT]>>,
}

impl Memo {
    /// Notes that the replacement of a macro starts or ends.
    #[inline]
    pub fn toggle(&mut self, id: MacroId) {
        let scrambled = (id.index() as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.active ^= u128::from(scrambled) * u128::from(scrambled.rotate_left(29) ^ 0xD6E8_FEB8_6659_FD93);
    }

    fn question(&self, argument: &[Token]) -> Question {
        (self.active, argument.iter().map(|token| (token.kind, token.flags, token.symbol)).collect())
    }

    #[inline]
    pub fn recall(&self, argument: &[Token], macros: &Macros) -> Option<&[Token]> {
        let first = macros.find(argument.first()?.symbol)?;
        if !macros.list[first.index()].remembered || self.version != macros.version || argument.len() > LONGEST_ARGUMENT
        {
            return None;
        }
        self.answers.get(&self.question(argument)).map(SmallVec::as_slice)
    }

    /// Remembers an expansion that made `cost` tokens, if that is worthwhile.
    #[inline]
    pub fn offer(&mut self, argument: &[Token], result: &[Token], cost: usize, macros: &mut Macros) {
        if cost >= COSTLY
            && argument.len() <= LONGEST_ARGUMENT
            && result.len() <= LONGEST_RESULT
            && let Some(first) = argument.first().and_then(|first| macros.find(first.symbol))
        {
            if std::mem::replace(&mut self.version, macros.version) != macros.version {
                self.answers = FxHashMap::default();
            }
            macros.list[first.index()].remembered = true;
            self.answers.insert(self.question(argument), result.into());
        }
    }
}
