//! Reads templates without arguments, so that an editor knows the names in them that depend on none.

use super::{Definition, Source, TemplateArg, TemplateId};
use crate::sema::checker::Checker;
use crate::sema::functions::FunctionSource;
use crate::sema::path::Prefix;
use crate::sema::scope::{ScopeId, Want};
use crate::sema::{FunctionId, Id, TypeId};
use crate::sorting::CompactSort;
use crate::syntax::ast::{self, DeclKind, Modifiers};

/// What the parameters stand for.
#[derive(Clone, Copy)]
pub(in crate::sema) enum StandIns {
    /// These silently spread to whatever depends on them.
    Errors,
    /// `float` for each type, and 2 for each value.
    Floats,
}

impl Checker<'_> {
    pub(in crate::sema) fn check_templates_generically(&mut self, stand_ins: StandIns) {
        // Member templates appear as their classes are read.
        let (mut next, mut seen) = (0, rustc_hash::FxHashSet::default());
        while next < self.templates.all.len() {
            let template = &self.templates.all[TemplateId::from_index(next)];
            let (name, partial) = (template.name, template.specializations.iter().map(|it| it.source));
            let all = [template.source].into_iter().chain(partial).chain(template.redeclarations.iter().copied());
            for source in all.collect::<Vec<_>>() {
                if !self.is_out_of_focus(self.ast[source.declaration].span) && seen.insert(source.declaration) {
                    self.check_generically(name, source, stand_ins);
                }
            }
            next += 1;
        }
        let mut apart: Vec<_> = self.templates.definitions.values().flatten().copied().collect();
        apart.compact_sort_by_key(|it| self.ast[it.declaration].span);
        for definition in apart {
            if !self.is_out_of_focus(self.ast[definition.declaration].span) && seen.insert(definition.declaration) {
                self.check_apart_generically(definition, stand_ins);
            }
        }
    }

    fn bind_stand_ins(&mut self, source: Source, stand_ins: StandIns) -> ScopeId {
        let parameters = &self.ast[source.parameters];
        let single = |parameter: &ast::TemplateParam| match (stand_ins, parameter.kind) {
            (StandIns::Floats, ast::TemplateParamKind::Type) => TemplateArg::Type(TypeId::FLOAT, Modifiers::empty()),
            (StandIns::Floats, ast::TemplateParamKind::Value(_)) => TemplateArg::Value(TypeId::INT, 2),
            _ => TemplateArg::ERROR,
        };
        let stand_in = |parameter: &ast::TemplateParam| match single(parameter) {
            own if parameter.is_pack && !own.is_error() => self.templates.packs.intern(&[own]),
            own => own,
        };
        let arguments: Vec<_> = parameters.iter().map(stand_in).collect();
        let scope = self.bind_parameters(source, &arguments);
        self.within(scope, |this| {
            for parameter in parameters {
                if let ast::TemplateParamKind::Value(ty) = parameter.kind {
                    this.resolve_type(ty);
                }
                parameter.default.map(|default| this.template_argument(default));
            }
        });
        scope
    }

    fn check_generically(&mut self, name: ast::Name, source: Source, stand_ins: StandIns) {
        let (declaration, scope) = (self.ast[source.declaration], self.bind_stand_ins(source, stand_ins));
        let first = self.program.functions.len();
        let path = self.ast.declared_name(source.declaration).and_then(|name| name.path);
        if let Some(arguments) = path.and_then(|path| self.ast.last_segment(path).args) {
            self.within(scope, |this| this.template_arguments(arguments));
        }
        match declaration.kind {
            DeclKind::Function(function) => {
                _ = self.new_function(FunctionSource { scope, declaration: source.declaration, function }, None)
            }
            DeclKind::Record(record) if self.ast[record].members.is_some() => {
                let class = self.new_class(name, scope, None);
                self.define_class(class, record, declaration.attributes);
            }
            DeclKind::Alias { ty, .. } => _ = self.within(scope, |this| this.resolve_type(ty)),
            DeclKind::Variables { ty, declarators } => self.within(scope, |this| {
                let ty = this.resolve_type(ty).ty;
                this.ast[declarators].iter().filter_map(|it| it.init).for_each(|value| _ = this.initializer(value, ty));
            }),
            _ => {}
        }
        self.check_functions_from(first);
    }

    /// Reads a member that is defined outside its class template.
    fn check_apart_generically(&mut self, Definition { scope, declaration }: Definition, stand_ins: StandIns) {
        let Some(path) = self.ast.declared_name(declaration).and_then(|name| name.path) else { return };
        let headers = &self.ast[self.ast[declaration].templates];
        let bind = |this: &mut Self, outer| {
            let source = |scope, header: &ast::TemplateHeader| Source { scope, parameters: header.params, declaration };
            headers.iter().fold(outer, |scope, header| this.bind_stand_ins(source(scope, header), stand_ins))
        };
        let scope = bind(self, scope);
        let Some(prefix @ Prefix::Scope(class)) = self.within(scope, |this| this.resolve_prefix(path)) else { return };
        self.lookup_after(prefix, self.ast.last_segment(path).name, Want::Anything);
        if let DeclKind::Function(function) = self.ast[declaration].kind {
            let (scope, first) = (bind(self, class), self.program.functions.len());
            self.new_function(FunctionSource { scope, declaration, function }, None);
            self.check_functions_from(first);
        }
    }

    fn check_functions_from(&mut self, first: usize) {
        for function in (first..self.program.functions.len()).map(FunctionId::from_index) {
            if self.functions[function].origin.is_none() && self.program[function].body.is_none() {
                self.signature(function);
                self.check_body(function);
            }
        }
    }

    pub(in crate::sema) fn template_parameter_names(&self, id: TemplateId) -> Vec<String> {
        let parameters = &self.ast[self.templates.all[id].source.parameters];
        let dots = |parameter: &ast::TemplateParam| if parameter.is_pack { "..." } else { "" };
        parameters.iter().map(|it| [it.name.map_or("_", |name| self.name(name.symbol)), dots(it)].concat()).collect()
    }
}
