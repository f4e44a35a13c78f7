//! The names that the checker reads without looking them up: those that declare something again, and the words of
//! attributes and semantics.

use super::manual::Page;
use super::{ItemKind, Mention, Subject};
use crate::arena::Arena;
use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::scope::{Binding, Entity, ScopeId, Target};
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, AnnotationKind, DeclKind, Node};

pub(super) fn mentions(checker: &mut Checker) -> Vec<Mention> {
    let (ast, mut found) = (checker.ast, Vec::new());
    redeclarations(checker, ast.root, ScopeId::GLOBAL, &mut found);
    let own = |name: ast::Name, subject| Mention { name, declaration: name.span, subject };
    let built_in = |name, subject| Mention { name, declaration: Span::NONE, subject };
    for parameter in ast::TemplateParam::pool(ast) {
        let is_value = matches!(parameter.kind, ast::TemplateParamKind::Value(_));
        let kind = if is_value { ItemKind::Constant } else { ItemKind::Type };
        found.extend(parameter.name.map(|name| own(name, Subject::Other(kind))));
    }
    for (id, Buffer { declared, .. }) in checker.program.buffers.entries() {
        found.push(own(ast::Name { symbol: declared.name, span: declared.span }, Subject::Buffer(id)));
    }
    for annotation in ast::Annotation::pool(ast) {
        if let AnnotationKind::Semantic(name) = annotation.kind {
            found.push(built_in(name, Subject::Semantic));
        }
    }
    for attribute in ast::Attribute::pool(ast).iter().filter(|it| !checker.is_out_of_focus(it.span)) {
        let namespace = attribute.namespace.map_or(String::new(), |it| format!("{}::", checker.name(it.symbol)));
        let name = Page::Attributes.find(&(namespace + checker.name(attribute.name.symbol))).map_or("", |it| it.name);
        found.push(built_in(attribute.name, Subject::Attribute(name)));
        if let ("patchconstantfunc", &[argument]) = (name, &ast[attribute.args])
            && let ast::ExprKind::Str(symbol) = ast[argument].kind
            && let Some(Binding { entity, span }) = checker.scopes.own(ScopeId::GLOBAL, symbol)
        {
            let name = ast::Name { symbol, span: ast[argument].span };
            found.push(Mention { name, declaration: span, subject: Subject::Target(Target::Entity(entity)) });
        }
    }
    found
}

/// Finds what each namespace, tag and template among the `members` of a scope is known as there.
fn redeclarations(checker: &Checker, members: ast::List<ast::DeclId>, scope: ScopeId, found: &mut Vec<Mention>) {
    let ast = checker.ast;
    for &id in &ast[members] {
        let tag = match ast[id].kind {
            DeclKind::Variables { ty, .. } | DeclKind::Typedef { ty, .. } => match ast[ty].kind {
                ast::TypeKind::Record(record) => DeclKind::Record(record),
                ast::TypeKind::Enum(enumeration) => DeclKind::Enum(enumeration),
                _ => continue,
            },
            kind => kind,
        };
        let (name, inner) = match tag {
            DeclKind::Namespace { name, members, .. } => (name.unwrap_or_default(), Some(members)),
            DeclKind::Record(it) if ast[it].name.path.is_none() => (ast[it].name.name, ast[it].members),
            DeclKind::Enum(it) if ast[it].name.path.is_none() => (ast[it].name.name, None),
            DeclKind::Function(it) if !ast[id].templates.is_empty() && ast[it].name.path.is_none() => {
                (ast[it].name.name, None)
            }
            _ => continue,
        };
        let Some(Binding { entity, mut span }) = checker.scopes.own(scope, name.symbol) else { continue };
        let mut subject = Subject::Target(Target::Entity(entity));
        let inner_scope = match entity {
            Entity::Namespace(inner) => Some(inner),
            Entity::Type(it) if let Type::Struct(class) = checker.program.ty(it.ty) => {
                Some(checker.classes[class].scope)
            }
            Entity::Type(_) | Entity::Template(_) => None,
            Entity::Functions(set)
                if let Some(&own) =
                    checker.overloads[set].iter().find(|&&it| written_name(checker, it) == name.span) =>
            {
                (span, subject) = (first_name(checker, own), Subject::Template(own));
                None
            }
            _ => continue,
        };
        found.push(Mention { name, declaration: span, subject });
        inner.zip(inner_scope).into_iter().for_each(|(members, scope)| redeclarations(checker, members, scope, found));
    }
}

fn source_of(checker: &Checker, overload: Overload) -> functions::FunctionSource {
    match overload {
        Overload::Function(function) => checker.functions[function].source,
        Overload::Template(template) => checker.prototypes().function_source(template),
    }
}

pub(super) fn written_name(checker: &Checker, overload: Overload) -> Span {
    checker.ast[source_of(checker, overload).function].name.name.span
}

/// The name in a function's first declaration. Which prototype a template's definition belongs to shows only in an
/// instance, so one that has as many parameters is taken for it.
pub(super) fn first_name(checker: &Checker, overload: Overload) -> Span {
    let template = match overload {
        Overload::Template(template) => template,
        Overload::Function(function) if let Some(origin) = &checker.functions[function].origin => origin.template,
        Overload::Function(_) => return written_name(checker, overload),
    };
    let (ast, source) = (checker.ast, checker.prototypes().function_source(template));
    let own = &ast[source.function];
    let siblings = match checker.scopes.own(checker.scopes.declaring(source.scope), own.name.name.symbol) {
        Some(Binding { entity: Entity::Functions(set), .. }) => &checker.overloads[set],
        _ => &[],
    };
    let templates = siblings.iter().filter(|it| matches!(it, Overload::Template(_)));
    let mut written = templates.map(|&it| &ast[source_of(checker, it).function]);
    written.find(|it| it.body.is_none() && it.params.len() == own.params.len()).unwrap_or(own).name.name.span
}
