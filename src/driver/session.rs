//! What compilers keep between compiles, and share across threads.

use super::Module;
use crate::limits::CACHED_BYTES;
use crate::options::Options;
use crate::source::{Interner, Register, locked};
use crate::syntax::items::{ItemTable, Reach, Verdicts};
use crate::syntax::{self, FileCache};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, RwLock, Weak};

/// Compiles only add to what it knows. When it grows too large, it is dropped whole and a new one begins.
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

/// The modules that got no message after their analysis, by all that they were made from.
#[derive(Default)]
pub(super) struct Modules {
    /// A set of options is known by its index here.
    options: Mutex<Vec<Options>>,
    by_recipe: RwLock<FxHashMap<Recipe, Made>>,
    bytes: AtomicUsize,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub reach: Reach,
    pub entry_point: String,
    /// From [`Modules::number`].
    pub options: u32,
}

#[derive(Clone)]
pub(super) struct Made {
    pub module: Module,
    /// Whether its analysis gave no message either. Some concern only the code that an entry point reaches.
    pub was_silent: bool,
    /// Whether it stays the same with more resources that have their own bindings, and that nothing uses.
    pub is_independent: bool,
}

impl Modules {
    /// What each set of options is counted as, which keeps their list short.
    const BYTES_FOR_OPTIONS: usize = 64 << 10;

    /// A number for all that `options` say to the stages after the preprocessor, but for the entry point.
    pub fn number(&self, options: &Options) -> u32 {
        let own = Options { defines: Vec::new(), include_paths: Vec::new(), entry_point: None, ..options.clone() };
        let mut known = locked(self.options.lock());
        let index = known.iter().rposition(|other| *other == own).unwrap_or_else(|| {
            self.bytes.fetch_add(Self::BYTES_FOR_OPTIONS, Ordering::Relaxed);
            known.push(own);
            known.len() - 1
        });
        index as u32
    }

    pub fn get(&self, recipe: &Recipe) -> Option<Made> {
        locked(self.by_recipe.read()).get(recipe).cloned()
    }

    pub fn add(&self, recipe: Recipe, new: Made) {
        let (module, was_silent) = (&new.module, new.was_silent);
        // A reflection is taken to be as large as its module.
        let copies = 1 + usize::from(module.reflection.is_some());
        let bytes = 2 * size_of::<(Recipe, Made)>() + recipe.reach.bytes() + copies * size_of_val(module.words());
        let mut modules = locked(self.by_recipe.write());
        let made = modules.entry(recipe).or_insert_with(|| {
            self.bytes.fetch_add(bytes, Ordering::Relaxed);
            new
        });
        made.was_silent |= was_silent;
    }

    fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}
