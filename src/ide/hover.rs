//! What a name under the pointer stands for.

use super::text::{line_start, word_at};
use super::{Analysis, Document, Focus, Unit, placement};
use std::ops::Range;

pub struct Hover {
    pub range: Range<usize>,
    /// Its declaration as HLSL.
    pub code: String,
    /// The SPIR-V instruction of an inline type, a member's offset, or a resource's binding.
    pub facts: Vec<String>,
}

pub fn hover(document: Document, offset: usize) -> Option<Hover> {
    let range = word_at(document.text, offset);
    let answer = |analysis: &mut Analysis| {
        let Some(mention) = analysis.mention_at(offset) else {
            return Some(Hover { range, code: macro_text(analysis, offset)?, facts: Vec::new() });
        };
        let item = analysis.inspection.describe(&mention);
        let facts = item.instruction.iter().cloned().chain(placement::describe(analysis, &item)).collect();
        Some(Hover { range, code: item.forms.join("\n"), facts })
    };
    Unit::run(document, |unit| unit.analyze(Focus::Offset(offset), "", answer))
}

fn macro_text(analysis: &Analysis, offset: usize) -> Option<String> {
    let name = analysis.macro_at(offset)?;
    let text = &analysis.map.file(name.file).text;
    let mut is_continued = true;
    let lines = text[line_start(text, name.bytes.start as usize)..].lines();
    Some(
        lines
            .take_while(|line| std::mem::replace(&mut is_continued, line.ends_with('\\')))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}
