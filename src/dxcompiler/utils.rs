//! `IDxcUtils`, and `IDxcLibrary`, which has most of the same methods in another order.

use crate::arguments::{Arguments, Define, List, Parts};
use crate::blob::{Allocation, Blob, Keeper, bytes_of, text_of};
use crate::com::{self, Class, Interface, Lent, Out, Owned, call, give, interface, items};
use crate::encoding::{UTF8, WideString};
use crate::status::Status;
use crate::{ids, real};

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface] = &[
        interface!(UTILS: create_blob_from_blob, create_blob_from_pinned, move_to_blob, create_blob, load_file,
            create_stream, create_include_handler, get_blob_as_utf8, get_blob_as_wide, get_dxil_container_part,
            create_reflection, build_arguments, get_pdb_contents),
        interface!(LIBRARY: set_malloc, create_blob_from_blob, load_file, create_blob_from_pinned, create_blob,
            move_to_blob, create_include_handler, create_stream, get_blob_as_utf8, get_blob_as_wide),
    ];
}

extern "system" fn create_blob_from_blob(_: Lent, whole: Option<Lent>, offset: u32, size: u32, out: Out) -> Status {
    give(out, Status::POINTER, || {
        let (whole, offset, size) = (whole.ok_or(Status::POINTER)?, offset as usize, size as usize);
        if (offset, size) == (0, 0) {
            return Ok(whole.keep());
        }
        let part = bytes_of(&whole)?.get(offset..).and_then(|rest| rest.get(..size)).ok_or(Status::INVALID_ARGUMENT)?;
        Ok(Blob::over(part, None, Keeper::Other(whole.keep())))
    })
}

extern "system" fn create_blob_from_pinned(_: Lent, start: *const u8, size: u32, page: u32, out: Out) -> Status {
    // SAFETY: the caller keeps the bytes for as long as the blob.
    give(out, Status::POINTER, || Ok(Blob::over(unsafe { items(start, size as usize) }?, Some(page), Keeper::Caller)))
}

extern "system" fn move_to_blob(
    _: Lent,
    start: *const u8,
    from: Option<Lent>,
    size: u32,
    page: u32,
    out: Out,
) -> Status {
    give(out, Status::POINTER, || {
        // SAFETY: the bytes stay until the blob frees them.
        let (bytes, allocator) = (unsafe { items(start, size as usize) }?, from.ok_or(Status::POINTER)?.keep());
        Ok(Blob::over(bytes, Some(page), Keeper::Allocator(Allocation { allocator, start })))
    })
}

extern "system" fn create_blob(_: Lent, start: *const u8, size: u32, page: u32, out: Out) -> Status {
    // SAFETY: the bytes stay for this call.
    give(out, Status::POINTER, || Ok(Blob::copy(unsafe { items(start, size as usize) }?, Some(page))))
}

extern "system" fn load_file(_: Lent, path: WideString, page: Option<&u32>, out: Out) -> Status {
    give(out, Status::POINTER, || Blob::of_file(&path.optional()?.ok_or(Status::POINTER)?, page.copied()))
}

extern "system" fn get_blob_as_utf8(_: Lent, blob: Option<Lent>, out: Out) -> Status {
    give(out, Status::POINTER, || {
        let blob = blob.ok_or(Status::POINTER)?;
        blob.query(&ids::BLOB_UTF8).or_else(|_| Ok(Blob::copy(&text_of(&blob)?, Some(UTF8))))
    })
}

extern "system" fn get_blob_as_wide(_: Lent, blob: Option<Lent>, out: Out) -> Status {
    give(out, Status::POINTER, || {
        let blob = blob.ok_or(Status::POINTER)?;
        blob.query(&ids::BLOB_WIDE).or_else(|_| Ok(Blob::wide(&String::from_utf8_lossy(&text_of(&blob)?))))
    })
}

extern "system" fn build_arguments(
    _: Lent,
    name: WideString,
    entry: WideString,
    profile: WideString,
    arguments: *const WideString,
    argument_count: u32,
    defines: *const Define,
    define_count: u32,
    out: Out,
) -> Status {
    give(out, Status::POINTER, || {
        let (arguments, defines) = (List(arguments, argument_count), List(defines, define_count));
        let built = Arguments::default();
        built.add(Parts { name, entry, profile, arguments, defines }.words()?);
        Ok(com::new(built))
    })
}

/// The default `IDxcIncludeHandler`, which reads the disk.
struct DiskHandler;

impl Class for DiskHandler {
    const INTERFACES: &[Interface] = &[interface!(INCLUDE_HANDLER: load_source)];
}

extern "system" fn load_source(this: Lent, path: WideString, out: Out) -> Status {
    load_file(this, path, None, out)
}

extern "system" fn create_include_handler(_: Lent, out: Out) -> Status {
    give(out, Status::POINTER, || Ok(com::new(DiskHandler)))
}

extern "system" fn set_malloc(_: Lent, _: Option<Lent>) -> Status {
    Status::NOT_IMPLEMENTED
}

/// The body of a method that only the real DXC has. Its `outs` are null unless that fills them.
fn ask_real(outs: &[*mut usize], ask: impl FnOnce(Owned) -> Status) -> Status {
    Status::of(|| {
        // SAFETY: each is where the caller wants a pointer.
        outs.iter().filter(|out| !out.is_null()).for_each(|out| unsafe { out.write(0) });
        ask(real::create(&ids::UTILS_CLASS, &ids::UTILS).map_err(|_| Status::NOT_IMPLEMENTED)?).check()
    })
}

// SAFETY, for these four: each passes its own parameters to the same method of the real `IDxcUtils`.

extern "system" fn create_stream(_: Lent, blob: *const (), out: *mut usize) -> Status {
    ask_real(&[out], |real| unsafe { call!(real[8](blob, out) -> Status) })
}

extern "system" fn get_dxil_container_part(
    _: Lent,
    of: *const (),
    kind: u32,
    out: *mut usize,
    size: *mut u32,
) -> Status {
    ask_real(&[out], |real| unsafe { call!(real[12](of, kind, out, size) -> Status) })
}

extern "system" fn create_reflection(_: Lent, of: *const (), id: *const (), out: *mut usize) -> Status {
    ask_real(&[out], |real| unsafe { call!(real[13](of, id, out) -> Status) })
}

extern "system" fn get_pdb_contents(_: Lent, of: *const (), hash: *mut usize, container: *mut usize) -> Status {
    ask_real(&[hash, container], |real| unsafe { call!(real[15](of, hash, container) -> Status) })
}
