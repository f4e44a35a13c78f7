//! What the classifier remembers of declared names.

use crate::source::Symbol;

bitflags::bitflags! {
    /// What a name was declared as.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(in crate::syntax) struct Meaning: u8 {
        const VALUE = 1;
        const TYPE = 2;
        /// A function or a variable template: not a type, and never compared with `<`.
        const FUNCTION = 4;
    }
}

#[derive(Clone, Copy)]
pub(super) struct ScopeId(u32);

/// Lexical scopes, and for the names they cannot see (qualified, inherited, or from a namespace opened earlier) the
/// union of everything the name was ever declared as.
#[derive(Default)]
pub(super) struct Scopes {
    open: Vec<bool>,
    bindings: Vec<Binding>,
    /// By symbol: one more than the index of its latest binding.
    latest: Vec<u32>,
    /// By symbol.
    ever: Vec<Meaning>,
}

#[derive(Clone, Copy)]
struct Binding {
    scope: ScopeId,
    meaning: Meaning,
    hidden: u32,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        Scopes { latest: vec![0; symbols], ever: vec![Meaning::empty(); symbols], ..Scopes::default() }
    }

    pub fn open(&mut self) -> ScopeId {
        self.open.push(true);
        ScopeId(self.open.len() as u32 - 1)
    }

    pub fn close(&mut self, scope: ScopeId) {
        self.open[scope.0 as usize] = false;
    }

    /// Declares `name`. A `visible` one may also be reached from outside its scope.
    pub fn declare(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning, visible: bool) {
        if self.latest.len() <= name.index() {
            self.latest.resize(name.index() + 1, 0);
            self.ever.resize(name.index() + 1, Meaning::empty());
        }
        let hidden = std::mem::replace(&mut self.latest[name.index()], self.bindings.len() as u32 + 1);
        self.bindings.push(Binding { scope, meaning, hidden });
        if visible {
            self.add_ever(name, meaning);
        }
    }

    /// The meaning of the latest declaration in an open scope, or else [`Self::ever`].
    pub fn lexical(&mut self, name: Symbol) -> Meaning {
        let Some(latest) = self.latest.get_mut(name.index()) else { return Meaning::empty() };
        while let Some(binding) = self.bindings.get((*latest as usize).wrapping_sub(1)) {
            if self.open[binding.scope.0 as usize] {
                return binding.meaning;
            }
            *latest = binding.hidden;
        }
        self.ever(name)
    }

    pub fn add_ever(&mut self, name: Symbol, meaning: Meaning) {
        self.ever[name.index()] |= meaning;
    }

    pub fn ever(&self, name: Symbol) -> Meaning {
        self.ever.get(name.index()).copied().unwrap_or_default()
    }

    /// Whether the last [`Self::lexical`] of `name` found a declaration in an open scope.
    pub fn is_bound(&self, name: Symbol) -> bool {
        self.latest.get(name.index()).is_some_and(|&latest| latest != 0)
    }
}
