//! Runs the generated parser, and builds the tree for it.

mod annotation;
mod decl;
mod depth;
mod drive;
mod expr;
mod recover;
mod stmt;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/parser.rs"
);

use super::Tokens;
use super::ast::{Ast, DeclId, ExprId, Id, List, MatrixOrder, Name, Node, StmtId};
use super::token::{Kind, Lexeme};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits::NESTING_DEPTH;
use crate::source::{Interner, Span};
use std::cell::Cell;
use std::ops::Range;

/// The tree of classified `tokens`, and whether errors cost it some of the source. There is none past a limit.
pub(crate) fn parse(tokens: &Tokens, names: &mut Interner, diagnostics: &mut Diagnostics) -> Option<(Ast, bool)> {
    let patience = Cell::new(recover::PATIENCE);
    let earlier_diagnostics = diagnostics.len();
    let mut builder = Builder::new(Ast::with_room_for(tokens.end()), tokens, names, diagnostics, &patience);
    let input = unpadded(tokens, Tokens::FIRST..tokens.end());
    match drive::without_recovery(grammar::UnitParser::tables(&mut builder), input.clone(), &patience) {
        Some(root) => builder.ast.root = root,
        None if patience.get() == 0 => return None,
        None => {
            builder.ast = Ast::default();
            builder.diagnostics.truncate(earlier_diagnostics);
            let terminals = input.map(|(kind, index)| (kind.terminal(), index));
            match grammar::UnitParser::new().parse(&mut builder, terminals.take_while(|_| patience.get() > 0)) {
                Ok(root) => builder.ast.root = root,
                Err(error) => builder.give_up(error),
            }
        }
    }
    builder.ast.shrink_to_fit();
    if let Some(span) = depth::too_deep(&builder.ast, (0, 0)) {
        builder.too_deep(span);
    }
    (builder.patience.get() > 0 || !builder.damaged).then_some((builder.ast, builder.damaged))
}

/// Adds the declarations in `range` to the tree of those before, and makes them its root. Gives up at any error.
///
/// The grammar is unambiguous, so if each part of a unit parses, the parts are what the whole would give.
pub(crate) fn parse_more(
    ast: &mut Ast,
    (tokens, range): (&Tokens, Range<usize>),
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let (patience, earlier) = (Cell::new(recover::PATIENCE), depth::size(ast));
    let mut builder = Builder::new(std::mem::take(ast), tokens, names, diagnostics, &patience);
    let root = drive::without_recovery(grammar::UnitParser::tables(&mut builder), unpadded(tokens, range), &patience);
    *ast = builder.ast;
    ast.root = root?;
    (!diagnostics.has_errors() && depth::too_deep(ast, earlier).is_none()).then_some(())
}

/// The kind and index of each token that the parser reads.
fn unpadded(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = (Kind, u32)> + Clone {
    let numbered = tokens.list[range.clone()].iter().zip(range.start as u32..);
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
        Tokens { list: tokens, pack_matrix }: &'a Tokens,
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
            patience,
            last_error: None,
            damaged: false,
        }
    }

    #[inline]
    fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let pool = T::pool_mut(&mut self.ast);
        pool.push(node);
        Id::new(pool.len() - 1)
    }

    #[inline]
    fn node<T: Node>(&mut self, id: Id<T>) -> &mut T {
        &mut T::pool_mut(&mut self.ast)[id.index()]
    }

    fn one<T: Node>(&mut self, node: T) -> List<T> {
        List::of(self.add(node))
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
