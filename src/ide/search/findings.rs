//! What some names stand for in each place, gathered from many units.
//!
//! Most items are the same in most units. One is analyzed again only if its fingerprint is new, or if the names lie in
//! other places, be it in the item or in the declarations before it.

use super::{Visit, tokens};
use crate::diagnostic::Severity;
use crate::ide::analysis::{Analysis, holds, is_among};
use crate::ide::overlay::{Aliases, Overlay};
use crate::ide::text::words;
use crate::ide::unit::{Unit, bytes};
use crate::ide::{Analyzer, Callable, ItemKind, check};
use crate::options::Stage;
use crate::source::{FileRange, SourceMap, Span, Symbol};
use crate::syntax::ast::{self, Node};
use crate::syntax::items::Choice;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

/// Where a name starts. Each of the compiler's own texts is one spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub file: usize,
    pub offset: usize,
}

#[derive(Clone)]
pub(super) struct File {
    pub name: String,
    pub is_built_in: bool,
    /// The first visit that read it, and what that left out.
    pub reader: Option<(usize, Vec<Range<usize>>)>,
    /// A visit of a shader that may read it.
    pub possible_reader: Option<usize>,
    /// Once they are needed: its text, and the words in it that spell each name.
    pub words: std::sync::OnceLock<(String, Vec<Vec<usize>>)>,
}

/// The files that are met, by number.
#[derive(Clone, Default)]
pub(super) struct Files {
    pub all: Vec<File>,
    pub aliases: Arc<Aliases>,
    numbers: FxHashMap<String, usize>,
}

impl Files {
    pub fn number(&mut self, name: &str) -> usize {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let own = self.aliases.resolve(name);
        let number = *self.numbers.entry(own.clone()).or_insert_with(|| {
            let is_built_in = own.starts_with('<');
            self.all.push(File {
                name: own,
                is_built_in,
                reader: None,
                possible_reader: None,
                words: Default::default(),
            });
            self.all.len() - 1
        });
        *self.numbers.entry(name.into()).or_insert(number)
    }
}

impl Index<usize> for Files {
    type Output = File;
    fn index(&self, number: usize) -> &File {
        &self.all[number]
    }
}

impl IndexMut<usize> for Files {
    fn index_mut(&mut self, number: usize) -> &mut File {
        &mut self.all[number]
    }
}

/// From where a declaration can be named.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Sight {
    /// In these bytes of its file.
    Local(Range<usize>),
    /// Also after a `.`.
    Member,
    Global,
    Macro,
}

