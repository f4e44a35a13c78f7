//! Code at a glance: its declarations, and the kind of each name.

use super::unit::{Unit, bytes, place};
use super::{Analyzer, Document, ItemKind, Place, macros};
use crate::sorting::CompactSort;
use crate::source::{self, FileId, FileRange, Span};
use crate::syntax::ast::{self, Ast, DeclKind, TypeKind};
use crate::syntax::items::Choice;
use rustc_hash::FxHashSet;
use std::ops::Range;

pub struct Declaration {
    pub name: String,
    pub kind: ItemKind,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub members: Vec<Declaration>,
    file: FileId,
}

/// A declaration or a macro, for a search by name.
pub struct Symbol {
    pub name: String,
    pub kind: ItemKind,
    /// The namespaces and the types around it, such as `a::B`.
    pub container: String,
    pub place: Place,
}

/// The declarations that have been listed, each by its file, its offset and its tokens.
#[derive(Default)]
pub struct Indexed(FxHashSet<(u64, u32, u64)>);

pub struct Highlight {
    pub range: Range<usize>,
    pub kind: ItemKind,
}

impl Analyzer {
    pub fn declarations(&mut self, document: Document) -> Vec<Declaration> {
        let found = self.read(document, |unit| {
            let own = unit.own?;
            Some(only_in(own, unit.declarations(unit.own_items())?))
        });
        found.unwrap_or_default()
    }

    /// The symbols of the document and of all that it includes. Most that `indexed` has are left out, and it gets the rest.
    pub fn symbols(&mut self, document: Document, indexed: &mut Indexed) -> Vec<Symbol> {
        let found = self.read(document, |unit| {
            let (map, catalog) = (&*unit.reading.map, &unit.reading.catalog);
            let files: Vec<_> = map.files().map(|(_, file)| xxhash_rust::xxh3::xxh3_64(file.name.as_bytes())).collect();
            let mut is_new = |at: &FileRange, hash| indexed.0.insert((files[at.file.index()], at.bytes.start, hash));
            let defined = macros::all(map, unit.reading.names).map(|(name, origin)| (name, map.range_of(origin)));
            let symbol = |(name, range): (&str, FileRange)| {
                Some(Symbol {
                    name: name.into(),
                    kind: ItemKind::Macro,
                    container: String::new(),
                    place: place(map, &range)?,
                })
            };
            let mut symbols: Vec<_> = defined.filter(|(_, range)| is_new(range, 0)).filter_map(symbol).collect();
            let start = |item| map.range(Span::token(catalog.tokens_of(item).start));
            let new: Vec<_> =
                catalog.all().filter(|&it| start(it).is_some_and(|at| is_new(&at, catalog.hash(it) as u64))).collect();
            if !new.is_empty() {
                let declarations = unit.declarations(new).unwrap_or_default();
                unit.flatten(declarations, "", &mut symbols);
            }
            Some(symbols)
        });
        found.unwrap_or_default()
    }

    /// The names of the document, in order.
    pub fn highlights(&mut self, document: Document) -> Vec<Highlight> {
        let found = self.read(document, |unit| {
            unit.inspect(&Choice { whole: unit.own_items(), ..Choice::default() }, |analysis| {
                let (map, mentions) = (analysis.map, analysis.mentions_in_focus());
                let names = mentions.iter().filter_map(|it| {
                    Some((analysis.own_spelling(it.name.span, it.name.symbol)?, analysis.inspection.kind(it)))
                });
                let origins = map.macro_uses().chain(macros::all(map, analysis.inspection.interner()).map(|it| it.1));
                let ranges =
                    origins.map(|origin| map.range_of(origin)).filter(|range| Some(range.file) == analysis.own);
                let macros = ranges.map(|range| (bytes(&range), ItemKind::Macro));
                let mut found: Vec<_> = macros.chain(names).map(|(range, kind)| Highlight { range, kind }).collect();
                found.compact_sort_by_key(|it| it.range.start);
                found.dedup_by(|next, kept| next.range.start < kept.range.end);
                Some(found)
            })
        });
        found.unwrap_or_default()
    }
}

/// A namespace that another file opens may have members in this one.
fn only_in(file: FileId, declarations: Vec<Declaration>) -> Vec<Declaration> {
    let keep = |it: Declaration| {
        let members = only_in(file, it.members);
        if it.file == file { vec![Declaration { members, ..it }] } else { members }
    };
    declarations.into_iter().flat_map(keep).collect()
}

