//! Repairs the tokens of broken source, so that each mistake gets one message and the rest is read as it was meant.
//!
//! The [`recognizer`] finds the first token that cannot be parsed. [`choose`] tries small edits before it, and takes the
//! likeliest of those that let the parse go furthest. The classifier then reads the edited tokens anew. What no edit
//! repairs is left to the grammar's own recovery.

mod braces;
mod choose;
mod lines;
mod place;
mod recognizer;

use self::choose::{Edit, Repair};
use self::lines::Lines;
use self::recognizer::Recognizer;
use super::{Broken, Builder, Parsed, grammar, recover};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::sorting::CompactSort;
use crate::source::{Interner, SourceMap, Span};
use crate::syntax::ast::{self, Ast, Node};
use crate::syntax::token::{Kind, Lexeme};
use crate::syntax::{Tokens, classify};
use std::cell::Cell;

/// Each repair reads all the tokens again, so there are only as many as this many tokens allow.
const EFFORT: usize = 1 << 22;

/// The tokens that repairs may have given another meaning than the user's.
#[derive(Default)]
pub(crate) struct Doubts(Vec<Span>);

impl Doubts {
    /// Drops those of the diagnostics from `first` on that may only follow from a repair.
    pub fn excuse(&self, diagnostics: &mut Diagnostics, first: usize) {
        if self.0.is_empty() {
            return;
        }
        let is_doubted = |span: Span| self.0.iter().any(|it| it.start() < span.end() && span.start() < it.end());
        let stands = |it: &&Diagnostic| !is_doubted(it.span) && !it.labels.iter().any(|label| is_doubted(label.span));
        let kept: Vec<_> = diagnostics.iter().skip(first).filter(stands).cloned().collect();
        diagnostics.truncate(first);
        kept.into_iter().for_each(|diagnostic| diagnostics.push(diagnostic));
    }
}

