//! The programs that the generator makes.

use super::layout::Packing;
pub use super::types::*;

pub const LANES: usize = 4;
/// The words that each invocation has in each resource of words.
pub const WORDS: usize = 4;
/// The variable that holds the invocation's index.
pub const LANE: usize = 0;

#[derive(Clone, Debug)]
pub struct Program {
    pub flags: String,
    pub packing: Packing,
    pub entry: Entry,
    /// Whether it uses `constexpr`, `auto` and variadic templates.
    pub is_modern: bool,
    /// Every struct and array, each after its parts.
    pub aggregates: Vec<Type>,
    pub variables: Vec<Variable>,
    /// Declares the statics, in order.
    pub statics: Vec<Statement>,
    /// The last is the entry point.
    pub functions: Vec<Function>,
    pub classes: Vec<Class>,
    /// For each invocation, its words by class and handle.
    pub words: Vec<Vec<i128>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub parameters: &'static str,
    /// What it stores in the static `lane`. Without this, `lane` is the last parameter of every function.
    pub lane: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub home: Home,
    /// What each invocation finds in it, if it is in a resource or is a static of a function.
    pub initial: Vec<Vec<i128>>,
}

/// Where a variable is. Where others can write, each invocation has an element to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Local,
    This,
    Static,
    StaticConst,
    /// A local whose value the compiler must work out.
    Constexpr,
    /// A static of the function with this index.
    StaticIn(usize),
    Shared,
    ConstantBuffer,
    Cbuffer,
    PushConstant,
    Resource {
        class: Class,
        is_writable: bool,
    },
}

impl Home {
    pub fn is_uniform(self) -> bool {
        matches!(self, Home::ConstantBuffer | Home::Cbuffer | Home::PushConstant)
    }

    /// Whether other invocations see it change.
    pub fn is_common(self) -> bool {
        matches!(self, Home::Shared | Home::Resource { is_writable: true, .. })
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Overloads share it.
    pub name: usize,
    pub params: Vec<Param>,
    pub result: Type,
    /// A template's `T`.
    pub generic: Option<Type>,
    /// It writes only its own variables, so the order of its calls in an expression does not matter.
    pub is_pure: bool,
    /// It sees only its parameters, and calls only others of its kind.
    pub is_constexpr: bool,
    pub noinline: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub variable: usize,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    /// The object of a method, which comes first and is the only reference.
    This,
    /// A number that a template takes.
    Constant,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub exprs: Vec<Expr>,
    pub blocks: Vec<Vec<Statement>>,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Without an expression, a static is zero and a local is undefined.
    Declare(usize),
    /// The same, with the parts of the value in braces.
    DeclareByList(usize),
    /// Plain if the operator is empty.
    Assign(&'static str),
    /// An `Interlocked` function on the first expression. It declares the variable, with what was there before.
    Atomic(&'static str, usize),
    /// Mixes every scalar of a variable or part into the invocation's hash.
    Observe,
    Swap,
    /// Between barriers, each invocation gives its element of the variable to the next. Only the entry point's own
    /// block has these.
    Rotate(usize),
    If(&'static str),
    /// An attribute, a form, and the counter, which runs up to the low two bits of the expression.
    Loop(&'static str, LoopForm, usize),
    /// The label of each block, on the low three bits of the expression. `None` is the default.
    Switch(Vec<Option<i128>>),
    Break,
    Continue,
    /// Without an expression, the entry point stores the hash and returns.
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    Down,
    Halving,
    While,
    DoWhile,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub form: Form,
    pub args: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Literal(Vec<i128>),
    Variable(usize),
    /// A field, element, row or component of the first argument.
    Part(usize),
    /// The same, picked by the second argument modulo their number.
    Index,
    /// Scalars of a vector or a matrix.
    Swizzle(Vec<usize>),
    /// A word of a resource.
    Word,
    /// An element of the array of resources, picked by the argument.
    Descriptor,
    /// An operator or intrinsic, by its spelling.
    Apply(&'static str),
    /// `++` or `--`.
    Step {
        is_up: bool,
        is_prefix: bool,
    },
    Cast,
    /// A conversion, splat or truncation that the source leaves unsaid.
    Implicit,
    Construct,
    Call(usize),
}

impl Expr {
    pub fn new(ty: &Type, form: Form, args: Vec<Expr>) -> Self {
        Expr { ty: ty.clone(), form, args }
    }

    pub fn is_bit_field(&self) -> bool {
        let Form::Part(index) = self.form else { return false };
        matches!(&self.args[0].ty, Type::Struct(own) if own.fields[index].bits.is_some())
    }
}

impl Statement {
    pub fn simple(action: Action, exprs: Vec<Expr>) -> Self {
        Statement { action, exprs, blocks: Vec::new() }
    }
}
