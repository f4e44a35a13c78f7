//! Diagnostics as text.

use crate::Failure;
use crate::build::manifest::Mistaken;
use hlspv::{Diagnostic, DiagnosticsFormat, Location, Severity, printable};
use miette::{GraphicalReportHandler, GraphicalTheme};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt::Write;
use std::io::IsTerminal;

/// Whether the standard error stream wants colors and box drawing.
pub fn terminal_is_colored() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A failure that has no place in a shader.
pub fn failure(failure: &Failure) -> String {
    let mut text = format!("hlspv: error: {}\n", printable(&failure.to_string()));
    if let Some(Mistaken { line, quoted, .. }) = failure.downcast_ref() {
        _ = writeln!(text, " {line} | {}", printable(quoted));
    }
    text
}

/// The version of the JSON form. See `docs/diagnostics.md`.
const JSON_VERSION: u32 = 1;

pub fn formatted(found: &[Diagnostic], format: DiagnosticsFormat, colored: bool) -> String {
    match format {
        DiagnosticsFormat::Short => found.iter().map(|diagnostic| short(diagnostic) + "\n").collect(),
        DiagnosticsFormat::Dxc => found.iter().map(|diagnostic| diagnostic.in_dxc_form(true)).collect(),
        DiagnosticsFormat::Msvc => found.iter().map(Diagnostic::in_msvc_form).collect(),
        DiagnosticsFormat::Json => found.iter().map(|diagnostic| json_line(&as_json(diagnostic))).collect(),
        _ => diagnostics(found, colored),
    }
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.severity == Severity::Error { "error" } else { "warning" }
}

fn short(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location.as_ref().map_or("hlspv".into(), Location::to_string);
    format!("{place}: {}: {} [{}]", severity(diagnostic), diagnostic.message, diagnostic.code)
}

/// JSON needs only some control characters escaped, and a terminal the rest too.
pub fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for character in value.to_string().chars() {
        match printable(character.encode_utf8(&mut [0; 4])) {
            Cow::Borrowed(_) => line.push(character),
            Cow::Owned(_) => _ = write!(line, "\\u{:04x}", u32::from(character)),
        }
    }
    line + "\n"
}

pub fn as_json(diagnostic: &Diagnostic) -> Value {
    let range = |start: &Location, end: &Location| json!({ "file": start.file, "line": start.line, "column": start.column, "end_line": end.line, "end_column": end.column });
    let labels = diagnostic.labels.iter().map(|it| json!({ "range": range(&it.location, &it.end), "text": it.text }));
    let fixes =
        diagnostic.fixes.iter().map(|it| json!({ "range": range(&it.start, &it.end), "replacement": it.replacement }));
    json!({
        "version": JSON_VERSION,
        "severity": severity(diagnostic),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "range": diagnostic.location.as_ref().zip(diagnostic.labels.first()).map(|(start, own)| range(start, &own.end)),
        "labels": Vec::from_iter(labels),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "fixes": Vec::from_iter(fixes),
    })
}

/// Each diagnostic as a line that editors and build tools recognize, and then miette's view of the source.
pub fn diagnostics(diagnostics: &[Diagnostic], colored: bool) -> String {
    let mut text = String::new();
    let theme = if colored { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    for diagnostic in diagnostics {
        let headline = diagnostic.to_string();
        _ = match (colored, diagnostic.severity) {
            (false, _) => writeln!(text, "{headline}"),
            (true, Severity::Error) => writeln!(text, "\x1B[1;31m{headline}\x1B[0m"),
            (true, _) => writeln!(text, "\x1B[1;33m{headline}\x1B[0m"),
        };
        let mut report = String::new();
        _ = handler.render_report(&mut report, diagnostic);
        // miette starts with its own form of the headline.
        for line in report.lines().skip(headline.lines().count()) {
            _ = writeln!(text, "{}", line.trim_end());
        }
        for note in &diagnostic.notes {
            _ = writeln!(text, "  note: {note}");
        }
    }
    text
}
