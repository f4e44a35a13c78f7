//! Checks attributes against their table.

use smallvec::SmallVec;

use super::attribute::{ATTRIBUTES, AttributeRow, Sites};
use super::checker::Checker;
use super::critic::Critic;
use super::describe::{count, most_similar};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast;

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
        self.critic().refuse_contradictions(&checked);
        checked.extend_from_slice(&self.program[inherited]);
        List::store(&mut self.program.attribute_lists, &checked)
    }

    fn attribute(&mut self, written: &ast::Attribute, site: Sites) -> Option<Attribute> {
        let (row, span) = (self.critic().attribute_row(written)?, written.span);
        if !row.sites.intersects(site) {
            let message = format!("`{}` applies to {}", row.name, row.sites.describe());
            match written.namespace {
                Some(_) => self.error(Code::InvalidAttribute, span, message),
                None if Sites::STATEMENT.contains(row.sites) && Sites::STATEMENT.contains(site) => {
                    self.warn(Code::StatementAttribute, span, message + ", and is ignored here")
                }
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
            .map(|(&argument, letter)| self.attribute_argument(argument, letter, row.kind));
        let arguments: SmallVec<[ExprId; 4]> = arguments.collect::<Option<_>>()?;
        Some(Attribute { kind: row.kind, arguments: self.list(&arguments), span })
    }

    /// See [`AttributeRow::signature`] for the letters.
    fn attribute_argument(&mut self, written: ast::ExprId, letter: char, kind: AttributeKind) -> Option<ExprId> {
        let span = self.ast[written].span;
        if let ('w', ast::ExprKind::Name(word)) = (letter, self.ast[written].kind) {
            return Some(self.add(ExprKind::String(word), TypeId::STRING, span));
        }
        let value = self.expr(written);
        let (ty, is_specialized) = (self.type_of(value), self.program.is_specialization_constant(value));
        let wanted = match letter {
            _ if ty.is_error() => return None,
            's' | 'w' if matches!(self.program[value].kind, ExprKind::String(_)) => return Some(value),
            's' | 'w' => "a string",
            'c' if is_specialized => return Some(value),
            // Lowering finds out whether this depends on specialization constants alone.
            'n' if ty.component().is_some_and(|scalar| !scalar.is_float()) && self.evaluate(value).is_none() => {
                let count = self.convert(value, TypeId::UINT);
                return Some(self.specialized(count).map_or(count, |id| self.program[id].expr));
            }
            'i' | 'n' => {
                let is_float = ty.component().is_some_and(Scalar::is_float);
                if is_float && self.evaluate(value).is_some_and(|bits| f64::from_bits(bits[0]).fract() != 0.0) {
                    self.warn(Code::AttributeType, span, "this argument is an integer, so its fraction is ignored");
                }
                let value = if is_float { self.cast(value, TypeId::INT, span) } else { value };
                let (scalar, bits) = self.integer_bits(value)?;
                // A decoration's operands are literals of any sign and width.
                if u32::try_from(bits).is_ok() || kind == AttributeKind::ExtDecorate {
                    let literal = self.literal(TypeId::scalar(scalar), bits, span);
                    return Some(self.concrete(literal));
                }
                "from 0 to 4294967295"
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
}

impl Critic<'_, '_> {
    /// Only the first attribute of a kind is obeyed, so a later one must say the same.
    pub(super) fn refuse_contradictions(&mut self, attributes: &[Attribute]) {
        let mut firsts = SmallVec::<[Attribute; 4]>::new();
        for &later in attributes.iter().filter(|it| !it.kind.may_repeat()) {
            let Some(&first) = firsts.iter().find(|first| first.kind == later.kind) else {
                firsts.push(later);
                continue;
            };
            let values = |it: Attribute| (0..it.arguments.len()).map(move |index| (it, index));
            let value = |(it, index)| (self.program.integer(it, index), self.program.string(it, index));
            // What one leaves out has a default, which may be what the other says.
            if values(first).map(value).zip(values(later).map(value)).any(|(first, later)| first != later) {
                let message = format!("`{}` is given twice, with different arguments", later.kind.name());
                self.reporter.report(
                    Diagnostic::error(Code::InvalidAttribute, later.span, message).label(first.span, "first here"),
                );
            }
        }
    }

    fn attribute_row(&mut self, written: &ast::Attribute) -> Option<&'static AttributeRow> {
        let (namespace, name) =
            (written.namespace.map(|it| self.speller.name(it.symbol)), self.speller.name(written.name.symbol));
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
            self.reporter.report(match most_similar(&name, ATTRIBUTES.iter().map(|row| row.name)) {
                Some(similar) => {
                    let span = written.namespace.map_or(Span::NONE, |it| it.span).to(written.name.span);
                    warning.help(format!("did you mean `{similar}`?")).fix(span, similar)
                }
                None => warning,
            });
        }
        found
    }
}

impl Program {
    fn is_specialization_constant(&self, value: ExprId) -> bool {
        matches!(self[value].kind, ExprKind::Variable(it) if self[it].storage == Storage::SpecializationConstant)
    }
}

impl AttributeKind {
    /// Whether each of several has its own effect, or none has any.
    fn may_repeat(self) -> bool {
        use AttributeKind::*;
        matches!(
            self,
            ExtCapability | ExtExtension | ExtDecorate | ExtDecorateId | ExtDecorateString | SpvExecutionMode
        ) || matches!(self, Experimental | RootSignature | Deprecated | NoDiscard | Unroll)
    }
}
