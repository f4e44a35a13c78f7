//! The include callback.

use super::{c_string, items};
use crate::source::locked;
use crate::{Include, IncludeResolver};
use std::ffi::{CString, c_char, c_void};
use std::io;
use std::sync::Mutex;

/// Where an include callback puts the contents of a file, and learns what asks for it.
pub struct HlspvFile {
    bytes: Vec<u8>,
    name: CString,
    includer: CString,
    is_angled: bool,
}

/// Supplies the file at `path` by calling `hlspv_file_append`, or returns false if there is none.
///
/// The compiler does the searching, and asks for each candidate path once in a compile. The call must not throw. It
/// comes on the caller's thread and stack, except on Windows for ARM, where it comes from another while that one waits.
pub type HlspvInclude =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, file: *mut HlspvFile) -> bool>;

/// The callback with its context.
pub(super) struct Includes {
    callback: HlspvInclude,
    user: *mut c_void,
    directive: Mutex<Directive>,
}

/// The `#include` whose file is being sought.
#[derive(Default)]
struct Directive {
    name: String,
    includer: String,
    is_angled: bool,
}

// SAFETY: one thread at a time calls it, as `HlspvInclude` says.
unsafe impl Sync for Includes {}

impl Includes {
    pub fn new(callback: HlspvInclude, user: *mut c_void) -> Self {
        Includes { callback, user, directive: Mutex::default() }
    }
}

impl IncludeResolver for Includes {
    fn locate(&self, include: &Include) -> Option<String> {
        let mut directive = locked(self.directive.lock());
        include.name.clone_into(&mut directive.name);
        include.includer.clone_into(&mut directive.includer);
        directive.is_angled = include.is_angled;
        None
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (path, Directive { name, includer, is_angled }) = (CString::new(path)?, &*locked(self.directive.lock()));
        let mut file =
            HlspvFile { bytes: Vec::new(), name: c_string(name), includer: c_string(includer), is_angled: *is_angled };
        // SAFETY: the caller of `hlspv_compile` vouches for the callback, and both pointers outlive the call.
        let found = self.callback.is_some_and(|include| unsafe { include(self.user, path.as_ptr(), &raw mut file) });
        if found { Ok(file.bytes) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

/// Copies `size` bytes to the end of the file that an include callback was given.
///
/// # Safety
/// `file` is the callback's argument, and `bytes` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_file_append(file: &mut HlspvFile, bytes: *const c_void, size: usize) {
    file.bytes.extend_from_slice(unsafe { items(bytes.cast(), size) });
}

/// What the `#include` has between its quotes or angle brackets. It lives until the callback returns.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_file_name(file: &HlspvFile) -> *const c_char {
    file.name.as_ptr()
}

/// The path of the file that holds the `#include`. It lives until the callback returns.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_file_includer(file: &HlspvFile) -> *const c_char {
    file.includer.as_ptr()
}

/// Whether the `#include` has angle brackets.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_file_is_angled(file: &HlspvFile) -> bool {
    file.is_angled
}
