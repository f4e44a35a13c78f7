//! Variables and fields.

use smallvec::SmallVec;

use super::annotation::Bearer;
use super::attribute::Sites;
use super::checker::Checker;
use super::critic::Critic;
use super::path::Prefix;
use super::scope::{Entity, Lazy, ScopeId, Want};
use super::type_spec::Qualified;
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{self, AnnotationKind, Modifiers};

ids! {
    pub(super) LazyId => LazyVariable;
}

pub(super) type LazyVariables = Vec<LazyVariable>;

/// One declarator of a declaration, to be read in a scope.
#[derive(Clone, Copy)]
pub(super) struct VariableSource {
    pub scope: ScopeId,
    pub declaration: ast::DeclId,
    pub ty: ast::TypeId,
    pub declarator: ast::DeclaratorId,
}

/// A static data member of a template instance.
#[derive(Clone, Copy)]
pub(super) struct LazyVariable {
    source: VariableSource,
    entity: Option<Entity>,
}

const PARAMETER_ONLY: Modifiers = Modifiers::IN.union(Modifiers::OUT);
/// A global with one of these is not set by the application.
const OWNED_BY_SHADER: Modifiers = Modifiers::STATIC.union(Modifiers::GROUPSHARED).union(Modifiers::CONSTEXPR);
const GLOBAL_ONLY: Modifiers = Modifiers::GROUPSHARED.union(Modifiers::EXTERN).union(Modifiers::UNIFORM);

