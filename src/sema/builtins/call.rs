//! Matches a call against a row.

use smallvec::SmallVec;

use super::classes::Class;
use super::signature::{Components, Pattern, Shapes};
use super::{Builtin, Intrinsic, Role, Row};
use crate::diagnostic::{Code, Diagnostic};
use crate::options::LanguageVersion;
use crate::sema::checker::Checker;
use crate::sema::ranking::Component;
use crate::sema::template::TemplateArg;
use crate::sema::{ExprId, ExprKind, List, Object, ObjectKind, Program, Scalar, Shape, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::Modifiers;

pub(super) type Arguments = SmallVec<[ExprId; 8]>;

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The object of a method, with its type.
    pub object: Option<(ExprId, Object)>,
    pub explicit: &'a [TemplateArg],
    pub arguments: &'a [ExprId],
    pub span: Span,
}

impl Call<'_> {
    fn kind(&self) -> Option<ObjectKind> {
        self.object.map(|(_, object)| object.kind)
    }
}

/// What `T` stands for in one call.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl Checker<'_> {
    pub(in crate::sema) fn call_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        explicit: &[TemplateArg],
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        self.call_row(intrinsic.iter(), Call { object: None, explicit, arguments, span })
    }

    /// Calls the one of `rows`, which are not none, that takes this many arguments.
    pub(super) fn call_row(&mut self, rows: impl Iterator<Item = Builtin> + Clone, call: Call) -> ExprId {
        let fitting = rows.clone().find(|row| row.arity(call.kind()).contains(&call.arguments.len()));
        let Some(row) = fitting.or_else(|| rows.clone().next()) else { return self.invalid() };
        let is_function = |&&it: &&ExprId| matches!(self.program.ty(self.type_of(it)), Type::Function(_));
        if let Some(&function) = call.arguments.iter().find(is_function) {
            let message = format!("`{}` takes values, and this is a function", row.name);
            return self.fail(Code::InvalidExpression, self.span_of(function), message);
        }
        if let Some(&long) = call.arguments.iter().find(|&&argument| self.type_of(argument).is_long_vector())
            && !row.operation.takes_long_vectors()
        {
            let message = format!("`{}` takes no vector of more than 4 components", row.name);
            return self.fail(Code::NoOverload, self.span_of(long), message);
        }
        let mut matcher = Matcher { checker: self, call };
        let outcome = match matcher.special_call(row) {
            Some(outcome) => outcome,
            None if fitting.is_some() => matcher.typed_call(row),
            None => Err(wrong_count(row.name, rows.flat_map(|row| row.arity(call.kind())), call)),
        };
        outcome.unwrap_or_else(|diagnostic| {
            self.report(*diagnostic);
            self.invalid()
        })
    }
}

impl Program {
    /// A resource as one that is `globallycoherent`.
    pub(in crate::sema) fn coherent(&mut self, resource: ExprId, span: Span) -> ExprId {
        self.builtin_call(&super::intrinsics::COHERENT, &[resource], self[resource].ty, span)
    }

    pub(super) fn builtin_call(&mut self, builtin: Builtin, arguments: &[ExprId], ty: TypeId, span: Span) -> ExprId {
        let arguments = List::store(&mut self.expr_lists, arguments);
        self.add(ExprKind::Builtin { builtin, arguments }, ty, span)
    }

    pub(super) fn object_of(&self, expr: ExprId) -> Option<Object> {
        if let Type::Object(object) = self.ty(self[expr].ty) { Some(object) } else { None }
    }
}

/// The matching of one call.
pub(super) struct Matcher<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub call: Call<'c>,
}

