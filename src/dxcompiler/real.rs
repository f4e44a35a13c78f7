//! The real DXC, to which all that concerns DXIL goes if the user names it.

use crate::com::Owned;
use crate::ids::Id;
use crate::status::Status;
use crate::system;
use std::error::Error;
use std::mem::ManuallyDrop;

const VARIABLE: &str = "HLSPV_DXC_LIBRARY";

pub fn is_named() -> bool {
    std::env::var_os(VARIABLE).is_some_and(|path| !path.is_empty())
}

/// A new object of the real DXC, or the message that says why there is none.
pub fn create(class: &Id, interface: &Id) -> Result<Owned, String> {
    type CreateInstance = unsafe extern "system" fn(&Id, &Id, &mut Option<Owned>) -> Status;

    let Some(path) = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) else {
        return Err(format!(
            "this call is for DXIL, and hlspv knows only SPIR-V: pass `-spirv`, or set {VARIABLE} to the path of DXC's own library"
        ));
    };
    let refusal = |why: &str| format!("{VARIABLE} names `{}`, which {why}", hlspv::printable(&path.to_string_lossy()));
    let unloadable =
        |error: libloading::Error| refusal(&format!("cannot be used: {}", error.source().unwrap_or(&error)));
    let mut made = None;
    // SAFETY: the user vouches that the library is DXC's. It is never unloaded, since its objects may live on.
    unsafe {
        let library = ManuallyDrop::new(system::load(&path).map_err(unloadable)?);
        if library.get::<extern "system" fn()>(b"hlspv_stands_in_for_dxc\0").is_ok() {
            return Err(refusal("is hlspv's library, and not DXC's own"));
        }
        _ = library.get::<CreateInstance>(b"DxcCreateInstance\0").map_err(unloadable)?(class, interface, &mut made);
    }
    made.ok_or_else(|| refusal("lacks the interface that was called"))
}
