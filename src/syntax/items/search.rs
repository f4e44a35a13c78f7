//! Closes a selection under names.

use super::outline::{Outline, Traits};
use super::selection::{Kept, Mention};
use super::{Placed, Selection, Status, Survey};
use crate::source::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many specializations make a table.
const TABLE: usize = 32;

pub(super) struct Search<'a> {
    /// The statuses of the items, if tables are to be left out.
    pub withholds_by: Option<&'a [Status]>,
    selection: &'a mut Selection,
    items: &'a [Placed<'a>],
    survey: &'a Survey,
    /// How much a mention keeps of the items that declare the name.
    brings: Kept,
    /// Lists of names that are yet to be mentioned.
    waiting: Vec<(&'a [Symbol], Mention)>,
    /// The mentions of the members of kept items, by the names that would bring them in.
    dormant: FxHashMap<Symbol, SmallVec<[&'a [Symbol]; 2]>>,
}

impl<'a> Search<'a> {
    pub fn new(selection: &'a mut Selection, items: &'a [Placed<'a>], survey: &'a Survey, brings: Kept) -> Self {
        let (waiting, dormant) = Default::default();
        let mut search = Search { withholds_by: None, selection, items, survey, brings, waiting, dormant };
        for (index, placed) in items.iter().enumerate() {
            if let (Kept::Mentioned, Some(outline)) = (search.selection.kept[index], placed.outline) {
                search.add_members(outline);
            }
        }
        search
    }

    pub fn keep(&mut self, index: usize, wanted: Kept) {
        let outline = self.items[index].outline;
        let has_members = outline.is_some_and(|outline| !outline.members.is_empty());
        let wanted = if has_members || wanted == Kept::Head { wanted } else { Kept::Whole };
        if self.selection.kept[index] >= wanted {
            return;
        }
        self.selection.kept[index] = wanted;
        let Some(outline) = outline else { return };
        let names = if wanted == Kept::Mentioned { outline.outside_members() } else { outline.head() };
        // Nothing is remembered of the check of a unit-wide item, so it must meet the specializations that it may repeat.
        let is_only_declared = outline.traits & (Traits::NAMED_ONCE | Traits::UNIT_WIDE) == Traits::NAMED_ONCE;
        let (declared, used) = names.split_at(is_only_declared.into());
        self.waiting.extend([(declared, Mention::Declaration), (used, Mention::Use)]);
        match wanted {
            Kept::Whole => self.waiting.push((outline.bodies(), Mention::Use)),
            Kept::Mentioned => self.add_members(outline),
            Kept::Head | Kept::Nothing => {}
        }
    }

    fn add_members(&mut self, outline: &'a Outline) {
        for member in outline.members.iter().filter(|member| !member.mentions.is_empty()) {
            if self.selection.mentions(member.name) {
                self.waiting.push((outline.mentions_of(member), Mention::Use));
            } else {
                self.dormant.entry(member.name).or_default().push(outline.mentions_of(member));
            }
        }
    }

    pub fn mention(&mut self, names: &[Symbol], mention: Mention) {
        for &name in names {
            if self.selection.mentions[name.index()] >= mention {
                continue;
            }
            self.selection.mentions[name.index()] = mention;
            let (items, survey) = (self.items, self.survey);
            let declarers = || survey.names.declarers(name);
            let statuses = self.withholds_by;
            let spare_label =
                |index: usize| if let Status::Spare(label) = statuses?[index] { Some(label) } else { None };
            let is_table = declarers().filter_map(spare_label).nth(TABLE - 1).is_some();
            for index in declarers() {
                let is_specialization =
                    || items[index].outline.is_some_and(|it| it.traits.contains(Traits::SPECIALIZATION));
                match spare_label(index).filter(|_| is_table) {
                    _ if mention == Mention::Declaration && is_specialization() => {}
                    Some(label) => self.selection.withheld.push(label),
                    None => self.keep(index, self.brings),
                }
            }
            if let Some(members) = self.dormant.remove(&name) {
                self.waiting.extend(members.iter().map(|&names| (names, Mention::Use)));
            }
        }
    }

    pub fn finish(mut self) {
        while let Some((names, mention)) = self.waiting.pop() {
            self.mention(names, mention);
        }
        self.selection.add_namespaces(self.items);
    }
}
