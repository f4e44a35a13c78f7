//! The programs that the generator makes. A value of any type is a flat list of numbers, with matrices by rows.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Signed(u32),
    Unsigned(u32),
    /// Always a whole number within [`FLOAT_RANGE`], so that no operation rounds.
    Float(u32),
    /// One of the [`HANDLES`] buffers of words.
    Buffer,
}

pub const UINT: Kind = Kind::Unsigned(32);
pub const FLOAT_RANGE: i128 = 1000;
pub const LANES: usize = 4;
pub const HANDLES: usize = 4;
/// The words that each invocation has in each buffer of words.
pub const WORDS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar if it has one component.
    Vector(Kind, usize),
    Matrix(Kind, usize, usize),
    Array(Box<Type>, usize),
    Struct(usize, Vec<Type>),
}

impl Type {
    /// Its fields, elements, rows or components.
    pub fn parts(&self) -> Vec<Type> {
        match *self {
            Type::Vector(_, 1) => Vec::new(),
            Type::Vector(kind, count) => vec![Type::Vector(kind, 1); count],
            Type::Matrix(kind, rows, columns) => vec![Type::Vector(kind, columns); rows],
            Type::Array(ref element, count) => vec![(**element).clone(); count],
            Type::Struct(_, ref fields) => fields.clone(),
        }
    }

    pub fn scalars(&self) -> Vec<Kind> {
        match *self {
            Type::Vector(kind, 1) => vec![kind],
            _ => self.parts().iter().flat_map(Type::scalars).collect(),
        }
    }
}

impl Kind {
    /// `number` as a value of this kind.
    pub fn wrap(self, number: i128) -> i128 {
        match self {
            Kind::Bool => i128::from(number != 0),
            Kind::Signed(width) => number << (128 - width) >> (128 - width),
            Kind::Unsigned(width) => number & ((1 << width) - 1),
            Kind::Float(_) => number.clamp(-FLOAT_RANGE, FLOAT_RANGE),
            Kind::Buffer => number.rem_euclid(HANDLES as i128),
        }
    }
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
    Swizzle(Vec<usize>),
    /// A word of a buffer.
    Word,
    /// An operator or intrinsic, by its spelling.
    Apply(&'static str),
    Cast,
    Construct,
    Call(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    Halving,
    While,
    DoWhile,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    pub exprs: Vec<Expr>,
    pub blocks: Vec<Vec<Statement>>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Declare(usize),
    /// Plain if the operator is empty.
    Assign(&'static str),
    /// Mixes every scalar of a variable or part into the result.
    Observe,
    Swap,
    If(&'static str),
    /// An attribute, a form, and the counter, which runs up to the low two bits of the expression.
    Loop(&'static str, LoopForm, usize),
    /// The label of each block, on the low three bits of the expression. `None` is the default.
    Switch(Vec<Option<i128>>),
    Break,
    Continue,
    Return,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Each variable, and whether it is `inout`.
    pub params: Vec<(usize, bool)>,
    pub result: Type,
    /// It writes only its own variables, so the order of its calls in an expression does not matter.
    pub is_pure: bool,
    pub noinline: bool,
    pub body: Vec<Statement>,
}

/// The variables that every program has: a record that it reads, one that it writes, and its invocation's index.
pub const SOURCE: usize = 0;
pub const TARGET: usize = 1;
pub const LANE: usize = 2;

#[derive(Clone, Debug)]
pub struct Program {
    pub flags: String,
    pub layout: super::layout::Rules,
    pub structs: Vec<Type>,
    /// The type of every variable.
    pub variables: Vec<Type>,
    pub statics: Vec<(usize, Vec<i128>)>,
    /// The last is what the entry point calls.
    pub functions: Vec<Function>,
    pub source: Vec<i128>,
    pub words: Vec<i128>,
}
