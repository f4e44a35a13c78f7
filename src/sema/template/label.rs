//! Labels for instances that hold from one compile to the next, as ids do not.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::TemplateArg;
use crate::sema::{Program, Type, TypeId};
use crate::source::Symbol;

/// Equal instances have equal labels in all the compiles of a session. Others mostly differ, but need not.
pub(in crate::sema) fn label_of(program: &Program, template: Symbol, arguments: &[TemplateArg]) -> u32 {
    let mut label = FxHasher::default();
    template.hash(&mut label);
    for &argument in arguments {
        match argument {
            TemplateArg::Type(ty, _) => add_type(program, ty, &mut label),
            TemplateArg::Value(_, bits) => bits.hash(&mut label),
            TemplateArg::Template(_) | TemplateArg::Pack(_) => {}
        }
    }
    label.finish() as u32
}

fn add_type(program: &Program, ty: TypeId, label: &mut FxHasher) {
    match program.ty(ty) {
        Type::Array(element, length) => {
            length.hash(label);
            add_type(program, element, label);
        }
        Type::Struct(class) => (program[class].name, program[class].instance_label).hash(label),
        // Of other types, only numeric ones have the same id in every compile.
        _ => ty.numeric().map(|_| ty).hash(label),
    }
}
