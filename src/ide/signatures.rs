//! Signature help.

use super::analysis::Analysis;
use super::completion::attribute_namespace;
use super::text::{code_only, open_bracket, statement_around, trim_end, word_at};
use super::{Analyzer, Document, Form, ItemKind, macros};
use crate::sema::inspect::Candidate;
use crate::sema::inspect::manual::Page;

#[non_exhaustive]
pub struct Signatures {
    /// One for each overload.
    pub forms: Vec<Form>,
    /// The argument that the cursor is in.
    pub argument: usize,
}

impl Analyzer {
    /// Those of the function, the macro or the attribute whose arguments an offset is in.
    pub fn signatures(&mut self, document: Document, offset: usize) -> Option<Signatures> {
        let code = code_only(document.text);
        let start = statement_around(&code, offset).start;
        // Parentheses that only group are a part of an argument.
        let mut openers = std::iter::successors(open_bracket(&code[start..offset], b'(', b')'), |&at| {
            open_bracket(&code[start..start + at], b'(', b')')
        });
        let (open, word) = openers.find_map(|at| Some((start + at, callee(&code[..start + at])?)))?;
        let name = &code[word.clone()];
        let forms = match attribute_namespace(trim_end(code[start..word.start].trim_start())) {
            Some(namespace) => vec![Form::of_entry(Page::Attributes.find(&[namespace, name].concat())?)],
            None => self.candidates_at(document, &code, word.clone(), word.end, |it, found| forms(it, found, name))?,
        };
        let mut depth = 0;
        let argument = code[open + 1..offset].bytes().filter(|&byte| {
            depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
            depth == 0 && byte == b','
        });
        Some(Signatures { forms, argument: argument.count() })
    }
}

/// The name that `code` ends with, before any template arguments.
fn callee(code: &str) -> Option<std::ops::Range<usize>> {
    let mut code = trim_end(code);
    if let Some(inside) = code.strip_suffix('>') {
        code = &code[..open_bracket(inside, b'<', b'>')?];
    }
    Some(word_at(code, code.len())).filter(|word| !word.is_empty())
}

fn forms(analysis: &mut Analysis, candidates: Vec<Candidate>, name: &str) -> Option<Vec<Form>> {
    let defined = macros::all(analysis.map, analysis.inspection.interner()).filter(|it| it.0 == name).last();
    let of_macro = defined.map(|(_, origin)| macros::form(analysis.map, &analysis.map.range_of(origin)));
    if let Some(form) = of_macro.filter(|form| !form.parameters.is_empty()) {
        return Some(vec![form]);
    }
    let mut item = analysis.inspection.describe_candidate(name.into(), candidates.iter().find(|it| it.name == name)?);
    analysis.document(&mut item);
    (item.kind == ItemKind::Function).then_some(item.forms)
}
