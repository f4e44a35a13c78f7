//! The protocol's names for places: URIs, and lines with columns in UTF-16.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

/// A path without `.` and `..`, so that each file has one.
pub fn normalized(path: impl AsRef<Path>) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.as_ref().components() {
        if part != Component::CurDir && !(part == Component::ParentDir && clean.pop()) {
            clean.push(part);
        }
    }
    clean
}

/// The path of a `file:` URI. Any other, such as that of an untitled buffer, stands for itself.
pub fn path_of(uri: &str) -> PathBuf {
    let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    normalized(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

/// Converts between offsets and positions. Those outside the text are moved into it.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Lines { text, starts: [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    fn line(&self, number: usize) -> (usize, &'a str) {
        let start = self.starts.get(number).copied().unwrap_or(self.text.len());
        (start, self.text[start..].lines().next().unwrap_or_default())
    }

    pub fn offset(&self, position: &Value) -> Option<usize> {
        let ((start, line), mut units) =
            (self.line(position["line"].as_u64()? as usize), position["character"].as_u64()?);
        let past = line
            .char_indices()
            .find(|(_, it)| units.checked_sub(it.len_utf16() as u64).map(|rest| units = rest).is_none());
        Some(start + past.map_or(line.len(), |(at, _)| at))
    }

    /// The offset of a place in a diagnostic.
    pub fn locate(&self, location: &hlspv::Location) -> usize {
        let (start, line) = self.line((location.line as usize).saturating_sub(1));
        start + line.floor_char_boundary(location.column as usize - 1)
    }

    /// The line and the column.
    pub fn coordinates(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, self.text[self.starts[line]..offset].encode_utf16().count())
    }

    pub fn range(&self, range: Range<usize>) -> Value {
        let [start, end] = [range.start, range.end]
            .map(|at| self.coordinates(at))
            .map(|(line, character)| json!({ "line": line, "character": character }));
        json!({ "start": start, "end": end })
    }
}
