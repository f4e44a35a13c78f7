//! Chooses the diagnostics that users see.

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Report, Severity, known_flags};
use crate::limits::{REPORTED_ERRORS, REPORTED_WARNINGS};
use crate::options::{WarningLevel, Warnings};
use crate::source::{Interner, SourceMap, Span};
use crate::syntax::WarningPragmas;
use rustc_hash::{FxHashMap, FxHashSet};

/// Applies `-W` flags and pragmas, drops repeats and what is past the limits, and locates the rest.
pub(crate) fn reports(
    found: &Diagnostics,
    flags: &Warnings,
    pragmas: &WarningPragmas,
    map: &SourceMap,
    names: &Interner,
) -> Vec<Report> {
    let mut reports = Vec::new();
    let mut seen = FxHashSet::default();
    let (mut errors, mut warnings) = (0, 0);
    let unknown: Vec<_> = flags.unknown_names().map(unknown_name).collect();
    for diagnostic in unknown.iter().chain(found.iter()) {
        let Some(severity) = severity(diagnostic, map.original_index(diagnostic.span.start()), flags, pragmas) else {
            continue;
        };
        if diagnostic.is_excused(map) || !seen.insert((diagnostic.span, &diagnostic.message)) {
            continue;
        }
        let (count, limit, what) = match severity {
            Severity::Error => (&mut errors, REPORTED_ERRORS, "errors"),
            Severity::Warning => (&mut warnings, REPORTED_WARNINGS, "warnings"),
        };
        *count += 1;
        if *count <= limit {
            let in_macro = |(name, range)| (range, format!("in the macro `{}`", names.resolve(name)));
            let trail: Vec<_> = map.macro_trail(diagnostic.span).into_iter().map(in_macro).collect();
            reports.push(Report::new(diagnostic, severity, map, &trail));
        } else if *count == limit + 1 {
            let message = format!("only the first {limit} {what} are shown");
            reports.push(Report::new(&Diagnostic::error(Code::LimitExceeded, Span::NONE, message), severity, map, &[]));
        }
    }
    reports
}

fn severity(diagnostic: &Diagnostic, token: u32, flags: &Warnings, pragmas: &WarningPragmas) -> Option<Severity> {
    match by_pragmas(diagnostic.code, token, flags, pragmas).unwrap_or_else(|| flags.level(diagnostic.code)) {
        _ if diagnostic.severity == Severity::Error => Some(Severity::Error),
        WarningLevel::Ignore => None,
        WarningLevel::Warn => Some(Severity::Warning),
        WarningLevel::Error => Some(Severity::Error),
    }
}

/// Tells whether a warning is shown at a token of the whole unit or, with none, whether it is anywhere.
pub(super) fn showing(flags: &Warnings, pragmas: &WarningPragmas) -> impl FnMut(Code, Option<u32>) -> bool {
    let mut by_flags = FxHashMap::default();
    move |code, token| {
        let by_flags = *by_flags.entry(code).or_insert_with(|| flags.level(code));
        let is_shown = |token| by_pragmas(code, token, flags, pragmas).unwrap_or(by_flags) != WarningLevel::Ignore;
        token.map_or_else(|| [0].into_iter().chain(pragmas.starts()).any(is_shown), is_shown)
    }
}

fn by_pragmas(code: Code, token: u32, flags: &Warnings, pragmas: &WarningPragmas) -> Option<WarningLevel> {
    let level = pragmas.level(code, token)?;
    Some(if level == WarningLevel::Warn && flags.suppress { WarningLevel::Ignore } else { level })
}

fn unknown_name(name: &str) -> Diagnostic {
    let warning = Diagnostic::warning(Code::UnknownWarning, Span::NONE, format!("no warning is called `{name}`"));
    Diagnostic {
        help: crate::sema::most_similar(name, known_flags()).map(|similar| format!("did you mean `{similar}`?")),
        ..warning
    }
}
