//! Enums.

use super::checker::Checker;
use super::scope::{Binding, Entity, ScopeKind, Target, Want};
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::Code;
use crate::options::LanguageVersion;
use crate::syntax::ast;

impl Checker<'_> {
    /// Declares or defines an enum, or finds the one that `enum E` names.
    pub(super) fn enum_type(&mut self, written: ast::EnumId) -> TypeId {
        let written = self.ast[written];
        let name = written.name.name;
        if self.dialect.language < LanguageVersion::V2017 {
            self.error(Code::InvalidDeclaration, written.span, "enums need HLSL 2017 or later");
        }
        let earlier = match (written.name.path, written.enumerators) {
            (Some(path), _) => Some(self.resolve_path(path, Want::TypeOrScope).entity),
            (None, None) if written.underlying.is_none() && !written.scoped => self.lookup(name, Want::TypeOrScope),
            _ => self.declared_here(name.symbol).map(|binding| binding.entity),
        };
        let id = match earlier
            .map(|entity| if let Entity::Type(it) = entity { self.program.ty(it.ty) } else { Type::Error })
        {
            Some(Type::Enum(id)) => id,
            _ => self.new_enum(&written),
        };
        if let Some(enumerators) = written.enumerators {
            let outer = self.scopes.move_to(self.classes.enum_scope(id));
            self.enumerators(id, &self.ast[enumerators]);
            self.scopes.move_to(outer);
            let ty = self.intern(Type::Enum(id));
            self.publish_enumerators(ty, id, &self.ast[enumerators]);
        }
        self.intern(Type::Enum(id))
    }

    fn new_enum(&mut self, written: &ast::Enum) -> EnumId {
        let underlying = written.underlying.map_or(Scalar::I32, |underlying| {
            let ty = self.resolve_type(underlying).ty;
            match self.program.ty(ty) {
                Type::Scalar(scalar) if !scalar.is_float() => return scalar,
                Type::Error => {}
                _ => {
                    let message = format!("an enum is held in an integer, not in `{}`", self.type_name(ty));
                    self.error(Code::InvalidType, self.ast[underlying].span, message);
                }
            }
            Scalar::I32
        });
        let id = self.program.enums.add(Enum { name: written.name.name.symbol, underlying, is_scoped: written.scoped });
        self.classes.add_enum(self.scopes.open(self.scopes.current(), ScopeKind::Enum));
        let ty = self.intern(Type::Enum(id));
        self.declare(written.name.name, Entity::Type(Qualified::plain(ty)));
        id
    }

    /// Until the closing brace, an enumerator has the underlying type.
    fn enumerators(&mut self, id: EnumId, enumerators: &[ast::Enumerator]) {
        let (scope, scalar) = (self.classes.enum_scope(id), self.program[id].underlying);
        let mut next = 0;
        for enumerator in enumerators {
            let given = enumerator.value.and_then(|value| {
                let value = self.expr(value);
                self.integer_bits(value)
            });
            let (from, bits) = given.unwrap_or((Scalar::U64, next));
            // The sign may change, as in `All = 0xFFFFFFFF`.
            if !matches!((bits as i64) >> (scalar.bits() - 1), -1..=1) {
                let message = format!("this value does not fit `{}` and wraps around", scalar.name());
                self.warn(Code::Overflow, enumerator.name.span, message);
            }
            let bits = fold::convert(bits, from, scalar);
            next = bits.wrapping_add(1);
            self.classes.add_enumerator(id, classes::Enumerator { name: enumerator.name.symbol, bits });
            if let Some(earlier) = self.scopes.own(scope, enumerator.name.symbol) {
                self.critic().report_redefinition(enumerator.name, earlier.span);
            }
            let binding =
                Binding { entity: Entity::Constant(TypeId::scalar(scalar), bits), span: enumerator.name.span };
            self.scopes.bind(scope, enumerator.name.symbol, binding);
        }
    }

    fn publish_enumerators(&mut self, ty: TypeId, id: EnumId, enumerators: &[ast::Enumerator]) {
        let scope = self.classes.enum_scope(id);
        for &ast::Enumerator { name, .. } in enumerators {
            if let Some(Binding { entity: Entity::Constant(old, bits), span }) = self.scopes.own(scope, name.symbol)
                && old != ty
            {
                self.scopes.bind(scope, name.symbol, Binding { entity: Entity::Constant(ty, bits), span });
                self.mention(name, span, Target::Entity(Entity::Constant(ty, bits)));
                if !self.program[id].is_scoped {
                    self.declare(name, Entity::Constant(ty, bits));
                }
            }
        }
    }
}
