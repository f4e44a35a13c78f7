//! The syntax tree of one translation unit.
//!
//! Nodes are `Copy` and live in pools: `ast[id]` is a node and `ast[list]` a slice. The tree knows no types. Built-in
//! type names (`void`, `float3`, `vector`, `Texture2D`, `auto`) are ordinary names, and whether a name in a template
//! argument, a `sizeof` or a callee is a type or a value is for semantic analysis to say. An `Error` node, or a name
//! that is [`Symbol::EMPTY`] where one is required, has been reported already.
//!
//! The parser bounds the tree's depth by [`NESTING_DEPTH`](crate::limits::NESTING_DEPTH), except along the left operands
//! of [`ExprKind::Binary`] and the `else` branches of [`StmtKind::If`], which may be as long as the input.

pub(crate) use crate::arena::List;
use crate::arena::{Id, ids};
use crate::source::{Span, Symbol};

ids! {
    pub(crate) ExprId => Expr;
    pub(crate) TypeId => Type;
    pub(crate) PathId => Path;
    pub(crate) SegmentId => Segment;
    pub(crate) StmtId => Stmt;
    pub(crate) DeclId => Decl;
    pub(crate) DeclaratorId => Declarator;
    pub(crate) FunctionId => Function;
    pub(crate) ParamId => Param;
    pub(crate) RecordId => Record;
    pub(crate) EnumId => Enum;
    pub(crate) BufferId => Buffer;
    pub(crate) TemplateHeaderId => TemplateHeader;
}

/// A type of node that an [`Ast`] has a pool for.
pub(crate) trait Node: Sized {
    fn pool(ast: &Ast) -> &Vec<Self>;
    fn pool_mut(ast: &mut Ast) -> &mut Vec<Self>;
}

macro_rules! pools {
    ($($field:ident: $node:ty,)*) => {
        /// All the nodes of a translation unit.
        #[derive(Default)]
        pub(crate) struct Ast {
            /// The declarations at file scope.
            pub root: List<DeclId>,
            $($field: Vec<$node>,)*
        }
        impl Ast {
            /// Gives the room that is left in the pools to later stages.
            pub(super) fn shrink_to_fit(&mut self) {
                $(self.$field.shrink_to_fit();)*
            }
        }
        $(impl Node for $node {
            #[inline]
            fn pool(ast: &Ast) -> &Vec<Self> { &ast.$field }
            #[inline]
            fn pool_mut(ast: &mut Ast) -> &mut Vec<Self> { &mut ast.$field }
        })*
    };
}

pools! {
    exprs: Expr, expr_lists: ExprId, types: Type, bases: Base, paths: Path, segments: Segment, names: Name,
    stmts: Stmt, stmt_lists: StmtId, decls: Decl, decl_lists: DeclId, declarators: Declarator, dimensions: Dimension,
    functions: Function, params: Param, records: Record, enums: Enum, enumerators: Enumerator, buffers: Buffer,
    headers: TemplateHeader, template_params: TemplateParam, attributes: Attribute, annotations: Annotation,
}

impl Ast {
    /// How many nodes of type `T` there are.
    pub fn count<T: Node>(&self) -> usize {
        T::pool(self).len()
    }

    /// An empty tree whose largest pools fit a typical text of this many tokens.
    pub(super) fn with_room_for(tokens: usize) -> Self {
        Ast {
            exprs: Vec::with_capacity(tokens / 2),
            stmts: Vec::with_capacity(tokens / 12),
            types: Vec::with_capacity(tokens / 10),
            decls: Vec::with_capacity(tokens / 16),
            declarators: Vec::with_capacity(tokens / 24),
            ..Ast::default()
        }
    }

