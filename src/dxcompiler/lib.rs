//! hlspv behind the COM interfaces of DXC's library. `docs/dxcompiler.md` says which, and how closely.
//!
//! Every `extern` function here trusts that a pointer which is not null leads to what DXC's header says it does.

#[cfg(all(windows, target_arch = "x86"))]
compile_error!("on 32-bit Windows, DXC's interfaces mix two calling conventions, and only one is implemented");

mod arguments;
mod blob;
mod com;
mod compiler;
mod encoding;
mod ids;
mod includes;
mod job;
mod real;
mod result;
mod session;
mod status;
mod system;
mod utils;

use com::{Lent, Out, give};
use ids::Id;
use status::Status;

/// Makes an object of a class, and gives the interface of it that is asked for.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(class: Option<&Id>, interface: Option<&Id>, out: Out) -> Status {
    give(out, Status::POINTER, || {
        let (class, interface) = class.zip(interface).ok_or(Status::INVALID_ARGUMENT)?;
        let object = match *class {
            ids::COMPILER_CLASS => com::new(compiler::Compiler),
            ids::UTILS_CLASS => com::new(utils::Utils),
            ids::ARGUMENTS_CLASS => com::new(arguments::Arguments::default()),
            _ => return real::create(class, interface).map_err(|_| Status::NO_INTERFACE),
        };
        object.query(interface)
    })
}

/// The same. The caller's allocator is not used, since what is cached outlives every object.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(_: Option<Lent>, class: Option<&Id>, interface: Option<&Id>, out: Out) -> Status {
    DxcCreateInstance(class, interface, out)
}

/// Tells any copy of this library from the real DXC.
#[unsafe(no_mangle)]
extern "system" fn hlspv_stands_in_for_dxc() {}
