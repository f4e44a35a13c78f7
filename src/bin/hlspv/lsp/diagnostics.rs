//! The compiler's messages as the protocol's, and the quick fixes that come with them.

use super::snapshot::Snapshot;
use super::uri::normalized;
use gen_lsp_types::*;
use hlspv::Severity;
use hlspv::ide::Checked;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;

/// What a diagnostic carries for the client to send back.
#[derive(Serialize, Deserialize)]
struct Data {
    edits: Vec<TextEdit>,
}

pub fn new(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("hlspv".into()),
        message: message.into(),
        ..Default::default()
    }
}

/// Whether two are about one problem. Their advice may differ.
pub fn is_same(first: &Diagnostic, second: &Diagnostic) -> bool {
    (first.range, &first.code) == (second.range, &second.code)
}

/// All that a check shows in the file that it was for.
pub fn of_check(snapshot: &Snapshot, path: &Path, is_main: bool, checked: &Checked) -> Vec<Diagnostic> {
    let problems = checked.diagnostics.iter().filter(|it| is_main || it.location.is_some());
    let lines = snapshot.lines(path);
    // Editors grey out text with this tag.
    let inactive =
        lines.iter().flat_map(|lines| checked.inactive.iter().map(|range| lines.range(range.clone()))).map(|range| {
            Diagnostic {
                tags: Some(vec![DiagnosticTag::Unnecessary]),
                ..new(range, DiagnosticSeverity::Hint, "left out by `#if`".into())
            }
        });
    problems.filter_map(|problem| in_file(snapshot, path, problem)).chain(inactive).collect()
}

/// A message as a file shows it, if it concerns that. An error in another file is shown at the use of the template or
/// the macro that leads to it, or else at the `#include`. A warning there is left to that file.
pub fn in_file(snapshot: &Snapshot, path: &Path, found: &hlspv::Diagnostic) -> Option<Diagnostic> {
    let (lines, is_here) = (snapshot.lines(path)?, |location: &hlspv::Location| normalized(&location.file) == path);
    let is_own = found.location.as_ref().is_none_or(is_here);
    (is_own || found.severity == Severity::Error).then_some(())?;
    let span =
        |start: &hlspv::Location, end: &hlspv::Location| Range { start: lines.locate(start), end: lines.locate(end) };
    // A label that only shows a declaration is no place to report an error of another file.
    let leads_here = |it: &&hlspv::Label| is_here(&it.location) && (is_own || it.text.starts_with("in "));
    let range = match (found.labels.iter().find(leads_here), found.included_from.iter().find(|it| is_here(it))) {
        (Some(label), _) => span(&label.location, &label.end),
        (_, Some(include)) => {
            let (start, line) = lines.line(include.line - 1);
            Range { start: lines.locate(include), end: lines.position(start + line.len()) }
        }
        _ => is_own.then(Range::default)?,
    };
    let related = found.labels.iter().skip(usize::from(is_own)).filter_map(|label| {
        let file = normalized(&label.location.file);
        let lines = snapshot.lines(&file)?;
        let range = Range { start: lines.locate(&label.location), end: lines.locate(&label.end) };
        let message = if label.text.is_empty() { &found.message } else { &label.text }.clone();
        Some(DiagnosticRelatedInformation { location: Location { uri: snapshot.uri(&file), range }, message })
    });
    let newline = if lines.text.contains("\r\n") { "\r\n" } else { "\n" };
    let edit = |fix: &hlspv::Fix| TextEdit {
        range: span(&fix.start, &fix.end),
        new_text: fix.replacement.replace('\n', newline),
    };
    let edits: Vec<_> = found.fixes.iter().filter(|fix| is_own && is_here(&fix.start)).map(edit).collect();
    let place =
        found.location.as_ref().filter(|_| !is_own).map(|location| format!("in {location}: ")).unwrap_or_default();
    let help = found.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
    let severity =
        if found.severity == Severity::Error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning };
    Some(Diagnostic {
        code: Some(Code::String(found.code.into())),
        related_information: Some(related.collect()),
        data: (!edits.is_empty()).then(|| serde_json::to_value(Data { edits }).unwrap_or_default()),
        ..new(range, severity, format!("{place}{}{help}", found.message))
    })
}

/// The client sends back the diagnostics under the cursor, which carry their edits.
pub fn quick_fix(uri: &Uri, diagnostic: Diagnostic) -> Option<CodeAction> {
    let Data { edits } = Data::deserialize(diagnostic.data.as_ref()?).ok()?;
    let texts: Vec<_> = edits.iter().map(|edit| edit.new_text.trim()).filter(|text| !text.is_empty()).collect();
    Some(CodeAction {
        title: if texts.is_empty() { "Remove it".into() } else { format!("Write {}", texts.join("...")) },
        kind: Some(CodeActionKind::QuickFix),
        is_preferred: Some(true),
        diagnostics: Some(vec![diagnostic]),
        edit: Some(WorkspaceEdit { changes: Some(HashMap::from([(uri.clone(), edits)])), ..Default::default() }),
        ..Default::default()
    })
}
