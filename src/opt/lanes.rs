//! Which components of its operands an instruction needs, given those of its result that are needed.

use crate::ir::{Function, Glsl, InstId, Module, NotesId, Op, Operand, Type, Value};

/// A bit for each component of a vector.
pub(super) type Lanes = u8;

/// All of any value.
pub(super) const ALL: Lanes = Lanes::MAX;

pub(super) fn is_whole(module: &Module, ty: Type, lanes: Lanes) -> bool {
    lanes.trailing_ones() >= module.lanes(ty)
}

fn is_componentwise(function: &Function, id: InstId) -> bool {
    use Glsl::*;
    let op = function.insts[id].op;
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    match function.as_glsl(id) {
        Some((glsl, _)) => {
            (Round as u32..=InverseSqrt as u32).contains(&(glsl as u32))
                || (FMin as u32..=Fma as u32).contains(&(glsl as u32))
                || matches!(glsl, FindILsb | FindSMsb | FindUMsb | NMin | NMax | NClamp)
        }
        None => {
            op == Op::CopyObject
                || within(Op::ConvertFToU, Op::VectorTimesScalar)
                || within(Op::IsNan, Op::FwidthCoarse)
        }
    }
}

pub(super) fn for_each_need(
    module: &Module,
    function: &Function,
    id: InstId,
    needed: Lanes,
    mut need: impl FnMut(Value, Lanes),
) {
    use Operand::{Literal as L, Value as V};
    let inst = &function.insts[id];
    let count_of = |value| module.lanes(module.type_in(function, value));
    let count = module.lanes(inst.ty);
    match (inst.op, function.operands_of(id)) {
        (Op::CompositeExtract, &[V(vector), L(index @ 0..4)]) if count_of(vector) > 1 => need(vector, 1 << index),
        _ if count == 1 => function.values_of(id).for_each(|value| need(value, ALL)),
        (Op::CompositeInsert, &[V(part), V(rest), L(index @ 0..4)]) => {
            need(part, if needed >> index & 1 != 0 { ALL } else { 0 });
            need(rest, needed & !(1 << index) & ((1 << count) - 1));
        }
        (Op::VectorShuffle, &[V(first), V(second), ref picks @ ..]) => {
            let picks = (0..).zip(picks).filter(|(lane, _)| needed >> lane & 1 != 0);
            let picked = picks.filter_map(|(_, pick)| 1_u8.checked_shl(pick.literal()?)).fold(0, |all, bit| all | bit);
            need(first, picked & ((1 << count_of(first)) - 1));
            need(second, picked >> count_of(first));
        }
        (Op::CompositeConstruct, _) => {
            let mut rest = needed;
            for part in function.values_of(id) {
                let own = rest & ((1 << count_of(part)) - 1);
                need(part, if own != 0 && count_of(part) == 1 { ALL } else { own });
                rest >>= count_of(part);
            }
        }
        _ => {
            let lanes = if needed != ALL && is_componentwise(function, id) { needed } else { ALL };
            function.values_of(id).for_each(|value| need(value, if count_of(value) == count { lanes } else { ALL }));
        }
    }
}

/// Frees an instruction of which only some lanes are needed from the operands that have gone.
#[inline]
pub(super) fn trim(module: &mut Module, function: &mut Function, id: InstId, needed: &[Lanes]) {
    use Operand::{Literal as L, Value as V};
    let (inst, lanes) = (function.insts[id], needed[id.index()]);
    if !matches!(inst.op, Op::CompositeInsert | Op::VectorShuffle | Op::CompositeConstruct)
        || module.lanes(inst.ty) == 1
    {
        return;
    }
    let start = inst.first_operand as usize;
    for index in start..start + inst.operand_count as usize {
        if let V(Value::Inst(operand)) = function.operands[index]
            && needed[operand.index()] == 0
        {
            function.operands[index] = V(module.undef(function.insts[operand].ty));
        }
    }
    let same = match (inst.op, function.operands_of(id)) {
        (Op::CompositeInsert, &[_, V(rest), L(index)]) if lanes >> index & 1 == 0 => rest,
        (Op::VectorShuffle, &[V(first), _, ref picks @ ..])
            if module.type_in(function, first) == inst.ty
                && (0..).zip(picks).all(|(lane, &pick)| lanes >> lane & 1 == 0 || pick == L(lane)) =>
        {
            first
        }
        _ => return,
    };
    if inst.notes == NotesId::NONE {
        function.rewrite(id, Op::CopyObject, &[same.into()]);
    }
}
