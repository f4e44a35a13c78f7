//! What an item declares and mentions. That depends on its tokens alone, so it is found once, at its first parse.

use super::{Fingerprint, Item, Placed, Role, fingerprint_of, is_name, item_at};
use crate::source::{Excerpts, Interner, Span, Symbol};
use crate::syntax::ast::{self, AnnotationKind, Ast, DeclId, DeclKind, List, Modifiers, Node};
use crate::syntax::classify::Visible;
use crate::syntax::token::{Kind, Lexeme};
use std::ops::Range;

pub(super) struct Outline {
    pub traits: Traits,
    /// The names that it adds to a namespace or adds something to, whatever the namespace.
    pub declares: Box<[Symbol]>,
    /// The fingerprint of its *head*: all but the bodies of its plain functions, which are neither `constexpr` nor
    /// `auto`. Other items can see no more.
    pub head_hash: Fingerprint,
    pub head: Mentions,
    pub bodies: Mentions,
    /// Those of each body, with its braces, in order.
    pub body_tokens: Box<[Range<u32>]>,
    /// The names that are looked up where the item is used: those in templates, default arguments and incomplete types.
    pub late: Box<[Symbol]>,
    late_tokens: Box<[Range<u32>]>,
    /// What the classifier learns from it, by offset.
    pub visible: Box<[Visible]>,
    /// In order.
    pub methods: Box<[Method]>,
    /// The names that it mentions outside those.
    pub without_methods: Box<[Symbol]>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(super) struct Traits: u8 {
        /// It is a template with parameters, whose check instantiates nothing.
        const GENERIC = 1;
        /// It may change what any later name means, as `using namespace` does.
        const DIRECTIVE = 2;
        /// It is an entry point or an export of a library.
        const EXPORTED = 4;
        /// It has a `register` for one profile.
        const DEPENDS_ON_STAGE = 8;
        /// It has an attribute that concerns the whole module, wherever it stands.
        const UNIT_WIDE = 16;
        /// So has whatever uses it: a type that is defined by number, say, is defined by a call anywhere.
        const SPREADS = 32;
        /// It declares one name, and mentions it nowhere else. That comes first in its head.
        const NAMED_ONCE = 64;
    }
}

#[derive(Default)]
pub(super) struct Mentions {
    pub names: Box<[Symbol]>,
    /// Those that stand where the classifier may ask what they have ever been declared as.
    pub doubtful: Box<[Symbol]>,
}

/// The definition of a method, which matters only to code that mentions its name.
pub(super) struct Method {
    pub name: Symbol,
    pub tokens: Range<u32>,
    pub mentions: Box<[Symbol]>,
}

/// Words that give an item traits wherever they stand. Lowering checks image formats even where they are not reached.
const WORDS: [(&str, Traits); 3] = [
    ("ext_type", Traits::UNIT_WIDE.union(Traits::SPREADS)),
    ("ext_type_def", Traits::UNIT_WIDE.union(Traits::SPREADS)),
    ("image_format", Traits::UNIT_WIDE),
];

/// The name of every operator that is declared outside a class. All items mention it.
const OPERATORS: Symbol = Symbol::EMPTY;

impl Outline {
    /// Whether the token at `offset` is checked where the item is used.
    pub fn is_late(&self, offset: u32) -> bool {
        self.late_tokens.iter().any(|tokens| tokens.contains(&offset))
    }
}

/// What is gathered from the tree for one item. Ranges are offsets in it.
#[derive(Default)]
struct Draft {
    is_parsed: bool,
    traits: Traits,
    declares: Vec<Symbol>,
    /// Names in strings, as `patchconstantfunc` has them.
    quoted: Vec<Symbol>,
    /// Names that are late though they lie in none of those ranges.
    more_late: Vec<Symbol>,
    bodies: Vec<Range<u32>>,
    late: Vec<Range<u32>>,
    methods: Vec<(Symbol, Range<u32>)>,
    visible: Vec<Visible>,
}

