//! Keeps registers in scratch memory until the rest fit.
//!
//! Rows go out and come back whole, whatever lanes are active. A write to a row that may hold something reads it first.

use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::allocate::{allocate, last_payloads};
use super::lives::{Lives, Loops, UNUSED};
use super::{Code, Failure, Peak, Register, Spilling, number};
use crate::gen12::isa::message::{self, Message, SPILL_BYTES};
use crate::gen12::isa::{DST, Detail, File, Inst, Opcode, Operand, REG, REGISTERS, Send, Type, rows};
use crate::sorting::CompactSort;

/// Gives each register's place, and the end of the spills in scratch memory or else zero.
pub(super) fn allocate_with_spills(
    code: &mut Code,
    spilling: Spilling,
    first_spill: u32,
    peaks: &mut Vec<Peak>,
) -> Result<(Vec<usize>, u32), Failure> {
    let first_row = (first_spill as usize).div_ceil(REG);
    let mut next_row = first_row;
    // Each round aims for fewer live registers, down to none.
    let margins = [2, 6, 10, 16, 24, 36, 56, REGISTERS, REGISTERS];
    for (round, margin) in margins.into_iter().enumerate() {
        let loops = Loops::find(code);
        let lives = Lives::find(code, &loops);
        let is_forced = spilling == Spilling::Always && round == 0;
        if !is_forced && let Some(places) = allocate(code, &lives, true).or_else(|| allocate(code, &lives, false)) {
            let mut bytes = 0;
            for (change, inst) in lives.changes(code).into_iter().zip(&mut code.insts) {
                bytes += change;
                inst.live = (bytes as usize).div_ceil(REG) as u8;
            }
            return Ok((places, if next_row > first_row { (next_row * REG) as u32 } else { 0 }));
        }
        if round == 0 && !is_forced {
            peaks.push(super::peak::find(code, &lives));
        }
        if spilling == Spilling::Never {
            return Err(Failure::NeedsSpills);
        }
        let limit = if is_forced { 0 } else { REGISTERS - margin };
        let slots = assign_slots(&lives, choose_victims(code, &lives, &loops, limit), &mut next_row);
        if next_row * REG > SPILL_BYTES as usize {
            break;
        }
        rewrite(code, &lives, &slots, if limit == 0 { 0 } else { 8 });
    }
    Err(Failure::TooLarge)
}

/// Walks the code, and wherever more than `limit` rows are live, picks what frees most for the fewest messages.
fn choose_victims(code: &Code, lives: &Lives, loops: &Loops, limit: usize) -> Vec<usize> {
    let mut costs = vec![0u64; code.registers.len()];
    for (index, inst) in code.insts.iter().enumerate() {
        for (slot, _) in inst.accesses() {
            costs[number(inst.operand(slot))] += 1 << (3 * loops.depth(index)).min(24);
        }
    }
    let used = |register| lives.of(register).iter().filter(|&&life| life != UNUSED);
    let row_bytes = |register: usize| code.registers[register].bytes.min(REG) as isize;
    let (mut changes, mut starting) = (lives.changes(code), Vec::new());
    for (register, &cost) in costs.iter().enumerate() {
        let is_pinned = register == Code::PAYLOAD as usize
            || code.registers[register].is_passing
            || last_payloads(code).any(|last| last == register);
        if !is_pinned && cost > 0 {
            starting.push((lives.whole(register), register));
        }
    }
    starting.compact_sort_by_key(|entry| std::cmp::Reverse(entry.0));
    let (mut victims, mut live, mut pressure) = (Vec::new(), BinaryHeap::new(), 0);
    for at in 0..code.insts.len() as u32 {
        pressure += changes[at as usize];
        while let Some((whole, register)) = starting.pop_if(|entry| entry.0.0 <= at) {
            let area: u64 = used(register).map(|life| u64::from(life.1 - life.0)).sum();
            live.push(((area << 24) * row_bytes(register) as u64 / costs[register], whole.1, register));
        }
        while (pressure > (limit * REG) as isize || limit == 0)
            && let Some((_, end, register)) = live.pop()
        {
            if end < at {
                continue;
            }
            victims.push(register);
            for life in used(register).filter(|life| life.1 >= at) {
                *(if life.0 <= at { &mut pressure } else { &mut changes[life.0 as usize] }) -= row_bytes(register);
                changes[life.1 as usize + 1] += row_bytes(register);
            }
        }
    }
    victims
}

