//! Compares what the preprocessor makes of a unit before and after a rename. Through `#` and `##`, a name reaches
//! tokens and conditions that do not spell it.

use crate::diagnostic::Severity;
use crate::ide::Place;
use crate::ide::unit::{Unit, place};
use crate::source::Span;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A token, or an error by its code.
pub(super) struct Token {
    pub text: String,
    /// Whether it is written as a string, which an attribute may take for a name. One that `#` makes is not.
    is_quoted: bool,
    pub place: Option<Place>,
}

fn errors<'a>(unit: &'a Unit) -> impl Iterator<Item = (&'a str, Span)> {
    let errors = unit.reading.diagnostics.iter().filter(|it| it.severity == Severity::Error);
    errors.map(|it| (it.code.number(), it.span))
}

/// Two units that have the same digest differ only in which of the `names` they spell. The sorted `items` have those.
pub(super) fn digest(unit: &Unit, items: &[usize], names: &[String]) -> u64 {
    let (catalog, mut hasher) = (&unit.reading.catalog, DefaultHasher::new());
    errors(unit).for_each(|(code, _)| code.hash(&mut hasher));
    for item in catalog.all() {
        if items.binary_search(&item).is_err() {
            catalog.hash(item).hash(&mut hasher);
            continue;
        }
        for word in catalog.tokens_of(item).map(|token| catalog.spelling(token, unit.reading.names)) {
            names.iter().all(|name| name != word).then_some(word).hash(&mut hasher);
        }
    }
    hasher.finish()
}

pub(super) fn all(unit: &Unit) -> Vec<Token> {
    let (map, catalog) = (&*unit.reading.map, &unit.reading.catalog);
    let tokens = catalog.runs().flatten().map(|it| (catalog.spelling(it, unit.reading.names), Span::token(it)));
    let token = |(text, span): (&str, Span)| {
        let spelled = map.origin(span.start()).map(|origin| map.range_of(origin));
        let is_quoted = spelled.is_some_and(|it| map.file(it.file).text[it.bytes.start as usize..].starts_with('"'));
        Token { text: text.into(), is_quoted, place: map.range(span).and_then(|range| place(map, &range)) }
    };
    tokens.chain(errors(unit)).map(token).collect()
}

/// The index of the first token that differs by more than the rename.
pub(super) fn first_change(before: &[Token], after: &[Token], old: &str, new: &str) -> Option<usize> {
    let is_same = |(was, is): (&Token, &Token)| {
        was.text == is.text || (was.is_quoted || was.text == old) && was.text.replace(old, new) == is.text
    };
    (0..before.len().max(after.len())).find(|&index| !before.get(index).zip(after.get(index)).is_some_and(is_same))
}
