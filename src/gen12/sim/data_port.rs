//! Takes a message apart, and does what the unit that it goes to would.

use super::sampler::{self, Request};
use super::surfaces::{SAMPLER_BYTES, Surfaces, locate};
use super::thread::{BARRIER_ID, GARBAGE, Output, Program, SCRATCH_BASE, State, Thread};
use super::{Descriptor, Result};
use crate::gen12::isa::message::{
    self, Addressing, AtomicOp, BINDLESS, HANDLE_SHIFT, Message, NULL_TARGET, SHARED_MEMORY, STATELESS, TARGET_SHIFT,
};
use crate::gen12::isa::{Inst, REG, Send};

/// The high bits of an address in shared memory mean nothing.
const SHARED_ADDRESS: u32 = 0x0FFF_FFFF;

pub(super) struct Port<'a> {
    pub program: &'a Program,
    pub surfaces: &'a mut Surfaces,
    pub descriptors: &'a mut [Descriptor],
}

/// A message's payloads, one after the other.
struct Payload {
    dwords: Vec<u32>,
    /// Where the rows of lanes start, and how long each is.
    first: usize,
    lanes: usize,
}

impl Payload {
    fn rows(&self) -> usize {
        (self.dwords.len() - self.first) / self.lanes
    }

    fn at(&self, row: usize, lane: usize) -> u32 {
        self.dwords.get(self.first + row * self.lanes + lane).copied().unwrap_or(0)
    }
}

fn load(bytes: &[u8], offset: usize, size: usize) -> u32 {
    bytes.iter().skip(offset).take(size).rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))
}

fn store(bytes: &mut [u8], offset: usize, size: usize, value: u32) {
    bytes.iter_mut().skip(offset).take(size).zip(value.to_le_bytes()).for_each(|(place, byte)| *place = byte);
}

fn updated(op: AtomicOp, old: u32, [a, b]: [u32; 2]) -> u32 {
    match op {
        AtomicOp::And => old & a,
        AtomicOp::Or => old | a,
        AtomicOp::Xor => old ^ a,
        AtomicOp::Exchange => a,
        AtomicOp::Increment => old.wrapping_add(1),
        AtomicOp::Decrement => old.wrapping_sub(1),
        AtomicOp::Add => old.wrapping_add(a),
        AtomicOp::Subtract => old.wrapping_sub(a),
        AtomicOp::SignedMax => (old as i32).max(a as i32) as u32,
        AtomicOp::SignedMin => (old as i32).min(a as i32) as u32,
        AtomicOp::Max => old.max(a),
        AtomicOp::Min => old.min(a),
        AtomicOp::CompareExchange => {
            if old == a {
                b
            } else {
                old
            }
        }
    }
}

impl Thread {
    /// A `send` with what it takes from `a0` filled in.
    pub(super) fn descriptors_of(&self, send: Send) -> Send {
        let dword =
            |index: usize| u32::from(self.addresses[2 * index]) | u32::from(self.addresses[2 * index + 1]) << 16;
        Send {
            descriptor: if send.descriptor_in_a0 { dword(0) } else { send.descriptor },
            extended: if send.extended_in_a0 { dword(1) } else { send.extended },
            ..send
        }
    }
}

