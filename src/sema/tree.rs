//! The typed tree of function bodies and initializers. Names are resolved, templates are instantiated, overloaded
//! operators are calls, and every conversion is written out.
//!
//! A *place* is a `Variable`, `This`, `Element`, `Texel` or `Contents`; a `Field`, `Index` or `Swizzle` of a place; or
//! an assignment, prefix `Step` or `Comma` that ends in one. Reading a place is implicit. `Field`, `Index` and `Swizzle`
//! also apply to plain values.

use super::attribute::Attribute;
use super::builtins::Builtin;
use super::program::{FunctionId, VariableId};
use super::types::TypeId;
use crate::arena::{List, ids};
use crate::source::{Span, Symbol};

ids! {
    pub(crate) ExprId => Expr;
    pub(crate) StmtId => Stmt;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    Error,
    /// A scalar or an enumerator. An integer is extended to 64 bits by its own sign, a `bool` is 0 or 1, and a float of
    /// any width is the bits of an `f64` that is already rounded to that width. Scalar constant expressions, also those
    /// that name a `static const`, arrive folded.
    Literal(u64),
    String(Symbol),
    Variable(VariableId),
    This,
    /// An index into [`super::Struct::fields`]. Conversion to a base class is this too.
    Field {
        base: ExprId,
        index: u32,
    },
    /// An array's element, a vector's component or a matrix's row. The index is an integer scalar.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// Components of a scalar, vector or matrix. One component gives a scalar.
    Swizzle {
        base: ExprId,
        swizzle: Swizzle,
    },
    /// `object[index]` of a structured buffer or a patch.
    Element {
        object: ExprId,
        index: ExprId,
    },
    /// `image[coordinate]`. The level is the first index of `mips[..][..]` or `sample[..][..]`.
    Texel {
        image: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
    },
    /// What a `ConstantBuffer<T>`, `TextureBuffer<T>` or `vk::BufferPointer<T>` holds.
    Contents(ExprId),
    /// The operand as this expression's type. The two types decide how, by the first rule that fits:
    /// - both numeric with one shape: component by component (an enum counts as its underlying scalar);
    /// - the operand is numeric with one component: it fills every scalar of the result, which may be any aggregate;
    /// - both matrices: the upper left corner;
    /// - otherwise: the operand's scalars and objects in order, matrices by rows, as many as the result takes.
    ///
    /// To or from one component, bit-fields that share a word count as that word.
    ///
    /// Also: anything to `void`, a heap slot to a resource, a `vk::BufferPointer` to `uint64_t` or `bool` and to another
    /// pointer, `uint64_t` to a pointer, and `vk::ext_result_id<T>` to and from `T`.
    Convert(ExprId),
    /// A constructor or an initializer list. The operands are evaluated in order and broken down as far as needed, each
    /// scalar is converted, and together they fill the result exactly. Matrices fill by rows; a bit-field takes a scalar.
    /// With no operands, the result is zero.
    Construct(List<ExprId>),
    /// The operand has the result's type.
    Unary(UnaryOp, ExprId),
    /// Component by component, on matrices too. Both operands have one numeric type, also for shifts, whose count is
    /// not yet masked. That type is the result's, but for comparisons, which give `bool`s.
    Binary(BinaryOp, ExprId, ExprId),
    /// `condition ? then : otherwise` on a scalar `bool`, evaluating one arm. Short-circuit `&&` and `||` are this too.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Evaluates all three. The condition is a scalar `bool`, or `bool`s in the shape of the result.
    Select {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// The value has the target's type, and is evaluated first.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target op= value`, computed in the value's type and converted back.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `++` or `--` of a numeric place.
    Step {
        target: ExprId,
        increment: bool,
        postfix: bool,
    },
    Comma(ExprId, ExprId),
    /// There is an argument for each parameter, after the object if the callee [has one](super::Function::has_this).
    /// The object may be a plain value. An `in` argument has its parameter's type. An `out` or `inout` argument is a
    /// place of any convertible type, to be converted on the way in and out.
    Call {
        function: FunctionId,
        arguments: List<ExprId>,
    },
    /// An intrinsic, or a method of a built-in class with its object first.
    Builtin {
        builtin: Builtin,
        arguments: List<ExprId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    pub(super) slots: [u8; 4],
    pub(super) len: u8,
}

impl Swizzle {
    /// A matrix's components count along its rows: `row * columns + column`.
    pub fn components(&self) -> &[u8] {
        &self.slots[..self.len.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    /// `!`, on `bool`s.
    Not,
    /// `~`, on integers.
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the sign of the dividend, for floats too.
    Remainder,
    ShiftLeft,
    ShiftRight,
    /// On `bool`s, this and the next two are the logical operations without short circuit.
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self as u8 >= Self::Equal as u8
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum StmtKind {
    Block(List<StmtId>),
    Expr(ExprId),
    /// A local comes into being here and takes its initializer. A `static` local does so only the first time.
    Declare(VariableId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        attributes: List<Attribute>,
    },
    /// `for`, `while` and `do`. A `for`'s first clause precedes the loop in a block around both.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        test_first: bool,
        attributes: List<Attribute>,
    },
    /// The selector is an integer scalar.
    Switch {
        selector: ExprId,
        cases: List<Case>,
        attributes: List<Attribute>,
    },
    Break,
    Continue,
    /// A `void` function may return a `void` expression.
    Return(Option<ExprId>),
    Discard,
}

/// Adjacent labels and the statements after them. It falls through to the next case. A variable that one case declares
/// may be used by a later one, or be declared in a first case that has no labels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    /// Literals of the selector's type, all different within the switch.
    pub labels: List<ExprId>,
    pub is_default: bool,
    pub body: List<StmtId>,
}
