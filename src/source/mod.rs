//! Source text and what points into it: files, spans and interned names.

mod excerpts;
mod include;
mod interner;
mod map;
mod origins;
pub(crate) mod path;
mod span;
mod text;
mod trace;

pub(crate) use excerpts::Excerpts;
pub use include::{Include, IncludeResolver};
pub(crate) use interner::{Interner, Register, Symbol, spread};
pub(crate) use map::Outline;
pub(crate) use map::{FileId, FileRange, SourceFile, SourceMap};
pub(crate) use span::Span;
pub(crate) use text::{FileText, decode};
pub(crate) use trace::{Expansion, ExpansionId, Origin, Trace};

/// What a lock of a session guards. A panic ends the session, and until then others may go on: every entry is added whole.
pub(crate) fn locked<T>(guard: std::sync::LockResult<T>) -> T {
    guard.unwrap_or_else(std::sync::PoisonError::into_inner)
}
