//! Errors that point into a manifest.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// The bytes of a manifest that make a mistake, and what it is.
pub type Mistake = (Range<usize>, String);

/// A mistake as it is shown: its message, and the line that makes it.
#[derive(Debug)]
pub struct Mistaken {
    /// The manifest that has it, which may be an included one.
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
    pub reason: String,
    pub quoted: String,
}

impl Mistaken {
    pub fn new(path: PathBuf, text: &str, (span, reason): Mistake) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let line = before.matches('\n').count() + 1;
        let column = before.len() - before.rfind('\n').map_or(0, |at| at + 1) + 1;
        Mistaken { path, line, column, reason, quoted: text.lines().nth(line - 1).unwrap_or_default().into() }
    }
}

impl fmt::Display for Mistaken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.path.display(), self.line, self.column, self.reason)
    }
}

impl std::error::Error for Mistaken {}

/// The parser's error. Its list of keys gives way to the likeliest one, if there is one.
pub fn from_parser(error: &toml::de::Error) -> Mistake {
    let mut message = error.message().to_owned();
    if let Some((key, keys)) = message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected"))
        && let Some(meant) = closest(key, keys.split('`').skip(1).step_by(2))
    {
        message = format!("unknown field `{key}`: did you mean `{meant}`?");
    }
    (error.span().unwrap_or(0..0), message)
}

/// The end of a message about `word`, which is none of the `known` ones.
pub fn suggestion<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(word, known).map(|meant| format!(": did you mean `{meant}`?")).unwrap_or_default()
}

fn closest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    // A distance takes time by the product of the lengths.
    const LONGEST: usize = 128;
    let lower = Some(word.to_lowercase()).filter(|_| word.len() <= LONGEST)?;
    let distances = known.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    distances.min().filter(|&(distance, name)| distance <= word.len().max(name.len()).div_ceil(3)).map(|(_, name)| name)
}
