//! Binary SPIR-V.

#[cfg(feature = "gen12")]
pub(crate) mod read;
mod text;
mod write;

pub(crate) use text::disassemble;
pub(crate) use write::write;
