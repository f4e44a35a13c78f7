//! Diagnostics as C structs.

use super::c_string;
use crate::{Code, Diagnostic, Location, Severity};
use std::ffi::{CString, c_char};
use std::ptr;

/// Text in a file. Lines and columns count from 1, columns are bytes of UTF-8, and the end is exclusive.
#[repr(C)]
pub struct HlspvRange {
    /// Null if there is no such place.
    pub file: *const c_char,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// A range, and either what is said of it or what should replace it.
#[repr(C)]
pub struct HlspvMark {
    pub range: HlspvRange,
    pub text: *const c_char,
}

/// An error or a warning. Later releases may add members at the end.
#[repr(C)]
pub struct HlspvDiagnostic {
    pub is_error: bool,
    /// A stable name for its kind, such as "E0301".
    pub code: *const c_char,
    pub message: *const c_char,
    /// Where it is, unless it concerns the compile as a whole.
    pub range: HlspvRange,
    /// What might repair it, or null.
    pub help: *const c_char,
    /// Its own place, and then others that matter.
    pub labels: *const HlspvMark,
    pub label_count: usize,
    /// Further facts, such as the includes that lead to the place.
    pub notes: *const *const c_char,
    pub note_count: usize,
    /// Replacements that repair it, to be applied together.
    pub fixes: *const HlspvMark,
    pub fix_count: usize,
}

/// The structs, and all that they point at.
#[derive(Default)]
pub(super) struct Diagnostics {
    pub list: Vec<HlspvDiagnostic>,
    strings: Vec<CString>,
    marks: Vec<Vec<HlspvMark>>,
    notes: Vec<Vec<*const c_char>>,
}

impl Diagnostics {
    pub fn add(&mut self, found: &Diagnostic) {
        let labels: Vec<_> = found.labels.iter().map(|it| self.mark(&it.location, &it.end, &it.text)).collect();
        let fixes: Vec<_> = found.fixes.iter().map(|it| self.mark(&it.start, &it.end, &it.replacement)).collect();
        let notes: Vec<_> = found.notes.iter().map(|note| self.string(note)).collect();
        let mut new = self.bare(found.severity, found.code, &found.message);
        if let Some((start, own)) = found.location.as_ref().zip(found.labels.first()) {
            new.range = self.range(start, &own.end);
        }
        new.help = found.help.as_ref().map_or(ptr::null(), |help| self.string(help));
        (new.labels, new.label_count) = (labels.as_ptr(), labels.len());
        (new.notes, new.note_count) = (notes.as_ptr(), notes.len());
        (new.fixes, new.fix_count) = (fixes.as_ptr(), fixes.len());
        self.marks.extend([labels, fixes]);
        self.notes.push(notes);
        self.list.push(new);
    }

    pub fn add_refusal(&mut self, message: &str) {
        let new = self.bare(Severity::Error, Code::InvalidOption.number(), message);
        self.list.push(new);
    }

    fn bare(&mut self, severity: Severity, code: &str, message: &str) -> HlspvDiagnostic {
        HlspvDiagnostic {
            is_error: severity == Severity::Error,
            code: self.string(code),
            message: self.string(message),
            range: HlspvRange { file: ptr::null(), line: 0, column: 0, end_line: 0, end_column: 0 },
            help: ptr::null(),
            labels: ptr::null(),
            label_count: 0,
            notes: ptr::null(),
            note_count: 0,
            fixes: ptr::null(),
            fix_count: 0,
        }
    }

    fn mark(&mut self, start: &Location, end: &Location, text: &str) -> HlspvMark {
        HlspvMark { range: self.range(start, end), text: self.string(text) }
    }

    fn range(&mut self, Location { file, line, column }: &Location, end: &Location) -> HlspvRange {
        HlspvRange { file: self.string(file), line: *line, column: *column, end_line: end.line, end_column: end.column }
    }

    fn string(&mut self, text: &str) -> *const c_char {
        self.strings.push_mut(c_string(text)).as_ptr()
    }
}