impl Unit<'_> {
    fn declarations(&mut self, items: Vec<usize>) -> Option<Vec<Declaration>> {
        let chosen: Vec<_> = items.iter().map(|&item| self.reading.catalog.tokens_of(item)).collect();
        let (parsed, _) = self.tree(&Choice { heads: items, ..Choice::default() })?;
        Some(Lister { ast: &parsed.ast, unit: self, chosen: &chosen }.list(parsed.ast.root, ItemKind::Variable))
    }

    fn flatten(&self, declarations: Vec<Declaration>, container: &str, symbols: &mut Vec<Symbol>) {
        for Declaration { name, kind, name_range, members, file, .. } in declarations {
            self.flatten(members, format!("{container}::{name}").trim_start_matches("::"), symbols);
            let file = self.reading.map.file(file);
            let place = Place { file: super::overlay::canonical(&file.name), range: name_range };
            symbols.extend((!file.is_builtin()).then(|| Symbol { name, kind, container: container.into(), place }));
        }
    }
}

struct Lister<'a> {
    ast: &'a Ast,
    unit: &'a Unit<'a>,
    /// The tokens to list, in the whole unit. The tree also has what those mention.
    chosen: &'a [Range<u32>],
}

impl Lister<'_> {
    fn is_chosen(&self, span: Span) -> bool {
        let token = self.unit.reading.map.original_index(span.start());
        self.chosen.get(self.chosen.partition_point(|it| it.end <= token)).is_some_and(|it| it.start <= token)
    }

    fn entry(&self, name: ast::Name, kind: ItemKind, span: Span, members: Vec<Declaration>) -> Option<Declaration> {
        let map = &*self.unit.reading.map;
        (name.symbol != source::Symbol::EMPTY && (self.is_chosen(name.span) || !members.is_empty())).then_some(())?;
        let (own, whole) = (map.range(name.span)?, map.range(span.to(name.span))?);
        let (name_range, whole) = (bytes(&own), bytes(if whole.file == own.file { &whole } else { &own }));
        let range = whole.start.min(name_range.start)..whole.end.max(name_range.end);
        let name = self.unit.reading.names.resolve(name.symbol).into();
        Some(Declaration { name, kind, range, name_range, members, file: own.file })
    }

    fn record(&self, id: ast::RecordId) -> Option<Declaration> {
        let record = &self.ast[id];
        self.entry(record.name.name, ItemKind::Type, record.span, self.list(record.members?, ItemKind::Field))
    }

    /// `data` is the kind of the variables in the list.
    fn list(&self, declarations: ast::List<ast::DeclId>, data: ItemKind) -> Vec<Declaration> {
        let (ast, mut found) = (self.ast, Vec::new());
        for &ast::Decl { kind, span, .. } in ast[declarations].iter().map(|&id| &ast[id]) {
            let leaf = |name, kind| self.entry(name, kind, span, Vec::new());
            match kind {
                DeclKind::Variables { ty, declarators } | DeclKind::Typedef { ty, declarators } => {
                    if let TypeKind::Record(record) = ast[ty].kind {
                        found.extend(self.record(record));
                    }
                    let kind = if matches!(kind, DeclKind::Typedef { .. }) { ItemKind::Type } else { data };
                    found.extend(ast[declarators].iter().filter_map(|declarator| leaf(declarator.name.name, kind)));
                }
                DeclKind::Record(record) => found.extend(self.record(record)),
                DeclKind::Enum(id) => {
                    let enumerators = ast[ast[id].enumerators.unwrap_or_default()].iter();
                    let members =
                        enumerators.filter_map(|it| self.entry(it.name, ItemKind::Constant, it.name.span, Vec::new()));
                    found.extend(self.entry(ast[id].name.name, ItemKind::Type, span, members.collect()));
                }
                DeclKind::Function(id) => found.extend(leaf(ast[id].name.name, ItemKind::Function)),
                DeclKind::Alias { name, .. } => found.extend(leaf(name, ItemKind::Type)),
                DeclKind::Namespace { name: None, members, .. } => found.extend(self.list(members, data)),
                DeclKind::Namespace { name: Some(name), members, .. } => {
                    found.extend(self.entry(name, ItemKind::Namespace, span, self.list(members, data)))
                }
                DeclKind::Buffer(id) => found.extend(self.entry(
                    ast[id].name,
                    ItemKind::Type,
                    span,
                    self.list(ast[id].members, ItemKind::Field),
                )),
                _ => {}
            }
        }
        found
    }
}
