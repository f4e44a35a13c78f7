//! Preprocesses text once for each set of values of the macros that it reads, and replays it afterwards.
//!
//! A *stretch* is the text of one file from one barrier to the next. Barriers are the end of the file and every
//! directive but conditionals, `#define` and `#undef`. They are always obeyed anew, so files are sought and read just as
//! without a cache. What a stretch comes to depends on nothing but its position, the [`Standing`] there and its [`Reads`].
//! One that depends on more, or has any other effect such as a message, is *spoiled* and never kept.
//!
//! Text that has come to different things is likely to do so again, and mostly in a few places. So from then on a
//! stretch also ends at a *seam*, which is the first directive that is obeyed in each few kilobytes of the file.

use super::macros::Definition;
use super::reads::Reads;
use super::{Conditional, Frame, Guard, Preprocessor, scan};
use crate::limits::{EXPANDED_TOKENS, SPELLED_BYTES};
use crate::source::{Outline, Symbol, Trace};
use crate::syntax::unit::{Run, Unit};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// Within more conditionals than this, no stretch is kept: each would hold a copy of them.
const DEEPEST_NEST: usize = 64;
const BYTES_BETWEEN_SEAMS: usize = 4 << 10;

pub(super) struct Stretch {
    before: Standing,
    pub reads: Reads,
    after: Standing,
    pub writes: Vec<(Symbol, Option<Definition>)>,
    /// The values of `__COUNTER__` that it took.
    counter: Range<u32>,
    produced: usize,
    spelled: usize,
    /// One more than the highest symbol that it may hold.
    symbols: usize,
    run: Arc<Run>,
    trace: Arc<Trace>,
    /// What it has noted for an editor.
    outline: Outline,
}

/// Where the reading of the current file stands.
#[derive(PartialEq, Eq)]
struct Standing {
    offset: usize,
    at_directive: bool,
    guard: Guard,
    is_renumbered: bool,
    conditionals: SmallVec<[Conditional; 2]>,
    legacy_macro_expansion: bool,
}

/// What a stretch began with.
pub(in crate::syntax) struct Beginning {
    position: u32,
    standing: Option<Standing>,
    /// The offset from which on a directive ends it.
    seam: usize,
    tally: Tally,
    /// What had been noted for an editor before it.
    outline: Option<Outline>,
}

/// What the expander counts over a whole unit.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub produced: usize,
    pub spelled: usize,
    pub counter: u32,
}

impl Stretch {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.reads.bytes()
            + size_of_val(&self.writes[..])
            + self.run.bytes()
            + self.trace.bytes()
            + self.outline.bytes()
    }
}

impl Frame {
    /// Where the name of a directive may start, if one comes next.
    fn after_hash(&self) -> Option<usize> {
        let is_at_hash = || self.file.text.as_bytes().get(self.offset) == Some(&b'#');
        if self.at_directive { Some(self.offset) } else { is_at_hash().then_some(self.offset + 1) }
    }
}