    /// The names that a member of a struct adds to it.
    pub fn declared_names(&self, member: DeclId) -> Vec<Name> {
        let tag = |kind| match kind {
            TypeKind::Record(record) => vec![self[record].name.name],
            TypeKind::Enum(id) => {
                let enumerators = self[id].enumerators.filter(|_| !self[id].scoped).unwrap_or_default();
                self[enumerators].iter().map(|it| it.name).chain([self[id].name.name]).collect()
            }
            _ => Vec::new(),
        };
        match self[member].kind {
            DeclKind::Variables { ty, declarators } | DeclKind::Typedef { ty, declarators } => {
                self[declarators].iter().map(|it| it.name.name).chain(tag(self[ty].kind)).collect()
            }
            DeclKind::Record(record) => tag(TypeKind::Record(record)),
            DeclKind::Enum(id) => tag(TypeKind::Enum(id)),
            DeclKind::Function(function) => vec![self[function].name.name],
            DeclKind::Alias { name, .. } => vec![name],
            DeclKind::Using(path) => self[self[path].segments].last().map(|it| it.name).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a type is written as `auto`.
    pub fn is_auto(&self, ty: TypeId) -> bool {
        matches!(self[ty].kind, TypeKind::Name(super::words::AUTO))
    }

    /// Whether a function's result has the type of what its body returns.
    pub fn deduces_result(&self, function: &Function) -> bool {
        self.is_auto(function.return_type) && function.trailing_type.is_none() && !function.is_conversion
    }

    pub fn without_parentheses(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self[expr].kind {
            expr = inner;
        }
        expr
    }

    pub fn is_constexpr(&self, function: &Function) -> bool {
        self[function.return_type].modifiers.contains(Modifiers::CONSTEXPR)
    }

    /// Whether the check of a call may depend on the function's body.
    pub fn shows_body(&self, function: &Function) -> bool {
        self.is_constexpr(function) || self.deduces_result(function)
    }

    pub(super) fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    pub(super) fn stmts(&self) -> &[Stmt] {
        &self.stmts
    }
}

impl<I: Id<Item: Node>> std::ops::Index<I> for Ast {
    type Output = I::Item;
    #[inline]
    fn index(&self, id: I) -> &I::Item {
        &I::Item::pool(self)[id.to_index()]
    }
}

impl<T: Node> std::ops::Index<List<T>> for Ast {
    type Output = [T];
    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::pool(self)[list.range()]
    }
}

// Names.

/// An identifier. An operator function's name is one too: `operator+`, `operator[]`, `operator()`, with no spaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// `name` or `name<args>`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub name: Name,
    /// `Some` of an empty list for `name<>`. An argument that only a type can be (`const T`, `unsigned int`,
    /// `typename A::b`, `decltype(x)`) is an [`ExprKind::Type`]. Others parse as expressions: `float` is an
    /// [`ExprKind::Name`], `A<int>::b` an [`ExprKind::Path`], and `float[4]` and `T[]` are [`ExprKind::Index`].
    pub args: Option<List<ExprId>>,
}

/// A name with qualifiers or template arguments: `a::b<c>::d`. It has at least one segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    pub root: PathRoot,
    pub segments: List<Segment>,
    pub span: Span,
}

/// Where a path's first segment is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathRoot {
    /// `a::b`
    Relative,
    /// `::a::b`
    Global,
    /// `decltype(e)::a`
    Decltype(ExprId),
}

/// The name that a declaration declares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DeclName {
    /// The last identifier; [`Symbol::EMPTY`] for an anonymous struct or enum, or an unnamed bit-field.
    pub name: Name,
    /// The whole name, last segment included, if it is qualified (`S<T>::f`) or a specialization (`f<int>`).
    pub path: Option<PathId>,
}

// Types.

/// A type as written, with all the modifiers before and after it, those of the declaration (`static`, `out`) included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeKind {
    Error,
    /// One identifier. A bare `unsigned` or `signed` is `int` with that modifier.
    Name(Symbol),
    /// Any other name; a leading `typename` is dropped.
    Path(PathId),
    Decltype(ExprId),
    /// `struct S { ... }`, or with no body `struct S`, which names `S` or else declares it.
    Record(RecordId),
    /// `enum E { ... }`, or with no body `enum E`.
    Enum(EnumId),
    /// `T[2][3]` in a cast, an alias or a template argument, outermost dimension first. Modifiers are on the element.
    Array(TypeId, List<Dimension>),
}

