//! Preprocessed tokens back to text, for `-P`.

use super::Preprocessor;
use crate::syntax::lexer::first_token;
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};
use std::fmt::Write;

/// Up to this many lines are skipped with blank lines instead of a `#line`.
const BLANK_LINES: u32 = 8;

/// The whole translation unit as text that compiles to the same module, with errors on the same lines.
pub(crate) fn print(mut source: Preprocessor) -> String {
    let mut text = String::new();
    let (mut name, mut line) = (String::new(), 0_u32);
    let mut previous = Token::END;
    loop {
        let token = source.next();
        if token.kind == Kind::End {
            return text + "\n";
        }
        let at = source.map.locate(source.map.outermost(token.origin()).position);
        let spelling = token.spelling(source.names);
        let own_line = token.kind == Kind::Pragma || previous.kind == Kind::Pragma;
        let ahead = at.line.saturating_sub(line);
        if at.name != name
            || ahead > BLANK_LINES
            || line.saturating_sub(at.line) > BLANK_LINES
            || own_line && ahead == 0
        {
            let separator = if text.is_empty() { "" } else { "\n" };
            let _ = writeln!(text, "{separator}#line {} \"{}\"", at.line, literal::escape(at.name));
            (name, line) = (at.name.to_owned(), at.line);
        } else {
            text.extend((0..ahead).map(|_| '\n'));
            line += ahead;
        }
        if token.kind == Kind::Pragma {
            text.push_str("#pragma ");
        } else if text.ends_with('\n') {
            text.extend((1..at.column.min(80)).map(|_| ' '));
        } else if token.has_space() || would_join(previous.spelling(source.names), spelling) {
            text.push(' ');
        }
        text.push_str(spelling);
        previous = token;
    }
}

fn would_join(left: &str, right: &str) -> bool {
    first_token(&[left, right].concat()).is_none_or(|(_, len)| len != left.len())
}
