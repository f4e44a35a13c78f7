//! What compilers keep between compiles, and share across threads.

use super::modules::Modules;
use crate::limits::CACHED_BYTES;
use crate::source::{Interner, Register, locked};
use crate::syntax::items::{ItemTable, Verdicts};
use crate::syntax::{self, FileCache};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, Weak};

/// Nothing that it knows goes stale. When it grows too large, it is dropped whole and a new one begins.
pub(super) struct Session {
    register: Register,
    pub files: FileCache,
    pub items: ItemTable,
    pub verdicts: Verdicts,
    pub modules: Modules,
    /// How often a compile has lately started over for a specialization that it had left out.
    pub misses_in_tables: AtomicUsize,
}

/// One compiler's hold on a session.
#[derive(Default)]
pub(super) struct Memory {
    current: Arc<Mutex<Option<Arc<Session>>>>,
    /// The session of the last compile, and this compiler's copy of its names. An idle compiler keeps no old session alive.
    last: Option<(Weak<Session>, Interner)>,
}

impl Memory {
    /// A hold on the same session, for another compiler.
    pub fn share(&self) -> Self {
        Memory { current: self.current.clone(), last: None }
    }

    pub fn take(&mut self) -> (Arc<Session>, Interner) {
        let new = || {
            let (files, items, verdicts, modules, misses_in_tables) = Default::default();
            Arc::new(Session {
                register: Register::new(&syntax::interner()),
                files,
                items,
                verdicts,
                modules,
                misses_in_tables,
            })
        };
        let session = locked(self.current.lock()).get_or_insert_with(new).clone();
        let names = self.last.take().filter(|(last, _)| last.as_ptr() == Arc::as_ptr(&session)).map(|(_, names)| names);
        let names = names.unwrap_or_else(|| Interner::of(&session.register));
        (session, names)
    }

    /// Keeps the session for the next compile, unless it has grown too large or a panic may have damaged it.
    pub fn put_back(&mut self, session: Arc<Session>, names: Interner, is_sound: bool) {
        let Session { files, items, verdicts, modules, .. } = &*session;
        let bytes = 2 * names.bytes() + files.bytes() + items.bytes() + verdicts.bytes() + modules.bytes();
        if is_sound && bytes < CACHED_BYTES {
            self.last = Some((Arc::downgrade(&session), names));
        } else {
            locked(self.current.lock()).take_if(|current| Arc::ptr_eq(current, &session));
        }
    }
}
