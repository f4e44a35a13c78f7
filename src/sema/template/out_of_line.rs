//! Definitions that stand apart from their declarations in templates. Each is matched to an instance when that needs it.

use smallvec::SmallVec;

use super::{Definition, Source, TemplateArg};
use crate::sema::FunctionId;
use crate::sema::checker::Checker;
use crate::sema::functions::FunctionSource;
use crate::sema::path::Prefix;
use crate::sema::scope::{ScopeId, ScopeKind};
use crate::sema::variable::VariableSource;
use crate::source::Symbol;
use crate::syntax::ast::{self, DeclKind};

impl<'a> Checker<'a> {
    pub(super) fn add_definition(&mut self, name: Symbol, declaration: ast::DeclId) {
        self.templates
            .definitions
            .entry(name)
            .or_default()
            .push(Definition { scope: self.scopes.current(), declaration });
    }

    /// The definitions of a `name` that `owner` declares, each with a scope that binds all its parameters.
    fn definitions(
        &mut self,
        owner: ScopeId,
        name: Symbol,
        own_arguments: &[TemplateArg],
    ) -> SmallVec<[Definition; 2]> {
        let owner = self.scopes.declaring(owner);
        let known = self.templates.definitions.get(&name).cloned().unwrap_or_default();
        known
            .into_iter()
            .filter_map(|it| {
                Some(Definition { scope: self.bind_definition(it.scope, it.declaration, owner, own_arguments)?, ..it })
            })
            .collect()
    }

    fn bind_definition(
        &mut self,
        written_in: ScopeId,
        declaration: ast::DeclId,
        owner: ScopeId,
        own_arguments: &[TemplateArg],
    ) -> Option<ScopeId> {
        let name = self.ast.declared_name(declaration)?;
        let (outer, own) = self.ast.split_headers(declaration, name);
        let own = own.map(|header| header.params).unwrap_or_default();
        let packs = own_arguments.iter().map(|argument| matches!(argument, TemplateArg::Pack(_)));
        if packs.ne(self.ast[own].iter().map(|parameter| parameter.is_pack)) {
            return None;
        }
        let mut scope = owner;
        if let Some(path) = name.path {
            // A definition repeats the parameters of the enclosing templates, so it takes their arguments as they are.
            let bound = self.scopes.chain(owner).filter_map(|scope| match &self.scopes[scope].kind {
                ScopeKind::Parameters(_, arguments) => Some(arguments.clone()),
                _ => None,
            });
            let generic = outer.iter().rev().filter(|header| !header.params.is_empty());
            let levels: Vec<_> = generic.map(|header| header.params).zip(bound).collect();
            let mut around_name = written_in;
            for (parameters, arguments) in levels.into_iter().rev() {
                if parameters.len() != arguments.len() {
                    return None;
                }
                around_name = self.bind_parameters(Source { scope: around_name, parameters, declaration }, &arguments);
                scope = self.bind_parameters(Source { scope, parameters, declaration }, &arguments);
            }
            let prefix = self.probe(|this| this.within(around_name, |this| this.resolve_prefix(path)))??;
            if !matches!(prefix, Prefix::Scope(named) if named == owner) {
                return None;
            }
        } else if self.scopes.declaring(written_in) != owner {
            return None;
        }
        Some(self.bind_parameters(Source { scope, parameters: own, declaration }, own_arguments))
    }

    pub(in crate::sema) fn find_function_definition(&mut self, function: FunctionId) {
        let (info, declared) = (&self.functions[function], self.program[function].declared);
        let arguments = info.origin.clone().map(|origin| origin.arguments).unwrap_or_default();
        for Definition { scope, declaration } in self.definitions(info.source.scope, declared.name, &arguments) {
            let DeclKind::Function(written) = self.ast[declaration].kind else { continue };
            let source = FunctionSource { scope, declaration, function: written };
            if self.ast[written].body.is_some()
                && let Some(signature) = self.probe(|this| this.resolve_signature(source))
                && self.same_parameters(function, source, signature)
                && signature.declared.ty == declared.ty
            {
                self.define_function(function, source, signature);
                return;
            }
        }
    }

    pub(in crate::sema) fn variable_definition(&mut self, owner: ScopeId, name: Symbol) -> Option<VariableSource> {
        self.definitions(owner, name, &[]).into_iter().find_map(|Definition { scope, declaration }| {
            let DeclKind::Variables { ty, declarators } = self.ast[declaration].kind else { return None };
            Some(VariableSource { scope, declaration, ty, declarator: declarators.ids().next()? })
        })
    }

    pub(super) fn nested_class_definition(
        &mut self,
        owner: ScopeId,
        name: Symbol,
        arguments: &[TemplateArg],
    ) -> Option<Definition> {
        self.definitions(owner, name, arguments)
            .into_iter()
            .find(|it| matches!(self.ast[it.declaration].kind, DeclKind::Record(_)))
    }
}

impl ast::Ast {
    /// The `template<...>` headers of the classes before a declaration's name, and its own.
    pub(super) fn split_headers(
        &self,
        id: ast::DeclId,
        name: ast::DeclName,
    ) -> (&[ast::TemplateHeader], Option<ast::TemplateHeader>) {
        let headers = &self[self[id].templates];
        let segments = name.path.map_or(&[][..], |path| &self[self[path].segments]);
        let classes = segments.iter().rev().skip(1).filter(|segment| segment.args.is_some()).count();
        match headers.split_last() {
            Some((&own, outer)) if headers.len() > classes => (outer, Some(own)),
            _ => (headers, None),
        }
    }
}
