//! Instances of class, alias and variable templates, and the choice among specializations.

use smallvec::{SmallVec, smallvec};

use super::argument::{DISTINCT_MODIFIERS, KEPT_MODIFIERS};
use super::{Definition, Instance, Source, TemplateArg, TemplateArgs, TemplateId, TemplateName};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::sema::checker::Checker;
use crate::sema::classes::ClassDefinition;
use crate::sema::scope::Entity;
use crate::sema::suspect;
use crate::sema::type_spec::Qualified;
use crate::sema::variable::VariableSource;
use crate::sema::{Shape, StructId, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::{self, DeclKind, Modifiers};

impl Checker<'_> {
    pub(in crate::sema) fn apply_written(
        &mut self,
        template: TemplateName,
        written: ast::List<ast::ExprId>,
        span: Span,
    ) -> Entity {
        let of_value = if let TemplateName::Inline(_) = template { Self::inline_operand } else { Self::value_argument };
        let (mut arguments, mut spans) = (TemplateArgs::new(), SmallVec::<[Span; 8]>::new());
        self.for_each_item(written, |this, argument| {
            arguments.push(this.template_argument_by(argument, of_value));
            spans.push(this.ast[argument].span);
        });
        for (argument, &span) in arguments.iter().zip(&spans) {
            if let (&TemplateArg::Type(ty, _), TemplateName::User(_)) = (argument, template) {
                self.suspect(suspect::declarations::local_type(self, ty, span));
            }
        }
        self.apply(template, &arguments, &spans, span)
    }

    /// The instance of a template. `spans` are those of the arguments, as far as they were written.
    pub(in crate::sema) fn apply(
        &mut self,
        template: TemplateName,
        given: &[TemplateArg],
        spans: &[Span],
        span: Span,
    ) -> Entity {
        if given.iter().any(|argument| argument.is_error()) {
            return Entity::Error;
        } else if let TemplateName::User(id) = template {
            return self.user_instance(id, given, spans, span);
        }
        let given: TemplateArgs = given.iter().map(|&argument| self.as_type_argument(argument, span)).collect();
        Entity::Type(match template {
            TemplateName::Inline(inline) => Qualified::plain(self.inline_type(inline, &given, spans, span)),
            TemplateName::Builtin(class) => Qualified::plain(self.builtin_type(class, &given, span)),
            _ => self.numeric_instance(template == TemplateName::Matrix, &given, spans, span),
        })
    }

    /// `vector<T, N>` or `matrix<T, R, C>`.
    fn numeric_instance(&mut self, is_matrix: bool, given: &[TemplateArg], spans: &[Span], span: Span) -> Qualified {
        let (name, most) = if is_matrix { ("matrix", 3) } else { ("vector", 2) };
        let refuse = |this: &mut Self, index: usize, message: String| {
            Qualified::plain(this.fail_type(Code::InvalidType, spans.get(index).copied().unwrap_or(span), message))
        };
        let (scalar, modifiers) =
            match given.first().copied().unwrap_or(TemplateArg::Type(TypeId::FLOAT, Modifiers::empty())) {
                TemplateArg::Type(ty, modifiers)
                    if let Type::Scalar(scalar) = self.program.ty(self.program.underlying(ty)) =>
                {
                    (scalar, modifiers)
                }
                TemplateArg::Type(ty, _) => {
                    return refuse(self, 0, format!("a {name} holds scalars, not `{}`", self.type_name(ty)));
                }
                _ => return refuse(self, 0, format!("`{name}` needs a type as its first template argument")),
            };
        let mut extents = [4; 2];
        for (index, argument) in given.iter().enumerate().skip(1) {
            match *argument {
                _ if index == most => return refuse(self, index, format!("too many template arguments for `{name}`")),
                TemplateArg::Value(_, extent @ 1..=4) => extents[index - 1] = extent as u16,
                TemplateArg::Value(_, extent @ 5..=limits::VECTOR_COMPONENTS) if !is_matrix => {
                    if !self.dialect.since_6_9 {
                        return refuse(self, index, "a vector of more than 4 components needs Shader Model 6.9".into());
                    }
                    extents[0] = extent as u16;
                }
                _ if !is_matrix && self.dialect.since_6_9 => {
                    let message = format!("the size of a vector must be from 1 to {}", limits::VECTOR_COMPONENTS);
                    return refuse(self, index, message);
                }
                _ => return refuse(self, index, format!("the size of a {name} must be 1, 2, 3 or 4")),
            }
        }
        let shape =
            if is_matrix { Shape::Matrix(extents[0] as u8, extents[1] as u8) } else { Shape::vector(extents[0]) };
        Qualified {
            modifiers: modifiers & (KEPT_MODIFIERS - DISTINCT_MODIFIERS),
            ..Qualified::plain(TypeId::shaped(scalar, shape))
        }
    }

    fn user_instance(&mut self, id: TemplateId, given: &[TemplateArg], spans: &[Span], span: Span) -> Entity {
        let as_given = Instance { template: id, arguments: TemplateArgs::from_slice(given) };
        if let Some(&known) = self.templates.instances.get(&as_given) {
            return known;
        }
        let given: SmallVec<[_; 4]> = given.iter().copied().map(Some).collect();
        let Some(arguments) = self.all_arguments(id, &given, spans, span) else { return Entity::Error };
        let key = self.templates.as_specialized(Instance { template: id, arguments });
        let entity = match self.templates.instances.get(&key) {
            Some(&known) => known,
            None => self.new_instance(&key, span),
        };
        // A substitution that failed in a probe must fail again where it is reported.
        if !matches!(entity, Entity::Error) {
            if as_given != key {
                self.templates.instances.insert(as_given, entity);
            }
            self.templates.instances.insert(key, entity);
        }
        entity
    }

    fn new_instance(&mut self, key: &Instance, span: Span) -> Entity {
        let (id, arguments) = (key.template, key.arguments.as_slice());
        let (name, source) = (self.templates.all[id].name, self.templates.all[id].source);
        let describe = |this: &Self| this.speller().instance_name(TemplateName::User(id), arguments);
        match self.ast[source.declaration].kind {
            DeclKind::Alias { ty, .. } => {
                let expand = |this: &mut Self| {
                    let aliased = this.resolve_type(ty);
                    this.alias_of(aliased, &[this.ast[source.declaration].attributes])
                };
                let aliased = self.instantiate(span, describe, |this| this.with_arguments(source, arguments, expand));
                aliased.inspect(|aliased| self.name_inline_instance(aliased.ty, describe));
                aliased.filter(|aliased| !aliased.ty.is_error()).map_or(Entity::Error, Entity::Type)
            }
            DeclKind::Variables { .. } => {
                self.for_good(|this| this.instantiate(span, describe, |this| this.variable_instance(key, span)));
                self.templates.instances.get(key).copied().unwrap_or(Entity::Error)
            }
            _ => {
                let class = self.new_class(name, source.scope, Some(key.clone()));
                Entity::Type(Qualified::plain(self.classes[class].ty))
            }
        }
    }

    fn variable_instance(&mut self, key: &Instance, span: Span) {
        let (source, arguments) = self.choose_specialization(key.template, &key.arguments, span);
        let DeclKind::Variables { ty, declarators } = self.ast[source.declaration].kind else { return };
        let (Some(declarator), scope) = (declarators.ids().next(), self.bind_parameters(source, &arguments)) else {
            return;
        };
        self.within(scope, |this| {
            let (base, source) =
                (this.variable_type(ty), VariableSource { scope, declaration: source.declaration, ty, declarator });
            this.variable(source, base, Modifiers::STATIC, |this, entity| {
                _ = this.templates.instances.insert(key.clone(), entity)
            });
        });
    }

    /// Finds what defines a class that is an instance or a member of one, and puts its parameters around the class's scope.
    pub(in crate::sema) fn class_definition(&mut self, class: StructId, span: Span) -> Option<ClassDefinition> {
        let own = self.classes[class].scope;
        let Definition { scope, declaration } = match self.classes[class].origin.clone() {
            Some(Instance { template, arguments }) => match self.choose_specialization(template, &arguments, span) {
                (source, bound) if self.ast.is_definition(source) => {
                    Definition { scope: self.bind_parameters(source, &bound), declaration: source.declaration }
                }
                (source, _) => self.nested_class_definition(source.scope, self.program[class].name, &arguments)?,
            },
            None => self.nested_class_definition(self.scopes[own].parent?, self.program[class].name, &[])?,
        };
        let DeclKind::Record(record) = self.ast[declaration].kind else { return None };
        self.scopes.set_parent(own, scope);
        Some(ClassDefinition { record, attributes: self.ast[declaration].attributes })
    }

    /// The most specialized declaration that takes these arguments, and what its own parameters stand for.
    fn choose_specialization(
        &mut self,
        id: TemplateId,
        arguments: &[TemplateArg],
        span: Span,
    ) -> (Source, TemplateArgs) {
        let mut matches = SmallVec::<[(usize, TemplateArgs); 2]>::new();
        for index in 0..self.templates.all[id].specializations.len() {
            matches.extend(self.match_specialization(id, index, arguments, span).map(|bound| (index, bound)));
        }
        let source = |this: &Self, index: usize| this.templates.all[id].specializations[index].source;
        if matches.len() > 1 && matches.iter().any(|it| self.ast.is_definition(source(self, it.0))) {
            matches.retain(|it| self.ast.is_definition(source(self, it.0)));
        }
        if matches.len() > 1 {
            let patterns: Vec<_> = matches.iter().map(|it| self.specialization_patterns(id, it.0)).collect();
            let mut kept = self.anatomy().most_specialized(&patterns).into_iter();
            matches.retain(|_| kept.next() == Some(true));
        }
        if matches.len() > 1 {
            let message = format!(
                "several specializations fit `{}`",
                self.speller().instance_name(TemplateName::User(id), arguments)
            );
            let spans = matches.iter().filter_map(|it| self.ast.declared_name(source(self, it.0).declaration));
            let error = spans.fold(Diagnostic::error(Code::Ambiguous, span, message), |error, it| {
                error.label(it.name.span, "this one")
            });
            self.report(Diagnostic { span: span.or(self.templates.all[id].name.span), ..error });
        }
        match matches.pop() {
            Some((index, bound)) => (source(self, index), bound),
            None => (self.templates.all[id].source, TemplateArgs::from_slice(arguments)),
        }
    }

    /// Deduces the parameters of a specialization, and then sees whether substituting them gives `wanted`.
    fn match_specialization(
        &mut self,
        id: TemplateId,
        index: usize,
        wanted: &[TemplateArg],
        span: Span,
    ) -> Option<TemplateArgs> {
        let patterns = self.specialization_patterns(id, index);
        let super::Specialization { source, arguments: written, .. } = self.templates.all[id].specializations[index];
        let mut deduced: SmallVec<[_; 4]> = smallvec![None; source.parameters.len()];
        if !self.anatomy().deduce_list(&patterns, &self.templates.packs.flatten(wanted), &mut deduced) {
            return None;
        }
        let verify = |this: &mut Self| {
            let mut bound = TemplateArgs::new();
            for argument in deduced {
                bound.push(this.fit_argument(source, &bound, argument?, span)?);
            }
            let spelled = this.with_arguments(source, &bound, |this| this.template_arguments(written));
            let spelled: SmallVec<[_; 4]> = spelled.into_iter().map(Some).collect();
            let spelled = this.all_arguments(id, &spelled, &[], span)?;
            spelled.iter().zip(wanted).all(|(&a, &b)| this.anatomy().same_argument(a, b)).then_some(bound)
        };
        self.probe(verify).flatten()
    }
}
