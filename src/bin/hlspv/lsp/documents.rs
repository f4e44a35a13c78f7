//! The open documents.

use super::position::{Encoding, Lines};
use super::snapshot::{Buffer, Contents};
use gen_lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextDocumentItem};
use hlspv::ide;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub struct Open {
    pub buffer: Buffer,
    /// With its line ends as the client has them.
    text: String,
    pub version: i32,
    /// Changes with whatever its diagnostics depend on.
    pub revision: u64,
    /// The files that its last check read.
    pub reads: BTreeSet<PathBuf>,
    /// What it found at those that the project does not have, such as the header of an unsaved `#include`.
    pub outside: BTreeMap<PathBuf, Contents>,
    /// Whether the user has chosen its context.
    pub is_picked: bool,
    /// Whether its context must be looked at again before it is used.
    pub is_unsettled: bool,
    /// Whether a check of its own declarations can stand in for a build until that is done.
    pub may_check_quickly: bool,
    /// When it is to be built, if it has had only such a check.
    pub build_at: Option<Instant>,
}

#[derive(Default)]
pub struct Documents {
    pub all: BTreeMap<PathBuf, Open>,
    /// Those whose diagnostics are out of date, the one being edited first.
    stale: VecDeque<PathBuf>,
    clock: u64,
}

impl Documents {
    pub fn open(
        &mut self,
        path: &Path,
        TextDocumentItem { uri, version, text, .. }: TextDocumentItem,
        encoding: Encoding,
    ) {
        let lines = Arc::new(Lines::new(&text, encoding));
        let buffer = Buffer { uri, bytes: ide::encode(&lines.text).into(), lines, context: None, last_use: 0 };
        let (revision, reads, outside, is_picked, may_check_quickly, build_at) = Default::default();
        let open = Open {
            buffer,
            text,
            version,
            revision,
            reads,
            outside,
            is_picked,
            is_unsettled: true,
            may_check_quickly,
            build_at,
        };
        self.all.insert(path.into(), open);
        self.touch(path);
    }

    /// Returns the range that was replaced, and how many line breaks have taken its place.
    pub fn edit(
        &mut self,
        path: &Path,
        change: TextDocumentContentChangeEvent,
        encoding: Encoding,
    ) -> Option<(Range, u32)> {
        let Open { buffer, text, .. } = self.all.get_mut(path)?;
        let (range, new) = match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(it) => (it.range, it.text),
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(it) => {
                (Range::new(Position::default(), buffer.lines.position(text.len())), it.text)
            }
        };
        let [start, end] = [range.start, range.end.max(range.start)].map(|position| buffer.lines.offset(position));
        text.replace_range(start..end, &new);
        let replaced = buffer.lines.range(start..end);
        buffer.lines = Arc::new(Lines::new(text, encoding));
        buffer.bytes = ide::encode(&buffer.lines.text).into();
        Some((replaced, buffer.lines.position(start + new.len()).line.saturating_sub(replaced.start.line)))
    }

    pub fn note_use(&mut self, path: &Path) {
        self.clock += 1;
        self.all.get_mut(path).into_iter().for_each(|open| open.buffer.last_use = self.clock);
    }

    pub fn latest(&self) -> Option<&Open> {
        self.all.values().max_by_key(|open| open.buffer.last_use)
    }

    /// Notes that a file has changed, or has been opened or closed.
    pub fn touch(&mut self, changed: &Path) {
        self.note_use(changed);
        self.invalidate(|path, open| path == changed || open.reads.contains(changed));
        self.set_fresh(changed);
        if self.all.contains_key(changed) {
            self.stale.push_front(changed.into());
        }
    }

    pub fn invalidate(&mut self, is_stale: impl Fn(&Path, &Open) -> bool) {
        self.clock += 1;
        for (path, open) in self.all.iter_mut().filter(|(path, open)| is_stale(path, open)) {
            (open.revision, open.build_at) = (self.clock, None);
            self.stale.extend((!self.stale.contains(path)).then(|| path.clone()));
        }
    }

    /// Has a shader sought anew for each file that is read by itself for want of one, if it `may_have_one` now.
    pub fn reconsider(&mut self, may_have_one: impl Fn(&Path) -> bool) {
        let is_meant = |path: &Path, open: &Open| {
            let is_alone =
                open.buffer.context.as_ref().is_some_and(|it| !it.is_configured && it.key.shader.file == path);
            is_alone && !open.is_picked && may_have_one(path)
        };
        self.all.iter_mut().for_each(|(path, open)| open.is_unsettled |= is_meant(path, open));
        self.invalidate(is_meant);
    }

    pub fn next_stale(&self) -> Option<PathBuf> {
        self.stale.front().cloned()
    }

    pub fn set_fresh(&mut self, path: &Path) {
        self.stale.retain(|other| other != path);
    }
}
