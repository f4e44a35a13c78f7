//! References, callers and renaming, across the shaders and the permutations of a project.
//!
//! A search reads each unit that may have the name, and [links](findings) each place that spells it to the declarations
//! that it stands for there. Whatever is linked, by however many steps, must keep one spelling. For a word that no
//! permutation reaches, the search makes up [one that does](detour). A [rename](rename) is tried out before it is given.

mod detour;
mod findings;
mod rename;
mod tokens;

use self::detour::Patch;
use self::findings::{Findings, Spot};
use super::overlay::{Aliases, Overlay, canonical};
use super::text::word_at;
use super::unit::Unit;
use super::{Analyzer, Call, Document, Place, decode};
use crate::options::Options;
use crate::sorting::CompactSort;
use crate::source::IncludeResolver;
use rustc_hash::FxHashSet;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

/// The shaders that a search may read. They are known by numbers.
pub trait Project {
    /// Those that may read a file, under any macros. It may be their main file.
    fn readers(&self, file: &str) -> Vec<usize>;

    /// The files that one may read.
    fn files(&self, shader: usize) -> Vec<String>;

    fn permutations(&self, shader: usize) -> Vec<Permutation>;

    /// The names of each file that links give several. Edits go to the first.
    fn aliases(&self) -> Vec<Vec<String>>;

    /// Hears how many shaders have been read, of those that are known to matter. `false` ends the search.
    fn goes_on(&self, done: usize, known: usize) -> bool;
}

/// One compile.
#[derive(Clone)]
pub struct Permutation {
    pub file: String,
    pub options: Options,
}

/// Why there is no answer.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub place: Option<Place>,
}

impl Refusal {
    fn new(reason: impl Into<String>) -> Self {
        Refusal { reason: reason.into(), place: None }
    }

    fn cancelled() -> Self {
        Refusal::new("the search was cancelled")
    }
}

/// A unit that is read: a permutation, perhaps with one file changed to reach more code.
#[derive(Clone)]
struct Visit {
    permutation: Permutation,
    patch: Option<(String, Patch)>,
}

impl Visit {
    /// Reads the unit, with some `texts` in place of their files. The first that has a name counts.
    fn read<T: Send>(
        &self,
        analyzer: &mut Analyzer,
        texts: &[(String, impl AsRef<str>)],
        aliases: &Aliases,
        below: &Overlay,
        work: impl FnOnce(&mut Unit) -> Option<T> + Send,
    ) -> Option<T> {
        let texts = texts.iter().map(|(name, text)| (aliases.resolve(name), text.as_ref())).collect();
        let (includes, main) = (Overlay { texts, aliases: Some(aliases), below }, &self.permutation.file);
        let text = decode(includes.read(main).ok()?);
        analyzer.read(Document::new(main, &text, &self.permutation.options, &includes), work)
    }
}

struct Search<'a> {
    analyzer: &'a mut Analyzer,
    project: &'a dyn Project,
    /// The files as they are, the document among them.
    sources: Overlay<'a>,
    findings: Findings,
    visits: Vec<Visit>,
    /// The name under the cursor.
    start: Spot,
    /// The files whose readers are known, and those readers.
    followed: FxHashSet<usize>,
    shaders: FxHashSet<usize>,
    waiting: VecDeque<usize>,
}

impl<'a> Search<'a> {
    /// Finds all that is linked to the name at an offset, and the meanings of any `other` name in the same units.
    fn run(
        analyzer: &'a mut Analyzer,
        document: Document<'a>,
        offset: usize,
        other: Option<&str>,
        project: &'a dyn Project,
    ) -> Result<Self, Refusal> {
        let word = word_at(document.text, offset);
        let name = Some(&document.text[word.clone()]).filter(|name| super::is_identifier(name));
        let name = name.ok_or_else(|| Refusal::new("there is no name here"))?;
        let mut findings = Findings::new([name].into_iter().chain(other));
        let own = canonical(document.name);
        for names in project.aliases() {
            let first = names.iter().find(|name| **name == own).unwrap_or(&names[0]);
            Arc::make_mut(&mut findings.files.aliases).0.extend(names.iter().map(|name| (name.clone(), first.clone())));
        }
        let start = Spot { file: findings.files.number(&own), offset: word.start };
        let sources = Overlay { texts: vec![(own, document.text)], aliases: None, below: document.includes };
        let (visits, followed, shaders, waiting) = Default::default();
        let mut search = Search { analyzer, project, sources, findings, visits, start, followed, shaders, waiting };
        let file = document.shader.unwrap_or(document.name).into();
        search.visit(Visit { permutation: Permutation { file, options: document.options.clone() }, patch: None });
        let mut tried = FxHashSet::default();
        loop {
            search.read_shaders()?;
            let mut spots = search.unreached().into_iter().chain(search.unread());
            let Some(detour) = spots.find_map(|spot| search.detour(spot, &mut tried)) else {
                return Ok(search);
            };
            search.visit(detour);
            search.go_on()?;
        }
    }

