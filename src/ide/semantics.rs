//! What a semantic becomes in Vulkan.

use super::analysis::Analysis;
use crate::diagnostic::Diagnostics;
use crate::interface::{Context, Signature, StageVariable, stage_of, system_values};
use crate::options::Stage;
use crate::sema::{Annotation, AttributeKind, Function};
use crate::syntax::ast;

/// The built-ins or the locations that the entry points give it, or else the built-ins that it can be.
pub(super) fn describe(analysis: &Analysis, name: ast::Name) -> Vec<String> {
    let (program, interner) = (analysis.inspection.program(), analysis.inspection.interner());
    let is_entry_point = |function: &&Function| {
        function.body.is_some() && interner.resolve(function.declared.name) == analysis.options.entry()
            || program.attribute(function.declared.attributes, AttributeKind::Shader).is_some()
    };
    let has_it = |variable: &StageVariable| {
        let mut annotations = program[variable.declared.annotations].iter();
        annotations
            .any(|it| matches!(*it, Annotation::Semantic { span, .. } if super::analysis::holds(span, name.span)))
    };
    let variables = program.functions.iter().filter(is_entry_point).flat_map(|function| variables(analysis, function));
    let mut facts: Vec<_> = variables.filter(has_it).filter_map(|variable| fact(&variable)).collect();
    if facts.is_empty() {
        let word = interner.resolve(name.symbol).trim_end_matches(|it: char| it.is_ascii_digit());
        let rows = system_values().filter(|(name, _)| name.eq_ignore_ascii_case(word));
        facts.extend(rows.filter_map(|(_, built_in)| Some(format!("BuiltIn {:?}", built_in?))));
    }
    facts.dedup();
    facts
}

/// Where nothing says the stage, it is the first of the usual ones that the function suits.
fn variables(analysis: &Analysis, function: &Function) -> Vec<StageVariable> {
    let (program, interner, options) =
        (analysis.inspection.program(), analysis.inspection.interner(), analysis.options);
    let stated =
        stage_of(&mut Context { program, options, interner, diagnostics: &mut Diagnostics::default() }, function);
    let stages = if stated == Stage::Library { &[Stage::Vertex, Stage::Pixel, Stage::Compute][..] } else { &[stated] };
    let attempt = |&stage| {
        let mut diagnostics = Diagnostics::default();
        let signature =
            Signature::new(&mut Context { program, options, interner, diagnostics: &mut diagnostics }, function, stage);
        (!diagnostics.has_errors()).then_some(signature.variables)
    };
    stages.iter().find_map(attempt).unwrap_or_default()
}

fn fact(variable: &StageVariable) -> Option<String> {
    let side = if variable.is_output { "output" } else { "input" };
    let component = variable.component.map(|component| format!(", component {component}")).unwrap_or_default();
    Some(match variable.builtin {
        Some(built_in) => format!("BuiltIn {built_in:?}, an {side}"),
        None => format!("{side} location {}{component}", variable.location?),
    })
}
