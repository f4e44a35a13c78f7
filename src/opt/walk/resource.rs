//! Handles and logical pointers, which no phi may carry.
//!
//! A resource has a *form*: the global that it comes from and the way from there, whatever the array indices.
//! Where paths meet, the indices get phis. If forms differ too, one more phi says which it is, and each
//! instruction that uses the resulting *choice* is made once for each form, in a `switch`.
//!
//! A few resources whose indices are all constant are forms of their own. A phi of those indices could vary between
//! lanes, and the source has no index that it could mark as non-uniform.

use super::merge::Join;
use super::{Operands, Values, Walker};
use crate::ir::spv::{Decoration, ImageOperands};
use crate::ir::{Inst, Op, Operand, Type, TypeKind, Value};

/// The opcode of a virtual choice. Its operands are the selector, and then the resource for each value of that.
pub(super) const CHOICE: Op = Op::Switch;

/// The most forms among which constant indices are told apart.
const EXACT_FORMS: usize = 8;

/// Meeting paths.
impl Walker<'_> {
    pub(super) fn is_merged_by_shape(&self, values: &[Value]) -> bool {
        let is_resource = |value: Value| match self.as_virtual(value) {
            // A chain on a physical pointer is a plain number.
            Some((Op::AccessChain, _)) => self.module.is_resource(self.type_of(value)),
            Some(_) => !self.is_aggregate(self.type_of(value)) || self.module.part_count(self.type_of(value)).is_none(),
            None => matches!(value, Value::Global(_)) || self.made_by(value, Op::Variable).is_some(),
        };
        let mut defined = values.iter().copied().filter(|value| !matches!(value, Value::Const(_))).peekable();
        match defined.peek() {
            Some(_) => defined.all(is_resource),
            None => values.iter().any(|&value| self.module.is_resource(self.type_of(value))),
        }
    }

    pub(super) fn merge_resources(&mut self, join: &mut Join, values: &[Value]) -> Value {
        let mut forms = Vec::new();
        for &value in values {
            self.add_forms(&mut forms, value);
        }
        if forms.len() > EXACT_FORMS {
            for exact in std::mem::take(&mut forms) {
                let form = self.without_indices(exact);
                forms.extend((!forms.contains(&form)).then_some(form));
            }
        }
        if forms.is_empty() {
            return values[0];
        }
        let blocks = join.blocks().to_vec();
        let inputs: Vec<_> = values
            .iter()
            .zip(blocks)
            .map(|(&value, block)| self.revisit(block, |w| w.inputs_for(&forms, value)))
            .collect();
        let merge = |index| self.merge_values(join, &inputs.iter().map(|inputs| inputs[index]).collect::<Values>());
        let merged: Values = (0..inputs[0].len()).map(merge).collect();
        self.resource_from(&forms, &merged)
    }

    fn as_choice(&self, value: Value) -> Option<(Value, Values)> {
        let (CHOICE, &[Operand::Value(selector), ref options @ ..]) = self.as_virtual(value)? else { return None };
        Some((selector, options.iter().filter_map(|option| option.value()).collect()))
    }

    /// Adds the forms that `value` may have. Returns whether any is new.
    pub(super) fn add_forms(&mut self, forms: &mut Vec<Value>, value: Value) -> bool {
        let count = forms.len();
        let options = self.as_choice(value).map_or_else(|| Values::from_elem(value, 1), |(_, options)| options);
        for option in options.into_iter().filter(|option| !matches!(option, Value::Const(_))) {
            let mut is_exact = forms.len() <= EXACT_FORMS;
            let exact = self.map_indices(option, &mut |walker, index| {
                is_exact &= walker.module.as_u32(index).is_some();
                index
            });
            let form = self.without_indices(option);
            if !forms.contains(&form) && !forms.contains(&exact) {
                forms.push(if is_exact { exact } else { form });
            }
        }
        self.steps += forms.len() / 8;
        forms.len() > count
    }

    fn without_indices(&mut self, resource: Value) -> Value {
        self.map_indices(resource, &mut |walker, _| walker.module.undef(Type::U32))
    }

    /// `resource` with each index into an array replaced, in a fixed order.
    fn map_indices(&mut self, resource: Value, replace: &mut dyn FnMut(&mut Self, Value) -> Value) -> Value {
        let Some((op, operands)) = self.as_virtual(resource).filter(|&(op, _)| op != Op::Variable) else {
            return resource;
        };
        let mut operands = Operands::from_slice(operands);
        let mut within = None;
        for operand in &mut operands {
            let Operand::Value(value) = operand else { continue };
            match within {
                Some(ty) => {
                    within = Some(self.module.indexed_type(ty, &[*value]));
                    if self.module.as_struct(ty).is_none() {
                        *value = replace(self, *value);
                    }
                }
                None => {
                    *value = self.map_indices(*value, replace);
                    within = (op == Op::AccessChain).then(|| self.module.pointee(self.type_of(*value)));
                }
            }
        }
        self.imagine(op, self.type_of(resource), &operands)
    }

    fn indices_of(&mut self, resource: Value) -> Values {
        let mut indices = Values::new();
        self.map_indices(resource, &mut |walker, index| {
            let width = walker.module.scalar_kind(walker.type_of(index)).map_or(32, |(_, width)| width);
            indices.push(walker.op(if width == 32 { Op::Bitcast } else { Op::UConvert }, Type::U32, &[index]));
            index
        });
        indices
    }

    /// The numbers that say which resource `value` is: its place among `forms`, and then the indices that they lack.
    pub(super) fn inputs_for(&mut self, forms: &[Value], value: Value) -> Values {
        let undefined = self.module.undef(Type::U32);
        let (selector, options) = self.as_choice(value).unwrap_or_else(|| (undefined, Values::from_elem(value, 1)));
        let (mut chosen, mut indices) = (None, vec![None; forms.len()]);
        for (own, option) in (0..).zip(options) {
            let fitting = [self.without_indices(option), self.map_indices(option, &mut |_, index| index)];
            let place = fitting.iter().rev().find_map(|form| forms.iter().position(|known| known == form));
            let Some(place) = place else { continue };
            if forms.len() > 1 {
                let number = Values::from_elem(self.module.const_u32(place as u32), 1);
                chosen = Some(self.where_selected(selector, own, number, chosen));
            }
            if forms[place] == fitting[0] {
                let own_indices = self.indices_of(option);
                indices[place] = Some(self.where_selected(selector, own, own_indices, indices[place].take()));
            }
        }
        let mut inputs = chosen.unwrap_or_else(|| Values::from_elem(undefined, usize::from(forms.len() > 1)));
        for (&form, indices) in forms.iter().zip(indices) {
            if self.without_indices(form) == form {
                inputs.extend(indices.unwrap_or_else(|| self.indices_of(form)));
            }
        }
        inputs
    }

    /// `values` where `selector` is `own`, and elsewhere `others` if there are any.
    fn where_selected(&mut self, selector: Value, own: u32, values: Values, others: Option<Values>) -> Values {
        let Some(others) = others else { return values };
        let own = self.module.const_u32(own);
        let is_it = self.op(Op::IEqual, Type::BOOL, &[selector, own]);
        values
            .into_iter()
            .zip(others)
            .map(|(value, other)| self.op(Op::Select, Type::U32, &[is_it, value, other]))
            .collect()
    }

    /// The inverse of [`Walker::inputs_for`].
    pub(super) fn resource_from(&mut self, forms: &[Value], inputs: &[Value]) -> Value {
        let mut inputs = inputs.iter().copied();
        let selector = if forms.len() > 1 { inputs.next() } else { None };
        let mut fill = |walker: &mut Self, index| match walker.module.is_undef(index) {
            true => inputs.next().unwrap_or(index),
            false => index,
        };
        let options: Values = forms.iter().map(|&form| self.map_indices(form, &mut fill)).collect();
        selector.map_or(options[0], |selector| self.choice(selector, &options))
    }

    fn choice(&mut self, selector: Value, options: &[Value]) -> Value {
        self.has_choices = true;
        let operands: Operands = [selector].iter().chain(options).map(|&value| value.into()).collect();
        self.imagine(CHOICE, self.type_of(options[0]), &operands)
    }

    /// If the instruction uses a choice, applies it to each option.
    pub(super) fn apply_to_choice(&mut self, inst: Inst, operands: &[Operand]) -> Option<Value> {
        let used = match inst.op {
            Op::CompositeConstruct | Op::CompositeInsert | Op::CopyObject | Op::Select => return None,
            Op::Store => &operands[..1],
            _ => operands,
        };
        let contents = |walker: &mut Self, operand: Value| {
            // A ray query is used through the pointer to its variable.
            let is_query = *walker.module.kind(walker.module.pointee(walker.type_of(operand))) == TypeKind::RayQuery;
            match is_query && !matches!(inst.op, Op::Load | Op::Store) {
                true => (walker.load(operand, &[], inst.notes), true),
                false => (operand, false),
            }
        };
        let (position, (selector, options), is_query) = used.iter().enumerate().find_map(|(position, operand)| {
            let (value, is_query) = contents(self, operand.value()?);
            Some((position, self.as_choice(value)?, is_query))
        })?;
        let apply = |walker: &mut Self, index: u32| {
            let (mut operands, option) = (Operands::from_slice(operands), options[index as usize]);
            operands[position] = if is_query { walker.handle_pointer(option) } else { option }.into();
            let result = walker.apply(inst, &mut operands);
            if inst.ty == Type::VOID { walker.module.undef(Type::VOID) } else { result }
        };
        if matches!(inst.op, Op::AccessChain | Op::Image) {
            let results: Values = (0..options.len() as u32).map(|index| apply(self, index)).collect();
            return Some(self.choice(selector, &results));
        }
        if inst.op == Op::ImageTexelPointer {
            let pointer = |index: usize| {
                let mut operands = Operands::from_slice(operands);
                operands[0] = self.handle_pointer(options[index]).into();
                self.imagine(inst.op, inst.ty, &operands)
            };
            let results: Values = (0..options.len()).map(pointer).collect();
            return Some(self.choice(selector, &results));
        }
        Some(self.switch_on(selector, options.len() as u32, apply))
    }
}

