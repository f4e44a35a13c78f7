//! Settles what a context-free grammar cannot, by retagging tokens in one pass before the parser runs.
//!
//! It marks the brackets of template arguments, the `(` of casts, and the words that are modifiers only in places.
//! HLSL has no pointers, so a name after a type always declares; that and the brackets give scopes good enough to
//! break ties. Where a name's meaning is in doubt, the tokens around it decide.

mod ambiguity;
mod effects;
mod respell;
mod scopes;

use super::token::{Kind, Lexeme};
use super::{Tokens, words};
use crate::diagnostic::{Code, Diagnostics};
use crate::limits::NESTING_DEPTH;
use crate::source::{Interner, Span, Symbol};
pub(super) use scopes::Meaning;
use scopes::{ScopeId, Scopes};

/// How many [`Kind::End`] tokens must follow the input, so that looking ahead needs no check.
pub(super) const LOOKAHEAD: usize = 4;

struct Classifier<'a> {
    tokens: &'a mut [Lexeme],

    names: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    scopes: Scopes,
    brackets: Vec<Open>,
    level: Level,
    outer_levels: Vec<Level>,
    previous: Previous,
    visible: Vec<Visible>,
}

/// A bracket that is still open, with its token.
struct Open {
    bracket: Bracket,
    at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    Brace,
    Square,
    /// `(` where an operand may start: a cast or a parenthesized expression.
    Operand,
    /// `(` after an operand or a declared name.
    Call,
    /// `(` after `if`, `for`, `while` or `switch`.
    Control,
    Decltype,
    TemplateArgs,
    TemplateParams,
}

/// What the tokens so far ended with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// What may be a type, so that a name after it is being declared.
    Name,
    /// Any other operand.
    Operand,
    /// `struct`, `enum` and the like, and any attributes after them.
    TagKeyword,
    Dot,
    Scope,
    Other,
}

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    /// The inside of a file or a namespace.
    Members,
    /// The inside of a struct.
    Fields,
    /// The members of a `cbuffer`, which belong to the scope around it.
    Buffer,
    Enumerators,
    Statements,
    Initializer,
}

/// The inside of a pair of braces.
#[derive(Clone, Copy)]
struct Level {
    scope: ScopeId,
    body: Body,
    /// How many brackets are open directly inside the braces.
    base: usize,
    item: Item,
}

/// What has been seen of the current declaration or statement.
#[derive(Clone, Copy, Default)]
struct Item {
    /// The scope of its template parameters, its parameters, or a loop's variables.
    parameters: Option<ScopeId>,
    is_template: bool,
    is_typedef: bool,
    /// Whether it has declared a variable or a typedef, so that another may follow a comma.
    has_declarator: bool,
    in_initializer: bool,
    /// What a `{` would open, if not statements.
    opens: Option<Body>,
}

impl Level {
    fn new(scope: ScopeId, body: Body) -> Self {
        Level { scope, body, base: 0, item: Item::default() }
    }
}

/// A declaration that may be seen from outside its scope, and so may settle how any later use of its name is read.
#[derive(Clone, Copy)]
pub(crate) struct Visible {
    pub(super) at: u32,
    pub(super) name: Symbol,
    pub(super) meaning: Meaning,
}

