//! The messages that deliver a stage's outputs and end its thread.

use std::collections::BTreeMap;

use super::interface::{Place, Slot, distance_place};
use super::vertices::Address;
use super::{Lowering, Result};
use crate::gen12::Stage;
use crate::gen12::isa::Type as Hw;
use crate::gen12::isa::message::{Message, NULL_TARGET, TARGET_SHIFT};
use crate::gen12::payload::{CLIP_LOCATION, CULL_LOCATION, Input, PRIMITIVE_ID_LOCATION};
use crate::gen12::primitives::fixed_locations;
use crate::gen12::scalar::{Op as Scalar, Request, Surface, Value, Values};
use crate::ir::ScalarKind;
use crate::ir::spv::BuiltIn;
use crate::sorting::CompactSort;

const UNWRITTEN: [Value; 4] = [Value::UNDEFINED; 4];
const RENDER_TARGETS: u8 = 8;

/// The clipper looks for the distances right after the position.
pub(super) fn sort_locations(locations: &mut Vec<u8>) {
    locations.compact_sort_by_key(|&location| (location < CLIP_LOCATION, location));
    locations.dedup();
}

impl Lowering<'_> {
    pub(super) fn end_thread(&mut self) -> Result<()> {
        let mut messages = match self.stage {
            Stage::Compute => vec![(Request::new(Message::EndThread, Surface::Table(0), 0), Values::new())],
            Stage::Vertex | Stage::Domain => {
                let handle = self.output_handle();
                self.vertex_messages(Address { handle, varying: Value::ZERO, offset: 0 })?
            }
            Stage::Hull => vec![self.last_hull_message()],
            Stage::Geometry => self.last_geometry_messages(),
            Stage::Pixel => {
                let written = self.written();
                self.pixel_messages(&written)?
            }
        };
        if let Some((last, _)) = messages.last_mut() {
            last.ends_thread = true;
            if let Message::RenderTarget { last, .. } = &mut last.message {
                *last = true;
            }
        }
        for (request, payload) in messages {
            self.b.send(request, [Value::ZERO; 2], &payload);
        }
        Ok(())
    }

    /// A value as the dword that the next stage gets.
    pub(super) fn as_output(&mut self, slot: Slot, value: Value) -> Value {
        match slot.element.hardware() {
            Hw::HF => self.b.convert(Hw::F, Hw::HF, value),
            _ => self.b.extend(value, slot.element.width, slot.element.kind == ScalarKind::Int),
        }
    }

    fn written(&mut self) -> Vec<(Place, Value)> {
        let outputs = self.output_slots.iter().copied().zip(self.outputs.iter().copied());
        let outputs: Vec<_> = outputs.filter(|(slot, value)| *value != Value::UNDEFINED && slot.stream == 0).collect();
        outputs.into_iter().map(|(slot, value)| (slot.place, self.as_output(slot, value))).collect()
    }

    /// What goes into each slot of a vertex that gets anything: a header, a position and the locations.
    fn vertex_slots(&mut self) -> Result<Vec<(u32, [Value; 4])>> {
        let (written, is_fixed) = (self.written(), self.needs.has_fixed_outputs);
        // A block of built-ins may declare clip distances that nothing writes, and those take no room.
        let clips = written.iter().any(|output| matches!(output.0, Place::BuiltIn(BuiltIn::ClipDistance, _)));
        let declared = if clips { &self.output_slots[..] } else { &[] };
        let (mut header, mut position, mut located) = (None, UNWRITTEN, BTreeMap::new());
        for (place, value) in written {
            let mut in_header = |dword: usize| header.get_or_insert([Value::ZERO; 4])[dword] = value;
            let mut at = |(location, component): (u8, u8)| {
                located.entry(location).or_insert(UNWRITTEN)[usize::from(component)] = value
            };
            match place {
                Place::Located { location, component, .. } => at((location, component)),
                Place::BuiltIn(BuiltIn::Position, index) => position[usize::from(index & 3)] = value,
                Place::BuiltIn(BuiltIn::Layer, _) => in_header(1),
                Place::BuiltIn(BuiltIn::ViewportIndex, _) => in_header(2),
                Place::BuiltIn(BuiltIn::PointSize, _) => in_header(3),
                Place::BuiltIn(BuiltIn::PrimitiveId, _) if self.stage == Stage::Geometry => {
                    at((PRIMITIVE_ID_LOCATION, 0))
                }
                Place::BuiltIn(BuiltIn::CullDistance, index @ ..8) if is_fixed => {
                    at((CULL_LOCATION + index / 4, index % 4))
                }
                Place::BuiltIn(built_in @ (BuiltIn::ClipDistance | BuiltIn::CullDistance), index) => {
                    self.needs.distances[usize::from(built_in == BuiltIn::CullDistance)] = index.min(7) + 1;
                    at(distance_place(declared, built_in, index));
                }
                Place::BuiltIn(built_in, _) => return self.unsupported(format!("the built-in output {built_in:?}")),
            }
        }
        if is_fixed {
            located.keys().try_for_each(|&location| self.fixed_slot(location).map(drop))?;
            self.needs.outputs = fixed_locations().collect();
        } else if self.stage != Stage::Geometry {
            self.needs.outputs = located.keys().copied().collect();
            sort_locations(&mut self.needs.outputs);
        }
        let located =
            (2..).zip(&self.needs.outputs).filter_map(|(slot, location)| Some((slot, *located.get(location)?)));
        Ok(header.map(|header| (0, header)).into_iter().chain([(1, position)]).chain(located).collect())
    }

    /// Writes the vertex at `start`, two slots at a time where that pays.
    pub(super) fn vertex_messages(&mut self, start: Address) -> Result<Vec<(Request, Values)>> {
        let (slots, mut messages, mut next) = (self.vertex_slots()?, Vec::new(), 0);
        while let Some(&(offset, first)) = slots.get(next) {
            let is_new = |second: &&(u32, [Value; 4])| slots[..=next].iter().all(|earlier| earlier.1 != second.1);
            let pays = |second: &&(u32, [Value; 4])| match [first, second.1].map(|slot| self.in_place(&slot)) {
                [Some(first), Some(second)] => first + 1 == second,
                places => places == [None; 2],
            };
            let second = slots.get(next + 1).filter(|second| second.0 == offset + 1).filter(is_new).filter(pays);
            let data: Values = first.into_iter().chain(second.into_iter().flat_map(|second| second.1)).collect();
            let at = Address { offset: start.offset + offset, ..start };
            messages.push((self.in_place(&first).is_none(), self.urb_message(at, None, &data)));
            next += data.len() / 4;
        }
        // The last message cannot be sent from where the attributes are.
        messages.compact_sort_by_key(|message| message.0);
        Ok(messages.into_iter().map(|message| message.1).collect())
    }

    /// The location of the attribute that a slot only passes on, if a message of its own is cheaper than copying it.
    fn in_place(&self, slot: &[Value; 4]) -> Option<u8> {
        let Scalar::Input(Input::Attribute { location, .. }) = self.b[slot[0]].op else { return None };
        let is_kept = |(component, &value): (u8, &Value)| {
            value == Value::UNDEFINED || self.b[value].op == Scalar::Input(Input::Attribute { location, component })
        };
        (slot[1] != Value::UNDEFINED && (0..).zip(slot).all(is_kept)).then_some(location)
    }

    fn pixel_messages(&mut self, written: &[(Place, Value)]) -> Result<Vec<(Request, Values)>> {
        let (mut depth, mut mask, mut second, mut colours) = (None, None, None, BTreeMap::new());
        for &(place, value) in written {
            match place {
                Place::Located { location: RENDER_TARGETS.., .. } => {
                    return self.unsupported(format!("more than {RENDER_TARGETS} render targets"));
                }
                Place::Located { component, is_second: true, .. } => {
                    second.get_or_insert(UNWRITTEN)[usize::from(component)] = value
                }
                Place::Located { location, component, .. } => {
                    colours.entry(location).or_insert(UNWRITTEN)[usize::from(component)] = value
                }
                Place::BuiltIn(BuiltIn::FragDepth, _) => depth = Some(value),
                Place::BuiltIn(BuiltIn::SampleMask, _) => mask = mask.or(Some(value)),
                Place::BuiltIn(built_in, _) => return self.unsupported(format!("the built-in output {built_in:?}")),
            }
        }
        (self.needs.writes_depth, self.needs.writes_sample_mask) = (depth.is_some(), mask.is_some());
        self.needs.has_second_source = second.is_some();
        self.needs.outputs = colours.keys().copied().collect();
        let extended = if colours.is_empty() { NULL_TARGET } else { 0 };
        if colours.is_empty() {
            colours.insert(0, UNWRITTEN);
        }
        let message = |(target, colour): (u8, [Value; 4])| {
            let second = second.filter(|_| target == 0);
            let request = Request {
                extended: extended | u32::from(target) << TARGET_SHIFT,
                has_sample_mask: mask.is_some(),
                ..Request::new(
                    Message::RenderTarget { last: false, dual_source: second.is_some() },
                    Surface::Table(target),
                    0,
                )
            };
            (request, mask.into_iter().chain(colour).chain(second.into_iter().flatten()).chain(depth).collect())
        };
        Ok(colours.into_iter().map(message).collect())
    }
}
