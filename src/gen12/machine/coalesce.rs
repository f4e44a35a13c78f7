//! Gives a phi and its sources one cell where no lane needs them at the same time, and turns the rest into moves.
//!
//! Cells are only written by their own lanes, so here liveness follows the path that a single lane takes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::lives::Loops;
use super::{Code, Register, move_target, number};
use crate::gen12::isa::{DST, Detail, Inst, Opcode, Operand, Type};
use crate::sorting::CompactSort;

/// A register and the index of a cell in it.
type Cell = (usize, usize);

/// A cell that a phi or a source of one is. Its times are those of [`Flow`].
#[derive(Default)]
struct Candidate {
    written: Option<usize>,
    read: Vec<usize>,
    /// The ends of the stretches in which it, or what it has absorbed, is live, by their starts.
    live: BTreeMap<usize, usize>,
    absorbed_by: Option<usize>,
    /// The cell that all of them will be.
    place: Cell,
}

pub(super) fn coalesce(code: &mut Code) {
    if !code.phis.is_empty() {
        merge(code);
    }
    let mut insts = Vec::with_capacity(code.insts.len());
    for mut inst in std::mem::take(&mut code.insts) {
        (0..=DST).for_each(|slot| *inst.operand_mut(slot) = code.resolve(*inst.operand(slot)));
        if let Detail::Branch { jip: edge, .. } = inst.detail {
            let copies = std::mem::take(&mut code.edges[edge as usize]);
            sequence(code, copies, &inst, &mut insts);
        }
        insts.push(inst);
    }
    code.insts = insts;
}

fn cell_of(code: &Code, operand: Operand) -> Option<Cell> {
    let operand = code.resolve(operand);
    code.registers
        .get(number(&operand))
        .filter(|register| register.has_cells)
        .map(|_| (number(&operand), usize::from(operand.offset) / code.cell()))
}

fn is_whole_cell(source: &Operand) -> bool {
    source.ty.size() == 4 && !source.negate && !source.abs && source.region.row_stride == 1
}

fn merge(code: &mut Code) {
    let (mut ids, mut candidates) = (FxHashMap::default(), Vec::new());
    let mut id_of = |place: Cell| {
        *ids.entry(place).or_insert_with(|| {
            candidates.push(Candidate { place, ..Candidate::default() });
            candidates.len() - 1
        })
    };
    let (loops, mut pairs) = (Loops::find(code), Vec::new());
    for (index, inst) in code.insts.iter().enumerate() {
        let Detail::Branch { jip: edge, .. } = inst.detail else { continue };
        for &(phi, source) in code.edges[edge as usize].iter().filter(|copy| is_whole_cell(&copy.1)) {
            if let (Some(phi), Some(source)) = (cell_of(code, phi), cell_of(code, source)) {
                pairs.push((std::cmp::Reverse(loops.depth(index)), id_of(phi), id_of(source)));
            }
        }
    }
    let flow = Flow::of(code);
    find_accesses(code, &flow, &ids, &mut candidates);
    let mut visited = vec![usize::MAX; flow.block_count()];
    for (id, candidate) in candidates.iter_mut().enumerate() {
        candidate.live = flow.liveness(candidate.written.unwrap_or(0), &candidate.read, id, &mut visited);
    }
    pairs.compact_sort_by_key(|pair| pair.0);
    let is_anchored = |cell: Cell| code.registers[cell.0].bytes > code.cell();
    let leader = |candidates: &[Candidate], id: usize| {
        std::iter::successors(Some(id), |&id| candidates[id].absorbed_by).last().unwrap_or(id)
    };
    for (_, phi, source) in pairs {
        let mut ids = [leader(&candidates, phi), leader(&candidates, source)];
        ids.compact_sort_by_key(|&id| candidates[id].live.len());
        let Ok([small, large]) = candidates.get_disjoint_mut(ids) else { continue };
        let overlaps = |(&start, &end): (&usize, &usize)| {
            large.live.range(..end).next_back().is_some_and(|(_, &other_end)| other_end > start)
        };
        if !(is_anchored(small.place) && is_anchored(large.place) || small.live.iter().any(overlaps)) {
            large.live.extend(std::mem::take(&mut small.live));
            large.place = if is_anchored(small.place) { small.place } else { large.place };
            small.absorbed_by = Some(ids[1]);
        }
    }
    for (cell, id) in ids {
        let place = candidates[leader(&candidates, id)].place;
        if place != cell {
            code.registers[cell.0].home = Some((place.0 as u32, (place.1 * code.cell()) as u16));
        }
    }
}

