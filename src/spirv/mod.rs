//! Binary SPIR-V.

mod blame;
#[cfg(feature = "gen12")]
pub(crate) mod read;
mod text;
mod validate;
mod write;

pub(crate) use blame::check;
#[cfg(feature = "ide")]
pub(crate) use blame::places;
pub(crate) use text::disassemble;
pub(crate) use validate::validate;
pub(crate) use write::write;
