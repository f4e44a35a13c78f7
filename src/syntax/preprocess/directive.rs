//! Obeying directives.

use super::{Conditional, Guard, Preprocessor, scan};
use crate::diagnostic::Code;
use crate::source::{Origin, Symbol};
use crate::syntax::lexer::{Extent, lex};
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};
use crate::syntax::words;

/// What a conditional directive tests.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Expression,
    Defined,
    Undefined,
    Always,
}

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` was just read, and moves to the start of the next line to read.
    pub(super) fn directive(&mut self) {
        // A stretch may begin at any directive, and the expander must forget the same whether or not one does.
        self.macros.version += 1;
        let frame = self.frame();
        let text = frame.file.text.as_bytes();
        let name = scan::word(text, frame.offset);
        let at = Origin { position: frame.base + name.start as u32, len: name.len() as u32, ..Origin::default() };
        frame.offset = name.end;
        let first = frame.guard == Guard::Start;
        if !matches!(frame.guard, Guard::Open(_)) {
            frame.guard = Guard::None;
        }
        match &text[name.clone()] {
            b"define" => self.define(at),
            b"undef" => self.undefine(at),
            b"include" => self.include(at),
            b"if" => self.open_conditional(Test::Expression, at, first),
            b"ifdef" => self.open_conditional(Test::Defined, at, first),
            b"ifndef" => self.open_conditional(Test::Undefined, at, first),
            b"elif" => self.alternative(Test::Expression, at),
            b"elifdef" => self.alternative(Test::Defined, at),
            b"elifndef" => self.alternative(Test::Undefined, at),
            b"else" => self.alternative(Test::Always, at),
            b"endif" => self.close_conditional(at),
            b"line" => self.line(at),
            b"pragma" => {
                let text = self.rest_of_line();
                self.pragma(&text, at);
            }
            b"error" => {
                let message = self.rest_of_line();
                self.error(Code::UserError, at, format!("#error {message}"));
            }
            b"warning" => {
                let message = self.rest_of_line();
                self.warning(Code::UserWarning, at, format!("#warning {message}"));
            }
            [b'0'..=b'9', ..] => {
                frame.offset = name.start;
                self.line(at);
            }
            name => {
                let name = String::from_utf8_lossy(name).into_owned();
                if !(self.rest_of_line().is_empty() && name.is_empty()) {
                    self.error(Code::InvalidDirective, at, format!("unknown directive `#{name}`"));
                }
            }
        }
    }

    pub(super) fn skip_line(&mut self) {
        let frame = self.frame();
        frame.offset = scan::after_directive(frame.file.text.as_bytes(), frame.offset);
    }

    /// Makes the rest of the line the next tokens to be read, up to a [`Kind::End`] that is located at `at`.
    pub(super) fn push_line(&mut self, at: Origin) {
        self.pending.push(Token { position: at.position, len: at.len as u16, ..Token::END });
        let start = self.pending.len();
        let Some(frame) = self.frames.last_mut() else { return };
        let stop;
        (frame.offset, stop) =
            lex(&frame.file.text, frame.offset, frame.base, Extent::Line, self.names, &mut self.pending);
        self.pending[start..].reverse();
        if let Some(recorder) = &mut self.recorder {
            recorder.note_names(&self.pending[start..], &self.macros);
        }
        self.check_comment(stop);
    }

    /// Spells the tokens that `next` yields up to and without the one of kind `last`, or the end of the line.
    pub(super) fn spell_until(&mut self, last: Kind, next: fn(&mut Self) -> Token) -> String {
        let mut text = String::new();
        loop {
            let token = next(self);
            if token.kind == last {
                return text;
            } else if token.kind == Kind::End {
                self.pending.push(token);
                return text;
            } else if token.has_space() && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(token.spelling(self.names));
        }
    }

    /// Drops what is left of a line from [`Self::push_line`].
    pub(super) fn drop_line(&mut self) {
        while self.next_unexpanded().kind != Kind::End {}
    }

    fn rest_of_line(&mut self) -> String {
        self.push_line(Origin::default());
        self.spell_until(Kind::End, Self::next_unexpanded)
    }

    /// Reads the macro name that a directive starts with.
    pub(super) fn macro_name(&mut self, directive: Origin) -> Option<(Symbol, Origin)> {
        let frame = self.frames.last_mut()?;
        let range = scan::word(frame.file.text.as_bytes(), frame.offset);
        let name = &frame.file.text[range.clone()];
        if name.bytes().next().is_none_or(|first| first.is_ascii_digit()) {
            self.error(Code::InvalidDirective, directive, "expected a macro name after this directive");
            return None;
        }
        frame.offset = range.end;
        let at = Origin { position: frame.base + range.start as u32, len: name.len() as u32, ..Origin::default() };
        Some((self.names.intern(name), at))
    }

    fn undefine(&mut self, at: Origin) {
        if let Some((name, at)) = self.macro_name(at) {
            self.rebind(name, at, None);
        }
        self.skip_line();
    }

    /// Whether the test holds and, if all it asks is that one macro be undefined, that macro.
    fn test(&mut self, test: Test, at: Origin) -> (bool, Option<Symbol>) {
        let result = match test {
            Test::Expression => {
                self.push_line(at);
                let guard = match self.pending[..] {
                    [_, name, defined, not] | [_, Token { kind: Kind::RParen, .. }, name, _, defined, not] => {
                        (not.kind == Kind::Bang && defined.is(words::DEFINED)).then_some(name.symbol)
                    }
                    _ => None,
                };
                return (self.condition(), guard);
            }
            Test::Always => (true, None),
            Test::Defined | Test::Undefined => match self.macro_name(at) {
                Some((name, _)) => {
                    self.note(|recorder, macros| recorder.note_name(name, macros));
                    let wanted = test == Test::Defined;
                    (self.macros.is_defined(name) == wanted, (!wanted).then_some(name))
                }
                None => (false, None),
            },
        };
        self.skip_unread_rest();
        result
    }

    /// Skips what follows a test, and warns if it is more than a comment: `#ifdef A || B` and `#else if` test no more.
    fn skip_unread_rest(&mut self) {
        let frame = self.frame();
        let text = frame.file.text.as_bytes();
        frame.offset = scan::skip_blank(text, frame.offset);
        if !matches!(text[frame.offset..], [] | [b'\n', ..] | [b'/', b'/', ..]) {
            let at = self.here(1);
            self.warning(Code::ExtraTokens, at, "the rest of this directive is ignored");
        }
        self.skip_line();
    }

    fn open_conditional(&mut self, test: Test, at: Origin, first_in_file: bool) {
        let (taken, guard) = self.test(test, at);
        if let Some(name) = guard.filter(|_| first_in_file) {
            self.frame().guard = Guard::Open(name);
        }
        self.conditionals.push(Conditional { at, taken, seen_else: false });
        if !taken {
            self.skip_block();
        }
    }

    /// How many conditionals the current file has open; an error if none.
    fn open_conditionals(&mut self, at: Origin) -> usize {
        let open = self.conditionals.len() - self.frame().outer_conditionals;
        if open == 0 {
            self.error(Code::InvalidDirective, at, "this directive has no `#if`");
            self.skip_line();
        }
        open
    }

    fn alternative(&mut self, test: Test, at: Origin) {
        match self.open_conditionals(at) {
            0 => return,
            1 => self.frame().guard = Guard::None,
            _ => {}
        }
        let index = self.conditionals.len() - 1;
        if std::mem::replace(&mut self.conditionals[index].seen_else, test == Test::Always) {
            self.error(Code::InvalidDirective, at, "this directive comes after the `#else`");
        }
        if self.conditionals[index].taken {
            self.skip_line();
            self.skip_block();
        } else if self.test(test, at).0 {
            self.conditionals[index].taken = true;
        } else {
            self.skip_block();
        }
    }

    fn close_conditional(&mut self, at: Origin) {
        match (self.open_conditionals(at), &mut self.frame().guard) {
            (0, _) => return,
            (1, guard @ &mut Guard::Open(name)) => *guard = Guard::Closed(name),
            _ => {}
        }
        self.conditionals.pop();
        self.skip_line();
    }

    fn skip_block(&mut self) {
        let frame = self.frame();
        let text = frame.file.text.as_bytes();
        let end = scan::block_end(text, frame.offset);
        let skipped = &text[frame.offset..end.unwrap_or(text.len())];
        let len = memchr::memrchr(b'\n', skipped).unwrap_or(0) as u32;
        let skipped = Origin { position: frame.base + frame.offset as u32, len, ..Origin::default() };
        (frame.offset, frame.at_directive) = (end.unwrap_or(text.len()), end.is_some());
        if let Some(outline) = self.map.outline.as_mut().filter(|_| len > 0) {
            outline.inactive.push(skipped);
        }
    }

    fn line(&mut self, at: Origin) {
        (self.is_spoiled, self.frame().is_renumbered) = (true, true);
        self.push_line(at);
        let number = self.next();
        let name = if number.kind == Kind::End { number } else { self.next() };
        if name.kind != Kind::End {
            self.drop_line();
        }
        match (number.spelling(self.names).parse(), name.kind) {
            (Ok(_), _) if self.input.options.ignore_line_directives => {}
            (Ok(line), Kind::Str | Kind::End) => {
                let position = self.here(0).position;
                let name = (name.kind == Kind::Str).then(|| name.spelling(self.names));
                let name = name.map(|name| literal::unescape(literal::unquote(name)));
                self.map.add_line_mark(position, line, name.as_deref());
            }
            _ => {
                self.error(Code::InvalidDirective, at, "expected a line number and an optional \"file\" after `#line`")
            }
        }
    }

    /// Obeys a pragma that concerns the preprocessor, and passes on any other.
    pub(super) fn pragma(&mut self, text: &str, at: Origin) {
        self.is_spoiled = true;
        let (name, rest) = text.split_at(scan::word(text.as_bytes(), 0).end);
        let argument = rest.trim_matches([' ', '(', ')', '"']);
        match name.trim() {
            "once" => {
                if let Some(frame) = self.frames.last() {
                    self.files.set_once(frame.id, &frame.file);
                }
            }
            "push_macro" => {
                let name = self.names.intern(argument);
                self.note(|recorder, macros| recorder.note_definition(name, macros));
                self.macros.save(name);
            }
            "pop_macro" => {
                if self.macros.restore(self.names.intern(argument)) {
                    self.warning(Code::DxcDifference, at, format!("this restores `{argument}`, but DXC ignores it"));
                }
            }
            "message" => self.warning(Code::PragmaMessage, at, argument),
            _ => {
                let (symbol, Origin { position, len, expansion }) = (self.names.intern(text), at);
                self.pending.push(Token {
                    symbol,
                    position,
                    len: len as u16,
                    expansion,
                    ..Token::marker(Kind::Pragma, 0)
                });
            }
        }
    }
}
