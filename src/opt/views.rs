//! Gives a descriptor's variable the coherence or the format that one of its uses states.
//!
//! An unbounded array, such as a heap, holds descriptors of every sort. It gets a *view*: one more variable at the same
//! binding, for the uses that state the same. Any other variable is changed itself, for all its uses.
//!
//! A buffer also gets a view where an atomic operation takes some of its bytes as another scalar.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::spv::{Decoration, ImageFormat};
use crate::ir::{Global, GlobalId, ImageType, Module, Qualities, Type, TypeKind, Value};

#[derive(Default)]
pub(super) struct Views {
    qualified: FxHashMap<(GlobalId, Qualities), GlobalId>,
    retyped: FxHashMap<Retyping, GlobalId>,
}

#[derive(PartialEq, Eq, Hash)]
struct Retyping {
    buffer: GlobalId,
    ty: Type,
    /// The buffer may become so after the view is made.
    is_coherent: bool,
}

pub(super) enum Qualified {
    Known(GlobalId),
    NewView(GlobalId),
    /// The global itself has changed, so what was made of its other uses is wrong.
    Changed,
}

impl Views {
    pub fn qualify(&mut self, module: &mut Module, id: GlobalId, stated: Qualities) -> Qualified {
        let global = &module.globals[id];
        let is_coherent = global.decoration(Decoration::Coherent).is_some();
        let format = match module.kind(module.without_arrays(global.ty)) {
            TypeKind::Image(image) => Some(image.format),
            _ => None,
        };
        // The first format to be stated holds.
        let is_open = |format: &ImageFormat| !global.has_stated_format || *format == ImageFormat::Unknown;
        let wanted = Qualities {
            is_coherent: is_coherent || stated.is_coherent,
            format: format.filter(is_open).and(stated.format).or(format),
        };
        if wanted == (Qualities { is_coherent, format }) {
            return Qualified::Known(id);
        }
        let origin = global.view_of.unwrap_or(id);
        if let Some(&known) = self.qualified.get(&(origin, wanted)) {
            return Qualified::Known(known);
        }
        let mut global = global.clone();
        if wanted.is_coherent != is_coherent {
            global.decorate(Decoration::Coherent, &[]);
        }
        if let Some(format) = wanted.format.filter(|_| wanted.format != format) {
            global.ty = with_format(module, global.ty, format);
            global.pointer_type = module.pointer_type(global.storage, global.ty);
            global.has_stated_format = true;
        }
        if !matches!(module.kind(global.ty), TypeKind::RuntimeArray { .. }) {
            module.globals[id] = global;
            return Qualified::Changed;
        }
        let view = GlobalId(module.globals.len() as u32);
        // One variable is enough to preserve the binding.
        module.globals[id].keep = false;
        module.globals.push(Global { view_of: Some(origin), ..global });
        self.qualified.insert((origin, wanted), view);
        Qualified::NewView(view)
    }

    /// One more variable for `buffer`, which holds a `ty`.
    pub fn retype(&mut self, module: &mut Module, buffer: GlobalId, ty: Type) -> GlobalId {
        let Global { storage, view_of, .. } = module.globals[buffer];
        let is_coherent = module.globals[buffer].decoration(Decoration::Coherent).is_some();
        *self.retyped.entry(Retyping { buffer, ty, is_coherent }).or_insert_with(|| {
            module.globals[buffer].decorate(Decoration::Aliased, &[]);
            let (pointer_type, view_of) = (module.pointer_type(storage, ty), view_of.or(Some(buffer)));
            module.globals.push(Global { ty, pointer_type, view_of, keep: false, ..module.globals[buffer].clone() });
            GlobalId(module.globals.len() as u32 - 1)
        })
    }
}

/// `None` on the way through a matrix, which only floats can make up.
pub(super) fn with_scalar_at(module: &mut Module, ty: Type, indices: &[Value], scalar: Type) -> Option<Type> {
    let Some((&index, rest)) = indices.split_first() else { return Some(scalar) };
    let part = with_scalar_at(module, module.indexed_type(ty, &[index]), rest, scalar)?;
    let mut kind = module.kind(ty).clone();
    match &mut kind {
        TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => *element = part,
        TypeKind::RuntimeArray { element, stride } => {
            *element = part;
            *stride = stride.map(|bytes| bytes.max(module.scalar_widths(scalar) / 8));
        }
        TypeKind::Struct(definition) => {
            Arc::make_mut(definition).members.get_mut(module.as_u32(index)? as usize)?.ty = part
        }
        _ => return None,
    }
    Some(module.intern_type(kind))
}

/// An image type, or an array of one, with another format.
fn with_format(module: &mut Module, ty: Type, format: ImageFormat) -> Type {
    let kind = match *module.kind(ty) {
        TypeKind::Image(image) => TypeKind::Image(ImageType { format, ..image }),
        TypeKind::Array { element, length, stride } => {
            TypeKind::Array { element: with_format(module, element, format), length, stride }
        }
        TypeKind::RuntimeArray { element, stride } => {
            TypeKind::RuntimeArray { element: with_format(module, element, format), stride }
        }
        _ => return ty,
    };
    module.intern_type(kind)
}
