//! A model of how long instructions take, for the scheduler and the estimate of cycles.

use super::message::{Addressing, Message, SHARED_MEMORY};
use super::{Detail, Inst, Opcode, REG, REGISTERS};

/// How often a loop is taken to run.
const TRIPS: f64 = 10.0;

/// The cycles for which an instruction holds up the thread, and those until its result is ready.
pub(crate) fn cost(inst: &Inst) -> (u32, u32) {
    let passes = (usize::from(inst.width) * 4).div_ceil(REG) as u32;
    let Some(send) = inst.send() else {
        return match inst.op {
            Opcode::Sync => (2, 0),
            op if op.is_branch() => (8, 0),
            Opcode::Math if inst.is_division() => (26, 30),
            Opcode::Math => (4 * passes, 18),
            _ => (2 * passes, 10),
        };
    };
    let [response, first, second] = send.lengths().map(|length| length as u32);
    let (each_register, latency) = match inst.message() {
        Some(Message::Sample { .. }) => (4, 750),
        Some(Message::Barrier) => (90, 0),
        Some(Message::RenderTarget { .. }) => (8, 0),
        Some(Message::Urb { .. }) => (6, 0),
        Some(Message::Atomic { .. }) => (30, 400),
        Some(Message::Dwords { addressing: Addressing::Texel, .. }) => (8, 300),
        _ if send.descriptor as u8 == SHARED_MEMORY => (4, 100),
        _ => (4, 200),
    };
    (2 + each_register * (first + second), latency + 2 * response)
}

/// The cycles that each instruction adds to one thread's run, if both arms of each branch run.
pub(crate) fn estimate(insts: &[Inst]) -> Vec<f64> {
    let mut loops_opened = vec![0; insts.len()];
    for inst in insts {
        if let (Opcode::While, Detail::Branch { jip, .. }) = (inst.op, inst.detail) {
            loops_opened[jip as usize] += 1;
        }
    }
    // When each register's value is ready, and which instruction is to blame for waiting on it.
    let mut ready = [(0u64, 0); REGISTERS];
    let (mut now, mut depth, mut cycles) = (0, 0, vec![0.0; insts.len()]);
    for (index, inst) in insts.iter().enumerate() {
        depth += loops_opened[index];
        let ([reads, writes], (issue, latency), weight) = (inst.footprint(), cost(inst), TRIPS.powi(depth.min(6)));
        let needed = if inst.op.is_in_order() { reads } else { reads | writes };
        if let Some((time, producer)) =
            bits(needed).map(|register| ready[register]).max().filter(|latest| latest.0 > now)
        {
            cycles[producer] += (time - now) as f64 * weight;
            now = time;
        }
        now += u64::from(issue);
        cycles[index] += f64::from(issue) * weight;
        bits(writes).for_each(|register| ready[register] = (now + u64::from(latency), index));
        depth -= i32::from(inst.op == Opcode::While);
    }
    cycles
}

/// The numbers of the bits that are set.
pub(crate) fn bits(mask: u128) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest.trailing_zeros() as usize)
}
