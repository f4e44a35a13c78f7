//! Functions, methods, templates and the entry point, and calls of them.

use super::places::Use;
use super::statements::Context;
use super::{Feature, Generator, Visible};
use crate::generated::program::*;

/// The function that is being made.
#[derive(Default)]
pub struct Current {
    pub is_pure: bool,
    /// The entry point has none.
    pub result: Option<Type>,
    /// An entry point with barriers must reach them all.
    pub may_return: bool,
    calls_left: usize,
}

impl Generator {
    pub(super) fn function(&mut self) {
        let (globals, index) = (self.scope.clone(), self.program.functions.len());
        let (is_pure, is_constexpr) = (self.one_in(3) || self.is_constant && self.one_in(2), self.is_constant);
        if is_pure {
            self.scope.iter_mut().for_each(|visible| visible.is_mutable = false);
        }
        let (params, result) = self.signature(is_pure);
        self.current = Current { is_pure, result: Some(result.clone()), may_return: true, calls_left: 2 };
        let is_method = params.first().is_some_and(|param| param.mode == Mode::This);
        let is_template = params.iter().any(|param| param.mode == Mode::Constant);
        let generic = (self.has(Feature::Templates) && !is_method && self.one_in(2)).then(|| match params.first() {
            Some(param) => self.program.variables[param.variable].ty.clone(),
            None => result.clone(),
        });
        if self.has(Feature::Statics) && !is_pure && !is_constexpr && !is_template && self.one_in(4) {
            let ty = self.any_type();
            let initial = vec![self.scalars(&ty); LANES];
            let variable = self.new_variable(ty, Home::StaticIn(index), true);
            self.program.variables[variable].initial = initial;
        }
        let (mut body, bare) = self.bare_declarations();
        let outputs = params.iter().filter(|param| param.mode == Mode::Out).map(|param| param.variable);
        body.extend(self.beginning(outputs.chain(bare).collect()));
        body.extend((0..1 + self.below(4)).map(|_| self.statement(Context::default())));
        body.push(Statement::simple(Action::Return, vec![self.expression(&result, 2)]));
        let name = self.overloaded_name(&params).filter(|_| generic.is_none()).unwrap_or(index);
        let noinline = self.one_in(8);
        self.program.functions.push(Function { name, params, result, generic, is_pure, is_constexpr, noinline, body });
        self.scope = globals;
    }

    fn signature(&mut self, is_pure: bool) -> (Vec<Param>, Type) {
        let (mut params, palette) = (Vec::new(), self.palette.clone());
        let is_owner = |ty: &Type| matches!(ty, Type::Struct(own) if own.origin != Origin::Instance);
        if self.has(Feature::Methods)
            && !self.one_in(3)
            && let Some(owner) = self.choose(palette.iter().filter(|ty| is_owner(ty)).cloned().collect())
        {
            // A method is declared within its struct, where later types are unknown.
            self.palette.truncate(palette.iter().position(|ty| *ty == owner).unwrap() + 1);
            let variable = self.new_variable(owner, Home::This, !is_pure);
            self.scope.push(Visible { variable, is_mutable: !is_pure });
            params.push(Param { variable, mode: Mode::This });
        }
        let mut ty = self.any_type();
        for _ in 0..self.below(4) {
            let mode = if is_pure { Mode::In } else { self.pick(&[Mode::In, Mode::Out, Mode::InOut, Mode::InOut]) };
            ty = if self.one_in(3) { ty } else { self.any_type() };
            let variable = self.reserve(ty.clone(), Home::Local);
            self.scope.extend((mode != Mode::Out).then_some(Visible { variable, is_mutable: true }));
            params.push(Param { variable, mode });
        }
        if self.has(Feature::Templates) && params.first().is_none_or(|own| own.mode != Mode::This) && self.one_in(3) {
            params.push(Param { variable: self.new_variable(WORD, Home::Local, false), mode: Mode::Constant });
        }
        let result = self.any_type();
        self.palette = palette;
        (params, result)
    }

    /// The name of an earlier function that can be told from this one by its parameters.
    fn overloaded_name(&mut self, params: &[Param]) -> Option<usize> {
        let name = self.choose(self.program.functions.iter().map(|function| function.name).collect())?;
        let types = |params: &[Param]| params.iter().map(|own| &self.program.variables[own.variable].ty).collect();
        let is_plain = |params: &[Param]| params.iter().all(|param| param.mode != Mode::Constant);
        let is_method = |params: &[Param]| params.first().is_some_and(|param| param.mode == Mode::This);
        let own: Vec<_> = types(params);
        let differs = |other: &Function| {
            // A method of a derived class would hide its base's.
            let is_in_same_scope = is_method(params) == is_method(&other.params)
                && (!is_method(params) || own[0] == types(&other.params)[0]);
            other.is_constexpr == self.is_constant
                && other.generic.is_none()
                && is_plain(&other.params)
                && is_in_same_scope
                && types(&other.params) != own
        };
        (is_plain(params) && self.program.functions.iter().filter(|other| other.name == name).all(differs))
            .then_some(name)
    }

