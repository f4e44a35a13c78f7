//! What one instruction does, given operands that may be virtual.

use super::control::{Flow, branch_on, switch_on};
use super::loops::Motive;
use super::places::Places;
use super::resources::{self, handle_pointer};
use super::values::Emitter;
use super::{Operands, Path, Values, few, values_in};
use crate::ir::{Flags, Inst, NotesId, Op, Operand, Qualities, Type, TypeKind, Value};

#[inline]
fn literals(operands: &[Operand]) -> Path {
    few(operands.iter().filter_map(|operand| operand.literal()))
}

pub(super) fn apply(places: &mut Places, inst: &Inst, operands: &mut [Operand]) -> Value {
    use Operand::Value as V;
    if places.flow.code.has_choices()
        && let Some(result) = apply_to_choice(places, inst, operands)
    {
        return result;
    }
    let code = &mut places.flow.code;
    let is_plain = inst.notes == NotesId::NONE || code.module.is_resource(inst.ty);
    match (inst.op, &*operands) {
        (Op::Load, &[V(pointer), ref access @ ..]) => {
            let value = places.load(pointer, access, inst.notes);
            return places.flow.code.convert(value, inst.ty);
        }
        (Op::Store, &[V(pointer), V(value), ref access @ ..]) => {
            places.store(pointer, value, access);
            return value;
        }
        (Inst::QUALIFY, &[V(resource), ref qualities @ ..]) => {
            return resources::qualify(code, resource, Qualities::from_operands(qualities));
        }
        _ if !is_plain => {}
        (Op::AccessChain, &[V(base), ref indices @ ..]) => return code.access(base, &values_in(indices)),
        (Op::CopyObject, &[V(value)]) if inst.flags.contains(Flags::NON_UNIFORM) => return non_uniform(code, value),
        (Op::CopyObject, &[V(value)]) => return value,
        (Op::CopyLogical, &[V(value)]) => return code.convert(value, inst.ty),
        (Op::CompositeExtract, &[V(whole), Operand::Literal(index)]) => return code.extract(whole, index),
        (Op::CompositeExtract, &[V(whole), ref path @ ..]) => return code.extract_at(whole, &literals(path)),
        (Op::CompositeInsert, &[V(part), V(whole), ref path @ ..]) => return code.insert(whole, &literals(path), part),
        (Op::CompositeConstruct, parts) if code.is_aggregate(inst.ty) => return code.aggregate(inst.ty, parts),
        (Op::Select, &[V(condition), V(yes), V(no)]) => return select(places.flow, condition, yes, no),
        (Op::SampledImage, &[V(image), V(sampler)]) => return resources::combine(code, image, sampler),
        (Op::Image, &[V(combined)]) => return resources::image_of(code, combined),
        (Op::ImageTexelPointer, &[V(image), ..]) => operands[0] = texel_home(code, image),
        (_, &[V(pointer), ..]) if inst.is_atomic_update() => {
            operands[0] = resources::atomic_target(code, pointer, inst.ty).into();
        }
        (Op::Undef, _) => return code.module.undef(inst.ty),
        _ => {}
    }
    for operand in operands.iter_mut() {
        if let V(value) = operand {
            *value = places.realize(*value);
        }
    }
    let code = &mut places.flow.code;
    if inst.op == Inst::VERBATIM
        && let Some(constant) = code.module.spelled_constant(inst, operands)
    {
        return constant;
    }
    if !resources::settle_image_offset(code, inst.op, operands) {
        let is_optional = resources::takes_variable_offset(inst.op);
        places.lessons.try_unrolling(if is_optional { Motive::Promotion } else { Motive::Legality });
    }
    code.emit(inst, operands)
}

/// The first operand of a pointer to one of the texels of `image`.
fn texel_home(code: &mut Emitter, image: Value) -> Operand {
    let image = resources::atomic_view(code, image);
    handle_pointer(code, image).into()
}

/// `NonUniformResourceIndex`. The mark of a resource is that of its indices.
pub(super) fn non_uniform(code: &mut Emitter, value: Value) -> Value {
    let ty = code.type_of(value);
    if code.module.is_resource(ty) {
        resources::map_indices(code, value, &mut non_uniform)
    } else if matches!(value, Value::Const(_)) || code.module.scalar_kind(ty).is_none() {
        value
    } else {
        code.emit(&Inst { flags: Flags::NON_UNIFORM, ..code.inst(Op::CopyObject, ty) }, &[value.into()])
    }
}

fn select(flow: &mut Flow, mut condition: Value, yes: Value, no: Value) -> Value {
    if let Some(known) = flow.truth_of(condition) {
        return if known { yes } else { no };
    }
    let code = &mut flow.code;
    let ty = code.type_of(yes);
    let lanes = code.module.lanes(ty);
    if lanes == 1 && code.module.scalar_kind(ty).is_none_or(|_| code.module.scalar_of(ty) != ty) {
        return branch_on(flow, condition, yes, no);
    }
    if code.settings.version < 4 && code.module.lanes(code.type_of(condition)) != lanes {
        let mask = code.module.vector_type(Type::BOOL, lanes);
        condition = code.op(Op::CompositeConstruct, mask, &Values::from_elem(condition, lanes as usize));
    }
    code.op(Op::Select, ty, &[condition, yes, no])
}

/// If the instruction uses a choice of resources, applies it to each option.
#[inline(never)]
fn apply_to_choice(places: &mut Places, inst: &Inst, operands: &[Operand]) -> Option<Value> {
    let used = match inst.op {
        Op::CompositeConstruct | Op::CompositeInsert | Op::CopyObject | Op::Select | Inst::QUALIFY => return None,
        Op::Store => &operands[..1],
        _ => operands,
    };
    let (position, (selector, options), is_query) = used.iter().enumerate().find_map(|(position, operand)| {
        let (code, mut value) = (&places.flow.code, operand.value()?);
        // A ray query is used through the pointer to its variable.
        let is_query = *code.module.kind(code.module.pointee(code.type_of(value))) == TypeKind::RayQuery
            && !matches!(inst.op, Op::Load | Op::Store);
        if is_query {
            value = places.load(value, &[], inst.notes);
        }
        Some((position, places.flow.code.as_choice(value)?, is_query))
    })?;
    let apply_to = |places: &mut Places, index: u32| {
        let (mut operands, option) = (Operands::from_slice(operands), options[index as usize]);
        let code = &mut places.flow.code;
        if inst.op == Op::ImageTexelPointer {
            operands[0] = texel_home(code, option);
            return code.imagine(inst.op, inst.ty, &operands);
        }
        operands[position] = if is_query { handle_pointer(code, option) } else { option }.into();
        let result = apply(places, inst, &mut operands);
        if inst.ty == Type::VOID { places.flow.code.module.undef(Type::VOID) } else { result }
    };
    if matches!(inst.op, Op::AccessChain | Op::Image | Op::ImageTexelPointer) {
        let results: Values = (0..options.len() as u32).map(|index| apply_to(places, index)).collect();
        return Some(places.flow.code.choice(selector, &results));
    }
    Some(switch_on(places, selector, options.len() as u32, apply_to))
}
