//! What debuggers are told about the source, kept beside the code.

use super::{FunctionId, StringId, Type, Value};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceInfo {
    pub variables: Vec<SourceVariable>,
    /// Lexical scopes. An instruction lies in the smallest one of its function that holds its span.
    pub scopes: Vec<(FunctionId, Span)>,
    /// The copies of function bodies that the optimizer has made.
    pub calls: Vec<InlinedCall>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceVariable {
    /// The variable before optimization.
    pub pointer: Value,
    /// `None` for a global.
    pub function: Option<FunctionId>,
    pub name: StringId,
    pub ty: Type,
    pub span: Span,
    /// A parameter's position, from 0.
    pub argument: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InlinedCall {
    pub callee: FunctionId,
    /// The copy that holds the call, and the call's place. `None` for a function's own body.
    pub caller: Option<(u32, Span)>,
}
