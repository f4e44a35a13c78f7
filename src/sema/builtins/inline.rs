//! The rows that calls of `<vk/spv.h>`'s functions are made of. No name leads to them.

use super::Inline;
use super::Operation::Inline as Part;
use super::signature::{Row, notation::*, row};

pub(in crate::sema) static INSTRUCTION: Row = row!("instruction", FIXED VOID() => Part(Inline::Instruction));
pub(in crate::sema) static LITERAL: Row = row!("literal", ANY T(T) => Part(Inline::Literal));
pub(in crate::sema) static CONSTANT: Row = row!("constant", ANY T(T) => Part(Inline::Constant));
pub(in crate::sema) static TYPE: Row = row!("type", FIXED VOID() => Part(Inline::Type));
pub(in crate::sema) static ELEMENTS: Row = row!("elements", ANY T(T) => Part(Inline::Elements));
pub(in crate::sema) static TARGET: Row = row!("target", ANY T(OUT_T) => Part(Inline::Target));
/// Its argument counts as written, since the instruction may give a pointer into it.
pub(in crate::sema) static POINTER: Row = row!("pointer", ANY T(OUT_T) => Part(Inline::Pointer));
