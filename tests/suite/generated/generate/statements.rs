//! Statements.

use super::places::Use;
use super::{Feature, Generator};
use crate::generated::program::*;

const ATOMICS: [&str; 8] = ["Add", "And", "Or", "Xor", "Min", "Max", "Exchange", "CompareExchange"];
const LOOPS: [LoopForm; 6] =
    [LoopForm::For, LoopForm::For, LoopForm::Down, LoopForm::Halving, LoopForm::While, LoopForm::DoWhile];

/// What a jump from a statement can leave.
#[derive(Clone, Copy, Default)]
pub struct Context {
    depth: usize,
    in_loop: bool,
    can_break: bool,
}

impl Generator {
    pub(super) fn statement(&mut self, context: Context) -> Statement {
        std::iter::repeat_with(|| self.attempt(context)).flatten().next().unwrap()
    }

    fn attempt(&mut self, context: Context) -> Option<Statement> {
        let is_pure = self.current.is_pure || self.is_constant;
        match self.below([22, 20, 19, 15][context.depth]) {
            0 => Some(self.declaration()),
            1..=6 => self.assignment(),
            7 if !is_pure => Some(Statement::simple(Action::Observe, vec![self.place(None, Use::Read, 1)?])),
            8 => {
                let first = self.place(None, Use::Argument, 1)?;
                Some(Statement::simple(Action::Swap, vec![self.place(Some(&first.ty), Use::Argument, 1)?, first]))
            }
            9..=12 => self.effect(None, 1).map(|value| self.declaration_of(value, Home::Local)),
            13 if !is_pure && self.has(Feature::Atomics) => self.atomic(),
            14 if !is_pure => self.store(),
            15 | 16 | 20 => Some(self.branch(context)),
            17 | 18 | 21 => Some(self.repetition(context)),
            19 => Some(self.switch(context)),
            _ => None,
        }
    }

    fn block(&mut self, context: Context, least: usize) -> Vec<Statement> {
        let (outer, context) = (self.scope.len(), Context { depth: context.depth + 1, ..context });
        let mut statements: Vec<_> = (0..least + self.below(3)).map(|_| self.statement(context)).collect();
        match self.below(12) {
            // An entry point that returns early observes little, so that is rare.
            0 if self.current.may_return && (self.current.result.is_some() || self.one_in(3)) => {
                let result = self.current.result.clone().map(|ty| self.converted(&ty, 1));
                statements.push(Statement::simple(Action::Return, result.into_iter().collect()));
            }
            1 | 2 if context.can_break => statements.push(Statement::simple(Action::Break, Vec::new())),
            3 | 4 if context.in_loop => statements.push(Statement::simple(Action::Continue, Vec::new())),
            _ => {}
        }
        self.scope.truncate(outer);
        statements
    }

    pub(super) fn declaration(&mut self) -> Statement {
        let ty = self.any_type();
        let value = self.converted(&ty, 2);
        self.declaration_of(value, Home::Local)
    }

    pub(super) fn declaration_of(&mut self, value: Expr, home: Home) -> Statement {
        let is_list = value.ty.size() > 1 && matches!(value.form, Form::Literal(_) | Form::Construct) && self.one_in(2);
        let variable = self.new_variable(value.ty.clone(), home, true);
        Statement::simple(
            if is_list { Action::DeclareByList(variable) } else { Action::Declare(variable) },
            vec![value],
        )
    }

    fn assignment(&mut self) -> Option<Statement> {
        let indexed = if self.has(Feature::Indexing) && !self.one_in(4) { self.element() } else { None };
        let place = indexed.or_else(|| self.place(None, Use::Write, 1))?;
        if matches!(place.ty, Type::Array(..))
            && self.one_in(3)
            && let Some(counter) = self.step(Some(&WORD))
            && let Type::Array(element, _) = &place.ty
            && let Form::Variable(_) = place.form
        {
            // The index must be computed once, though its element is both read and written.
            let (value, element) =
                (self.literal(element), Expr::new(element, Form::Index, vec![place.clone(), counter]));
            return Some(Statement::simple(Action::Assign(self.operator(&value.ty)), vec![element, value]));
        }
        Some(self.assignment_to(place))
    }

