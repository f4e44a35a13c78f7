//! Asks the caller's `IDxcIncludeHandler` for the paths that DXC would ask for.

use crate::blob::text_of;
use crate::com::{Lent, Owned, call};
use crate::encoding::{to_wide, without_zeros};
use crate::status::Status;
use crate::system::SEPARATOR;
use hlspv::{Include, IncludeResolver};
use std::collections::HashMap;
use std::io;
use std::sync::{Mutex, PoisonError};

const SLASHES: [char; 2] = ['/', '\\'];

pub struct Includes<'a> {
    handler: Option<Lent>,
    /// Those of `-I`.
    folders: &'a [String],
    /// The main file's path as a handler would get it, and its text.
    main: (String, &'a [u8]),
    /// The handler is asked for each path once.
    answers: Mutex<HashMap<String, Option<Vec<u8>>>>,
}

// SAFETY: a compile calls its resolver from one thread, while the caller that lent the handler waits.
unsafe impl Sync for Includes<'_> {}

impl<'a> Includes<'a> {
    pub fn new(handler: Option<Lent>, folders: &'a [String], name: &str, text: &'a [u8]) -> Self {
        Includes { handler, folders, main: (for_handler(name), text), answers: Mutex::default() }
    }

    fn load(&self, path: &str) -> Option<Vec<u8>> {
        let path = for_handler(path);
        if path == self.main.0 {
            return Some(self.main.1.to_vec());
        }
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        answers.entry(path).or_insert_with_key(|path| self.ask(path)).clone()
    }

    /// Any failure, or success without a blob, means that there is no such file.
    fn ask(&self, path: &str) -> Option<Vec<u8>> {
        let (handler, path, mut blob) = (self.handler?, to_wide(path), None::<Owned>);
        // SAFETY: this is `LoadSource`.
        unsafe { call!(handler[3](path.as_ptr(), &raw mut blob) -> Status) }.check().ok()?;
        text_of(&*blob?).ok().map(without_zeros)
    }
}

impl IncludeResolver for Includes<'_> {
    fn locate(&self, &Include { name, is_angled, includer, folder, is_listed, .. }: &Include) -> Option<String> {
        let path = join(folder, name, is_listed || folder.is_empty());
        let own_folder = includer.trim_end_matches(|character| !SLASHES.contains(&character));
        // When DXC finds a file beside an outer includer, it goes on to see whether other compilers would find another.
        if !is_angled && !is_listed && folder != own_folder && self.load(&path).is_some() {
            _ = self.folders.iter().find_map(|folder| self.load(&join(folder, name, true)));
        }
        Some(path)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.load(path).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// The name that DXC gives a file in messages. It keeps every `.` and `..`.
fn join(folder: &str, name: &str, anchors_folder: bool) -> String {
    let is_absolute = match name.as_bytes() {
        [b'/' | b'\\', b'/' | b'\\', ..] => true,
        [_, b':', b'/' | b'\\', ..] => cfg!(windows),
        _ => name.starts_with(SLASHES) && !cfg!(windows),
    };
    if is_absolute {
        return if cfg!(windows) { name.into() } else { name.replace('\\', "/") };
    }
    let anchor = if anchors_folder && !is_anchored(folder) { "./" } else { "" };
    [anchor, folder, if folder.is_empty() || folder.ends_with(SLASHES) { "" } else { "/" }, name].concat()
}

/// Whether DXC takes `path` to say where it starts. Before any other it puts `./`.
fn is_anchored(path: &str) -> bool {
    matches!(path.as_bytes(), [b'.'] | [b'.', b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..] | [b'\\', b'\\', ..])
        || path.starts_with('/') && !cfg!(windows)
}

/// `path` anchored, and with the system's separators, of which only leading ones may follow each other.
fn for_handler(path: &str) -> String {
    let mut spelled = if is_anchored(path) { String::new() } else { format!(".{SEPARATOR}") };
    let mut is_leading = spelled.is_empty();
    for character in path.chars() {
        let is_slash = SLASHES.contains(&character);
        is_leading &= is_slash;
        if !is_slash || is_leading || !spelled.ends_with(SEPARATOR) {
            spelled.push(if is_slash { SEPARATOR } else { character });
        }
    }
    spelled
}
