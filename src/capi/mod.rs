//! The C API. cbindgen makes `hlspv.h` from this folder, comments included.

mod diagnostic;
mod gen_report;
mod includes;
mod result;

use crate::{Compiler, Options, Source};
use includes::{HlspvInclude, Includes};
use result::HlspvResult;
use std::ffi::{CStr, CString, c_char, c_void};
use std::slice;

/// Compiles shaders one after another, and keeps what speeds up the next. Use one on each thread.
pub struct HlspvCompiler(Compiler);

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A new compiler, which `hlspv_compiler_free` frees.
#[unsafe(no_mangle)]
pub extern "C" fn hlspv_compiler_new() -> *mut HlspvCompiler {
    Box::into_raw(Box::new(HlspvCompiler(Compiler::new())))
}

/// A new compiler for another thread. Each of the two gains from all that the other compiles. Either may be freed first.
///
/// # Safety
/// `compiler` is not compiling on another thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_compiler_share(compiler: &HlspvCompiler) -> *mut HlspvCompiler {
    Box::into_raw(Box::new(HlspvCompiler(compiler.0.share())))
}

/// Frees a compiler. Its results stay valid.
///
/// # Safety
/// `compiler` is null, or from `hlspv_compiler_new` or `hlspv_compiler_share` and not used again.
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
    let compile = |source: &Source, _: &str, options| {
        let (result, module) = HlspvResult::of(compiler.0.compile(source, &Options { reflection: true, ..options }));
        result.with_module(module)
    };
    unsafe { run(name, items(source.cast(), size), items(args, arg_count), Includes::new(include, user), compile) }
}

/// Only preprocesses, as `-P` does, and so needs no `-T`. `hlspv_result_text` gives the text.
///
/// # Safety
/// As for `hlspv_compile`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_preprocess(
    compiler: &mut HlspvCompiler,
    name: *const c_char,
    source: *const c_void,
    size: usize,
    args: *const *const c_char,
    arg_count: usize,
    include: HlspvInclude,
    user: *mut c_void,
) -> *mut HlspvResult {
    let preprocess = |source: &Source, _: &str, options| {
        let (result, text) = HlspvResult::of(compiler.0.preprocess(source, &options));
        result.with_text(text.as_deref())
    };
    unsafe { run(name, items(source.cast(), size), items(args, arg_count), Includes::new(include, user), preprocess) }
}

/// Compiles for Intel Gen12LP. `hlspv_result_text` gives the costs, as the JSON of `hlspv gen report`, which lists a
/// shader that the backend cannot compile under `refused`. It fails in a library built without the `gen12` feature.
///
/// # Safety
/// As for `hlspv_compile`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlspv_gen_report(
    compiler: &mut HlspvCompiler,
    name: *const c_char,
    source: *const c_void,
    size: usize,
    args: *const *const c_char,
    arg_count: usize,
    include: HlspvInclude,
    user: *mut c_void,
) -> *mut HlspvResult {
    let report = |source: &Source, name: &str, options| gen_report::report(&mut compiler.0, source, name, options);
    unsafe { run(name, items(source.cast(), size), items(args, arg_count), Includes::new(include, user), report) }
}

/// Hands `work` the source, its name and the options.
unsafe fn run(
    name: *const c_char,
    bytes: &[u8],
    args: &[*const c_char],
    includes: Includes,
    work: impl FnOnce(&Source, &str, Options) -> HlspvResult,
) -> *mut HlspvResult {
    let text = |string: *const c_char| unsafe { CStr::from_ptr(string) }.to_string_lossy();
    let name = text(name);
    Box::into_raw(Box::new(match Options::from_args(args.iter().map(|&arg| text(arg))) {
        Ok(options) => work(&Source::new(&name, bytes).with_includes(&includes), &name, options),
        Err(error) => HlspvResult::refusal(&error.to_string()),
    }))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// `count` values at `start`, which may be null if there are none.
unsafe fn items<'a, T>(start: *const T, count: usize) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}
