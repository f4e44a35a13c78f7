//! What each dword of a stage's inputs and outputs stands for.

use super::{Element, Lowering, Result};
use crate::gen12::payload::{CLIP_LOCATION, Site};
use crate::ir::{Decoration, Global, Type, TypeKind, spv};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// A built-in variable's dword.
    BuiltIn(spv::BuiltIn, u8),
    /// With `is_second`, the second source for blending.
    Located { location: u8, component: u8, is_second: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub place: Place,
    pub element: Element,
    pub is_flat: bool,
    pub is_linear: bool,
    pub site: Site,
}

impl Slot {
    pub(super) fn location(&self) -> Option<u8> {
        if let Place::Located { location, .. } = self.place { Some(location) } else { None }
    }

    fn decorate(&mut self, decorations: &[Decoration]) {
        use spv::Decoration::*;
        let find = |kind| Decoration::find(decorations, kind);
        let byte = |kind| find(kind).map(|value| value.min(u8::MAX.into()) as u8);
        if let Some(built_in) = find(BuiltIn) {
            self.place = Place::BuiltIn(spv::BuiltIn::from_u32(built_in).unwrap_or(spv::BuiltIn::WorkDim), 0);
        } else if let Place::Located { location, .. } = self.place {
            let (location, component) = (byte(Location).unwrap_or(location), byte(Component).unwrap_or(0) & 3);
            self.place = Place::Located { location, component, is_second: find(Index) == Some(1) };
        }
        self.is_flat |= find(Flat).is_some();
        self.is_linear |= find(NoPerspective).is_some();
        self.site = find(Sample).map(|_| Site::Sample).or(find(Centroid).map(|_| Site::Centroid)).unwrap_or(self.site);
    }
}

impl Lowering<'_> {
    pub(super) fn slots(&self, global: &Global) -> Result<Vec<Slot>> {
        self.dwords(global.ty)?;
        if global.decoration(spv::Decoration::PerVertexKHR).is_some() {
            return self.unsupported("an input for each vertex of a triangle");
        }
        let place = Place::Located { location: 0, component: 0, is_second: false };
        let mut next =
            Slot { place, element: self.element(global.ty), is_flat: false, is_linear: false, site: Site::Centre };
        next.decorate(&global.notes.decorations);
        let mut slots = Vec::new();
        self.collect_slots(global.ty, &mut next, &mut slots);
        if slots.iter().filter_map(Slot::location).any(|location| location >= CLIP_LOCATION) {
            return self.unsupported(format!("a location of {CLIP_LOCATION} or more"));
        }
        Ok(slots)
    }

    fn collect_slots(&self, ty: Type, next: &mut Slot, slots: &mut Vec<Slot>) {
        match self.module.kind(ty) {
            _ if self.dwords[ty.index()] == 0 => {}
            TypeKind::Struct(definition) => {
                for member in &definition.members {
                    let mut own = *next;
                    own.decorate(&member.decorations);
                    self.collect_slots(member.ty, &mut own, slots);
                    next.place = own.place;
                }
            }
            TypeKind::Array { .. } | TypeKind::Matrix { .. } => {
                (0..self.module.part_count(ty).unwrap_or(0))
                    .for_each(|_| self.collect_slots(self.module.part_type(ty, 0), next, slots));
            }
            _ => {
                let count = self.dwords[ty.index()] as u8;
                let place = |dword: u8| match next.place {
                    Place::BuiltIn(built_in, first) => Place::BuiltIn(built_in, first.saturating_add(dword)),
                    Place::Located { location, component, is_second } => Place::Located {
                        location: location.saturating_add((component + dword) / 4),
                        component: (component + dword) % 4,
                        is_second,
                    },
                };
                slots.extend((0..count).map(|dword| Slot { place: place(dword), element: self.element(ty), ..*next }));
                next.place = place(if next.location().is_some() { count.next_multiple_of(4) } else { count });
            }
        }
    }
}

fn count(slots: &[Slot], built_in: spv::BuiltIn) -> u8 {
    slots.iter().filter(|slot| matches!(slot.place, Place::BuiltIn(found, _) if found == built_in)).take(8).count()
        as u8
}

/// Where a clip or cull distance lies: the cull distances follow the clip distances, in two locations.
pub(super) fn distance_place(slots: &[Slot], built_in: spv::BuiltIn, index: u8) -> (u8, u8) {
    let first = if built_in == spv::BuiltIn::CullDistance { count(slots, spv::BuiltIn::ClipDistance) } else { 0 };
    let index = first.saturating_add(index).min(7);
    (CLIP_LOCATION + index / 4, index % 4)
}
