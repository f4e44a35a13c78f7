//! Finds the declaration of a name in the tree, by where the name stands.

use super::ast::*;
use crate::source::Span;

/// What a name in a template was declared as.
pub(crate) enum Declaration {
    /// A variable, a parameter or an alias.
    Typed { ty: TypeId, dimensions: List<Dimension>, init: Option<ExprId> },
    /// A struct, an enum, an enumerator, a function or a template's parameter.
    Other,
}

impl Ast {
    /// The declaration of the name at the token `at`. There is none if that lies outside all templates.
    pub fn declaration_in_template(&self, at: u32) -> Option<Declaration> {
        let member = |members| holder(&self[members], at, |&it: &DeclId| self[it].span).copied();
        let (mut next, mut is_in_template) = (member(self.root), false);
        while let Some(Decl { kind, templates, .. }) = next.map(|it| self[it]) {
            is_in_template |= !templates.is_empty();
            let typed = |ty, dimensions, init| is_in_template.then_some(Declaration::Typed { ty, dimensions, init });
            next = match kind {
                DeclKind::Namespace { members, .. } => member(members),
                DeclKind::Record(record) => self[record].members.and_then(member),
                DeclKind::Alias { ty, .. } => return typed(ty, List::EMPTY, None),
                DeclKind::Variables { ty, declarators } | DeclKind::Typedef { ty, declarators } => {
                    match (holder(&self[declarators], at, |it| it.span), self[ty].kind) {
                        (Some(declarator), _) => return typed(ty, declarator.dimensions, declarator.init),
                        (None, TypeKind::Record(record)) => self[record].members.and_then(member),
                        _ => None,
                    }
                }
                DeclKind::Function(function) => match holder(&self[self[function].params], at, |it| it.span) {
                    Some(param) => return typed(param.ty, param.dimensions, None),
                    None => self[function].body.and_then(|body| self.local_declaration(body, at)),
                },
                _ => None,
            };
        }
        is_in_template.then_some(Declaration::Other)
    }

    fn local_declaration(&self, mut stmt: StmtId, at: u32) -> Option<DeclId> {
        loop {
            let (condition, parts) = match self[stmt].kind {
                StmtKind::Decl(decl) => return Some(decl),
                StmtKind::Block(list) => (None, [holder(&self[list], at, |&it| self[it].span).copied(), None]),
                StmtKind::If { condition, then, otherwise, .. } => (Some(condition), [Some(then), otherwise]),
                StmtKind::For { init, condition, body, .. } => (condition, [Some(init), Some(body)]),
                StmtKind::While { condition, body } | StmtKind::Switch { selector: condition, body } => {
                    (Some(condition), [Some(body), None])
                }
                StmtKind::DoWhile { body, .. } => (None, [Some(body), None]),
                _ => return None,
            };
            match condition {
                Some(Condition::Decl(decl)) if self[decl].span.holds(at) => return Some(decl),
                _ => stmt = parts.into_iter().flatten().find(|&part| self[part].span.holds(at))?,
            }
        }
    }
}

/// The one of some nodes, which are in the order of the source, that holds the token `at`.
fn holder<T>(nodes: &[T], at: u32, span: impl Fn(&T) -> Span) -> Option<&T> {
    nodes.get(nodes.partition_point(|it| span(it).end() <= at)).filter(|it| span(it).holds(at))
}