/// Images.
impl Walker<'_> {
    /// The pointer that a handle was loaded from, given the handle or a pointer to a variable that holds it.
    pub(super) fn handle_pointer(&mut self, handle: Value) -> Value {
        let ty = self.type_of(handle);
        match self.made_by(handle, Op::Load) {
            Some(&[Operand::Value(pointer), ..]) => pointer,
            _ if self.module.as_pointer(ty).is_some() => handle,
            _ => self.module.undef(ty),
        }
    }

    pub(super) fn combine(&mut self, image: Value, sampler: Value) -> Value {
        let binding = |handle: Value| {
            let Value::Global(global) = self.out.root_of(self.made_by(handle, Op::Load)?.first()?.value()?) else {
                return None;
            };
            let global = &self.module.globals[global];
            global.decoration(Decoration::DescriptorSet).zip(global.decoration(Decoration::Binding))
        };
        // The two halves of one combined image sampler.
        if let Some((Op::Image, &[Operand::Value(combined)])) = self.as_virtual(image)
            && binding(combined).is_some()
            && binding(combined) == binding(sampler)
        {
            return combined;
        }
        let ty = self.module.intern_type(TypeKind::SampledImage { image: self.type_of(image) });
        self.imagine(Op::SampledImage, ty, &[image.into(), sampler.into()])
    }

    pub(super) fn image_of(&mut self, combined: Value) -> Value {
        match (self.as_virtual(combined), self.module.kind(self.type_of(combined))) {
            (Some((Op::SampledImage, &[Operand::Value(image), _])), _) => image,
            (_, &TypeKind::SampledImage { image }) => self.imagine(Op::Image, image, &[combined.into()]),
            _ => combined,
        }
    }

    /// Makes an offset that has become a constant a `ConstOffset`, which needs no capability.
    pub(super) fn settle_image_offset(&mut self, op: Op, operands: &mut [Operand]) {
        let Some((mask_at, mask, offset_at)) = image_offset(op, operands) else { return };
        let Some(&Operand::Value(offset @ Value::Const(_))) = operands.get(offset_at) else {
            self.try_unrolling_next();
            return;
        };
        if self.module.is_undef(offset) {
            operands[offset_at] = self.module.const_zero(self.type_of(offset)).into();
        }
        operands[mask_at] = Operand::Literal(((mask - ImageOperands::OFFSET) | ImageOperands::CONST_OFFSET).bits());
    }
}

/// For an image instruction with an `Offset`: the position of its mask, the mask, and the offset's position.
pub(in crate::opt) fn image_offset(op: Op, operands: &[Operand]) -> Option<(usize, ImageOperands, usize)> {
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
    mask.contains(ImageOperands::OFFSET).then_some((mask_at, mask, mask_at + 1 + skipped))
}
