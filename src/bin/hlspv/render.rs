//! Diagnostics as text.

use hlspv::{Diagnostic, Severity};
use miette::{GraphicalReportHandler, GraphicalTheme};
use std::fmt::Write;
use std::io::IsTerminal;

/// Whether the standard error stream wants colors and box drawing.
pub fn terminal_is_colored() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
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
