//! Gives a phi and its sources one cell where no lane needs them at the same time, and turns the rest into moves.
//!
//! Cells are only written by their own lanes, so here liveness follows the path that a single lane takes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lives::Loops;
use super::{Code, Register, move_target, number};
use crate::gen12::isa::{DST, Detail, Inst, Opcode, Operand, Type};

/// A register and the index of a cell in it.
type Cell = (usize, usize);

/// A cell that a phi or a source of one is. Instruction `i` reads at time `2 * i` and writes at `2 * i + 1`.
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
    let mut visited = vec![usize::MAX; flow.starts.len()];
    for (id, candidate) in candidates.iter_mut().enumerate() {
        candidate.live = flow.liveness(candidate, id, &mut visited);
    }
    pairs.sort_by_key(|pair| pair.0);
    let is_anchored = |cell: Cell| code.registers[cell.0].bytes > code.cell();
    let leader = |candidates: &[Candidate], id: usize| {
        std::iter::successors(Some(id), |&id| candidates[id].absorbed_by).last().unwrap_or(id)
    };
    for (_, phi, source) in pairs {
        let mut ids = [leader(&candidates, phi), leader(&candidates, source)];
        ids.sort_by_key(|&id| candidates[id].live.len());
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

/// The basic blocks of a single lane.
struct Flow {
    /// The time at which each starts, and then that of the end.
    starts: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
    /// The index of each label's instruction.
    labels: Vec<usize>,
}

impl Flow {
    fn of(code: &Code) -> Self {
        let mut flow = Self { starts: vec![0], predecessors: Vec::new(), labels: vec![0; code.labels as usize] };
        for (index, inst) in code.insts.iter().enumerate() {
            match inst.detail {
                Detail::Label(label) => {
                    flow.labels[label as usize] = index;
                    flow.starts.push(2 * index);
                }
                Detail::Branch { .. } => flow.starts.push(2 * index + 2),
                _ => {}
            }
        }
        flow.starts.push(2 * code.insts.len());
        flow.starts.dedup();
        flow.predecessors.resize(flow.starts.len(), Vec::new());
        for block in 0..flow.starts.len() - 1 {
            let last = &code.insts[flow.starts[block + 1] / 2 - 1];
            if let Detail::Branch { uip: label, .. } = last.detail {
                let target = flow.block_at(2 * flow.labels[label as usize]);
                flow.predecessors[target].push(block);
            }
            if !matches!(last.detail, Detail::Branch { .. }) || last.predicate.is_some() {
                flow.predecessors[block + 1].push(block);
            }
        }
        flow
    }

    fn block_at(&self, time: usize) -> usize {
        self.starts.partition_point(|&start| start <= time) - 1
    }

    /// Walks back from each read to the write. `visited` notes the blocks whose ends are live, by `id`.
    fn liveness(&self, candidate: &Candidate, id: usize, visited: &mut [usize]) -> BTreeMap<usize, usize> {
        let written = candidate.written.unwrap_or(0);
        let mut stretches = vec![(written, written + 1)];
        let mut work: Vec<_> = candidate.read.iter().map(|&time| (self.block_at(time), time + 1)).collect();
        while let Some((block, end)) = work.pop() {
            if (self.starts[block]..end).contains(&written) {
                stretches.push((written, end));
                continue;
            }
            stretches.push((self.starts[block], end));
            let unvisited =
                self.predecessors[block].iter().filter(|&&before| std::mem::replace(&mut visited[before], id) != id);
            work.extend(unvisited.map(|&before| (before, self.starts[before + 1])));
        }
        stretches.sort_unstable();
        stretches.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        stretches.into_iter().collect()
    }
}

/// Emits moves that are meant to happen at once, so that none overwrites another's source.
fn sequence(code: &mut Code, copies: Vec<(Operand, Operand)>, branch: &Inst, insts: &mut Vec<Inst>) {
    let mut pending: Vec<_> =
        copies.into_iter().map(|(phi, source)| (code.resolve(phi), code.resolve(source))).collect();
    pending.retain(|&(phi, source)| !(is_whole_cell(&source) && source.viewed_as(Type::UD) == phi));
    let mut emit = |dst, source| {
        let inst = Inst::new(Opcode::Mov, branch.width, move_target(dst, source), &[source]);
        insts.push(Inst { predicate: branch.predicate, flag: branch.flag, line: branch.line, ..inst });
    };
    let key = |operand: &Operand, cell: usize| (number(operand), usize::from(operand.offset) / cell);
    let cell = code.cell();
    while !pending.is_empty() {
        let sources: FxHashSet<_> = pending
            .iter()
            .filter(|copy| key(&copy.0, cell) != key(&copy.1, cell))
            .map(|copy| key(&copy.1, cell))
            .collect();
        let before = pending.len();
        pending
            .extract_if(.., |copy| !sources.contains(&key(&copy.0, cell)))
            .for_each(|(phi, source)| emit(phi, source));
        if pending.len() == before {
            // What is left are cycles. One is broken by setting a cell aside.
            let (blocked, aside) = (pending[0].0, code.add_register(Register::lanes(cell)));
            emit(aside, blocked.viewed_as(Type::D));
            for (_, source) in pending.iter_mut().filter(|copy| key(&copy.1, cell) == key(&blocked, cell)) {
                *source = Operand { file: aside.file, offset: source.offset - blocked.offset, ..*source };
            }
        }
    }
}