    fn bare_declarations(&mut self) -> (Vec<Statement>, Vec<usize>) {
        let count = if self.has(Feature::BareDeclarations) { 1 + self.below(3) } else { 0 };
        let declare = |_| {
            let ty = self.any_type();
            let variable = self.reserve(ty, Home::Local);
            (Statement::simple(Action::Declare(variable), Vec::new()), variable)
        };
        (0..count).map(declare).unzip()
    }

    /// Gives each of `unset` its first value, and declares a few more variables.
    fn beginning(&mut self, unset: Vec<usize>) -> Vec<Statement> {
        let mut body = Vec::new();
        for &variable in &unset {
            let whole = self.variable(variable);
            let parts =
                whole.ty.parts().enumerate().map(|(at, ty)| Expr::new(&ty, Form::Part(at), vec![whole.clone()]));
            let places = if whole.ty.size() > 1 && self.one_in(2) { parts.collect() } else { vec![whole.clone()] };
            for place in places {
                let value = self.expression(&place.ty, 1);
                body.push(Statement::simple(Action::Assign(""), vec![place, value]));
            }
            self.scope.push(Visible { variable, is_mutable: true });
        }
        body.extend((unset.len()..2).map(|_| self.declaration()));
        body
    }

    pub(super) fn entry_point(&mut self) {
        let rotated = if self.one_in(2) { self.variables_in(Home::is_common) } else { Vec::new() };
        self.current = Current { is_pure: false, result: None, may_return: rotated.is_empty(), calls_left: 5 };
        let (mut body, bare) = self.bare_declarations();
        for variable in self.variables_in(|home| home == Home::Shared) {
            let place = self.variable(variable);
            let value = self.literal(&place.ty);
            body.push(Statement::simple(Action::Assign(""), vec![place, value]));
        }
        body.extend(self.beginning(bare));
        for _ in 0..4 + self.below(7) {
            body.push(self.statement(Context::default()));
            if !rotated.is_empty() && self.one_in(4) {
                body.push(Statement::simple(Action::Rotate(self.pick(&rotated)), Vec::new()));
            }
        }
        let observed = self.scope.iter().filter(|visible| visible.variable != LANE);
        body.extend(observed.map(|own| Statement::simple(Action::Observe, vec![self.variable(own.variable)])));
        let constants = if self.program.is_modern { 4 } else { 0 };
        (0..constants).for_each(|_| body.extend(self.evaluated()));
        let idioms = if self.has(Feature::Idioms) { 6 } else { 0 };
        body.extend((0..idioms).map(|_| Statement::simple(Action::Observe, vec![self.idiom()])));
        body.push(Statement::simple(Action::Return, Vec::new()));
        let (name, params) = (self.program.functions.len(), Vec::new());
        let entry = Function {
            name,
            params,
            result: WORD,
            generic: None,
            is_pure: false,
            is_constexpr: false,
            noinline: false,
            body,
        };
        self.program.functions.push(entry);
    }

    /// Declares and observes a `constexpr` variable, whose value is a call if one can be made.
    fn evaluated(&mut self) -> [Statement; 2] {
        self.current.calls_left = 2;
        let value = self.when_compiling(|this| {
            let ty = this.any_type();
            this.call(None, false, 1).unwrap_or_else(|| this.expression(&ty, 3))
        });
        let variable = self.reserve(value.ty.clone(), Home::Constexpr);
        [(Action::Declare(variable), value), (Action::Observe, self.variable(variable))]
            .map(|(action, expr)| Statement::simple(action, vec![expr]))
    }

    pub(super) fn call(&mut self, wanted: Option<&Type>, may_write: bool, depth: usize) -> Option<Expr> {
        let fits = |own: &Function| {
            (may_write || own.is_pure)
                && (own.is_constexpr || !self.is_constant)
                && wanted.is_none_or(|ty| own.result == *ty)
        };
        let callable = (0..self.program.functions.len()).filter(|&at| fits(&self.program.functions[at]));
        let index = self.choose(callable.collect())?;
        self.current.calls_left = self.current.calls_left.checked_sub(1)?;
        let function = &self.program.functions[index];
        let (params, result, is_pure) = (function.params.clone(), function.result.clone(), function.is_pure);
        let argument = |param: Param| {
            let ty = self.program.variables[param.variable].ty.clone();
            match param.mode {
                Mode::In => Some(self.expression(&ty, depth)),
                Mode::Constant => Some(self.literal(&ty)),
                Mode::This => self.place(Some(&ty), if is_pure { Use::Read } else { Use::Argument }, depth),
                Mode::Out | Mode::InOut => self.place(Some(&ty), Use::Argument, depth),
            }
        };
        Some(Expr::new(&result, Form::Call(index), params.into_iter().map(argument).collect::<Option<_>>()?))
    }
}
