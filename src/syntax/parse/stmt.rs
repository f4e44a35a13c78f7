//! Building statements.

use super::{Builder, Mark, between, finish};
use crate::diagnostic::Code;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::token::Kind;
use crate::syntax::words;

impl Builder<'_> {
    #[inline]
    pub(super) fn stmt(&mut self, kind: StmtKind, first: u32, last: u32) -> StmtId {
        self.add(Stmt { kind, attributes: List::EMPTY, span: between(first, last) })
    }

    pub(super) fn expr_stmt(&mut self, expr: ExprId, end: u32) -> StmtId {
        self.stmt(StmtKind::Expr(expr), self.ast[expr].span.start(), end)
    }

    pub(super) fn decl_stmt(&mut self, decl: DeclId) -> StmtId {
        self.add(Stmt { kind: StmtKind::Decl(decl), attributes: List::EMPTY, span: self.ast[decl].span })
    }

    pub(super) fn jump(&mut self, keyword: u32, end: u32) -> StmtId {
        let kind = match self.kind(keyword) {
            Kind::Break => StmtKind::Break,
            Kind::Continue => StmtKind::Continue,
            _ => StmtKind::Discard,
        };
        self.stmt(kind, keyword, end)
    }

    /// A statement that ends with the statement `last`.
    pub(super) fn control(&mut self, keyword: u32, kind: StmtKind, last: StmtId) -> StmtId {
        self.stmt(kind, keyword, self.ast[last].span.end() - 1)
    }

    pub(super) fn branch(
        &mut self,
        keyword: u32,
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
    ) -> StmtId {
        // The classifier has made one keyword of `if constexpr`.
        let is_constexpr = words::modifiers_of(self.name(keyword).symbol) == Modifiers::CONSTEXPR;
        let first = if is_constexpr { keyword - 1 } else { keyword };
        self.control(first, StmtKind::If { condition, then, otherwise, is_constexpr }, otherwise.unwrap_or(then))
    }

    pub(super) fn for_body(&mut self, head: StmtId, statement: StmtId) -> StmtId {
        let end = self.ast[statement].span;
        if let Stmt { kind: StmtKind::For { body, .. }, span, .. } = self.node(head) {
            (*body, *span) = (statement, span.to(end));
        }
        head
    }

    /// A label that is not directly in a block gets a block of its own.
    pub(super) fn labeled(&mut self, label: StmtId, statement: StmtId) -> StmtId {
        let list = self.start_stmts();
        self.stmts.extend([label, statement]);
        self.block(self.ast[label].span.start(), list, self.ast[statement].span.end() - 1)
    }

    pub(super) fn modify_stmt(&mut self, modifier: u32, statement: StmtId) -> StmtId {
        match self.ast[statement].kind {
            StmtKind::Decl(decl) => self.node(statement).span = self.modify_decl_span(modifier, decl),
            StmtKind::Error => {}
            _ => {
                let word = self.names.resolve(self.name(modifier).symbol);
                let message = format!("expected a declaration after `{word}`");
                self.diagnostics.error(Code::Syntax, Span::token(modifier), message);
            }
        }
        statement
    }

    fn modify_decl_span(&mut self, modifier: u32, decl: DeclId) -> Span {
        self.modify_decl(modifier, decl);
        self.ast[decl].span
    }

    pub(super) fn attribute_stmt(&mut self, attributes: List<Attribute>, statement: StmtId) -> StmtId {
        if let StmtKind::Decl(decl) = self.ast[statement].kind {
            self.attribute_decl(attributes, decl);
        } else {
            self.node(statement).attributes = self.concat(attributes, self.ast[statement].attributes);
        }
        statement
    }

    pub(super) fn start_stmts(&mut self) -> Mark {
        Mark(self.stmts.len() as u32)
    }

    #[inline]
    pub(super) fn push_stmt(&mut self, list: Mark, statement: StmtId) -> Mark {
        self.stmts.push(statement);
        list
    }

    pub(super) fn block(&mut self, open: u32, list: Mark, close: u32) -> StmtId {
        let statements = finish(&mut self.ast, &mut self.stmts, list);
        self.stmt(StmtKind::Block(statements), open, close)
    }
}
