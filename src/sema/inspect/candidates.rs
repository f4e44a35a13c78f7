//! The names that could stand where the cursor's made-up name does.

use std::collections::BTreeSet;

use super::{Item, ItemKind};
use crate::sema::checker::Checker;
use crate::sema::path::Prefix;
use crate::sema::scope::{Entity, ScopeId, ScopeKind, Target, Want, predeclared};
use crate::sema::*;
use crate::syntax::ast;

impl Checker<'_> {
    /// What is typed at the cursor, if this is the cursor and it is met for the first time.
    fn typed_at(&self, name: ast::Name) -> Option<String> {
        self.index
            .as_ref()
            .filter(|index| index.cursor == name.symbol && index.candidates.is_none())
            .map(|index| index.typed.clone())
    }

    fn offer(&mut self, items: Vec<Item>) {
        if let Some(index) = &mut self.index {
            index.candidates = Some(items);
        }
    }

    pub(in crate::sema) fn offer_names(&mut self, prefix: Prefix, cursor: ast::Name) {
        let Some(typed) = self.typed_at(cursor) else { return };
        let mut scopes = match prefix {
            Prefix::None => self.scopes.chain(self.scopes.current()).collect(),
            Prefix::Scope(scope) => vec![scope],
            Prefix::Type(_) => return,
        };
        let mut names = BTreeSet::<String>::new();
        let mut next = 0;
        while let Some(&scope) = scopes.get(next) {
            let mut more = Vec::from_iter(self.scopes.nominated_by(scope));
            match self.scopes[scope].kind {
                ScopeKind::Class(class) => {
                    more.extend(self.classes[class].bases.iter().map(|&base| self.classes[base].scope))
                }
                ScopeKind::Parameters(list, _) => {
                    names.extend(self.ast[list].iter().filter_map(|it| Some(self.name(it.name?.symbol).into())))
                }
                _ if scope == ScopeId::GLOBAL => {
                    names.extend(predeclared::names().chain(builtins::names(false).map(String::from)))
                }
                _ if scope == ScopeId::VK => {
                    names.extend(inline_spirv::InlineTemplate::names().chain(builtins::names(true)).map(String::from))
                }
                _ => {}
            }
            more.retain(|scope| !scopes.contains(scope));
            scopes.extend(more);
            next += 1;
        }
        names.extend(self.scopes.grammar_names(&scopes));
        // The editor narrows the list as more is typed, so only the first letter counts here.
        let initial = typed.bytes().next().map(|letter| letter.to_ascii_lowercase());
        let fits = |name: &str| {
            name.bytes().next().is_some_and(|first| initial.is_none_or(|it| it == first.to_ascii_lowercase()))
        };
        names.extend(
            self.scopes
                .names_in(&scopes, matches!(prefix, Prefix::None))
                .map(|symbol| self.name(symbol))
                .filter(|name| fits(name))
                .map(String::from),
        );
        let mut items = Vec::new();
        for name in names.into_iter().filter(|name| fits(name) && !name.starts_with("operator")) {
            let symbol = self.interner.intern(&name);
            match self.lookup_after(prefix, ast::Name { symbol, ..cursor }, Want::Anything) {
                None | Some(Entity::Error) => {}
                // Declaring every static member of an instance could be slow, or wrong.
                Some(Entity::Lazy(_)) => items.push(Item::new(name, ItemKind::Constant, Vec::new())),
                Some(entity) => items.push(self.item(name, Target::Entity(entity))),
            }
        }
        self.offer(items);
    }

    /// Swizzles and the methods of built-in classes.
    pub(in crate::sema) fn offer_members(&mut self, base: ExprId, cursor: ast::Name) {
        let Some(typed) = self.typed_at(cursor) else { return };
        let ty = self.type_of(base);
        let part = |name: String, scalar, count| {
            let form = format!("{} {name}", self.type_name(TypeId::shaped(scalar, Shape::of(count))));
            Item::new(name, ItemKind::Field, vec![form])
        };
        let items = match (ty.numeric(), self.program.ty(ty)) {
            (Some((scalar, Shape::Matrix(rows, columns))), _) => (0..rows * columns)
                .map(|index| part(format!("_m{}{}", index / columns, index % columns), scalar, 1))
                .collect(),
            (Some((scalar, shape)), _) => {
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
                builtins::method_names(object.kind).map(|name| self.item(name.into(), Target::Method(base))).collect()
            }
            _ => return,
        };
        self.offer(items);
    }
}
