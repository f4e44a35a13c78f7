//! From text to a tree: lexer, preprocessor, classifier and parser.

pub(crate) mod ast;
mod classify;
mod declared;
mod headers;
pub(crate) mod items;
mod lexer;
mod literal;
mod parse;
mod pragma;
mod preprocess;
mod token;
mod tokens;
mod unit;
mod words;

pub(crate) use classify::{Visible, classify};
pub(crate) use declared::Declaration;
#[cfg(feature = "ide")]
pub(crate) use headers::names as header_names;
#[cfg(feature = "ide")]
pub(crate) use lexer::{Aside, asides, is_in_word};
#[cfg(feature = "ide")]
pub(crate) use parse::Doubts;
pub(crate) use parse::{Parsed, parse, parse_mended};
pub(crate) use pragma::WarningPragmas;
pub(crate) use preprocess::{FileCache, Input, Preprocessor, Watch, print};
pub(crate) use tokens::Tokens;
pub(crate) use unit::Unit;
pub(crate) use words::interner;

use crate::limits::NESTING_DEPTH;

/// Whether a word can never be a name.
#[cfg(feature = "ide")]
pub(crate) fn is_reserved(word: &str) -> bool {
    interner()
        .get(word)
        .is_some_and(|symbol| !matches!(words::kind_of(symbol), token::Kind::Ident | token::Kind::Contextual))
}

fn too_deep() -> String {
    format!("this is nested deeper than the limit of {NESTING_DEPTH}")
}
