//! The definitions of macros, and what their uses expand to.

use super::directives::directives;
use super::text::{closing_bracket, code_only, line_start, word_at};
use super::unit::Unit;
use super::{Form, comments};
use crate::source::{FileId, FileRange, Interner, SourceMap};

/// An expansion is shown up to this many tokens.
const LONGEST_EXPANSION: usize = 2000;

/// Each macro with the name in its `#define`, in the order of their definitions.
pub(super) fn all<'a>(
    map: &'a SourceMap,
    names: &'a Interner,
) -> impl Iterator<Item = (&'a str, crate::source::Origin)> {
    map.outline.iter().flat_map(|outline| &outline.macros).map(|&(name, origin)| (names.resolve(name), origin))
}

/// The definition of the macro that is named at an offset: the last before it, or else any.
pub(super) fn named_at(map: &SourceMap, names: &Interner, file: FileId, offset: usize) -> Option<FileRange> {
    let text = &map.file(file).text;
    let word = &text[word_at(text, offset)];
    let named = || all(map, names).filter(|&(name, _)| name == word).map(|(_, origin)| map.range_of(origin));
    named()
        .take_while(|range| range.file != file || range.bytes.start as usize <= offset)
        .last()
        .or_else(|| named().next())
}

/// The lines of the `#define` that has this name.
pub(super) fn definition<'a>(map: &'a SourceMap, name: &FileRange) -> &'a str {
    let text = &map.file(name.file).text;
    let text = &text[line_start(text, name.bytes.start as usize)..];
    let last =
        text.match_indices('\n').find(|&(at, _)| !text[..at].trim_end_matches([' ', '\t', '\r']).ends_with('\\'));
    text[..last.map_or(text.len(), |(at, _)| at)].trim()
}

/// A macro as a call if it has parameters, and else as the first line of its definition.
pub(super) fn form(map: &SourceMap, name: &FileRange) -> Form {
    let text = definition(map, name);
    let form = match directives(text).first().and_then(|directive| directive.definition()) {
        Some((name, Some(parameters))) => {
            Form::of_call(name.into(), parameters.into_iter().map(|it| (it.into(), it.into())))
        }
        _ => Form { text: text.lines().next().unwrap_or_default().into(), ..Form::default() },
    };
    Form { documentation: comments::of(&map.file(name.file).text, name.bytes.start as usize, false), ..form }
}

impl Unit<'_> {
    /// What the macro that is used at an offset of the document expands to, a statement a line.
    pub fn expansion(&self, offset: usize) -> Option<String> {
        let (map, own) = (&*self.reading.map, self.own?);
        let text = &map.file(own).text;
        let mut call = word_at(text, offset);
        let mut uses = map.macro_uses().map(|origin| map.range_of(origin));
        uses.find(|it| it.file == own && it.bytes.start as usize == call.start)?;
        let code = code_only(text);
        code.as_bytes().get(call.start).filter(|&&byte| byte != b'#')?;
        let rest = code[call.end..].trim_start_matches(|it: char| it.is_whitespace() || it == '~');
        let definition = named_at(map, self.reading.names, own, offset);
        if rest.starts_with('(')
            && definition.is_some_and(|it| map.file(it.file).text[it.bytes.end as usize..].starts_with('('))
        {
            call.end = code.len() - rest.len() + closing_bracket(&rest[1..], b'(', b')')? + 1;
        }
        let is_from_call = |&token: &u32| self.offset_of(token).is_some_and(|start| call.contains(&start));
        let tokens = self.own_runs().flatten().skip_while(|it| !is_from_call(it)).take_while(is_from_call);
        let mut words: Vec<_> = tokens.map(|token| self.reading.catalog.spelling(token, self.reading.names)).collect();
        words.retain(|word| !word.is_empty());
        if words.len() > LONGEST_EXPANSION {
            words.splice(LONGEST_EXPANSION.., ["..."]);
        }
        Some(lay_out(&words))
    }
}

fn lay_out(words: &[&str]) -> String {
    let (mut text, mut indent, mut parentheses) = (String::new(), 0_usize, 0_usize);
    let is_name = |word: &str| word.ends_with(crate::syntax::is_in_word);
    for (index, &word) in words.iter().enumerate() {
        let [earlier, before] = [2, 1].map(|back| index.checked_sub(back).map_or("", |index| words[index]));
        indent = indent.saturating_sub(usize::from(word == "}"));
        let is_called = is_name(before) && !["if", "for", "while", "switch", "return"].contains(&before);
        let follows_sign = ["-", "+"].contains(&before) && !(is_name(earlier) || [")", "]"].contains(&earlier));
        let is_tight = ["", "(", "[", ".", "::", "!", "~"].contains(&before)
            || [")", "]", ",", ";", ".", "::"].contains(&word)
            || ["(", "["].contains(&word) && (is_called || before == "]")
            || follows_sign && !word.starts_with(before);
        if parentheses == 0 && word != ";" && [";", "{", "}"].contains(&before) {
            text.extend(["\n", &"    ".repeat(indent)]);
        } else if !is_tight {
            text.push(' ');
        }
        text += word;
        indent += usize::from(word == "{");
        parentheses = (parentheses + usize::from(word == "(")).saturating_sub(usize::from(word == ")"));
    }
    text
}
