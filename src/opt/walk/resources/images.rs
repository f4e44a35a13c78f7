//! Images, their samplers and their offsets.

use super::Emitter;
use crate::ir::spv::ImageOperands;
use crate::ir::{Op, Operand, TypeKind, Value};

/// The pointer that a handle was loaded from, given the handle or a pointer to a variable that holds it.
pub fn handle_pointer(code: &mut Emitter, handle: Value) -> Value {
    let ty = code.type_of(handle);
    match code.made_by(handle, Op::Load) {
        Some(&[Operand::Value(pointer), ..]) => pointer,
        _ if code.module.as_pointer(ty).is_some() => handle,
        _ => code.module.undef(ty),
    }
}

pub fn combine(code: &mut Emitter, image: Value, sampler: Value) -> Value {
    let descriptor = |handle: Value| {
        let (Value::Global(global), indices) = code.chain_of(code.made_by(handle, Op::Load)?.first()?.value()?) else {
            return None;
        };
        Some((code.module.globals[global].binding()?, indices))
    };
    // The two halves of one combined image sampler.
    if let Some((Op::Image, &[Operand::Value(combined)])) = code.as_virtual(image)
        && descriptor(combined).is_some()
        && descriptor(combined) == descriptor(sampler)
    {
        return combined;
    }
    let ty = code.module.intern_type(TypeKind::SampledImage { image: code.type_of(image) });
    code.imagine(Op::SampledImage, ty, &[image.into(), sampler.into()])
}

pub fn image_of(code: &mut Emitter, combined: Value) -> Value {
    match (code.as_virtual(combined), code.module.kind(code.type_of(combined))) {
        (Some((Op::SampledImage, &[Operand::Value(image), _])), _) => image,
        (_, &TypeKind::SampledImage { image }) => code.imagine(Op::Image, image, &[combined.into()]),
        _ => combined,
    }
}

/// Makes an offset that has become a constant a `ConstOffset`, which needs no capability. Returns false if the
/// instruction is left with a variable offset.
#[inline]
pub fn settle_image_offset(code: &mut Emitter, op: Op, operands: &mut [Operand]) -> bool {
    let Some(ImageOffset { mask_at, mask, offset_at }) = image_offset(op, operands) else { return true };
    let Some(&Operand::Value(offset @ Value::Const(_))) = operands.get(offset_at) else { return false };
    if code.module.is_undef(offset) {
        operands[offset_at] = code.module.const_zero(code.type_of(offset)).into();
    }
    operands[mask_at] = Operand::Literal(((mask - ImageOperands::OFFSET) | ImageOperands::CONST_OFFSET).bits());
    true
}

pub fn takes_variable_offset(op: Op) -> bool {
    matches!(op, Op::ImageGather | Op::ImageDrefGather | Op::ImageSparseGather | Op::ImageSparseDrefGather)
}

/// Where the mask and the `Offset` lie among the operands of an image instruction.
pub struct ImageOffset {
    mask_at: usize,
    mask: ImageOperands,
    offset_at: usize,
}

#[inline]
pub fn image_offset(op: Op, operands: &[Operand]) -> Option<ImageOffset> {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    if !within(Op::ImageSampleImplicitLod, Op::ImageRead)
        && !within(Op::ImageSparseSampleImplicitLod, Op::ImageSparseRead)
    {
        return None;
    }
    let mask_at = operands.iter().position(|operand| operand.literal().is_some())?;
    let mask = ImageOperands::from_bits_retain(operands[mask_at].literal()?);
    let before = [(ImageOperands::BIAS, 1), (ImageOperands::LOD, 1), (ImageOperands::GRAD, 2)];
    let skipped: usize = before.iter().filter(|(bit, _)| mask.contains(*bit)).map(|(_, count)| count).sum();
    mask.contains(ImageOperands::OFFSET).then_some(ImageOffset { mask_at, mask, offset_at: mask_at + 1 + skipped })
}
