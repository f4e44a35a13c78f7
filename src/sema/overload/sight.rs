//! Which functions a call can see: those that its name finds, and those beside the types of its arguments.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Overload, OverloadsId};
use crate::sema::checker::Checker;
use crate::sema::scope::{Entity, ScopeId};
use crate::sema::template::TemplateArg;
use crate::sema::*;
use crate::source::{Span, Symbol};

type Sets = SmallVec<[OverloadsId; 2]>;

#[derive(Default)]
pub(in crate::sema) struct Sight {
    pub sets: Sets,
    /// Those of them that the arguments lead to. Only there does a template see what was declared after it.
    pub near: Sets,
    /// Whether the global functions are seen only because a built-in class is global. They then lose a tie.
    pub globals_yield: bool,
}

impl Sight {
    pub fn of(set: OverloadsId) -> Self {
        Sight { sets: smallvec![set], ..Sight::default() }
    }
}

/// The namespaces that some types lead to.
#[derive(Default)]
struct Associated {
    namespaces: SmallVec<[ScopeId; 4]>,
    /// Whether one is a vector, a matrix or an object, which DXC declares as global classes.
    has_builtin_class: bool,
    /// Instances whose arguments have been followed. They may repeat each other to any depth.
    instances: FxHashSet<StructId>,
}

impl Checker<'_> {
    /// Argument-dependent lookup: adds to `visible` the functions called `name` beside the arguments' types.
    pub(in crate::sema) fn sight(&self, arguments: &[ExprId], name: Symbol, visible: Option<OverloadsId>) -> Sight {
        let mut sight = visible.map(Sight::of).unwrap_or_default();
        let Associated { namespaces, has_builtin_class, .. } = self.associated(arguments);
        for &namespace in namespaces.iter().chain(has_builtin_class.then_some(&ScopeId::GLOBAL)) {
            if let Some(Entity::Functions(set)) = self.scopes.own(namespace, name).map(|binding| binding.entity) {
                sight.near.push(set);
                if !sight.sets.contains(&set) {
                    sight.sets.push(set);
                    sight.globals_yield = !namespaces.contains(&namespace);
                }
            }
        }
        sight
    }

    fn associated(&self, arguments: &[ExprId]) -> Associated {
        let mut found = Associated::default();
        let mut waiting: SmallVec<[_; 8]> = arguments.iter().rev().map(|&it| (self.type_of(it), true)).collect();
        while let Some((ty, with_arguments)) = waiting.pop() {
            let scope = match self.program.ty(self.program.array_element(ty)) {
                Type::Enum(id) => self.classes.enum_scope(id),
                Type::Struct(class) => {
                    let info = &self.classes[class];
                    waiting.extend(info.bases.iter().map(|&base| (self.classes[base].ty, false)));
                    let origin = info.origin.iter().filter(|_| with_arguments && found.instances.insert(class));
                    for argument in origin.flat_map(|origin| self.templates.packs.flatten(&origin.arguments)) {
                        if let TemplateArg::Type(ty, _) = argument {
                            waiting.push((ty, true));
                        }
                    }
                    info.scope
                }
                Type::Object(Object { element, .. }) => {
                    waiting.push((element, true));
                    found.has_builtin_class = true;
                    continue;
                }
                other => {
                    found.has_builtin_class |=
                        matches!(other, Type::Vector(..) | Type::LongVector(..) | Type::Matrix(..));
                    continue;
                }
            };
            let namespace = self.scopes.namespace_of(scope);
            if !found.namespaces.contains(&namespace) {
                found.namespaces.push(namespace);
            }
        }
        found
    }

    /// Whether an overload came into `set` after a call. Only a template, which is checked late, can meet one.
    pub(in crate::sema) fn is_later_than(&self, call: Span, set: OverloadsId, overload: Overload) -> bool {
        let declared = match overload {
            _ if self.is_method(overload) => return false,
            Overload::Function(function) => self.ast[self.functions[function].source.function].span,
            Overload::Template(template) => self.templates[template].name.span,
        };
        self.overloads.imported_at(set, overload).unwrap_or(declared.start()) > call.start()
    }

    pub(in crate::sema) fn are_methods(&self, set: OverloadsId) -> bool {
        self.overloads[set].first().is_some_and(|&overload| self.is_method(overload))
    }

    fn is_method(&self, overload: Overload) -> bool {
        match overload {
            Overload::Function(function) => self.program[function].owner.is_some(),
            Overload::Template(template) => self.scopes.class_of(self.templates[template].source.scope).is_some(),
        }
    }
}
