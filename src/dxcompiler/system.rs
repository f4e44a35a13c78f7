//! What differs between Windows and the systems for which DXC imitates it.

pub use current::*;

#[cfg(windows)]
mod current {
    use std::ffi::{OsStr, c_void};
    use std::ptr;

    /// `wchar_t`.
    pub type Wide = u16;
    pub type Bool = i32;
    pub const WIDE_PAGE: u32 = crate::encoding::UTF16;
    pub const SEPARATOR: char = '\\';

    #[link(name = "ole32")]
    unsafe extern "system" {
        /// Memory that the caller frees with `CoTaskMemFree`.
        #[link_name = "CoTaskMemAlloc"]
        pub safe fn allocate_for_caller(size: usize) -> *mut c_void;
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const (), module: *mut *mut c_void) -> i32;
        fn MultiByteToWideChar(page: u32, flags: u32, from: *const u8, size: i32, to: *mut u16, room: i32) -> i32;
    }

    /// Some programs load the library for each shader. Unloading it would lose the session, and leak its memory.
    pub fn stay_loaded() {
        const PIN_BY_ADDRESS: u32 = 0x1 | 0x4;
        // SAFETY: the address lies in this library, and only the handle is written.
        unsafe { GetModuleHandleExW(PIN_BY_ADDRESS, stay_loaded as _, &mut ptr::null_mut()) };
    }

    /// Text in a code page such as Shift JIS. Page 0 is the user's own, unless the text is valid UTF-8.
    pub fn from_legacy_page(bytes: &[u8], page: u32) -> Option<String> {
        let size = i32::try_from(bytes.len()).ok().filter(|_| page != 0 || str::from_utf8(bytes).is_err())?;
        let mut units = vec![0; bytes.len()];
        // SAFETY: both buffers have the size that is passed.
        let count = unsafe { MultiByteToWideChar(page, 0, bytes.as_ptr(), size, units.as_mut_ptr(), size) };
        (count > 0).then(|| String::from_utf16_lossy(&units[..count as usize]))
    }

    /// Loads a library so that it finds others beside it, as DXC's does `dxil.dll`.
    ///
    /// # Safety
    /// Its initializers are run.
    pub unsafe fn load(path: &OsStr) -> Result<libloading::Library, libloading::Error> {
        use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
    }
}

#[cfg(not(windows))]
mod current {
    use std::ffi::{OsStr, c_void};

    pub type Wide = u32;
    pub type Bool = bool;
    pub const WIDE_PAGE: u32 = crate::encoding::UTF32;
    pub const SEPARATOR: char = '/';

    unsafe extern "C" {
        #[link_name = "malloc"]
        pub safe fn allocate_for_caller(size: usize) -> *mut c_void;
    }

    /// `build.rs` sees to it with `-z nodelete`, and macOS unloads no library that has thread-local data.
    pub fn stay_loaded() {}

    pub fn from_legacy_page(_: &[u8], _: u32) -> Option<String> {
        None
    }

    /// # Safety
    /// The library's initializers are run.
    pub unsafe fn load(path: &OsStr) -> Result<libloading::Library, libloading::Error> {
        unsafe { libloading::Library::new(std::path::absolute(path).unwrap_or_else(|_| path.into())) }
    }
}
