//! Messages for the errors that no [repair](super::mend) undoes, and that the grammar recovers from by dropping tokens.

use super::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::token::Kind;
use lalrpop_util::{ErrorRecovery, ParseError};

/// How many errors, shown or hidden, the parser recovers from.
pub(super) const PATIENCE: u32 = 500;

type Error = ParseError<(), (Kind, u32), &'static str>;
type Recovery = ErrorRecovery<(), (Kind, u32), &'static str>;

/// What to call a set of expected terminals: the first row whose terminal is in it.
const EXPECTED: [(&str, &str); 12] = [
    ("if", "a statement"),
    ("cbuffer", "a declaration"),
    ("literal", "an expression"),
    (";", "`;`"),
    (")", "`)`"),
    ("]", "`]`"),
    (">", "`>`"),
    ("}", "`,` or `}`"),
    ("unsigned", "a type"),
    ("name", "a name"),
    (":", "`:`"),
    ("{", "`{`"),
];

impl Builder<'_> {
    /// Reports an error that cost part of the tree, and returns the token it is at.
    #[cold]
    pub(super) fn recover(&mut self, recovery: Recovery) -> u32 {
        self.damaged = true;
        self.report(recovery.error, None)
    }

    /// Reports an error where `token` could have ended a construct, and returns that construct's last token.
    #[cold]
    pub(super) fn missing(&mut self, recovery: Recovery, token: &str) -> u32 {
        let forgotten = recovery.dropped_tokens.is_empty() && self.first_expected(&recovery.error).contains(token);
        self.damaged |= !forgotten || self.last_error.is_some();
        self.report(recovery.error, forgotten.then_some(token)) - 1
    }

    #[cold]
    pub(super) fn give_up(&mut self, error: Error) {
        self.damaged = true;
        self.report(error, None);
    }

    fn first_expected(&self, error: &Error) -> String {
        let (ParseError::UnrecognizedToken { expected, .. } | ParseError::UnrecognizedEof { expected, .. }) = error
        else {
            return "the end of the file".into();
        };
        describe(expected)
    }

    fn report(&mut self, error: Error, forgotten: Option<&str>) -> u32 {
        let at = match error {
            ParseError::UnrecognizedToken { token, .. } | ParseError::ExtraToken { token } => token.1.1,
            _ => self.tokens.iter().rposition(|token| token.kind != Kind::End).unwrap_or(0) as u32 + 1,
        };
        let Some(patience) = self.patience.get().checked_sub(1) else { return at };
        self.patience.set(patience);
        if self.last_error.replace(at).is_some_and(|last| !self.has_resumed(last, at)) {
            return at;
        }
        let (token, expected) = (self.tokens[at as usize], self.first_expected(&error));
        let spelling = token.kind.punctuation().unwrap_or_else(|| self.names.resolve(token.symbol));
        let (here, before) = (Span::token(at), Span::token(at - 1));
        self.diagnostics.push(match (token.kind, forgotten) {
            (Kind::Invalid, _) => invalid_character(spelling, here),
            (Kind::End, _) => {
                Diagnostic::error(Code::Syntax, before, format!("expected {expected}, found the end of the file"))
            }
            (_, Some(token)) => {
                Diagnostic::error(Code::Syntax, before, format!("expected {expected}, found `{spelling}`"))
                    .label(before, format!("add `{token}` after this"))
                    .wrap(before, "", token)
            }
            _ => Diagnostic::error(Code::Syntax, here, format!("expected {expected}, found `{spelling}`")),
        });
        at
    }

    /// Whether the parser got far enough after the error at `last` for one at `at` to be a new mistake.
    fn has_resumed(&self, last: u32, at: u32) -> bool {
        let passed = self.tokens.get(last as usize..at as usize).unwrap_or_default();
        passed.len() > 3
            && self.kind(at) != Kind::End
            && passed.iter().any(|token| matches!(token.kind, Kind::Semi | Kind::LBrace | Kind::RBrace))
    }
}

/// What to call the terminals that could have come.
pub(super) fn describe(expected: &[String]) -> String {
    let expected: Vec<_> = expected.iter().map(|terminal| terminal.trim_matches('"')).collect();
    match EXPECTED.iter().find(|(terminal, _)| expected.contains(terminal)) {
        Some((_, description)) => (*description).into(),
        None => format!("`{}`", expected.join("` or `")),
    }
}

pub(super) fn invalid_character(spelling: &str, span: Span) -> Diagnostic {
    match spelling.chars().next().unwrap_or_default() {
        '"' | '\'' => Diagnostic::error(Code::InvalidToken, span, "this quote is not closed on its line"),
        char::REPLACEMENT_CHARACTER | '\0' => Diagnostic::error(Code::InvalidEncoding, span, "this is not UTF-8 text")
            .help("save the file as UTF-8, or as UTF-16 with a byte order mark"),
        other => {
            let message =
                format!("the character `{}` (U+{:04X}) is not part of HLSL", other.escape_debug(), u32::from(other));
            Diagnostic::error(Code::InvalidToken, span, message)
        }
    }
}
