//! Finds the [`Outline`] of each new item, from its first parse.

use super::outline::{LISTS, Member, Outline, Traits};
use super::{Item, Placed, Role, fingerprint_of, is_name, item_at};
use crate::source::{Excerpts, Interner, Span, Symbol};
use crate::syntax::ast::{self, AnnotationKind, Ast, DeclId, DeclKind, List, Modifiers, Node};
use crate::syntax::classify::Visible;
use crate::syntax::token::{Kind, Lexeme};
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use std::ops::Range;

/// Words that give an item traits wherever they stand. Lowering checks image formats even where they are not reached.
const WORDS: [(&str, Traits); 3] = [
    ("ext_type", Traits::UNIT_WIDE.union(Traits::SPREADS)),
    ("ext_type_def", Traits::UNIT_WIDE.union(Traits::SPREADS)),
    ("image_format", Traits::UNIT_WIDE),
];

/// The name of every operator that is declared outside a class. All items mention it.
const OPERATORS: Symbol = Symbol::EMPTY;

type Ranges = SmallVec<[Range<u32>; 2]>;

/// What is gathered from the tree for one item. Ranges are offsets in it.
#[derive(Default)]
struct Draft {
    is_parsed: bool,
    traits: Traits,
    declares: SmallVec<[Symbol; 4]>,
    /// Names in strings, as `patchconstantfunc` has them.
    quoted: Vec<Symbol>,
    /// Names that are late though they lie in none of those ranges.
    more_late: Vec<Symbol>,
    bodies: Ranges,
    late: Ranges,
    members: Vec<(Symbol, Range<u32>)>,
    enumerators: Vec<(Symbol, Range<u32>)>,
    visible: SmallVec<[Visible; 2]>,
}

/// Gives an outline to each item that has none, from a tree that has all of those and from the classifier's `log`.
/// Returns false, and gives none, if the items are not the tree's declarations.
pub(crate) fn outline(items: &[Placed], excerpts: &Excerpts, ast: &Ast, log: &[Visible], names: &Interner) -> bool {
    let drafts = items.iter().map(|placed| placed.is_new().then(Box::default)).collect();
    let mut reader = Reader { items, excerpts, ast, names, drafts };
    // The cuts also fall inside the annotations of effects, which the parser never sees.
    let is_skipped = |draft: &Option<Box<Draft>>| draft.as_ref().is_some_and(|draft| !draft.is_parsed);
    if reader.declarations(ast.root).is_none()
        || items.iter().zip(&reader.drafts).any(|(it, draft)| it.role == Role::Declaration && is_skipped(draft))
    {
        return false;
    }
    reader.nested_nodes(log);
    let words: Vec<_> = WORDS.iter().filter_map(|&(word, traits)| Some((names.get(word)?, traits))).collect();
    let mut lists = Lists { stamps: vec![0; names.len()], ..Lists::default() };
    for (placed, draft) in items.iter().zip(reader.drafts) {
        draft.map(|draft| placed.item.outline.get_or_init(|| draft.finish(placed.item, &words, &mut lists)));
    }
    true
}

struct Reader<'a> {
    items: &'a [Placed<'a>],
    excerpts: &'a Excerpts,
    ast: &'a Ast,
    names: &'a Interner,
    /// By item.
    drafts: Vec<Option<Box<Draft>>>,
}