/// Gives an outline to each item that has none, from a tree that has all of those and from the classifier's `log`.
/// Returns false, and gives none, if the items are not the tree's declarations.
pub(crate) fn outline(items: &[Placed], excerpts: &Excerpts, ast: &Ast, log: &[Visible], names: &Interner) -> bool {
    let drafts = items.iter().map(|placed| placed.is_new().then(Box::default)).collect();
    let mut reader = Reader { items, excerpts, ast, names, drafts };
    // The cuts also fall inside the annotations of effects, which the parser never sees.
    let is_skipped = |draft: &Option<Box<Draft>>| draft.as_ref().is_some_and(|draft| !draft.is_parsed);
    if reader.declarations(ast.root).is_none()
        || items.iter().zip(&reader.drafts).any(|(it, draft)| it.item.role == Role::Declaration && is_skipped(draft))
    {
        return false;
    }
    reader.nested_nodes(log);
    let words: Vec<_> = WORDS.iter().filter_map(|&(word, traits)| Some((names.get(word)?, traits))).collect();
    let mut sets = Sets { stamps: vec![0; names.len()], ..Sets::default() };
    for (placed, draft) in items.iter().zip(reader.drafts) {
        draft.map(|draft| placed.item.outline.get_or_init(|| draft.finish(placed.item, &words, &mut sets)));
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
            let roles = [first, last].map(|index| self.items[index].item.role);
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
            index += self.items[index..].iter().take_while(|placed| placed.end() <= at).count();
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
        let is_generic = self.ast[self.ast[id].templates].iter().any(|header| !header.params.is_empty());
        // The cuts miss an end now and then, and what follows a template need not be one.
        let is_whole_item = self.with_prefix(self.ast[id].span).start == 0 && !self.draft.is_parsed;
        self.draft.is_parsed = true;
        self.draft.traits.set(Traits::GENERIC, is_generic && is_whole_item);
        self.member(id, Site { is_member: false, in_template: false });
    }

    fn member(&mut self, id: DeclId, mut site: Site) {
        let (ast, declaration) = (self.ast, self.ast[id]);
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
            DeclKind::Buffer(buffer) => ast[ast[buffer].members].iter().for_each(|&id| self.member(id, site)),
            DeclKind::Empty | DeclKind::Instantiation | DeclKind::StaticAssert { .. } => {}
            _ => self.draft.traits |= Traits::DIRECTIVE,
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
                members.iter().for_each(|&id| self.member(id, Site { is_member: true, ..site }));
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
            self.draft.methods.push((name.symbol, self.with_prefix(declaration.span.to(body))));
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
    fn finish(mut self, item: &Item, words: &[(Symbol, Traits)], sets: &mut Sets) -> Outline {
        let lexemes = &*item.lexemes;
        for &(_, traits) in words.iter().filter(|(word, _)| lexemes.iter().any(|lexeme| lexeme.symbol == *word)) {
            self.traits |= traits;
        }
        if self.traits.contains(Traits::UNIT_WIDE) {
            self.traits |= if self.late.is_empty() { Traits::empty() } else { Traits::SPREADS };
            self.bodies.clear();
            self.methods.clear();
        }
        if let [name] = self.declares[..]
            && lexemes.iter().filter(|lexeme| lexeme.symbol == name).count() == 1
        {
            self.traits |= Traits::NAMED_ONCE;
        }
        let (head, named) =
            (gaps(&self.bodies, lexemes.len()), [&self.declares[..], &self.quoted, &[OPERATORS]].concat());
        self.more_late.extend(self.late.first().map(|_| OPERATORS));
        let head_hash = match self.bodies[..] {
            [] => item.hash,
            _ => fingerprint_of(head.iter().map(|range| slice(lexemes, range)), &mut sets.bytes),
        };
        let method_tokens: Vec<_> = self.methods.iter().map(|(_, tokens)| tokens.clone()).collect();
        let method =
            |(name, tokens)| Method { name, mentions: sets.names(lexemes, &[Range::clone(&tokens)], &[]), tokens };
        Outline {
            traits: self.traits,
            methods: self.methods.into_iter().map(method).collect(),
            declares: sets.names(lexemes, &[], &self.declares),
            head_hash,
            head: Mentions { names: sets.names(lexemes, &head, &named), doubtful: sets.doubtful(lexemes, &head) },
            bodies: Mentions {
                names: sets.names(lexemes, &self.bodies, &[]),
                doubtful: sets.doubtful(lexemes, &self.bodies),
            },
            late: sets.names(lexemes, &self.late, &self.more_late),
            late_tokens: self.late.into(),
            body_tokens: self.bodies.into(),
            visible: self.visible.into(),
            without_methods: match method_tokens[..] {
                [] => Box::default(),
                _ => sets.names(lexemes, &gaps(&method_tokens, lexemes.len()), &named),
            },
        }
    }
}

fn slice<'a>(lexemes: &'a [Lexeme], range: &Range<u32>) -> &'a [Lexeme] {
    &lexemes[range.start as usize..range.end as usize]
}

/// What lies between `ranges`, which are in order.
fn gaps(ranges: &[Range<u32>], len: usize) -> Vec<Range<u32>> {
    let starts = [0].into_iter().chain(ranges.iter().map(|range| range.end));
    starts.zip(ranges.iter().map(|range| range.start).chain([len as u32])).map(|(start, end)| start..end).collect()
}

/// Makes lists of names without repeats.
#[derive(Default)]
struct Sets {
    /// By symbol: the number of the last list that has it.
    stamps: Vec<u32>,
    number: u32,
    list: Vec<Symbol>,
    bytes: Vec<[u8; 4]>,
}

impl Sets {
    fn collect(&mut self, names: impl Iterator<Item = Symbol>) -> Box<[Symbol]> {
        self.number += 1;
        self.list.clear();
        names.for_each(|name| {
            if std::mem::replace(&mut self.stamps[name.index()], self.number) != self.number {
                self.list.push(name);
            }
        });
        self.list[..].into()
    }

    fn names(&mut self, lexemes: &[Lexeme], ranges: &[Range<u32>], first: &[Symbol]) -> Box<[Symbol]> {
        let written = ranges.iter().flat_map(|range| slice(lexemes, range)).filter(|lexeme| is_name(lexeme.kind));
        self.collect(first.iter().copied().chain(written.map(|lexeme| lexeme.symbol)))
    }

    /// The names beside a `<`, those that may end a cast, and the words that may be modifiers.
    fn doubtful(&mut self, lexemes: &[Lexeme], ranges: &[Range<u32>]) -> Box<[Symbol]> {
        use Kind::*;
        let kind = |at: usize| lexemes.get(at).map_or(End, |lexeme| lexeme.kind);
        let is_doubtful = |&at: &usize| match (kind(at), kind(at + 1)) {
            (Contextual, _) | (Ident, Lt | LBracket) => true,
            (Ident, RParen) if matches!(kind(at + 2), LParen | Plus | Minus | PlusPlus | MinusMinus) => true,
            (own, _) => own == Ident && kind(at.wrapping_sub(1)) == Lt,
        };
        let offsets = ranges.iter().flat_map(|range| range.start as usize..range.end as usize);
        self.collect(offsets.filter(is_doubtful).map(|at| lexemes[at].symbol))
    }
}