/// Retags the tokens, and lists what they declare. Returns nothing, with an error, if brackets nest too deeply.
pub(crate) fn classify(
    tokens: &mut Tokens,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Visible>> {
    let (end, mut from) = (tokens.end(), Tokens::FIRST);
    let mut classifier = Classifier::new(&mut tokens.list, names, diagnostics);
    for left_out in tokens.visible.iter().map(Some).chain([None]) {
        let to = left_out.map_or(end, |it| it.at as usize).max(from);
        for at in from..to {
            classifier.step(at);
            if classifier.brackets.len() > NESTING_DEPTH {
                diagnostics.error(Code::LimitExceeded, Span::token(at as u32), super::too_deep());
                return None;
            }
        }
        left_out.into_iter().for_each(|it| classifier.scopes.add_ever(it.name, it.meaning));
        from = to;
    }
    Some(classifier.visible)
}

impl<'a> Classifier<'a> {
    fn new(tokens: &'a mut [Lexeme], names: &'a mut Interner, diagnostics: &'a mut Diagnostics) -> Self {
        let mut scopes = Scopes::new(names.len());
        let file = scopes.open();
        // Other built-in templates are known by how they are used.
        for name in [words::VECTOR, words::MATRIX, words::RAY_QUERY] {
            scopes.declare(file, name, Meaning::TYPE, true);
        }
        for name in [words::LOAD, words::STORE] {
            scopes.declare(file, name, Meaning::FUNCTION, true);
        }
        let (level, previous) = (Level::new(file, Body::Members), Previous::Other);
        Classifier {
            tokens,
            names,
            diagnostics,
            scopes,
            brackets: Vec::new(),
            level,
            outer_levels: Vec::new(),
            previous,
            visible: Vec::new(),
        }
    }

    #[inline]
    fn kind(&self, at: usize) -> Kind {
        self.tokens[at].kind
    }

    fn innermost(&self) -> Option<Bracket> {
        self.brackets.last().map(|open| open.bracket)
    }

    /// Whether no bracket is open inside the current braces.
    fn at_level(&self) -> bool {
        self.brackets.len() == self.level.base
    }

    #[inline]
    fn step(&mut self, at: usize) {
        let kind = self.kind(at);
        self.previous = match kind {
            Kind::Ident => self.name(at),
            Kind::Number | Kind::Str | Kind::Char | Kind::Bool | Kind::This => Previous::Operand,
            Kind::Dot => Previous::Dot,
            Kind::LParen if self.level.body != Body::Statements && self.unwrap_function_name(at) => self.previous,
            Kind::LParen => self.open_paren(at),
            Kind::RParen => self.close_paren(at),
            Kind::LBracket => self.open_square(at),
            Kind::RBracket => self.close_square(),
            Kind::LBrace => self.open_brace(at),
            Kind::RBrace => self.close_brace(),
            Kind::Lt => self.less_than(at),
            Kind::Gt | Kind::Ge | Kind::Shr | Kind::ShrEq => self.greater_than(at),
            Kind::Semi => self.semicolon(),
            Kind::Comma => self.comma(at),
            Kind::Eq => self.equals(at),
            Kind::Scope if self.previous == Previous::Name && !self.is_numeric_type(at - 1) => Previous::Scope,
            Kind::Scope => self.retag(at, Kind::RootScope, Previous::Scope),
            Kind::Contextual if self.respell_constexpr_if(at) => Previous::Other,
            Kind::Contextual => self.contextual(at),
            Kind::Operator => self.operator(at),
            Kind::Sizeof if !matches!(self.kind(at + 1), Kind::LParen | Kind::Ellipsis) => {
                self.retag(at, Kind::BareSizeof, Previous::Other)
            }
            Kind::Template if matches!(self.previous, Previous::Dot | Previous::Scope) => {
                self.retag(at, Kind::Padding, self.previous)
            }
            Kind::Padding | Kind::Modifier | Kind::Ellipsis => self.previous,
            Kind::PlusPlus | Kind::MinusMinus if matches!(self.previous, Previous::Name | Previous::Operand) => {
                Previous::Operand
            }
            Kind::Record
            | Kind::Enum
            | Kind::Namespace
            | Kind::Buffer
            | Kind::Typedef
            | Kind::Using
            | Kind::Typename => self.keyword(kind, at),
            _ => Previous::Other,
        };
    }

    fn retag(&mut self, at: usize, kind: Kind, previous: Previous) -> Previous {
        self.tokens[at].kind = kind;
        previous
    }

    fn declare(&mut self, at: usize, meaning: Meaning) {
        let (scope, visible) = if self.at_level() {
            (self.level.scope, self.level.body != Body::Statements)
        } else {
            (*self.level.item.parameters.get_or_insert_with(|| self.scopes.open()), false)
        };
        let name = self.tokens[at].symbol;
        self.scopes.declare(scope, name, meaning, visible);
        if visible {
            self.visible.push(Visible { at: at as u32, name, meaning });
        }
    }

    #[inline]
    fn name(&mut self, at: usize) -> Previous {
        let (previous, word) = (self.previous, self.tokens[at].symbol);
        match previous {
            _ if matches!(word, words::ATTRIBUTE | words::SHORT_ATTRIBUTE) && self.respell_attribute(at) => {
                return previous;
            }
            Previous::Other if words::is_effect_type(word) && self.skip_effect_object(at) => return Previous::Other,
            Previous::Name => self.declarator(at),
            Previous::TagKeyword if self.kind(at + 1) != Kind::Scope => self.declare(at, Meaning::TYPE),
            Previous::Other if words::is_technique(word) && self.skip_technique(at) => {
                return Previous::Other;
            }
            _ => {}
        }
        Previous::Name
    }

    fn declarator(&mut self, at: usize) {
        let (item, at_level) = (self.level.item, self.at_level());
        let next = if self.kind(at + 1) == Kind::Padding { at + 2 } else { at + 1 };
        let meaning = match self.kind(next) {
            Kind::Scope => return,
            Kind::Lt if !self.is_effect_annotation(at + 1) => return,
            _ if at_level && item.is_typedef => Meaning::TYPE,
            Kind::LParen => Meaning::FUNCTION,
            _ if at_level && item.is_template => Meaning::FUNCTION,
            _ => Meaning::VALUE,
        };
        if at_level {
            self.level.item.opens = None;
            self.level.item.has_declarator = meaning != Meaning::FUNCTION;
        }
        self.declare(at, meaning);
    }

    fn keyword(&mut self, keyword: Kind, at: usize) -> Previous {
        let next = if self.kind(at + 1) == Kind::Ellipsis { at + 2 } else { at + 1 };
        let names_next = matches!(self.kind(next), Kind::Ident | Kind::Contextual);
        let opens = match keyword {
            Kind::Enum => Body::Enumerators,
            Kind::Record if self.kind(at - 1) == Kind::Enum => return Previous::TagKeyword,
            Kind::Record => Body::Fields,
            Kind::Namespace => Body::Members,
            Kind::Buffer => Body::Buffer,
            _ => {
                self.level.item.is_typedef |= keyword == Kind::Typedef;
                if names_next && !matches!(self.kind(next + 1), Kind::Scope | Kind::Lt) && keyword != Kind::Typedef {
                    self.declare(next, Meaning::TYPE);
                }
                return Previous::Other;
            }
        };
        if self.at_level() {
            self.level.item.opens = Some(opens);
        }
        if matches!(keyword, Kind::Record | Kind::Enum) { Previous::TagKeyword } else { Previous::Other }
    }

    /// Makes one name of `operator` and the tokens of its operator. A conversion keeps its keyword.
    fn operator(&mut self, at: usize) -> Previous {
        let len = match (self.kind(at + 1), self.kind(at + 2)) {
            (Kind::LParen, Kind::RParen) | (Kind::LBracket, Kind::RBracket) => 2,
            (Kind::LParen | Kind::LBrace | Kind::RBrace | Kind::Semi | Kind::Scope, _) => return Previous::Other,
            (kind, _) if kind.punctuation().is_some() => 1,
            _ => return Previous::Other,
        };
        let mut name = String::from("operator");
        for token in &mut self.tokens[at + 1..=at + len] {
            name.extend(std::mem::replace(&mut token.kind, Kind::Padding).punctuation());
        }
        self.tokens[at] = Lexeme { kind: Kind::Ident, symbol: self.names.intern(&name) };
        self.declare(at, Meaning::FUNCTION);
        Previous::Name
    }

    fn equals(&mut self, at: usize) -> Previous {
        if self.at_level() {
            self.level.item.in_initializer = true;
            self.skip_sampler_state(at);
        }
        Previous::Other
    }

    #[inline]
    fn comma(&mut self, at: usize) -> Previous {
        if self.at_level() {
            self.level.item.in_initializer = false;
            if self.level.item.has_declarator {
                return Previous::Name;
            }
            self.enumerator(at + 1);
        }
        Previous::Other
    }

    fn enumerator(&mut self, at: usize) {
        if self.level.body == Body::Enumerators {
            self.declare(at, Meaning::VALUE);
        }
    }

    fn semicolon(&mut self) -> Previous {
        if self.innermost() != Some(Bracket::Control) {
            self.end_item();
        }
        Previous::Other
    }

    fn end_item(&mut self) {
        self.brackets.truncate(self.level.base);
        if let Some(scope) = std::mem::take(&mut self.level.item).parameters {
            self.scopes.close(scope);
        }
    }

    fn open_brace(&mut self, at: usize) -> Previous {
        let item = self.level.item;
        let body = match item.opens {
            _ if item.in_initializer || self.level.body == Body::Initializer || !self.at_level() => Body::Initializer,
            Some(body) => body,
            None if item.has_declarator && self.skip_state_block(at, at) => return Previous::Other,
            None => Body::Statements,
        };
        let scope =
            if matches!(body, Body::Buffer | Body::Initializer) { self.level.scope } else { self.scopes.open() };
        self.brackets.push(Open { bracket: Bracket::Brace, at });
        let inner = Level { base: self.brackets.len(), ..Level::new(scope, body) };
        self.outer_levels.push(std::mem::replace(&mut self.level, inner));
        self.enumerator(at + 1);
        Previous::Other
    }

    fn close_brace(&mut self) -> Previous {
        self.end_item();
        let Some(outer) = self.outer_levels.pop() else { return Previous::Other };
        let inner = std::mem::replace(&mut self.level, outer);
        self.brackets.pop();
        if !matches!(inner.body, Body::Buffer | Body::Initializer) {
            self.scopes.close(inner.scope);
        }
        match inner.body {
            Body::Initializer => Previous::Operand,
            // Declarators may follow a struct or an enum.
            Body::Fields | Body::Enumerators => {
                self.level.item.opens = None;
                Previous::Name
            }
            _ => {
                self.end_item();
                Previous::Other
            }
        }
    }

    fn open_square(&mut self, at: usize) -> Previous {
        if self.kind(at + 1) == Kind::LBracket {
            self.tokens[at].kind = Kind::AttributeOpen;
        }
        self.brackets.push(Open { bracket: Bracket::Square, at });
        Previous::Other
    }

    /// Closes the innermost bracket that `is_match` accepts, and any template brackets left open inside it.
    fn close(&mut self, is_match: fn(Bracket) -> bool) -> Option<Open> {
        while self
            .brackets
            .pop_if(|open| matches!(open.bracket, Bracket::TemplateArgs | Bracket::TemplateParams))
            .is_some()
        {}
        self.brackets.pop_if(|open| is_match(open.bracket))
    }

    fn close_square(&mut self) -> Previous {
        match self.close(|bracket| bracket == Bracket::Square).map(|open| self.kind(open.at - 1)) {
            Some(Kind::Record) => Previous::TagKeyword,
            Some(Kind::Semi | Kind::LBrace | Kind::RBrace) => Previous::Other,
            _ => Previous::Operand,
        }
    }

    #[inline]
    fn open_paren(&mut self, at: usize) -> Previous {
        let bracket = match self.kind(at - 1) {
            _ if matches!(self.previous, Previous::Name | Previous::Operand) => Bracket::Call,
            Kind::If | Kind::For | Kind::While | Kind::Switch => Bracket::Control,
            Kind::Decltype => Bracket::Decltype,
            Kind::Sizeof | Kind::Ellipsis | Kind::StaticAssert => Bracket::Call,
            _ => Bracket::Operand,
        };
        self.brackets.push(Open { bracket, at });
        Previous::Other
    }

    #[inline]
    fn close_paren(&mut self, at: usize) -> Previous {
        match self.close(|bracket| !matches!(bracket, Bracket::Brace | Bracket::Square)) {
            Some(Open { bracket: Bracket::Operand, at: open }) if self.is_cast(open, at) => {
                self.retag(open, Kind::CastOpen, Previous::Other)
            }
            Some(Open { bracket: Bracket::Control, .. }) => Previous::Other,
            Some(Open { bracket: Bracket::Decltype, .. }) => Previous::Name,
            _ => Previous::Operand,
        }
    }

    fn less_than(&mut self, at: usize) -> Previous {
        let bracket = match self.kind(at - 1) {
            Kind::Template => Bracket::TemplateParams,
            Kind::StaticCast => Bracket::TemplateArgs,
            _ if self.skip_effect_annotation(at) => return Previous::Operand,
            _ if self.previous == Previous::Name && self.opens_template_args(at) => Bracket::TemplateArgs,
            _ => return Previous::Other,
        };
        self.level.item.is_template |= bracket == Bracket::TemplateParams;
        self.brackets.push(Open { bracket, at });
        self.retag(at, Kind::TemplateOpen, Previous::Other)
    }

    fn greater_than(&mut self, at: usize) -> Previous {
        let previous = match self.innermost() {
            Some(Bracket::TemplateArgs) => Previous::Name,
            Some(Bracket::TemplateParams) => Previous::Other,
            _ => return Previous::Other,
        };
        self.brackets.pop();
        // The rest of a longer operator moves into the padding behind it.
        match self.kind(at) {
            Kind::Shr => self.tokens[at + 1].kind = Kind::Gt,
            Kind::Ge => self.tokens[at + 1].kind = Kind::Eq,
            Kind::ShrEq => self.tokens[at + 1].kind = Kind::Ge,
            _ => {}
        }
        self.retag(at, Kind::TemplateClose, previous)
    }
}
