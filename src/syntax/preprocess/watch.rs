//! Which of some macros a unit reads as the command line has left them.
//!
//! It takes that from the [reads](super::reads) of each stretch, recorded or replayed, and from those of the barriers
//! between. The definitions of the command line itself are passed over, though each asks whether its macro is defined
//! already. What reads a macro after its `#undef` does not count, so it makes no difference where the stretches end.

use super::Preprocessor;
use super::stretch::Stretch;
use crate::source::{Interner, Symbol};
use crate::syntax::lexer::word_len;

pub(crate) struct Watch {
    /// `None` for a name that counts as read whatever happens.
    symbols: Vec<Option<Symbol>>,
    /// By symbol, up to the highest that is watched.
    fates: Vec<Fate>,
    /// How many files the predefined macros and the command line make. They follow the main file.
    preamble: usize,
}

/// What has happened first to a macro of the command line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Nothing,
    Read,
    Replaced,
}

impl Watch {
    pub fn new(macros: &[&str], names: &mut Interner) -> Self {
        let symbol = |&name: &&str| {
            // To define one of the compiler's own macros gets a warning.
            let is_plain = word_len(name.as_bytes()) == name.len();
            let is_own = name.starts_with("__") || name == "_Pragma";
            (is_plain && !is_own).then(|| names.intern(name))
        };
        let symbols = Vec::from_iter(macros.iter().map(symbol));
        let count = symbols.iter().flatten().map(|symbol| symbol.index() + 1).max().unwrap_or(0);
        Watch { symbols, fates: vec![Fate::Nothing; count], preamble: 0 }
    }

    /// For each macro, whether it has been read.
    pub fn reads(&self) -> Vec<bool> {
        self.symbols.iter().map(|symbol| symbol.is_none_or(|symbol| self.fates[symbol.index()] == Fate::Read)).collect()
    }

    fn note(&mut self, name: Symbol, fate: Fate) {
        if let Some(first @ Fate::Nothing) = self.fates.get_mut(name.index()) {
            *first = fate;
        }
    }
}

impl<'a> Preprocessor<'a> {
    /// Has a new preprocessor, which must have a cache, tell `watch` what it reads.
    pub fn with_watch(mut self, watch: Option<&'a mut Watch>) -> Self {
        self.watch = watch;
        if let Some(watch) = &mut self.watch {
            watch.preamble = self.map.files().len() - 1;
        }
        self
    }

    /// Passes on what a `replayed` stretch of the current file reads, or else what has been recorded.
    pub(super) fn report_reads(&mut self, replayed: Option<&Stretch>) {
        let (Some(watch), Some(recorder)) = (&mut self.watch, &self.recorder) else { return };
        if self.frames.last().is_none_or(|frame| !(1..=watch.preamble).contains(&frame.id.index())) {
            replayed.map_or(recorder.reads(), |it| &it.reads).names().for_each(|name| watch.note(name, Fate::Read));
            match replayed {
                Some(stretch) => stretch.writes.iter().for_each(|&(name, _)| watch.note(name, Fate::Replaced)),
                None => recorder.written().iter().for_each(|&name| watch.note(name, Fate::Replaced)),
            }
        }
    }

    /// The same for what has been recorded, which is then forgotten.
    pub(super) fn flush_reads(&mut self) {
        self.report_reads(None);
        self.note(|recorder, _| recorder.clear());
    }
}