/// Classifies and parses `written`, repairing it where need be. There is no tree past a limit.
///
/// `suspect` is the first token of the first declaration that is known not to parse. Errors from there on are repaired
/// before all the rest is parsed in vain.
pub(crate) fn parse_mended(
    mut written: Tokens,
    mut suspect: Option<usize>,
    map: &mut SourceMap,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Option<(Parsed, Doubts)> {
    let (first, mut repairs) = (diagnostics.len(), Vec::<Repair>::new());
    let most_repairs = (EFFORT / written.end()).min(crate::limits::REPORTED_ERRORS);
    loop {
        let mut tokens = written.clone();
        classify(&mut tokens, names, diagnostics)?;
        let mut repair_from = |start, names: &Interner| {
            let repair = (repairs.len() < most_repairs).then(|| next_repair(&tokens, start, map, names))??;
            apply(&repair.edit, &mut written, map, &mut repairs);
            repairs.push(repair);
            Some(())
        };
        suspect = suspect.and_then(|at| repair_from(fresh_start(&tokens.list, at), names).map(|()| at));
        let attempt =
            if suspect.is_some() { Err(Broken) } else { super::without_recovery(&tokens, names, diagnostics) };
        let parsed = match attempt {
            Ok(parsed) => parsed,
            Err(Broken) if suspect.is_some() || repair_from(Tokens::FIRST, names).is_some() => {
                diagnostics.truncate(first);
                continue;
            }
            Err(Broken) => super::with_recovery(&tokens, names, diagnostics),
        };
        if !repairs.is_empty() {
            let mut all: Vec<_> = repairs.iter().map(|repair| report(repair, &tokens.list, map)).collect();
            all.extend(diagnostics.iter().skip(first).cloned());
            all.compact_sort_by_key(|diagnostic| diagnostic.span.start());
            diagnostics.truncate(first);
            all.into_iter().for_each(|diagnostic| diagnostics.push(diagnostic));
        }
        let doubts = repairs.iter().filter_map(|repair| Some(doubt(repair, &tokens.list, &parsed.as_ref()?.ast)));
        let doubts = Doubts(doubts.collect());
        return Some((parsed?, doubts));
    }
}

/// The start of a declaration, if the parse can begin there. A stray brace may be due to any earlier line.
fn fresh_start(tokens: &[Lexeme], declaration: usize) -> usize {
    let (before, rest) = tokens.split_at(declaration);
    let is_outermost = choose::ends_statement(tokens[declaration - 1].kind) && braces::excess(before) == 0;
    if is_outermost && braces::excess(rest) == 0 { declaration } else { Tokens::FIRST }
}

#[cold]
fn next_repair(tokens: &Tokens, start: usize, map: &SourceMap, names: &Interner) -> Option<Repair> {
    // The tables come only with a builder, though none of its actions is run.
    let (mut no_names, mut no_diagnostics, patience) = (Interner::default(), Diagnostics::default(), Cell::new(0));
    let mut builder = Builder::new(Ast::default(), tokens, &mut no_names, &mut no_diagnostics, &patience);
    let mut recognizer = Recognizer::new(grammar::UnitParser::tables(&mut builder), &tokens.list, start);
    let error = recognizer.first_error()?;
    choose::repair(&mut recognizer, error, &tokens.list, Lines(map), names)
}

fn apply(edit: &Edit, tokens: &mut Tokens, map: &mut SourceMap, earlier: &mut [Repair]) {
    let (at, count) = (edit.at as u32, edit.inserted.len() as u32);
    tokens.list[edit.at..][..edit.removed].fill(Lexeme::marker(Kind::Padding));
    tokens.list.splice(edit.at..edit.at, edit.inserted.iter().map(|&kind| Lexeme::marker(kind)));
    (at..at + count).for_each(|index| map.excerpts.insert(index));
    let marks = tokens.pack_matrix.iter_mut().map(|(index, _)| index);
    marks.chain(tokens.visible.iter_mut().map(|it| &mut it.at)).filter(|it| **it >= at).for_each(|it| *it += count);
    let indices = earlier.iter_mut().map(|repair| &mut repair.edit.at);
    indices.filter(|index| **index >= edit.at).for_each(|index| *index += edit.inserted.len());
}

fn report(repair: &Repair, tokens: &[Lexeme], map: &mut SourceMap) -> Diagnostic {
    let Repair { edit, found, expected, .. } = repair;
    let at = edit.at as u32;
    let (before, here) = (Span::token(at - 1), Span::token(at + (edit.inserted.len() + repair.error_offset) as u32));
    let message = match found {
        Some(found) => format!("expected {expected}, found `{found}`"),
        None => format!("expected {expected}, found the end of the file"),
    };
    match (&edit.inserted[..], edit.removed, found) {
        (.., Some(found)) if repair.is_invalid => recover::invalid_character(found, here),
        (&[kind @ (Kind::LBracket | Kind::LParen)], 0, Some(_)) if Lines(map).of(edit.at + 1).is_first => {
            let text = kind.punctuation().unwrap_or_default();
            Diagnostic::error(Code::Syntax, here, message).label(here, format!("add `{text}` before this"))
        }
        (&[kind, ..], 0, _) if repair.is_named => {
            let text = kind.punctuation().unwrap_or_default();
            let error =
                Diagnostic::error(Code::Syntax, before, message).label(before, format!("add `{text}` after this"));
            let start = choose::statement_start(tokens, edit.at);
            let (error, first, text) = match kind {
                Kind::RBrace => braces::closing(error, edit, tokens, Lines(map)),
                // It most often belongs inside a word, which its loss has joined.
                Kind::LBracket => return error,
                Kind::LBrace | Kind::Eq | Kind::Question => (error, start, format!(" {text}")),
                _ => (error, start, text.into()),
            };
            match place::after(map, first, edit.at - 1, text.starts_with('\n')) {
                Some(place) if repair.is_sure && repair.is_unrivalled => error.wrap(map.detached_span(place), "", text),
                _ => error,
            }
        }
        ([], 1, Some(found)) if repair.is_named => {
            let opener = [(")", "("), ("]", "["), ("}", "{")].into_iter().find(|pair| pair.0 == found);
            let message = opener.map_or(message, |(_, opener)| format!("this `{found}` has no `{opener}` to close"));
            let error = Diagnostic::error(Code::Syntax, here, message).label(here, "remove this");
            if repair.is_unrivalled { error.fix(here, "") } else { error }
        }
        _ if found.is_none() || repair.ends_line => Diagnostic::error(Code::Syntax, before, message),
        _ => Diagnostic::error(Code::Syntax, here, message),
    }
}

/// A repair casts doubt on its statement. A guess also does on all that could name what the statement declares.
fn doubt(repair: &Repair, tokens: &[Lexeme], ast: &Ast) -> Span {
    let at = repair.edit.at;
    let end = (at..tokens.len()).find(|&index| choose::ends_statement(tokens[index].kind)).unwrap_or(at);
    let statement = Span::new(choose::statement_start(tokens, at) as u32, end as u32 + 1);
    let functions = ast::Function::pool(ast).iter().filter_map(|function| Some(ast[function.body?].span));
    let body = functions.filter(|body| body.holds(at as u32)).min();
    let moves_scopes = repair.edit.inserted.iter().any(|kind| matches!(kind, Kind::LBrace | Kind::RBrace));
    match body {
        Some(body) if moves_scopes || !repair.is_sure => statement.to(body.last()),
        None if !repair.is_sure => Span::new(statement.start(), tokens.len() as u32),
        _ => statement,
    }
}
