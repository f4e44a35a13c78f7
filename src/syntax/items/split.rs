//! Cuts a unit into items by its braces and semicolons. The first parse of each item confirms the cuts.

use super::{Fingerprint, Item, Placed, Role, fingerprint_of};
use crate::source::locked;
use crate::syntax::token::{Kind, Lexeme};
use crate::syntax::{Tokens, Unit};
use hashbrown::HashTable;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

/// The items of a session, each held once.
#[derive(Default)]
pub(crate) struct ItemTable {
    items: Mutex<HashTable<Arc<Item>>>,
    bytes: AtomicUsize,
}

/// The items that lie wholly in a run of tokens, from the token `from` on.
pub(in crate::syntax) struct Split {
    from: usize,
    to: usize,
    items: Arc<[Arc<Item>]>,
}

/// The items of a unit.
pub(crate) struct Items(Vec<Arc<[Arc<Item>]>>);

impl Items {
    pub fn placed(&self) -> Vec<Placed<'_>> {
        let mut placed = Vec::with_capacity(self.0.iter().map(|group| group.len()).sum());
        let mut start = Tokens::FIRST as u32;
        for item in self.0.iter().flat_map(|group| group.iter()) {
            let end = start + item.lexemes.len() as u32;
            placed.push(Placed { item, start, end, role: item.role, outline: item.outline.get() });
            start = end;
        }
        placed
    }
}

impl ItemTable {
    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Nothing if the unit ends within an item.
    pub fn split(&self, unit: &Unit) -> Option<Items> {
        let (items, rest) = self.split_whole_items(unit);
        rest.is_empty().then_some(items)
    }

    /// The same, but an item that never ends is the last.
    #[cfg(feature = "ide")]
    pub fn split_broken(&self, unit: &Unit) -> Items {
        let (mut items, rest) = self.split_whole_items(unit);
        items.0.extend((!rest.is_empty()).then(|| [self.intern(&rest, Role::Declaration, &mut Vec::new())].into()));
        items
    }

    /// Also gives the tokens after the last item.
    fn split_whole_items(&self, unit: &Unit) -> (Items, Vec<Lexeme>) {
        let (mut groups, mut bytes) = (Vec::with_capacity(unit.runs.len()), Vec::new());
        // The start of an item that goes on in the next run.
        let (mut carried, mut cutter) = (Vec::new(), Cutter::default());
        for run in &unit.runs {
            let mut from = 0;
            while !carried.is_empty() && from < run.lexemes.len() {
                carried.push(run.lexemes[from]);
                from += 1;
                if let Some(role) = cutter.ends(&carried) {
                    groups.push([self.intern(&carried, role, &mut bytes)].into());
                    carried.clear();
                }
            }
            if !carried.is_empty() {
                continue;
            }
            let (usual, unusual);
            usual = run.split.get_or_init(|| self.split_run(&run.lexemes, from, &mut bytes));
            let split = if usual.from == from {
                usual
            } else {
                unusual = self.split_run(&run.lexemes, from, &mut bytes);
                &unusual
            };
            groups.push(split.items.clone());
            for &lexeme in &run.lexemes[split.to..] {
                carried.push(lexeme);
                cutter.ends(&carried);
            }
        }
        (Items(groups), carried)
    }

    fn split_run(&self, lexemes: &Arc<[Lexeme]>, from: usize, bytes: &mut Vec<[u8; 4]>) -> Split {
        let (mut cuts, mut to, mut cutter) = (Vec::new(), from, Cutter::default());
        for end in (from + 1..=lexemes.len()).filter(|end| Cutter::heeds(lexemes[end - 1].kind)) {
            if let Some(role) = cutter.ends(&lexemes[to..end]) {
                cuts.push((Cut::new(&lexemes[to..end], role, bytes), to));
                to = end;
            }
        }
        let mut items = locked(self.items.lock());
        let new = cuts.iter().filter(|(cut, _)| items.find(cut.hash as u64, |item| item.hash == cut.hash).is_none());
        // A few new items would keep much else alive by sharing the run.
        let is_shared = 2 * new.map(|(cut, _)| cut.lexemes.len()).sum::<usize>() > lexemes.len();
        let item = |&(ref cut, start): &(Cut, usize)| {
            self.add(&mut items, cut, || match is_shared {
                true => Lexemes { all: lexemes.clone(), own: start as u32..(start + cut.lexemes.len()) as u32 },
                false => cut.lexemes.into(),
            })
        };
        Split { from, to, items: cuts.iter().map(item).collect() }
    }