impl Reader<'_> {
    fn item_of(&self, token: u32) -> Option<usize> {
        item_at(self.items, self.excerpts.original(token))
    }

    /// Reads the members of a namespace. Fails unless each lies within one item.
    fn declarations(&mut self, list: List<DeclId>) -> Option<()> {
        for &id in &self.ast[list] {
            let ast::Decl { kind, span, .. } = self.ast[id];
            let (first, last) = (self.item_of(span.start())?, self.item_of(span.last().start())?);
            let roles = [first, last].map(|index| self.items[index].role);
            if let DeclKind::Namespace { name, inline, members } = kind {
                (roles == [Role::Open, Role::Close]).then_some(())?;
                if let Some(draft) = &mut self.drafts[first] {
                    draft.declares.extend(name.map(|name| name.symbol));
                    draft.traits |= if inline || name.is_none() { Traits::DIRECTIVE } else { Traits::empty() };
                }
                self.declarations(members)?;
            } else if first != last || roles[0] != Role::Declaration {
                return None;
            } else if let Some(mut writer) = self.writer(span) {
                writer.declaration(id);
            }
        }
        Some(())
    }

    /// Reads what may stand anywhere in an item.
    fn nested_nodes(&mut self, log: &[Visible]) {
        let ast = self.ast;
        let records = ast::Record::pool(ast).iter().filter(|it| it.members.is_none()).map(|it| it.name.name);
        let enums = ast::Enum::pool(ast).iter().filter(|it| it.enumerators.is_none()).map(|it| it.name.name);
        for name in records.chain(enums) {
            if let Some(Writer { draft, .. }) = self.writer(name.span) {
                draft.declares.push(name.symbol);
                draft.more_late.push(name.symbol);
            }
        }
        // A prototype in a body declares a function of the namespace.
        let local = |it: &ast::Stmt| if let ast::StmtKind::Decl(id) = it.kind { Some(ast[id]) } else { None };
        for declaration in ast::Stmt::pool(ast).iter().filter_map(local) {
            if let DeclKind::Function(function) = declaration.kind
                && let Some(Writer { draft, .. }) = self.writer(declaration.span)
            {
                draft.declares.push(ast[function].name.name.symbol);
                draft.traits |= Traits::UNIT_WIDE;
            }
        }
        for annotation in ast::Annotation::pool(ast) {
            if let AnnotationKind::Register(ast::Register { profile: Some(_), .. }) = annotation.kind
                && let Some(Writer { draft, .. }) = self.writer(annotation.span)
            {
                draft.traits |= Traits::DEPENDS_ON_STAGE;
            }
        }
        let mut index = 0;
        for &entry in log {
            let at = self.excerpts.original(entry.at);
            index += self.items[index..].iter().take_while(|placed| placed.end <= at).count();
            if let Some(Some(draft)) = self.drafts.get_mut(index) {
                draft.visible.push(Visible { at: at - self.items[index].start, ..entry });
            }
        }
    }

    /// What writes the draft of the item that holds `span`, if it needs one.
    fn writer(&mut self, span: Span) -> Option<Writer<'_>> {
        let index = self.item_of(span.start())?;
        let Placed { item, start, .. } = self.items[index];
        let start = span.start() - (self.excerpts.original(span.start()) - start);
        let draft = self.drafts[index].as_mut()?;
        Some(Writer { ast: self.ast, names: self.names, lexemes: &item.lexemes, start, draft })
    }
}

struct Writer<'a> {
    ast: &'a Ast,
    names: &'a Interner,
    lexemes: &'a [Lexeme],
    /// What spans call the item's first token.
    start: u32,
    draft: &'a mut Draft,
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Site {
    is_member: bool,
    in_template: bool,
}

