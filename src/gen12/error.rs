//! Why a module was not compiled, or a kernel not run.

use std::fmt;

use crate::spirv::read::{self, Sources};

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The HLSL does not compile.
    Hlsl,
    /// The module breaks a rule of SPIR-V.
    Malformed,
    /// The module needs what the backend or the hardware lacks.
    Unsupported,
    /// The simulator was given what it cannot run, or the code did what it must not.
    Simulation,
    /// The backend has a bug.
    Internal,
}

/// A failure of the backend or the simulator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// What is wrong.
    pub message: String,
    /// The offset in the module of the instruction at fault, if it was found while reading.
    pub word: Option<usize>,
    /// The file and the line, if the module says them.
    pub location: Option<(String, u32)>,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), word: None, location: None }
    }

    pub(super) fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format!("the Gen backend does not support {what}"))
    }

    pub(super) fn at_line(self, line: u32, sources: &Sources) -> Self {
        let place = sources.lines.get(line as usize).filter(|_| line > 0);
        Self { location: place.map(|&(file, line)| (sources.files[file].0.clone(), line)), ..self }
    }

    pub(super) fn from_reader(error: read::Error, sources: &Sources) -> Self {
        let plain = if error.is_unsupported {
            Self::unsupported(error.message)
        } else {
            Self::new(ErrorKind::Malformed, error.message)
        };
        Self { word: Some(error.word), ..plain.at_line(error.line, sources) }
    }
}

impl From<crate::CompileError> for Error {
    fn from(error: crate::CompileError) -> Self {
        Self::new(ErrorKind::Hlsl, error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, line)) = &self.location {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)?;
        self.word.map_or(Ok(()), |word| write!(f, " (at word {word})"))
    }
}

impl std::error::Error for Error {}