/// `[size]` or `[]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimension {
    pub size: Option<ExprId>,
    pub span: Span,
}

bitflags::bitflags! {
    /// The keywords that may accompany a type. `inout` is `IN | OUT`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Modifiers: u64 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const SHARED = 1 << 5;
        const VOLATILE = 1 << 6;
        const PRECISE = 1 << 7;
        const INLINE = 1 << 8;
        const EXPORT = 1 << 9;
        const CONSTEXPR = 1 << 10;
        const IN = 1 << 11;
        const OUT = 1 << 12;
        const ROW_MAJOR = 1 << 13;
        const COLUMN_MAJOR = 1 << 14;
        const SNORM = 1 << 15;
        const UNORM = 1 << 16;
        const UNSIGNED = 1 << 17;
        const SIGNED = 1 << 18;
        const GLOBALLYCOHERENT = 1 << 19;
        const REORDERCOHERENT = 1 << 20;
        const LINEAR = 1 << 21;
        const CENTROID = 1 << 22;
        const NOINTERPOLATION = 1 << 23;
        const NOPERSPECTIVE = 1 << 24;
        const SAMPLE = 1 << 25;
        const CENTER = 1 << 26;
        const POINT = 1 << 27;
        const LINE = 1 << 28;
        const TRIANGLE = 1 << 29;
        const LINEADJ = 1 << 30;
        const TRIANGLEADJ = 1 << 31;
        const VERTICES = 1 << 32;
        const INDICES = 1 << 33;
        const PRIMITIVES = 1 << 34;
        const PAYLOAD = 1 << 35;
        /// No keyword: analysis marks a built-in class that is named without template arguments.
        const BARE = 1 << 36;
    }
}

// Expressions.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    Error,
    Bool(bool),
    Int {
        value: u64,
        suffix: IntSuffix,
        radix: u8,
    },
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Char(u32),
    /// Adjacent strings joined, with escapes decoded.
    Str(Symbol),
    This,
    /// One identifier.
    Name(Symbol),
    /// Any other name.
    Path(PathId),
    /// What can only be a type: a template argument, the operand of `sizeof`, or the callee of `unsigned int(x)`.
    Type(TypeId),
    Paren(ExprId),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    Comma {
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// A call or, if the callee names a type, a constructor.
    Call {
        callee: ExprId,
        args: List<ExprId>,
    },
    /// `base[index]`. The index is missing only in `T[]`, which is an error unless it is read as a type.
    Index {
        base: ExprId,
        index: Option<ExprId>,
    },
    /// `base.name`: a field, a swizzle or a method. The name is the expression's last token.
    Member {
        base: ExprId,
        name: Symbol,
    },
    /// `base.name<args>` or `base.Base::name`.
    MemberPath {
        base: ExprId,
        path: PathId,
    },
    /// `(ty)operand` or `static_cast<ty>(operand)`. The parser guesses that `ty` is a type, so check it.
    Cast {
        ty: TypeId,
        operand: ExprId,
    },
    /// `sizeof x` or `sizeof(x)`, without the parentheses. The operand is read as a template argument is.
    Sizeof(ExprId),
    /// `{ a, b }`, as an initializer or inside another list.
    InitList(List<ExprId>),
    /// `pattern...`, in a list of arguments or of initializers.
    Expansion(Repeated),
    /// `(left op ... op right)`, where one side may be missing. Each side is an [`ExprKind::Expansion`].
    Fold {
        op: FoldOp,
        left: Option<ExprId>,
        right: Option<ExprId>,
    },
    /// `sizeof...(name)`. The name is the last token but one.
    PackLength(Symbol),
    /// A `...` that is a part of none of these.
    Ellipsis,
}

/// An expression that stands for one copy for each element of the packs in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Repeated {
    pub pattern: ExprId,
    pub packs: PackNames,
}

