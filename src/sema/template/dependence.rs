//! Tells whether a type, or the types of a call's arguments, depend on a template's parameters, by the rules of C++.
//!
//! An instance has only its own types, so this follows the names in the arguments to their declarations as written.
//! Whatever cannot be followed counts as dependent.

use rustc_hash::FxHashSet;

use crate::sema::checker::Checker;
use crate::sema::scope::{Binding, Entity, ScopeKind, Want};
use crate::source::Symbol;
use crate::syntax::Declaration;
use crate::syntax::ast::{self, ExprKind, TypeKind};

/// What is asked of an expression. The value of one matters where it is a part of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Type,
    Value,
}

/// The search has come to something that depends on a parameter.
struct Dependent;

type Fixed = Result<(), Dependent>;

struct Inquiry<'c, 'a> {
    checker: &'c mut Checker<'a>,
    waiting: Vec<(ast::ExprId, Aspect)>,
    /// The names whose declarations are yet to be read, by where they are declared.
    declared: Vec<(u32, Aspect)>,
    seen: FxHashSet<(u32, Aspect)>,
}

impl Checker<'_> {
    pub(in crate::sema) fn is_dependent_call(
        &mut self,
        callee: ast::ExprId,
        arguments: ast::List<ast::ExprId>,
    ) -> bool {
        let mut inquiry = Inquiry::new(self);
        inquiry.ask([callee], Aspect::Type);
        inquiry.ask_all(arguments, Aspect::Type);
        inquiry.run().is_err()
    }

    pub(in crate::sema) fn is_dependent_type(&mut self, ty: ast::TypeId) -> bool {
        let mut inquiry = Inquiry::new(self);
        inquiry.ty(ty).and_then(|()| inquiry.run()).is_err()
    }
}

impl<'c, 'a> Inquiry<'c, 'a> {
    fn new(checker: &'c mut Checker<'a>) -> Self {
        Inquiry { checker, waiting: Vec::new(), declared: Vec::new(), seen: FxHashSet::default() }
    }

    fn run(&mut self) -> Fixed {
        loop {
            if let Some((expr, aspect)) = self.waiting.pop() {
                self.expr(expr, aspect)?;
            } else if let Some((at, aspect)) = self.declared.pop() {
                self.declaration(at, aspect)?;
            } else {
                return Ok(());
            }
        }
    }

    fn ask(&mut self, exprs: impl IntoIterator<Item = ast::ExprId>, aspect: Aspect) {
        self.waiting.extend(exprs.into_iter().map(|expr| (expr, aspect)));
    }

    fn ask_all(&mut self, exprs: ast::List<ast::ExprId>, aspect: Aspect) {
        self.ask(self.checker.ast[exprs].iter().copied(), aspect);
    }

    fn expr(&mut self, expr: ast::ExprId, aspect: Aspect) -> Fixed {
        let ast::Expr { kind, span } = self.checker.ast[expr];
        let wants_value = aspect == Aspect::Value;
        match kind {
            ExprKind::Bool(_)
            | ExprKind::Int { .. }
            | ExprKind::Float { .. }
            | ExprKind::Char(_)
            | ExprKind::Str(_) => {}
            ExprKind::Sizeof(_) | ExprKind::PackLength(_) if !wants_value => {}
            ExprKind::This => self.object()?,
            ExprKind::Name(symbol) => self.name(ast::Name { symbol, span }, aspect)?,
            ExprKind::Path(path) => self.path(path, aspect)?,
            ExprKind::Type(ty) => self.ty(ty)?,
            ExprKind::Paren(inner)
            | ExprKind::Unary { operand: inner, .. }
            | ExprKind::Member { base: inner, .. }
            | ExprKind::Sizeof(inner) => self.ask([inner], aspect),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Comma { left, right }
            | ExprKind::Assign { target: left, value: right, .. } => self.ask([left, right], aspect),
            ExprKind::Conditional { condition, then, otherwise } => self.ask([condition, then, otherwise], aspect),
            ExprKind::Index { base, index } => self.ask(index.into_iter().chain([base]), aspect),
            ExprKind::InitList(items) => self.ask_all(items, aspect),
            ExprKind::MemberPath { base, path } => {
                self.ask([base], aspect);
                self.template_arguments(path);
            }
            ExprKind::Cast { ty, operand } => {
                self.ty(ty)?;
                self.ask(wants_value.then_some(operand), aspect);
            }
            ExprKind::Call { callee, args } => {
                self.ask([callee], aspect);
                if wants_value || !self.is_constructor(callee) {
                    self.ask_all(args, aspect);
                }
            }
            ExprKind::Expansion(_)
            | ExprKind::Fold { .. }
            | ExprKind::PackLength(_)
            | ExprKind::Ellipsis
            | ExprKind::Error => {
                return Err(Dependent);
            }
        }
        Ok(())
    }

