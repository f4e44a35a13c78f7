//! Template arguments: reading them, and fitting them to parameters.

use super::{Source, TemplateArg, TemplateArgs, TemplateId, TemplateName};
use crate::diagnostic::Code;
use crate::sema::checker::Checker;
use crate::sema::describe::count;
use crate::sema::scope::Entity;
use crate::sema::type_spec::{CONST_VOLATILE, PACKING, Qualified, REFERENCE};
use crate::sema::{ExprId, Object, ObjectKind, Scalar, Type, TypeId, fold};
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers, TemplateParamKind};

/// The modifiers that make a type argument another one.
pub(super) const DISTINCT_MODIFIERS: Modifiers = CONST_VOLATILE.union(REFERENCE);

/// The modifiers that travel with a type argument.
pub(super) const KEPT_MODIFIERS: Modifiers =
    DISTINCT_MODIFIERS.union(PACKING).union(Modifiers::SNORM).union(Modifiers::UNORM);

impl From<Qualified> for TemplateArg {
    fn from(found: Qualified) -> Self {
        TemplateArg::Type(found.ty, found.modifiers & KEPT_MODIFIERS)
    }
}

impl Checker<'_> {
    pub(in crate::sema) fn template_arguments(&mut self, written: ast::List<ast::ExprId>) -> TemplateArgs {
        let mut arguments = TemplateArgs::new();
        self.for_each_item(written, |this, argument| arguments.push(this.template_argument(argument)));
        arguments
    }

    pub(super) fn template_argument(&mut self, written: ast::ExprId) -> TemplateArg {
        self.template_argument_by(written, Self::value_argument)
    }

    /// `of_value` makes the argument if it is no type and no template.
    pub(in crate::sema) fn template_argument_by(
        &mut self,
        written: ast::ExprId,
        of_value: fn(&mut Self, ExprId) -> TemplateArg,
    ) -> TemplateArg {
        let value = match self.resolve_expr_name(written) {
            Some(named) => match named.entity {
                Entity::Type(found) => return found.into(),
                Entity::Template(template) => return TemplateArg::Template(template),
                _ => self.value_of(named, self.ast[written].span),
            },
            None => match self.written_type(written) {
                Some(ty) => return ty,
                None => self.expr(written),
            },
        };
        of_value(self, value)
    }

    pub(in crate::sema) fn value_argument(&mut self, value: ExprId) -> TemplateArg {
        let ty = self.type_of(value);
        match self.integer_bits(value) {
            Some((scalar, bits)) => {
                TemplateArg::Value(if ty.numeric().is_some() { TypeId::scalar(scalar) } else { ty }, bits)
            }
            None => TemplateArg::ERROR,
        }
    }

    /// The type that an expression spells, if it spells one and not a value.
    pub(in crate::sema) fn written_type(&mut self, written: ast::ExprId) -> Option<TemplateArg> {
        let (mut id, mut dimensions) = (written, Vec::new());
        while let ast::Expr { kind: ast::ExprKind::Index { base, index }, span } = self.ast[id] {
            dimensions.push((index, span));
            id = base;
        }
        let element = match self.ast[id].kind {
            ast::ExprKind::Type(ty) => self.resolve_type(ty),
            _ => match self.resolve_expr_name(id)? {
                named if matches!(named.entity, Entity::Type(_) | Entity::Template(_) | Entity::Error) => {
                    self.entity_type(named.entity, named.name)
                }
                _ => return None,
            },
        };
        let element = dimensions.first().map_or(element, |&(_, span)| self.array_element(element, span));
        let ty = dimensions.into_iter().fold(element.ty, |element, (size, span)| self.array_of(element, size, span));
        Some(Qualified { ty, ..element }.into())
    }

    /// Whether the template's name alone stands for its instance with the default arguments, where a type is wanted.
    pub(in crate::sema) fn needs_no_arguments(&self, template: TemplateName) -> bool {
        let TemplateName::User(id) = template else { return true };
        let template = &self.templates[id];
        !matches!(self.ast[template.source.declaration].kind, ast::DeclKind::Variables { .. })
            && template.default_argument(self.ast, 0).is_some()
    }

    pub(in crate::sema) fn as_type_argument(&mut self, argument: TemplateArg, span: Span) -> TemplateArg {
        match argument {
            TemplateArg::Template(template) if self.needs_no_arguments(template) => {
                match self.apply(template, &[], &[], span) {
                    Entity::Type(found) => found.into(),
                    _ => TemplateArg::ERROR,
                }
            }
            _ => argument,
        }
    }

    /// An argument for each parameter of a template: those given, converted, and the defaults of the others.
    pub(super) fn all_arguments(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateArg>],
        spans: &[Span],
        span: Span,
    ) -> Option<TemplateArgs> {
        let source = self.templates.all[id].source;
        let mut arguments = TemplateArgs::new();
        for index in 0..source.parameters.len().max(given.len()) {
            if self.ast[source.parameters].get(index).is_some_and(|parameter| parameter.is_pack) {
                let (rest, spans) = (given.get(index..).unwrap_or_default(), spans.get(index..).unwrap_or_default());
                if let [Some(pack @ TemplateArg::Pack(_)), ..] = *rest {
                    arguments.push(self.fit_argument(source, &arguments, pack, span)?);
                    continue;
                }
                arguments.push(self.fit_pack(source, &arguments, rest.iter().flatten().copied(), spans, span)?);
                break;
            }
            let argument =
                given.get(index).copied().flatten().or_else(|| self.default_template_argument(id, &arguments, span));
            let span = spans.get(index).copied().unwrap_or(span);
            let Some(argument) = argument.filter(|_| index < source.parameters.len()) else {
                if !self.reporter.fails_quietly() {
                    let name = self.name(self.templates.all[id].name.symbol);
                    let wanted = match self.ast[source.parameters].iter().position(|parameter| parameter.is_pack) {
                        Some(fewest) => format!("at least {}", count(fewest, "template argument")),
                        None => count(source.parameters.len(), "template argument"),
                    };
                    self.error(Code::InvalidTemplate, span, format!("`{name}` takes {wanted}, not {}", given.len()));
                }
                return None;
            };
            arguments.push(self.fit_argument(source, &arguments, argument, span)?);
        }
        Some(arguments)
    }

    /// The default of the parameter after those that have `earlier` arguments.
    fn default_template_argument(
        &mut self,
        id: TemplateId,
        earlier: &[TemplateArg],
        span: Span,
    ) -> Option<TemplateArg> {
        let (source, default) = self.templates[id].default_argument(self.ast, earlier.len())?;
        let check = |this: &mut Self| this.with_arguments(source, earlier, |this| this.template_argument(default));
        Some(
            self.instantiate(span, |this| this.speller().instance_name(TemplateName::User(id), earlier), check)
                .unwrap_or(TemplateArg::ERROR),
        )
    }

    fn fit_pack(
        &mut self,
        source: Source,
        earlier: &[TemplateArg],
        given: impl Iterator<Item = TemplateArg>,
        spans: &[Span],
        span: Span,
    ) -> Option<TemplateArg> {
        let spans = spans.iter().copied().chain(std::iter::repeat(span));
        let fitted = given.zip(spans).map(|(element, span)| self.fit_argument(source, earlier, element, span));
        let elements: TemplateArgs = fitted.collect::<Option<_>>()?;
        self.new_pack(&elements, span)
    }

    /// Fits an argument to the parameter after those that have `earlier` arguments.
    pub(super) fn fit_argument(
        &mut self,
        source: Source,
        earlier: &[TemplateArg],
        argument: TemplateArg,
        span: Span,
    ) -> Option<TemplateArg> {
        let kind = self.ast[source.parameters][earlier.len()].kind;
        let argument =
            if matches!(kind, TemplateParamKind::Type) { self.as_type_argument(argument, span) } else { argument };
        let wanted = match (kind, argument) {
            _ if argument.is_error() => return None,
            (_, TemplateArg::Pack(pack)) => {
                return self.fit_pack(source, earlier, self.templates.packs.elements(pack).iter().copied(), &[], span);
            }
            (_, TemplateArg::Type(ty, _))
                if matches!(self.program.ty(ty), Type::Object(Object { kind: ObjectKind::Heap { .. }, .. })) =>
            {
                "a type that can be declared, which a descriptor heap's is not"
            }
            (TemplateParamKind::Type, TemplateArg::Type(..))
            | (TemplateParamKind::Template, TemplateArg::Template(_)) => return Some(argument),
            (TemplateParamKind::Template, TemplateArg::Type(ty, _))
                if let Some((template, _)) = self.anatomy().decompose(ty) =>
            {
                return Some(TemplateArg::Template(template));
            }
            (TemplateParamKind::Value(written), TemplateArg::Value(from, bits)) => {
                let to = self
                    .with_arguments(source, earlier, |this| this.variable_type(written))
                    .map_or(from.concrete(), |it| it.ty);
                return self.convert_value_argument(from, bits, to, span);
            }
            (TemplateParamKind::Type, _) => "a type",
            (TemplateParamKind::Value(_), _) => "a constant",
            (TemplateParamKind::Template, _) => "a template",
        };
        self.error(Code::InvalidTemplate, span, format!("this template argument must be {wanted}"));
        None
    }

    pub(in crate::sema) fn convert_value_argument(
        &mut self,
        from: TypeId,
        bits: u64,
        to: TypeId,
        span: Span,
    ) -> Option<TemplateArg> {
        let scalar = |ty| match self.program.ty(self.program.underlying(ty)) {
            Type::Scalar(scalar) if !Scalar::is_float(scalar) => Some(scalar),
            _ => None,
        };
        match scalar(from).zip(scalar(to)) {
            Some((source, target)) => return Some(TemplateArg::Value(to, fold::convert(bits, source, target))),
            None if to.is_error() || self.reporter.fails_quietly() => {}
            None => {
                let message =
                    format!("a template's value must be an integer, a `bool` or an enum, not `{}`", self.type_name(to));
                self.error(Code::InvalidTemplate, span, message);
            }
        }
        None
    }
}
