//! Building pack expansions and folds.

use super::{Builder, Mark, between};
use crate::diagnostic::Code;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::token::Kind;

/// An operator between two operands.
struct Joint {
    op: FoldOp,
    left: ExprId,
    right: ExprId,
}

impl Builder<'_> {
    /// Applies a `...` to the item that a list ends with so far.
    pub(super) fn expand_last(&mut self, list: Mark, dots: u32) -> Mark {
        let pattern = self.exprs.pop().expect("by the grammar");
        let expansion = self.expansion(pattern, dots);
        self.push_expr(list, expansion)
    }

    fn expansion(&mut self, pattern: ExprId, last: u32) -> ExprId {
        let span = self.ast[pattern].span;
        let packs = self.pack_names(span);
        self.expr(ExprKind::Expansion(Repeated { pattern, packs }), span.start(), last)
    }

    pub(super) fn base(&mut self, ty: TypeId, is_expanded: bool) -> Base {
        let span = self.ast[ty].span;
        let names = self.unqualified_names(span.start()..span.end());
        Base { ty, names, packs: is_expanded.then(|| self.type_packs(ty)) }
    }

    pub(super) fn type_packs(&mut self, ty: TypeId) -> PackNames {
        self.pack_names(self.ast[ty].span)
    }

    pub(super) fn param_pack(&mut self, ty: TypeId, name: Option<u32>, dimensions: Option<List<Dimension>>) -> ParamId {
        let (param, mut packs) = (self.param(ty, name, dimensions, None), self.type_packs(ty));
        for index in 0..dimensions.map_or(0, List::len) {
            let more = self.pack_names(self.ast[self.ast[param].dimensions][index].span);
            packs = self.concat(packs, more);
        }
        self.node(param).packs = Some(packs);
        param
    }

    pub(super) fn pack_length(&mut self, keyword: u32, name: u32, close: u32) -> ExprId {
        self.expanded.push(between(keyword, close));
        self.expr(ExprKind::PackLength(self.name(name).symbol), keyword, close)
    }

    /// Lists the names in `pattern` that no `...` has taken yet, and takes them.
    fn pack_names(&mut self, pattern: Span) -> PackNames {
        let place = |token| self.expanded.partition_point(|taken| taken.start() < token);
        let inner: Vec<_> = self.expanded.splice(place(pattern.start())..place(pattern.end()), [pattern]).collect();
        let starts = [pattern.start()].into_iter().chain(inner.iter().map(|taken| taken.end()));
        let ends = inner.iter().map(|taken| taken.start()).chain([pattern.end()]);
        self.unqualified_names(starts.zip(ends).flat_map(|(start, end)| start..end))
    }

    fn unqualified_names(&mut self, tokens: impl Iterator<Item = u32>) -> List<Name> {
        let is_unqualified = |&token: &u32| match (self.kind(token - 1), self.kind(token), self.kind(token + 1)) {
            (Kind::Scope | Kind::RootScope, ..) => false,
            (Kind::Dot, own, next) => own == Kind::Ident && next == Kind::Scope,
            (_, own, _) => own == Kind::Ident,
        };
        let names: Vec<_> = tokens.filter(is_unqualified).map(|token| self.name(token)).collect();
        List::store(Name::pool_mut(&mut self.ast), &names)
    }

    /// A `...` is read as an operand, and the parentheses around it then make a fold.
    pub(super) fn ellipsis(&mut self, dots: u32) -> ExprId {
        self.may_fold = true;
        self.expr(ExprKind::Ellipsis, dots, dots)
    }

    #[inline]
    pub(super) fn parenthesized(&mut self, open: u32, inner: ExprId, close: u32) -> ExprId {
        let fold = if self.may_fold { self.fold(inner) } else { None };
        self.expr(fold.unwrap_or(ExprKind::Paren(inner)), open, close)
    }

    #[cold]
    fn fold(&mut self, inner: ExprId) -> Option<ExprKind> {
        let Joint { op, left, right } = self.joint(inner)?;
        let is_dots = |expr: ExprId| matches!(self.ast[expr].kind, ExprKind::Ellipsis);
        let sides = match (self.joint(left).filter(|it| it.op == op), self.joint(right).filter(|it| it.op == op)) {
            (Some(first), _) if is_dots(first.right) => [Some(first.left), Some(right)],
            (_, Some(second)) if is_dots(second.left) => [Some(left), Some(second.right)],
            _ if is_dots(left) => [None, Some(right)],
            _ if is_dots(right) => [Some(left), None],
            _ => return None,
        };
        let [left, right] = sides.map(|side| {
            let Expr { kind, span } = self.ast[side?];
            if self.joint(side?).is_some() || matches!(kind, ExprKind::Conditional { .. }) {
                self.diagnostics.error(Code::Syntax, span, "this operand of a fold needs parentheses");
            }
            Some(self.expansion(side?, span.end() - 1))
        });
        Some(ExprKind::Fold { op, left, right })
    }

    fn joint(&self, expr: ExprId) -> Option<Joint> {
        let (op, left, right) = match self.ast[expr].kind {
            ExprKind::Binary { op, left, right } => (FoldOp::Binary(op), left, right),
            ExprKind::Assign { op, target, value } => (FoldOp::Assign(op), target, value),
            ExprKind::Comma { left, right } => (FoldOp::Comma, left, right),
            _ => return None,
        };
        Some(Joint { op, left, right })
    }
}
