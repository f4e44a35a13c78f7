//! Which items of a unit declare each name. A name is one name in all namespaces.

use super::Placed;
use crate::source::Symbol;

pub(super) struct Names {
    /// By symbol.
    rows: Vec<u32>,
    /// By row: one more than the index of its last entry in `declarers`.
    last_declarers: Vec<u32>,
    declarers: Vec<Declarer>,
}

struct Declarer {
    item: u32,
    /// One more than the index of the entry before it.
    earlier: u32,
}

impl Names {
    /// `symbols` is one more than the highest symbol. Only the items that `counts` takes are listed.
    pub fn new(items: &[Placed], symbols: usize, counts: impl Fn(usize) -> bool) -> Self {
        let declarers = Vec::with_capacity(items.len());
        let mut names = Names { rows: vec![0; symbols], last_declarers: vec![0], declarers };
        for (item, placed) in items.iter().enumerate().filter(|&(item, _)| counts(item)) {
            placed.outline.iter().flat_map(|outline| outline.declares()).for_each(|&name| names.declare(name, item));
        }
        names
    }

    pub fn symbols(&self) -> usize {
        self.rows.len()
    }

    /// A number below [`Self::rows`] for each declared name, and 0 for the rest.
    #[inline]
    pub fn row(&self, name: Symbol) -> usize {
        self.rows[name.index()] as usize
    }

    pub fn rows(&self) -> usize {
        self.last_declarers.len()
    }

    /// The indices of the items that declare `name`.
    #[inline]
    pub fn declarers(&self, name: Symbol) -> impl Iterator<Item = usize> {
        let entry = |number: u32| self.declarers.get((number as usize).wrapping_sub(1));
        std::iter::successors(entry(self.last_declarers[self.row(name)]), move |it| entry(it.earlier))
            .map(|it| it.item as usize)
    }

    fn declare(&mut self, name: Symbol, item: usize) {
        let row = &mut self.rows[name.index()];
        if *row == 0 {
            *row = self.last_declarers.len() as u32;
            self.last_declarers.push(0);
        }
        let last = &mut self.last_declarers[*row as usize];
        self.declarers.push(Declarer { item: item as u32, earlier: *last });
        *last = self.declarers.len() as u32;
    }
}
