//! The comment that documents a declaration.

use super::text::line_start;

/// More than this is a licence or dead code.
const LONGEST: usize = 40;

/// The comment after the name at `offset` on its line, or else the one just above its declaration, without its marks.
/// A parameter has one only if it has a line of its own.
pub(super) fn of(text: &str, offset: usize, is_parameter: bool) -> String {
    let start = line_start(text, offset);
    let (before, rest) = (&text[start..offset], text[offset..].lines().next().unwrap_or_default());
    if before.contains('{') || is_parameter && before.contains('(') {
        return String::new();
    }
    let beside = rest.find("//").or_else(|| rest.find("/*").filter(|_| rest.trim_end().ends_with("*/")));
    let beside = beside.filter(|&at| rest[..at].matches('"').count() % 2 == 0).map(|at| &rest[at..]);
    let lines: Vec<_> = above(&text[..start]).into_iter().chain(beside).map(without_marks).collect();
    lines.join("\n").trim().into()
}

fn above(before: &str) -> Vec<&str> {
    let is_prefix = |line: &&str| line.starts_with("template") || line.starts_with('[') && line.ends_with(']');
    let lines = before.lines().rev().map(str::trim).skip_while(is_prefix);
    let (mut found, mut in_block) = (Vec::new(), false);
    for line in lines.take(LONGEST + 1) {
        let ends_block = line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*"));
        if !(in_block || ends_block || line.starts_with("//")) {
            break;
        }
        in_block = (in_block || ends_block && !line.starts_with("//")) && !line.contains("/*");
        found.push(line);
    }
    found.reverse();
    if found.len() > LONGEST { Vec::new() } else { found }
}

fn without_marks(line: &str) -> &str {
    let line = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '!', '<']);
    let line = line.strip_prefix(' ').unwrap_or(line).trim_end();
    let is_rule = line.chars().all(|it| "-=*/#~_".contains(it));
    if is_rule { "" } else { line }
}