fn find_accesses(code: &Code, flow: &Flow, ids: &FxHashMap<Cell, usize>, candidates: &mut [Candidate]) {
    let find = |operand| ids.get(&cell_of(code, operand)?).copied();
    for &(phi, label) in &code.phis {
        if let Some(id) = find(phi) {
            candidates[id].written = Some(2 * flow.labels[label as usize] + 1);
        }
    }
    for (index, inst) in code.insts.iter().enumerate() {
        let crosses_lanes = inst.op.is_send()
            || matches!(inst.detail, Detail::Indexed(_))
            || inst.src.iter().any(|src| src.region.width > 1);
        for (slot, bytes) in inst.accesses() {
            let offsets = (0..(bytes.start % code.cell() + bytes.len())).step_by(code.cell());
            for id in offsets.filter_map(|offset| find(inst.operand(slot).plus_bytes(offset))) {
                match &mut candidates[id] {
                    Candidate { written: written @ None, .. } if slot == DST => {
                        *written = Some(2 * index + usize::from(!crosses_lanes))
                    }
                    candidate => candidate.read.push(2 * index + usize::from(slot == DST)),
                }
            }
        }
        if let Detail::Branch { jip: edge, .. } = inst.detail {
            code.edges[edge as usize]
                .iter()
                .filter_map(|copy| find(copy.1))
                .for_each(|id| candidates[id].read.push(2 * index));
        }
    }
}

/// Emits moves that are meant to happen at once, so that none overwrites another's source.
fn sequence(code: &mut Code, copies: Vec<(Operand, Operand)>, branch: &Inst, insts: &mut Vec<Inst>) {
    let mut copies: Vec<_> =
        copies.into_iter().map(|(phi, source)| (code.resolve(phi), code.resolve(source))).collect();
    copies.retain(|&(phi, source)| !(is_whole_cell(&source) && source.viewed_as(Type::UD) == phi));
    let mut emit = |dst, source| {
        let inst = Inst::new(Opcode::Mov, branch.width, move_target(dst, source), &[source]);
        insts.push(Inst { predicate: branch.predicate, flag: branch.flag, line: branch.line, ..inst });
    };
    let cell = code.cell();
    let key = |operand: &Operand| (number(operand), usize::from(operand.offset) / cell);
    let writers: FxHashMap<Cell, usize> = copies.iter().map(|copy| key(&copy.0)).zip(0..).collect();
    // For each copy: the other one that overwrites its source, and how many it waits for in that way.
    let overwriter = |(index, copy): (usize, &(_, _))| writers.get(&key(&copy.1)).copied().filter(|&it| it != index);
    let overwriters: Vec<_> = copies.iter().enumerate().map(overwriter).collect();
    let mut waits = vec![0_usize; copies.len()];
    overwriters.iter().flatten().for_each(|&writer| waits[writer] += 1);
    let mut ready: Vec<_> = (0..copies.len()).filter(|&index| waits[index] == 0).collect();
    while !ready.is_empty() {
        ready.compact_sort();
        for index in std::mem::take(&mut ready) {
            emit(copies[index].0, copies[index].1);
            if let Some(writer) = overwriters[index] {
                waits[writer] -= 1;
                ready.extend((waits[writer] == 0).then_some(writer));
            }
        }
    }
    // What is left are cycles. Each is broken by setting a cell aside.
    for first in 0..copies.len() {
        if waits[first] == 0 {
            continue;
        }
        let (blocked, aside) = (copies[first].0, code.add_register(Register::lanes(cell)));
        emit(aside, blocked.viewed_as(Type::D));
        let mut next = Some(first);
        while let Some(index) = next {
            let (phi, source) = copies[index];
            (waits[index], next) = (0, overwriters[index].filter(|&writer| writer != first));
            let saved = || Operand { file: aside.file, offset: source.offset - blocked.offset, ..source };
            emit(phi, if next.is_some() { source } else { saved() });
        }
    }
}
