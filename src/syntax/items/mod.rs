//! Checks each declaration once in a session, and leaves it out of the later units that do not reach it.
//!
//! An *item* is a declaration at namespace scope, or either end of a namespace, and is known by its tokens.
//!
//! 1. [`split`] cuts a unit into items. From the first parse of an item, [`drafting`] makes its [`outline`]: the names
//!    that it declares and mentions.
//! 2. [`survey`] gives each item a fingerprint of all that its check can depend on, up to its [`horizon`].
//! 3. [`verdicts`] says which fingerprints have been checked, and what was found.
//! 4. [`selection`] keeps the items that have no verdict, and [`search`] adds what they or the entry point mention.
//!
//! Only the selection is parsed and analyzed, and just as a whole unit would be. So all code that reaches a module is
//! checked anew in each compile, and a verdict only ever spares the check of code that does not.

#[cfg(feature = "ide")]
mod catalog;
mod drafting;
mod horizon;
mod names;
mod outline;
mod search;
mod selection;
mod split;
mod survey;
mod verdicts;

#[cfg(feature = "ide")]
pub(crate) use catalog::{Catalog, Choice};
pub(crate) use drafting::outline;
pub(crate) use selection::{Reach, Roots, Selection, Thrift};
pub(crate) use split::ItemTable;
pub(super) use split::Split;
pub(crate) use survey::{Setting, Survey};
pub(crate) use verdicts::{Finding, Lessons, Status, Verdicts};

use super::token::{Kind, Lexeme};
use outline::Outline;
use std::sync::OnceLock;

pub(crate) struct Item {
    /// Distinct within a session.
    number: u32,
    lexemes: split::Lexemes,
    hash: Fingerprint,
    role: Role,
    outline: OnceLock<Outline>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// `namespace name {`
    Open,
    /// Its `}`.
    Close,
    Declaration,
}

/// An item at its place in a unit.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    item: &'a Item,
    /// The index of its first token in the whole unit.
    start: u32,
    end: u32,
    role: Role,
    /// As it was when the item was placed. Another thread may give it one at any time.
    outline: Option<&'a Outline>,
}

impl Placed<'_> {
    /// Whether it has never been parsed.
    pub fn is_new(self) -> bool {
        self.outline.is_none()
    }

    /// Takes the outline that its item has got since it was placed.
    pub fn refresh(&mut self) {
        self.outline = self.outline.or_else(|| self.item.outline.get());
    }
}

/// The index of the item that holds a token of the whole unit.
fn item_at(items: &[Placed], token: u32) -> Option<usize> {
    items.partition_point(|placed| placed.start <= token).checked_sub(1).filter(|&index| token < items[index].end)
}

/// 128 bits that stand for an item and for all that it depends on, which is too much to keep for each one.
///
/// That is safe because fingerprints decide only whether code that no entry point reaches is checked again. Two that
/// collide, with a chance of 2⁻¹²⁸, would hide a message about such code and change no module.
type Fingerprint = u128;

fn fingerprint<const N: usize>(parts: [Fingerprint; N]) -> Fingerprint {
    xxhash_rust::xxh3::xxh3_128(parts.map(u128::to_le_bytes).as_flattened())
}

/// The fingerprint of some tokens. `bytes` is room to work in.
fn fingerprint_of<'a>(parts: impl IntoIterator<Item = &'a [Lexeme]>, bytes: &mut Vec<[u8; 4]>) -> Fingerprint {
    bytes.clear();
    // A token with a spelling is known by that alone.
    let word = |&Lexeme { kind, symbol }: &Lexeme| match symbol.index() {
        0 => u32::MAX - kind as u32,
        index => index as u32,
    };
    parts.into_iter().for_each(|part| bytes.extend(part.iter().map(|lexeme| word(lexeme).to_le_bytes())));
    xxhash_rust::xxh3::xxh3_128(bytes.as_flattened())
}

/// `switch` counts as one, so that a selection knows whether it has any.
fn is_name(kind: Kind) -> bool {
    matches!(kind, Kind::Ident | Kind::Contextual | Kind::Switch)
}
