//! Reorders straight-line code to start slow instructions early. Registers are allocated, so pressure cannot rise.

use crate::gen12::isa::timing::{bits, cost};
use crate::gen12::isa::{Arf, File, Inst, Opcode, Operand};

/// Instructions that are looked at together, one for each bit of a mask.
const WINDOW: usize = 64;

// What instructions share besides the general registers. The flags take the bits below.
const ACCUMULATOR: u8 = 1 << 4;
const MEMORY: u8 = 1 << 5;

struct Node {
    registers: [u128; 2],
    /// What it reads and what it writes of the rest.
    others: [u8; 2],
    issue: u32,
    latency: u32,
}

pub(super) fn schedule(insts: &mut [Inst]) {
    let stays = |inst: &Inst| {
        inst.op.is_branch() || inst.op == Opcode::Sync || inst.ends_thread() || inst.dst.file == File::Arf(Arf::Control)
    };
    for window in insts.split_mut(stays).flat_map(|block| block.chunks_mut(WINDOW)) {
        if window.iter().any(|inst| inst.op.takes_token()) {
            reorder(window);
        }
    }
}

fn node(inst: &Inst) -> Node {
    let special = |operand: &Operand| match operand.file {
        File::Arf(Arf::Flag0) => 3,
        File::Arf(Arf::Flag1) => 12,
        File::Arf(Arf::Accumulator) => ACCUMULATOR,
        _ => 0,
    };
    let only_if = |holds: bool, bits: u8| if holds { bits } else { 0 };
    // The wait for a fence is a move to nowhere.
    let orders_memory = inst.message().is_some_and(|message| message.has_effect())
        || inst.op == Opcode::Mov && inst.dst.file == File::Null;
    let reads =
        only_if(inst.predicate.is_some(), 1 << inst.flag) | only_if(inst.op.is_send(), MEMORY) | special(&inst.src[0]);
    let writes = only_if(inst.writes_flag(), 1 << inst.flag)
        | only_if(inst.writes_accumulator, ACCUMULATOR)
        | only_if(orders_memory, MEMORY);
    let (issue, latency) = cost(inst);
    Node { registers: inst.footprint(), others: [reads, writes | special(&inst.dst)], issue, latency }
}

fn reorder(window: &mut [Inst]) {
    let nodes: Vec<Node> = window.iter().map(node).collect();
    // For each instruction: those that must precede it, and those that use its result.
    let (mut before, mut users, mut urgency) = ([0u64; WINDOW], [0u64; WINDOW], [0; WINDOW]);
    for (first, early) in nodes.iter().enumerate().rev() {
        for (second, late) in nodes.iter().enumerate().skip(first + 1) {
            let uses = early.registers[1] & late.registers[0] != 0;
            let registers_clash = (early.registers[0] | early.registers[1]) & late.registers[1] != 0;
            if uses
                || registers_clash
                || (early.others[0] | early.others[1]) & late.others[1] | early.others[1] & late.others[0] != 0
            {
                before[second] |= 1 << first;
                users[first] |= u64::from(uses) << second;
                urgency[first] = urgency[first].max(urgency[second] + if uses { early.latency } else { 0 });
            }
        }
        // A result that is used after the window is still worth starting early.
        urgency[first] = urgency[first].max(early.latency) + early.issue;
    }
    let (mut left, mut ready_at, mut now) = (u64::MAX >> (64 - window.len()), [0u32; WINDOW], 0);
    let original = window.to_vec();
    for place in window {
        let candidates = bits(left.into()).filter(|&index| before[index] & left == 0);
        let Some(next) = candidates.min_by_key(|&index| (ready_at[index].max(now), std::cmp::Reverse(urgency[index])))
        else {
            break;
        };
        now = now.max(ready_at[next]) + nodes[next].issue;
        bits(users[next].into()).for_each(|user| ready_at[user] = ready_at[user].max(now + nodes[next].latency));
        left &= !(1 << next);
        *place = original[next];
    }
}