impl Port<'_> {
    pub(super) fn deliver(&mut self, thread: &mut Thread, inst: &Inst, send: Send) -> Result<()> {
        let (send, enabled) = (thread.descriptors_of(send), thread.enabled(inst) >> inst.group);
        if send.ends_thread {
            thread.state = State::Ended;
        }
        if enabled == 0 {
            return Ok(());
        }
        let (message, lanes) = Message::decode(send.unit, send.descriptor).ok_or("an unknown message")?;
        let ([response, first, second], has_header) = (send.lengths(), message::has_header(send.descriptor));
        message.check_lengths(lanes, has_header, first + second, response)?;
        let part = |slot: usize, length: usize| {
            thread.registers.get(inst.src[slot].offset.into()..usize::from(inst.src[slot].offset) + length * REG)
        };
        let bytes =
            [part(0, first).ok_or("a payload lies past r127")?, part(1, second).ok_or("a payload lies past r127")?]
                .concat();
        let payload = Payload {
            dwords: bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
            first: if has_header { 8 } else { 0 },
            lanes,
        };
        let (destination, active) = (usize::from(inst.dst.offset), (0..lanes).filter(|lane| enabled >> lane & 1 != 0));
        let answer = |thread: &mut Thread, lane: usize, values: [u32; 4]| {
            for (row, value) in values.into_iter().enumerate().take(response * 8 / lanes) {
                thread.write(destination + 4 * (row * lanes + lane), &value.to_le_bytes());
            }
        };
        if thread.scratch.is_empty() {
            thread.scratch.resize(self.program.scratch_bytes as usize, GARBAGE);
        }
        match message {
            Message::Dwords { .. } | Message::Bytes { .. } | Message::Atomic { .. } => {
                for lane in active {
                    let values = self.access(&mut thread.scratch, send, message, &payload, lane)?;
                    answer(thread, lane, values);
                }
            }
            Message::Sample { kind, sampler } => {
                let (control, table) = if has_header { (payload.dwords[2], payload.dwords[3] & !31) } else { (0, 0) };
                let state = self
                    .surfaces
                    .samplers
                    .get(&(table.wrapping_add(u32::from(sampler) * SAMPLER_BYTES)))
                    .copied()
                    .unwrap_or_default();
                let surface = self.surface(send).map(|surface| &*surface);
                for lane in active {
                    let parameter = |name: &str, lane| {
                        kind.parameters().position(|found| found == name).map_or(0, |row| payload.at(row, lane))
                    };
                    answer(
                        thread,
                        lane,
                        surface.map_or([0; 4], |surface| {
                            sampler::answer(surface, &Request { kind, control, state, lane, parameter: &parameter })
                        }),
                    );
                }
            }
            Message::Block { dwords } => {
                let source = self.surface(send).map_or(&[][..], |surface| &surface.bytes);
                (0..usize::from(dwords)).for_each(|dword| {
                    thread.write(
                        destination + 4 * dword,
                        &load(source, payload.dwords[2] as usize + 4 * dword, 4).to_le_bytes(),
                    )
                });
            }
            Message::Scratch { write, registers, offset } => {
                let range = usize::from(offset) * REG..(usize::from(offset) + usize::from(registers)) * REG;
                let rows = thread
                    .scratch
                    .get_mut(range)
                    .filter(|_| payload.dwords[5] & !0x3FF == SCRATCH_BASE)
                    .ok_or("a spill lies outside the thread's scratch memory")?;
                match write {
                    true => rows.copy_from_slice(&bytes[REG..]),
                    false => thread.registers[destination..destination + rows.len()].copy_from_slice(rows),
                }
            }
            Message::Barrier if payload.dwords[2] & 0x7F00_0000 != BARRIER_ID => {
                return Err("a thread signals another group's barrier".into());
            }
            Message::Barrier => thread.has_signalled = true,
            Message::Fence | Message::EndThread => {}
            Message::Urb { .. } | Message::RenderTarget { .. } => {
                let target = (send.extended & NULL_TARGET == 0).then_some((send.extended >> TARGET_SHIFT & 7) as u8);
                thread.outputs.push(Output {
                    message,
                    target,
                    lanes: enabled,
                    group: inst.group.into(),
                    width: lanes,
                    payload: bytes,
                });
            }
        }
        Ok(())
    }

    fn surface(&mut self, send: Send) -> Option<&mut Descriptor> {
        let index = send.descriptor & 0xFF;
        match &mut self.surfaces.constants {
            Some((own, constants)) if *own == index => Some(constants),
            _ if index == u32::from(BINDLESS) => {
                self.descriptors.get_mut(*self.surfaces.heap.get(&(send.extended >> HANDLE_SHIFT))?)
            }
            _ => self.descriptors.get_mut(*self.surfaces.table.get(&index)?),
        }
    }

    /// One lane's read, write or atomic operation.
    fn access(
        &mut self,
        scratch: &mut [u8],
        send: Send,
        message: Message,
        payload: &Payload,
        lane: usize,
    ) -> Result<[u32; 4]> {
        let (addressing, data_rows) = match message {
            Message::Dwords { addressing, write, channels } => {
                (addressing, if write { channels.count_ones() as usize } else { 0 })
            }
            Message::Bytes { addressing, write, .. } => (addressing, write.into()),
            Message::Atomic { addressing, op, .. } => (addressing, op.operands()),
            _ => return Ok([0; 4]),
        };
        let address_rows = payload.rows() - data_rows;
        let (data, mut result) = ([0, 1, 2, 3].map(|row| payload.at(address_rows + row, lane)), [0; 4]);
        let (memory, offset): (&mut [u8], _) = match (addressing, send.descriptor as u8) {
            (Addressing::Texel, _) => {
                let Some(Descriptor { bytes, image: Some(image), .. }) = self.surface(send) else { return Ok(result) };
                let coordinates =
                    [0, 1, 2].map(|row| if row < address_rows { payload.at(row, lane) as i32 } else { 0 });
                let texel = image
                    .offset(coordinates, 0, 0)
                    .and_then(|start| bytes.get_mut(start..start + image.format.bytes()));
                match message {
                    Message::Dwords { write: false, .. } => return Ok(image.format.read(texel.map(|texel| &*texel))),
                    Message::Dwords { .. } => {
                        texel.into_iter().for_each(|texel| image.format.write(texel, &data[..data_rows]));
                        return Ok(result);
                    }
                    _ => (texel.unwrap_or_default(), 0),
                }
            }
            (Addressing::Flat, _) => {
                let (index, offset) =
                    locate(u64::from(payload.at(0, 2 * lane)) | u64::from(payload.at(0, 2 * lane + 1)) << 32);
                let memory = self.descriptors.get_mut(index).filter(|buffer| (offset as usize) < buffer.bytes.len());
                (&mut memory.ok_or("a device address lies in no buffer")?.bytes, offset)
            }
            (_, SHARED_MEMORY) => (&mut self.surfaces.shared, payload.at(0, lane) & SHARED_ADDRESS),
            (_, STATELESS) => (scratch, payload.at(0, lane).wrapping_sub(SCRATCH_BASE)),
            _ => (self.surface(send).map_or(&mut [], |surface| &mut surface.bytes), payload.at(0, lane)),
        };
        // Only a byte message looks at the low bits of its address.
        let (offset, aligned) = (offset as usize, offset as usize & !3);
        match message {
            Message::Dwords { write, channels, .. } => {
                for (row, channel) in (0..4).filter(|channel| channels >> channel & 1 != 0).enumerate() {
                    if write {
                        store(memory, aligned + 4 * channel, 4, data[row])
                    } else {
                        result[row] = load(memory, aligned + 4 * channel, 4)
                    }
                }
            }
            Message::Bytes { write: true, size, .. } => store(memory, offset, size.into(), data[0]),
            // What lies above the bytes is not defined.
            Message::Bytes { size, .. } => {
                result[0] = load(memory, offset, size.into())
                    | u32::from_le_bytes([GARBAGE; 4]).unbounded_shl(8 * u32::from(size))
            }
            Message::Atomic { op, .. } => {
                result[0] = load(memory, aligned, 4);
                store(memory, aligned, 4, updated(op, result[0], [data[0], data[1]]));
            }
            _ => {}
        }
        Ok(result)
    }
}
