//! Tidies jumps, and gives them the targets that the hardware needs.
//!
//! A lane that branches waits at its label. The thread goes on with the other lanes, and when none is left, skips to
//! the nearest place where some may be waiting.

use std::collections::BTreeSet;

use super::Code;
use crate::gen12::isa::{Detail, Inst, Opcode, Predicate};
use crate::sorting::CompactSort;

fn label_of(inst: &Inst) -> Option<usize> {
    match inst.detail {
        Detail::Branch { uip: label, .. } | Detail::Label(label) => Some(label as usize),
        _ => None,
    }
}

fn is_label(inst: &Inst) -> bool {
    matches!(inst.detail, Detail::Label(_))
}

fn always_jumps(inst: &Inst) -> bool {
    matches!(inst.detail, Detail::Branch { .. }) && inst.predicate.is_none()
}

/// Drops unreachable code, unused labels and jumps to the next instruction, and turns a jump over a jump round.
pub(super) fn simplify(code: &mut Code) {
    let mut uses = vec![0u32; code.labels as usize];
    code.insts.iter().filter(|inst| !is_label(inst)).filter_map(label_of).for_each(|label| uses[label] += 1);
    for _ in 0..3 {
        let mut kept: Vec<Inst> = Vec::with_capacity(code.insts.len());
        // The end of the thread stays even if no lane gets there.
        let tail = code.insts.iter().rposition(|inst| inst.op.is_branch()).unwrap_or(0);
        for (index, inst) in code.insts.iter().enumerate() {
            let Detail::Label(label) = inst.detail else {
                match (kept.last().is_some_and(always_jumps) && index <= tail, label_of(inst)) {
                    (true, Some(label)) => uses[label] -= 1,
                    (true, None) => {}
                    (false, _) => kept.push(*inst),
                }
                continue;
            };
            let label = label as usize;
            let leads_here = |inst: &Inst| inst.op == Opcode::Goto && label_of(inst) == Some(label);
            loop {
                let end = kept.len() - kept.iter().rev().take_while(|inst| is_label(inst)).count();
                match kept[..end] {
                    [.., ref last] if leads_here(last) => _ = kept.remove(end - 1),
                    [.., over @ Inst { predicate: Some(predicate), flag, .. }, ref mut jump]
                        if leads_here(&over) && always_jumps(jump) =>
                    {
                        (jump.predicate, jump.flag) =
                            (Some(Predicate { invert: !predicate.invert, ..predicate }), flag);
                        kept.remove(end - 2);
                    }
                    _ => break,
                }
                uses[label] -= 1;
            }
            if uses[label] > 0 {
                kept.push(*inst);
            }
        }
        code.insts = kept;
    }
}

/// Replaces labels by instruction indices. One `join` serves the labels that stand together; a loop's head needs none.
pub(super) fn resolve(labelled: Vec<Inst>) -> Vec<Inst> {
    let count = labelled.iter().filter_map(label_of).max().map_or(0, |last| last + 1);
    let (mut is_joined, mut places) = (vec![false; count], vec![0; count]);
    labelled
        .iter()
        .filter(|inst| inst.op == Opcode::Goto)
        .filter_map(label_of)
        .for_each(|label| is_joined[label] = true);
    let mut insts: Vec<Inst> = Vec::with_capacity(labelled.len());
    let mut follows_head = false;
    for inst in labelled {
        let Detail::Label(label) = inst.detail else {
            insts.push(inst);
            follows_head = false;
            continue;
        };
        let label = label as usize;
        if is_joined[label] && (follows_head || !insts.last().is_some_and(is_label)) {
            insts.push(inst);
        }
        places[label] = insts.len() as u32 - u32::from(is_joined[label]);
        follows_head = !is_joined[label];
    }
    for (at, inst) in (0..).zip(&mut insts) {
        if let Some(label) = label_of(inst) {
            let place = if is_label(inst) { at } else { places[label] };
            inst.detail = Detail::Branch { jip: place, uip: place };
        }
    }
    form_conditionals(&mut insts);
    set_skips(&mut insts);
    insts
}

