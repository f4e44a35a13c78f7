//! What one compile keeps for the next: the text of files, and the tokens of their runs of lines.
//!
//! Neither depends on macros or options. A file is still read for every compile, and its tokens are used only if its
//! text is the same, so nothing can be stale.

use crate::source::{Interner, SourceFile};
use crate::syntax::lexer::{Extent, Stop, lex};
use crate::syntax::token::Token;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// Valid only with the interner that it was filled with.
#[derive(Default)]
pub(crate) struct FileCache {
    files: FxHashMap<String, (Arc<SourceFile>, Version)>,
    versions: u32,
    runs: FxHashMap<(Version, u32), Run>,
    /// Positions count from the start of the token's file.
    tokens: Vec<Token>,
    text_bytes: usize,
}

/// One text of one file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Version(u32);

struct Run {
    tokens: Range<usize>,
    end: (usize, Stop),
}

impl FileCache {
    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        self.text_bytes + size_of_val(&self.tokens[..]) + self.runs.len() * size_of::<Run>()
    }

    /// Notes the text of `file`. It gets a version, and so has its tokens kept, the second time that it is seen.
    pub(super) fn version(&mut self, file: &Arc<SourceFile>) -> Option<Version> {
        if let Some((known, version)) = self.files.get(&file.name)
            && known.text == file.text
        {
            return Some(*version);
        }
        self.versions += 1;
        self.text_bytes += file.text.len() + file.name.len();
        self.files.insert(file.name.clone(), (file.clone(), Version(self.versions)));
        None
    }

    /// What [`lex`] gives for the run of lines at `start`.
    pub(super) fn lex(
        &mut self,
        (text, version): (&str, Version),
        start: usize,
        base: u32,
        names: &mut Interner,
        out: &mut Vec<Token>,
    ) -> (usize, Stop) {
        let run = self.runs.entry((version, start as u32)).or_insert_with(|| {
            let first = self.tokens.len();
            let end = lex(text, start, 0, Extent::Text, names, &mut self.tokens);
            Run { tokens: first..self.tokens.len(), end }
        });
        out.extend(
            self.tokens[run.tokens.clone()].iter().map(|&token| Token { position: base + token.position, ..token }),
        );
        run.end
    }
}
