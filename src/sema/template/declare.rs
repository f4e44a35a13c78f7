//! Declarations that start with `template<...>`.

use super::{Source, Specialization, Template, TemplateId, TemplateName};
use crate::arena::Arena;
use crate::diagnostic::Code;
use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::path::Prefix;
use crate::sema::scope::{Entity, Want};
use crate::sema::variable::VariableSource;
use crate::syntax::ast::{self, DeclKind};

impl Checker<'_> {
    pub(in crate::sema) fn template_declaration(&mut self, id: ast::DeclId) {
        let ast = self.ast;
        let (declaration, headers) = (&ast[id], &ast[ast[id].templates]);
        let name = match self.ast.declared_name(id) {
            _ if matches!(declaration.kind, DeclKind::Error) => return self.mark_damaged(),
            Some(name) if !self.declares_locals() => name,
            _ => return self.error(Code::InvalidTemplate, headers[0].span, "this declaration cannot be a template"),
        };
        if !self.since_2021() {
            self.error(Code::InvalidTemplate, headers[0].span, "templates need HLSL 2021");
        }
        for parameter in headers.iter().flat_map(|header| &ast[header.params]) {
            parameter.name.into_iter().for_each(|name| self.scopes.note_unbound(name.symbol));
        }
        if matches!(declaration.kind, DeclKind::Variables { .. }) && name.path.is_none() {
            self.warn(Code::Cxx14, name.name.span, "a variable template belongs to C++14");
        }
        let (outer, own) = self.ast.split_headers(id, name);
        let is_generic = |header: &ast::TemplateHeader| !header.params.is_empty();
        let arguments = name.path.and_then(|path| self.ast.last_segment(path).args);
        let source = Source {
            scope: self.scopes.current(),
            parameters: own.map(|it| it.params).unwrap_or_default(),
            declaration: id,
        };
        if let [leading @ .., _] = &ast[source.parameters]
            && let Some(pack) = leading.iter().find(|parameter| parameter.is_pack)
            && !matches!(declaration.kind, DeclKind::Function(_))
            && arguments.is_none()
        {
            let span = pack.name.map_or(name.name.span, |name| name.span);
            self.error(Code::InvalidTemplate, span, "a parameter pack must be the last parameter of this template");
        }
        match (declaration.kind, name.path) {
            _ if outer.iter().any(is_generic) => self.add_definition(name.name.symbol, id),
            (DeclKind::Function(function), _) if source.parameters.is_empty() => self.specialize_function(id, function),
            (DeclKind::Function(_), Some(_)) if arguments.is_some() => {
                self.error(
                    Code::InvalidTemplate,
                    name.name.span,
                    "a function template cannot be partially specialized",
                );
            }
            (DeclKind::Function(function), path) => {
                if ast[function].body.is_some() {
                    self.add_definition(name.name.symbol, id);
                }
                if path.is_none() {
                    let template = self.new_template(name.name, source);
                    self.add_overload(name.name, Overload::Template(template));
                }
            }
            (DeclKind::Record(record), Some(_)) if source.parameters.is_empty() => {
                self.record_type(record, declaration.attributes, true);
            }
            (DeclKind::Variables { ty, declarators }, Some(path)) if own.is_none() => {
                for declarator in declarators.ids() {
                    self.define_out_of_line(
                        VariableSource { scope: source.scope, declaration: id, ty, declarator },
                        path,
                    );
                }
            }
            (_, Some(path)) => self.redeclare_by_path(path, source),
            (_, None) => match self.declared_here(name.name.symbol).map(|binding| binding.entity) {
                Some(Entity::Template(TemplateName::User(template))) => {
                    self.redeclare_template(template, name.name, source)
                }
                _ => {
                    let template = self.new_template(name.name, source);
                    self.declare(name.name, Entity::Template(TemplateName::User(template)));
                }
            },
        }
    }

    fn new_template(&mut self, name: ast::Name, source: Source) -> TemplateId {
        self.templates.all.add(Template {
            name,
            source,
            redeclarations: Vec::new(),
            specializations: Vec::new(),
            patterns: None,
        })
    }

    /// A specialization, or the definition of a template of another scope.
    fn redeclare_by_path(&mut self, path: ast::PathId, mut source: Source) {
        let Some(prefix) = self.resolve_prefix(path) else { return };
        let ast::Segment { name, args } = self.ast.last_segment(path);
        let entity = self
            .lookup_after(prefix, name, Want::Anything)
            .unwrap_or_else(|| self.unknown_name(prefix, name, Want::TypeOrScope));
        if let Prefix::Scope(scope) = prefix {
            source.scope = scope;
        }
        match (entity, args) {
            (Entity::Template(TemplateName::User(template)), Some(arguments)) => {
                self.templates.all[template].specializations.push(Specialization { source, arguments, patterns: None });
            }
            (Entity::Template(TemplateName::User(template)), None) => self.redeclare_template(template, name, source),
            (Entity::Error, _) => {}
            _ => self.error(
                Code::InvalidTemplate,
                name.span,
                format!("`{}` is not a template that can be specialized", self.name(name.symbol)),
            ),
        }
    }

    fn redeclare_template(&mut self, id: TemplateId, name: ast::Name, mut source: Source) {
        let (earlier, span) = (self.templates.all[id].source, self.templates.all[id].name.span);
        let packs = |source: Source| self.ast[source.parameters].iter().map(|parameter| parameter.is_pack);
        if self.ast.is_definition(earlier) && self.ast.is_definition(source) || packs(earlier).ne(packs(source)) {
            return self.critic().report_redefinition(name, span);
        }
        if self.ast.is_definition(source) {
            std::mem::swap(&mut self.templates.all[id].source, &mut source);
        }
        self.templates.all[id].redeclarations.push(source);
    }
}

impl ast::Ast {
    pub(super) fn declared_name(&self, id: ast::DeclId) -> Option<ast::DeclName> {
        match self[id].kind {
            DeclKind::Function(function) => Some(self[function].name),
            DeclKind::Record(record) => Some(self[record].name),
            DeclKind::Alias { name, .. } => Some(ast::DeclName { name, path: None }),
            DeclKind::Variables { declarators, .. } if declarators.len() == 1 => Some(self[declarators][0].name),
            _ => None,
        }
    }

    pub(super) fn is_definition(&self, source: Source) -> bool {
        !matches!(self[source.declaration].kind, DeclKind::Record(record) if self[record].members.is_none())
    }
}
