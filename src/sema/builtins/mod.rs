//! The names that HLSL declares for every program: classes, constants, intrinsics and methods.
//!
//! Each is a static row, found after the user's scopes miss. A call is matched against its row by unification, and
//! becomes an [`ExprKind::Builtin`](super::ExprKind::Builtin) whose `in` arguments have their parameters' types. An
//! `out` argument is a place of any convertible type.

mod call;
mod classes;
mod constants;
mod evaluate;
mod fold;
#[cfg(feature = "ide")]
mod forms;
pub(super) mod inline;
mod intrinsics;
mod methods;
mod objects;
mod operation;
mod signature;
mod special;
mod strict;

use super::ObjectKind;
pub(super) use classes::{Class, class_of};
pub(super) use constants::Value;
pub(super) use evaluate::{Known, evaluate, is_arithmetic};
#[cfg(all(feature = "ide", test))]
pub(super) use forms::rows_to_name;
#[cfg(feature = "ide")]
pub(super) use forms::{RowForm, method_names};
pub(crate) use operation::*;
pub(crate) use signature::{Role, Row};

/// An intrinsic or a method, as lowering sees it.
pub(crate) type Builtin = &'static Row;

/// The forms of one intrinsic, which differ in their number of parameters.
pub(super) type Intrinsic = &'static [Row];

#[derive(Clone, Copy, Debug)]
pub(super) enum Name {
    Class(Class),
    Value(Value),
    Function(Intrinsic),
}

/// Every name at the top level, or in the namespace `vk`.
pub(super) fn names(in_vk: bool) -> impl Iterator<Item = &'static str> {
    let (functions, classes, values) = tables(in_vk);
    functions.keys().chain(classes.keys()).chain(values.keys()).copied()
}

type Table<T> = &'static phf::Map<&'static str, T>;

fn tables(in_vk: bool) -> (Table<Intrinsic>, Table<Class>, Table<Value>) {
    if in_vk {
        (&intrinsics::VK, &classes::VK, &constants::VK)
    } else {
        (&intrinsics::GLOBAL, &classes::GLOBAL, &constants::GLOBAL)
    }
}

/// What a name means at the top level, or in the namespace `vk`.
pub(super) fn lookup(name: &str, in_vk: bool) -> Option<Name> {
    let (functions, classes, values) = tables(in_vk);
    (functions.get(name).map(|&rows| Name::Function(rows)))
        .or_else(|| classes.get(name).map(|&class| Name::Class(class)))
        .or_else(|| values.get(name).map(|&value| Name::Value(value)))
}

/// What a name means in the namespace `dx`.
pub(super) fn in_dx(name: &str) -> Option<Name> {
    let class = (name == ObjectKind::HitObject.name()).then_some(Name::Class(Class::Object(ObjectKind::HitObject)));
    class.or_else(|| intrinsics::DX.get(name).map(|&rows| Name::Function(rows)))
}

pub(super) fn names_in_dx() -> impl Iterator<Item = &'static str> {
    intrinsics::DX.keys().copied().chain([ObjectKind::HitObject.name()])
}

pub(super) fn static_methods(class: ObjectKind) -> impl Iterator<Item = Intrinsic> {
    intrinsics::OF_HIT_OBJECT.values().copied().filter(move |_| class == ObjectKind::HitObject)
}
