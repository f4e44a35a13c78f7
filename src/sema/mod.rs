//! Names, types, overloads and templates: from the syntax tree to a typed [`Program`].

mod aggregate;
mod annotation;
mod assertion;
mod attribute;
mod attribute_check;
mod body;
pub(crate) mod builtins;
mod call;
mod checker;
mod class;
mod classes;
mod constants;
mod conversion;
mod critic;
mod declaration;
mod definition;
mod describe;
mod dialect;
mod enumeration;
mod expression;
mod fold;
mod function;
mod functions;
mod initializer;
mod inline_spirv;
#[cfg(feature = "ide")]
pub(crate) mod inspect;
mod literal;
mod member;
mod mutation;
mod name;
#[cfg(not(feature = "ide"))]
mod no_inspect;
mod object;
mod operator;
mod overload;
mod path;
mod place;
mod program;
mod prototype;
mod ranking;
mod reporter;
mod roots;
mod scope;
mod signature;
mod specialized;
mod suspect;
mod template;
mod tree;
mod type_spec;
mod types;
mod variable;
mod verdict;

pub(crate) use crate::arena::List;
pub(crate) use crate::syntax::ast::Slot;
pub(crate) use attribute::{Attribute, AttributeKind};

pub(crate) use describe::most_similar;

pub(crate) use dialect::Dialect;
pub(crate) use object::*;
pub(crate) use program::*;
pub(crate) use tree::*;
pub(crate) use types::*;

use self::checker::Checker;

use crate::arena::{Arena, Id, ids, rows};
use crate::diagnostic::Diagnostics;
use crate::options::Options;
use crate::source::Interner;
use crate::syntax::ast::Ast;

/// The program is fit for lowering only if no error was reported, here or before.
pub(crate) fn analyze(
    ast: &Ast,
    interner: &mut Interner,
    options: &Options,
    dialect: Dialect,
    sink: &mut Diagnostics,
) -> Program {
    let mut checker = Checker::new(ast, interner, options.stage(), dialect, sink);
    checker.declarations(ast.root);
    checker.finish_instances();
    checker.finish_inline_types();
    roots::find(&mut checker, options.entry());
    checker.program
}
