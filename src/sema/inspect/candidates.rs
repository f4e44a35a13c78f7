//! The names that could stand where the cursor's made-up name does.

use std::collections::BTreeSet;

use super::{ItemKind, Subject};
use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::path::Prefix;
use crate::sema::reporter::Mode;
use crate::sema::scope::{Binding, Entity, ScopeId, ScopeKind, Target, Want, predeclared};
use crate::sema::*;
use crate::sorting::CompactSort;
use crate::source::{Span, Symbol};
use crate::syntax::ast;

pub(crate) struct Candidate {
    pub name: String,
    pub fit: Fit,
    /// Whether it is a parameter or a local of the function in hand.
    pub is_local: bool,
    /// The name in its declaration, if it has one.
    pub declaration: Span,
    pub(super) subject: Subject,
}

/// How well a value suits the type that is expected, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// It has the same shape, or whichever its arguments have.
    Close,
    Other,
}

impl Candidate {
    /// One that analysis knows nothing of.
    pub fn word(name: String, kind: ItemKind) -> Self {
        Candidate::new(name, Subject::Other(kind))
    }

    fn new(name: String, subject: Subject) -> Self {
        Candidate { name, fit: Fit::Other, is_local: false, declaration: Span::NONE, subject }
    }
}

impl Checker<'_> {
    /// What is typed at the cursor, if this is the cursor and it is met for the first time.
    fn typed_at(&self, name: ast::Name) -> Option<String> {
        let index = self.index.as_ref().filter(|it| it.question.cursor == name.symbol && it.candidates.is_none())?;
        Some(index.question.typed.clone())
    }

    /// Answers the question. Nothing after that matters, so no more bodies are read and no errors worded.
    fn offer(&mut self, mut candidates: Vec<Candidate>, cursor: ast::Name) {
        let index = self.notes();
        (index.candidates, index.question.focus) = (Some(Vec::new()), Vec::new());
        self.reporter.switch(Mode::Probing);
        let expected = self.expected_at(cursor.span);
        for candidate in candidates.iter_mut().filter(|_| !expected.is_empty()) {
            let types = self.value_types(candidate);
            let fit = |(ty, &wanted): (Option<TypeId>, &TypeId)| match (ty.map(TypeId::numeric), wanted.numeric()) {
                _ if ty == Some(wanted) => Fit::Exact,
                (Some(Some((own, shape))), Some((scalar, wanted)))
                    if shape == wanted && own.class() == scalar.class() =>
                {
                    Fit::Close
                }
                (None, Some(_)) => Fit::Close,
                _ => Fit::Other,
            };
            let pairs = types.iter().flat_map(|&ty| expected.iter().map(move |wanted| (ty, wanted)));
            candidate.fit = pairs.map(fit).min().unwrap_or(Fit::Other);
        }
        self.notes().candidates = Some(candidates);
    }

    /// The types that it has, or that a call of it gives. There is none where the arguments decide.
    fn value_types(&mut self, candidate: &Candidate) -> smallvec::SmallVec<[Option<TypeId>; 2]> {
        let ty = match candidate.subject {
            Subject::Part(ty) => ty,
            Subject::Target(Target::Method(object)) => {
                return self.method_forms(object, &candidate.name).iter().map(|form| form.result.ty).collect();
            }
            Subject::Target(Target::Entity(entity)) => match entity {
                Entity::Variable(variable) => self.program[variable].declared.ty,
                Entity::Field(class, index) => self.program[class].fields[index as usize].declared.ty,
                Entity::Constant(ty, _) => ty,
                Entity::Type(found) => found.ty,
                Entity::Intrinsic(rows) => return rows.iter().map(|row| row.fixed_result()).collect(),
                Entity::Functions(set) => {
                    let overloads = self.overloads[set].to_vec();
                    let result = |overload| {
                        let Overload::Function(function) = overload else { return None };
                        self.signature(function);
                        Some(self.program[function].declared.ty)
                    };
                    return overloads.into_iter().map(result).collect();
                }
                _ => TypeId::VOID,
            },
            _ => TypeId::VOID,
        };
        smallvec::smallvec![Some(ty)]
    }

    pub(in crate::sema) fn offer_names(&mut self, prefix: Prefix, cursor: ast::Name) {
        let Some(typed) = self.typed_at(cursor) else { return };
        let scopes = match prefix {
            Prefix::None => self.scopes.chain(self.scopes.current()).collect(),
            Prefix::Scope(scope) => vec![scope],
            Prefix::Type(ty) => {
                let Type::Object(class) = self.program.ty(ty) else { return };
                let method = |rows: builtins::Intrinsic| {
                    Candidate::new(rows[0].name.into(), Subject::Target(Target::Entity(Entity::Intrinsic(rows))))
                };
                return self.offer(builtins::static_methods(class.kind).map(method).collect(), cursor);
            }
        };
        // The editor narrows the list as more is typed, so only the first letter counts here.
        let initial = typed.bytes().next().map(|letter| letter.to_ascii_lowercase());
        let fits = |name: &str| {
            name.bytes().next().is_some_and(|first| initial.is_none_or(|it| it == first.to_ascii_lowercase()))
                && name.strip_prefix("operator").is_none_or(|rest| rest.starts_with(crate::syntax::is_in_word))
        };
        let mut candidates = Vec::new();
        for symbol in self.names_seen_from(scopes, matches!(prefix, Prefix::None), fits) {
            let name = ast::Name { symbol, ..cursor };
            let found = match prefix {
                Prefix::Scope(scope) => self.search().qualified(scope, name, Want::Anything),
                _ => self.search().unqualified(name, Want::Anything),
            };
            let Some(Binding { entity, span }) = found.filter(|_| symbol != cursor.symbol) else { continue };
            let (subject, is_local) = match entity {
                Entity::Variable(variable) if self.context.initializing == Some(variable) => continue,
                Entity::Error if !self.scopes.in_instance() => continue,
                Entity::Error => (Subject::Other(ItemKind::Variable), true),
                // Declaring every static member of an instance could be slow, or wrong.
                Entity::Lazy(_) => {
                    (Subject::Other(self.program.item_kind(Subject::Target(Target::Entity(entity)))), false)
                }
                _ => (
                    Subject::Target(Target::Entity(entity)),
                    matches!(entity, Entity::Variable(it)
                        if matches!(self.program[it].storage, Storage::Local | Storage::Parameter | Storage::StaticLocal)),
                ),
            };
            candidates.push(Candidate {
                is_local,
                declaration: span,
                ..Candidate::new(self.name(symbol).into(), subject)
            });
        }
        self.offer(candidates, cursor);
    }

    /// The names that `fit` in some scopes, and in those that they bring into sight.
    fn names_seen_from(
        &mut self,
        mut scopes: Vec<ScopeId>,
        with_locals: bool,
        fits: impl Fn(&str) -> bool,
    ) -> Vec<Symbol> {
        let (mut symbols, mut predeclared, mut next) = (Vec::new(), Vec::<String>::new(), 0);
        while let Some(&scope) = scopes.get(next) {
            let mut more = Vec::from_iter(self.scopes.nominated_by(scope));
            match self.scopes[scope].kind {
                ScopeKind::Class(class) => {
                    more.extend(self.classes[class].bases.iter().map(|&base| self.classes[base].scope))
                }
                ScopeKind::Parameters(list, _) => {
                    symbols.extend(self.ast[list].iter().filter_map(|it| Some(it.name?.symbol)))
                }
                _ if scope == ScopeId::GLOBAL => predeclared
                    .extend(predeclared::names().chain(builtins::names(false).chain(["dx"]).map(String::from))),
                _ if scope == ScopeId::VK => predeclared
                    .extend(inline_spirv::InlineTemplate::names().chain(builtins::names(true)).map(String::from)),
                _ if scope == ScopeId::DX => predeclared.extend(builtins::names_in_dx().map(String::from)),
                _ => {}
            }
            more.retain(|scope| !scopes.contains(scope));
            scopes.extend(more);
            next += 1;
        }
        predeclared.extend(self.scopes.grammar_names(&scopes));
        symbols.extend(self.scopes.names_in(&scopes, with_locals));
        symbols.retain(|&symbol| fits(self.name(symbol)));
        symbols.extend(predeclared.iter().filter(|name| fits(name)).map(|name| self.interner.intern(name)));
        symbols.compact_sort();
        symbols.dedup();
        symbols
    }

    /// Swizzles and the methods of built-in classes.
    pub(in crate::sema) fn offer_members(&mut self, base: ExprId, cursor: ast::Name) {
        let Some(typed) = self.typed_at(cursor) else { return };
        let ty = self.type_of(base);
        let part = |name, scalar, count| Candidate::new(name, Subject::Part(TypeId::shaped(scalar, Shape::of(count))));
        let candidates = match (ty.numeric(), self.program.ty(ty)) {
            (Some((scalar, Shape::Matrix(rows, columns))), _) => (0..rows * columns)
                .map(|index| part(format!("_m{}{}", index / columns, index % columns), scalar, 1))
                .collect(),
            (Some((scalar, shape @ (Shape::Scalar | Shape::Vector(_)))), _) => {
                let mut names = BTreeSet::new();
                for letters in ["xyzw", "rgba"].map(|letters| &letters[..shape.components() as usize]) {
                    names.extend(
                        (1..=letters.len())
                            .map(|count| letters[..count].to_owned())
                            .chain(letters.chars().map(String::from)),
                    );
                    if typed.len() < 4 && typed.chars().all(|letter| letters.contains(letter)) {
                        names.extend(letters.chars().map(|letter| format!("{typed}{letter}")));
                    }
                }
                names
                    .into_iter()
                    .map(|name| (name.len() as u8, name))
                    .map(|(count, name)| part(name, scalar, count))
                    .collect()
            }
            (_, Type::Object(object))
                if !matches!(object.kind, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) =>
            {
                let method = |name: &str| Candidate::new(name.into(), Subject::Target(Target::Method(base)));
                builtins::method_names(object.kind).map(method).collect()
            }
            _ => return,
        };
        self.offer(candidates, cursor);
    }
}