/// The names in a pattern that may be packs: those that are neither qualified nor expanded within it.
pub(crate) type PackNames = List<Name>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FoldOp {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntSuffix {
    None,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatSuffix {
    None,
    /// `h`
    Half,
    /// `f`
    Float,
    /// `l`
    Double,
    /// `f16`, `f32` or `f64`
    Sized(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    Plus,
    Neg,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    /// The operator as written; `operator` before it names its overload.
    pub fn spelling(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Neg => "-",
            UnaryOp::Not => "!",
            UnaryOp::BitNot => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }
}

macro_rules! binary_ops {
    ($($name:ident $spelling:literal $precedence:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum BinaryOp { $($name,)* }

        impl BinaryOp {
            /// The operator as written; `operator` before it names its overload.
            pub fn spelling(self) -> &'static str {
                match self { $(BinaryOp::$name => $spelling,)* }
            }

            /// Higher binds tighter.
            pub fn precedence(self) -> u8 {
                match self { $(BinaryOp::$name => $precedence,)* }
            }
        }
    };
}

binary_ops! {
    Mul "*" 10, Div "/" 10, Rem "%" 10, Add "+" 9, Sub "-" 9, Shl "<<" 8, Shr ">>" 8,
    Lt "<" 7, Gt ">" 7, Le "<=" 7, Ge ">=" 7, Eq "==" 6, Ne "!=" 6,
    BitAnd "&" 5, BitXor "^" 4, BitOr "|" 3, And "&&" 2, Or "||" 1,
}

// Statements.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    /// `[unroll]`, `[branch]` and the like. Those of a declaration are on the [`Decl`].
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StmtKind {
    Error,
    Empty,
    Expr(ExprId),
    Decl(DeclId),
    Block(List<StmtId>),
    If {
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
        /// `if constexpr`
        is_constexpr: bool,
    },
    /// `init` is an `Empty`, `Expr` or `Decl` statement.
    For {
        init: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// The body is normally a block, in which labels are statements of their own.
    Switch {
        selector: Condition,
        body: StmtId,
    },
    /// `case value:` alone; what it labels is the next statement of the block.
    Case(ExprId),
    /// `default:` alone.
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

/// What `if`, `while`, `for` and `switch` test.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Expr(ExprId),
    /// `T name = value`: a [`DeclKind::Variables`] with one declarator.
    Decl(DeclId),
}

// Declarations.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Decl {
    pub kind: DeclKind,
    /// The `template<...>` headers, outermost first. `template<>` has no parameters.
    pub templates: List<TemplateHeader>,
    /// The attributes before the declaration, and those after a function's parameters or an alias's name.
    pub attributes: List<Attribute>,
    /// The `#pragma pack_matrix` in force, if any.
    pub pack_matrix: Option<MatrixOrder>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MatrixOrder {
    RowMajor,
    ColumnMajor,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DeclKind {
    Error,
    /// A lone `;`, an access specifier (HLSL enforces none) or skipped effect syntax.
    Empty,
    /// Variables or fields. `ty` may define a struct or an enum: `struct S { ... } a, b;`.
    Variables {
        ty: TypeId,
        declarators: List<Declarator>,
    },
    /// `struct S { ... };` or `struct S;` with no declarator.
    Record(RecordId),
    /// `enum E { ... };` with no declarator.
    Enum(EnumId),
    Function(FunctionId),
    /// `ty` may define a struct or an enum.
    Typedef {
        ty: TypeId,
        declarators: List<Declarator>,
    },
    /// `using name = ty;`
    Alias {
        name: Name,
        ty: TypeId,
    },
    /// `using a::b;`
    Using(PathId),
    /// `using namespace a::b;`
    UsingNamespace(PathId),
    /// `namespace a::b { ... }` arrives as one namespace inside another. An anonymous one has no name.
    Namespace {
        name: Option<Name>,
        inline: bool,
        members: List<DeclId>,
    },
    /// `namespace name = target;`
    NamespaceAlias {
        name: Name,
        target: PathId,
    },
    Buffer(BufferId),
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
    /// `template struct S<int>;` or `template void f<int>(int);`. Instances are made on use, so it asks for nothing.
    Instantiation,
}

/// One name of a variable, field or typedef declaration: `name[2] : SEMANTIC = init`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Declarator {
    pub name: DeclName,
    /// Outermost first.
    pub dimensions: List<Dimension>,
    pub annotations: List<Annotation>,
    /// Attributes after the name, which add to the declaration's.
    pub attributes: List<Attribute>,
    pub init: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Function {
    /// Its modifiers are also the function's: `static`, `inline`, `export`, `precise`.
    pub return_type: TypeId,
    /// `auto f() -> T`
    pub trailing_type: Option<TypeId>,
    pub name: DeclName,
    /// Empty for `(void)`.
    pub params: List<Param>,
    /// `float f()[2]`: dimensions of the return type.
    pub return_dimensions: List<Dimension>,
    /// `const` after the parameters.
    pub is_const: bool,
    /// `operator T()`: the return type is `T`, and the name is `operator`.
    pub is_conversion: bool,
    /// The return value's semantic.
    pub annotations: List<Annotation>,
    /// A [`StmtKind::Block`]; `None` for a prototype.
    pub body: Option<StmtId>,
    /// Whether the statements of the body have been left out, as they need no check and are not expected to run.
    pub is_hollow: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub attributes: List<Attribute>,
    pub ty: TypeId,
    pub name: Option<Name>,
    pub dimensions: List<Dimension>,
    pub annotations: List<Annotation>,
    pub default: Option<ExprId>,
    /// `T... name`
    pub packs: Option<PackNames>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub keyword: RecordKeyword,
    pub name: DeclName,
    /// Attributes between the keyword and the name, such as `[raypayload]`.
    pub attributes: List<Attribute>,
    pub bases: List<Base>,
    /// `None` when there is no body.
    pub members: Option<List<DeclId>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Base {
    pub ty: TypeId,
    /// The unqualified names in it, which tell whether it depends on a template's parameters.
    pub names: List<Name>,
    /// `T...`
    pub packs: Option<PackNames>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordKeyword {
    Struct,
    Class,
    Interface,
    Union,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enum {
    pub name: DeclName,
    /// `enum class` or `enum struct`.
    pub scoped: bool,
    pub underlying: Option<TypeId>,
    /// `None` when there is no body.
    pub enumerators: Option<List<Enumerator>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enumerator {
    pub name: Name,
    pub value: Option<ExprId>,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Buffer {
    pub is_tbuffer: bool,
    pub name: Name,
    pub annotations: List<Annotation>,
    pub members: List<DeclId>,
}

/// `template<params>`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TemplateHeader {
    pub params: List<TemplateParam>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TemplateParam {
    pub kind: TemplateParamKind,
    /// `class... T`
    pub is_pack: bool,
    pub name: Option<Name>,
    /// Read as a template argument is: see [`Segment::args`].
    pub default: Option<ExprId>,
}

impl TemplateParam {
    #[inline]
    pub fn is_named(&self, name: Symbol) -> bool {
        self.name.is_some_and(|own| own.symbol == name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TemplateParamKind {
    /// `typename T` or `class T`.
    Type,
    /// `int N`.
    Value(TypeId),
    /// `template<params> class T`.
    Template,
}

/// `[name(args)]` or `[[namespace::name(args)]]`. Names keep the case they were written in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub namespace: Option<Name>,
    pub name: Name,
    pub args: List<ExprId>,
    pub span: Span,
}

/// What follows a `:` after a declarator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation {
    pub kind: AnnotationKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AnnotationKind {
    /// `: TEXCOORD0`, index included. A lone identifier is a semantic even if it names a constant.
    Semantic(Name),
    Register(Register),
    /// `: packoffset(c2.y)` is register 2, component 1.
    PackOffset {
        register: u32,
        component: u8,
    },
    BitWidth(ExprId),
    /// `: read(caller, miss)` or `: write(closesthit)`, which SPIR-V has no use for.
    PayloadAccess,
}

/// `register(t3, space1)`, `register(space1)` or `register(ps_5_0, t3)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Register {
    /// `None` if only a space is given.
    pub slot: Option<Slot>,
    pub space: Option<u32>,
    pub profile: Option<Symbol>,
}

/// `t3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    /// The letter, in lower case.
    pub class: char,
    pub number: u32,
}