impl Preprocessor<'_> {
    /// Whether a barrier comes next, once the tokens at hand are read.
    pub(in crate::syntax) fn is_at_barrier(&self) -> bool {
        let Some(frame) = self.frames.last().filter(|_| !self.stopped) else { return true };
        let text = frame.file.text.as_bytes();
        frame.after_hash().map_or(frame.offset == text.len(), |start| {
            !matches!(
                &text[scan::word(text, start)],
                b"define" | b"undef" | b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" | b"endif"
            )
        })
    }

    pub(in crate::syntax) fn is_at_end_of(&self, stretch: &Beginning) -> bool {
        let is_at_seam = |frame: &Frame| frame.offset >= stretch.seam && frame.after_hash().is_some();
        self.is_at_barrier() || self.frames.last().is_some_and(is_at_seam)
    }

    /// Replays the stretch that comes next, or else returns what [`Self::end_stretch`] needs after it has been read.
    pub(in crate::syntax) fn begin_stretch(&mut self, unit: &mut Unit, is_at_seam: bool) -> Option<Beginning> {
        self.flush_reads();
        let (position, standing, tally) = (self.here(0).position, self.standing(), self.expander.tally);
        let holds = |stretch: &Stretch| {
            Some(&stretch.before) == standing.as_ref()
                && (stretch.counter.is_empty() || stretch.counter.start == tally.counter)
                && stretch.reads.hold_for(&self.macros)
                && tally.produced + stretch.produced <= EXPANDED_TOKENS
                && tally.spelled + stretch.spelled <= SPELLED_BYTES
                && unit.has_room_for(stretch.run.lexemes.len())
        };
        if let Some(stretch) = self.cache.and_then(|cache| cache.stretch(position, holds)) {
            self.replay(&stretch, unit);
            return None;
        }
        // What the expander remembers would hide reads, and differ from that of a unit which replays the text before.
        self.macros.version += 1;
        if self.recorder.is_some() {
            self.stretch_number += 1;
        }
        self.is_spoiled = false;
        let outline = self.cache.and(self.map.outline.as_mut()).map(std::mem::take);
        let varies = is_at_seam || self.cache.is_some_and(|cache| cache.has_stretch_at(position));
        let seam = if varies { (self.frame().offset + 1).next_multiple_of(BYTES_BETWEEN_SEAMS) } else { usize::MAX };
        Some(Beginning { position, standing, seam, tally, outline })
    }

    pub(in crate::syntax) fn end_stretch(&mut self, beginning: Beginning, unit: &mut Unit) {
        let (Some(cache), Some(recorder)) = (self.cache, &mut self.recorder) else { return };
        let ((reads, writes), run, trace) = (recorder.summary(&self.macros), unit.seal(), self.map.traces.seal());
        self.flush_reads();
        let Beginning { position, standing, tally: start, outline: earlier, .. } = beginning;
        let outline = std::mem::replace(&mut self.map.outline, earlier).unwrap_or_default();
        self.map.outline.iter_mut().for_each(|all| all.append(&outline));
        // An error is reported once, but may change what follows.
        let is_sound = !self.is_spoiled && !self.diagnostics.has_errors();
        let end = self.expander.tally;
        let Some((before, after)) = standing.zip(self.standing()).filter(|_| is_sound) else { return };
        let (produced, spelled) = (end.produced - start.produced, end.spelled - start.spelled);
        let (counter, symbols) = (start.counter..end.counter, self.names.len());
        let stretch =
            Stretch { before, reads, after, writes, counter, produced, spelled, symbols, run, trace, outline };
        cache.add_stretch(position, stretch);
    }

    fn replay(&mut self, stretch: &Stretch, unit: &mut Unit) {
        if stretch.symbols > self.names.len() {
            self.names.catch_up();
        }
        self.report_reads(Some(stretch));
        self.macros.cover(self.names.len());
        stretch.writes.iter().for_each(|&(name, definition)| self.macros.bind(name, definition));
        let tally = &mut self.expander.tally;
        tally.produced += stretch.produced;
        tally.spelled += stretch.spelled;
        tally.counter += stretch.counter.len() as u32;
        let Standing { offset, at_directive, guard, ref conditionals, .. } = stretch.after;
        let frame = self.frame();
        (frame.offset, frame.at_directive, frame.guard) = (offset, at_directive, guard);
        let outer = frame.outer_conditionals;
        self.conditionals.truncate(outer);
        self.conditionals.extend_from_slice(conditionals);
        unit.append(stretch.run.clone());
        self.map.traces.append(stretch.trace.clone());
        self.map.outline.iter_mut().for_each(|all| all.append(&stretch.outline));
    }

    /// There is none where nothing is kept.
    fn standing(&self) -> Option<Standing> {
        let frame = self.frames.last().filter(|_| self.cache.is_some())?;
        let own = self.conditionals.get(frame.outer_conditionals..).filter(|own| own.len() <= DEEPEST_NEST)?;
        Some(Standing {
            offset: frame.offset,
            at_directive: frame.at_directive,
            guard: frame.guard,
            is_renumbered: frame.is_renumbered,
            conditionals: own.into(),
            legacy_macro_expansion: self.input.options.legacy_macro_expansion,
        })
    }
}

#[test]
fn little_is_read_again_of_a_text_that_varies_in_one_place() {
    use crate::source::{Interner, Register, SourceFile, SourceMap};
    let same = "int a;\n#if 1\n#endif\n".repeat(2000);
    let main = Arc::new(SourceFile::new("a.hlsl".into(), format!("{same}int b = VALUE;\n{same}")));
    let (cache, mut names) = (super::FileCache::default(), Interner::of(&Register::new(&crate::syntax::interner())));
    let [.., second, third] = [1, 2, 3].map(|value| {
        let options = &crate::Options::from_args([format!("-DVALUE={value}")]).unwrap();
        let resolver = &|_: &str| Err(std::io::ErrorKind::NotFound.into());
        let input = super::Input { main: main.clone(), options, resolver, is_attribute: |_| false };
        let (mut map, mut diagnostics, before) = (SourceMap::default(), Default::default(), cache.bytes());
        let source = Preprocessor::new(&input, Some(&cache), &mut names, &mut map, &mut diagnostics);
        assert!(Unit::read(source, &mut Default::default()).is_some());
        cache.bytes() - before
    });
    assert!(third < second / 10, "{third} bytes after {second}");
}
