//! Checks attributes against their table, and the annotations after a declarator.

use smallvec::SmallVec;

use super::attribute::{ATTRIBUTES, AttributeRow, Sites};
use super::checker::Checker;
use super::describe::{count, most_similar};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{self, AnnotationKind};

impl Checker<'_> {
    /// The `written` attributes that may stand on `site`, and after them the `inherited` ones.
    #[inline]
    pub(super) fn attributes(
        &mut self,
        inherited: List<Attribute>,
        written: &[ast::List<ast::Attribute>],
        site: Sites,
    ) -> List<Attribute> {
        if written.iter().all(|list| list.is_empty()) {
            return inherited;
        }
        let ast = self.ast;
        let mut checked: SmallVec<[Attribute; 4]> = written
            .iter()
            .flat_map(|&list| &ast[list])
            .filter_map(|attribute| self.attribute(attribute, site))
            .collect();
        checked.extend_from_slice(&self.program[inherited]);
        self.program.attribute_lists.add(&checked)
    }

    fn attribute(&mut self, written: &ast::Attribute, site: Sites) -> Option<Attribute> {
        let (row, span) = (self.attribute_row(written)?, written.span);
        if !row.sites.intersects(site) {
            let message = format!("`{}` applies to {}", row.name, row.sites.describe());
            match written.namespace {
                Some(_) => self.error(Code::InvalidAttribute, span, message),
                None => self.warn(Code::IgnoredAttribute, span, message + ", and is ignored here"),
            }
            return None;
        }
        let letters = || row.signature.chars().filter(char::is_ascii_alphabetic);
        let fewest = row.signature.find('?').unwrap_or(row.signature.len());
        let most = if row.signature.ends_with('*') { usize::MAX } else { letters().count() };
        if !(fewest..=most).contains(&written.args.len()) {
            let (bound, number) = if written.args.len() < fewest { ("at least ", fewest) } else { ("at most ", most) };
            let bound = if fewest == most { "" } else { bound };
            self.error(
                Code::InvalidAttribute,
                span,
                format!("`{}` takes {bound}{}", row.name, count(number, "argument")),
            );
            return None;
        }
        let letters = letters().chain(letters().next_back().into_iter().cycle());
        let arguments = self.ast[written.args]
            .iter()
            .zip(letters)
            .map(|(&argument, letter)| self.attribute_argument(argument, letter));
        let arguments: SmallVec<[ExprId; 4]> = arguments.collect::<Option<_>>()?;
        Some(Attribute { kind: row.kind, arguments: self.list(&arguments), span })
    }

    fn attribute_row(&mut self, written: &ast::Attribute) -> Option<&'static AttributeRow> {
        let (namespace, name) = (written.namespace.map(|it| self.name(it.symbol)), self.name(written.name.symbol));
        let found = ATTRIBUTES.iter().find(|row| match namespace {
            Some("vk") => {
                row.name.len() == name.len() + 4
                    && row.name.strip_prefix("vk::").is_some_and(|it| it.eq_ignore_ascii_case(name))
            }
            Some(_) => false,
            None => row.name.eq_ignore_ascii_case(name),
        });
        if found.is_none() && !name.is_empty() {
            let name = namespace.map_or(name.into(), |namespace| format!("{namespace}::{name}"));
            let warning = Diagnostic::warning(
                Code::UnknownAttribute,
                written.span,
                format!("unknown attribute `{name}` is ignored"),
            );
            self.report(match most_similar(&name, ATTRIBUTES.iter().map(|row| row.name)) {
                Some(similar) => {
                    let span = written.namespace.map_or(Span::NONE, |it| it.span).to(written.name.span);
                    warning.help(format!("did you mean `{similar}`?")).fix(span, similar)
                }
                None => warning,
            });
        }
        found
    }

    /// See [`AttributeRow::signature`] for the letters.
    fn attribute_argument(&mut self, written: ast::ExprId, letter: char) -> Option<ExprId> {
        let span = self.ast[written].span;
        if let ('w', ast::ExprKind::Name(word)) = (letter, self.ast[written].kind) {
            return Some(self.add(ExprKind::String(word), TypeId::STRING, span));
        }
        let value = self.expr(written);
        let (ty, is_specialized) = (self.type_of(value), self.is_specialization_constant(value));
        let wanted = match letter {
            _ if ty.is_error() => return None,
            's' | 'w' if matches!(self.program[value].kind, ExprKind::String(_)) => return Some(value),
            's' | 'w' => "a string",
            'c' if is_specialized => return Some(value),
            // Lowering finds out whether this depends on specialization constants alone.
            'n' if ty.component().is_some_and(|scalar| !scalar.is_float()) && self.evaluate(value).is_none() => {
                return Some(self.convert(value, TypeId::UINT));
            }
            'i' | 'n' => {
                let value =
                    if ty.component().is_some_and(Scalar::is_float) { self.convert(value, TypeId::INT) } else { value };
                let (scalar, bits) = self.integer_bits(value)?;
                let literal = self.literal(TypeId::scalar(scalar), bits, span);
                return Some(self.concrete(literal));
            }
            'x' => return Some(self.concrete(value)),
            _ => {
                let value = if letter == 'f' { self.convert(value, TypeId::FLOAT) } else { self.concrete(value) };
                if self.type_of(value).is_error() || self.evaluate(value).is_some() {
                    return Some(self.fold(value));
                }
                "a constant"
            }
        };
        self.error(Code::InvalidAttribute, span, format!("this argument must be {wanted}"));
        None
    }

    fn is_specialization_constant(&self, value: ExprId) -> bool {
        matches!(self.program[value].kind, ExprKind::Variable(it) if self.program[it].storage == Storage::SpecializationConstant)
    }

    #[inline]
    pub(super) fn annotations(&mut self, written: ast::List<ast::Annotation>) -> List<Annotation> {
        if written.is_empty() {
            return List::default();
        }
        let mut checked = SmallVec::<[Annotation; 2]>::new();
        for &ast::Annotation { kind, span } in &self.ast[written] {
            match kind {
                AnnotationKind::Semantic(name) => {
                    checked.push(Annotation::Semantic { name: name.symbol, span: name.span })
                }
                AnnotationKind::Register(ast::Register { slot, space, profile }) => {
                    let register =
                        Annotation::Register { slot: slot.map(|(class, number)| (class.into(), number)), space, span };
                    let Some(profile) = profile else {
                        checked.push(register);
                        continue;
                    };
                    if Some(self.stage().prefix()) == self.name(profile).split('_').next() {
                        checked.insert(0, register);
                    }
                }
                AnnotationKind::PackOffset { register, component } => {
                    let offset = register.saturating_mul(16).saturating_add(u32::from(component) * 4);
                    checked.push(Annotation::PackOffset { offset, span });
                }
                AnnotationKind::BitWidth(_) | AnnotationKind::PayloadAccess => {}
            }
        }
        self.program.annotation_lists.add(&checked)
    }
}
