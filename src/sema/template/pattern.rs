//! The shape of a type that depends on template parameters, as far as deduction can see into it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expansion::Copies;
use super::{Source, TemplateArg, TemplateArgs, TemplateId, TemplateName};
use crate::sema::TypeId;
use crate::sema::checker::Checker;
use crate::sema::scope::{Entity, ScopeId, Want};
use crate::sema::type_spec::CONST_VOLATILE;
use crate::source::Symbol;
use crate::syntax::ast::{self, DeclKind, ExprKind, Modifiers, TypeKind};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Pattern {
    /// Depends on parameters in a way that cannot be undone: `typename T::type`, `N + 1`.
    Opaque,
    Concrete(TemplateArg),
    /// A parameter, with the `const` and `volatile` written on it.
    Parameter(usize, Modifiers),
    /// A template, or a parameter that stands for one, with arguments.
    Instance(Arc<Pattern>, Arc<[Pattern]>),
    /// The element, and the length if there is one.
    Array(Arc<Pattern>, Option<Arc<Pattern>>),
    /// In a list, any number of this shape. It deduces these packs, each of which it names as a parameter.
    Expansion(Arc<Pattern>, Arc<[usize]>),
}

/// What the names in a pattern stand for.
#[derive(Clone, Copy)]
struct Environment<'e> {
    parameters: &'e [ast::TemplateParam],
    /// For each parameter: its argument, or all those of a pack.
    patterns: &'e [&'e [Pattern]],
    /// In an expansion: which copy this is.
    element: Option<u32>,
    /// Here a parameter that is not concrete is in error, and so is whatever depends on it.
    scope: ScopeId,
}

impl Environment<'_> {
    fn position(&self, name: Symbol) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.is_named(name))
    }

    fn find(&self, name: Symbol) -> Option<Pattern> {
        let index = self.position(name)?;
        let element = if self.parameters[index].is_pack { self.element } else { Some(0) };
        let found = element.and_then(|element| self.patterns[index].get(element as usize));
        Some(found.map_or(Pattern::Opaque, |found| found.element().clone()))
    }

    fn pack(&self, name: Symbol) -> Option<&[Pattern]> {
        self.position(name).filter(|&index| self.parameters[index].is_pack).map(|index| self.patterns[index])
    }
}

