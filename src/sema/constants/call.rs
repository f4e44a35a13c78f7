//! Runs the body of a `constexpr` function, with the meaning that it would have in a shader.

use smallvec::SmallVec;

use super::memory::{Cells, Place};
use super::{Effort, Evaluation, Outcome, Reason, Scalars, stop};
use crate::limits;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::Modifiers;

/// How a statement ends.
enum Flow {
    Next,
    Break,
    Continue,
    Return(Scalars),
}

impl Evaluation<'_, '_> {
    #[inline(never)]
    pub(super) fn call(&mut self, function: FunctionId, arguments: List<ExprId>, span: Span) -> Outcome<Scalars> {
        if self.effort == Effort::Glance || !self.checker.prototypes().is_constexpr(function) {
            return stop(span, Reason::NotConstexpr(function));
        } else if self.memory.depth() >= limits::CONSTEXPR_DEPTH || self.checker.reporter.is_stack_full() {
            return stop(span, Reason::Limit(limits::CONSTEXPR_DEPTH as u64, "nested calls"));
        }
        let outer = std::mem::replace(&mut self.effort, Effort::Thorough);
        let mut given = SmallVec::<[Argument; 4]>::new();
        let Function { parameters, has_this, .. } = self.program()[function];
        for index in 0..arguments.len() {
            let parameter = index.checked_sub(has_this.into()).map(|index| self.program()[parameters][index]);
            given.push(self.argument(self.program()[arguments][index], parameter)?);
        }
        // Only now, since most calls stop at an argument, and their bodies can wait.
        self.checker.check_body_now(function, span);
        let result = match self.program()[function].body {
            Some(_) if !self.checker.prototypes().is_constexpr(function) => stop(span, Reason::NotConstexpr(function)),
            Some(body) => self.run(function, body, given, span),
            None => stop(span, Reason::Undefined(function)),
        };
        (self.effort, self.has_computed) = (outer, true);
        result
    }

    fn argument(&mut self, expr: ExprId, parameter: Option<VariableId>) -> Outcome<Argument> {
        Ok(match parameter.map(|parameter| self.program()[parameter].declared.modifiers) {
            None => Argument::Object(self.place(expr)?),
            Some(modifiers) if modifiers.contains(Modifiers::OUT) => Argument::Output(self.place(expr)?),
            Some(_) => Argument::Input(self.value(expr)?),
        })
    }

    fn run(
        &mut self,
        function: FunctionId,
        body: StmtId,
        given: SmallVec<[Argument; 4]>,
        span: Span,
    ) -> Outcome<Scalars> {
        let Function { declared, parameters, has_this, .. } = self.program()[function];
        let mut outputs = SmallVec::<[(Place, Place); 1]>::new();
        self.checker.functions.note_evaluation(function);
        self.memory.enter();
        for (index, argument) in given.into_iter().enumerate() {
            let parameter = |this: &Self| this.program()[parameters][index - usize::from(has_this)];
            match argument {
                Argument::Object(place) if !place.is_constant() => self.memory.set_object(place),
                // A method may change a temporary.
                Argument::Object(place) => {
                    let copy = self.allocate(place.ty, span)?;
                    self.copy(&place, &copy, span)?;
                    self.memory.set_object(copy);
                }
                Argument::Input(value) => {
                    let own = self.declare(parameter(self))?;
                    self.write(&own, value.into_iter().map(Some), span)?;
                }
                Argument::Output(place) => {
                    let own = self.declare(parameter(self))?;
                    self.copy(&place, &own, span)?;
                    outputs.push((own, place));
                }
            }
        }
        let result = match self.execute(body)? {
            Flow::Return(value) => value,
            _ if declared.ty == TypeId::VOID => Scalars::new(),
            _ => return stop(span, Reason::Fault("call ends without a `return`")),
        };
        for (own, place) in outputs.iter().filter(|(_, place)| !place.is_constant()) {
            self.copy(own, place, span)?;
        }
        self.memory.leave();
        // After an error, a `return` may lack its value.
        let is_whole = declared.ty == TypeId::VOID || result.len() as u64 == self.program().leaf_count(declared.ty);
        if is_whole { Ok(result) } else { stop(span, Reason::Error) }
    }

