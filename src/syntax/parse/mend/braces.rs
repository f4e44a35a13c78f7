//! Finds by the indentation where a brace is missing. The parser notices that only much later, often at the end.

use super::choose::{Edit, ends_statement, statement_start};
use super::lines::Lines;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::token::{Kind, Lexeme};

/// How many places are considered, and how many of those the parser then tries.
const CONSIDERED: usize = 64;
const TRIED: usize = 6;

#[derive(Clone, Copy)]
struct Brace {
    at: usize,
    is_open: bool,
    line: u32,
    /// Of the line where its statement starts, for a `{` that ends a line of that.
    indent: usize,
    is_first: bool,
}

impl Brace {
    fn new(at: usize, is_open: bool, tokens: &[Lexeme], lines: Lines) -> Self {
        let line = lines.of(at);
        let head = if is_open && !line.is_first { lines.of(head_start(tokens, at)) } else { line };
        Brace { at, is_open, line: line.start, indent: head.indent(), is_first: line.is_first }
    }

    fn is_closed_by(self, close: Brace) -> bool {
        self.line == close.line || close.is_first && self.indent == close.indent
    }
}

/// The first token of the statement that the `{` at `open` belongs to. That of a `for` holds semicolons.
fn head_start(tokens: &[Lexeme], open: usize) -> usize {
    let mut depth = 0;
    let is_outside = |token: &Lexeme| {
        depth += i32::from(token.kind == Kind::RParen) - i32::from(token.kind == Kind::LParen);
        ends_statement(token.kind) && (depth <= 0 || token.kind != Kind::Semi)
    };
    tokens[..open].iter().rposition(is_outside).map_or(open, |at| at + 1)
}

/// How many more `{` than `}` there are.
pub(super) fn excess(tokens: &[Lexeme]) -> isize {
    tokens.iter().map(|it| isize::from(it.kind == Kind::LBrace) - isize::from(it.kind == Kind::RBrace)).sum()
}

/// Edits up to the token `error` that bring the braces closer to balance, the one that fits the indentation best first.
pub(super) fn edits(tokens: &[Lexeme], error: usize, excess: isize, lines: Lines) -> Vec<Edit> {
    let is_brace = |&at: &usize| matches!(tokens[at].kind, Kind::LBrace | Kind::RBrace);
    let new = |at: usize| Brace::new(at, tokens[at].kind == Kind::LBrace, tokens, lines);
    let braces: Vec<_> = (0..tokens.len()).filter(is_brace).map(new).collect();
    let early = &braces[..braces.partition_point(|brace| brace.at <= error)];
    let mut edits = if excess > 0 { closers(tokens, early, error, lines) } else { openers(tokens, early, lines) };
    edits.truncate(CONSIDERED);
    edits.sort_by_cached_key(|edit| misfits(&braces, edit, tokens, lines));
    // A struct ends with a `;` too, and the two are often lost together.
    let with_semicolon = |edit: Edit| {
        let is_closer = edit.inserted[..] == [Kind::RBrace];
        let longer = is_closer.then(|| Edit { inserted: [Kind::RBrace, Kind::Semi][..].into(), ..edit.clone() });
        [edit].into_iter().chain(longer)
    };
    edits.into_iter().take(TRIED).flat_map(with_semicolon).collect()
}

/// Calls `visit` with each `}` and the `{` that it closes. Returns those that stay open.
fn pair(braces: impl IntoIterator<Item = Brace>, mut visit: impl FnMut(Option<Brace>, Brace)) -> Vec<Brace> {
    let mut open = Vec::new();
    for brace in braces {
        if brace.is_open { open.push(brace) } else { visit(open.pop(), brace) }
    }
    open
}

/// How many pairs of braces are out of line with each other after an edit.
fn misfits(braces: &[Brace], edit: &Edit, tokens: &[Lexeme], lines: Lines) -> usize {
    let (before, after) = braces.split_at(braces.partition_point(|brace| brace.at < edit.at));
    let new = edit.inserted.first().map(|&kind| Brace::new(edit.at, kind == Kind::LBrace, tokens, lines));
    // A new brace is known by the index 0, and is in line with any other.
    let edited = before.iter().copied().chain(new.map(|new| Brace { at: 0, ..new }));
    let mut count = 0;
    pair(edited.chain(after[edit.removed..].iter().copied()), |open, close| {
        if !open.is_some_and(|open| open.at == 0 || close.at == 0 || open.is_closed_by(close)) {
            count += 1;
        }
    });
    count
}