impl Checker<'_> {
    pub(super) fn specialization_patterns(&mut self, id: TemplateId, index: usize) -> Arc<[Pattern]> {
        let super::Specialization { source, arguments, patterns } =
            self.templates.all[id].specializations[index].clone();
        patterns.unwrap_or_else(|| {
            let patterns = self.generically(source, |this, names| this.argument_patterns(arguments, names));
            self.templates.all[id].specializations[index].patterns.insert(patterns).clone()
        })
    }

    /// The patterns of a function template's parameters, without the `const` of the parameters themselves.
    pub(super) fn parameter_patterns(&mut self, id: TemplateId) -> Arc<[Pattern]> {
        self.templates.all[id].patterns.clone().unwrap_or_else(|| {
            let parameters = &self.ast[self.ast[self.prototypes().function_source(id).function].params];
            let patterns: Arc<[_]> = self.generically(self.templates.all[id].source, |this, names| {
                let mut patterns = Vec::new();
                for parameter in parameters {
                    this.add_patterns(parameter.packs, names, &mut patterns, |this, names| {
                        let element = this.type_pattern(parameter.ty, names).with_modifiers(|_| Modifiers::empty());
                        this.array_pattern(element, parameter.dimensions, names)
                    });
                }
                patterns.into()
            });
            self.templates.all[id].patterns.insert(patterns).clone()
        })
    }

    pub(super) fn result_pattern(&mut self, id: TemplateId) -> Pattern {
        let written = &self.ast[self.prototypes().function_source(id).function];
        self.generically(self.templates.all[id].source, |this, names| {
            let element = this
                .type_pattern(written.trailing_type.unwrap_or(written.return_type), names)
                .with_modifiers(|_| Modifiers::empty());
            this.array_pattern(element, written.return_dimensions, names)
        })
    }

    /// The type of each `in` parameter that depends on no template parameter, and the error type for the rest.
    /// The list ends before a parameter pack.
    pub(in crate::sema) fn fixed_input_types(&mut self, id: TemplateId) -> Vec<TypeId> {
        let parameters = &self.ast[self.ast[self.prototypes().function_source(id).function].params];
        let patterns = self.parameter_patterns(id);
        let fixed = |(pattern, parameter): (&Pattern, &ast::Param)| match *pattern {
            Pattern::Concrete(TemplateArg::Type(ty, _))
                if !self.ast[parameter.ty].modifiers.contains(Modifiers::OUT) =>
            {
                ty
            }
            _ => TypeId::ERROR,
        };
        patterns.iter().zip(parameters.iter().take_while(|it| it.packs.is_none())).map(fixed).collect()
    }

    /// Runs `work` with each parameter of `source` standing for itself.
    fn generically<R>(&mut self, source: Source, work: impl FnOnce(&mut Self, &Environment) -> R) -> R {
        let itself = |(index, parameter): (usize, &ast::TemplateParam)| {
            let pattern = Pattern::Parameter(index, Modifiers::empty());
            if parameter.is_pack { Pattern::Expansion(pattern.into(), [index].into()) } else { pattern }
        };
        let patterns: Vec<_> = self.ast[source.parameters].iter().enumerate().map(itself).collect();
        self.with_patterns(source, &patterns.chunks(1).collect::<Vec<_>>(), work)
    }

    fn with_patterns<R>(
        &mut self,
        source: Source,
        patterns: &[&[Pattern]],
        work: impl FnOnce(&mut Self, &Environment) -> R,
    ) -> R {
        let parameters = &self.ast[source.parameters];
        let argument = |(parameter, pattern): (&ast::TemplateParam, &&[Pattern])| match **pattern {
            [Pattern::Concrete(argument)] if !parameter.is_pack => argument,
            _ => TemplateArg::ERROR,
        };
        let arguments: TemplateArgs = parameters.iter().zip(patterns).map(argument).collect();
        let scope = self.bind_parameters(source, &arguments);
        work(self, &Environment { parameters, patterns, element: None, scope })
    }

    /// Runs `work` where the pattern stands, giving `None` if it fails.
    fn attempt<R>(&mut self, names: &Environment, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        self.probe(|this| {
            this.within(names.scope, |this| {
                this.context.element = names.element;
                work(this)
            })
        })
    }

    /// Adds the pattern that `make` gives, or with `packs` those of its expansion.
    fn add_patterns(
        &mut self,
        packs: Option<ast::PackNames>,
        names: &Environment,
        list: &mut Vec<Pattern>,
        make: impl Fn(&mut Self, &Environment) -> Pattern,
    ) {
        let Some(packs) = packs else { return list.push(make(self, names)) };
        let own = self.ast[packs].iter().find_map(|name| names.pack(name.symbol));
        let copy =
            |this: &mut Self, element: usize| make(this, &Environment { element: Some(element as u32), ..*names });
        match (own, self.attempt(names, |this| this.copies(packs))) {
            // The pack of a class around the template, whose arguments are known.
            (None, Some(Copies::Exactly(length))) => list.extend((0..length).map(|element| copy(self, element))),
            (Some(own), Some(Copies::Unknown)) => list.extend(own.iter().enumerate().map(|(element, given)| {
                let pattern = copy(self, element);
                if !given.is_expansion() {
                    return pattern;
                }
                let others = self.ast[packs].iter().filter_map(|name| names.pack(name.symbol)?.get(element));
                let slots =
                    others.flat_map(|other| if let Pattern::Expansion(_, slots) = other { &**slots } else { &[] });
                let slots: BTreeSet<_> =
                    slots.copied().filter(|&slot| pattern.deduces(&|index| index == slot)).collect();
                Pattern::Expansion(pattern.into(), slots.into_iter().collect())
            })),
            _ => list.push(Pattern::Expansion(Pattern::Opaque.into(), [].into())),
        }
    }

    fn argument_patterns(&mut self, written: ast::List<ast::ExprId>, names: &Environment) -> Arc<[Pattern]> {
        let mut patterns = Vec::new();
        for &argument in &self.ast[written] {
            let (pattern, packs) = match self.ast[argument].kind {
                ExprKind::Expansion(repeated) => (repeated.pattern, Some(repeated.packs)),
                _ => (argument, None),
            };
            self.add_patterns(packs, names, &mut patterns, |this, names| this.argument_pattern(pattern, names));
        }
        patterns.into()
    }

    fn argument_pattern(&mut self, written: ast::ExprId, names: &Environment) -> Pattern {
        match self.ast[written].kind {
            ExprKind::Name(name) if let Some(pattern) = names.find(name) => pattern,
            ExprKind::Type(ty) => self.type_pattern(ty, names),
            ExprKind::Paren(inner) => self.argument_pattern(inner, names),
            kind => {
                match (self.attempt(names, |this| this.template_argument(written)).filter(|it| !it.is_error()), kind) {
                    (Some(argument), _) => Pattern::Concrete(argument),
                    (_, ExprKind::Path(path)) => self.path_pattern(path, names),
                    (_, ExprKind::Index { .. }) => {
                        let (mut id, mut lengths) = (written, Vec::new());
                        while let ExprKind::Index { base, index } = self.ast[id].kind {
                            lengths.push(index.map(|length| Arc::new(self.argument_pattern(length, names))));
                            id = base;
                        }
                        lengths.into_iter().fold(self.argument_pattern(id, names), |element, length| {
                            Pattern::Array(element.into(), length)
                        })
                    }
                    _ => Pattern::Opaque,
                }
            }
        }
    }

    fn type_pattern(&mut self, id: ast::TypeId, names: &Environment) -> Pattern {
        let ast::Type { kind, modifiers, .. } = self.ast[id];
        match kind {
            TypeKind::Name(name) if let Some(pattern) = names.find(name) => {
                pattern.with_modifiers(|own| own | modifiers & CONST_VOLATILE)
            }
            _ => match (self.attempt(names, |this| this.resolve_type(id)).filter(|it| !it.ty.is_error()), kind) {
                (Some(found), _) => Pattern::Concrete(found.into()),
                (_, TypeKind::Path(path)) => self.path_pattern(path, names),
                (_, TypeKind::Array(element, dimensions)) => {
                    let element = self.type_pattern(element, names);
                    self.array_pattern(element, dimensions, names)
                }
                _ => Pattern::Opaque,
            },
        }
    }

    fn array_pattern(
        &mut self,
        element: Pattern,
        dimensions: ast::List<ast::Dimension>,
        names: &Environment,
    ) -> Pattern {
        self.ast[dimensions].iter().rev().fold(element, |element, dimension| {
            Pattern::Array(element.into(), dimension.size.map(|length| self.argument_pattern(length, names).into()))
        })
    }

    fn path_pattern(&mut self, path: ast::PathId, names: &Environment) -> Pattern {
        let last = self.ast.last_segment(path);
        let own = names.find(last.name.symbol).filter(|_| self.ast[path].segments.len() == 1);
        let Some(written) = last.args else { return own.unwrap_or(Pattern::Opaque) };
        let find = |this: &mut Self| {
            let prefix = this.resolve_prefix(path)?;
            let entity: Entity = this.lookup_after(prefix, last.name, Want::TypeOrScope)?;
            Some(Pattern::Concrete(TemplateArg::Template(this.classes.template_of(entity, &this.program)?)))
        };
        let Some(head) = own.or_else(|| self.attempt(names, find).flatten()) else { return Pattern::Opaque };
        let arguments = self.argument_patterns(written, names);
        if let Pattern::Concrete(TemplateArg::Template(TemplateName::User(id))) = head {
            let source = self.templates.all[id].source;
            match self.ast[source.declaration].kind {
                DeclKind::Alias { ty, .. } => {
                    let Some(shares) = share_out(&arguments, &self.ast[source.parameters]) else {
                        return Pattern::Opaque;
                    };
                    let expand = |this: &mut Self| {
                        this.with_patterns(source, &shares, |this, names| this.type_pattern(ty, names))
                    };
                    return self.instantiate(last.name.span, |_| String::new(), expand).unwrap_or(Pattern::Opaque);
                }
                DeclKind::Variables { .. } => return Pattern::Opaque,
                _ => {}
            }
        }
        Pattern::Instance(head.into(), arguments)
    }
}