impl Matcher<'_, '_> {
    pub(super) fn typed_call(&mut self, row: Builtin) -> Outcome {
        let templated = row.result == Pattern::Explicit || row.required.contains(&Pattern::Explicit);
        if !matches!((self.call.explicit, templated), ([], _) | ([TemplateArg::Type(..)], true)) {
            let wanted = if templated { "one type as its template argument" } else { "no template arguments" };
            return Err(mismatch(self.call.span, format!("`{}` takes {wanted}", row.name)));
        }
        if let [TemplateArg::Type(_, modifiers)] = *self.call.explicit {
            // A byte-address buffer is the method's object, and `-Zpr` does not reach a bare matrix there.
            let is_by_rows = self.call.object.is_none() && self.checker.dialect.row_major;
            if modifiers.contains(if is_by_rows { Modifiers::COLUMN_MAJOR } else { Modifiers::ROW_MAJOR }) {
                let message = format!("`{}` ignores the order of a matrix that is not a member of a struct", row.name);
                self.checker.report(Diagnostic::warning(Code::IgnoredAttribute, self.call.span, message));
            }
        }
        let binding = self.unify(row)?;
        let mut arguments: Arguments = self.call.object.iter().map(|&(object, _)| object).collect();
        for (pattern, &argument) in row.parameters(self.call.kind()).zip(self.call.arguments) {
            let ty = self.pattern_type(pattern, binding, Some(argument));
            if pattern == Pattern::Explicit {
                self.require_plain_data(row, ty, self.call.span)?;
            }
            let is_place = pattern.is_place();
            if is_place && !self.checker.require_writable(argument) {
                return Ok(self.checker.invalid());
            }
            let given = self.checker.type_of(argument);
            let fits = match pattern {
                Pattern::Struct | Pattern::Out(Pattern::Struct) => {
                    matches!(self.checker.program.ty(given), Type::Struct(_))
                }
                _ if is_place => self.checker.converts(ty, given),
                _ => self.checker.converts(given, ty),
            };
            if !fits {
                let wanted = if ty == given { "a struct".into() } else { format!("`{}`", self.checker.type_name(ty)) };
                return Err(self.wrong_argument(row, argument, &wanted));
            }
            let argument = if is_place { argument } else { self.checker.convert(argument, ty) };
            arguments.push(if pattern == Pattern::Image(Role::Offset) { self.spell_out(argument) } else { argument });
        }
        let result = self.pattern_type(row.result, binding, None);
        if row.result == Pattern::Explicit {
            self.require_plain_data(row, result, self.call.span)?;
        }
        self.finish_builtin(row, arguments, result, self.call.span)
    }

    /// A constant vector as a list of literals, which lowering knows for a constant; anything else as it is.
    fn spell_out(&mut self, vector: ExprId) -> ExprId {
        let (ty, span) = (self.checker.type_of(vector), self.checker.program[vector].span);
        let (Some(scalar), Some(values)) = (ty.component(), self.checker.evaluate(vector)) else { return vector };
        let literals: Arguments =
            values.iter().map(|&bits| self.checker.literal(TypeId::scalar(scalar), bits, span)).collect();
        let literals = self.checker.list(&literals);
        self.checker.add(ExprKind::Construct(literals), ty, span)
    }

    fn require_plain_data(&mut self, row: &Row, ty: TypeId, span: Span) -> Outcome<()> {
        let is_data = |this: &Self, leaf| match this.checker.program.ty(leaf) {
            Type::Object(object) => object.kind == ObjectKind::BufferPointer,
            Type::Spirv(id) => this.checker.program[id].layout.is_some(),
            other => !matches!(other, Type::Void | Type::String),
        };
        let is_plain = |this: &Self| {
            this.checker.program.is_numeric_aggregate(ty)
                || this.checker.program.leaves(ty).into_iter().all(|leaf| is_data(this, leaf))
        };
        if ty != TypeId::VOID && self.checker.complete(ty, span) && is_plain(self) {
            return Ok(());
        }
        Err(mismatch(span, format!("`{}` works on plain data, not on `{}`", row.name, self.checker.type_name(ty))))
    }

