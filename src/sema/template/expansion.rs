//! Pack expansions and folds. A pattern is checked once for each element, and the name of a pack then stands for that one.

use super::{Pack, TemplateArg};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::sema::checker::Checker;
use crate::sema::describe::count;
use crate::sema::initializer::Operands;
use crate::sema::scope::{Entity, Lazy, Want};
use crate::sema::{ExprId, ExprKind, Program, TypeId};
use crate::source::Span;
use crate::syntax::ast::{self, FoldOp};

/// What the names in a pattern say of its copies.
#[derive(Clone, Copy)]
pub(super) enum Copies {
    Exactly(usize),
    /// A name is in error, as every parameter is when a template is read without arguments.
    Unknown,
    NoPack,
}

impl Checker<'_> {
    /// Runs `work` for each item of a list, and for each copy of an item with `...`.
    #[inline]
    pub(in crate::sema) fn for_each_item(
        &mut self,
        items: ast::List<ast::ExprId>,
        mut work: impl FnMut(&mut Self, ast::ExprId),
    ) {
        let ast = self.ast;
        for &item in &ast[items] {
            match ast[item].kind {
                ast::ExprKind::Expansion(ast::Repeated { pattern, packs }) => {
                    self.expand(packs, ast[item].span, &mut |this| work(this, pattern));
                }
                _ => work(self, item),
            }
        }
    }

    /// Runs `work` for each copy of a pattern with these names. After an error there is one.
    pub(in crate::sema) fn expand(&mut self, names: ast::PackNames, span: Span, work: &mut dyn FnMut(&mut Self)) {
        let length = match self.copies(names) {
            Copies::Exactly(length) => length,
            Copies::Unknown => 1,
            Copies::NoPack => {
                self.error(Code::InvalidTemplate, span, "there is no parameter pack here for `...` to expand");
                1
            }
        };
        self.templates.expanded += length;
        if self.templates.expanded > limits::PACK_EXPANSIONS {
            let message =
                format!("parameter packs expand to more than the limit of {} elements", limits::PACK_EXPANSIONS);
            return self.reporter.give_up(span, message);
        }
        let outer = (self.context.element, self.context.first_expr);
        for element in 0..length {
            (self.context.element, self.context.first_expr) = (Some(element as u32), self.next_expr());
            work(self);
        }
        (self.context.element, self.context.first_expr) = outer;
    }

    pub(super) fn copies(&mut self, names: ast::PackNames) -> Copies {
        let (mut first, mut is_unknown): (Option<(ast::Name, usize)>, _) = (None, false);
        for &name in &self.ast[names] {
            let length = match self.lookup(name, Want::Anything) {
                Some(Entity::Lazy(Lazy::Pack(pack))) => self.templates.packs.length(pack),
                entity => {
                    is_unknown |= entity.is_some_and(|entity| self.program.is_in_error(entity));
                    continue;
                }
            };
            let (other, wanted) = *first.get_or_insert((name, length));
            if length != wanted {
                let [this, that] = [name, other].map(|it| self.name(it.symbol));
                let message = format!("`{this}` has {}, but `{that}` has {wanted}", count(length, "element"));
                let error = Diagnostic::error(Code::InvalidTemplate, name.span, message);
                self.report(error.label(other.span, "expanded together with this"));
                return Copies::Unknown;
            }
        }
        match first {
            Some((_, length)) => Copies::Exactly(length),
            None if is_unknown => Copies::Unknown,
            None => Copies::NoPack,
        }
    }

    /// What the name of a pack stands for in the copy in hand.
    #[cold]
    pub(in crate::sema) fn pack_element(&mut self, pack: Pack, span: Span) -> Entity {
        let Some(index) = self.context.element else {
            self.error(Code::InvalidTemplate, span, "this is a parameter pack, and must be expanded with `...`");
            return Entity::Error;
        };
        let element = match pack {
            Pack::Arguments(id) => self.templates.packs.elements(id).get(index as usize).copied().map(Entity::from),
            Pack::Parameters(variables) => self.program[variables].get(index as usize).copied().map(Entity::Variable),
        };
        // Packs of different lengths have been reported.
        element.unwrap_or(Entity::Error)
    }

    /// `sizeof...(name)`
    pub(in crate::sema) fn pack_length(&mut self, name: ast::Name, span: Span) -> ExprId {
        match self.lookup(name, Want::Anything) {
            Some(Entity::Lazy(Lazy::Pack(pack))) => {
                self.literal(TypeId::UINT, self.templates.packs.length(pack) as u64, span)
            }
            Some(entity) if self.program.is_in_error(entity) => self.invalid(),
            _ => {
                let message = format!("`{}` is not a parameter pack", self.name(name.symbol));
                self.fail(Code::InvalidTemplate, name.span, message)
            }
        }
    }

    /// A pack of these arguments, unless they are too many.
    pub(super) fn new_pack(&mut self, elements: &[TemplateArg], span: Span) -> Option<TemplateArg> {
        if elements.len() > limits::PACK_LENGTH {
            let message = format!("a parameter pack is longer than the limit of {} elements", limits::PACK_LENGTH);
            self.reporter.give_up(span, message);
            return None;
        }
        Some(self.templates.packs.intern(elements))
    }

    /// `(left op ... op right)`. The operands are grouped from the side that the `...` is on.
    pub(in crate::sema) fn fold_expression(
        &mut self,
        op: FoldOp,
        sides: [Option<ast::ExprId>; 2],
        span: Span,
    ) -> ExprId {
        let sides = sides.map(|side| match self.ast[side?].kind {
            ast::ExprKind::Expansion(repeated) => Some((repeated, self.copies(repeated.packs))),
            _ => None,
        });
        let holds_pack = sides.map(|side| matches!(side, Some((_, Copies::Exactly(_)))));
        let mut operands = Operands::new();
        for (ast::Repeated { pattern, packs }, copies) in sides.into_iter().flatten() {
            match copies {
                Copies::NoPack => operands.push(self.expr(pattern)),
                _ => self.expand(packs, span, &mut |this| operands.push(this.expr(pattern))),
            }
        }
        let is_unknown = sides.iter().any(|side| matches!(side, Some((_, Copies::Unknown))));
        let folded = match holds_pack {
            _ if is_unknown || operands.iter().any(|&operand| self.type_of(operand).is_error()) => {
                return self.invalid();
            }
            [true, false] => operands.into_iter().rev().reduce(|right, left| self.join(op, left, right, span)),
            [false, true] => operands.into_iter().reduce(|left, right| self.join(op, left, right, span)),
            _ => {
                return self.fail(
                    Code::InvalidTemplate,
                    span,
                    "a fold needs a parameter pack on one side of its `...`",
                );
            }
        };
        folded.unwrap_or_else(|| self.empty_fold(op, span))
    }

    fn join(&mut self, op: FoldOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        match op {
            FoldOp::Binary(op) => self.binary(op, left, right, span),
            FoldOp::Assign(op) => self.assign(op, left, right, span),
            FoldOp::Comma => self.comma(left, right, span),
        }
    }

    fn empty_fold(&mut self, op: FoldOp, span: Span) -> ExprId {
        let truth = self.literal(TypeId::BOOL, (op == FoldOp::Binary(ast::BinaryOp::And)).into(), span);
        match op {
            FoldOp::Binary(ast::BinaryOp::And | ast::BinaryOp::Or) => truth,
            FoldOp::Comma => self.add(ExprKind::Convert(truth), TypeId::VOID, span),
            _ => {
                let error = Diagnostic::error(Code::InvalidTemplate, span, "this fold has no value for an empty pack");
                self.report(error.help("give it one to start from, as in `(0 + ... + values)`"));
                self.invalid()
            }
        }
    }
}

impl Program {
    fn is_in_error(&self, entity: Entity) -> bool {
        match entity {
            Entity::Type(found) => found.ty.is_error(),
            Entity::Variable(variable) => self[variable].declared.ty.is_error(),
            _ => matches!(entity, Entity::Error),
        }
    }
}
