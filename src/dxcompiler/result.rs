//! `IDxcResult` and `IDxcOperationResult`.

use crate::blob::Blob;
use crate::com::{Class, Interface, Out, Owned, This, give, interface, put};
use crate::ids::{self, Id};
use crate::status::{Fallible, Status};

/// `DXC_OUT_KIND`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Kind(u32);

impl Kind {
    const NONE: Kind = Kind(0);
    pub const OBJECT: Kind = Kind(1);
    pub const ERRORS: Kind = Kind(2);
    pub const DISASSEMBLY: Kind = Kind(5);
    pub const HLSL: Kind = Kind(6);
    pub const TEXT: Kind = Kind(7);
    pub const REMARKS: Kind = Kind(11);
}

pub struct Output {
    pub kind: Kind,
    pub blob: Owned,
    /// The file that the arguments name for it, which is the caller's to write.
    pub name: Option<String>,
}

pub struct Outputs {
    status: Status,
    primary: Kind,
    /// In the order of their kinds.
    list: Vec<Output>,
}

impl Class for Outputs {
    const INTERFACES: &[Interface] = &[interface!(OPERATION_RESULT, RESULT: get_status, get_result, get_error_buffer,
        has_output, get_output, get_output_count, get_output_by_index, primary_output)];
}

impl Outputs {
    pub fn new(status: Status, primary: Kind, mut list: Vec<Output>) -> Self {
        list.sort_by_key(|output| output.kind);
        Outputs { status, primary, list }
    }

    /// Those of a call that came to nothing but a message.
    pub fn refusal(status: Status, message: &str) -> Self {
        let blob = Blob::utf8(&format!("error: {}\n", hlspv::printable(message)));
        Outputs::new(status, Kind::NONE, vec![Output { kind: Kind::ERRORS, blob, name: None }])
    }

    /// The primary output of a call that succeeded.
    pub fn product(&self) -> Fallible<Option<Owned>> {
        self.status.check().map(|()| self.blob(self.primary))
    }

    fn find(&self, kind: Kind) -> Option<&Output> {
        self.list.iter().find(|output| output.kind == kind)
    }

    fn blob(&self, kind: Kind) -> Option<Owned> {
        self.find(kind).map(|output| output.blob.keep())
    }
}

/// Refuses an id that no result has, before the work that would make one.
pub fn check_id(id: Option<&Id>) -> Fallible<&Id> {
    id.filter(|&&id| id == ids::RESULT || id == ids::OPERATION_RESULT).ok_or(Status::INVALID_ARGUMENT)
}

extern "system" fn get_status(this: This<Outputs>, out: Out<Status>) -> Status {
    Status::of(|| put(out, this.status))
}

extern "system" fn get_result(this: This<Outputs>, out: Out) -> Status {
    give(out, Status::INVALID_ARGUMENT, || Ok(this.blob(this.primary)))
}

extern "system" fn get_error_buffer(this: This<Outputs>, out: Out) -> Status {
    give(out, Status::INVALID_ARGUMENT, || Ok(this.blob(Kind::ERRORS)))
}

/// A whole word suits either size of `BOOL`.
extern "system" fn has_output(this: This<Outputs>, kind: Kind) -> i32 {
    this.find(kind).is_some().into()
}

extern "system" fn get_output(this: This<Outputs>, kind: Kind, id: Option<&Id>, out: Out, name: Out) -> Status {
    let name = name.map(|name| name.write(None));
    give(out, Status::INVALID_ARGUMENT, || {
        let (output, id) = this.find(kind).zip(id).ok_or(Status::INVALID_ARGUMENT)?;
        let blob = output.blob.query(id)?;
        if let Some(name) = name {
            *name = output.name.as_deref().map(Blob::wide);
        }
        Ok(blob)
    })
}

extern "system" fn get_output_count(this: This<Outputs>) -> u32 {
    this.list.len() as u32
}

extern "system" fn get_output_by_index(this: This<Outputs>, index: u32) -> Kind {
    this.list.get(index as usize).map_or(Kind::NONE, |output| output.kind)
}

extern "system" fn primary_output(this: This<Outputs>) -> Kind {
    this.primary
}