/// The first row of scratch memory for each victim. Those of one size whose lives are apart share theirs.
fn assign_slots(lives: &Lives, mut victims: Vec<usize>, next_row: &mut usize) -> FxHashMap<usize, usize> {
    victims.compact_sort_by_key(|&register| lives.whole(register));
    let mut taken: FxHashMap<usize, BinaryHeap<std::cmp::Reverse<(u32, usize)>>> = FxHashMap::default();
    let assign = |register: usize| {
        let ((start, end), size) = (lives.whole(register), lives.of(register).len());
        let slots = taken.entry(size).or_default();
        let freed = slots.peek().is_some_and(|oldest| oldest.0.0 < start).then(|| slots.pop()).flatten();
        let slot = freed.map_or(*next_row, |oldest| oldest.0.1);
        *next_row = (*next_row).max(slot + size);
        slots.push(std::cmp::Reverse((end, slot)));
        (register, slot)
    };
    victims.into_iter().map(assign).collect()
}

/// Rows that were filled or written at most `patience` instructions ago are used again.
fn rewrite(code: &mut Code, lives: &Lives, slots: &FxHashMap<usize, usize>, patience: usize) {
    let mut insts = Vec::with_capacity(2 * code.insts.len());
    let mut recent: Vec<(usize, Range<usize>, Operand, usize)> = Vec::new();
    for (index, original) in std::mem::take(&mut code.insts).into_iter().enumerate() {
        recent.retain(|entry| index - entry.3 <= patience && !original.op.is_branch());
        let (mut inst, mut written) = (original, None);
        for (slot, bytes) in original.accesses() {
            let (register, wanted) = (number(original.operand(slot)), rows(&bytes));
            let Some(&first_row) = slots.get(&register) else { continue };
            let holds = |entry: &&(usize, Range<usize>, Operand, usize)| {
                entry.0 == register && entry.1.start <= wanted.start && wanted.end <= entry.1.end
            };
            let copy = match recent.iter().find(holds) {
                Some((_, held, copy, _)) => copy.plus_bytes((wanted.start - held.start) * REG),
                None => {
                    let copy = code.add_register(Register { is_passing: true, ..Register::plain(wanted.len() * REG) });
                    if slot != DST || lives.of(register)[wanted.clone()].iter().any(|life| life.0 < index as u32) {
                        transfer(false, copy, first_row, &wanted, original.line, &mut insts);
                    }
                    recent.push((register, wanted.clone(), copy, index));
                    copy
                }
            };
            let offset = copy.offset + (bytes.start % REG) as u16;
            *inst.operand_mut(slot) = Operand { file: copy.file, offset, ..*original.operand(slot) };
            if slot == DST {
                recent.retain(|entry| entry.0 != register || entry.2.file == copy.file);
                written = Some((copy, first_row, wanted));
            }
        }
        insts.push(inst);
        if let Some((copy, first_row, wanted)) = written {
            transfer(true, copy, first_row, &wanted, original.line, &mut insts);
        }
    }
    code.insts = insts;
}

/// Moves the `wanted` rows of the register at `first_row` of scratch memory from or to `copy`.
fn transfer(write: bool, copy: Operand, first_row: usize, wanted: &Range<usize>, line: u32, insts: &mut Vec<Inst>) {
    let (header, mut done) = (Operand::new(File::Virtual(Code::PAYLOAD), Type::UD, 0, 1), 0);
    while done < wanted.len() {
        let count = 1 << (wanted.len() - done).min(4).ilog2();
        let (width, part) = (if count == 1 { 8 } else { 16 }, copy.plus_bytes(done * REG));
        let (unit, descriptor) =
            Message::Scratch { write, registers: count as u8, offset: (first_row + wanted.start + done) as u16 }
                .encode(0, width, 0);
        let (dst, data, back, sent) =
            if write { (Operand::NULL, part, 0, count) } else { (part, Operand::NULL, count, 0) };
        let descriptor = descriptor | message::shape(1, back, true);
        let send = Send {
            unit,
            descriptor,
            extended: (sent as u32) << 6,
            descriptor_in_a0: false,
            extended_in_a0: false,
            ends_thread: false,
        };
        insts.push(Inst {
            no_mask: true,
            detail: Detail::Send(send),
            line,
            ..Inst::new(Opcode::Send, width, dst, &[header, data])
        });
        done += count;
    }
}