fn target(inst: &Inst) -> usize {
    label_of(inst).unwrap_or(0)
}

/// Turns `goto`, `goto`, `join`, `join` into `if`, `else`, `endif`, where no other jump leaves or shares the arms.
fn form_conditionals(insts: &mut Vec<Inst>) {
    let gotos: Vec<usize> = (0..insts.len()).filter(|&at| insts[at].op == Opcode::Goto).collect();
    let mut arrivals = vec![0; insts.len()];
    gotos.iter().for_each(|&at| arrivals[target(&insts[at])] += 1);
    let mut is_dropped = vec![false; insts.len()];
    // Where the lanes of earlier jumps are waiting.
    let mut waiting = BTreeSet::new();
    for (position, &at) in gotos.iter().enumerate() {
        let next_arrival = waiting.range(at..).next().copied();
        waiting.insert(target(&insts[at]));
        let (middle, Some(predicate)) = (target(&insts[at]), insts[at].predicate) else { continue };
        let (second, end) = (middle - 1, target(&insts[middle - 1]));
        if insts[second].op != Opcode::Goto
            || !always_jumps(&insts[second])
            || arrivals[middle] != 1
            || arrivals[end] != 1
        {
            continue;
        }
        let stays =
            |&inner: &usize| inner == second || target(&insts[inner]) < if inner < second { second } else { end };
        if next_arrival.is_none_or(|arrival| arrival > end)
            && gotos[position + 1..].iter().take_while(|&&inner| inner < end).all(stays)
        {
            let (inverse, join) = (Predicate { invert: !predicate.invert, ..predicate }, end as u32);
            insts[at] = Inst {
                op: Opcode::If,
                predicate: Some(inverse),
                detail: Detail::Branch { jip: middle as u32, uip: join },
                ..insts[at]
            };
            (insts[second].op, insts[end].op, is_dropped[middle]) = (Opcode::Else, Opcode::EndIf, true);
        }
    }
    let groups = insts.iter().zip(is_dropped).map(|(inst, is_dropped)| (!is_dropped).then_some(*inst));
    *insts = renumbered(groups);
}

/// Strings together what each instruction has become. A jump to it leads to the first of those.
pub(super) fn renumbered(groups: impl Iterator<Item = impl IntoIterator<Item = Inst>>) -> Vec<Inst> {
    let (mut insts, mut starts) = (Vec::with_capacity(groups.size_hint().0), Vec::new());
    for group in groups {
        starts.push(insts.len() as u32);
        insts.extend(group);
    }
    for inst in &mut insts {
        if let Detail::Branch { jip, uip } = &mut inst.detail {
            (*jip, *uip) = (starts[*jip as usize], starts[*uip as usize]);
        }
    }
    insts
}

fn set_skips(insts: &mut [Inst]) {
    let mut loop_ends: Vec<(usize, u32)> =
        (0..).zip(&*insts).filter(|(_, inst)| inst.op == Opcode::While).map(|(at, inst)| (target(inst), at)).collect();
    loop_ends.compact_sort_by_key(|&(head, _)| std::cmp::Reverse(head));
    let mut stops = BTreeSet::new();
    for (at, inst) in (0..).zip(insts) {
        while let Some((_, end)) = loop_ends.pop_if(|entry| entry.0 <= at as usize) {
            stops.insert(end);
        }
        stops.remove(&at);
        let Detail::Branch { jip, uip } = &mut inst.detail else { continue };
        match inst.op {
            Opcode::If => stops.extend([*jip - 1, *uip]),
            Opcode::Goto | Opcode::Join | Opcode::EndIf => {
                stops.extend((inst.op == Opcode::Goto).then_some(*uip));
                *jip = stops.first().copied().unwrap_or(at + 1);
            }
            _ => {}
        }
    }
}
