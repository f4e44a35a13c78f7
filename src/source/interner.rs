//! Names as small integers.

use hashbrown::HashTable;
use std::hash::Hasher;

/// An interned string. Numbers are dense, so a `Vec` indexed by [`Symbol::index`] is the fastest map.
///
/// An interner outlives a compile, so no output may depend on a symbol's number, nor on the order of a hash map
/// keyed by symbols. The default symbol is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

impl Symbol {
    /// The empty string: the name of what has none.
    pub const EMPTY: Symbol = Symbol(0);

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn from_index(index: usize) -> Symbol {
        Symbol(index as u32)
    }
}

/// Gives each distinct string one [`Symbol`].
#[derive(Clone)]
pub(crate) struct Interner {
    text: String,
    /// Symbol `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// Each symbol with its hash, so that neither growing nor a miss reads the text.
    table: HashTable<(Symbol, u32)>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner { text: String::new(), bounds: vec![0], table: HashTable::with_capacity(400) };
        interner.intern("");
        interner
    }
}

impl Interner {
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash_text(name);
        if let Some(symbol) = self.find(name, hash) {
            return symbol;
        }
        let symbol = Symbol::from_index(self.len());
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(widen(hash), (symbol, hash), |&(_, hash)| widen(hash));
        symbol
    }

    /// The symbol of `name`, if it was ever interned.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, hash_text(name))
    }

    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }

    /// One more than the highest [`Symbol::index`].
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    #[inline]
    fn find(&self, name: &str, hash: u32) -> Option<Symbol> {
        let matches = |&(symbol, other): &(Symbol, u32)| {
            other == hash && &self.text.as_bytes()[self.range(symbol)] == name.as_bytes()
        };
        self.table.find(widen(hash), matches).map(|&(symbol, _)| symbol)
    }
}

#[inline]
fn hash_text(text: &str) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The table takes its bucket from a hash's low bits and its tag from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
