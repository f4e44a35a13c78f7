//! The tokens that the classifier and the parser read.

use super::ast::MatrixOrder;
use super::classify::{LOOKAHEAD, Visible};
use super::token::{Kind, Lexeme};
use super::words;

#[derive(Clone)]
pub(crate) struct Tokens {
    /// Indexed as spans are, so the first is a placeholder.
    pub(super) list: Vec<Lexeme>,
    /// Each `#pragma pack_matrix`, with the token that follows it.
    pub(super) pack_matrix: Vec<(u32, MatrixOrder)>,
    /// What tokens that were left out would have told the classifier, each with the token that follows it.
    pub(super) visible: Vec<Visible>,
}

impl Tokens {
    /// The index of the first token.
    pub const FIRST: usize = 1;

    /// The `}` of a function whose statements have been left out. No other punctuation has a symbol.
    pub(super) const END_OF_HOLLOW_BODY: Lexeme = Lexeme { kind: Kind::RBrace, symbol: words::VOID };

    /// The index after the last token.
    pub fn end(&self) -> usize {
        self.list.len() - LOOKAHEAD
    }
}