impl Writer<'_> {
    fn declaration(&mut self, id: DeclId) {
        let (ast, declaration) = (self.ast, self.ast[id]);
        let is_generic = ast[declaration.templates].iter().any(|header| !header.params.is_empty());
        let path = match declaration.kind {
            DeclKind::Function(function) => ast[function].name.path,
            DeclKind::Record(record) => ast[record].name.path,
            DeclKind::Variables { declarators, .. } => ast[declarators][0].name.path,
            _ => None,
        };
        let segments = path.map_or(&[][..], |path| &ast[ast[path].segments]);
        let is_function = matches!(declaration.kind, DeclKind::Function(_));
        let is_specialization = segments.last().is_some_and(|last| last.args.is_some());
        // An explicit specialization of a class or a function of a namespace is checked where it stands.
        let is_eager = !is_generic && segments.len() == 1 && !matches!(declaration.kind, DeclKind::Variables { .. });
        // The cuts miss an end now and then, and what follows a template need not be one.
        let is_whole_item = self.with_prefix(declaration.span).start == 0 && !self.draft.is_parsed;
        self.draft.is_parsed = true;
        for (traits, holds) in [
            (Traits::GENERIC, is_generic),
            (Traits::ENUM, matches!(declaration.kind, DeclKind::Enum(_))),
            (Traits::FUNCTION, is_function && path.is_none() && (is_generic || declaration.templates.is_empty())),
            (Traits::SPECIALIZATION, is_specialization),
            (Traits::EXPLICIT_CLASS, is_specialization && is_eager && !is_function),
        ] {
            self.draft.traits.set(traits, holds && is_whole_item);
        }
        if let DeclKind::Enum(id) = declaration.kind {
            self.enumerators(&ast[ast[id].enumerators.unwrap_or_default()]);
        }
        let declaration = if is_eager { ast::Decl { templates: List::EMPTY, ..declaration } } else { declaration };
        self.member(declaration, Site { is_member: false, in_template: false });
    }

    fn member(&mut self, declaration: ast::Decl, mut site: Site) {
        let ast = self.ast;
        if !declaration.templates.is_empty() && !std::mem::replace(&mut site.in_template, true) {
            self.draft.late.push(self.with_prefix(declaration.span));
        }
        match declaration.kind {
            DeclKind::Variables { ty, declarators } | DeclKind::Typedef { ty, declarators } => {
                self.tag(ast[ty].kind, site);
                ast[declarators].iter().for_each(|declarator| self.declare(declarator.name.name, site));
            }
            DeclKind::Record(record) => {
                // The members of an anonymous union would be names of the namespace.
                if ast[record].name.name.symbol == Symbol::EMPTY && !site.is_member {
                    self.draft.traits |= Traits::DIRECTIVE;
                }
                self.tag(ast::TypeKind::Record(record), site);
            }
            DeclKind::Enum(enumeration) => self.tag(ast::TypeKind::Enum(enumeration), site),
            DeclKind::Function(function) => self.function(&declaration, &ast[function], site),
            DeclKind::Alias { name, .. } => self.declare(name, site),
            DeclKind::NamespaceAlias { name, .. } => {
                self.declare(name, site);
                self.draft.traits |= Traits::DIRECTIVE;
            }
            DeclKind::Using(path) => {
                ast[ast[path].segments].last().into_iter().for_each(|last| self.declare(last.name, site));
            }
            DeclKind::Buffer(buffer) => ast[ast[buffer].members].iter().for_each(|&id| self.member(ast[id], site)),
            DeclKind::Empty | DeclKind::Instantiation | DeclKind::StaticAssert { .. } => {}
            _ => self.draft.traits |= Traits::DIRECTIVE,
        }
    }

    /// Finds those that can be left out: each is a plain number, and the next does not count on from it.
    fn enumerators(&mut self, enumerators: &[ast::Enumerator]) {
        for [own, next] in enumerators.array_windows() {
            let is_number = own.value.is_some_and(|value| matches!(self.ast[value].kind, ast::ExprKind::Int { .. }));
            if is_number && next.value.is_some() {
                let tokens = self.offsets(own.name.span).start..self.offsets(next.name.span).start;
                self.draft.enumerators.push((own.name.symbol, tokens));
            }
        }
    }

    fn declare(&mut self, name: ast::Name, site: Site) {
        if !site.is_member && name.symbol != Symbol::EMPTY {
            self.draft.declares.push(name.symbol);
        }
    }

    fn tag(&mut self, kind: ast::TypeKind, site: Site) {
        let ast = self.ast;
        match kind {
            ast::TypeKind::Record(record) => {
                self.declare(ast[record].name.name, site);
                let members = &ast[ast[record].members.unwrap_or(List::EMPTY)];
                members.iter().for_each(|&id| self.member(ast[id], Site { is_member: true, ..site }));
            }
            ast::TypeKind::Enum(id) => {
                self.declare(ast[id].name.name, site);
                let enumerators = ast[id].enumerators.filter(|_| !ast[id].scoped).unwrap_or(List::EMPTY);
                ast[enumerators].iter().for_each(|enumerator| self.declare(enumerator.name, site));
            }
            _ => {}
        }
    }

    fn function(&mut self, declaration: &ast::Decl, function: &ast::Function, site: Site) {
        let (ast, name) = (self.ast, function.name.name);
        self.tag(ast[function.return_type].kind, site);
        let is_operator = self.lexemes[self.offsets(name.span).start as usize].kind == Kind::Operator;
        match function.name.path.map(|path| &ast[ast[path].segments]) {
            _ if !is_operator => self.declare(name, site),
            // An operator is used without its name, so it goes with its class or with all other operators.
            Some([.., class, _]) => self.draft.declares.extend([class.name.symbol, OPERATORS]),
            _ if site.is_member => {}
            _ => self.draft.declares.push(OPERATORS),
        }
        for default in ast[function.params].iter().filter_map(|parameter| parameter.default) {
            self.draft.late.push(self.offsets(ast[default].span));
        }
        let attributes = &ast[declaration.attributes];
        for &argument in attributes.iter().flat_map(|attribute| &ast[attribute.args]) {
            if let ast::ExprKind::Str(text) = ast[argument].kind {
                self.draft.quoted.push(text);
            }
        }
        let is_exported = ast[function.return_type].modifiers.contains(Modifiers::EXPORT)
            || attributes.iter().any(|it| self.names.resolve(it.name.symbol).eq_ignore_ascii_case("shader"));
        if is_exported {
            self.draft.traits |= Traits::EXPORTED;
        }
        let Some(body) = function.body.map(|body| ast[body].span) else { return };
        if site.in_template {
        } else if ast.shows_body(function) {
            // What it calls may be defined between it and its use.
            let written = slice(self.lexemes, &self.offsets(body)).iter().filter(|lexeme| is_name(lexeme.kind));
            self.draft.more_late.extend(written.map(|lexeme| lexeme.symbol).chain([OPERATORS]));
        } else {
            self.draft.bodies.push(self.offsets(body));
        }
        let defines_type = matches!(ast[function.return_type].kind, ast::TypeKind::Record(_) | ast::TypeKind::Enum(_));
        if site.is_member && !is_operator && !is_exported && !defines_type {
            self.draft.members.push((name.symbol, self.with_prefix(declaration.span.to(body))));
        }
    }

    fn offsets(&self, span: Span) -> Range<u32> {
        span.start() - self.start..span.end() - self.start
    }

    /// The tokens of a declaration, with the headers, attributes and modifiers that its span may leave out.
    fn with_prefix(&self, span: Span) -> Range<u32> {
        let Range { start, end } = self.offsets(span);
        let before = &self.lexemes[..start as usize];
        let last_other = before.iter().rposition(|it| matches!(it.kind, Kind::Semi | Kind::LBrace | Kind::RBrace));
        let mut start = last_other.map_or(0, |at| at + 1);
        while before.get(start).is_some_and(|lexeme| lexeme.kind == Kind::Access) {
            start += 2;
        }
        start as u32..end
    }
}

