//! Intrinsics and the methods of the built-in classes.

use super::Lowering;
use super::place::Texel;
use super::usage::Usage;
use crate::diagnostic::Code;
use crate::ir::Value;
use crate::sema::builtins::Builtin;
use crate::sema::{ExprId, Program, TypeId};

/// Notes which arguments a call may write.
pub(super) fn note_usage(usage: &mut Usage, program: &Program, _: Builtin, arguments: &[ExprId]) {
    arguments.iter().for_each(|&argument| usage.write(program, argument));
}

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, _: Builtin, _: &[ExprId], ty: TypeId) -> Value {
        self.fail(ty, Code::Unsupported, "intrinsics are not supported")
    }

    pub(super) fn load_texel(&mut self, texel: &Texel) -> Value {
        self.fail(texel.object.element, Code::Unsupported, "images are not supported")
    }

    pub(super) fn store_texel(&mut self, _: &Texel, _: Value) {
        self.error(Code::Unsupported, "images are not supported");
    }
}
