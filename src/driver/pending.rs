//! Stand-ins for the stages that have not landed. Each goes when its stage is imported in its place.

use crate::diagnostic::{Code, Diagnostics};
use crate::options::Options;
use crate::source::{SourceMap, Span};

pub mod opt {
    use super::*;
    pub(crate) fn optimize(_: &mut crate::ir::Module, _: &Options, diagnostics: &mut Diagnostics) {
        diagnostics.error(Code::Unsupported, Span::NONE, "the optimizer has not landed");
    }
}

pub mod spirv {
    use super::*;
    pub(crate) fn write(_: &mut crate::ir::Module, _: &Options, _: &SourceMap, _: &mut Diagnostics) -> Vec<u32> {
        Vec::new()
    }
    pub(crate) fn disassemble(_: &[u32]) -> String {
        String::new()
    }
}

pub fn text(_: &crate::ir::Module) -> String {
    String::new()
}
