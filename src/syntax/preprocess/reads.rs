//! Which macros a stretch of text asked about, and which it changed.

use super::macros::{Definition, Macros};
use crate::source::Symbol;
use crate::syntax::token::{Kind, Token};

/// All that a stretch assumed of the macros at its start.
#[derive(Clone, Default)]
pub(super) struct Reads {
    /// The macros that it expanded or defined anew.
    used: Vec<(Symbol, Definition)>,
    defined: Vec<Symbol>,
    undefined: Vec<Symbol>,
}

impl Reads {
    pub fn hold_for(&self, macros: &Macros) -> bool {
        self.used.iter().all(|&(name, definition)| macros.definition(name) == Some(definition))
            && self.defined.iter().all(|&name| macros.is_defined(name))
            && !self.undefined.iter().any(|&name| macros.is_defined(name))
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.used.iter().map(|&(name, _)| name).chain(self.defined.iter().chain(&self.undefined).copied())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.used[..]) + size_of_val(&self.defined[..]) + size_of_val(&self.undefined[..])
    }
}

/// How much is noted of a name. Each step makes the earlier ones needless.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Noted {
    #[default]
    Nothing,
    WhetherDefined,
    Definition,
    Written,
}

/// Gathers the reads and writes of one stretch after another.
///
/// A name is noted where it enters the expander: from the lexer, a macro's body or `##`. So the expander's own many
/// lookups need no notes.
#[derive(Default)]
pub(super) struct Recorder {
    /// By symbol.
    noted: Vec<Noted>,
    reads: Reads,
    written: Vec<Symbol>,
}

impl Recorder {
    #[inline]
    fn raise(&mut self, name: Symbol, to: Noted) -> bool {
        if self.noted.len() <= name.index() {
            self.noted.resize(name.index() + 1024, Noted::Nothing);
        }
        let noted = &mut self.noted[name.index()];
        if *noted >= to {
            return false;
        }
        *noted = to;
        true
    }

    #[inline]
    pub fn note_name(&mut self, name: Symbol, macros: &Macros) {
        if self.raise(name, Noted::WhetherDefined) {
            if macros.is_defined(name) { &mut self.reads.defined } else { &mut self.reads.undefined }.push(name);
        }
    }

    pub fn note_names(&mut self, tokens: &[Token], macros: &Macros) {
        tokens.iter().filter(|token| token.kind == Kind::Ident).for_each(|token| self.note_name(token.symbol, macros));
    }

    pub fn note_definition(&mut self, name: Symbol, macros: &Macros) {
        match macros.definition(name) {
            Some(definition) if self.raise(name, Noted::Definition) => self.reads.used.push((name, definition)),
            _ => self.note_name(name, macros),
        }
    }

    pub fn note_write(&mut self, name: Symbol) {
        if self.raise(name, Noted::Written) {
            self.written.push(name);
        }
    }

    pub fn reads(&self) -> &Reads {
        &self.reads
    }

    pub fn written(&self) -> &[Symbol] {
        &self.written
    }

    /// The reads since [`Self::clear`], and what the names that were written stand for now.
    pub fn summary(&mut self, macros: &Macros) -> (Reads, Vec<(Symbol, Option<Definition>)>) {
        self.reads.defined.retain(|name| self.noted[name.index()] != Noted::Definition);
        (self.reads.clone(), self.written.iter().map(|&name| (name, macros.definition(name))).collect())
    }

    pub fn clear(&mut self) {
        let Reads { used, defined, undefined } = &mut self.reads;
        let names = used.drain(..).map(|(name, _)| name).chain(defined.drain(..)).chain(undefined.drain(..));
        names.chain(self.written.drain(..)).for_each(|name| self.noted[name.index()] = Noted::Nothing);
    }
}