/// The arguments of each parameter. Nothing if that depends on the length of an expansion.
fn share_out<'p>(mut arguments: &'p [Pattern], parameters: &[ast::TemplateParam]) -> Option<Vec<&'p [Pattern]>> {
    let share = |parameter: &ast::TemplateParam| {
        let own;
        (own, arguments) = arguments.split_at(if parameter.is_pack { arguments.len() } else { arguments.len().min(1) });
        (parameter.is_pack || !own.iter().any(Pattern::is_expansion)).then_some(own)
    };
    parameters.iter().map(share).collect()
}

impl Pattern {
    pub fn is_expansion(&self) -> bool {
        matches!(self, Self::Expansion(..))
    }

    /// The shape of one argument that it takes.
    pub fn element(&self) -> &Pattern {
        if let Self::Expansion(element, _) = self { element } else { self }
    }

    fn with_modifiers(self, change: impl FnOnce(Modifiers) -> Modifiers) -> Self {
        match self {
            Self::Parameter(index, modifiers) => Self::Parameter(index, change(modifiers)),
            Self::Concrete(TemplateArg::Type(ty, modifiers)) => {
                Self::Concrete(TemplateArg::Type(ty, change(modifiers)))
            }
            other => other,
        }
    }

    /// Whether matching it could tell anything about a parameter that `is_open` takes.
    pub fn deduces(&self, is_open: &impl Fn(usize) -> bool) -> bool {
        match self {
            Self::Opaque | Self::Concrete(_) => false,
            Self::Parameter(index, _) => is_open(*index),
            Self::Instance(head, arguments) => head.deduces(is_open) || arguments.iter().any(|it| it.deduces(is_open)),
            Self::Array(element, length) => {
                element.deduces(is_open) || length.as_ref().is_some_and(|it| it.deduces(is_open))
            }
            Self::Expansion(element, _) => element.deduces(is_open),
        }
    }
}
