//! Names as small integers.

use hashbrown::HashTable;
use std::hash::Hasher;
use std::ops::Range;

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
    table: HashTable<Entry>,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    key: Key,
    symbol: Symbol,
}

/// A short name itself, with its length in the top byte, or else a hash of the name under a top byte of ones.
/// Most names are short, so most searches read no text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u64);

const SHORT: usize = 7;

impl Key {
    /// The key of `text[..len]`. Bytes after that may be read, which saves branching on the length.
    #[inline(always)]
    fn new(text: &[u8], len: usize) -> Key {
        if len > SHORT {
            let mut hasher = rustc_hash::FxHasher::default();
            hasher.write(&text[..len]);
            return Key(hasher.finish() | 0xFF << 56);
        }
        let word = match text.first_chunk() {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        Key(word & ((1 << (8 * len)) - 1) | (len as u64) << 56)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.0) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    }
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
        self.intern_part(name, 0..name.len())
    }

    /// Interns `text[range]`, faster than slicing it first.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, range: Range<usize>) -> Symbol {
        let (rest, len) = (&text.as_bytes()[range.start..], range.len());
        let key = Key::new(rest, len);
        self.find(key, &rest[..len]).unwrap_or_else(|| self.add(key, &text[range]))
    }

    /// The symbol of `name`, if it was ever interned.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(Key::new(name.as_bytes(), name.len()), name.as_bytes())
    }

    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }

    /// One more than the highest [`Symbol::index`].
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        self.text.len() + self.len() * 2 * size_of::<Entry>()
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    #[inline(always)]
    fn find(&self, key: Key, name: &[u8]) -> Option<Symbol> {
        let matches = |&Entry { key: other, symbol }: &Entry| {
            other == key && (name.len() <= SHORT || &self.text.as_bytes()[self.range(symbol)] == name)
        };
        self.table.find(key.hash(), matches).map(|entry| entry.symbol)
    }

    #[inline(never)]
    fn add(&mut self, key: Key, name: &str) -> Symbol {
        let symbol = Symbol::from_index(self.len());
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(key.hash(), Entry { key, symbol }, |entry| Key::hash(entry.key));
        symbol
    }
}

#[test]
fn names_that_differ_only_in_length_or_past_a_word_are_distinct() {
    let names = ["", "\0", "\0\0", "a", "a\0", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgi"];
    let mut interner = Interner::default();
    for (index, name) in names.iter().enumerate() {
        assert_eq!(interner.intern(name).index(), index);
        assert_eq!(interner.intern_part(&format!("({name}) and more"), 1..1 + name.len()).index(), index);
        assert_eq!(interner.resolve(Symbol::from_index(index)), *name);
    }
}