    fn go_on(&self) -> Result<(), Refusal> {
        let goes_on = self.project.goes_on(self.shaders.len() - self.waiting.len(), self.shaders.len());
        goes_on.then_some(()).ok_or_else(Refusal::cancelled)
    }

    /// Reads every shader that may read a file with a linked name.
    fn read_shaders(&mut self) -> Result<(), Refusal> {
        loop {
            for Spot { file, .. } in self.linked() {
                if self.followed.insert(file) {
                    let readers = self.project.readers(&self.findings.files[file].name);
                    self.waiting.extend(readers.into_iter().filter(|&shader| self.shaders.insert(shader)));
                }
            }
            if self.waiting.is_empty() {
                return Ok(());
            }
            while let Some(shader) = self.waiting.pop_front() {
                let reader = self.visits.len();
                for permutation in self.project.permutations(shader) {
                    self.go_on()?;
                    self.visit(Visit { permutation, patch: None });
                }
                for name in self.project.files(shader).iter().filter(|_| reader < self.visits.len()) {
                    let file = self.findings.files.number(name);
                    self.findings.files[file].possible_reader.get_or_insert(reader);
                }
            }
        }
    }

    fn visit(&mut self, visit: Visit) {
        let texts = Vec::from_iter(self.patched(&visit));
        self.findings.read(self.analyzer, &visit, self.visits.len(), &texts, &self.sources);
        self.visits.push(visit);
    }

    /// All the places that must keep the spelling of the name under the cursor.
    fn linked(&self) -> BTreeSet<Spot> {
        self.findings.closure(self.start, |_, _| true)
    }

    /// The declarations of the name under the cursor, and all its uses. A use that may stand for several does not join them.
    fn named(&self) -> (BTreeSet<Spot>, BTreeSet<Spot>) {
        let Findings { meanings, declarations: known, .. } = &self.findings;
        let own = meanings
            .get(&self.start)
            .into_iter()
            .flatten()
            .copied()
            .chain(known.contains_key(&self.start).then_some(self.start));
        let joins = |from: Spot, to: Spot| known.contains_key(&from) && known.contains_key(&to);
        let declarations: BTreeSet<_> = own.flat_map(|spot| self.findings.closure(spot, joins)).collect();
        let uses = meanings.iter().filter(|(_, own)| !own.is_disjoint(&declarations)).map(|(&spot, _)| spot).collect();
        (declarations, uses)
    }

    /// There is none in the compiler's own texts.
    fn place(&self, Spot { file, offset }: Spot) -> Option<Place> {
        let (file, len) = (&self.findings.files[file], self.findings.names[0].len());
        (!file.is_built_in).then(|| Place { file: file.name.clone(), range: offset..offset + len })
    }
}

impl Analyzer {
    /// The places that name what is named at an offset, by file and in order.
    pub fn references(
        &mut self,
        document: Document,
        offset: usize,
        with_declaration: bool,
        project: &dyn Project,
    ) -> Result<Vec<Place>, Refusal> {
        let search = Search::run(self, document, offset, None, project)?;
        let (declarations, uses) = search.named();
        let spots = if with_declaration { &uses | &declarations } else { &uses - &declarations };
        let mut places: Vec<_> = spots.into_iter().filter_map(|spot| search.place(spot)).collect();
        places.compact_sort_by(|a, b| (&a.file, a.range.start).cmp(&(&b.file, b.range.start)));
        Ok(places)
    }

    /// The functions that call the one whose name is at an offset.
    pub fn callers(&mut self, document: Document, offset: usize, project: &dyn Project) -> Result<Vec<Call>, Refusal> {
        let (search, mut calls) = (Search::run(self, document, offset, None, project)?, Vec::new());
        for (caller, range) in search.named().1.iter().filter_map(|spot| search.findings.callers.get(spot)).flatten() {
            Call::add(&mut calls, caller, range.clone());
        }
        Ok(calls)
    }
}
