//! Binary SPIR-V.

mod text;
mod write;

pub(crate) use text::disassemble;
pub(crate) use write::write;
