//! The table of macros. A definition stays text until its first use.

use super::builtins::{BUILTINS, Builtin};
use super::cache::Positions;
use super::{Preprocessor, scan};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Interner, Origin, Symbol};
use crate::syntax::lexer::{Extent, lex};
use crate::syntax::token::{Flags, Kind, Token};
use crate::syntax::words;
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MacroId(NonZeroU32);

impl MacroId {
    pub fn from_index(index: usize) -> MacroId {
        MacroId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A definition, known by the position just after its macro's name. A built-in one is known by its row in [`BUILTINS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Definition(NonZeroU32);

impl Definition {
    fn at(position: u32) -> Self {
        Definition(NonZeroU32::MIN.saturating_add(position))
    }

    fn position(self) -> u32 {
        self.0.get() - 1
    }

    fn builtin(self) -> Option<Builtin> {
        const { assert!(BUILTINS.len() <= Positions::FIRST as usize) };
        BUILTINS.get(self.position() as usize).map(|&(_, builtin)| builtin)
    }
}

/// A macro that has been used.
pub(super) struct Macro {
    pub meaning: Meaning,
    /// Whether its replacement is being read, during which it does not expand.
    pub active: bool,
    /// Whether an argument that starts with it has been remembered.
    pub remembered: bool,
    /// The last stretch that has noted its use.
    noted_in: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Replacement(Body),
    Builtin(Builtin),
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The replacement list is `bodies[start..end]`.
    pub start: u32,
    pub end: u32,
    /// How many parameters a function-like macro has, `...` included.
    pub params: Option<u16>,
    pub variadic: bool,
    /// Whether it has no `#`, `##` or `__VA_OPT__`.
    pub plain: bool,
    /// How many tokens follow the replacement list, each numbering a parameter whose argument is expanded.
    pub expanded: u16,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    definition: Option<Definition>,
    used: Option<MacroId>,
}

#[derive(Default)]
pub(super) struct Macros {
    by_name: Vec<Entry>,
    pub list: Vec<Macro>,
    pub bodies: Vec<Token>,
    /// Changes whenever what a name means does, and wherever a stretch may begin.
    pub version: u32,
    builtin_names: [Symbol; BUILTINS.len()],
    /// The stacks of `#pragma push_macro`.
    saved: FxHashMap<Symbol, Vec<Option<Definition>>>,
}

impl Macros {
    pub fn new(names: &mut Interner) -> Self {
        let mut macros = Macros { builtin_names: BUILTINS.map(|(name, _)| names.intern(name)), ..Macros::default() };
        macros.cover(names.len());
        (0..).zip(macros.builtin_names).for_each(|(row, name)| macros.bind(name, Some(Definition::at(row))));
        macros
    }

    #[inline]
    pub fn definition(&self, name: Symbol) -> Option<Definition> {
        self.by_name.get(name.index())?.definition
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.definition(name).is_some()
    }

    /// The macro of this name, if it has been used since its definition.
    #[inline]
    pub fn used(&self, name: Symbol) -> Option<MacroId> {
        self.by_name.get(name.index())?.used
    }

    /// Makes room for this many symbols. A lookup is faster if it can predict that a name has some.
    #[inline]
    pub fn cover(&mut self, symbols: usize) {
        if self.by_name.len() < symbols {
            self.by_name.resize(symbols, Entry::default());
        }
    }

    #[inline]
    pub fn bind(&mut self, name: Symbol, definition: Option<Definition>) {
        self.cover(name.index() + 1);
        self.by_name[name.index()] = Entry { definition, used: None };
        self.version += 1;
    }

    pub fn save(&mut self, name: Symbol) {
        let definition = self.definition(name);
        self.saved.entry(name).or_default().push(definition);
    }

    /// Returns whether that changes the macro.
    pub fn restore(&mut self, name: Symbol) -> bool {
        let saved = self.saved.get_mut(&name).and_then(Vec::pop).filter(|&saved| saved != self.definition(name));
        saved.inspect(|&definition| self.bind(name, definition)).is_some()
    }
}

type Malformed = (Token, &'static str);

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, directive: Origin) {
        let name = self.macro_name(directive);
        let definition = Definition::at(self.here(0).position);
        self.skip_line();
        let Some((name, at)) = name else { return };
        if let Some(outline) = &mut self.map.outline {
            outline.macros.push((name, at));
        }
        let previous = self.rebind(name, at, Some(definition));
        if let Some(previous) = previous.filter(|&previous| !self.is_same_definition(previous, definition)) {
            let message = format!("macro `{}` is redefined", self.names.resolve(name));
            let warning = Diagnostic::warning(Code::MacroRedefined, self.span(at), message);
            let before = self.span(Origin { position: previous.position() - at.len, ..at });
            self.report(warning.label(before, "defined here before"));
        }
    }

    /// Obeys a `#define` or an `#undef`. Returns the definition that it replaces, if that is written somewhere.
    pub(super) fn rebind(&mut self, name: Symbol, at: Origin, definition: Option<Definition>) -> Option<Definition> {
        let previous = self.macros.definition(name);
        let is_builtin = previous.is_some_and(|previous| previous.builtin().is_some());
        self.note(|recorder, macros| {
            // What `#undef` does depends on nothing, unless the name is that of a built-in macro.
            if definition.is_some() || macros.builtin_names.contains(&name) {
                recorder.note_definition(name, macros);
            }
            recorder.note_write(name);
        });
        self.macros.bind(name, definition);
        if is_builtin {
            let message = format!("this changes the built-in macro `{}`", self.names.resolve(name));
            self.warning(Code::BuiltinMacroRedefined, at, message);
        }
        previous.filter(|_| !is_builtin)
    }

    fn is_same_definition(&mut self, a: Definition, b: Definition) -> bool {
        let [a, b] = [a, b].map(|definition| self.lex_definition(definition));
        a.iter().map(|token| (token.kind, token.symbol)).eq(b.iter().map(|token| (token.kind, token.symbol)))
    }

    fn lex_definition(&mut self, definition: Definition) -> Vec<Token> {
        let (file, base) = self.map.file_at(definition.position());
        let start = (definition.position() - base) as usize;
        let end = scan::after_directive(file.text.as_bytes(), start);
        let mut tokens = Vec::with_capacity((end - start) / 2);
        lex(&file.text[..end], start, base, Extent::Line, self.names, &mut tokens);
        tokens
    }

    /// The macro that `name` is defined as, which is about to be used.
    #[inline]
    pub(super) fn use_macro(&mut self, name: Symbol) -> MacroId {
        match self.macros.used(name) {
            Some(id) if self.macros.list[id.index()].noted_in == self.stretch_number => id,
            _ => self.first_use_in_stretch(name),
        }
    }

    #[inline(never)]
    fn first_use_in_stretch(&mut self, name: Symbol) -> MacroId {
        let id = self.macros.used(name).unwrap_or_else(|| {
            let meaning = self.parse_definition(self.macros.definition(name).expect("only a macro is expanded"));
            let id = MacroId::from_index(self.macros.list.len());
            self.macros.list.push(Macro { meaning, active: false, remembered: false, noted_in: 0 });
            *self.macros.by_name[name.index()].used.insert(id)
        });
        self.macros.list[id.index()].noted_in = self.stretch_number;
        self.note(|recorder, macros| {
            recorder.note_definition(name, macros);
            if let Meaning::Replacement(body) = macros.list[id.index()].meaning {
                recorder.note_names(&macros.bodies[body.start as usize..body.end as usize], macros);
            }
        });
        id
    }

    /// A malformed definition is reported, and expands to nothing.
    fn parse_definition(&mut self, definition: Definition) -> Meaning {
        if let Some(builtin) = definition.builtin() {
            return Meaning::Builtin(builtin);
        }
        let tokens = self.lex_definition(definition);
        let start = self.macros.bodies.len() as u32;
        let body = parse_body(&tokens, self.input.options.legacy_macro_expansion, &mut self.macros.bodies);
        Meaning::Replacement(body.unwrap_or_else(|(token, message)| {
            self.error(Code::InvalidMacro, token.origin(), message);
            Body { start, end: start, params: None, variadic: false, plain: true, expanded: 0 }
        }))
    }
}

fn parse_body(mut tokens: &[Token], legacy: bool, bodies: &mut Vec<Token>) -> Result<Body, Malformed> {
    let mut params = smallvec::SmallVec::<[Symbol; 16]>::new();
    let function_like = tokens.first().is_some_and(|open| open.kind == Kind::LParen && !open.has_space());
    let mut variadic = false;
    if function_like {
        let malformed = (tokens[0], "expected names between commas, and perhaps a final `...`, as parameters");
        let close = tokens.iter().position(|token| token.kind == Kind::RParen).ok_or(malformed)?;
        for param in tokens[1..close].split(|token| token.kind == Kind::Comma).filter(|_| close > 1) {
            params.push(match param {
                _ if variadic || params.len() == usize::from(u16::MAX) => return Err(malformed),
                [Token { kind: Kind::Ellipsis, .. }] => words::VA_ARGS,
                [name] | [name, Token { kind: Kind::Ellipsis, .. }] if name.kind == Kind::Ident => name.symbol,
                _ => return Err(malformed),
            });
            variadic = param[param.len() - 1].kind == Kind::Ellipsis;
        }
        tokens = &tokens[close + 1..];
    }
    let start = bodies.len() as u32;
    parse_replacement(tokens, function_like.then_some(&params), variadic, bodies)?;
    let (end, mut plain) = (bodies.len(), true);
    let mut listed = vec![false; params.len()];
    for index in start as usize..end {
        let token = bodies[index];
        plain &= token.kind != Kind::VaOpt && (token.flags - Flags::SPACE).is_empty();
        let param = match token.kind {
            Kind::Param if expands_argument(token, legacy) => token.symbol.index(),
            Kind::VaOpt => params.len() - 1,
            _ => continue,
        };
        if !std::mem::replace(&mut listed[param], true) {
            bodies.push(Token::marker(Kind::Param, param));
        }
    }
    let (params, expanded) = (function_like.then_some(params.len() as u16), (bodies.len() - end) as u16);
    Ok(Body { start, end: end as u32, params, variadic, plain, expanded })
}

/// Whether `param` stands for its argument after expansion, and not as written.
pub(super) fn expands_argument(param: Token, legacy: bool) -> bool {
    let pasted = param.flags.intersects(Flags::PASTE_LEFT | Flags::PASTE_RIGHT);
    !param.flags.contains(Flags::STRINGIZE) && (!pasted || legacy)
}

/// Appends a replacement list with its parameters numbered, and `#` and `##` turned into flags on their operands.
fn parse_replacement(
    mut tokens: &[Token],
    params: Option<&[Symbol]>,
    may_be_optional: bool,
    out: &mut Vec<Token>,
) -> Result<(), Malformed> {
    let mut previous: Option<usize> = None;
    let mut operators = Flags::empty();
    while let [token, rest @ ..] = tokens {
        let mut token = *token;
        tokens = rest;
        let param = params.and_then(|params| params.iter().position(|&param| token.is(param)));
        let mut optional: &[Token] = &[];
        if token.kind == Kind::HashHash {
            let left = previous.filter(|_| !rest.is_empty()).ok_or((token, "`##` needs a token on each side"))?;
            out[left].flags |= Flags::PASTE_RIGHT;
            operators |= Flags::PASTE_LEFT;
            continue;
        } else if token.kind == Kind::Hash && params.is_some() && !rest.is_empty() {
            operators |= Flags::STRINGIZE | token.flags;
            continue;
        } else if let Some(index) = param {
            (token.kind, token.symbol) = (Kind::Param, Symbol::from_index(index));
        } else if may_be_optional && token.is(words::VA_OPT) {
            let close = closing_paren(rest).ok_or((token, "expected `(...)` after `__VA_OPT__`"))?;
            (token.kind, optional, tokens) = (Kind::VaOpt, &rest[1..close], &rest[close + 1..]);
        } else if operators.contains(Flags::STRINGIZE) {
            return Err((token, "expected a parameter after `#`"));
        }
        token.flags |= std::mem::replace(&mut operators, Flags::empty());
        let index = *previous.insert(out.len());
        out.push(token);
        if token.kind == Kind::VaOpt {
            parse_replacement(optional, params, false, out)?;
            out[index].symbol = Symbol::from_index(out.len() - index - 1);
        }
    }
    Ok(())
}

/// The index of the `)` that matches the `(` at the start of `tokens`.
fn closing_paren(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += i32::from(token.kind == Kind::LParen) - i32::from(token.kind == Kind::RParen);
        depth <= 0
    });
    close.filter(|&close| close > 0)
}
