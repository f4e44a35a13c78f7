//! `IDxcCompiler`, `IDxcCompiler2`, `IDxcCompiler3` and `IDxcVersionInfo`.
//!
//! A call that is for DXIL goes to the same method of the real DXC, with its own parameters. That is why each `call!` here
//! is safe.

use crate::arguments::{Define, List, Parts};
use crate::blob::{bytes_of, text_of};
use crate::com::{self, Class, Interface, Lent, Out, Owned, call, give, interface, items, put};
use crate::encoding::{WideString, to_utf8};
use crate::ids::{self, Id};
use crate::result::{Outputs, check_id};
use crate::status::{Fallible, Status};
use crate::{job, real, system};
use std::ffi::c_void;
use std::ptr;

/// It holds nothing: see [`crate::session`].
pub struct Compiler;

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        interface!(COMPILER3: compile_buffer, disassemble_buffer),
        interface!(COMPILER, COMPILER2: compile_blob, preprocess_blob, disassemble_blob, compile_with_debug),
        interface!(VERSION_INFO, VERSION_INFO2: get_version, get_flags, get_commit_info),
        interface!(VERSION_INFO3: get_custom_version_string),
    ];
}

/// `DxcBuffer`.
#[repr(C)]
struct Buffer {
    start: *const u8,
    size: usize,
    page: u32,
}

impl Buffer {
    fn bytes(&self) -> Fallible<&[u8]> {
        // SAFETY: they stay for the call that the buffer is passed to.
        unsafe { items(self.start, self.size) }
    }
}

/// The result that `ask` gets from an interface of the real compiler, or one that says why there is no such compiler.
fn ask_real(interface: &Id, ask: impl FnOnce(Owned, *mut Option<Owned>) -> Status) -> Fallible<Option<Owned>> {
    let mut result = None;
    match real::create(&ids::COMPILER_CLASS, interface) {
        Ok(real) => ask(real, &raw mut result).check().map(|()| result),
        Err(message) => Ok(Some(com::new(Outputs::refusal(Status::FAILED, &message)))),
    }
}

extern "system" fn compile_buffer(
    _: Lent,
    source: Option<&Buffer>,
    arguments: *const WideString,
    count: u32,
    handler: Option<Lent>,
    id: Option<&Id>,
    out: Out,
) -> Status {
    give(out, Status::INVALID_ARGUMENT, || {
        let (source, id) = (source.ok_or(Status::INVALID_ARGUMENT)?, check_id(id)?);
        let (bytes, words) = (source.bytes()?, List(arguments, count).words()?);
        if job::is_for_dxil(&words) {
            return ask_real(&ids::COMPILER3, |real, out| unsafe {
                call!(real[3](source, arguments, count, handler, id, out) -> Status)
            });
        }
        Ok(Some(com::new(job::compile(to_utf8(bytes, source.page), words, handler))))
    })
}

extern "system" fn disassemble_buffer(_: Lent, module: Option<&Buffer>, id: Option<&Id>, out: Out) -> Status {
    give(out, Status::INVALID_ARGUMENT, || {
        let (module, id) = (module.ok_or(Status::INVALID_ARGUMENT)?, check_id(id)?);
        match module.bytes()? {
            bytes if job::is_spirv(bytes) => Ok(Some(com::new(job::disassemble(bytes)))),
            _ => ask_real(&ids::COMPILER3, |real, out| unsafe { call!(real[4](module, id, out) -> Status) }),
        }
    })
}

/// The body of a method of the older compilers. `more` follows the arguments, and `forward` calls the real DXC.
fn run_on_blob(
    (source, parts, more): (Option<Lent>, Parts, &[&str]),
    handler: Option<Lent>,
    out: Out,
    forward: impl FnOnce(Owned, *mut Option<Owned>) -> Status,
) -> Status {
    give(out, Status::INVALID_ARGUMENT, || {
        let (source, mut words) = (source.ok_or(Status::INVALID_ARGUMENT)?, parts.words()?);
        words.extend(more.iter().map(|&word| word.into()));
        match job::is_for_dxil(&words) {
            true => ask_real(&ids::COMPILER2, forward),
            false => Ok(Some(com::new(job::compile(text_of(&source)?, words, handler)))),
        }
    })
}

