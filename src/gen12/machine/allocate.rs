//! Packs the lives of registers' rows into the register file.

use smallvec::SmallVec;

use super::lives::{Life, Lives, UNUSED};
use super::{Code, number};
use crate::gen12::isa::{FIRST_EOT_REGISTER, REG, REGISTERS};
use crate::sorting::CompactSort;

/// A register that scalars share.
struct Pool {
    register: usize,
    /// The first instruction at which each dword is free again.
    free_from: [u32; REG / 4],
    end: u32,
}

struct File {
    /// The lives that each register is promised to.
    promised: Vec<SmallVec<[Life; 2]>>,
    pools: Vec<Pool>,
    /// Where the search for room starts, if it goes round. That leaves the scheduler free and saves waits.
    cursor: Option<usize>,
}

/// The registers that the last message sends, which must lie high.
pub(super) fn last_payloads(code: &Code) -> impl Iterator<Item = usize> {
    code.insts.last().into_iter().flat_map(|last| last.accesses().map(|(slot, _)| number(last.operand(slot))))
}

/// The byte offset from `r0` of each register, if all fit.
pub(super) fn allocate(code: &Code, lives: &Lives, goes_round: bool) -> Option<Vec<usize>> {
    let mut file =
        File { promised: vec![SmallVec::new(); REGISTERS], pools: Vec::new(), cursor: goes_round.then_some(0) };
    let mut places = vec![usize::MAX; code.registers.len()];
    let payload = lives.of(Code::PAYLOAD as usize);
    places[Code::PAYLOAD as usize] = (payload.len() <= FIRST_EOT_REGISTER).then(|| file.promise(0, payload))?;
    let mut top = REGISTERS;
    for register in last_payloads(code) {
        top -= lives.of(register).len();
        places[register] = file.promise(top, lives.of(register));
    }
    let mut waiting: Vec<(Life, usize)> = (0..places.len())
        .filter(|&register| places[register] == usize::MAX)
        .map(|register| (lives.whole(register), register))
        .collect();
    waiting.retain(|entry| entry.0 != UNUSED);
    waiting.compact_sort_by_key(|entry| entry.0.0);
    for (life, register) in waiting {
        places[register] = match code.registers[register].bytes {
            bytes @ ..REG => file.place_scalar(life, bytes / 4),
            _ => file.place_rows(lives.of(register), life.0),
        }?;
    }
    Some(places)
}

impl File {
    fn is_free(&self, register: usize, life: Life) -> bool {
        self.promised[register].iter().all(|other| other.1 < life.0 || life.1 < other.0)
    }

    fn promise(&mut self, first: usize, rows: &[Life]) -> usize {
        for (promised, &life) in self.promised[first..].iter_mut().zip(rows).filter(|entry| *entry.1 != UNUSED) {
            promised.push(life);
        }
        first * REG
    }

    /// No life that is still to be placed starts before `now`.
    fn place_rows(&mut self, rows: &[Life], now: u32) -> Option<usize> {
        let (count, step) = (REGISTERS + 1 - rows.len(), rows.len().min(2));
        let start = self.cursor.map_or(0, |cursor| cursor.next_multiple_of(step).min(count.next_multiple_of(step)));
        let fits = |&first: &usize| rows.iter().enumerate().all(|(row, &life)| self.is_free(first + row, life));
        let first = match self.cursor {
            // Single rows stay out of the way of longer runs.
            None if rows.len() == 1 => (0..count).rev().find(fits),
            _ => (start..count)
                .step_by(step)
                .chain((0..start.min(count)).step_by(step))
                .chain((1..count).step_by(2))
                .find(fits),
        }?;
        self.promised[first..first + rows.len()].iter_mut().for_each(|promised| promised.retain(|life| life.1 >= now));
        self.cursor = self.cursor.map(|_| first + rows.len());
        Some(self.promise(first, rows))
    }

    fn place_scalar(&mut self, life: Life, dwords: usize) -> Option<usize> {
        self.pools.retain(|pool| pool.end >= life.0);
        let room = |pool: &Pool| {
            let slot = pool.free_from.chunks(dwords).position(|slots| slots.iter().all(|&from| from <= life.0))?;
            (life.1 <= pool.end || self.is_free(pool.register, (pool.end + 1, life.1))).then_some(slot * dwords)
        };
        // The pool that has to live least longer.
        let found = self.pools.iter().enumerate().filter_map(|(index, pool)| Some((index, room(pool)?)));
        let (index, slot) = match found.min_by_key(|&(index, _)| life.1.saturating_sub(self.pools[index].end)) {
            Some(found) => found,
            None => {
                let register = self.place_rows(&[life], life.0)? / REG;
                self.pools.push(Pool { register, free_from: [0; REG / 4], end: life.1 });
                (self.pools.len() - 1, 0)
            }
        };
        let pool = &mut self.pools[index];
        pool.free_from[slot..slot + dwords].fill(life.1 + 1);
        if let Some(promise) = self.promised[pool.register].iter_mut().find(|promise| promise.1 == pool.end) {
            pool.end = pool.end.max(life.1);
            promise.1 = pool.end;
        }
        Some(pool.register * REG + 4 * slot)
    }
}
