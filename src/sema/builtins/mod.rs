//! The names that HLSL declares for every program: classes, constants, intrinsics and methods.
//!
//! The checker itself knows scalar, vector and matrix names, `string`, `void`, and the inline SPIR-V types
//! (`vk::SpirvType`, `SpirvOpaqueType`, `integral_constant`, `Literal`, `ext_type`, `ext_result_id`). For the rest it calls:
//!
//! ```text
//! pub(super) enum Name { Class(Class), Value(Value), Function(Intrinsic) }    // all Copy + Debug; Class also Eq + Hash
//! pub(super) fn lookup(name: &str, in_vk: bool) -> Option<Name>               // after the user's scopes miss; cached
//! pub(super) fn class_of(object: Object) -> Class                             // for deduction of `Texture2D<T>`
//! impl Class { pub(super) fn name(self) -> &'static str }                     // for messages
//!
//! impl Checker<'_> {
//!     // `Texture2D<float4>`, or with no arguments `Texture2D`, `SamplerState`, `RayDesc`, `RAY_FLAG`.
//!     pub(super) fn builtin_type(&mut self, class: Class, arguments: &[TemplateArg], span: Span) -> TypeId
//!     pub(super) fn builtin_value(&mut self, value: Value, span: Span) -> ExprId
//!     // Reports a mismatch with `self.error`, which is silent while the checker only probes.
//!     pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, explicit: &[TemplateArg], arguments: &[ExprId], span: Span) -> ExprId
//!     // The next three get an expression of `Type::Object`. Members of `ConstantBuffer<T>` never come here.
//!     pub(super) fn call_object_method(&mut self, object: ExprId, name: ast::Name, explicit: &[TemplateArg], arguments: &[ExprId], span: Span) -> ExprId
//!     pub(super) fn object_member(&mut self, object: ExprId, name: ast::Name, span: Span) -> ExprId    // `mips`, `sample`, `Length`
//!     pub(super) fn index_object(&mut self, object: ExprId, index: ExprId, span: Span) -> ExprId
//! }
//! ```
//!
//! No argument has the error type. `TemplateArg` is `Type(TypeId, Modifiers) | Value(TypeId, u64) | Template(..)`.
//! The checker offers `program`, `options`, `interner`, and:
//!
//! ```text
//! error(code, span, message)    fail(code, span, message) -> ExprId    report(Diagnostic)    invalid() -> ExprId
//! add(kind, ty, span) -> ExprId    literal(ty, bits, span) -> ExprId    list(&[ExprId]) -> List<ExprId>
//! type_of(expr) -> TypeId    intern(Type) -> TypeId    type_name(ty) -> String    name(symbol) -> &str
//! converts(from, to) -> bool    convert(expr, to) -> ExprId    cast(expr, to, span) -> ExprId    concrete(expr) -> ExprId
//! conversion_cost(from, to) -> Option<u64>    common_scalar(a, b) -> Scalar    common_shape(a, b) -> Option<Shape>  (free functions in `ranking`)
//! fold(expr) -> ExprId (a `Literal` if it is a scalar constant)    evaluate(expr) -> Option<Scalars>    constant_integer(expr) -> Option<i64> (reports)
//! is_place(expr) -> bool    require_writable(expr) -> bool (reports)    complete(ty, span) -> bool    size_of(ty) -> Option<u64>
//! leaves(ty) -> Vec<TypeId>    is_numeric_aggregate(ty) -> bool    builtin_struct(name, &[(field, ty)]) -> TypeId (one per name)
//! ```

/// An intrinsic or a method, as lowering sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Builtin;
