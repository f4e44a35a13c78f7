//! What the walks of one function have learnt.
//!
//! A walk that learns a lesson has acted on a wrong guess, so all that it has made since that guess is dropped: a part of
//! the walk if that holds the guess, and otherwise the whole. No lesson is ever unlearnt, and there are only so many, so
//! the walks come to an end.

use rustc_hash::FxHashMap;

use super::Path;
use super::identity::{Copies, LoopKey, VariableKey};
use super::loops::{LoopMemo, Motive};
use crate::diagnostic::Diagnostic;

/// After this many walks, every array that can be is put in memory, so that no chain of discoveries is long.
const CAREFUL_WALKS: usize = 4;

/// How many instructions one walk may drop by going back over parts. They take memory until it ends.
const DROPPED_INSTRUCTIONS: usize = 1 << 14;
/// What going back counts as, besides the instructions.
const COST_OF_RETURN: usize = 256;

/// How many parts had begun when a guess was made. A guess in a part is no earlier than that part's own moment.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(usize);

#[derive(Default)]
pub(super) struct Lessons {
    pub copies: Copies,
    /// Guesses that save work. Unlike the lessons, each is checked where it is used.
    pub loops: FxHashMap<LoopKey, LoopMemo>,
    /// What the user is to be told, if this walk is the last.
    pub messages: Vec<Diagnostic>,
    /// The loops around the place of the walk that stay rolled by choice, outermost first.
    pub left_to_driver: Vec<RolledLoop>,
    /// The parts of each variable that need memory. None lies within another.
    pinned: FxHashMap<VariableKey, Vec<Path>>,
    /// The loops whose bodies need a constant that unrolling may give.
    motives: FxHashMap<LoopKey, Motive>,
    /// They hold from the next walk on, so that one walk takes one step outwards.
    new_motives: Vec<(LoopKey, Motive)>,
    /// The parameters whose arguments must be copied in and out, and whether that is sure to matter.
    copied: FxHashMap<VariableKey, bool>,
    walks: usize,
    now: Moment,
    /// The first guess that has turned out wrong, and has not been taken back.
    wrong_since: Option<Moment>,
    dropped: usize,
}

#[derive(Clone, Copy)]
pub(super) struct RolledLoop {
    pub key: LoopKey,
    /// Whether it has `[unroll]`.
    pub is_hinted: bool,
    pub since: Moment,
}

/// Adds `path` to `paths`, of which none lies within another.
pub(super) fn add_path(paths: &mut Vec<Path>, path: &[u32]) {
    if !paths.iter().any(|known| path.starts_with(known)) {
        paths.retain(|known| !known.starts_with(path));
        paths.push(path.into());
    }
}

impl Lessons {
    /// Returns whether the function must be walked again.
    pub fn end_walk(&mut self) -> bool {
        (self.walks, self.dropped) = (self.walks + 1, 0);
        let has_learnt = self.wrong_since.is_some();
        if has_learnt {
            self.messages.clear();
            self.start_over();
        }
        has_learnt
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn begin_part(&mut self) -> Moment {
        self.now.0 += 1;
        self.now
    }

    /// Returns whether the part that began at `start`, and has made `size` instructions, must be walked again.
    /// If not, any wrong guess is left to a part around it, or to the whole walk.
    pub fn end_part(&mut self, start: Moment, size: usize) -> bool {
        let dropped = self.dropped + size + COST_OF_RETURN;
        let goes_back = self.wrong_since >= Some(start) && dropped <= DROPPED_INSTRUCTIONS;
        if goes_back {
            self.dropped = dropped;
            self.start_over();
        }
        goes_back
    }

    fn was_wrong(&mut self, since: Moment) {
        self.wrong_since = Some(self.wrong_since.map_or(since, |known| known.min(since)));
    }

    fn start_over(&mut self) {
        self.wrong_since = None;
        self.loops.retain(|_, memo| memo.outlives_walk());
        if !self.new_motives.is_empty() {
            self.loops.values_mut().for_each(LoopMemo::reconsider);
        }
        for (key, motive) in self.new_motives.drain(..) {
            let known = self.motives.entry(key).or_insert(motive);
            *known = motive.max(*known);
        }
    }

    /// Adds a message, unless its place has one.
    pub fn tell(&mut self, message: Diagnostic) {
        if self.messages.len() < crate::limits::REPORTED_WARNINGS
            && self.messages.iter().all(|told| told.span != message.span)
        {
            self.messages.push(message);
        }
    }

    pub fn pin(&mut self, key: VariableKey, path: &[u32], declared_at: Moment) {
        add_path(self.pinned.entry(key).or_default(), path);
        self.was_wrong(declared_at);
    }

    #[inline]
    pub fn pinned(&self, key: VariableKey) -> &[Path] {
        self.pinned.get(&key).map_or(&[], Vec::as_slice)
    }

    pub fn is_wholly_pinned(&self, key: VariableKey) -> bool {
        self.pinned(key).first().is_some_and(Path::is_empty)
    }

    pub fn pins_all_arrays(&self) -> bool {
        self.walks >= CAREFUL_WALKS
    }

    /// Something needs a constant. If unrolling the loops around it may give one, has the next walk do that.
    /// Loops without `[unroll]` are tried last, from the inside out, and only for the sake of legality.
    pub fn try_unrolling(&mut self, motive: Motive) -> bool {
        let untried = self.left_to_driver.iter().filter(|rolled| self.motive_for(rolled.key) < Some(motive));
        let mut chosen: Vec<_> = untried.clone().filter(|rolled| rolled.is_hinted).collect();
        if chosen.is_empty() && motive == Motive::Legality {
            chosen.extend(untried.rev().take(1));
        }
        self.new_motives.extend(chosen.iter().map(|rolled| (rolled.key, motive)));
        let since = chosen.iter().map(|rolled| rolled.since).min();
        since.inspect(|&since| self.was_wrong(since)).is_some()
    }

    pub fn motive_for(&self, key: LoopKey) -> Option<Motive> {
        self.motives.get(&key).copied()
    }

    pub fn copy_argument(&mut self, parameter: VariableKey, is_sure: bool) {
        *self.copied.entry(parameter).or_default() |= is_sure;
        self.was_wrong(Moment::default());
    }

    /// If a parameter's argument must be copied, whether that is sure to matter.
    pub fn must_copy(&self, parameter: VariableKey) -> Option<bool> {
        self.copied.get(&parameter).copied()
    }
}
