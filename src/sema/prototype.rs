//! What the declarations of a function say as they are written. Asking resolves no type.

use std::ops::{Range, RangeInclusive};

use super::checker::Checker;
use super::functions::{FunctionInfo, FunctionSource, Functions};
use super::overload::Overload;
use super::scope::ScopeId;
use super::template::{Source, TemplateId, Templates};
use super::*;
use crate::syntax::ast::{self, DeclKind};

pub(super) struct Prototypes<'c, 'a> {
    ast: &'a Ast,
    program: &'c Program,
    functions: &'c Functions,
    templates: &'c Templates,
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn prototypes(&self) -> Prototypes<'_, 'a> {
        Prototypes { ast: self.ast, program: &self.program, functions: &self.functions, templates: &self.templates }
    }
}

impl<'a> Prototypes<'_, 'a> {
    pub fn function_source(&self, id: TemplateId) -> FunctionSource {
        let Source { scope, declaration, .. } = self.templates[id].source;
        let DeclKind::Function(function) = self.ast[declaration].kind else { unreachable!("overloads are functions") };
        FunctionSource { scope, declaration, function }
    }

    pub fn is_const_method(&self, function: FunctionId) -> bool {
        self.ast[self.functions[function].source.function].is_const
    }

    pub fn is_static(&self, overload: Overload) -> bool {
        let function = &self.ast[self.sources(overload).0.function];
        self.ast[function.return_type].modifiers.contains(ast::Modifiers::STATIC)
    }

    /// The first declaration, and a function's definition.
    fn sources(&self, overload: Overload) -> (FunctionSource, Option<FunctionSource>) {
        match overload {
            Overload::Function(function) => (self.functions[function].source, self.functions[function].definition),
            Overload::Template(template) => (self.function_source(template), None),
        }
    }

    pub fn is_constexpr(&self, function: FunctionId) -> bool {
        let info = &self.functions[function];
        self.ast.is_constexpr(&self.ast[info.definition.unwrap_or(info.source).function])
    }

    /// How many arguments a call may pass. With a pack, [`Self::takes_count`] knows better.
    pub fn arity(&self, overload: Overload) -> RangeInclusive<usize> {
        let (first, definition) = self.sources(overload);
        let parameters = |source: FunctionSource| &self.ast[self.ast[source.function].params];
        let singles = |source| parameters(source).iter().filter(|it| it.packs.is_none());
        let required = |source| singles(source).rev().skip_while(|it| it.default.is_some()).count();
        let most = if singles(first).count() == parameters(first).len() { parameters(first).len() } else { usize::MAX };
        required(first).min(definition.map_or(usize::MAX, required))..=most
    }

    /// Whether a function that has its signature takes this many arguments.
    pub fn takes_count(&self, function: FunctionId, count: usize) -> bool {
        let most = self.program[function].parameters.len();
        count <= most && (count..most).all(|index| self.written_default(function, index).is_some())
    }

    pub fn written_default(&self, function: FunctionId, index: usize) -> Option<(ScopeId, ast::ExprId)> {
        let FunctionInfo { source, definition, .. } = self.functions[function];
        [source].into_iter().chain(definition).find_map(|it| {
            let (parameter, _) = self.written_parameters(function, it).find(|(_, indices)| indices.contains(&index))?;
            Some((it.scope, parameter.default?))
        })
    }

    /// Each parameter that `source` writes, with the indices of the function's parameters that it stands for.
    pub fn written_parameters(
        &self,
        function: FunctionId,
        source: FunctionSource,
    ) -> impl Iterator<Item = (&'a ast::Param, Range<usize>)> + use<'a> {
        let written = &self.ast[self.ast[source.function].params];
        let (total, mut next) = (self.program[function].parameters.len(), 0);
        written.iter().map(move |parameter| {
            let length = if parameter.packs.is_some() { (total + 1).saturating_sub(written.len()) } else { 1 };
            let end = total.min(next + length);
            (parameter, std::mem::replace(&mut next, end)..end)
        })
    }
}