    /// Finds `T`: the arguments' common component, and the smallest of their shapes that is not a scalar.
    pub(super) fn unify(&mut self, row: &Row) -> Outcome<Binding> {
        let (mut common, mut shape, mut witness) = (None, Shape::Scalar, None);
        for (pattern, &argument) in row.parameters(self.call.kind()).zip(self.call.arguments) {
            let (gives_scalar, gives_shape) = match pattern {
                Pattern::Generic | Pattern::Destination => (true, true),
                Pattern::ShapedLike(_) => (false, true),
                Pattern::Sized(_) => (true, false),
                _ => continue,
            };
            let (component, its_shape) = self.numeric_argument(row, argument)?;
            if pattern == Pattern::Destination {
                return self.bind_destination(row, argument, component.scalar, its_shape);
            }
            if gives_scalar {
                common = Some(common.map_or(component, |common| component.meet(common)));
                witness = witness.or(Some(argument));
            }
            if gives_shape {
                let narrowed = narrow(shape, its_shape).and_then(|shape| row.domain.shapes.admit(shape));
                let wanted =
                    if shape == Shape::Scalar { row.domain.shapes.describe() } else { "the shape of the others" };
                shape = narrowed.ok_or_else(|| self.wrong_argument(row, argument, wanted))?;
            }
        }
        let (Some(Component { mut scalar, .. }), Some(witness)) = (common, witness) else {
            return Ok(Binding { scalar: Scalar::F32, shape });
        };
        // A result that is made of literals stays one, so that its context can still choose its type.
        if scalar.is_literal() && !matches!(row.result, Pattern::Generic | Pattern::Sized(_) | Pattern::Transposed) {
            scalar = self.literal_scalar(witness, scalar, row.domain.components);
        }
        let admitted = row.domain.components.admit(scalar);
        let scalar = admitted.ok_or_else(|| self.wrong_argument(row, witness, row.domain.components.describe()))?;
        Ok(Binding { scalar, shape })
    }

    /// The destination of an atomic operation is never converted, so it alone decides.
    fn bind_destination(&self, row: &Row, place: ExprId, scalar: Scalar, shape: Shape) -> Outcome<Binding> {
        let exchanges_float = row.domain.components == Components::Numeric && scalar == Scalar::F32;
        if shape.components() == 1 && (exchanges_float || Components::OnlyWideInteger.admit(scalar).is_some()) {
            return Ok(Binding { scalar, shape: Shape::Scalar });
        }
        Err(self.wrong_argument(row, place, Components::OnlyWideInteger.describe()))
    }

    /// The type of a literal whose bits matter: `uint` or, if it is negative, `int`; 64 bits wide if it needs to be.
    fn literal_scalar(&mut self, argument: ExprId, scalar: Scalar, components: Components) -> Scalar {
        let folded = self.checker.fold(argument);
        match (components, scalar, self.checker.program.literal(folded).map(|bits| bits as i64)) {
            (Components::Only16Bits, Scalar::LiteralInt, _) => Scalar::U16,
            (Components::Only16Bits, ..) => Scalar::F16,
            (_, Scalar::LiteralInt, Some(value)) if u32::try_from(value).is_ok() => Scalar::U32,
            (Components::Only32Bits, ..) => scalar.concrete(),
            (_, Scalar::LiteralInt, Some(value)) if value > 0 => Scalar::U64,
            (_, Scalar::LiteralInt, Some(value)) if i32::try_from(value).is_err() => Scalar::I64,
            _ => scalar.concrete(),
        }
    }

    pub(super) fn numeric_argument(&self, row: &Row, argument: ExprId) -> Outcome<(Component, Shape)> {
        let ty = match self.checker.program.ty(self.checker.type_of(argument)) {
            Type::ResultId(inner) => inner,
            _ => self.checker.type_of(argument),
        };
        self.checker.program.numbers_of(ty).ok_or_else(|| self.wrong_argument(row, argument, Shapes::Any.describe()))
    }