#[derive(Default)]
pub(super) struct Findings {
    pub names: Vec<String>,
    pub files: Files,
    /// The declarations that each place may stand for.
    pub meanings: BTreeMap<Spot, BTreeSet<Spot>>,
    pub declarations: BTreeMap<Spot, Sight>,
    /// The declarations that are named where no edit can reach, each with such a place and the reason.
    pub obstacles: BTreeMap<Spot, (Spot, &'static str)>,
    pub callers: FxHashMap<Spot, Vec<(Callable, Range<usize>)>>,
    /// The errors of the code that has the names, by place and code.
    pub errors: BTreeMap<(Spot, &'static str), String>,
    /// For a rename: the [digest](tokens::digest) of each visit by its number, and the words of either name that some
    /// visit has not left out.
    pub digests: FxHashMap<usize, u64>,
    pub active: FxHashSet<Spot>,
    seen: FxHashSet<(u128, u64)>,
    /// The words of each name in each text, which is known by its file and its length.
    words: FxHashMap<(usize, usize, usize), Vec<usize>>,
}

/// The numbers of one unit's files.
struct Numbers(Vec<usize>, usize);

impl Numbers {
    fn spot(&self, map: &SourceMap, range: &FileRange) -> Spot {
        let offset = if map.file(range.file).is_builtin() { 0 } else { range.bytes.start as usize };
        Spot { file: self.0[range.file.index()], offset }
    }

    fn built_in(&self) -> Spot {
        Spot { file: self.1, offset: 0 }
    }
}

const PASTED: &str = "a macro pastes the name together";

impl Findings {
    pub fn new<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        Findings { names: names.into_iter().map(String::from).collect(), ..Findings::default() }
    }

    /// The places that a chain of links leads to, in either direction, if each step `joins`.
    pub fn closure(&self, start: Spot, joins: impl Fn(Spot, Spot) -> bool) -> BTreeSet<Spot> {
        let mut neighbours = FxHashMap::<Spot, Vec<Spot>>::default();
        for (&from, &to) in self.meanings.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to))) {
            if joins(from, to) {
                neighbours.entry(from).or_default().push(to);
                neighbours.entry(to).or_default().push(from);
            }
        }
        let (mut found, mut waiting) = (BTreeSet::from([start]), vec![start]);
        while let Some(spot) = waiting.pop() {
            waiting.extend(neighbours.get(&spot).into_iter().flatten().filter(|&&next| found.insert(next)));
        }
        found
    }

    /// Reads the unit of the visit with this `number`. The `texts` take the places of their files.
    pub fn read(
        &mut self,
        analyzer: &mut Analyzer,
        visit: &Visit,
        number: usize,
        texts: &[(String, impl AsRef<str>)],
        sources: &Overlay,
    ) -> Option<()> {
        let has_entry_point = visit.permutation.options.profile.is_some_and(|it| it.stage != Stage::Library);
        visit.read(analyzer, texts, &self.files.aliases.clone(), sources, |unit| {
            let (map, names) = (&*unit.reading.map, &*unit.reading.names);
            let numbers = map.files().map(|(_, file)| self.files.number(&file.name)).collect();
            let numbers = Numbers(numbers, self.files.number("<built-in>"));
            for (id, _) in map.files() {
                self.files[numbers.0[id.index()]].reader.get_or_insert_with(|| (number, check::inactive(map, id)));
            }
            let symbols: Vec<_> = self.names.iter().filter_map(|name| names.get(name)).collect();
            let entry_point =
                names.get(unit.reading.options.entry()).filter(|it| has_entry_point && symbols.contains(it));
            let mut focus = unit.reading.catalog.mentioning(|name| symbols.contains(&name));
            self.add_macros(unit, &focus, &numbers);
            if self.names.len() > 1 {
                self.digests.insert(number, tokens::digest(unit, &focus, &self.names));
                self.add_active(unit.reading.map, &numbers);
            }
            unit.reading.catalog.add_users(&mut focus);
            let whole = self.new_items(unit, &focus, &symbols, entry_point.is_some(), &numbers);
            (!whole.is_empty()).then_some(())?;
            unit.analyze(&Choice { whole, ..Choice::default() }, &focus, "", |analysis| {
                self.add_errors(analysis, &numbers);
                analysis.inspection.read_templates();
                self.add_mentions(analysis, &symbols, entry_point, &numbers);
                Some(())
            })
        })
    }

    fn new_items(
        &mut self,
        unit: &Unit,
        items: &[usize],
        symbols: &[Symbol],
        has_entry_point: bool,
        numbers: &Numbers,
    ) -> Vec<usize> {
        let (map, catalog) = (&*unit.reading.map, &unit.reading.catalog);
        let hash = |before: u64, spot| BuildHasherDefault::<DefaultHasher>::default().hash_one((before, spot));
        let mut declared = u64::from(has_entry_point);
        let is_new = |&item: &usize| {
            let mut own = declared;
            for (token, is_in_head) in catalog.spellings(item, symbols) {
                let spot = map.origin(token).map(|origin| numbers.spot(map, &map.range_of(origin)));
                own = hash(own, spot);
                declared = if is_in_head { hash(declared, spot) } else { declared };
            }
            catalog.fingerprint(item).is_none_or(|fingerprint| self.seen.insert((fingerprint, own)))
        };
        items.iter().copied().filter(is_new).collect()
    }

    fn add_active(&mut self, map: &SourceMap, numbers: &Numbers) {
        for (id, source) in map.files().filter(|(_, file)| !file.is_builtin()) {
            let (file, inactive) = (numbers.0[id.index()], std::cell::LazyCell::new(|| check::inactive(map, id)));
            for (index, name) in self.names.iter().enumerate() {
                let offsets =
                    self.words.entry((index, file, source.text.len())).or_insert_with(|| words(&source.text, name));
                for spot in offsets.iter().map(|&offset| Spot { file, offset }) {
                    if !self.active.contains(&spot) && !inactive.iter().any(|range| range.contains(&spot.offset)) {
                        self.active.insert(spot);
                    }
                }
            }
        }
    }

    /// A macro is also named in directives and in text that is left out, so any word counts that is no token of the unit.
    fn add_macros(&mut self, unit: &Unit, items: &[usize], numbers: &Numbers) {
        let (map, catalog) = (&*unit.reading.map, &unit.reading.catalog);
        let spot = |origin| numbers.spot(map, &map.range_of(origin));
        for (index, name) in self.names.iter().enumerate() {
            let Some(symbol) = unit.reading.names.get(name) else { continue };
            let all = map.outline.iter().flat_map(|outline| &outline.macros);
            let definitions: Vec<_> = all.filter(|it| it.0 == symbol).map(|it| spot(it.1)).collect();
            let Some(&first) = definitions.first() else { continue };
            let symbols = [symbol];
            let tokens = items.iter().flat_map(|&item| catalog.spellings(item, &symbols));
            let tokens: FxHashSet<_> = tokens.filter_map(|(token, _)| map.origin(token)).map(spot).collect();
            for (id, source) in map.files().filter(|(_, file)| !file.is_builtin()) {
                let file = numbers.0[id.index()];
                let offsets =
                    self.words.entry((index, file, source.text.len())).or_insert_with(|| words(&source.text, name));
                for own in offsets.iter().map(|&offset| Spot { file, offset }).filter(|own| !tokens.contains(own)) {
                    self.meanings.entry(own).or_default().insert(first);
                }
            }
            for definition in definitions {
                self.meanings.entry(definition).or_default().insert(first);
                self.declarations.insert(definition, Sight::Macro);
            }
            for call in map.traces.expansions().filter(|it| it.name == symbol).map(|it| it.call) {
                let range = map.range_of(call);
                if map.file(range.file).text.get(bytes(&range)) != Some(name) {
                    self.obstacles.entry(first).or_insert((spot(map.outermost(call)), PASTED));
                } else {
                    self.meanings.entry(spot(call)).or_default().insert(first);
                }
            }
        }
    }

    fn add_errors(&mut self, analysis: &Analysis, numbers: &Numbers) {
        for error in analysis.inspection.diagnostics().iter().filter(|it| it.severity == Severity::Error) {
            let mut spans = error.labels.iter().map(|label| label.span).chain([error.span]);
            if let Some(range) =
                analysis.map.range(error.span).filter(|_| spans.any(|it| is_among(&analysis.focus, it)))
            {
                self.errors.insert((numbers.spot(analysis.map, &range), error.code.number()), error.message.clone());
            }
        }
    }

    fn add_mentions(
        &mut self,
        analysis: &mut Analysis,
        symbols: &[Symbol],
        entry_point: Option<Symbol>,
        numbers: &Numbers,
    ) {
        let (map, mentions) = (analysis.map, analysis.inspection.mentions(|name| symbols.contains(&name.symbol)));
        for mention in mentions {
            let ast::Name { symbol, span } = mention.name;
            let spelled = |span| analysis.spelling(span, symbol).map(|range| numbers.spot(map, &range));
            let near = |span| map.range(span).map_or(numbers.built_in(), |range| numbers.spot(map, &range));
            let is_function = analysis.inspection.kind(&mention) == ItemKind::Function;
            for declaration in analysis.inspection.declarations(&mention) {
                let target = spelled(declaration).unwrap_or_else(|| near(declaration));
                self.declarations.entry(target).or_insert_with(|| sight(analysis, declaration));
                let pasted = [span, declaration].into_iter().find(|&it| !it.is_none() && spelled(it).is_none());
                if let Some(pasted) = pasted {
                    self.obstacles.entry(target).or_insert((near(pasted), PASTED));
                } else if is_function && entry_point == Some(symbol) && self.declarations[&target] == Sight::Global {
                    self.obstacles.entry(target).or_insert((target, "a shader's flags name it as the entry point"));
                }
                if let Some(own) = spelled(span) {
                    self.meanings.entry(own).or_default().insert(target);
                }
            }
            if let Some((own, call)) = spelled(span).filter(|_| is_function).zip(analysis.caller_of(mention.name))
                && call.0.name != super::detour::PROBE
            {
                let calls = self.callers.entry(own).or_default();
                calls.extend((!calls.contains(&call)).then_some(call));
            }
        }
    }
}

fn sight(analysis: &Analysis, declaration: Span) -> Sight {
    let ast = analysis.ast;
    let function = analysis.function_around(declaration).filter(|(function, _)| function.name.name.span != declaration);
    let is_parameter = |it: &&ast::Decl| ast[it.templates].iter().any(|header| holds(header.span, declaration));
    let template = ast::Decl::pool(ast).iter().find(is_parameter).map(|it| it.span.to(declaration));
    let is_member = |it: &ast::Record| holds(it.span, declaration) && it.name.name.span != declaration;
    let scope = template.or(function.map(|(_, whole)| whole)).and_then(|span| analysis.map.range(span));
    let spelled = analysis.map.origin(declaration.start()).map(|origin| analysis.map.range_of(origin));
    match scope.zip(spelled) {
        _ if ast::Record::pool(ast)
            .iter()
            .any(|it| is_member(it) && function.is_none_or(|(_, whole)| holds(whole, it.span)))
            && template.is_none() =>
        {
            Sight::Member
        }
        Some((scope, name)) if scope.file == name.file && scope.bytes.contains(&name.bytes.start) => {
            Sight::Local(bytes(&scope))
        }
        _ => Sight::Global,
    }
}
