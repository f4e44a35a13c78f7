//! `HRESULT`.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
#[must_use]
pub struct Status(u32);

pub type Fallible<T = ()> = Result<T, Status>;

impl Status {
    pub const OK: Status = Status(0);
    pub const NOT_IMPLEMENTED: Status = Status(0x8000_4001);
    pub const NO_INTERFACE: Status = Status(0x8000_4002);
    pub const POINTER: Status = Status(0x8000_4003);
    pub const FAILED: Status = Status(0x8000_4005);
    pub const UNEXPECTED: Status = Status(0x8000_FFFF);
    pub const ACCESS_DENIED: Status = Status(0x8007_0005);
    pub const OUT_OF_MEMORY: Status = Status(0x8007_000E);
    pub const INVALID_ARGUMENT: Status = Status(0x8007_0057);

    /// What `work` comes to. No panic passes this.
    pub fn of(work: impl FnOnce() -> Fallible) -> Status {
        catch_unwind(AssertUnwindSafe(work)).map_or(Status::UNEXPECTED, |done| done.err().unwrap_or(Status::OK))
    }

    pub fn check(self) -> Fallible {
        if self.0 >> 31 == 0 { Ok(()) } else { Err(self) }
    }
}

/// As in DXC, `errno` stands in for Windows' error code on other systems.
impl From<io::Error> for Status {
    fn from(error: io::Error) -> Self {
        error.raw_os_error().map_or(Status::FAILED, |code| Status(0x8007_0000 | code as u32 & 0xFFFF))
    }
}