impl Draft {
    fn finish(mut self, item: &Item, words: &[(Symbol, Traits)], lists: &mut Lists) -> Outline {
        let lexemes = &*item.lexemes;
        for &(_, traits) in words.iter().filter(|(word, _)| lexemes.iter().any(|lexeme| lexeme.symbol == *word)) {
            self.traits |= traits;
        }
        if self.traits.contains(Traits::UNIT_WIDE) {
            self.traits |= if self.late.is_empty() { Traits::empty() } else { Traits::SPREADS };
            self.bodies.clear();
            self.members.clear();
        }
        let is_enum = self.traits & (Traits::ENUM | Traits::UNIT_WIDE) == Traits::ENUM;
        if is_enum {
            self.members = std::mem::take(&mut self.enumerators);
        }
        self.declares.dedup();
        if let [name] = self.declares[..]
            && lexemes.iter().filter(|lexeme| lexeme.symbol == name).count() == 1
        {
            self.traits |= Traits::NAMED_ONCE;
        }
        let head = gaps(self.bodies.iter(), lexemes.len());
        let named = || self.declares.iter().chain(&self.quoted).copied().chain([OPERATORS]);
        self.more_late.extend(self.late.first().map(|_| OPERATORS));
        lists.names.clear();
        // In the order of `outline::NameList`.
        let bounds: [_; LISTS + 1] = [
            0,
            lists.add(self.declares.iter().copied(), lexemes, &[]),
            lists.add(self.more_late.iter().copied(), lexemes, &self.late),
            lists.add(named(), lexemes, &head),
            lists.add_doubtful(lexemes, &head),
            lists.add([], lexemes, &self.bodies),
            lists.add_doubtful(lexemes, &self.bodies),
            match self.members[..] {
                [] => lists.add([], lexemes, &[]),
                _ => {
                    // An enum declares its members too. Its first name stays, since that may be its only one.
                    let named = named().take(if is_enum { 1 } else { usize::MAX }).chain([OPERATORS]);
                    lists.add(named, lexemes, &gaps(self.members.iter().map(|it| &it.1), lexemes.len()))
                }
            },
        ];
        let member = |(name, tokens): (Symbol, Range<u32>)| {
            let mentions = lists.names.len() as u32
                ..lists.add([], lexemes, if is_enum { &[] } else { std::slice::from_ref(&tokens) });
            Member { name, tokens, mentions }
        };
        Outline {
            traits: self.traits,
            members: self.members.into_iter().map(member).collect(),
            head_hash: match self.bodies[..] {
                [] => item.hash,
                _ => fingerprint_of(head.iter().map(|range| slice(lexemes, range)), &mut lists.bytes),
            },
            names: lists.names[..].into(),
            bounds,
            visible: self.visible[..].into(),
            body_tokens: self.bodies[..].into(),
            late_tokens: self.late[..].into(),
        }
    }
}

