//! Adds the waits that the hardware leaves to the compiler.
//!
//! Hazards are tracked for whole general registers, along every path that the thread can take. Flags and the
//! accumulator need no waits, and those for `a0` and `cr0` are there already.

use smallvec::SmallVec;

use super::branches::renumbered;
use crate::gen12::isa::timing::bits;
use crate::gen12::isa::{Detail, Inst, Operand, PIPELINE_DEPTH, Sync, TOKENS, Token, Type};

/// The registers that are being read, and those that are being written.
type Footprint = [u128; 2];

/// What may still be under way.
#[derive(Clone, Default, PartialEq)]
struct Pending {
    /// The latest in-order instruction comes first.
    in_order: [Footprint; PIPELINE_DEPTH as usize],
    tokens: [Footprint; TOKENS],
}

#[derive(Clone, Copy, Default)]
struct Waits {
    distance: u8,
    /// Tokens to wait for until they have read their sources, and until they have written their results.
    read: u16,
    written: u16,
    /// It is chosen in the first pass, and kept.
    takes: Option<u8>,
}

pub(super) fn add_waits(insts: Vec<Inst>) -> Vec<Inst> {
    let footprints: Vec<Footprint> = insts.iter().map(Inst::footprint).collect();
    let mut waits: Vec<Waits> =
        insts.iter().map(|inst| Waits { distance: inst.distance, ..Waits::default() }).collect();
    let mut arriving: Vec<Option<Box<Pending>>> = vec![None; insts.len()];
    let (mut last_taken, mut is_settled) = ([0; TOKENS], false);
    // What a loop's end hands to its head only grows, so this ends.
    while !std::mem::replace(&mut is_settled, true) {
        let mut pending = Pending::default();
        for (index, inst) in insts.iter().enumerate() {
            if let Some(other) = &arriving[index] {
                pending.merge(other);
            }
            let own = &mut waits[index];
            *own = Waits { takes: own.takes, ..pending.hazards(inst, footprints[index]) };
            if inst.op.takes_token() && !inst.ends_thread() {
                // Taking a token waits for its last holder, which saves a `sync`.
                let oldest = (0..TOKENS).min_by_key(|&token| (pending.tokens[token][1] != 0, last_taken[token]));
                let token = *own.takes.get_or_insert(bits(own.written.into()).next().or(oldest).unwrap_or(0) as u8);
                last_taken[usize::from(token)] = index + 1;
            }
            pending.issue(inst, footprints[index], own);
            if let Detail::Branch { jip, .. } = inst.detail {
                let has_grown = arriving[jip as usize].get_or_insert_default().merge(&pending);
                is_settled &= !has_grown || jip as usize > index;
            }
        }
    }
    renumbered(insts.into_iter().zip(waits).map(|(inst, waits)| with_waits(inst, waits)))
}

impl Pending {
    fn merge(&mut self, other: &Self) -> bool {
        let own = self.in_order.iter_mut().chain(&mut self.tokens).flatten();
        own.zip(other.in_order.iter().chain(&other.tokens).flatten()).fold(false, |has_grown, (own, other)| {
            let before = std::mem::replace(own, *own | other);
            has_grown || before != *own
        })
    }

    fn hazards(&self, inst: &Inst, [reads, writes]: Footprint) -> Waits {
        // In-order instructions cannot overtake each other's writes.
        let overtaking = if inst.op.takes_token() { writes } else { 0 };
        let nearest =
            self.in_order.iter().position(|earlier| earlier[1] & (reads | overtaking) | earlier[0] & overtaking != 0);
        let distance = if inst.distance > 0 { inst.distance } else { nearest.map_or(0, |age| (age as u8 + 1).min(7)) };
        let mut waits = Waits { distance, ..Waits::default() };
        for (token, held) in self.tokens.iter().enumerate() {
            if held[1] & (reads | writes) != 0 {
                waits.written |= 1 << token;
            } else if held[0] & writes != 0 {
                waits.read |= 1 << token;
            }
        }
        waits
    }

    fn issue(&mut self, inst: &Inst, footprint: Footprint, waits: &Waits) {
        bits(waits.read.into()).for_each(|token| self.tokens[token][0] = 0);
        bits(waits.written.into()).for_each(|token| self.tokens[token] = [0; 2]);
        if waits.distance > 0 {
            self.in_order[usize::from(waits.distance) - 1..].fill([0; 2]);
        }
        if let Some(token) = waits.takes {
            self.tokens[usize::from(token)] = footprint;
        } else if inst.op.is_in_order() {
            self.in_order.rotate_right(1);
            self.in_order[0] = footprint;
        }
    }
}

/// An instruction holds one token at most; `sync`s before it wait for the others.
fn with_waits(mut inst: Inst, Waits { distance, mut read, mut written, takes }: Waits) -> SmallVec<[Inst; 1]> {
    let take_one = |mask: &mut u16| {
        let token = mask.trailing_zeros() as u8;
        *mask &= !(1 << token);
        token
    };
    inst.distance = distance;
    if let Some(token) = takes {
        inst.token = Token::Take(token);
        (read, written) = (read & !(1 << token), written & !(1 << token));
    } else if inst.op.takes_token() {
        // The last message cannot say that it waits for a token.
    } else if written != 0 && (written.is_power_of_two() || read == 0) {
        inst.token = Token::Written(take_one(&mut written));
    } else if read != 0 && distance == 0 {
        inst.token = Token::Read(take_one(&mut read));
    }
    let mut group = SmallVec::new();
    for (mut mask, all, one) in
        [(read, Sync::AllRead, Token::Read as fn(u8) -> Token), (written, Sync::AllWritten, Token::Written)]
    {
        let sync = match mask.count_ones() {
            0 => continue,
            1 => Inst { token: one(take_one(&mut mask)), ..Inst::sync(Sync::Nop) },
            _ => Inst {
                src: [Operand::immediate(Type::UD, mask.into()), Operand::NULL, Operand::NULL],
                ..Inst::sync(all)
            },
        };
        group.push(Inst { line: inst.line, live: inst.live, ..sync });
    }
    group.push(inst);
    group
}
