//! The parts of a text that an editor can fold away.

use super::directives::directives;
use super::text::{code_only, line_start};
use crate::sorting::CompactSort;
use crate::syntax::asides;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Block,
    Comment,
    Includes,
    /// A branch of a conditional, or a `#pragma region`.
    Region,
}

pub struct Fold {
    /// From the line that stays in sight to the last one that is hidden.
    pub range: Range<usize>,
    pub kind: FoldKind,
}

/// In the order of their starts.
pub fn folds(text: &str) -> Vec<Fold> {
    let mut found = Vec::new();
    let up_to_line_before = |start, close, kind| Fold { range: start..line_start(text, close).saturating_sub(1), kind };

    let (code, mut open) = (code_only(text), Vec::new());
    for (at, brace) in code.match_indices(['{', '}']) {
        // A brace on a line of its own is folded into the head above it.
        let head = code[..at].trim_end_matches(|it: char| it.is_whitespace() || it == '~');
        match brace {
            "{" if head.is_empty() || head.ends_with([';', '{', '}', '#', ',']) => open.push(at),
            "{" => open.push(head.len() - 1),
            _ => found.extend(open.pop().map(|start| up_to_line_before(start, at, FoldKind::Block))),
        }
    }

    let (all, mut branches, mut regions) = (directives(text), Vec::new(), Vec::new());
    for directive in &all {
        let is_pragma = |word| directive.name == "pragma" && directive.rest.starts_with(word);
        let (stack, opens, closes) = match () {
            () if directive.name == "pragma" => (&mut regions, is_pragma("region"), is_pragma("endregion")),
            () => (
                &mut branches,
                directive.opens() || directive.continues(),
                directive.continues() || directive.name == "endif",
            ),
        };
        let start = stack.pop_if(|_| closes);
        found.extend(start.map(|start| up_to_line_before(start, directive.range.start, FoldKind::Region)));
        stack.extend(opens.then_some(directive.range.start));
        found.extend(
            (directive.name == "define").then(|| Fold { range: directive.range.clone(), kind: FoldKind::Block }),
        );
    }

    let included = all.iter().filter(|directive| directive.name == "include").map(|directive| directive.range.clone());
    add_runs(text, included, FoldKind::Includes, &mut found);
    let is_comment = |range: &Range<usize>| {
        text[range.start..].starts_with('/') && text[line_start(text, range.start)..range.start].trim().is_empty()
    };
    add_runs(text, asides(text).into_iter().map(|aside| aside.range).filter(is_comment), FoldKind::Comment, &mut found);

    found.retain(|fold| text.get(fold.range.clone()).is_some_and(|text| text.contains('\n')));
    found.compact_sort_by_key(|fold| fold.range.start);
    found
}

/// Adds a fold for each run of `ranges` on consecutive lines.
fn add_runs(text: &str, ranges: impl Iterator<Item = Range<usize>>, kind: FoldKind, found: &mut Vec<Fold>) {
    for range in ranges {
        let is_next = |gap: &str| gap.trim().is_empty() && gap.matches('\n').count() <= 1;
        match found.last_mut().filter(|last| last.kind == kind && is_next(&text[last.range.end..range.start])) {
            Some(last) => last.range.end = range.end,
            None => found.push(Fold { range, kind }),
        }
    }
}
