//! What a name under the pointer stands for.

use super::analysis::Analysis;
use super::placement::Placements;
use super::text::word_at;
use super::unit::{Unit, bytes};
use super::{Analyzer, Document, macros, semantics};
use crate::syntax::items::Choice;
use std::ops::Range;

#[derive(Default)]
#[non_exhaustive]
pub struct Hover {
    pub range: Range<usize>,
    /// Its declaration as HLSL.
    pub code: String,
    /// The SPIR-V instruction of an inline type, a member's offset, a resource's binding or a semantic's built-in.
    pub facts: Vec<String>,
    /// Plain text, with code between backticks.
    pub documentation: String,
    /// What the use of a macro comes to.
    pub expansion: Option<String>,
}

impl Analyzer {
    pub fn hover(&mut self, document: Document, offset: usize) -> Option<Hover> {
        let range = Some(word_at(document.text, offset)).filter(|range| !range.is_empty())?;
        let found = self.read(document, |unit| {
            let of_macro = macro_hover(unit, offset);
            if of_macro.as_ref().is_some_and(|hover| hover.expansion.is_some()) {
                return of_macro;
            }
            // Any declaration may take a binding, or put a struct in a buffer.
            let choice = Choice { heads: unit.reading.catalog.all().collect(), ..unit.choice_at(offset) };
            unit.inspect(&choice, |analysis| name_hover(analysis, offset)).or(of_macro)
        });
        found.map(|hover| Hover { range, ..hover })
    }
}

fn macro_hover(unit: &Unit, offset: usize) -> Option<Hover> {
    let map = &*unit.reading.map;
    let name = macros::named_at(map, unit.reading.names, unit.own?, offset)?;
    let (code, documentation) =
        (macros::definition(map, &name).replace('\r', ""), macros::form(map, &name).documentation);
    Some(Hover { code, documentation, expansion: unit.expansion(offset), ..Hover::default() })
}

fn name_hover(analysis: &mut Analysis, offset: usize) -> Option<Hover> {
    const LONGEST_INITIALIZER: usize = 400;
    let mention = analysis.mention_at(offset)?;
    let mut item = analysis.inspection.describe(&mention);
    let definition = analysis.inspection.definition(&mention);
    analysis.document(&mut item);
    // The comment may stand at the definition, and not at the prototype.
    if let [form] = &mut item.forms[..]
        && form.documentation.is_empty()
        && form.declaration != definition
    {
        form.declaration = definition;
        analysis.document(&mut item);
    }
    let mut code = item.forms.iter().map(|form| form.text.as_str()).collect::<Vec<_>>().join("\n");
    if let Some(range) = analysis.map.range(item.initializer).filter(|it| it.bytes.len() <= LONGEST_INITIALIZER) {
        code = format!("{code} = {}", &analysis.map.file(range.file).text[bytes(&range)]);
    }
    let mut facts = Vec::from_iter(item.instruction);
    if mention.is_semantic() {
        facts.extend(semantics::describe(analysis, mention.name));
    } else if let [declaration] = analysis.inspection.declarations(&mention)[..] {
        facts.extend(Placements::new(analysis).of(declaration).iter().map(ToString::to_string));
    }
    let mut sentences: Vec<_> =
        item.forms.into_iter().map(|form| form.documentation).filter(|it| !it.is_empty()).collect();
    sentences.dedup();
    Some(Hover { code, facts, documentation: sentences.join("\n\n"), ..Hover::default() })
}
