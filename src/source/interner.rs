//! Names as small integers.

use super::locked;
use hashbrown::HashTable;
use std::hash::Hasher;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// An interned string. Numbers are dense, so a `Vec` indexed by [`Symbol::index`] is the fastest map.
///
/// An interner outlives a compile, so no output may depend on a symbol's number, nor on the order of a hash map
/// keyed by symbols. The default symbol is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// It needs no alignment, so a token with its kind takes five bytes and not eight.
#[repr(Rust, packed)]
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
pub(crate) struct Interner {
    names: Names,
    /// Each symbol, after the hash of its name.
    table: HashTable<(u32, Symbol)>,
    /// Short names that were seen lately, each in the one slot that its hash gives.
    recent: Box<[(Block, Symbol); RECENT]>,
    /// If there is one, `names` is a copy of its start.
    register: Option<Register>,
}

/// The one list of names of several interners, so that their symbols agree. Only a new name needs its lock.
#[derive(Clone)]
pub(crate) struct Register(Arc<Mutex<Names>>);

#[derive(Clone)]
struct Names {
    text: String,
    /// Symbol `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
}

impl Names {
    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
    }

    #[inline]
    fn range(&self, index: usize) -> Range<usize> {
        self.bounds[index] as usize..self.bounds[index + 1] as usize
    }
}

impl Register {
    /// One that starts with the names of `first`.
    pub fn new(first: &Interner) -> Self {
        Register(Arc::new(Mutex::new(first.names.clone())))
    }
}

const RECENT: usize = 1024;

/// A short name, filled up with zeroes and its length. It is hashed and compared with no branch on that length.
type Block = [u64; 2];

/// `text[..len]` as a block, if it is short and a whole block can be read there.
#[inline(always)]
fn block_of(text: &[u8], len: usize) -> Option<Block> {
    static MASKS: [u128; size_of::<Block>()] = {
        let (mut masks, mut len) = ([0; _], 0);
        while len < masks.len() {
            masks[len] = (1 << (8 * len)) - 1;
            len += 1;
        }
        masks
    };
    let name = u128::from_le_bytes(*text.first_chunk()?) & MASKS.get(len)?;
    Some([name as u64, (name >> 64) as u64 | (len as u64) << 56])
}

fn hash_of(name: &str) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

/// A [`HashTable`] reads both the lowest and the highest bits of a hash.
#[inline]
pub(crate) fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Default for Interner {
    fn default() -> Self {
        let (table, recent) = (HashTable::with_capacity(400), Box::new([([0; 2], Symbol::EMPTY); RECENT]));
        let mut interner =
            Interner { names: Names { text: String::new(), bounds: vec![0] }, table, recent, register: None };
        interner.intern("");
        interner
    }
}

impl Interner {
    #[inline(never)]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash_of(name);
        self.find(hash, name).unwrap_or_else(|| self.add(hash, name))
    }

    fn add(&mut self, hash: u32, name: &str) -> Symbol {
        let Some(register) = self.register.clone() else { return self.push(hash, name) };
        let mut all = locked(register.0.lock());
        self.copy_from(&all);
        self.find(hash, name).unwrap_or_else(|| {
            all.push(name);
            self.push(hash, name)
        })
    }

    fn push(&mut self, hash: u32, name: &str) -> Symbol {
        let symbol = Symbol::from_index(self.len());
        self.names.push(name);
        self.table.insert_unique(spread(hash), (hash, symbol), |&(hash, _)| spread(hash));
        symbol
    }

    fn copy_from(&mut self, all: &Names) {
        for index in self.len()..all.len() {
            let name = &all.text[all.range(index)];
            self.push(hash_of(name), name);
        }
    }

    /// An interner whose symbols agree with those of all others of `register`.
    pub fn of(register: &Register) -> Self {
        let mut interner = Interner { register: Some(register.clone()), ..Interner::default() };
        interner.catch_up();
        interner
    }

    /// Learns the names that the others of its register have added. This must precede any use of their symbols.
    pub fn catch_up(&mut self) {
        if let Some(register) = self.register.clone() {
            let all = locked(register.0.lock());
            self.copy_from(&all);
        }
    }

    /// Interns `text[range]`, much faster if it is a name that comes often.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, range: Range<usize>) -> Symbol {
        let Some(block) = block_of(&text.as_bytes()[range.start..], range.end - range.start) else {
            return self.intern(&text[range]);
        };
        let hash = (block[0] ^ block[1].rotate_left(21)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = (hash >> (u64::BITS - RECENT.ilog2())) as usize;
        let (known, _) = self.recent[slot];
        if known[0] ^ block[0] | known[1] ^ block[1] != 0 {
            self.recent[slot] = (block, self.intern(&text[range]));
        }
        self.recent[slot].1
    }

    /// The symbol of `name`, if it was ever interned.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(hash_of(name), name)
    }

    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> &str {
        &self.names.text[self.names.range(symbol.index())]
    }

    /// One more than the highest [`Symbol::index`].
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        self.names.text.len() + self.len() * size_of::<u32>() + self.table.allocation_size()
    }

    #[inline(always)]
    fn find(&self, hash: u32, name: &str) -> Option<Symbol> {
        let is_it = |&(own, symbol): &(u32, Symbol)| {
            own == hash && &self.names.text.as_bytes()[self.names.range(symbol.index())] == name.as_bytes()
        };
        self.table.find(spread(hash), is_it).map(|&(_, symbol)| symbol)
    }
}

#[test]
fn names_that_differ_only_in_length_or_in_one_byte_are_distinct() {
    let mut names = vec![String::new(), "\0".into(), "\0\0".into(), " ".into(), "a\0".into()];
    for len in 1..4 * size_of::<Block>() {
        names.push("a".repeat(len));
        names.extend((0..len).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(len - at - 1))));
    }
    let mut interner = Interner::default();
    for (index, name) in names.iter().enumerate().cycle().take(2 * names.len()) {
        for rest in [") and much more after it", ") then something else again", ""] {
            assert_eq!(interner.intern_part(&format!("({name}{rest}"), 1..1 + name.len()).index(), index);
        }
        assert_eq!(interner.intern(name).index(), index);
        assert_eq!(interner.resolve(Symbol::from_index(index)), *name);
    }
}

#[test]
fn interners_of_one_register_agree() {
    let register = Register::new(&Interner::default());
    let (mut first, mut second) = (Interner::of(&register), Interner::of(&register));
    let (a, b, c) = (first.intern("a"), second.intern("b"), second.intern("c"));
    assert_eq!(first.get("c"), None);
    first.catch_up();
    assert_eq!([first.resolve(b), first.resolve(c), second.resolve(a)], ["b", "c", "a"]);
    assert_eq!(Interner::of(&register).intern("b"), b);
}