    fn operator(&mut self, ty: &Type) -> &'static str {
        let is_integer = !ty.is_aggregate() && ty.kind().is_integer();
        if is_integer && self.below(4) > 0 {
            self.pick(&["", "+", "+", "-", "*", "^", "|", "&", "<<", ">>"])
        } else {
            ""
        }
    }

    fn assignment_to(&mut self, place: Expr) -> Statement {
        let op = self.operator(&place.ty);
        let value = if op.is_empty() { self.converted(&place.ty, 2) } else { self.expression(&place.ty, 2) };
        Statement::simple(Action::Assign(op), vec![place, value])
    }

    /// Writes a word of a resource, or a whole record of a raw buffer.
    fn store(&mut self) -> Option<Statement> {
        let records = self.variables_in(|home| home == Home::Resource { class: Class::Raw, is_writable: true });
        let place = match self.choose(records) {
            Some(record) if !self.one_in(3) => self.variable(record),
            _ => self.word(1),
        };
        if place.args.first().is_some_and(|handle| handle.ty.kind() != Kind::Handle(Class::Raw)) {
            return Some(self.assignment_to(place));
        }
        let value = self.expression(&place.ty, 2);
        Some(Statement::simple(Action::Assign(""), vec![place, value]))
    }

    fn atomic(&mut self) -> Option<Statement> {
        let ty = Type::Vector(Some(self.integer()).filter(|kind| kind.bytes() >= 4)?, 1);
        let place = self.place(Some(&ty), Use::Atomic, 1).unwrap_or_else(|| self.word(1));
        let (name, ty) = (self.pick(&ATOMICS), place.ty.clone());
        let mut exprs = vec![place.clone()];
        if name == "CompareExchange" {
            exprs.push(if self.one_in(2) { place } else { self.expression(&ty, 0) });
        }
        exprs.push(self.expression(&ty, 1));
        Some(Statement::simple(Action::Atomic(name, self.new_variable(ty, Home::Local, true)), exprs))
    }

    fn branch(&mut self, context: Context) -> Statement {
        let effect = if self.one_in(5) { self.effect(Some(&BOOL), 1) } else { None };
        let exprs = vec![effect.unwrap_or_else(|| self.expression(&BOOL, 2))];
        let otherwise = if self.one_in(2) { self.block(context, 0) } else { Vec::new() };
        let action = Action::If(self.pick(&["", "", "[branch] ", "[flatten] "]));
        Statement { action, exprs, blocks: vec![self.block(context, 0), otherwise] }
    }

    fn repetition(&mut self, context: Context) -> Statement {
        let limit = match self.one_in(2) {
            true => Expr::new(&WORD, Form::Literal(vec![self.pick(&[0, 1, 2, 2, 3, 3])]), Vec::new()),
            false => self.expression(&WORD, 1),
        };
        let (attribute, form) = (self.pick(&["", "[unroll] ", "[loop] "]), self.pick(&LOOPS));
        let action = Action::Loop(attribute, form, self.new_variable(WORD, Home::Local, false));
        let body = self.block(Context { in_loop: true, can_break: true, ..context }, 1);
        self.scope.pop();
        Statement { action, exprs: vec![limit], blocks: vec![body] }
    }

    fn switch(&mut self, context: Context) -> Statement {
        let mut labels: Vec<_> = (0..6).filter(|_| self.one_in(3)).map(Some).collect();
        if labels.is_empty() || self.one_in(2) {
            labels.insert(self.below(labels.len() + 1), None);
        }
        let (exprs, mut blocks) = (vec![self.expression(&WORD, 1)], Vec::new());
        for _ in &labels {
            let mut case = self.block(Context { can_break: true, ..context }, 0);
            case.extend(self.one_in(2).then(|| Statement::simple(Action::Break, Vec::new())));
            blocks.push(case);
        }
        Statement { action: Action::Switch(labels), exprs, blocks }
    }
}
