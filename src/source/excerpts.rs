//! Relates the tokens that were parsed to those of the whole unit, when some were left out or put in.

use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct Excerpts {
    /// With none, nothing was left out.
    runs: Vec<Run>,
    /// The tokens that repairs have added afterwards, in order. Each lies where the one before it does.
    inserted: Vec<u32>,
}

/// Consecutive tokens that were kept.
#[derive(Clone)]
struct Run {
    /// What spans call the first.
    kept: u32,
    original: Range<u32>,
}

impl Excerpts {
    /// Says that the tokens `original` are numbered from `kept` on.
    pub fn push(&mut self, kept: u32, original: Range<u32>) {
        match self.runs.last_mut() {
            _ if original.is_empty() => {}
            Some(last) if last.original.end == original.start => last.original.end = original.end,
            _ => self.runs.push(Run { kept, original }),
        }
    }

    /// Says that a new token has this number, and that those from it on have moved up.
    pub fn insert(&mut self, token: u32) {
        let at = self.inserted.partition_point(|&other| other < token);
        self.inserted[at..].iter_mut().for_each(|later| *later += 1);
        self.inserted.insert(at, token);
    }

    /// The index that a kept token has in the whole unit.
    pub fn original(&self, kept: u32) -> u32 {
        let kept = kept - self.inserted.partition_point(|&token| token <= kept) as u32;
        let run = self.runs[..self.runs.partition_point(|run| run.kept <= kept)].last();
        run.map_or(kept, |run| kept - run.kept + run.original.start)
    }

    /// The number of the first kept token from `original` on.
    pub fn next_kept(&self, original: u32) -> u32 {
        let run = self.runs[..self.runs.partition_point(|run| run.original.start <= original)].last();
        let kept = run.map_or(0, |run| run.kept + original.min(run.original.end) - run.original.start);
        self.inserted.iter().fold(kept, |kept, &token| if token <= kept { kept + 1 } else { kept })
    }
}
