//! The C preprocessor.
//!
//! Text is lexed a run of lines at a time, up to the next directive at most. Inactive blocks and the bodies of macros
//! that are never used are only scanned for their ends, which is what keeps large headers cheap.

mod builtins;
mod cache;
mod condition;
mod directive;
mod expand;
mod include;
mod macros;
mod memo;
mod predefined;
mod print;
mod reads;
mod scan;
mod stretch;
mod watch;

pub(crate) use cache::FileCache;
pub(crate) use print::print;
pub(crate) use watch::Watch;

use super::lexer::{Extent, Stop, lex};
use super::token::{Kind, Token};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::options::Options;
use crate::source::{FileId, IncludeResolver, Interner, Origin, SourceFile, SourceMap, Span, Symbol};
use std::sync::Arc;

/// What a translation unit is made from.
pub(crate) struct Input<'a> {
    pub main: Arc<SourceFile>,
    pub options: &'a Options,
    pub resolver: &'a dyn IncludeResolver,
    /// Answers `__has_cpp_attribute`.
    pub is_attribute: fn(&str) -> bool,
}

/// A file being read.
struct Frame {
    id: FileId,
    file: Arc<SourceFile>,
    /// The global position of its first byte.
    base: u32,
    /// How far it has been lexed.
    offset: usize,
    /// Whether `offset` is just after the `#` of a directive.
    at_directive: bool,
    /// How many conditionals were open when it was entered.
    outer_conditionals: usize,
    guard: Guard,
    /// Whether it has had a `#line`.
    is_renumbered: bool,
}

/// How far a file has matched `#ifndef NAME ... #endif` with nothing outside.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Guard {
    Start,
    Open(Symbol),
    Closed(Symbol),
    None,
}

/// An `#if` whose `#endif` is yet to come.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Conditional {
    at: Origin,
    taken: bool,
    seen_else: bool,
}

/// What came of a [`Preprocessor::step`].
pub(super) enum Step {
    Token(Token),
    Expanded,
    /// No token is at hand.
    Exhausted,
}

pub(crate) struct Preprocessor<'a> {
    input: &'a Input<'a>,
    pub(super) names: &'a mut Interner,
    pub(super) map: &'a mut SourceMap,
    pub(super) diagnostics: &'a mut Diagnostics,
    frames: Vec<Frame>,
    conditionals: Vec<Conditional>,
    files: include::Files,
    cache: Option<&'a FileCache>,
    /// There is one exactly if there is a cache.
    recorder: Option<reads::Recorder>,
    watch: Option<&'a mut Watch>,
    /// Counts the stretches that are recorded.
    stretch_number: u32,
    /// Whether the current stretch has done what cannot be replayed.
    is_spoiled: bool,
    macros: macros::Macros,
    /// The current run of lines, and how much of it has been read.
    run: Vec<Token>,
    cursor: usize,
    /// Tokens to read before the rest of the run, the next one last.
    pending: Vec<Token>,
    /// What [`Self::plain_tokens`] last took from those.
    taken: Vec<Token>,
    expander: expand::Expander,
    /// Set by an error after which the rest of the input would only mislead.
    pub(super) stopped: bool,
}

