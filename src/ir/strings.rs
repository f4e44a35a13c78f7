//! A module's names and other strings, interned in one buffer.

use std::ops::{Index, Range};

use super::{IdTable, StringId, short_hash};

#[derive(Clone, Debug)]
pub(crate) struct Strings {
    text: String,
    spellings: Vec<Spelling>,
    ids: IdTable<StringId>,
}

/// Where one string lies in the buffer.
#[derive(Clone, Debug)]
pub(crate) struct Spelling(Range<usize>);

impl Strings {
    pub fn with_capacity(count: usize) -> Self {
        Strings {
            text: String::with_capacity(16 * count),
            spellings: Vec::with_capacity(count),
            ids: IdTable::with_capacity(count),
        }
    }

    pub fn intern(&mut self, text: &str) -> StringId {
        let (hash, next) = (short_hash(text), StringId(self.spellings.len() as u32));
        let is_equal = |id: StringId| self.text[self.spellings[id].0.clone()] == *text;
        if let Some(&mut known) = self.ids.find_or_insert(hash, is_equal, next) {
            return known;
        }
        self.spellings.push(Spelling(self.text.len()..self.text.len() + text.len()));
        self.text.push_str(text);
        next
    }
}

impl Index<StringId> for Strings {
    type Output = str;

    fn index(&self, id: StringId) -> &str {
        &self.text[self.spellings[id].0.clone()]
    }
}