    /// The type of a parameter, or without an argument, of the result.
    pub(super) fn pattern_type(&mut self, pattern: Pattern, t: Binding, argument: Option<ExprId>) -> TypeId {
        let element = self.call.object.map_or(TypeId::VOID, |(_, object)| object.element);
        let given = argument.map_or(TypeId::UINT, |argument| self.checker.type_of(argument));
        match (pattern, t.shape) {
            (Pattern::Transposed, Shape::Matrix(rows, columns)) => {
                TypeId::shaped(t.scalar, Shape::Matrix(columns, rows))
            }
            (Pattern::Generic | Pattern::Destination | Pattern::Transposed, _) => TypeId::shaped(t.scalar, t.shape),
            (Pattern::ShapedLike(scalar), _) => TypeId::shaped(scalar, t.shape),
            (Pattern::Sized(shape), _) => TypeId::shaped(t.scalar, shape),
            (Pattern::Exactly(ty), _) => ty,
            (Pattern::Half2, _) => {
                TypeId::vector(if self.checker.dialect.enable_16bit_types { Scalar::F16 } else { Scalar::Half }, 2)
            }
            (Pattern::Out(&inner), _) => self.pattern_type(inner, t, argument),
            (Pattern::Element, _) => element,
            (Pattern::Gathered, _) => {
                TypeId::vector(self.checker.program.underlying(element).component().unwrap_or(t.scalar), 4)
            }
            (Pattern::Explicit, _) => match self.call.explicit {
                [TemplateArg::Type(ty, _)] => *ty,
                _ if self.checker.dialect.language < LanguageVersion::V2018 && self.call.object.is_some() => {
                    TypeId::UINT
                }
                _ => given.concrete(),
            },
            (Pattern::Struct, _) => given,
            (Pattern::RayDesc, _) => self.checker.builtin_type(Class::RayDesc, &[], self.call.span),
            (Pattern::Object(ObjectKind::RayQuery), _)
                if argument
                    .and_then(|it| self.checker.program.object_of(it))
                    .is_some_and(|it| it.kind == ObjectKind::RayQuery) =>
            {
                given
            }
            (Pattern::Object(kind), _) => self.checker.program.plain_object(kind),
            (Pattern::Records(class), _) => match self.call.object {
                Some((_, output)) => {
                    self.checker.intern(Type::Object(Object { kind: ObjectKind::Node(class), ..output }))
                }
                None => TypeId::ERROR,
            },
            (Pattern::Image(role), _) => self.role_type(role, self.call.kind(), given),
        }
    }

    fn role_type(&mut self, role: Role, object: Option<ObjectKind>, given: TypeId) -> TypeId {
        let shape = object.and_then(ObjectKind::image).map(|(shape, _)| shape);
        let (axes, coordinates) = shape.map_or((1, 1), |shape| (shape.axes(), shape.coordinates()));
        let sized = |scalar, count| TypeId::shaped(scalar, Shape::of(count));
        match role {
            Role::Sampler => self.checker.program.plain_object(ObjectKind::Sampler { comparison: false }),
            Role::ComparisonSampler => self.checker.program.plain_object(ObjectKind::Sampler { comparison: true }),
            Role::AnySampler => {
                let comparer = self.checker.program.plain_object(ObjectKind::Sampler { comparison: true });
                self.checker.program.plain_object(ObjectKind::Sampler { comparison: given == comparer })
            }
            Role::Coordinate => sized(Scalar::F32, coordinates),
            Role::Direction | Role::Gradient => sized(Scalar::F32, axes),
            Role::Location => sized(Scalar::I32, coordinates + u8::from(object.is_some_and(ObjectKind::has_levels))),
            Role::Offset => sized(Scalar::I32, axes),
            Role::SampleIndex => TypeId::INT,
            Role::Reference | Role::Bias | Role::Level | Role::Clamp => TypeId::FLOAT,
            Role::Status => TypeId::UINT,
        }
    }

    pub(super) fn wrong_argument(&self, row: &Row, argument: ExprId, wanted: &str) -> Box<Diagnostic> {
        let position = self.call.arguments.iter().position(|&other| other == argument).unwrap_or(0) + 1;
        let given = self.checker.type_name(self.checker.type_of(argument));
        let message = format!("`{}` takes {wanted} as argument {position}, not `{given}`", row.name);
        mismatch(self.checker.program[argument].span, message)
    }
}

