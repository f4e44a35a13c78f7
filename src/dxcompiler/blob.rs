//! `IDxcBlob` and the interfaces that extend it.

use crate::com::{self, Class, Interface, Lent, Out, Owned, This, call, interface, items, put};
use crate::encoding::{UTF8, to_utf8, to_wide, unmarked};
use crate::ids::{self, Id};
use crate::status::{Fallible, Status};
use crate::system::{Bool, WIDE_PAGE, Wide};
use std::{fs, ptr};

/// Bytes, which stay valid while it lives. Callers may write to them.
pub struct Blob {
    start: *const u8,
    size: usize,
    /// The code page, if it is known. Page 0 stands for bytes of any kind.
    page: Option<u32>,
    _keeper: Keeper,
}

/// What keeps a blob's bytes valid.
#[expect(dead_code, reason = "the fields are there to be dropped")]
pub enum Keeper {
    Caller,
    /// They are aligned for SPIR-V, and a zero word follows them for callers that print them.
    Words(Vec<u32>),
    Other(Owned),
    Allocator(Allocation),
}

/// Memory from an `IMalloc`, to which it goes back.
pub struct Allocation {
    pub allocator: Owned,
    pub start: *const u8,
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let allocator = &self.allocator;
        // SAFETY: this is `IMalloc::Free`.
        unsafe { call!(allocator[5](self.start) -> ()) }
    }
}

impl Class for Blob {
    const INTERFACES: &[Interface] = &[interface!(BLOB, BLOB_ENCODING, BLOB_UTF8, BLOB_WIDE:
        get_buffer_pointer, get_buffer_size, get_encoding, get_buffer_pointer, get_string_length)];

    fn has(&self, id: &Id) -> bool {
        let is_string_in = |page| self.page == Some(page) && (self.size == 0 || is_terminated(self.bytes(), page));
        match *id {
            ids::BLOB_UTF8 => is_string_in(UTF8),
            ids::BLOB_WIDE => is_string_in(WIDE_PAGE),
            _ => true,
        }
    }
}

/// The size of the zero that ends a string in a code page for which there is an interface of strings.
fn terminator(page: Option<u32>) -> usize {
    match page {
        Some(UTF8) => 1,
        Some(WIDE_PAGE) => size_of::<Wide>(),
        _ => 0,
    }
}

fn is_terminated(bytes: &[u8], page: u32) -> bool {
    let unit = terminator(Some(page));
    bytes.len().is_multiple_of(unit) && bytes.ends_with(&[0; 4][..unit])
}

/// As in DXC, text in a known code page loses its byte order mark, and a string that is only its zero has no size.
fn trimmed(bytes: &[u8], page: Option<u32>) -> (&[u8], Option<u32>) {
    let Some(page @ 1..) = page else { return (bytes, page) };
    let (bytes, page) = unmarked(bytes, page);
    (if bytes == &[0; 4][..terminator(Some(page))] { &[] } else { bytes }, Some(page))
}

impl Blob {
    /// One that points at `bytes`, which `keeper` keeps valid.
    pub fn over(bytes: &[u8], page: Option<u32>, keeper: Keeper) -> Owned {
        static EMPTY: u32 = 0;
        let (bytes, page) = trimmed(bytes, page);
        let start = if bytes.is_empty() { ptr::from_ref(&EMPTY).cast() } else { bytes.as_ptr() };
        com::new(Blob { start, size: bytes.len(), page, _keeper: keeper })
    }

    /// A copy of `bytes`. A string gains a zero at its end if it has none.
    pub fn copy(bytes: &[u8], page: Option<u32>) -> Owned {
        let (bytes, page) = trimmed(bytes, page);
        let lacks_zero = !bytes.is_empty() && page.is_some_and(|page| !is_terminated(bytes, page));
        Self::padded(bytes, if lacks_zero { terminator(page) } else { 0 }, page)
    }

    fn padded(bytes: &[u8], zeros: usize, page: Option<u32>) -> Owned {
        let mut words = vec![0_u32; bytes.len().div_ceil(4) + 1];
        let start = words.as_mut_ptr().cast::<u8>();
        // SAFETY: the words have room for the bytes, and for four more.
        unsafe { start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        com::new(Blob { start, size: bytes.len() + zeros, page, _keeper: Keeper::Words(words) })
    }

    pub fn utf8(text: &str) -> Owned {
        Self::copy(text.as_bytes(), Some(UTF8))
    }

    pub fn wide(text: &str) -> Owned {
        Self::copy(&to_wide(text).into_iter().flat_map(Wide::to_le_bytes).collect::<Vec<_>>(), Some(WIDE_PAGE))
    }

    pub fn of_file(path: &str, page: Option<u32>) -> Fallible<Owned> {
        // A device or a pipe might never end.
        match fs::metadata(path)? {
            found if !found.is_file() => return Err(Status::ACCESS_DENIED),
            found if found.len() > u32::MAX.into() => return Err(Status::OUT_OF_MEMORY),
            _ => {}
        }
        let bytes = fs::read(path)?;
        let (bytes, page) = trimmed(&bytes, page);
        Ok(Self::padded(bytes, 0, page))
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: that is the type's invariant.
        unsafe { std::slice::from_raw_parts(self.start, self.size) }
    }
}

/// The bytes of any blob, the caller's own included.
pub fn bytes_of(blob: &Lent) -> Fallible<&[u8]> {
    // SAFETY: these are `GetBufferPointer` and `GetBufferSize`.
    unsafe { items(call!(blob[3]() -> *const u8), call!(blob[4]() -> usize)) }
}

/// The text of any blob, in UTF-8.
pub fn text_of(blob: &Lent) -> Fallible<Vec<u8>> {
    // There is room for either size of `BOOL`.
    let (mut is_known, mut page) = (0_u32, 0_u32);
    if let Ok(encoded) = blob.query(&ids::BLOB_ENCODING) {
        // SAFETY: this is `GetEncoding`.
        unsafe { call!(encoded[5](&raw mut is_known, &raw mut page) -> Status) }.check()?;
    }
    Ok(to_utf8(bytes_of(blob)?, if is_known == 0 { 0 } else { page }))
}

extern "system" fn get_buffer_pointer(this: This<Blob>) -> *const u8 {
    this.start
}

extern "system" fn get_buffer_size(this: This<Blob>) -> usize {
    this.size
}

extern "system" fn get_encoding(this: This<Blob>, is_known: Out<Bool>, page: Out<u32>) -> Status {
    Status::of(|| put(is_known, Bool::from(this.page.is_some())).and(put(page, this.page.unwrap_or(0))))
}

extern "system" fn get_string_length(this: This<Blob>) -> usize {
    (this.size / terminator(this.page).max(1)).saturating_sub(1)
}