/// For each block since the outermost that is open at `error`, a `}` before the first line that seems to lie outside it.
fn closers(tokens: &[Lexeme], braces: &[Brace], error: usize, lines: Lines) -> Vec<Edit> {
    struct Block {
        open: Brace,
        /// Of its first line after that of the `{`.
        body: Option<usize>,
        is_done: bool,
    }
    let Some(outermost) = pair(braces.iter().copied().filter(|it| it.at < error), |_, _| {}).first().copied() else {
        return Vec::new();
    };
    let (mut blocks, mut edits) = (Vec::<Block>::new(), Vec::new());
    for at in outermost.at..=error {
        let kind = tokens[at].kind;
        if let Some(block) = blocks.last_mut().filter(|block| !block.is_done)
            && ends_statement(tokens[at - 1].kind)
            && let line = lines.of(at)
            && line.is_first
        {
            let (indent, outer, is_empty) = (line.indent(), block.open.indent, at == block.open.at + 1);
            let body = *block.body.get_or_insert(if is_empty { indent } else { outer + 1 });
            block.is_done = match kind {
                Kind::RBrace => indent < outer,
                Kind::Case | Kind::Default | Kind::Access => indent < outer,
                Kind::Else | Kind::While | Kind::Semi => indent < body,
                // The members of a namespace are often not indented.
                _ => indent <= outer && (body > outer || is_empty && !opens_namespace(tokens, block.open.at)),
            };
            edits.extend(block.is_done.then(|| Edit::insertion(at, Kind::RBrace)));
        }
        match kind {
            Kind::LBrace => {
                blocks.push(Block { open: Brace::new(at, true, tokens, lines), body: None, is_done: false })
            }
            Kind::RBrace => _ = blocks.pop(),
            _ => {}
        }
    }
    edits
}

fn opens_namespace(tokens: &[Lexeme], open: usize) -> bool {
    tokens[statement_start(tokens, open)..open].iter().any(|token| token.kind == Kind::Namespace)
}

/// For each `}` that is out of line with its `{`, the latest first: a `{` where its block seems to start, or its removal.
fn openers(tokens: &[Lexeme], braces: &[Brace], lines: Lines) -> Vec<Edit> {
    const LATEST: usize = 12;
    let mut odd = Vec::new();
    pair(braces.iter().copied(), |open, close| {
        odd.extend(open.is_none_or(|it| !it.is_closed_by(close)).then_some(close))
    });
    let (mut edits, mut removals) = (Vec::new(), Vec::new());
    for close in odd.into_iter().rev().take(LATEST) {
        let mut starts = Vec::new();
        for at in (1..=close.at).rev() {
            let line = lines.of(at);
            let is_label = matches!(tokens[at].kind, Kind::Case | Kind::Default | Kind::Access);
            if line.is_first && (!close.is_first || at < close.at && line.indent() <= close.indent && !is_label) {
                break;
            }
            let follows_head = matches!(
                tokens[at - 1].kind,
                Kind::RParen | Kind::Else | Kind::Do | Kind::Ident | Kind::Colon | Kind::Modifier | Kind::TemplateClose
            );
            if follows_head && line.is_first == close.is_first {
                starts.push(at);
            }
        }
        edits.extend(starts.into_iter().rev().take(4).map(|at| Edit::insertion(at, Kind::LBrace)));
        removals.push(Edit::removal(close.at, 1));
    }
    edits.extend(removals);
    edits
}

/// Adds to the report of the `}` or the `};` that an edit has put in what it closes. Also gives that `{`, and the
/// text to write.
pub(super) fn closing(error: Diagnostic, edit: &Edit, tokens: &[Lexeme], lines: Lines) -> (Diagnostic, usize, String) {
    let (close, text) = (edit.at, if edit.inserted.len() == 1 { "}" } else { "};" });
    let mut depth = 0;
    let open = tokens[..=close].iter().rposition(|token| {
        depth += i32::from(token.kind == Kind::RBrace) - i32::from(token.kind == Kind::LBrace);
        depth == 0
    });
    let open = open.unwrap_or(close);
    if lines.of(open).start == lines.of(close).start {
        return (error, open, format!(" {text}"));
    }
    let head = if lines.of(open).is_first { open } else { head_start(tokens, open) };
    (error.label(Span::token(open as u32), "to close this"), open, format!("\n{}{text}", lines.of(head).margin))
}
