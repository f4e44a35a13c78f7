//! The stated limits. Going past one is a located error that names it; `docs/limits.md` lists them for users.

/// Bytes of stack for a compile. Pages are only touched as they are used, but all count as address space.
/// A build without optimization has far larger frames.
pub(crate) const STACK_BYTES: usize = if cfg!(debug_assertions) { 128 << 20 } else { 64 << 20 };

/// Bytes of files, tokens, verdicts and modules above which a session forgets them all.
pub(crate) const CACHED_BYTES: usize = 128 << 20;

/// Files open at once through `#include`.
pub(crate) const INCLUDE_DEPTH: usize = 200;

/// Macro calls nested in each other's arguments.
pub(crate) const MACRO_DEPTH: usize = 1024;

/// Tokens that macros may produce in all, intermediate results included.
pub(crate) const EXPANDED_TOKENS: usize = 1 << 26;

/// Bytes that `#` and `##` may spell in all.
pub(crate) const SPELLED_BYTES: usize = 1 << 26;

/// Tokens in a translation unit after preprocessing.
pub(crate) const TOKENS: usize = 1 << 23;

/// Brackets, blocks, statements and prefix operators nested in each other.
pub(crate) const NESTING_DEPTH: usize = 1024;

/// `if` statements nested in each other, counting each `else if`.
pub(crate) const BRANCH_DEPTH: usize = 8192;

/// Template instantiations in progress at once.
pub(crate) const INSTANTIATION_DEPTH: usize = 1024;

/// Bytes of stack for those instantiations.
pub(crate) const INSTANTIATION_STACK_BYTES: usize = STACK_BYTES / 2;

/// Instances of templates and of default arguments in one compile.
pub(crate) const TEMPLATE_INSTANCES: usize = 1 << 17;

/// Elements of one parameter pack.
pub(crate) const PACK_LENGTH: usize = 1024;

/// Elements that all `...` in one compile expand to.
pub(crate) const PACK_EXPANSIONS: usize = 1 << 21;

/// Steps of one constant expression: about one for each statement, and for each scalar that is computed or copied.
pub(crate) const CONSTEXPR_STEPS: u64 = 1 << 23;

/// Those steps in one compile.
pub(crate) const ALL_CONSTEXPR_STEPS: u64 = 1 << 26;

/// `constexpr` calls in progress at once.
pub(crate) const CONSTEXPR_DEPTH: usize = 512;

/// Scalars in their variables.
pub(crate) const CONSTEXPR_SCALARS: u64 = 1 << 20;

/// Scalars in one array or struct.
pub(crate) const TYPE_SCALARS: u64 = 1 << 26;

/// Components of a vector, since Shader Model 6.9.
pub(crate) const VECTOR_COMPONENTS: u64 = 1024;

/// Operators and operands in an expression of specialization constants that is part of a type.
pub(crate) const SPECIALIZED_STEPS: usize = 256;

/// Arrays and structs nested in each other.
pub(crate) const TYPE_DEPTH: u32 = 255;

/// Errors reported for one compile.
pub(crate) const REPORTED_ERRORS: usize = 50;

/// Warnings reported for one compile.
pub(crate) const REPORTED_WARNINGS: usize = 200;

/// Expressions nested in each other during lowering, counting the initializers of the constants that they name.
pub(crate) const LOWERING_DEPTH: usize = 16 << 10;

/// Elements of an array that is built, converted or bound one by one. A SPIR-V instruction has room for no more.
pub(crate) const COMPOSITE_PARTS: usize = 65532;

/// Instructions in a function, past which no more arrays are taken apart.
pub(crate) const LOWERED_INSTRUCTIONS: usize = 1 << 22;

/// Variables that the inputs and outputs of one entry point break into.
pub(crate) const STAGE_VARIABLES: usize = 4096;

/// Members in all the buffers that reflection describes, counting a struct's each time that it occurs.
pub(crate) const REFLECTED_MEMBERS: usize = 1 << 20;

/// Instructions that the optimizer visits for one entry point, once for each inlined or unrolled copy.
pub(crate) const OPTIMIZER_STEPS: usize = 1 << 23;

/// Inlined calls and blocks nested in each other.
pub(crate) const INLINING_DEPTH: usize = 8192;

/// Iterations of a loop that is unrolled. One with more stays a loop.
pub(crate) const UNROLLED_ITERATIONS: usize = 4096;

/// Instructions that unrolling one loop may make. One that needs more stays a loop.
pub(crate) const UNROLLED_INSTRUCTIONS: usize = 1 << 19;
