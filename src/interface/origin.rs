//! What each of a module's interface variables was in the source.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Layout, StageVariable};
use crate::ir::{FunctionId, GlobalId, Module, Value};
use crate::options::Stage;
use crate::sema::{Field, Slot, SpecializedId, TypeId};
use crate::source::Span;

/// Recorded during lowering, for reflection.
#[derive(Default)]
pub(crate) struct Origins {
    pub variables: Vec<(GlobalId, Origin)>,
    /// The variables whose binding `vk::binding` gives.
    pub pinned: FxHashSet<GlobalId>,
    /// The register and the space of each variable that has a `register`, if reflection is wanted.
    pub registers: FxHashMap<GlobalId, (Option<Slot>, u32)>,
    /// What the constants stand for that are lengths of arrays and sizes of workgroups.
    pub sizes: FxHashMap<Value, SpecializedId>,
    pub entry_points: Vec<EntryOrigin>,
    /// Whether code that no entry point reaches could have caused an error.
    pub depends_on_unreached_code: bool,
    /// Where the descriptors are declared, if those that go unused have no bearing on the module.
    pub independent: Option<Vec<Span>>,
}

impl Origins {
    /// Takes in the views of descriptor arrays that the optimizer has made.
    pub fn add_views(&mut self, module: &Module) {
        for (view, global) in (0..).map(GlobalId).zip(&module.globals).filter(|&(id, _)| module.in_interface(id) == id)
        {
            let viewed = global.view_of.and_then(|viewed| self.variables.iter().find(|(id, _)| *id == viewed));
            self.variables.extend(viewed.map(|(_, origin)| (view, origin.clone())));
        }
    }
}

pub(crate) struct EntryOrigin {
    pub wrapper: FunctionId,
    pub stage: Stage,
    /// The stage variables that were made for it.
    pub variables: Vec<(GlobalId, StageVariable)>,
}

#[derive(Clone)]
pub(crate) enum Origin {
    /// A resource of this type, or an array of them.
    Resource(TypeId),
    Counter,
    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    Block {
        fields: Vec<Field>,
        layout: Layout,
        is_globals: bool,
    },
    /// A push constant block, a shader record, or a variable with `vk::ext_storage_class`.
    Data(TypeId, Layout),
}