extern "system" fn compile_blob(
    _: Lent,
    source: Option<Lent>,
    name: WideString,
    entry: WideString,
    profile: WideString,
    words: *const WideString,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Lent>,
    out: Out,
) -> Status {
    let parts =
        Parts { name, entry, profile, arguments: List(words, word_count), defines: List(defines, define_count) };
    run_on_blob((source.filter(|_| !profile.0.is_null()), parts, &[]), handler, out, |real, out| unsafe {
        call!(real[3](source, name, entry, profile, words, word_count, defines, define_count, handler, out) -> Status)
    })
}

/// SPIR-V has no PDB, so only the real DXC gives the last two.
extern "system" fn compile_with_debug(
    _: Lent,
    source: Option<Lent>,
    name: WideString,
    entry: WideString,
    profile: WideString,
    words: *const WideString,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Lent>,
    out: Out,
    pdb_name: Out<usize>,
    pdb: Out<usize>,
) -> Status {
    let [pdb_name, pdb] = [pdb_name, pdb].map(|out| out.map(|out| out.write(0)));
    let parts =
        Parts { name, entry, profile, arguments: List(words, word_count), defines: List(defines, define_count) };
    run_on_blob((source.filter(|_| !profile.0.is_null()), parts, &[]), handler, out, |real, out| unsafe {
        call!(real[6](source, name, entry, profile, words, word_count, defines, define_count, handler, out, pdb_name, pdb) -> Status)
    })
}

extern "system" fn preprocess_blob(
    _: Lent,
    source: Option<Lent>,
    name: WideString,
    words: *const WideString,
    word_count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Option<Lent>,
    out: Out,
) -> Status {
    let (entry, profile) = (WideString(ptr::null()), WideString(ptr::null()));
    let parts =
        Parts { name, entry, profile, arguments: List(words, word_count), defines: List(defines, define_count) };
    run_on_blob((source, parts, &["-P"]), handler, out, |real, out| unsafe {
        call!(real[4](source, name, words, word_count, defines, define_count, handler, out) -> Status)
    })
}

extern "system" fn disassemble_blob(_: Lent, module: Option<Lent>, out: Out) -> Status {
    give(out, Status::INVALID_ARGUMENT, || {
        let (module, mut text) = (module.ok_or(Status::INVALID_ARGUMENT)?, None::<Owned>);
        let bytes = bytes_of(&module)?;
        if job::is_spirv(bytes) {
            return job::disassemble(bytes).product();
        }
        let real = real::create(&ids::COMPILER_CLASS, &ids::COMPILER).map_err(|_| Status::NOT_IMPLEMENTED)?;
        unsafe { call!(real[5](module, &raw mut text) -> Status) }.check().map(|()| text)
    })
}

/// That of the DXC whose language hlspv takes, as in `__DXC_VERSION_MAJOR` and `__DXC_VERSION_MINOR`.
extern "system" fn get_version(_: Lent, major: Out<u32>, minor: Out<u32>) -> Status {
    Status::of(|| put(major, 1).and(put(minor, 9)))
}

extern "system" fn get_flags(_: Lent, out: Out<u32>) -> Status {
    Status::of(|| put(out, cfg!(debug_assertions).into()))
}

/// Engines key their caches of shaders on the commit, so it must differ from any of DXC's.
extern "system" fn get_commit_info(this: Lent, count: Out<u32>, hash: Out<*mut c_void>) -> Status {
    Status::of(|| put(count, 0).and_then(|()| get_custom_version_string(this, hash).check()))
}

extern "system" fn get_custom_version_string(_: Lent, out: Out<*mut c_void>) -> Status {
    const VERSION: &str = concat!("hlspv-", env!("CARGO_PKG_VERSION"), "\0");
    Status::of(|| {
        let copy = *out.ok_or(Status::INVALID_ARGUMENT)?.write(system::allocate_for_caller(VERSION.len()));
        let copy = ptr::NonNull::new(copy.cast::<u8>()).ok_or(Status::OUT_OF_MEMORY)?;
        // SAFETY: there is room for it.
        unsafe { copy.as_ptr().copy_from_nonoverlapping(VERSION.as_ptr(), VERSION.len()) };
        Ok(())
    })
}
