//! How files reach the compiler, which does no I/O of its own.

use super::path::normalize;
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