fn slice<'a>(lexemes: &'a [Lexeme], range: &Range<u32>) -> &'a [Lexeme] {
    &lexemes[range.start as usize..range.end as usize]
}

/// What lies between `ranges`, which are in order.
fn gaps<'a>(ranges: impl Iterator<Item = &'a Range<u32>>, len: usize) -> Ranges {
    let (mut gaps, mut start) = (Ranges::new(), 0);
    ranges.for_each(|range| gaps.push(std::mem::replace(&mut start, range.end)..range.start));
    gaps.push(start..len as u32);
    gaps
}

/// Makes lists of names without repeats, one after another.
#[derive(Default)]
struct Lists {
    /// By symbol: the number of the last list that has it.
    stamps: Vec<u32>,
    number: u32,
    names: Vec<Symbol>,
    bytes: Vec<[u8; 4]>,
}

impl Lists {
    /// Lists the names `first`, and then those in some `ranges`. Returns where the list ends.
    fn add(&mut self, first: impl IntoIterator<Item = Symbol>, lexemes: &[Lexeme], ranges: &[Range<u32>]) -> u32 {
        self.number += 1;
        first.into_iter().for_each(|name| self.push(name));
        for range in ranges {
            // Whether a token is a new name is hard to predict, so each is written, and kept without a branch.
            let mut end = self.names.len();
            self.names.resize(end + range.len(), Symbol::EMPTY);
            for lexeme in slice(lexemes, range) {
                let stamp = &mut self.stamps[lexeme.symbol.index()];
                let is_new = is_name(lexeme.kind) & (*stamp != self.number);
                self.names[end] = lexeme.symbol;
                (*stamp, end) = select_unpredictable(is_new, (self.number, end + 1), (*stamp, end));
            }
            self.names.truncate(end);
        }
        self.names.len() as u32
    }

    /// The same for the names beside a `<`, those that may end a cast, and the words that may be modifiers.
    fn add_doubtful(&mut self, lexemes: &[Lexeme], ranges: &[Range<u32>]) -> u32 {
        use Kind::*;
        self.number += 1;
        let kind = |at: usize| lexemes.get(at).map_or(End, |lexeme| lexeme.kind);
        let offsets = ranges.iter().flat_map(|range| range.start as usize..range.end as usize);
        for at in offsets.filter(|&at| matches!(lexemes[at].kind, Contextual | Lt | LBracket | RParen)) {
            let (before, after) = (at.wrapping_sub(1), at + 1);
            let may_be_cast = matches!(kind(after), LParen | Plus | Minus | PlusPlus | MinusMinus);
            if kind(at) == Contextual {
                self.push(lexemes[at].symbol);
            } else if kind(before) == Ident && (kind(at) != RParen || may_be_cast) {
                self.push(lexemes[before].symbol);
            }
            if kind(at) == Lt && kind(after) == Ident {
                self.push(lexemes[after].symbol);
            }
        }
        self.names.len() as u32
    }

    fn push(&mut self, name: Symbol) {
        if std::mem::replace(&mut self.stamps[name.index()], self.number) != self.number {
            self.names.push(name);
        }
    }
}