impl Checker<'_> {
    /// Returns the locals among them.
    pub(super) fn variables(
        &mut self,
        declaration: ast::DeclId,
        ty: ast::TypeId,
        declarators: ast::List<ast::Declarator>,
    ) -> SmallVec<[VariableId; 2]> {
        let (class, written) = (self.declaring_class(), self.ast[ty]);
        let is_static = written.modifiers.intersects(Modifiers::STATIC | Modifiers::GROUPSHARED);
        let is_lazy = class.is_some()
            && is_static
            && self.scopes.in_instance()
            && !matches!(written.kind, ast::TypeKind::Record(_) | ast::TypeKind::Enum(_));
        if let ast::TypeKind::Name(symbol) = written.kind
            && !self.declares_locals()
            && class.is_none()
            && self.is_subobject(ast::Name { symbol, span: written.span }, declarators)
        {
            return SmallVec::new();
        }
        let (mut base, mut locals) = (None, SmallVec::new());
        for declarator in declarators.ids() {
            let source = VariableSource { scope: self.scopes.current(), declaration, ty, declarator };
            let name = self.ast[declarator].name;
            if is_lazy {
                let lazy = self.lazy_variables.add(LazyVariable { source, entity: None });
                self.declare(name.name, Entity::Lazy(Lazy::Member(lazy)));
            } else if let Some(path) = name.path {
                self.define_out_of_line(source, path);
            } else {
                let base = *base.get_or_insert_with(|| self.variable_type(ty));
                match class.filter(|_| !is_static) {
                    Some(class) => self.field_declaration(class, source, base),
                    None => locals.extend(
                        self.variable(source, base, Modifiers::empty(), |this, entity| this.declare(name.name, entity)),
                    ),
                }
            }
        }
        locals
    }

    /// `None` for `auto`.
    pub(super) fn variable_type(&mut self, ty: ast::TypeId) -> Option<Qualified> {
        (!self.ast.is_auto(ty)).then(|| self.resolve_type(ty))
    }

    /// Declares a static member that has waited to be named, and picks from a pack. Any other entity stays as it is.
    #[inline(always)]
    pub(super) fn force(&mut self, entity: Entity, span: Span) -> Entity {
        match entity {
            Entity::Lazy(Lazy::Member(lazy)) => self.declare_lazy(lazy, span),
            Entity::Lazy(Lazy::Pack(pack)) => self.pack_element(pack, span),
            Entity::Lazy(Lazy::Later(declared)) => self.critic().refuse_later_member(declared, span),
            _ => entity,
        }
    }

    #[inline(never)]
    fn declare_lazy(&mut self, lazy: LazyId, span: Span) -> Entity {
        let LazyVariable { source, entity: None } = self.lazy_variables[lazy] else {
            return self.lazy_variables[lazy].entity.unwrap_or(Entity::Error);
        };
        let owner = self.scopes.class_of(source.scope).map_or(TypeId::ERROR, |class| self.classes[class].ty);
        let name = self.ast[source.declarator].name.name.symbol;
        let declare = |this: &mut Self| {
            this.context.pack_matrix = this.ast[source.declaration].pack_matrix;
            let base = this.variable_type(source.ty);
            this.variable(source, base, Modifiers::empty(), |this, entity| {
                this.lazy_variables[lazy].entity = Some(entity)
            });
        };
        let describe = |this: &Self| format!("{}::{}", this.type_name(owner), this.name(name));
        self.for_good(|this| this.instantiate(span, describe, |this| this.within(source.scope, declare)));
        self.initialize_from_outside(lazy);
        *self.lazy_variables[lazy].entity.get_or_insert(Entity::Error)
    }

    /// Gives a static member of an instance the initializer of its definition outside the template, if there is one yet.
    pub(super) fn initialize_from_outside(&mut self, lazy: LazyId) {
        if let LazyVariable { source, entity: Some(Entity::Variable(variable)) } = self.lazy_variables[lazy]
            && self.ast[source.declarator].init.is_none()
            && self.program[variable].initializer.is_none()
            && let Some(definition) = self.variable_definition(source.scope, self.program[variable].declared.name)
        {
            self.for_good(|this| this.initialize_again(variable, definition));
        }
    }

    /// `const int S::x = 1;`
    pub(super) fn define_out_of_line(&mut self, source: VariableSource, path: ast::PathId) {
        let name = self.ast.last_segment(path).name;
        let Some(Prefix::Scope(scope)) = self.resolve_prefix(path) else { return };
        match self.resolve_path(path, Want::Anything).entity {
            Entity::Variable(variable) => self.initialize_again(variable, VariableSource { scope, ..source }),
            Entity::Error => {}
            _ => self.error(
                Code::InvalidDeclaration,
                name.span,
                format!("`{}` is not a static member", self.name(name.symbol)),
            ),
        }
    }

    fn initialize_again(&mut self, variable: VariableId, source: VariableSource) {
        let Some(written) = self.ast[source.declarator].init else { return };
        let Variable { declared: Declared { ty, span, .. }, initializer, .. } = self.program[variable];
        if initializer.is_some() && self.ast[source.declaration].templates.is_empty() {
            let name = self.ast[source.declarator].name.name;
            return self.critic().report_redefinition(name, span);
        }
        let value = self.within(source.scope, |this| this.initializer(written, ty));
        self.constants.forget(variable);
        self.set_initializer(variable, value);
        // It is initialized where it is defined.
        if let Some(position) =
            self.program.globals.iter().rposition(|it| matches!(*it, Global::Variable(it) if it == variable))
        {
            self.program.globals[position..].rotate_left(1);
        }
    }

    /// What a declarator says of its variable or field.
    fn declared(&mut self, source: VariableSource, base: Qualified, site: Sites) -> Declared {
        let declarator = self.ast[source.declarator];
        let name = declarator.name.name;
        let span = name.span.or(declarator.span);
        let mut ty = self.with_dimensions(base.ty, declarator.dimensions);
        if ty == TypeId::VOID {
            ty = self.fail_type(
                Code::InvalidType,
                span,
                format!("`{}` cannot have type `void`", self.name(name.symbol)),
            );
        } else if !self.complete(ty, span) {
            ty = TypeId::ERROR;
        }
        let forbidden = if site == Sites::GLOBAL { PARAMETER_ONLY } else { PARAMETER_ONLY | GLOBAL_ONLY };
        if let Some((word, _)) = (self.ast[source.ty].modifiers & forbidden).iter_names().next() {
            let message = format!("`{}` does not apply to {}", word.to_lowercase(), site.describe());
            self.error(Code::InvalidDeclaration, self.ast[source.ty].span, message);
        }
        if site != Sites::LOCAL {
            self.critic().refuse_volatile(source.ty);
        }
        let written = [self.ast[source.declaration].attributes, declarator.attributes];
        let bearer = match site {
            Sites::FIELD => Bearer::Field,
            Sites::GLOBAL if !base.modifiers.intersects(OWNED_BY_SHADER) => Bearer::Uniform(ty),
            _ => Bearer::Other,
        };
        let (attributes, annotations) =
            (self.attributes(base.attributes, &written, site), self.annotations(declarator.annotations, bearer));
        let modifiers = self.with_packing(ty, base.modifiers - PARAMETER_ONLY);
        let declared = Declared { name: name.symbol, span, ty, modifiers, attributes, annotations };
        self.suspect(suspect::declarations::declared(self, &declared));
        declared
    }

    fn field_declaration(&mut self, class: StructId, source: VariableSource, base: Option<Qualified>) {
        let declarator = self.ast[source.declarator];
        let base = base.unwrap_or_else(|| {
            Qualified::plain(self.fail_type(Code::InvalidType, declarator.span, "a field cannot be `auto`"))
        });
        let mut declared = self.declared(source, base, Sites::FIELD);
        let warning = suspect::declarations::dependent_order(self, source.ty, &declared);
        self.suspect(warning);
        if let Some(written) = declarator.init {
            self.error(Code::InvalidInitializer, self.ast[written].span, "a field cannot have an initializer");
        }
        if matches!(self.program.ty(declared.ty), Type::UnsizedArray(element) if self.program.is_numeric_aggregate(element))
        {
            declared.ty = self.fail_type(Code::InvalidType, declared.span, "an array in a struct needs a length");
        }
        let width = self.ast[declarator.annotations].iter().find_map(|annotation| match annotation.kind {
            AnnotationKind::BitWidth(width) => Some(width),
            _ => None,
        });
        let bits = width.and_then(|width| self.bit_width(width, declared));
        let entity = self.program.add_field(class, Field { declared, is_base: false, bits });
        self.declare(declarator.name.name, entity);
    }

    fn bit_width(&mut self, written: ast::ExprId, field: Declared) -> Option<u8> {
        let width = self.expr(written);
        let (width, span) = (self.constant_integer(width)?, self.ast[written].span);
        let fewest = i64::from(field.name != Symbol::EMPTY);
        let message = match self.program.ty(self.program.underlying(field.ty)) {
            Type::Error => return None,
            _ if !self.since_2021() => "bit-fields need HLSL 2021".into(),
            Type::Scalar(scalar) if !scalar.is_float() && (fewest..=scalar.bits().into()).contains(&width) => {
                return Some(width as u8);
            }
            Type::Scalar(scalar) if !scalar.is_float() => {
                format!("this bit-field can have {fewest} to {} bits, not {width}", scalar.bits())
            }
            _ => format!("a bit-field must be an integer or an enum, not `{}`", self.type_name(field.ty)),
        };
        self.error(Code::InvalidDeclaration, span, message);
        None
    }

    /// Makes a variable, and has `publish` name it before its initializer is checked. `base` is `None` for `auto`.
    /// Returns it if it is a local, which a statement must bring into being.
    pub(super) fn variable(
        &mut self,
        source: VariableSource,
        base: Option<Qualified>,
        implied: Modifiers,
        publish: impl FnOnce(&mut Self, Entity),
    ) -> Option<VariableId> {
        let (declarator, is_local) = (self.ast[source.declarator], self.declares_locals());
        let deduced = base.is_none().then(|| self.auto_initializer(&declarator));
        let mut base = base.unwrap_or_else(|| Qualified {
            modifiers: self.ast[source.ty].modifiers,
            ..Qualified::plain(deduced.map_or(TypeId::ERROR, |value| self.type_of(value)))
        });
        base.modifiers |= implied;
        let declared = self.declared(source, base, if is_local { Sites::LOCAL } else { Sites::GLOBAL });
        let storage = self.storage(declared);
        if deduced.is_some() && !self.since_202x() {
            self.warn(Code::Cxx11, self.ast[source.ty].span, "`auto` belongs to HLSL 202x");
        }
        if !is_local {
            self.critic().report_ignored_parts(&declared, storage, declarator.init);
        }
        let variable = self.program.variables.add(Variable { declared, storage, initializer: None });
        if let Storage::BufferMember(buffer, _) = storage {
            self.program.buffers[buffer].members.push(variable);
        }
        // As in DXC, a `groupshared` variable in a buffer takes up a member there, which nothing reads.
        if let (Storage::GroupShared, Some(buffer)) = (storage, self.context.buffer) {
            let storage = Storage::BufferMember(buffer, self.program[buffer].members.len() as u32);
            let declared = Declared { modifiers: declared.modifiers - Modifiers::GROUPSHARED, ..declared };
            let member = self.program.variables.add(Variable { declared, storage, initializer: None });
            self.program.buffers[buffer].members.push(member);
        }
        publish(self, Entity::Variable(variable));
        match deduced.or_else(|| declarator.init.map(|written| self.own_initializer(variable, written))) {
            Some(value) => self.set_initializer(variable, value),
            None => self.check_uninitialized(variable),
        }
        match storage {
            _ if declared.ty == TypeId::STRING => {}
            Storage::BufferMember(..) => {}
            _ if is_local => return Some(variable),
            _ if self.reporter.is_instantiating() && storage != Storage::Uniform => {
                self.program.globals.push(Global::Instance(variable))
            }
            _ => self.program.globals.push(Global::Variable(variable)),
        }
        None
    }

    fn own_initializer(&mut self, variable: VariableId, written: ast::ExprId) -> ExprId {
        let Variable { declared, storage, .. } = self.program[variable];
        self.context.initializing = (storage == Storage::Local).then_some(variable);
        let value = self.initializer(written, declared.ty);
        self.context.initializing = None;
        if let Some(span) = self.context.early_read.take() {
            self.warn(
                Code::OwnInitializer,
                span,
                format!("`{}` is read in its own initializer", self.name(declared.name)),
            );
        }
        self.suspect(suspect::values::coherence(self, value, &declared));
        if storage == Storage::Static
            && self.declaring_class().is_some()
            && !declared.modifiers.contains(Modifiers::CONSTEXPR)
            && matches!(self.program.ty(declared.ty), Type::Scalar(it) if it.is_float())
        {
            self.warn(
                Code::StaticFloatMember,
                declared.span,
                "giving a static float its value inside a struct is an extension to C++98",
            );
        }
        value
    }

    fn auto_initializer(&mut self, declarator: &ast::Declarator) -> ExprId {
        let Some(written) = declarator.init.filter(|_| declarator.dimensions.is_empty()) else {
            return self.fail(
                Code::InvalidDeclaration,
                declarator.span,
                "`auto` needs an initializer, and no array length",
            );
        };
        let value = self.expr(written);
        self.concrete(value)
    }

    fn storage(&self, declared: Declared) -> Storage {
        let has = |modifier| declared.modifiers.contains(modifier);
        match () {
            () if declared.ty == TypeId::STRING => Storage::Constant,
            () if self.declares_locals() && has(Modifiers::STATIC) => Storage::StaticLocal,
            () if self.declares_locals() => Storage::Local,
            () if has(Modifiers::GROUPSHARED) => Storage::GroupShared,
            () if self.program.attribute(declared.attributes, AttributeKind::ConstantId).is_some() => {
                Storage::SpecializationConstant
            }
            () if has(Modifiers::STATIC) || has(Modifiers::CONSTEXPR) => Storage::Static,
            () => self
                .context
                .buffer
                .map_or(Storage::Uniform, |it| Storage::BufferMember(it, self.program[it].members.len() as u32)),
        }
    }

    fn set_initializer(&mut self, variable: VariableId, value: ExprId) {
        let Variable { declared, storage, .. } = self.program[variable];
        let is_const = declared.modifiers.contains(Modifiers::CONST);
        let is_refused = self.program.is_constexpr_variable(variable) && self.require_constant(value).is_none();
        let value = if is_refused { self.invalid() } else { value };
        let value = if is_const || storage == Storage::SpecializationConstant { self.fold(value) } else { value };
        let (ty, is_literal) = (self.type_of(value), self.program.literal(value).is_some());
        if matches!(self.program.ty(declared.ty), Type::UnsizedArray(_)) {
            self.program.variables[variable].declared.ty = ty;
        }
        self.program.variables[variable].initializer = Some(value);
        match storage {
            Storage::Static | Storage::StaticLocal
                if is_const && (is_literal || ty.is_error() || self.constant_value(variable).is_some()) =>
            {
                self.program.variables[variable].storage = Storage::Constant;
            }
            Storage::SpecializationConstant if !ty.is_error() => {
                self.critic().check_specialization_constant(variable, is_literal)
            }
            _ => {}
        }
    }

    fn check_uninitialized(&mut self, variable: VariableId) {
        let Variable { declared, storage, .. } = self.program[variable];
        match (storage, self.program.ty(declared.ty)) {
            (_, Type::String) => self.error(Code::InvalidDeclaration, declared.span, "a `string` needs an initializer"),
            _ if self.program.is_constexpr_variable(variable) => {
                self.error(Code::InvalidDeclaration, declared.span, "a `constexpr` variable needs an initializer")
            }
            (Storage::SpecializationConstant, _) => self.critic().check_specialization_constant(variable, false),
            (Storage::Local | Storage::StaticLocal | Storage::GroupShared, Type::UnsizedArray(_)) => {
                let ty =
                    self.fail_type(Code::InvalidType, declared.span, "this array needs a length or an initializer");
                self.program.variables[variable].declared.ty = ty;
            }
            _ => {}
        }
    }
}

