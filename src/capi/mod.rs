//! The C API. cbindgen makes `hlspv.h` from this file, comments included.

use crate::driver::Stack;
use crate::{Compiler, Module, Options, Source};
use std::ffi::{CStr, CString, c_char, c_void};
use std::{io, ptr, slice};

/// Compiles shaders one after another, and keeps what speeds up the next. Use one on each thread.
pub struct HlspvCompiler(Compiler);

/// What a compile made and said. Every pointer that it hands out lives as long as it does.
pub struct HlspvResult {
    module: Option<Module>,
    reflection: Option<CString>,
    messages: CString,
    files: Vec<CString>,
}

/// Where an include callback puts the contents of a file.
pub struct HlspvFile(Vec<u8>);

/// Supplies the file at `path` by calling `hlspv_file_append`, or returns false if there is none.
///
/// The compiler does the searching, and asks for each candidate path. The call comes from another thread while the
/// caller of `hlspv_compile` waits, and must not throw.
pub type HlspvInclude =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, file: *mut HlspvFile) -> bool>;

/// The callback with its context.
struct Includes(HlspvInclude, *mut c_void);

// SAFETY: one thread at a time calls it, as `HlspvInclude` says.
unsafe impl Sync for Includes {}

impl crate::IncludeResolver for Includes {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (path, mut file) = (CString::new(path)?, HlspvFile(Vec::new()));
        // SAFETY: the caller of `hlspv_compile` vouches for the callback, and both pointers outlive the call.
        let found = self.0.is_some_and(|include| unsafe { include(self.1, path.as_ptr(), &raw mut file) });
        if found { Ok(file.0) } else { Err(io::ErrorKind::NotFound.into()) }
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// `count` values at `start`, which may be null if there are none.
unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A new compiler, which `hlspv_compiler_free` frees.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_compiler_new() -> *mut HlspvCompiler {
    Box::into_raw(Box::new(HlspvCompiler(Compiler::on(Stack::Thread))))
}

/// Frees a compiler. Its results stay valid.
///
/// # Safety
/// `compiler` is null, or from `hlspv_compiler_new` and not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_compiler_free(compiler: *mut HlspvCompiler) {
    if !compiler.is_null() {
        drop(unsafe { Box::from_raw(compiler) });
    }
}

/// Compiles the `size` bytes at `source`, the file called `name`, with DXC's arguments. Returns a result, never null,
/// which `hlspv_result_free` frees. `include` may be null. Nothing that is passed is kept.
///
/// # Safety
/// `compiler` is in use on no other thread. `name` and the `arg_count` strings at `args` end in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_compile(
    compiler: &mut HlspvCompiler,
    name: *const c_char,
    source: *const c_void,
    size: usize,
    args: *const *const c_char,
    arg_count: usize,
    include: HlspvInclude,
    user: *mut c_void,
) -> *mut HlspvResult {
    let text = |string: *const c_char| unsafe { CStr::from_ptr(string) }.to_string_lossy();
    let (name, bytes, args) = unsafe { (text(name), items(source.cast::<u8>(), size), items(args, arg_count)) };
    let result = match Options::from_args(args.iter().map(|&arg| text(arg))) {
        Ok(options) => {
            let includes = Includes(include, user);
            let outcome = compiler
                .0
                .compile(&Source::new(&name, bytes).with_includes(&includes), &Options { reflection: true, ..options });
            let reflection = outcome.value.as_ref().and_then(|module| serde_json::to_string(module.reflection()?).ok());
            HlspvResult {
                module: outcome.value,
                reflection: reflection.as_deref().map(c_string),
                messages: c_string(
                    &outcome.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect::<String>(),
                ),
                files: outcome.files.iter().map(|file| c_string(file)).collect(),
            }
        }
        Err(error) => HlspvResult {
            module: None,
            reflection: None,
            messages: c_string(&format!("error: {error}\n")),
            files: Vec::new(),
        },
    };
    Box::into_raw(Box::new(result))
}

/// Copies `size` bytes to the end of the file that an include callback was given.
///
/// # Safety
/// `file` is the callback's argument, and `bytes` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_file_append(file: &mut HlspvFile, bytes: *const c_void, size: usize) {
    file.0.extend_from_slice(unsafe { items(bytes.cast(), size) });
}

/// The words of the module and, in `count`, their number. Null and 0 if the compile failed.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_words(result: &HlspvResult, count: &mut usize) -> *const u32 {
    let words = result.module.as_ref().map(Module::words);
    *count = words.map_or(0, <[u32]>::len);
    words.map_or(ptr::null(), <[u32]>::as_ptr)
}

/// The errors and warnings, one a line; empty if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_messages(result: &HlspvResult) -> *const c_char {
    result.messages.as_ptr()
}

/// The module's interface as the JSON of `--reflect`. Null if the compile failed.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_reflection(result: &HlspvResult) -> *const c_char {
    result.reflection.as_deref().map_or(ptr::null(), CStr::as_ptr)
}

/// The name of a file that the compile read, the main one being number 0. Null past the last.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_result_file(result: &HlspvResult, index: usize) -> *const c_char {
    result.files.get(index).map_or(ptr::null(), |file| file.as_ptr())
}

/// Frees a result.
///
/// # Safety
/// `result` is null, or from `hlspv_compile` and not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_result_free(result: *mut HlspvResult) {
    if !result.is_null() {
        drop(unsafe { Box::from_raw(result) });
    }
}
