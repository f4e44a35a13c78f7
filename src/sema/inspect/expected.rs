//! The types that would fit where the cursor is.

use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::scope::Entity;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Condition, ExprKind as Syntax, Node};
use smallvec::{SmallVec, smallvec};

pub(super) type Expected = SmallVec<[TypeId; 2]>;

impl Checker<'_> {
    /// What the code around the name at `cursor` asks of it. The checker must stand there.
    pub(super) fn expected_at(&mut self, cursor: Span) -> Expected {
        let is_it = |it: &ast::Expr| {
            it.span.last() == cursor && matches!(it.kind, Syntax::Name(_) | Syntax::Member { .. } | Syntax::Path(_))
        };
        let own = ast::Expr::pool(self.ast).iter().rposition(is_it).map(ast::ExprId::from_index);
        let mut types = own.map(|own| self.unevaluated(|this| this.expected_of(own))).unwrap_or_default();
        types.retain(|ty| !ty.is_error() && *ty != TypeId::VOID);
        types.into_iter().map(TypeId::concrete).collect()
    }

    fn expected_of(&mut self, own: ast::ExprId) -> Expected {
        let ast = self.ast;
        for (parent, expr) in (0..).map(ast::ExprId::from_index).zip(ast::Expr::pool(ast)) {
            return match expr.kind {
                Syntax::Paren(it) | Syntax::Call { callee: it, .. } if it == own => self.expected_of(parent),
                Syntax::Unary { op: ast::UnaryOp::Not, operand: it } | Syntax::Conditional { condition: it, .. }
                    if it == own =>
                {
                    smallvec![TypeId::BOOL]
                }
                Syntax::Unary { operand, .. } if operand == own => self.expected_of(parent),
                Syntax::Conditional { then, otherwise, .. } if [then, otherwise].contains(&own) => {
                    self.expected_of(parent)
                }
                Syntax::Binary { op: ast::BinaryOp::And | ast::BinaryOp::Or, left, right }
                    if [left, right].contains(&own) =>
                {
                    smallvec![TypeId::BOOL]
                }
                Syntax::Binary { left, .. } if left == own => self.expected_of(parent),
                Syntax::Assign { target: other, value: it, .. } | Syntax::Binary { left: other, right: it, .. }
                    if it == own =>
                {
                    smallvec![self.type_of_written(other)]
                }
                Syntax::Index { base, index } if index == Some(own) => match self.type_of_written(base) {
                    ty if let Type::Object(object) = self.program.ty(ty)
                        && let Some((shape, _)) = object.kind.image() =>
                    {
                        let shape = Shape::of(shape.coordinates());
                        [Scalar::U32, Scalar::I32].map(|scalar| TypeId::shaped(scalar, shape)).into()
                    }
                    _ => smallvec![TypeId::UINT, TypeId::INT],
                },
                Syntax::Call { callee, args } if let Some(index) = ast[args].iter().position(|&it| it == own) => {
                    self.expected_argument(callee, &ast[args], index)
                }
                _ => continue,
            };
        }
        self.expected_by_statement(own).into_iter().collect()
    }

    fn expected_by_statement(&mut self, own: ast::ExprId) -> Option<TypeId> {
        let ast = self.ast;
        for statement in ast::Stmt::pool(ast) {
            match statement.kind {
                ast::StmtKind::Return(Some(it)) if it == own => {
                    return Some(self.program[self.context.function?].declared.ty);
                }
                ast::StmtKind::If { condition: Condition::Expr(it), .. }
                | ast::StmtKind::While { condition: Condition::Expr(it), .. }
                | ast::StmtKind::DoWhile { condition: it, .. }
                    if it == own =>
                {
                    return Some(TypeId::BOOL);
                }
                ast::StmtKind::Switch { selector: Condition::Expr(selector), body }
                    if let ast::StmtKind::Block(list) = ast[body].kind
                        && ast[list].iter().any(|&it| matches!(ast[it].kind, ast::StmtKind::Case(it) if it == own)) =>
                {
                    return Some(self.type_of_written(selector));
                }
                _ => {}
            }
        }
        let declared = ast::Decl::pool(ast).iter().find_map(|declaration| match declaration.kind {
            ast::DeclKind::Variables { ty, declarators } if ast[declarators].iter().any(|it| it.init == Some(own)) => {
                Some(ty)
            }
            _ => None,
        });
        let is_named = |&ty: &ast::TypeId| matches!(ast[ty].kind, ast::TypeKind::Name(_) | ast::TypeKind::Path(_));
        Some(self.resolve_type(declared.filter(is_named)?).ty)
    }

    fn expected_argument(&mut self, callee: ast::ExprId, arguments: &[ast::ExprId], index: usize) -> Expected {
        let name = |symbol| ast::Name { symbol, span: self.ast[callee].span.last() };
        let forms = match self.ast[callee].kind {
            Syntax::Member { base, name: symbol } => {
                let (name, object) = (name(symbol), self.expr(base));
                let object = self.program.contents(object);
                if let Type::Object(_) = self.program.ty(self.type_of(object)) {
                    let name = self.name(symbol).to_owned();
                    self.method_forms(object, &name)
                } else {
                    let entity = self.resolve_member(object, ast::Segment { name, args: None }).entity;
                    return self.parameter_types(entity, index);
                }
            }
            _ => match self.resolve_expr_name(callee).map_or(Entity::Error, |named| named.entity) {
                Entity::Intrinsic(rows) => self.intrinsic_forms(rows),
                entity => return self.parameter_types(entity, index),
            },
        };
        // A generic parameter most likely has the type of the first argument.
        let first = (index > 0).then(|| self.type_of_written(arguments[0]));
        forms.iter().filter_map(|form| form.parameters.get(index)?.ty.or(first)).collect()
    }

    fn parameter_types(&mut self, callee: Entity, index: usize) -> Expected {
        let Entity::Functions(set) = callee else { return Expected::new() };
        let overloads = self.overloads[set].to_vec();
        let parameter = |overload| {
            let Overload::Function(function) = overload else { return None };
            self.signature(function);
            Some(self.program[*self.program[self.program[function].parameters].get(index)?].declared.ty)
        };
        overloads.into_iter().filter_map(parameter).collect()
    }

    fn type_of_written(&mut self, written: ast::ExprId) -> TypeId {
        let checked = self.expr(written);
        self.type_of(checked)
    }
}
