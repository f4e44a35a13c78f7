//! Parameter packs.
//!
//! - Equal lists of arguments have one id, so an [`Instance`](super::Instance) with packs is a key like any other.
//! - Deduction makes lists but changes nothing else, so a list can be added through a shared reference.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{TemplateArg, TemplateArgs};
use crate::arena::{Arena, List, ids};
use crate::sema::VariableId;

ids! {
    pub(in crate::sema) PackId => Arc<[TemplateArg]>;
}

/// What the name of a pack stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sema) enum Pack {
    Arguments(PackId),
    Parameters(List<VariableId>),
}

#[derive(Default)]
pub(in crate::sema) struct Packs {
    lists: RefCell<Vec<Arc<[TemplateArg]>>>,
    ids: RefCell<FxHashMap<Arc<[TemplateArg]>, PackId>>,
}

impl Packs {
    pub fn intern(&self, elements: &[TemplateArg]) -> TemplateArg {
        let mut ids = self.ids.borrow_mut();
        TemplateArg::Pack(
            *ids.entry(elements.into()).or_insert_with_key(|list| self.lists.borrow_mut().add(list.clone())),
        )
    }

    pub fn elements(&self, pack: PackId) -> Arc<[TemplateArg]> {
        self.lists.borrow()[pack].clone()
    }

    pub fn length(&self, pack: Pack) -> usize {
        match pack {
            Pack::Arguments(id) => self.lists.borrow()[id].len(),
            Pack::Parameters(variables) => variables.len(),
        }
    }

    /// The arguments as they would be written.
    pub fn flatten(&self, arguments: &[TemplateArg]) -> TemplateArgs {
        let mut flat = TemplateArgs::new();
        for &argument in arguments {
            match argument {
                TemplateArg::Pack(id) => flat.extend_from_slice(&self.elements(id)),
                _ => flat.push(argument),
            }
        }
        flat
    }
}