    /// What has not been written stays so.
    fn copy(&mut self, from: &Place, to: &Place, span: Span) -> Outcome<()> {
        let cells: Cells = match self.load(from, span) {
            _ if from.ty == to.ty => self.read(from),
            Ok(value) => self.convert(&value, from.ty, to.ty, span)?.into_iter().map(Some).collect(),
            Err(_) => Cells::from_elem(None, self.program().leaf_count(to.ty) as usize),
        };
        self.write(to, cells, span)
    }

    fn holds(&mut self, condition: ExprId) -> Outcome<bool> {
        Ok(self.value(condition)?[0] != 0)
    }

    fn execute(&mut self, statement: StmtId) -> Outcome<Flow> {
        let Stmt { kind, span } = self.program()[statement];
        self.spend(1, span)?;
        Ok(match kind {
            StmtKind::Block(statements) => self.execute_all(statements)?,
            StmtKind::Expr(expr) => self.value(expr).map(|_| Flow::Next)?,
            StmtKind::Declare(variable) => self.initialize(variable, span).map(|()| Flow::Next)?,
            StmtKind::If { condition, then, otherwise, .. } => match self.holds(condition)? {
                true => self.execute(then)?,
                false => otherwise.map_or(Ok(Flow::Next), |otherwise| self.execute(otherwise))?,
            },
            StmtKind::Loop { condition, step, body, test_first, .. } => {
                self.repeat(condition, step, body, test_first)?
            }
            StmtKind::Switch { selector, cases, .. } => self.switch(selector, cases, span)?,
            StmtKind::Break => Flow::Break,
            StmtKind::Continue => Flow::Continue,
            StmtKind::Return(value) => Flow::Return(value.map_or(Ok(Scalars::new()), |value| self.value(value))?),
            StmtKind::Discard => return stop(span, Reason::Fault("has no effect until the shader runs")),
        })
    }

    fn execute_all(&mut self, statements: List<StmtId>) -> Outcome<Flow> {
        for index in 0..statements.len() {
            match self.execute(self.program()[statements][index])? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn initialize(&mut self, variable: VariableId, span: Span) -> Outcome<()> {
        match self.program()[variable] {
            Variable { storage: Storage::Constant, .. } => Ok(()),
            Variable { storage: Storage::Local, initializer, .. } => {
                let place = self.declare(variable)?;
                let value = initializer.map_or(Ok(Scalars::new()), |value| self.value(value))?;
                self.write(&place, value.into_iter().map(Some), span)
            }
            _ => stop(span, Reason::Variable(variable)),
        }
    }

    fn repeat(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        mut tests: bool,
    ) -> Outcome<Flow> {
        while !std::mem::replace(&mut tests, true) || condition.map_or(Ok(true), |condition| self.holds(condition))? {
            match self.execute(body)? {
                Flow::Break => break,
                Flow::Next | Flow::Continue => {}
                done => return Ok(done),
            }
            step.map(|step| self.value(step)).transpose()?;
        }
        Ok(Flow::Next)
    }

    fn switch(&mut self, selector: ExprId, cases: List<Case>, span: Span) -> Outcome<Flow> {
        let selector = self.value(selector)?[0];
        let (program, all) = (self.program(), &self.program()[cases]);
        let takes = |case: &Case| program[case.labels].iter().any(|&label| program.literal(label) == Some(selector));
        let first =
            all.iter().position(takes).or_else(|| all.iter().position(|case| case.is_default)).unwrap_or(all.len());
        // A later case may use a variable that an earlier one declares.
        let skipped =
            all[..first].iter().flat_map(|case| &program[case.body]).map(|&statement| program[statement].kind);
        let steps = skipped.clone().count() + all.iter().map(|case| case.labels.len()).sum::<usize>();
        let is_local = |kind| match kind {
            StmtKind::Declare(variable) if program[variable].storage == Storage::Local => Some(variable),
            _ => None,
        };
        for variable in skipped.filter_map(is_local).collect::<Vec<_>>() {
            self.declare(variable)?;
        }
        self.spend(steps as u64 / 8, span)?;
        for index in first..cases.len() {
            match self.execute_all(self.program()[cases][index].body)? {
                Flow::Next => {}
                Flow::Break => break,
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }
}

enum Argument {
    Object(Place),
    Input(Scalars),
    /// It is copied in when the call begins, and back when it returns.
    Output(Place),
}