impl Critic<'_, '_> {
    #[cold]
    fn refuse_later_member(&mut self, declared: Span, span: Span) -> Entity {
        let message = "this member is not declared yet where the struct first needs this function";
        self.reporter
            .report(Diagnostic::error(Code::UnknownName, span, message).label(declared, "move it before that use"));
        Entity::Error
    }

    /// `volatile` means nothing in HLSL. Where other invocations could see the variable, it would seem to.
    pub(super) fn refuse_volatile(&mut self, ty: ast::TypeId) {
        if self.ast[ty].modifiers.contains(Modifiers::VOLATILE) {
            let error =
                Diagnostic::error(Code::InvalidDeclaration, self.ast[ty].span, "`volatile` applies only to locals");
            self.reporter.report(
                error.help(
                    "to see what other invocations write, use atomics, barriers or a `globallycoherent` resource",
                ),
            );
        }
    }

    /// Reports what a global's declaration says, but its storage gives no meaning to.
    fn report_ignored_parts(&mut self, declared: &Declared, storage: Storage, initializer: Option<ast::ExprId>) {
        use AttributeKind::{Binding, CounterBinding, PushConstant};
        let what = match storage {
            Storage::Static => "a `static` variable",
            Storage::GroupShared => "a `groupshared` variable",
            Storage::BufferMember(..) if self.program.is_numeric_aggregate(declared.ty) => {
                "a member of a constant buffer"
            }
            _ => return,
        };
        if let Some(initializer) = initializer.filter(|_| storage != Storage::Static) {
            self.reporter.warn(
                Code::IgnoredFeature,
                self.ast[initializer].span,
                format!("the initializer of {what} is ignored"),
            );
        }
        let is_idle = |it: &&Attribute| matches!(it.kind, Binding | CounterBinding | PushConstant);
        if let Some(&Attribute { kind, span, .. }) = self.program[declared.attributes].iter().find(is_idle) {
            self.reporter.warn(Code::IgnoredAttribute, span, format!("`{}` is ignored on {what}", kind.name()));
        }
    }

    fn check_specialization_constant(&mut self, variable: VariableId, has_default: bool) {
        let declared = self.program[variable].declared;
        let problem = match self.program.ty(self.program.underlying(declared.ty)) {
            Type::Error => return,
            Type::Scalar(_) if declared.modifiers.contains(Modifiers::STATIC) => "cannot be `static`",
            Type::Scalar(_) if has_default => return,
            Type::Scalar(_) => "needs a constant as its default value",
            _ => "must be a scalar",
        };
        self.reporter.error(Code::InvalidDeclaration, declared.span, format!("a specialization constant {problem}"));
    }
}

impl Program {
    fn is_constexpr_variable(&self, variable: VariableId) -> bool {
        let Variable { declared, storage, .. } = self[variable];
        declared.modifiers.contains(Modifiers::CONSTEXPR)
            && matches!(storage, Storage::Local | Storage::Static | Storage::StaticLocal)
    }
}
