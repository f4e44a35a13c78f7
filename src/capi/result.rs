//! What a call gives back.

use super::c_string;
use super::diagnostic::{Diagnostics, HlspvDiagnostic};
use crate::{Module, Outcome};
use std::ffi::{CStr, CString, c_char};
use std::ptr;

/// What a compile made and said. Every pointer that it hands out lives as long as it does.
#[derive(Default)]
pub struct HlspvResult {
    module: Option<Module>,
    reflection: Option<CString>,
    text: Option<CString>,
    messages: CString,
    diagnostics: Diagnostics,
    files: Vec<CString>,
    absent: Vec<CString>,
}

impl HlspvResult {
    /// All of `outcome` but its product, and the product.
    pub(super) fn of<T>(outcome: Outcome<T>) -> (Self, Option<T>) {
        let messages: String = outcome.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
        let [files, absent] =
            [outcome.files, outcome.absent].map(|paths| paths.iter().map(|it| c_string(it)).collect());
        let mut result = HlspvResult { messages: c_string(&messages), files, absent, ..Self::default() };
        outcome.diagnostics.iter().for_each(|diagnostic| result.diagnostics.add(diagnostic));
        (result, outcome.value)
    }

    /// The answer to a call that asks for what cannot be done.
    pub(super) fn refusal(message: &str) -> Self {
        let mut result = HlspvResult { messages: c_string(&format!("error: {message}\n")), ..Self::default() };
        result.diagnostics.add_refusal(message);
        result
    }

    pub(super) fn with_module(self, module: Option<Module>) -> Self {
        let reflection = module.as_ref().and_then(|module| serde_json::to_string(module.reflection()?).ok());
        HlspvResult { module, reflection: reflection.as_deref().map(c_string), ..self }
    }

    pub(super) fn with_text(self, text: Option<&str>) -> Self {
        HlspvResult { text: text.map(c_string), ..self }
    }
}

fn or_null(string: Option<&CString>) -> *const c_char {
    string.map(CString::as_c_str).map_or(ptr::null(), CStr::as_ptr)
}

/// The words of the module and, in `count`, their number. Null and 0 unless `hlspv_compile` succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_words(result: &HlspvResult, count: &mut usize) -> *const u32 {
    let words = result.module.as_ref().map(Module::words);
    *count = words.map_or(0, <[u32]>::len);
    words.map_or(ptr::null(), <[u32]>::as_ptr)
}

/// The module's interface as the JSON of `--reflect`. Null unless `hlspv_compile` succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_reflection(result: &HlspvResult) -> *const c_char {
    or_null(result.reflection.as_ref())
}

/// What `hlspv_preprocess` or `hlspv_gen_report` made. Null if the source or the arguments had an error.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_text(result: &HlspvResult) -> *const c_char {
    or_null(result.text.as_ref())
}

/// The errors and warnings, one a line; empty if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_messages(result: &HlspvResult) -> *const c_char {
    result.messages.as_ptr()
}

/// One of the errors and warnings, counted from 0 in the order they were found. Null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_diagnostic(result: &HlspvResult, index: usize) -> *const HlspvDiagnostic {
    result.diagnostics.list.get(index).map_or(ptr::null(), ptr::from_ref)
}

/// The name of a file that the compile read, the main one being number 0. If it failed for want of a header, each path
/// at which that was sought follows. Null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_file(result: &HlspvResult, index: usize) -> *const c_char {
    or_null(result.files.get(index))
}

/// A path at which a file was sought in vain. One that appears there may change the result. Null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_absent_file(result: &HlspvResult, index: usize) -> *const c_char {
    or_null(result.absent.get(index))
}

/// Frees a result.
///
/// # Safety
/// `result` is null, or from this library and not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_result_free(result: *mut HlspvResult) {
    if !result.is_null() {
        drop(unsafe { Box::from_raw(result) });
    }
}
