//! Diagnostics, and the quick fixes that come with them.

use super::position::{Lines, normalized};
use super::workspace::Workspace;
use hlspv::{Diagnostic, Location, Severity, ide};
use serde_json::{Value, json};
use std::path::Path;

const HINT: u8 = 4;
/// Editors grey out text with this tag.
const UNNECESSARY: u8 = 1;

/// Checks an open document, and gives the parameters of `textDocument/publishDiagnostics`.
pub fn publish(workspace: &mut Workspace, path: &Path) -> Value {
    let checked = workspace.query(path, ide::check).unwrap_or_default();
    let wants_16bit_types = |it: &Diagnostic| it.help.as_ref().is_some_and(|help| help.contains("-enable-16bit-types"));
    let may_guess = workspace.options(path).profile.is_none();
    if let Some(open) = workspace.documents.get_mut(path) {
        open.reads = checked.files.iter().map(normalized).collect();
        if may_guess
            && checked.diagnostics.iter().any(wants_16bit_types)
            && !std::mem::replace(&mut open.needs_16bit_types, true)
        {
            return publish(workspace, path);
        }
    }
    let open = &workspace.documents[path];
    let lines = Lines::new(&open.text);
    let problems = checked.diagnostics.iter().filter_map(|diagnostic| problem(workspace, path, &lines, diagnostic));
    let inactive = checked.inactive.into_iter().map(|range| {
        json!({ "range": lines.range(range), "severity": HINT, "tags": [UNNECESSARY], "source": "hlspv", "message": "left out by `#if`" })
    });
    json!({ "uri": open.uri, "version": open.version, "diagnostics": Vec::from_iter(problems.chain(inactive)) })
}

/// An error in a header is shown at the `#include`. A warning there is left to the header's own view.
fn problem(workspace: &Workspace, path: &Path, lines: &Lines, diagnostic: &Diagnostic) -> Option<Value> {
    let is_here = |location: &Location| normalized(&location.file) == path;
    let span = |start, end| lines.range(lines.locate(start)..lines.locate(end));
    let is_own = diagnostic.location.as_ref().is_none_or(is_here);
    if !is_own && diagnostic.severity != Severity::Error {
        return None;
    }
    let range = match (diagnostic.labels.iter().find(|label| is_here(&label.location)), diagnostic.included_from.last())
    {
        (Some(label), _) => span(&label.location, &label.end),
        (_, Some(include)) => span(include, include),
        _ => lines.range(0..0),
    };
    let related = diagnostic.labels.iter().skip(usize::from(is_own)).filter_map(|label| {
        let file = normalized(&label.location.file);
        let text = workspace.text(&file).ok()?;
        let lines = Lines::new(&text);
        let location = json!({ "uri": workspace.uri(&file), "range": lines.range(lines.locate(&label.location)..lines.locate(&label.end)) });
        Some(json!({ "location": location, "message": if label.text.is_empty() { &diagnostic.message } else { &label.text } }))
    });
    let edits = diagnostic
        .fixes
        .iter()
        .filter(|_| is_own)
        .map(|fix| json!({ "range": span(&fix.start, &fix.end), "newText": fix.replacement }));
    let place =
        diagnostic.location.as_ref().filter(|_| !is_own).map(|location| format!("in {location}: ")).unwrap_or_default();
    let help = diagnostic.help.as_ref().map(|help| format!("\n{help}")).unwrap_or_default();
    Some(json!({
        "range": range,
        "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
        "code": diagnostic.code,
        "source": "hlspv",
        "message": format!("{place}{}{help}", diagnostic.message),
        "relatedInformation": Vec::from_iter(related),
        "data": { "edits": Vec::from_iter(edits) },
    }))
}

/// The editor sends back the diagnostics under the cursor, which carry their edits.
pub fn quick_fixes(params: &Value) -> Option<Value> {
    let uri = params["textDocument"]["uri"].as_str()?;
    let actions = params["context"]["diagnostics"].as_array()?.iter().filter_map(|diagnostic| {
        let edits = diagnostic["data"]["edits"].as_array().filter(|edits| !edits.is_empty())?;
        let texts: Vec<_> = edits.iter().filter_map(|edit| edit["newText"].as_str()).collect();
        let title = format!("Write {}", texts.join("..."));
        Some(json!({ "title": title, "kind": "quickfix", "isPreferred": true, "diagnostics": [diagnostic], "edit": { "changes": { uri: edits } } }))
    });
    Some(actions.collect())
}
