//! The stretch of code in which each row of each register must be kept.

use super::{Code, number};
use crate::gen12::isa::{Detail, Opcode, REG, rows};

/// The first and the last instruction of a stretch.
pub(super) type Life = (u32, u32);

pub(super) const UNUSED: Life = (u32::MAX, 0);

pub(super) struct Loops {
    /// Each loop with the one that it lies in, and its depth.
    all: Vec<(Life, Option<usize>, u32)>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub(super) fn find(code: &Code) -> Self {
        let mut ends = vec![None; code.labels as usize];
        for (at, inst) in (0..).zip(&code.insts) {
            if let (Opcode::While, Detail::Branch { uip: label, .. }) = (inst.op, inst.detail) {
                ends[label as usize] = Some(at);
            }
        }
        let (mut loops, mut current) =
            (Self { all: Vec::new(), innermost: Vec::with_capacity(code.insts.len()) }, None);
        for (at, inst) in (0..).zip(&code.insts) {
            if let Detail::Label(label) = inst.detail
                && let Some(end) = ends[label as usize]
            {
                let depth = current.map_or(1, |outer: usize| loops.all[outer].2 + 1);
                loops.all.push(((at, end), current, depth));
                current = Some(loops.all.len() - 1);
            }
            loops.innermost.push(current);
            if let Some(((_, end), outer, _)) = current.map(|inner| loops.all[inner])
                && end == at
            {
                current = outer;
            }
        }
        loops
    }

    pub(super) fn depth(&self, index: usize) -> u32 {
        self.innermost[index].map_or(0, |inner| self.all[inner].2)
    }

    /// A life that crosses into or out of a loop lasts through all of it: lanes may need the value in any round.
    fn widen(&self, (first, last): Life) -> Life {
        let around = |at: u32| {
            std::iter::successors(self.innermost[at as usize], |&inner| self.all[inner].1)
                .map(|found| self.all[found].0)
        };
        let start = around(first).take_while(|outer| outer.1 < last).last().map_or(first, |outer| outer.0);
        (start, around(last).take_while(|outer| outer.0 > first).last().map_or(last, |outer| outer.1))
    }
}

pub(super) struct Lives {
    rows: Vec<Life>,
    /// Where each register's rows start in `rows`.
    starts: Vec<usize>,
}

impl Lives {
    pub(super) fn find(code: &Code, loops: &Loops) -> Self {
        let mut starts = vec![0];
        starts.extend(code.registers.iter().scan(0, |end, register| {
            *end += register.rows();
            Some(*end)
        }));
        let mut lives = vec![UNUSED; starts[code.registers.len()]];
        for (at, inst) in (0..).zip(&code.insts) {
            for (slot, bytes) in inst.accesses() {
                let register = number(inst.operand(slot));
                for life in &mut lives[starts[register]..][rows(&bytes)] {
                    *life = (if register == Code::PAYLOAD as usize { 0 } else { life.0.min(at) }, at);
                }
            }
        }
        for (row, life) in lives.iter_mut().enumerate().filter(|entry| *entry.1 != UNUSED) {
            *life = loops.widen(*life);
            // The payload is there before a loop that starts the code.
            if row < starts[1]
                && let Some(&((0, end), ..)) = loops.all.first()
            {
                life.1 = life.1.max(end);
            }
        }
        Self { rows: lives, starts }
    }

    pub(super) fn of(&self, register: usize) -> &[Life] {
        &self.rows[self.starts[register]..self.starts[register + 1]]
    }

    /// How the number of bytes that must be kept changes at each instruction.
    pub(super) fn changes(&self, code: &Code) -> Vec<isize> {
        let mut changes = vec![0; code.insts.len() + 1];
        for (index, register) in code.registers.iter().enumerate() {
            for life in self.of(index).iter().filter(|&&life| life != UNUSED) {
                changes[life.0 as usize] += register.bytes.min(REG) as isize;
                changes[life.1 as usize + 1] -= register.bytes.min(REG) as isize;
            }
        }
        changes
    }

    /// From the first use of any row to the last.
    pub(super) fn whole(&self, register: usize) -> Life {
        self.of(register).iter().fold(UNUSED, |whole, life| (whole.0.min(life.0), whole.1.max(life.1)))
    }
}
