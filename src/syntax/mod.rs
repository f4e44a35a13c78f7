//! From text to a tree: lexer, preprocessor, classifier and parser.

mod arena;
pub(crate) mod ast;
