//! Runs the generated parser, and builds the tree for it.

mod annotation;
mod decl;
mod depth;
mod drive;
mod expr;
mod mend;
mod pack;
mod recover;
mod stmt;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/parser.rs"
);

#[cfg(feature = "ide")]
pub(crate) use mend::Doubts;
pub(crate) use mend::parse_mended;

use super::Tokens;
use super::ast::{Ast, DeclId, ExprId, List, MatrixOrder, Name, Node, StmtId};
use super::token::{Kind, Lexeme};
use crate::arena::{Arena, Id, Item};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits::NESTING_DEPTH;
use crate::source::{Interner, Span};
use std::cell::Cell;

pub(crate) struct Parsed {
    pub ast: Ast,
    /// Whether errors cost the tree some of the source.
    pub is_damaged: bool,
}

/// The tokens have a syntax error, which has not been reported.
pub(super) struct Broken;

/// The tree of classified `tokens`. There is none past a limit.
pub(crate) fn parse(tokens: &Tokens, names: &mut Interner, diagnostics: &mut Diagnostics) -> Option<Parsed> {
    without_recovery(tokens, names, diagnostics).unwrap_or_else(|Broken| with_recovery(tokens, names, diagnostics))
}

pub(super) fn without_recovery(
    tokens: &Tokens,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Parsed>, Broken> {
    let (patience, earlier_diagnostics) = (Cell::new(recover::PATIENCE), diagnostics.len());
    let mut builder = Builder::new(Ast::with_room_for(tokens.end()), tokens, names, diagnostics, &patience);
    match drive::without_recovery(grammar::UnitParser::tables(&mut builder), unpadded(tokens), &patience) {
        Some(root) => Ok(builder.into_tree(root)),
        None if patience.get() == 0 => Ok(None),
        None => {
            builder.diagnostics.truncate(earlier_diagnostics);
            Err(Broken)
        }
    }
}

#[cold]
fn with_recovery(tokens: &Tokens, names: &mut Interner, diagnostics: &mut Diagnostics) -> Option<Parsed> {
    let patience = Cell::new(recover::PATIENCE);
    let mut builder = Builder::new(Ast::default(), tokens, names, diagnostics, &patience);
    let terminals = unpadded(tokens).map(|(kind, index)| (kind.terminal(), index));
    let root = grammar::UnitParser::new().parse(&mut builder, terminals.take_while(|_| patience.get() > 0));
    let root = root.map_err(|error| builder.give_up(error)).unwrap_or_default();
    builder.into_tree(root)
}

/// The kind and index of each token that the parser reads.
fn unpadded(tokens: &Tokens) -> impl Iterator<Item = (Kind, u32)> {
    let numbered = tokens.list[Tokens::FIRST..tokens.end()].iter().zip(Tokens::FIRST as u32..);
    numbered.filter(|(token, _)| token.kind != Kind::Padding).map(|(token, index)| (token.kind, index))
}

/// Where an unfinished list starts on its stack in the [`Builder`].
#[derive(Clone, Copy)]
pub(super) struct Mark(u32);

/// What the grammar's actions work on. Their `u32` parameters are indices of tokens.
pub(super) struct Builder<'a> {
    ast: Ast,
    tokens: &'a [Lexeme],
    pack_matrix: &'a [(u32, MatrixOrder)],
    names: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    /// The elements of the unfinished lists of each kind that can nest.
    exprs: Vec<ExprId>,
    stmts: Vec<StmtId>,
    decls: Vec<DeclId>,
    /// The tokens that each `...` so far has taken, in order. None lies within another.
    expanded: Vec<Span>,
    /// Whether there has been a `...` in place of an operand.
    may_fold: bool,
    /// How many more errors to recover from before the input is cut short.
    patience: &'a Cell<u32>,
    last_error: Option<u32>,
    /// Whether source text is missing from the tree.
    damaged: bool,
}

