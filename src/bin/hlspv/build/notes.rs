//! What a build appends to its journal as it goes. A file is noted before it is written, so that none is ever forgotten.

use super::folder::{Folder, cannot_write};
use super::journal;
use super::sources::Sources;
use crate::Failure;
use std::fs::File;
use std::io::{self, BufWriter};
use std::sync::{Mutex, OnceLock};

pub type Writer<'a> = journal::Writer<'a, BufWriter<File>>;

pub struct Notes<'a> {
    folder: &'a Folder,
    sources: &'a Sources,
    /// The journal is opened when there is something to note, after this many bytes.
    whole: u64,
    writer: Mutex<Option<Writer<'a>>>,
    /// Why it could not be written. Nothing more is noted then.
    fault: OnceLock<io::Error>,
}

impl<'a> Notes<'a> {
    pub fn new(folder: &'a Folder, sources: &'a Sources, whole: u64) -> Self {
        Notes { folder, sources, whole, writer: Mutex::default(), fault: OnceLock::new() }
    }

    /// Once this returns, the frames outlast the process, or else [`Self::check`] fails.
    pub fn add(&self, write: impl FnOnce(&mut Writer<'a>) -> io::Result<()>) {
        let (&Notes { folder, sources, whole, .. }, mut writer) = (self, self.writer.lock().unwrap());
        let attempt = || {
            let writer = match &mut *writer {
                Some(writer) => writer,
                empty => empty.insert(Writer::new(folder.append_to_journal(whole)?, whole, folder.owner, sources)?),
            };
            write(writer).and_then(|()| writer.flush())
        };
        if self.fault.get().is_none() {
            _ = attempt().map_err(|error| self.fault.set(error));
        }
    }

    pub fn check(&self) -> Result<(), Failure> {
        self.fault.get().map_or(Ok(()), |fault| Err(cannot_write(&self.folder.journal(), fault)))
    }
}
