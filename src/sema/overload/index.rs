//! Narrows a large set of overloads to the few that a call may mean, so that many calls of many overloads take linear time.
//!
//! An index is two trees, in which an overload's parameters spell a path. Each node lists the overloads that pass it.
//! A search may give too many, but never leaves out one that fits.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Overload, OverloadsId, SMALL_SET};
use crate::sema::checker::Checker;
use crate::sema::*;
use crate::source::Symbol;
use crate::syntax::ast::Modifiers;

/// Which overloads a search must find. Each has a tree, whose root is the node of this number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::sema) enum Fit {
    /// Those that take the arguments at no cost.
    Exact,
    /// Those that take them at all.
    Converted,
}

/// What a parameter has in common with the arguments that fit it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Any,
    Type(TypeId),
    /// A scalar, and how many of it.
    Numeric(Scalar, u32),
    /// An aggregate with this many leaves.
    Leaves(u64),
    /// A built-in class with its element.
    Object(ObjectKind, TypeId),
}

#[derive(Clone)]
pub(super) struct OverloadIndex {
    /// Sets only grow, so it is up to date once it has all these.
    indexed: usize,
    children: FxHashMap<(usize, Key), usize>,
    /// For each node, positions in the set.
    members: Vec<SmallVec<[u32; 2]>>,
    /// The positions of the overloads with a parameter pack, which every search gives.
    variadic: Vec<u32>,
}

impl Default for OverloadIndex {
    fn default() -> Self {
        OverloadIndex {
            indexed: 0,
            children: FxHashMap::default(),
            members: vec![SmallVec::new(); 2],
            variadic: Vec::new(),
        }
    }
}

impl OverloadIndex {
    fn insert(&mut self, fit: Fit, path: impl Iterator<Item = Key>) {
        let mut node = fit as usize;
        self.members[node].push(self.indexed as u32);
        for key in path {
            node = *self.children.entry((node, key)).or_insert(self.members.len());
            self.members.resize(self.members.len().max(node + 1), SmallVec::new());
            self.members[node].push(self.indexed as u32);
        }
    }

    /// The positions of the overloads whose path takes [`Key::Any`] or one of the given keys at each step.
    fn search(&self, fit: Fit, steps: &[SmallVec<[Key; 2]>]) -> Vec<u32> {
        let mut nodes = vec![fit as usize];
        for keys in steps {
            let edges = nodes.iter().flat_map(|&node| keys.iter().chain([&Key::Any]).map(move |&key| (node, key)));
            nodes = edges.filter_map(|edge| self.children.get(&edge).copied()).collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        let mut positions: Vec<_> =
            nodes.into_iter().flat_map(|node| &self.members[node]).chain(&self.variadic).copied().collect();
        positions.sort_unstable();
        positions
    }
}

impl Checker<'_> {
    /// The overloads of a set that may take arguments of these types, in their order there.
    pub(in crate::sema) fn candidates(
        &mut self,
        set: OverloadsId,
        types: &[TypeId],
        fit: Fit,
    ) -> SmallVec<[Overload; 8]> {
        if self.overloads[set].len() <= SMALL_SET {
            return SmallVec::from_slice(&self.overloads[set]);
        }
        let steps: Vec<_> = types.iter().map_while(|&ty| self.argument_keys(ty, fit)).collect();
        let mut index = self.overloads.indexes.remove(&set).unwrap_or_default();
        while let Some(&overload) = self.overloads[set].get(index.indexed) {
            if *self.prototypes().arity(overload).end() == usize::MAX {
                index.variadic.push(index.indexed as u32);
            } else {
                let parameters = self.input_types(overload);
                for fit in [Fit::Exact, Fit::Converted] {
                    index.insert(fit, parameters.iter().map(|&ty| self.key(ty, fit)));
                }
            }
            index.indexed += 1;
        }
        let positions = index.search(fit, &steps);
        self.overloads.indexes.insert(set, index);
        positions.into_iter().map(|position| self.overloads[set][position as usize]).collect()
    }

    /// The type that each argument is converted to, or the error type where there is none or it is not known yet.
    fn input_types(&mut self, overload: Overload) -> Vec<TypeId> {
        let function = match overload {
            Overload::Template(template) => return self.fixed_input_types(template),
            Overload::Function(function) => function,
        };
        self.signature(function);
        let parameters = self.program[self.program[function].parameters].iter().map(|&it| self.program[it].declared);
        parameters.map(|it| if it.modifiers.contains(Modifiers::IN) { it.ty } else { TypeId::ERROR }).collect()
    }

    fn key(&self, ty: TypeId, fit: Fit) -> Key {
        let is_complete = || match self.program.ty(self.program.array_element(ty)) {
            Type::Struct(class) => self.program[class].is_complete,
            _ => true,
        };
        match (self.program.ty(ty), fit) {
            (Type::Error, _) => Key::Any,
            (_, Fit::Exact) => ty.numeric().map_or(Key::Type(ty), |(it, shape)| Key::Numeric(it, shape.components())),
            (Type::Enum(_), _) => Key::Type(ty),
            (Type::Struct(class), _) if self.program[class].name == Symbol::EMPTY => Key::Any,
            (Type::Struct(_), _) if self.since_2021() => Key::Type(ty),
            (Type::Struct(_) | Type::Array(..), _) if is_complete() => Key::Leaves(self.program.leaf_count(ty)),
            (Type::Object(object), _) => Key::Object(object.kind, object.element),
            _ => Key::Any,
        }
    }

    /// The keys of the parameters that an argument may fit, besides [`Key::Any`]. `None` if it may fit anything.
    fn argument_keys(&mut self, ty: TypeId, fit: Fit) -> Option<SmallVec<[Key; 2]>> {
        use ObjectKind::{ConstantBuffer, HeapSlot, TextureBuffer};
        match (self.program.ty(ty), fit) {
            (Type::Error, _) => return None,
            (_, Fit::Exact) if ty == ty.concrete() => return Some(smallvec![self.key(ty, fit)]),
            // A literal becomes several types at no cost.
            (_, Fit::Exact) => return Some(Scalar::all().map(|it| self.key(ty.with_component(it), fit)).collect()),
            (Type::Object(Object { kind: ConstantBuffer | TextureBuffer | HeapSlot { .. }, .. }), _) => return None,
            (Type::ResultId(_), _) => return None,
            _ => _ = self.try_complete(ty),
        }
        let mut keys = smallvec![self.key(ty, fit)];
        if let Type::Struct(class) = self.program.ty(ty) {
            if !self.classes[class].conversions.is_empty() || self.program[class].name == Symbol::EMPTY {
                return None;
            }
            keys.extend(self.classes.ancestors(class).into_iter().map(|base| self.key(self.classes[base].ty, fit)));
        }
        Some(keys)
    }
}
