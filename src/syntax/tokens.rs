//! A preprocessed translation unit, and what it has in common with another.

use super::ast::MatrixOrder;
use super::classify::LOOKAHEAD;
use super::token::{Kind, Lexeme};
use std::ops::Range;

pub(crate) struct Tokens {
    /// Indexed as spans are, so the first is a placeholder.
    pub(super) list: Vec<Lexeme>,
    /// Each `#pragma pack_matrix`, with the token that follows it.
    pub(super) pack_matrix: Vec<(u32, MatrixOrder)>,
}

impl Tokens {
    /// The index of the first token.
    pub const FIRST: usize = 1;

    /// Tokens from one fingerprint to the next.
    pub const STRIDE: usize = 64;

    /// The index after the last token.
    pub fn end(&self) -> usize {
        self.list.len() - LOOKAHEAD
    }

    /// The unit that ends before `end`.
    pub fn before(&self, end: usize) -> Self {
        let pack_matrix = self.pack_matrix.iter().copied().filter(|&(from, _)| (from as usize) < end).collect();
        Tokens { list: [&self.list[..end], &self.list[self.end()..]].concat(), pack_matrix }
    }

    /// A hash of all that precedes each multiple of [`Self::STRIDE`]. Equal hashes are only a hint, so a plain sum
    /// will do within a stride.
    pub fn fingerprints(&self) -> Vec<u64> {
        let strides = self.list[..self.end()].as_chunks::<{ Self::STRIDE }>().0.iter();
        strides
            .scan(0_u64, |hash, stride| {
                let sum: u64 = stride.iter().map(|token| token.symbol.index() as u64 ^ token.kind as u64).sum();
                *hash = (hash.rotate_left(29) ^ sum).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                Some(*hash)
            })
            .collect()
    }

    /// The first index at which two units differ, or one of them ends.
    pub fn first_difference(&self, other: &Self) -> usize {
        const BLOCK: usize = 64;
        let (own, theirs) = (&self.list[..self.end()], &other.list[..other.end()]);
        // Whole blocks are compared without a branch for each token.
        let is_same =
            |(a, b): &(&[Lexeme; BLOCK], &[Lexeme; BLOCK])| a.iter().zip(*b).fold(true, |all, (a, b)| all & (a == b));
        let start = BLOCK * own.as_chunks().0.iter().zip(theirs.as_chunks().0).take_while(is_same).count();
        let tokens = start + own[start..].iter().zip(&theirs[start..]).take_while(|(a, b)| a == b).count();
        let pragmas = self.pack_matrix.iter().zip(&other.pack_matrix).take_while(|(a, b)| a == b).count();
        let unshared = [self, other].into_iter().filter_map(|unit| unit.pack_matrix.get(pragmas));
        unshared.map(|&(from, _)| from as usize).fold(tokens, usize::min)
    }

    /// Where the last declaration at file scope that lies in `range` seems to end. The range starts at file scope.
    pub fn last_boundary(&self, range: Range<usize>) -> usize {
        let (mut depth, mut boundary, mut ends_at_brace) = (0, range.start, false);
        for index in range {
            match self.list[index].kind {
                Kind::LBrace if depth == 0 => {
                    (depth, ends_at_brace) =
                        (1, self.list[index - 1].kind == Kind::RParen || self.list[boundary].kind == Kind::Namespace);
                }
                Kind::LBrace => depth += 1,
                Kind::RBrace if depth == 1 && ends_at_brace => (depth, boundary) = (0, index + 1),
                Kind::RBrace => depth -= 1,
                Kind::Semi if depth == 0 => boundary = index + 1,
                _ => {}
            }
        }
        boundary
    }
}