    fn intern(&self, lexemes: &[Lexeme], role: Role, bytes: &mut Vec<[u8; 4]>) -> Arc<Item> {
        let (cut, mut items) = (Cut::new(lexemes, role, bytes), locked(self.items.lock()));
        self.add(&mut items, &cut, || lexemes.into())
    }

    fn add(&self, items: &mut HashTable<Arc<Item>>, cut: &Cut, lexemes: impl FnOnce() -> Lexemes) -> Arc<Item> {
        let (number, &Cut { hash, role, .. }) = (items.len() as u32, cut);
        let new = || {
            // Its outline takes about half as much as its tokens.
            self.bytes.fetch_add(size_of::<Item>() + size_of_val(cut.lexemes) * 3 / 2, Ordering::Relaxed);
            Arc::new(Item { number, lexemes: lexemes(), hash, role, outline: OnceLock::new() })
        };
        let entry = items.entry(hash as u64, |item| *item.lexemes == *cut.lexemes, |item| item.hash as u64);
        entry.or_insert_with(new).get().clone()
    }
}

/// An item that is yet to be sought in the table.
struct Cut<'a> {
    lexemes: &'a [Lexeme],
    hash: Fingerprint,
    role: Role,
}

impl<'a> Cut<'a> {
    fn new(lexemes: &'a [Lexeme], role: Role, bytes: &mut Vec<[u8; 4]>) -> Self {
        Cut { lexemes, hash: fingerprint_of([lexemes], bytes), role }
    }
}

/// The tokens of an item, which mostly lie in the run where it was first met.
pub(super) struct Lexemes {
    all: Arc<[Lexeme]>,
    own: Range<u32>,
}

impl From<&[Lexeme]> for Lexemes {
    fn from(lexemes: &[Lexeme]) -> Self {
        Lexemes { all: lexemes.into(), own: 0..lexemes.len() as u32 }
    }
}

impl Deref for Lexemes {
    type Target = [Lexeme];

    #[inline]
    fn deref(&self) -> &[Lexeme] {
        &self.all[self.own.start as usize..self.own.end as usize]
    }
}

/// Finds the end of an item, a token at a time.
#[derive(Default)]
struct Cutter {
    depth: u32,
    /// Whether the open braces end the item, as a function's do and a struct's do not.
    ends_at_brace: bool,
}

impl Cutter {
    /// Whether it needs to see such a token.
    #[inline]
    fn heeds(kind: Kind) -> bool {
        matches!(kind, Kind::LBrace | Kind::RBrace | Kind::Semi)
    }

    /// The role of `item`, if its last token ends it.
    #[inline]
    fn ends(&mut self, item: &[Lexeme]) -> Option<Role> {
        let (last, head) = item.split_last()?;
        match (last.kind, self.depth) {
            (Kind::LBrace, 0) if head.iter().take(2).any(|lexeme| lexeme.kind == Kind::Namespace) => Some(Role::Open),
            (Kind::LBrace, depth) => {
                if depth == 0 {
                    self.ends_at_brace = is_function_head(head) || is_buffer_head(head);
                }
                self.depth += 1;
                None
            }
            (Kind::RBrace, 0) if head.is_empty() => Some(Role::Close),
            (Kind::RBrace | Kind::Semi, 0) => Some(Role::Declaration),
            (Kind::RBrace, _) => {
                self.depth -= 1;
                (self.depth == 0 && self.ends_at_brace).then_some(Role::Declaration)
            }
            _ => None,
        }
    }
}

fn is_buffer_head(head: &[Lexeme]) -> bool {
    head.iter().rev().take_while(|lexeme| lexeme.kind != Kind::RBrace).any(|lexeme| lexeme.kind == Kind::Buffer)
}

/// Whether `head` ends with a `)` and what may follow parameters: modifiers, semantics, dimensions, attributes and a
/// result type.
fn is_function_head(mut head: &[Lexeme]) -> bool {
    head = head.split(|lexeme| lexeme.kind == Kind::Arrow).next().unwrap_or(head);
    let mut squares = 0;
    while let [before @ .., last] = head {
        head = match (before, last.kind) {
            (_, Kind::RBracket | Kind::LBracket) => {
                squares += if last.kind == Kind::RBracket { 1 } else { -1 };
                before
            }
            (_, Kind::RBrace) => return false,
            _ if squares > 0 => before,
            (_, Kind::Modifier) => before,
            ([before @ .., Lexeme { kind: Kind::Colon, .. }], Kind::Ident) => before,
            (_, kind) => return kind == Kind::RParen,
        };
    }
    false
}
