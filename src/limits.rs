//! The stated limits. Going past one is a located error that names it; `docs/limits.md` lists them for users.

/// Bytes of stack for the thread that compiles. Pages are only touched as they are used.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Files open at once through `#include`.
pub(crate) const INCLUDE_DEPTH: usize = 200;

/// Macro calls nested in each other's arguments.
pub(crate) const MACRO_DEPTH: usize = 1024;

/// Tokens that macros may produce in all, intermediate results included.
pub(crate) const EXPANDED_TOKENS: usize = 1 << 27;

/// Tokens in a translation unit after preprocessing.
pub(crate) const TOKENS: usize = 1 << 24;

/// Brackets, blocks, statements and prefix operators nested in each other.
pub(crate) const NESTING_DEPTH: usize = 1024;

/// Template instantiations in progress at once.
pub(crate) const INSTANTIATION_DEPTH: usize = 1024;

/// Errors reported for one compile.
pub(crate) const REPORTED_ERRORS: usize = 50;