    fn ty(&mut self, ty: ast::TypeId) -> Fixed {
        let ast::Type { kind, span, .. } = self.checker.ast[ty];
        match kind {
            TypeKind::Name(symbol) => self.name(ast::Name { symbol, span }, Aspect::Type)?,
            TypeKind::Path(path) => self.path(path, Aspect::Type)?,
            TypeKind::Decltype(expr) => self.ask([expr], Aspect::Value),
            TypeKind::Array(element, dimensions) => {
                self.ty(element)?;
                self.dimensions(dimensions);
            }
            TypeKind::Record(_) | TypeKind::Enum(_) | TypeKind::Error => return Err(Dependent),
        }
        Ok(())
    }

    fn dimensions(&mut self, dimensions: ast::List<ast::Dimension>) {
        self.ask(self.checker.ast[dimensions].iter().filter_map(|it| it.size), Aspect::Value);
    }

    fn path(&mut self, path: ast::PathId, aspect: Aspect) -> Fixed {
        let ast::Path { root, segments, .. } = self.checker.ast[path];
        self.template_arguments(path);
        match root {
            ast::PathRoot::Relative => self.name(self.checker.ast[segments][0].name, aspect)?,
            ast::PathRoot::Decltype(expr) => self.ask([expr], Aspect::Value),
            ast::PathRoot::Global => {}
        }
        Ok(())
    }

    fn template_arguments(&mut self, path: ast::PathId) {
        let ast = self.checker.ast;
        ast[ast[path].segments].iter().filter_map(|it| it.args).for_each(|args| self.ask_all(args, Aspect::Value));
    }

    fn name(&mut self, name: ast::Name, aspect: Aspect) -> Fixed {
        let Binding { entity, span } = self.binding(name).ok_or(Dependent)?;
        match entity {
            Entity::Constant(..) if aspect == Aspect::Type && self.is_parameter(name.symbol) => Ok(()),
            _ if self.is_parameter(name.symbol) => Err(Dependent),
            Entity::Field(..) => self.object(),
            Entity::Functions(set) if self.checker.are_methods(set) => self.object(),
            Entity::Functions(_) | Entity::Template(_) | Entity::Namespace(_) => Ok(()),
            _ => {
                if !span.is_none() && self.seen.insert((span.start(), aspect)) {
                    self.declared.push((span.start(), aspect));
                }
                Ok(())
            }
        }
    }

    fn declaration(&mut self, at: u32, aspect: Aspect) -> Fixed {
        let ast = self.checker.ast;
        let Some(declaration) = ast.declaration_in_template(at) else { return Ok(()) };
        let Declaration::Typed { ty, dimensions, init } = declaration else { return Err(Dependent) };
        self.dimensions(dimensions);
        self.ask(init.filter(|_| ast.is_auto(ty) || aspect == Aspect::Value), aspect);
        if ast.is_auto(ty) { Ok(()) } else { self.ty(ty) }
    }

    /// The object of the method in hand, whose type is dependent if its class lies in a template.
    fn object(&self) -> Fixed {
        let scopes = &self.checker.scopes;
        let kinds = scopes.chain(scopes.current()).map(|scope| &scopes[scope].kind);
        let mut around_class = kinds.skip_while(|kind| !matches!(kind, ScopeKind::Class(_)));
        if around_class.any(|kind| matches!(kind, ScopeKind::Parameters(..))) { Err(Dependent) } else { Ok(()) }
    }

    fn is_parameter(&self, name: Symbol) -> bool {
        self.checker.scopes.is_parameter(self.checker.ast, name)
    }

    /// What a name meant where it stands, which may be before locals that hide that meaning now.
    fn binding(&mut self, name: ast::Name) -> Option<Binding> {
        let local = self.checker.scopes.local_before(name);
        local.or_else(|| self.checker.search().beyond_locals(name, Want::Anything))
    }

    fn is_constructor(&mut self, callee: ast::ExprId) -> bool {
        let ast = self.checker.ast;
        let name = match ast[callee].kind {
            ExprKind::Name(symbol) => ast::Name { symbol, span: ast[callee].span },
            ExprKind::Path(path) if ast[path].segments.len() == 1 => ast.last_segment(path).name,
            kind => return matches!(kind, ExprKind::Type(_)),
        };
        matches!(self.binding(name), Some(Binding { entity: Entity::Type(_) | Entity::Template(_), .. }))
    }
}
