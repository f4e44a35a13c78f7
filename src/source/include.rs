//! How files reach the compiler, which does no I/O of its own.

use super::path::normalize;
use std::borrow::Cow;
use std::io;
use std::sync::Arc;

/// One step of the search for the file that an `#include` or a `__has_include` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Include<'a> {
    /// What stands between the quotes or the angle brackets.
    pub name: &'a str,
    /// Whether the form is `<name>`.
    pub is_angled: bool,
    /// The path of the file that holds the directive.
    pub includer: &'a str,
    /// The folder whose turn it is: one from `-I`, or that of an open file, which is empty or ends in a separator.
    pub folder: &'a str,
    /// Whether that folder is one from `-I`.
    pub is_listed: bool,
}

/// Supplies the files that a shader includes.
///
/// The compiler does the searching: it joins the name in an `#include` to the including file's folder and to each
/// `-I` folder, and asks for each such path until one exists. The name's `.` and `..` steps are taken first, so `../b.h`
/// in `a/a.h` is `b.h`. Each path is read once in a compile. Closures implement this trait:
///
/// ```
/// # fn takes(_: &dyn hlspv::IncludeResolver) {}
/// takes(&|path: &str| std::fs::read(path));
/// ```
pub trait IncludeResolver: Sync {
    /// The bytes of the file at `path`, whose separators are `/`.
    ///
    /// # Errors
    /// [`io::ErrorKind::NotFound`] continues the search. Other errors are reported at the `#include`.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The path to read for `include`, from a resolver that minds who includes or in which form. With `None`, the name
    /// is joined to the folder.
    ///
    /// The path is taken as it is, and names the file from then on. If it is not found, the next folder has its turn.
    fn locate(&self, include: &Include) -> Option<String> {
        _ = include;
        None
    }

    /// The bytes of a file without a copy, from a resolver that holds its files in memory. With `None`, [`Self::read`] is asked.
    ///
    /// A [`Compiler`](crate::Compiler) that gets the same `Arc` as before knows the file without comparing it.
    fn read_shared(&self, path: &str) -> Option<Arc<[u8]>> {
        _ = path;
        None
    }

    /// Whether two paths lead to one file or folder. That matters to `#pragma once`, and to whether `link/../.` is `.`.
    ///
    /// By default they do if they are equal without their `.` and `folder/..` steps. A resolver that has links, or that
    /// takes both relative and absolute paths, should ask its file system.
    fn is_same_file(&self, first: &str, second: &str) -> bool {
        normalize(first) == normalize(second)
    }

    /// The path of a file that differs from `path` only in letter case. It is asked for once a search has failed, to
    /// explain an `#include` that was written on Windows.
    fn with_other_case(&self, path: &str) -> Option<String> {
        _ = path;
        None
    }
}

impl<F: Fn(&str) -> io::Result<Vec<u8>> + Sync> IncludeResolver for F {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Whether `text` starts as a binary file does, or as UTF-16 that lacks its byte order mark.
pub(super) fn is_binary(text: &str) -> bool {
    text.as_bytes()[..text.len().min(512)].iter().map(|&byte| u16::from(byte < b'\t')).sum::<u16>() >= 4
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. Other bytes become U+FFFD, which is harmless
/// in a comment and an error elsewhere.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes[2..].as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => {
            if bytes.starts_with("\u{FEFF}".as_bytes()) {
                bytes.drain(..3);
            }
            String::from_utf8(bytes).unwrap_or_else(|error| Cow::into_owned(String::from_utf8_lossy(error.as_bytes())))
        }
    };
    if has_lone_return(text.as_bytes()) { with_line_feeds(&text) } else { text }
}

fn has_lone_return(text: &[u8]) -> bool {
    let Some(first) = memchr::memchr(b'\r', text) else { return false };
    // With no early exit, this is vectorized.
    let pairs = text[first..].iter().zip(&text[first + 1..]);
    text.ends_with(b"\r") || pairs.fold(false, |found, (&byte, &next)| found | (byte == b'\r') & (next != b'\n'))
}

/// Makes a line feed of each carriage return that ends a line by itself.
fn with_line_feeds(text: &str) -> String {
    let mut lines = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.strip_suffix('\n').map_or(line, |body| body.trim_end_matches('\r'));
        lines.extend([&body.replace('\r', "\n"), &line[body.len()..]]);
    }
    lines
}
