//! Turns rare spellings into the usual ones, so that the grammar needs no rules for them.

use super::{Body, Classifier, Previous};
use crate::syntax::ast::Modifiers;
use crate::syntax::token::Kind;
use crate::syntax::words;

impl Classifier<'_> {
    /// `__attribute__((a, b))` is `[[a, b]]`.
    #[cold]
    pub(super) fn respell_attribute(&mut self, at: usize) -> bool {
        if (self.kind(at + 1), self.kind(at + 2)) != (Kind::LParen, Kind::LParen) {
            return false;
        }
        let mut depth = 0;
        let end = (at + 1..self.tokens.len()).find(|&index| {
            depth += i32::from(self.kind(index) == Kind::LParen) - i32::from(self.kind(index) == Kind::RParen);
            depth == 0 || matches!(self.kind(index), Kind::Semi | Kind::LBrace | Kind::RBrace)
        });
        let Some(end) = end.filter(|&end| depth == 0 && self.kind(end - 1) == Kind::RParen) else { return false };
        self.tokens[at].kind = Kind::Padding;
        (self.tokens[at + 1].kind, self.tokens[at + 2].kind) = (Kind::LBracket, Kind::LBracket);
        (self.tokens[end - 1].kind, self.tokens[end].kind) = (Kind::RBracket, Kind::RBracket);
        true
    }

    /// `if constexpr` is one keyword, which stands at its second word.
    pub(super) fn respell_constexpr_if(&mut self, at: usize) -> bool {
        let is_one =
            self.kind(at - 1) == Kind::If && words::modifiers_of(self.tokens[at].symbol) == Modifiers::CONSTEXPR;
        if is_one {
            (self.tokens[at - 1].kind, self.tokens[at].kind) = (Kind::Padding, Kind::If);
        }
        is_one
    }

    /// `float (min)(...)` keeps a macro of that name from expanding, and declares `min`.
    pub(super) fn unwrap_function_name(&mut self, open: usize) -> bool {
        let is_wrapped = self.previous == Previous::Name
            && matches!(self.level.body, Body::Members | Body::Fields)
            && self.at_level()
            && !self.level.item.in_initializer
            && (self.kind(open + 1), self.kind(open + 2), self.kind(open + 3))
                == (Kind::Ident, Kind::RParen, Kind::LParen);
        if is_wrapped {
            (self.tokens[open].kind, self.tokens[open + 2].kind) = (Kind::Padding, Kind::Padding);
        }
        is_wrapped
    }

    /// `export { ... }`, whose functions belong to the scope around it, as the members of a `cbuffer` do.
    pub(super) fn opens_export_group(&mut self, at: usize) -> bool {
        let opens = self.previous == Previous::Other
            && self.level.body == Body::Members
            && self.kind(at + 1) == Kind::LBrace
            && self.level.item.opens.is_none();
        if opens {
            self.level.item.opens = Some(Body::Buffer);
        }
        opens
    }
}
