//! Bounds the depth of expressions and statements, so that later stages may recurse over them.
//!
//! The classifier bounds brackets. What remains are chains such as `!!!x`, `a.b.c` and `if (a) if (b)`. A node is no
//! deeper than it has tokens, so only the few long ones are measured.

use crate::limits::NESTING_DEPTH;
use crate::source::Span;
use crate::syntax::ast::*;
use rustc_hash::FxHashMap;

/// A node with fewer tokens counts as a leaf.
const SHORT: u32 = NESTING_DEPTH as u32 / 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tree {
    Expr(ExprId),
    Stmt(StmtId),
    Type(TypeId),
}

/// A node that is too deep, if there is one .
pub(super) fn too_deep(ast: &Ast) -> Option<Span> {
    let mut measure = Measure { ast, heights: FxHashMap::default() };
    let exprs = (0..).zip(ast.exprs()).map(|(index, expr)| (Tree::Expr(ExprId(index)), expr.span));
    let stmts = (0..).zip(ast.stmts()).map(|(index, stmt)| (Tree::Stmt(StmtId(index)), stmt.span));
    // Nodes mostly follow their children, so this order finds each child's height known.
    exprs
        .chain(stmts)
        .find(|&(tree, span)| is_long(span) && measure.height(tree, 0) > NESTING_DEPTH)
        .map(|(_, span)| span)
}

fn is_long(span: Span) -> bool {
    span.end() - span.start() > SHORT
}

struct Measure<'a> {
    ast: &'a Ast,
    heights: FxHashMap<Tree, usize>,
}

impl Measure<'_> {
    fn height(&mut self, tree: Tree, depth: usize) -> usize {
        if depth > NESTING_DEPTH {
            return depth;
        }
        let (mut chain, mut next, mut height) = (Vec::new(), Some(tree), 0);
        while let Some(link) = next.filter(|&link| is_long(self.span(link))) {
            if let Some(&known) = self.heights.get(&link) {
                height = known;
                break;
            }
            let (chained, children) = children(self.ast, link);
            chain.push((link, children));
            next = chained;
        }
        for (link, children) in chain.into_iter().rev() {
            for child in children {
                height = height.max(1 + self.height(child, depth + 1));
            }
            self.heights.insert(link, height);
        }
        height
    }

    fn span(&self, tree: Tree) -> Span {
        match tree {
            Tree::Expr(id) => self.ast[id].span,
            Tree::Stmt(id) => self.ast[id].span,
            Tree::Type(id) => self.ast[id].span,
        }
    }
}

/// The child that later stages reach by a loop, and those they reach by recursion.
fn children(ast: &Ast, tree: Tree) -> (Option<Tree>, Vec<Tree>) {
    let exprs = |list: &[ExprId]| list.iter().copied().map(Tree::Expr).collect::<Vec<_>>();
    let path = |path: PathId| {
        let args = ast[ast[path].segments].iter().filter_map(|segment| segment.args).flat_map(|args| exprs(&ast[args]));
        let root = if let PathRoot::Decltype(operand) = ast[path].root { Some(Tree::Expr(operand)) } else { None };
        args.chain(root).collect::<Vec<_>>()
    };
    let children = match tree {
        Tree::Expr(id) => match ast[id].kind {
            ExprKind::Binary { left, right, .. } if matches!(ast[left].kind, ExprKind::Binary { .. }) => {
                return (Some(Tree::Expr(left)), exprs(&[right]));
            }
            ExprKind::Paren(operand)
            | ExprKind::Unary { operand, .. }
            | ExprKind::Sizeof(operand)
            | ExprKind::Expansion(Repeated { pattern: operand, .. })
            | ExprKind::Member { base: operand, .. } => exprs(&[operand]),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Comma { left, right }
            | ExprKind::Assign { target: left, value: right, .. } => exprs(&[left, right]),
            ExprKind::Conditional { condition, then, otherwise } => exprs(&[condition, then, otherwise]),
            ExprKind::Call { callee, args } => [exprs(&[callee]), exprs(&ast[args])].concat(),
            ExprKind::Index { base, index } => exprs(&[base, index.unwrap_or(base)]),
            ExprKind::MemberPath { base, path: member } => [exprs(&[base]), path(member)].concat(),
            ExprKind::Cast { ty, operand } => vec![Tree::Type(ty), Tree::Expr(operand)],
            ExprKind::Fold { left, right, .. } => left.into_iter().chain(right).map(Tree::Expr).collect(),
            ExprKind::InitList(items) => exprs(&ast[items]),
            ExprKind::Path(id) => path(id),
            ExprKind::Type(ty) => vec![Tree::Type(ty)],
            _ => Vec::new(),
        },
        Tree::Type(id) => match ast[id].kind {
            TypeKind::Path(id) => path(id),
            TypeKind::Decltype(operand) => exprs(&[operand]),
            TypeKind::Array(element, dimensions) => {
                let sizes = ast[dimensions].iter().filter_map(|dimension| dimension.size).map(Tree::Expr);
                sizes.chain([Tree::Type(element)]).collect()
            }
            _ => Vec::new(),
        },
        Tree::Stmt(id) => match ast[id].kind {
            StmtKind::If { then, otherwise: Some(otherwise), .. }
                if matches!(ast[otherwise].kind, StmtKind::If { .. }) =>
            {
                return (Some(Tree::Stmt(otherwise)), vec![Tree::Stmt(then)]);
            }
            StmtKind::If { then, otherwise, .. } => vec![Tree::Stmt(then), Tree::Stmt(otherwise.unwrap_or(then))],
            StmtKind::Block(list) => ast[list].iter().copied().map(Tree::Stmt).collect(),
            StmtKind::For { body, .. }
            | StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::Switch { body, .. } => vec![Tree::Stmt(body)],
            _ => Vec::new(),
        },
    };
    (None, children)
}
