//! Structs and arrays as virtual values: made of parts, still in their buffer, or a twin in another layout.

use rustc_hash::FxHashMap;

use super::{ALWAYS, Emitter, Values, few};
use crate::ir::{Inst, Op, Operand, Type, TypeKind, Value};

/// An array with more elements than this, or four times as many leaves, is never taken apart.
const SPLIT_ELEMENTS: u32 = 256;

impl Emitter<'_> {
    #[inline]
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.module.kind(ty), TypeKind::Struct(_) | TypeKind::Array { .. } | TypeKind::RuntimeArray { .. })
    }

    /// The number of parts of an aggregate that is tracked part by part.
    pub fn split_count(&mut self, ty: Type) -> Option<u32> {
        if !self.is_aggregate(ty) {
            return None;
        }
        let (count, facts) = (self.module.part_count(ty)?, self.facts_of(ty));
        let is_small = count <= SPLIT_ELEMENTS && facts.leaves <= 4 * SPLIT_ELEMENTS;
        (is_small || facts.has_resource || !self.module.is_array(ty)).then_some(count)
    }

    pub fn aggregate(&mut self, ty: Type, parts: &[Operand]) -> Value {
        self.imagine_new(Op::CompositeConstruct, ty, parts)
    }

    /// One part of any composite. One that is out of range is undefined, and among resources that means the last.
    #[inline]
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        self.known_part(whole, index).unwrap_or_else(|| self.take_part(whole, index))
    }

    /// One part of an aggregate that is made of parts.
    #[inline]
    pub fn known_part(&self, whole: Value, index: u32) -> Option<Value> {
        let (Op::CompositeConstruct, parts) = self.as_virtual(whole)? else { return None };
        parts.get(index as usize)?.value()
    }

    fn take_part(&mut self, whole: Value, index: u32) -> Value {
        let whole_type = self.type_of(whole);
        let ty = self.module.part_type(whole_type, index);
        if let Some(count) = self.module.part_count(whole_type).filter(|&count| index >= count) {
            let has_last = count > 0 && self.facts_of(ty).has_resource;
            return if has_last { self.extract(whole, count - 1) } else { self.module.undef(ty) };
        }
        if self.module.lanes(whole_type) > 1 {
            return self.extract_lane(whole, index);
        }
        if let Some(part) = self.module.constant_part(whole, index) {
            return part;
        }
        if let Some((Op::CopyLogical, &[Operand::Value(twin)])) = self.as_virtual(whole) {
            let part = self.extract(twin, index);
            return self.convert(part, ty);
        }
        if let Some(part) = self.reload_part(whole, index) {
            return part;
        }
        let is_matrix = matches!(self.module.kind(whole_type), TypeKind::Matrix { .. });
        match self.made_by(whole, Op::CompositeConstruct) {
            Some(columns) if is_matrix => columns[index as usize].value().unwrap_or(whole),
            _ => {
                let whole = self.realize(whole);
                self.number(&self.inst(Op::CompositeExtract, ty), &[whole.into(), Operand::Literal(index)], ALWAYS)
            }
        }
    }

    /// The part of `whole` at `path`.
    #[inline]
    pub fn extract_at(&mut self, whole: Value, path: &[u32]) -> Value {
        path.iter().fold(whole, |value, &index| self.extract(value, index))
    }

    /// `whole` with `part` at `path`. A path that is out of range changes nothing.
    pub fn insert(&mut self, whole: Value, path: &[u32], part: Value) -> Value {
        let Some((&index, rest)) = path.split_first() else { return part };
        let ty = self.type_of(whole);
        let count = self.module.part_count(ty);
        if count.is_some_and(|count| index >= count) {
            return whole;
        }
        if self.module.lanes(ty) > 1 {
            return self.insert_lane(whole, index, part);
        }
        let mut part = part;
        if !rest.is_empty() {
            let old = self.extract(whole, index);
            part = self.insert(old, rest, part);
        }
        let is_matrix = matches!(self.module.kind(ty), TypeKind::Matrix { .. });
        let count = if is_matrix { count } else { self.split_count(ty) };
        let Some(count) = count else {
            let operands = [self.realize(part).into(), self.realize(whole).into(), Operand::Literal(index)];
            return self.number(&self.inst(Op::CompositeInsert, ty), &operands, ALWAYS);
        };
        if let (Value::Inst(id), Some(old)) = (whole, self.known_part(whole, index)) {
            return if old == part { whole } else { self.imagine_with(id, index, part) };
        }
        let parts: Vec<Operand> =
            (0..count).map(|at| if at == index { part } else { self.extract(whole, at) }.into()).collect();
        if is_matrix { self.emit(&self.inst(Op::CompositeConstruct, ty), &parts) } else { self.aggregate(ty, &parts) }
    }

    /// `value` as its twin `ty` in another layout. Handles and pointers keep the types that they have.
    #[inline]
    pub fn convert(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.convert_differing(value, ty) }
    }

    fn convert_differing(&mut self, value: Value, ty: Type) -> Value {
        let from = self.type_of(value);
        if self.module.is_undef(value) {
            return self.module.undef(ty);
        }
        if self.is_aggregate(ty) && self.is_aggregate(from) {
            let has_bool = self.facts_of(from).has_bool;
            return match self.as_virtual(value) {
                // Through booleans, an integer would become 0 or 1.
                Some((Op::CopyLogical, &[Operand::Value(twin)])) if !has_bool => self.convert(twin, ty),
                _ => self.imagine(Op::CopyLogical, ty, &[value.into()]),
            };
        }
        match (self.module.scalar_of(from), self.module.scalar_of(ty)) {
            (Type::BOOL, _) => {
                let (one, zero) = (self.module.const_int(ty, 1), self.module.const_int(ty, 0));
                self.op(Op::Select, ty, &[value, one, zero])
            }
            (_, Type::BOOL) => {
                let zero = self.module.const_zero(from);
                self.op(Op::INotEqual, ty, &[value, zero])
            }
            _ => value,
        }
    }

    /// The constant that a value is, if it is made of constants alone.
    pub fn as_constant(&mut self, value: Value) -> Option<Value> {
        let ty = self.type_of(value);
        if let Some((Op::CopyLogical, &[Operand::Value(twin)])) = self.as_virtual(value) {
            self.as_constant(twin)?;
        }
        match self.as_virtual(value) {
            None => matches!(value, Value::Const(_)).then_some(value),
            Some((Op::CompositeConstruct | Op::CopyLogical, _)) => {
                let mut parts = Vec::new();
                for index in 0..self.module.part_count(ty)? {
                    let part = self.extract(value, index);
                    parts.push(self.as_constant(part)?);
                }
                Some(self.constant_of(ty, &parts))
            }
            Some(_) => None,
        }
    }

    /// The composite of constants. Undefined ones among defined ones become zero, which every driver takes.
    pub(super) fn constant_of(&mut self, ty: Type, parts: &[Value]) -> Value {
        if !parts.is_empty() && parts.iter().all(|&part| self.module.is_undef(part)) {
            return self.module.undef(ty);
        }
        let define = |&part: &Value| match self.module.is_undef(part) {
            true => self.module.const_zero(self.module.type_in(&self.out, part)),
            false => part,
        };
        let parts: Values = few(parts.iter().map(define));
        self.module.const_composite(ty, &parts)
    }

    pub(super) fn realize_aggregate(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let facts = self.facts_of(ty);
        match self.as_virtual(value) {
            Some((Op::Load, &[Operand::Value(pointer)])) => {
                let pointer = self.realize(pointer);
                return self.number(&Inst::new(Op::Load, ty, self.span), &[pointer.into()], ALWAYS);
            }
            // If this is used, the check of the finished function reports it.
            _ if facts.has_resource => return self.module.undef(ty),
            Some((Op::CopyLogical, &[Operand::Value(twin)])) => {
                let is_whole = !matches!(self.as_virtual(twin), Some((Op::CompositeConstruct | Op::CopyLogical, _)));
                if self.settings.version >= 4
                    && is_whole
                    && !matches!(twin, Value::Const(_))
                    && !facts.has_bool
                    && !self.facts_of(self.type_of(twin)).has_bool
                    && self.is_logical_twin(self.type_of(twin), ty)
                {
                    let twin = self.realize(twin);
                    return self.number(&self.inst(Op::CopyLogical, ty), &[twin.into()], ALWAYS);
                }
            }
            _ => {}
        }
        let count = self.module.part_count(ty).unwrap_or(0);
        let mut parts = Values::with_capacity(count as usize);
        // Without this, a struct that holds another twice would take time exponential in its depth.
        let mut realized = FxHashMap::default();
        for index in 0..count {
            if !self.afford(0) {
                return self.module.undef(ty);
            }
            let part = self.extract(value, index);
            let part = self.convert(part, self.module.part_type(ty, index));
            parts.push(match self.is_aggregate(self.type_of(part)) {
                true => *realized.entry(part).or_insert_with(|| self.realize(part)),
                false => self.realize(part),
            });
        }
        self.op(Op::CompositeConstruct, ty, &parts)
    }

    /// Whether `OpCopyLogical` converts between the two.
    fn is_logical_twin(&self, a: Type, b: Type) -> bool {
        match (self.module.kind(a), self.module.kind(b)) {
            _ if a == b => true,
            (TypeKind::Array { element: x, length: m, .. }, TypeKind::Array { element: y, length: n, .. }) => {
                m == n && self.is_logical_twin(*x, *y)
            }
            (TypeKind::Struct(x), TypeKind::Struct(y)) => {
                x.members.len() == y.members.len()
                    && x.members.iter().zip(&y.members).all(|(x, y)| self.is_logical_twin(x.ty, y.ty))
            }
            _ => false,
        }
    }

    /// A real struct, array or matrix that is all constants, or all the parts of another in order.
    pub(super) fn simplify_composite(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        if matches!(self.module.kind(ty), TypeKind::Opaque { .. }) {
            return None;
        }
        if parts.iter().all(|part| matches!(part, Value::Const(_))) {
            return Some(self.constant_of(ty, parts));
        }
        let &[Operand::Value(whole), _] = self.made_by(parts[0], Op::CompositeExtract)? else { return None };
        let is_part =
            |(index, &part)| self.made_by(part, Op::CompositeExtract) == Some(&[whole.into(), Operand::Literal(index)]);
        (self.type_of(whole) == ty && (0..).zip(parts).all(is_part)).then_some(whole)
    }
}