pub(super) type Outcome<T = ExprId> = Result<T, Box<Diagnostic>>;

pub(super) fn mismatch(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::NoOverload, span, message))
}

pub(super) fn wrong_count(name: &str, counts: impl Iterator<Item = usize>, call: Call) -> Box<Diagnostic> {
    let mut counts: Vec<_> = counts.map(|count| count.to_string()).collect();
    counts.dedup();
    let last = counts.pop().unwrap_or_default();
    let plural = if last == "1" && counts.is_empty() { "" } else { "s" };
    let list = if counts.is_empty() { last } else { format!("{} or {last}", counts.join(", ")) };
    mismatch(call.span, format!("`{name}` takes {list} argument{plural}, not {}", call.arguments.len()))
}

/// The shape that two arguments share. Unlike an operator, an intrinsic does not widen a `float1`.
fn narrow(a: Shape, b: Shape) -> Option<Shape> {
    match (a, b) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
        (Shape::Vector(_) | Shape::LongVector(_), Shape::Vector(_) | Shape::LongVector(_)) => {
            Some(if a.components() <= b.components() { a } else { b })
        }
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Some(Shape::Matrix(a.min(c), b.min(d))),
        _ => None,
    }
}

impl Row {
    /// Whether `T` can have this component.
    pub(in crate::sema) fn takes(&self, scalar: Scalar) -> bool {
        self.domain.components.admit(scalar) == Some(scalar)
    }
}

impl Shapes {
    fn admit(self, shape: Shape) -> Option<Shape> {
        match (self, shape) {
            (Self::Any, _) | (_, Shape::Scalar) | (Self::Vector, Shape::Vector(_) | Shape::LongVector(_)) => {
                Some(shape)
            }
            (Self::Scalar, Shape::Vector(_)) => Some(Shape::Scalar),
            (Self::Square, Shape::Matrix(rows, columns)) => Some(Shape::Matrix(rows.min(columns), rows.min(columns))),
            _ => None,
        }
    }

    fn describe(self) -> &'static str {
        ["a scalar, vector or matrix", "a scalar or vector", "a scalar", "a square matrix"][self as usize]
    }
}

impl Components {
    /// The component that arguments of `scalar` convert to.
    pub(super) fn admit(self, scalar: Scalar) -> Option<Scalar> {
        let exact_integer = scalar.is_integer() && !scalar.is_relaxed();
        let (fits, otherwise) = match self {
            Self::Any => (true, None),
            Self::Numeric => (scalar != Scalar::Bool, Some(Scalar::F32)),
            Self::Float => (scalar.is_float(), Some(Scalar::F32)),
            Self::Single => (scalar.is_float() && scalar != Scalar::F64, Some(Scalar::F32)),
            Self::Integer => (exact_integer, Some(Scalar::I32)),
            Self::Packable => (exact_integer && scalar.bits() <= 32, Some(Scalar::I32)),
            Self::Word => (exact_integer && scalar.bits() == 32, Some(Scalar::I32)),
            Self::DoubleWord => {
                let is_unsigned = scalar.class() == crate::sema::ScalarClass::Unsigned;
                (exact_integer && scalar.bits() == 64, Some(if is_unsigned { Scalar::U64 } else { Scalar::I64 }))
            }
            Self::Only16Bits => (scalar.bits() == 16, None),
            Self::Only32Bits => (scalar.bits() == 32 && scalar != Scalar::Bool, None),
            Self::OnlyDouble => (scalar == Scalar::F64, scalar.is_literal().then_some(Scalar::F64)),
            Self::OnlyWideInteger => (exact_integer && scalar.bits() >= 32, None),
        };
        if fits { Some(scalar) } else { otherwise }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Only16Bits => "16-bit components",
            Self::Only32Bits => "32-bit components",
            Self::OnlyDouble => "`double` components",
            _ => "a 32-bit or 64-bit integer",
        }
    }
}
