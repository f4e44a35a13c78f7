//! What a compile gives back.

use crate::diagnostic::{Report, Severity};
use crate::reflect::Reflection;
use std::fmt;
use std::time::Duration;

/// The product of a compile if it succeeded, and in any case what it said and read.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Outcome<T> {
    /// `None` exactly when one of the diagnostics is an error.
    pub value: Option<T>,
    /// Errors and warnings, in the order they were found.
    pub diagnostics: Vec<Report>,
    /// The main file and each file that was included, in order of first use. If the compile failed for want of a
    /// header, each path at which that was sought follows.
    pub files: Vec<String>,
    /// Each path at which a file was sought in vain. A file that appears there may change the result, since it would
    /// hide a header in a later folder, or satisfy a `__has_include`.
    pub absent: Vec<String>,
    /// The time that each stage took. The stages may change in any release.
    pub timings: Vec<(&'static str, Duration)>,
}

impl<T> Outcome<T> {
    /// The product without its warnings.
    ///
    /// # Errors
    /// If the compile failed.
    pub fn into_result(self) -> Result<T, CompileError> {
        self.value.ok_or(CompileError { diagnostics: self.diagnostics })
    }
}

/// A failed compile. It displays its errors, one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompileError {
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Report>,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        f.write_str(&errors.map(ToString::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for CompileError {}

impl miette::Diagnostic for CompileError {
    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.diagnostics.iter().map(|diagnostic| diagnostic as _)))
    }
}

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub(super) words: Vec<u32>,
    pub(super) reflection: Option<Reflection>,
}

impl Module {
    /// The words, as `vkCreateShaderModule` takes them.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The contents of a `.spv` file, which are little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Its interface, if [`Options::reflection`](crate::Options::reflection) was set.
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_ref()
    }

    /// The module as assembly.
    pub fn disassemble(&self) -> String {
        disassemble(&self.words)
    }

    /// The validator alone, for the tests that hold it against spirv-val.
    #[doc(hidden)]
    pub fn validate(words: &[u32], options: &crate::Options) -> Result<(), String> {
        crate::spirv::validate(words, options).map_err(|fault| fault.message)
    }
}

/// Any SPIR-V module as assembly.
pub fn disassemble(words: &[u32]) -> String {
    crate::spirv::disassemble(words)
}
