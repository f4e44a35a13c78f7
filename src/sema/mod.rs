//! Names, types, overloads and templates: from the syntax tree to a typed [`Program`].

mod arena;
mod attribute;
pub(crate) mod builtins;
mod object;
mod program;
mod tree;
mod types;

pub(crate) use arena::{Id, List};
pub(crate) use attribute::{Attribute, AttributeKind};
pub(crate) use object::*;
pub(crate) use program::*;
pub(crate) use tree::*;
pub(crate) use types::*;