impl<'a> Preprocessor<'a> {
    /// With a `cache`, it replays what that has, and adds to it.
    pub fn new(
        input: &'a Input<'a>,
        cache: Option<&'a FileCache>,
        names: &'a mut Interner,
        map: &'a mut SourceMap,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let mut this = Preprocessor {
            input,
            macros: macros::Macros::new(names),
            names,
            map,
            diagnostics,
            frames: Vec::new(),
            conditionals: Vec::new(),
            files: include::Files::default(),
            cache,
            recorder: cache.map(|_| reads::Recorder::default()),
            watch: None,
            stretch_number: 0,
            is_spoiled: false,
            run: Vec::new(),
            cursor: 0,
            pending: Vec::new(),
            taken: Vec::new(),
            expander: expand::Expander::default(),
            stopped: false,
        };
        let main = this.add_file(input.main.clone());
        this.enter(main, None);
        // Each is a file of its own, so that it has the same position whatever else the command line says.
        for text in predefined::directives(input.options).into_iter().rev() {
            let id = this.add_text(Arc::new(SourceFile::new("<command line>".into(), text)));
            this.enter(id, None);
        }
        this
    }

    /// The next token with macros expanded; [`Kind::End`] from the end on.
    #[inline]
    pub fn next(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            if !self.expands(&mut token) {
                return token;
            }
        }
    }

    /// Takes the next token, or replaces the macro that it names. It does not [advance](Self::advance), but for that
    /// macro's arguments.
    #[inline]
    pub(super) fn step(&mut self) -> Step {
        let Some(mut token) = self.unexpanded_at_hand().filter(|token| token.kind != Kind::End) else {
            return Step::Exhausted;
        };
        if self.expands(&mut token) { Step::Expanded } else { Step::Token(token) }
    }

    #[inline]
    fn expands(&mut self, token: &mut Token) -> bool {
        token.kind == Kind::Ident && self.macros.is_defined(token.symbol) && self.expand(token)
    }

    /// Takes the next tokens for as long as they need no expansion and are of a kind that `is_wanted`.
    #[inline]
    pub(super) fn plain_tokens(&mut self, is_wanted: impl Fn(Kind) -> bool) -> (&[Token], &mut SourceMap) {
        self.leave_ended_macros();
        // Only a name's symbol can be a macro's, so the kind need not be tested for that.
        let is_plain = |token: &&Token| !self.macros.is_defined(token.symbol) && is_wanted(token.kind);
        if !self.pending.is_empty() {
            let is_text = |token: &&Token| !matches!(token.kind, Kind::MacroEnd | Kind::Pragma | Kind::End);
            self.taken.clear();
            self.taken.extend(self.pending.iter().rev().take_while(is_text).take_while(is_plain));
            self.pending.truncate(self.pending.len() - self.taken.len());
            return (&self.taken, self.map);
        }
        let rest = &self.run[self.cursor..];
        let plain = &rest[..rest.iter().take_while(is_plain).count()];
        self.cursor += plain.len();
        (plain, self.map)
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Token {
        loop {
            if let Some(token) = self.unexpanded_at_hand() {
                return token;
            } else if !self.advance() {
                return Token::END;
            }
        }
    }

    #[inline]
    fn unexpanded_at_hand(&mut self) -> Option<Token> {
        while let Some(token) = self.pending.pop() {
            if token.kind != Kind::MacroEnd {
                return Some(token);
            }
            self.leave_macro(token);
        }
        let token = *self.run.get(self.cursor)?;
        self.cursor += 1;
        Some(token)
    }

    /// Obeys a directive, lexes a run of lines or leaves a file. Returns whether there is more input.
    #[inline(never)]
    pub(super) fn advance(&mut self) -> bool {
        self.run.clear();
        self.cursor = 0;
        let Some(frame) = self.frames.last_mut().filter(|_| !self.stopped) else {
            self.report_reads(None);
            return false;
        };
        let text = &frame.file.text;
        if std::mem::take(&mut frame.at_directive) {
            self.directive();
        } else if frame.offset == text.len() {
            self.leave_file();
        } else if text.as_bytes()[frame.offset] == b'#' {
            frame.offset += 1;
            self.directive();
        } else {
            let (offset, stop) = lex(text, frame.offset, frame.base, Extent::Batch, self.names, &mut self.run);
            (frame.offset, frame.at_directive) = (offset, stop == Stop::Directive);
            if !self.run.is_empty() && !matches!(frame.guard, Guard::Open(_)) {
                frame.guard = Guard::None;
            }
            self.macros.cover(self.names.len());
            if let Some(recorder) = &mut self.recorder {
                recorder.note_names(&self.run, &self.macros);
            }
            self.check_comment(stop);
        }
        true
    }

    /// Bounds the copying of origins. Those of a stretch that is being recorded stay together.
    pub(super) fn turn_page(&mut self) {
        if self.recorder.is_none() {
            self.map.traces.seal_if_full();
        }
    }

    #[inline]
    fn note(&mut self, what: impl FnOnce(&mut reads::Recorder, &macros::Macros)) {
        if let Some(recorder) = &mut self.recorder {
            what(recorder, &self.macros);
        }
    }

    fn check_comment(&mut self, stop: Stop) {
        if stop == Stop::OpenComment {
            let at = self.here(2);
            self.fatal(Code::InvalidToken, at, "this comment is never closed");
        }
    }

    fn leave_file(&mut self) {
        self.is_spoiled = true;
        let Some(frame) = self.frames.pop() else { return };
        if let Guard::Closed(name) = frame.guard
            && self.files.set_guard(frame.id, name)
            && !self.macros.is_defined(name)
        {
            self.check_guard(&frame, name);
        }
        if let Some(open) = self.conditionals.get(frame.outer_conditionals) {
            self.fatal(Code::InvalidDirective, open.at, "this conditional has no `#endif`");
        }
    }

    /// Warns if the line after the test of `guard` defines a name that looks like a slip for it.
    #[cold]
    fn check_guard(&mut self, Frame { file, base, .. }: &Frame, guard: Symbol) {
        let (text, mut between) = (file.text.as_bytes(), Vec::new());
        let (test, _) = lex(&file.text, 0, 0, Extent::Text, self.names, &mut between);
        let (next, _) = lex(&file.text, scan::after_directive(text, test), 0, Extent::Text, self.names, &mut between);
        let directive = scan::word(text, next);
        let name = scan::word(text, directive.end);
        let (guard, defined) = (self.names.resolve(guard), &file.text[name.clone()]);
        if between.is_empty()
            && text[directive] == *b"define"
            && (1..=guard.len().max(defined.len()) / 2).contains(&strsim::levenshtein(guard, defined))
        {
            let message = format!("this file is guarded by `{guard}`, but defines `{defined}`");
            let at = Origin { position: base + name.start as u32, len: name.len() as u32, ..Origin::default() };
            self.warning(Code::HeaderGuard, at, message);
        }
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("directives are read from an open file")
    }

    /// The next `len` bytes of the current file.
    fn here(&mut self, len: usize) -> Origin {
        let frame = self.frame();
        Origin { position: frame.base + frame.offset as u32, len: len as u32, ..Origin::default() }
    }

    fn span(&mut self, at: Origin) -> Span {
        self.map.detached_span(at)
    }

    #[cold]
    fn error(&mut self, code: Code, at: Origin, message: impl Into<String>) {
        let span = self.span(at);
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub(super) fn warning(&mut self, code: Code, at: Origin, message: impl Into<String>) {
        let span = self.span(at);
        self.report(Diagnostic::warning(code, span, message));
    }

    #[cold]
    pub(super) fn fatal(&mut self, code: Code, at: Origin, message: impl Into<String>) {
        self.error(code, at, message);
        self.stopped |= code != Code::IncludeNotFound || self.map.outline.is_none();
    }

    #[cold]
    fn stop_with(&mut self, error: Diagnostic) {
        self.report(error);
        self.stopped = true;
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.is_spoiled = true;
        if !self.stopped {
            self.diagnostics.push(diagnostic);
            self.stopped = self.diagnostics.error_count() > crate::limits::REPORTED_ERRORS;
        }
    }
}
