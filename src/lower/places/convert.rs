//! Conversions between types and between layouts, and the taking apart and putting together that they need.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Places;
use super::place::{Place, component_path};
use crate::diagnostic::Code;
use crate::interface::{Layout, MatrixForm, Rule};
use crate::ir::{Op, Value};
use crate::lower::emitter::Traits;
use crate::lower::queries::{held_as, is_held_as_rows, stored_type};
use crate::sema::{BinaryOp, ObjectKind, Scalar, Shape, Type, TypeId};

/// A value with its HLSL type.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Typed {
    pub value: Value,
    pub ty: TypeId,
}

/// Values that wait to fill an aggregate, last first. They are broken down only as far as needed.
struct Pending {
    stack: Vec<Typed>,
    /// Whether the one value fills every scalar.
    repeats: bool,
    /// What that value has filled so far. A struct may hold another exponentially often.
    filled: FxHashMap<TypeId, Value>,
}

impl Pending {
    fn new(stack: Vec<Typed>, repeats: bool) -> Self {
        Pending { stack, repeats, filled: FxHashMap::default() }
    }
}

impl Places<'_, '_> {
    /// Converts as [`crate::sema::ExprKind::Convert`] says.
    pub fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let (from, to) = (held_as(self.program, from), held_as(self.program, to));
        if from == to {
            return value;
        }
        match (from.numeric(), to.numeric()) {
            (Some((source, have)), Some((target, want))) => {
                return self.convert_numeric(value, source, have, target, want);
            }
            _ if to == TypeId::VOID => return self.b.nothing(),
            _ if let Type::UnsizedArray(_) = self.program.ty(to) => {
                return self.b.fail(to, Code::Legalization, "an array can lose its length only as an argument");
            }
            _ => {}
        }
        let kind = |ty| if let Type::Object(object) = self.program.ty(ty) { Some(object.kind) } else { None };
        let address = TypeId::scalar(Scalar::U64);
        match (kind(from), kind(to)) {
            (Some(ObjectKind::HeapSlot { samplers }), _) => {
                self.entry.note_access(to);
                self.resources.heap_resource(self.b, samplers, value, to)
            }
            (Some(ObjectKind::BufferPointer), Some(ObjectKind::BufferPointer)) => self.b.bitcast(value, to),
            (Some(ObjectKind::BufferPointer), None) if to.numeric().is_some() => {
                let integer = self.b.ty(address);
                let integer = self.b.op(Op::ConvertPtrToU, integer, &[value]);
                self.convert(integer, address, to)
            }
            (None, Some(ObjectKind::BufferPointer)) if from.numeric().is_some() => {
                let (integer, pointer) = (self.convert(value, from, address), self.b.ty(to));
                self.b.op(Op::ConvertUToPtr, pointer, &[integer])
            }
            (Some(_), Some(_)) => value,
            _ if self.program.is_single(to)
                && let Some(word) = self.first_word(Typed { value, ty: from }) =>
            {
                self.convert(word.value, word.ty, to)
            }
            _ => {
                let repeats = self.program.is_single(from);
                if repeats && self.b.as_scalar(value).is_some_and(|scalar| scalar.bits == 0) {
                    return self.zero(to);
                }
                self.fill(to, &mut Pending::new(vec![Typed { value, ty: from }], repeats))
            }
        }
    }

    /// The whole word that holds the first scalar of an aggregate, if that is a bit-field.
    fn first_word(&mut self, Typed { value, ty }: Typed) -> Option<Typed> {
        let (path, field) = self.program.leading_bit_field(ty)?;
        let value = path.into_iter().fold(value, |value, index| self.b.extract(value, index));
        Some(Typed { value, ty: stored_type(self.program, field) })
    }

    /// Zero in every scalar. Resources are left undefined, and each ray query is a new one.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        if !self.b.traits(ty, Layout::PLAIN).intersects(Traits::RESOURCE | Traits::RAY_QUERY) {
            let ty = self.b.ty(ty);
            return self.b.const_zero(ty);
        }
        let stack = vec![Typed { value: self.b.const_u32(0), ty: TypeId::UINT }];
        self.fill(ty, &mut Pending::new(stack, true))
    }

    fn convert_numeric(&mut self, value: Value, source: Scalar, have: Shape, target: Scalar, want: Shape) -> Value {
        let (from, to) = (TypeId::shaped(source, have), TypeId::shaped(target, want));
        if from.is_long_vector() || to.is_long_vector() {
            return self.convert_long(value, from, to);
        }
        let (rows, columns) = match want {
            Shape::Matrix(rows @ 2.., columns @ 2..) => (rows, columns),
            _ => (1, want.components() as u8),
        };
        let parts: SmallVec<[Value; 4]> = match (have, want) {
            _ if have.components() == 1 => {
                let scalar = self.b.convert_lanes(value, source, target);
                let row = self.b.ty(TypeId::vector(target, columns));
                let row = self.b.compose(row, &[scalar; 4][..columns.into()]);
                SmallVec::from_elem(row, rows.into())
            }
            _ if have == want && self.b.ty(from) == self.b.ty(to) => return value,
            (Shape::Matrix(2.., 2..), Shape::Matrix(kept_rows, kept_columns)) if fits_inside(want, have) => (0
                ..kept_rows)
                .map(|row| {
                    let row = self.b.extract(value, row.into());
                    let row = self.b.truncate(row, kept_columns);
                    self.b.convert_lanes(row, source, target)
                })
                .collect(),
            _ if !is_held_as_rows(from) && rows == 1 && want.components() <= have.components() => {
                let kept = self.b.truncate(value, columns);
                return self.b.convert_lanes(kept, source, target);
            }
            _ => return self.assemble(to, &[Typed { value, ty: from }]),
        };
        let ty = self.b.ty(to);
        self.b.compose(ty, &parts)
    }

    /// From a long vector or to one, a scalar at a time.
    fn convert_long(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        if self.b.ty(from) == self.b.ty(to) {
            return value;
        }
        let mut scalars = self.flatten(value, from);
        if let (&[only], Some((target, shape))) = (&scalars[..], to.numeric()) {
            let ty = TypeId::scalar(target);
            scalars = vec![Typed { value: self.convert(only.value, only.ty, ty), ty }; shape.components() as usize];
        }
        self.assemble(to, &scalars)
    }

    /// A value of type `ty` from the scalars and objects of `parts`, in order and converted.
    pub fn assemble(&mut self, ty: TypeId, parts: &[Typed]) -> Value {
        self.fill(ty, &mut Pending::new(parts.iter().rev().copied().collect(), false))
    }

    /// The scalars and objects of a value, with matrices by rows.
    pub(super) fn flatten(&mut self, value: Value, ty: TypeId) -> Vec<Typed> {
        let (mut stack, mut leaves) = (vec![Typed { value, ty }], Vec::new());
        while let Some(next) = stack.pop() {
            if !self.split(next, &mut stack) {
                leaves.push(next);
            }
        }
        leaves
    }

    /// Pushes the parts of an aggregate, last first. False if it is no aggregate.
    fn split(&mut self, Typed { value, ty }: Typed, stack: &mut Vec<Typed>) -> bool {
        let (count, part) = match self.program.ty(ty) {
            Type::Vector(scalar, 1) | Type::Matrix(scalar, 1, 1) => {
                stack.push(Typed { value, ty: TypeId::scalar(scalar) });
                return true;
            }
            Type::Matrix(scalar, rows @ 2.., columns @ 2..) => (rows.into(), TypeId::vector(scalar, columns)),
            Type::Matrix(scalar, rows, columns) => ((rows * columns).into(), TypeId::scalar(scalar)),
            Type::Vector(scalar, count) => (count.into(), TypeId::scalar(scalar)),
            Type::LongVector(scalar, count) => (self.b.expandable(count.into()), TypeId::scalar(scalar)),
            Type::Array(element, count) => (self.b.expandable(count), element),
            Type::Struct(id) => {
                for index in (0..self.b.expandable(self.program[id].fields.len() as u32)).rev() {
                    let field = self.field(Place::value(ty, value), index);
                    stack.push(Typed { value: self.load(&field), ty: field.ty });
                }
                return true;
            }
            _ => return false,
        };
        for index in (0..count).rev() {
            let value = self.b.constant_part(value, index).unwrap_or_else(|| self.b.extract(value, index));
            stack.push(Typed { value, ty: part });
        }
        true
    }

    fn fill(&mut self, ty: TypeId, pending: &mut Pending) -> Value {
        if let Some(whole) = pending.filled.get(&ty).copied().or_else(|| self.take_whole(ty, pending)) {
            return whole;
        }
        let lowered = self.b.ty(ty);
        let parts: SmallVec<[Value; 4]> = match self.program.ty(ty) {
            Type::Matrix(scalar, rows @ 2.., columns @ 2..) => {
                (0..rows).map(|_| self.fill(TypeId::vector(scalar, columns), pending)).collect()
            }
            Type::LongVector(scalar, count) => {
                (0..self.b.expandable(count.into())).map(|_| self.fill(TypeId::scalar(scalar), pending)).collect()
            }
            Type::Array(element, count) if pending.repeats => {
                SmallVec::from_elem(self.fill(element, pending), self.b.expandable(count) as usize)
            }
            Type::Array(element, count) => (0..self.b.expandable(count)).map(|_| self.fill(element, pending)).collect(),
            Type::SpecializedArray(element, length) if pending.repeats => {
                let each = self.fill(element, pending);
                return self.tabulate(ty, length, |_, _| each);
            }
            Type::Struct(_) if self.b.expandable(1) == 0 => return self.b.undef(lowered),
            Type::Struct(id) => {
                let (layout, mut slots) = (self.b.layouts.of_struct(id, Rule::Plain), SmallVec::new());
                for (field, member) in self.program[id].fields.iter().zip(&layout.members) {
                    if pending.repeats && member.bits.is_some() {
                        let word = self.fill(stored_type(self.program, field), pending);
                        slots.extend((member.slot as usize == slots.len()).then_some(word));
                        continue;
                    }
                    let mut value = self.fill(field.declared.ty, pending);
                    if let Some(bits) = member.bits {
                        let word = if bits.first > 0 { slots.pop() } else { None };
                        let word = word.unwrap_or_else(|| self.zero(stored_type(self.program, field)));
                        value = self.b.insert_bits(word, value, bits);
                    }
                    slots.push(value);
                }
                slots
            }
            _ => match self.program.underlying(ty).numeric() {
                Some((scalar, shape)) => self.take_components(scalar, shape.components(), pending),
                None => return self.take_object(ty, pending),
            },
        };
        let whole = self.b.compose(lowered, &parts);
        if pending.repeats {
            pending.filled.insert(ty, whole);
        }
        whole
    }

    /// The next value, if it has the wanted type or the wanted shape.
    fn take_whole(&mut self, ty: TypeId, pending: &mut Pending) -> Option<Value> {
        let &Typed { value, ty: from } = pending.stack.last()?;
        let shape = |ty: TypeId| ty.numeric().map(|(_, shape)| shape);
        let fits = from == ty || shape(ty).is_some() && (pending.repeats || shape(ty) == shape(from));
        if fits && !pending.repeats {
            pending.stack.pop();
        }
        fits.then(|| self.convert(value, from, ty))
    }

    /// Scalars and vectors that have `count` components in all.
    fn take_components(&mut self, scalar: Scalar, mut count: u32, pending: &mut Pending) -> SmallVec<[Value; 4]> {
        let mut parts = SmallVec::new();
        while count > 0 {
            let next @ Typed { value, ty: from } =
                pending.stack.pop().unwrap_or_else(|| Typed { value: self.b.const_u32(0), ty: TypeId::UINT });
            if pending.repeats {
                pending.stack.push(next);
            }
            // Constants are broken down all the way, so that the result can be a constant.
            let lanes = self.b.lanes(self.b.type_of(value));
            let is_whole = lanes == 1 || lanes <= count && !matches!(value, Value::Const(_));
            match held_as(self.program, from).component() {
                Some(source) if is_whole && !is_held_as_rows(from) => {
                    parts.push(self.b.convert_lanes(value, source, scalar));
                    count -= lanes;
                }
                _ if self.split(next, &mut pending.stack) => {}
                _ => {
                    let message = "only numbers can be converted to a number";
                    parts.push(self.b.fail(TypeId::scalar(scalar), Code::TypeMismatch, message));
                    count -= 1;
                }
            }
        }
        parts
    }

    fn take_object(&mut self, ty: TypeId, pending: &mut Pending) -> Value {
        let is_pointer =
            matches!(self.program.ty(ty), Type::Object(object) if object.kind == ObjectKind::BufferPointer);
        if let (true, true, Some(&Typed { value, ty: from })) = (pending.repeats, is_pointer, pending.stack.last()) {
            return self.convert(value, from, ty);
        }
        while let Some(next @ Typed { value, ty: from }) = if pending.repeats { None } else { pending.stack.pop() } {
            if !self.split(next, &mut pending.stack) {
                let converts = from == ty || is_pointer || matches!(self.program.ty(from), Type::Object(_));
                let is_object = matches!(self.program.ty(ty), Type::Object(_));
                return if converts && (is_object || from == ty) {
                    self.convert(value, from, ty)
                } else {
                    self.b.undefined(ty)
                };
            }
        }
        if matches!(self.program.ty(ty), Type::Object(object) if object.kind == ObjectKind::RayQuery) {
            let lowered = self.b.ty(ty);
            let fresh = self.b.variable(lowered);
            return self.b.load(fresh);
        }
        if self.b.traits(ty, Layout::PLAIN) == Traits::HIT_OBJECT { self.zero(ty) } else { self.b.undefined(ty) }
    }

    /// The same HLSL value as the SPIR-V type of another layout.
    pub fn relayout(&mut self, value: Value, ty: TypeId, from: Layout, to: Layout) -> Value {
        if from.rule == to.rule {
            return value;
        }
        let target = self.b.ty_in(ty, to);
        let traits = self.b.traits(ty, from) | self.b.traits(ty, to);
        if traits.contains(Traits::SPECIALIZED) {
            self.refuse_copy(ty);
            return self.b.undef(target);
        }
        if !traits.contains(Traits::RESHAPED) {
            return match ty.component() {
                _ if self.b.type_of(value) == target => value,
                Some(_) if is_held_as_rows(ty) => self.b.copy_logical(target, value),
                Some(_) if to.rule == Rule::Plain => self.b.convert_lanes(value, Scalar::U32, Scalar::Bool),
                Some(_) => self.b.convert_lanes(value, Scalar::Bool, Scalar::U32),
                None => self.b.copy_logical(target, value),
            };
        }
        let mut parts = Vec::new();
        match self.program.ty(ty) {
            Type::Matrix(scalar, rows, columns) => {
                let is_transposed = MatrixForm::of(scalar, rows, columns, to) == MatrixForm::Columns;
                for at in 0..rows * columns {
                    let component = if is_transposed { at % rows * columns + at / rows } else { at };
                    let path = component_path(ty, from, component);
                    let part = path.into_iter().fold(value, |value, index| self.b.extract(value, index));
                    parts.push(self.relayout(part, TypeId::scalar(scalar), from, to));
                }
                let vector = self.b.part_type(target, 0);
                parts =
                    parts.chunks(self.b.lanes(vector) as usize).map(|lanes| self.b.construct(vector, lanes)).collect();
            }
            Type::Array(element, count) => {
                for index in 0..self.b.expandable(count) {
                    let part = self.b.extract(value, index);
                    parts.push(self.relayout(part, element, from, to));
                }
            }
            Type::Struct(_) if self.b.expandable(1) == 0 => return self.b.undef(target),
            Type::Struct(id) => {
                let layout = self.b.layouts.of_struct(id, Rule::Plain);
                for (field, member) in self.program[id].fields.iter().zip(&layout.members) {
                    if member.slot as usize == parts.len() {
                        let [from, to] = [from, to].map(|side| Layout::declared(side.rule, field.declared.modifiers));
                        let part = self.b.extract(value, member.slot);
                        parts.push(self.relayout(part, stored_type(self.program, field), from, to));
                    }
                }
            }
            _ if self.b.type_of(value) == target => return value,
            _ => return self.b.op(Op::Bitcast, target, &[value]),
        }
        self.b.construct(target, &parts)
    }

    /// Both operands have type `ty`.
    pub fn binary(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Value {
        let ty = self.program.underlying(ty);
        let scalar = ty.component().unwrap_or(Scalar::I32);
        let result_of = |ty: TypeId| if op.is_comparison() { ty.with_component(Scalar::Bool) } else { ty };
        let opcode = op.opcode(scalar.class());
        if opcode == Op::Nop {
            let promoted = ty.with_component(Scalar::I32);
            let [left, right] = [left, right].map(|operand| self.convert(operand, ty, promoted));
            let result = self.binary(op, promoted, left, right);
            return self.convert(result, result_of(promoted), result_of(ty));
        }
        self.b.map_rows(result_of(ty), &[left, right], |b, result, operands| {
            let mut right = operands[1];
            if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
                let mask = i64::from(scalar.bits() - 1);
                right = match b.as_u32(right) {
                    Some(count) => b.const_int(result, i64::from(count) & mask),
                    None => b.with_constant(Op::BitwiseAnd, right, mask),
                };
            }
            if opcode != Op::SRem {
                return b.op(opcode, result, &[operands[0], right]);
            }
            // Vulkan leaves `OpSRem` undefined for a negative operand, and some drivers do take it as unsigned.
            let quotient = b.op(Op::SDiv, result, &[operands[0], right]);
            let multiple = b.op(Op::IMul, result, &[quotient, right]);
            b.op(Op::ISub, result, &[operands[0], multiple])
        })
    }
}

fn fits_inside(inner: Shape, outer: Shape) -> bool {
    matches!((inner, outer), (Shape::Matrix(r, c), Shape::Matrix(rows, columns)) if r <= rows && c <= columns)
}