/// The tokens from `first` to `last`.
fn between(first: u32, last: u32) -> Span {
    Span::new(first, last.max(first) + 1)
}

/// Moves the elements from `mark` on into their pool.
#[inline]
fn finish<T: Node + Copy>(ast: &mut Ast, stack: &mut Vec<T>, mark: Mark) -> List<T> {
    let (pool, items) = (T::pool_mut(ast), &stack[mark.0 as usize..]);
    let list = List::new(pool.len(), items.len());
    pool.extend(items.iter().copied());
    stack.truncate(mark.0 as usize);
    list
}

impl<'a> Builder<'a> {
    fn new(
        ast: Ast,
        Tokens { list: tokens, pack_matrix, .. }: &'a Tokens,
        names: &'a mut Interner,
        diagnostics: &'a mut Diagnostics,
        patience: &'a Cell<u32>,
    ) -> Self {
        let (exprs, stmts, decls) = Default::default();
        Builder {
            ast,
            tokens,
            pack_matrix,
            names,
            diagnostics,
            exprs,
            stmts,
            decls,
            expanded: Vec::new(),
            may_fold: false,
            patience,
            last_error: None,
            damaged: false,
        }
    }

    fn into_tree(mut self, root: List<DeclId>) -> Option<Parsed> {
        self.ast.root = root;
        self.ast.shrink_to_fit();
        if let Some(span) = depth::too_deep(&self.ast) {
            self.too_deep(span);
        }
        (self.patience.get() > 0 || !self.damaged).then_some(Parsed { ast: self.ast, is_damaged: self.damaged })
    }

    #[inline]
    fn add<T: Node + Item>(&mut self, node: T) -> T::Id {
        T::pool_mut(&mut self.ast).add(node)
    }

    #[inline]
    fn node<I: Id<Item: Node>>(&mut self, id: I) -> &mut I::Item {
        &mut I::Item::pool_mut(&mut self.ast)[id.to_index()]
    }

    fn one<T: Node>(&mut self, node: T) -> List<T> {
        let pool = T::pool_mut(&mut self.ast);
        pool.push(node);
        List::new(pool.len() - 1, 1)
    }

    fn append<T: Node + Copy>(&mut self, list: List<T>, node: T) -> List<T> {
        let last = self.one(node);
        self.concat(list, last)
    }

    /// Joins two lists. They are nearly always neighbours already; others are copied.
    fn concat<T: Node + Copy>(&mut self, first: List<T>, second: List<T>) -> List<T> {
        let len = first.len() + second.len();
        if first.is_empty() || second.is_empty() {
            return if first.is_empty() { second } else { first };
        } else if first.range().end == second.range().start {
            return List::new(first.range().start, len);
        } else if len > NESTING_DEPTH {
            let message = format!("a name or a declaration has more parts than the limit of {NESTING_DEPTH}");
            let span = self.ast.exprs().last().map_or(Span::NONE, |latest| latest.span);
            self.stop(Code::LimitExceeded, span, message);
            return first;
        }
        let pool = T::pool_mut(&mut self.ast);
        pool.extend_from_within(first.range());
        pool.extend_from_within(second.range());
        List::new(pool.len() - len, len)
    }

    #[inline]
    fn kind(&self, token: u32) -> Kind {
        self.tokens[token as usize].kind
    }

    #[inline]
    fn name(&self, token: u32) -> Name {
        Name { symbol: self.tokens[token as usize].symbol, span: Span::token(token) }
    }

    #[cold]
    fn too_deep(&mut self, span: Span) {
        self.stop(Code::LimitExceeded, span, super::too_deep());
    }

    /// Reports an error after which nothing more is parsed.
    #[cold]
    fn stop(&mut self, code: Code, span: Span, message: String) {
        if self.patience.replace(0) > 0 {
            self.diagnostics.error(code, span, message);
        }
        self.damaged = true;
    }
}
