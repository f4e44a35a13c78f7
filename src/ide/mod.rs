//! Editor queries as plain data, for the language server of the `hlspv` command. This is not a stable API.
//!
//! An [`Analyzer`] keeps a session, as a [`Compiler`] does. Each query replays the preprocessing of its unit, chooses the
//! items that it needs, and analyzes those anew, so no answer is ever stale. Offsets are bytes of the decoded text.

mod analysis;
mod calls;
mod check;
mod comments;
mod completion;
mod directives;
mod folding;
mod hints;
mod hover;
mod macros;
mod navigation;
mod outline;
mod overlay;
mod placement;
mod search;
mod semantics;
mod signatures;
mod text;
mod unit;

pub use crate::driver::{Listing, listing};
pub use crate::sema::inspect::{Form, ItemKind};
pub use calls::{Call, Callable};
pub use check::{Checked, Depth};
pub use completion::{BuiltInEntry, Completion, Completions, IncludePrefix, include_prefix};
pub use directives::{Include, includes};
pub use folding::{Fold, FoldKind, folds};
pub use hints::{Hint, HintKind};
pub use hover::Hover;
pub use navigation::{Link, Occurrence};
pub use outline::{Declaration, Highlight, Indexed, Symbol};
pub use search::{Permutation, Project, Refusal};
pub use signatures::Signatures;
pub use text::{is_identifier, word_at};

use crate::Compiler;
use crate::options::Options;
use crate::source::IncludeResolver;
use std::ops::Range;

/// Answers queries, and gets faster with each header that it has read.
#[derive(Default)]
pub struct Analyzer {
    compiler: Compiler,
    takes_turns: bool,
}

impl Analyzer {
    /// One whose shares work one at a time, on a single stack. That saves address space.
    pub fn taking_turns() -> Self {
        Analyzer { takes_turns: true, ..Self::default() }
    }

    /// One for another thread, in the same session.
    #[must_use]
    pub fn share(&self) -> Self {
        let mut compiler = self.compiler.share();
        if self.takes_turns {
            compiler.use_stack_of(&self.compiler);
        }
        Analyzer { compiler, takes_turns: self.takes_turns }
    }
}

/// A file, and how it is compiled. Without a profile it is read as a library, and its entry points are left alone.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub options: &'a Options,
    pub includes: &'a dyn IncludeResolver,
    /// The main file, if that is another.
    pub shader: Option<&'a str>,
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str, options: &'a Options, includes: &'a dyn IncludeResolver) -> Self {
        Document { name, text, options, includes, shader: None }
    }

    /// The same file as a header of `shader`, whose options it must have.
    #[must_use]
    pub fn within(self, shader: &'a str) -> Self {
        Document { shader: Some(shader).filter(|&shader| shader != self.name), ..self }
    }
}

/// Bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// Without `.` and `..`.
    pub file: String,
    pub range: Range<usize>,
}

/// The text of a file as the compiler reads it.
pub fn decode(bytes: Vec<u8>) -> String {
    crate::source::decode(bytes)
}

/// The bytes that [`decode`] takes to this very text, even if it starts with a byte order mark.
pub fn encode(text: &str) -> Vec<u8> {
    const MARK: &str = "\u{FEFF}";
    [if text.starts_with(MARK) { MARK } else { "" }, text].concat().into()
}
