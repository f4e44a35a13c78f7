//! Vectors, lane by lane: extracts, inserts, shuffles and constructions all look through each other.

use smallvec::SmallVec;

use super::{ALWAYS, Emitter, Operands, Values, few};
use crate::ir::{Op, Operand, ScalarKind, Type, Value};

/// Where one component comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Scalar(Value),
    Of(Value, u32),
}

type Lanes = SmallVec<[Lane; 4]>;

/// How many instructions a lane is followed through.
const REACH: usize = 16;

impl Emitter<'_> {
    fn lane(&mut self, mut vector: Value, mut index: u32) -> Lane {
        for _ in 0..REACH {
            let Value::Inst(id) = vector else {
                return self.module.constant_part(vector, index).map_or(Lane::Of(vector, index), Lane::Scalar);
            };
            let op = self.out.insts[id].op;
            let lanes_of = |value| self.module.lanes(self.type_of(value));
            (vector, index) = match (op, self.made_by(vector, op)) {
                (Op::CompositeInsert, Some(&[Operand::Value(part), Operand::Value(rest), Operand::Literal(at)])) => {
                    if at == index {
                        return Lane::Scalar(part);
                    }
                    (rest, index)
                }
                (Op::VectorShuffle, Some(&[Operand::Value(first), Operand::Value(second), ref picks @ ..])) => {
                    match picks[index as usize].literal().filter(|&pick| pick != u32::MAX) {
                        Some(pick) if pick < lanes_of(first) => (first, pick),
                        Some(pick) => (second, pick - lanes_of(first)),
                        None => break,
                    }
                }
                (Op::CompositeConstruct, Some(parts)) => {
                    let (mut parts, mut at) = (parts.iter().filter_map(|part| part.value()), index);
                    let holder = loop {
                        match parts.next() {
                            Some(part) if at >= lanes_of(part) => at -= lanes_of(part),
                            holder => break holder,
                        }
                    };
                    match holder {
                        Some(part) if lanes_of(part) == 1 => return Lane::Scalar(part),
                        Some(part) => (part, at),
                        None => break,
                    }
                }
                _ => break,
            };
        }
        Lane::Of(vector, index)
    }

    #[inline]
    fn lanes(&mut self, value: Value) -> Lanes {
        let mut lanes = Lanes::new();
        self.push_lanes(value, &mut lanes);
        lanes
    }

    fn push_lanes(&mut self, value: Value, lanes: &mut Lanes) {
        match self.module.lanes(self.type_of(value)) {
            1 => lanes.push(Lane::Scalar(value)),
            count => (0..count).for_each(|index| lanes.push(self.lane(value, index))),
        }
    }

    /// The vector and position that a lane is known to be in.
    fn in_vector(&self, lane: Lane) -> Option<(Value, u32)> {
        match lane {
            Lane::Of(vector, index) => Some((vector, index)),
            Lane::Scalar(scalar) => match self.made_by(scalar, Op::CompositeExtract)? {
                &[Operand::Value(vector), Operand::Literal(index)] if self.module.lanes(self.type_of(vector)) > 1 => {
                    Some((vector, index))
                }
                _ => None,
            },
        }
    }

    /// For each lane of a vector or a scalar, the vector and position that it is known to be in.
    pub(super) fn lane_sources(&mut self, value: Value) -> Option<SmallVec<[(Value, u32); 4]>> {
        self.lanes(value).into_iter().map(|lane| self.in_vector(lane)).collect()
    }

    pub(super) fn extract_lane(&mut self, vector: Value, index: u32) -> Value {
        match self.lane(vector, index) {
            Lane::Scalar(scalar) => scalar,
            Lane::Of(vector, index) => {
                let inst = self.inst(Op::CompositeExtract, self.module.scalar_of(self.type_of(vector)));
                self.number(&inst, &[vector.into(), Operand::Literal(index)], ALWAYS)
            }
        }
    }

    pub(super) fn insert_lane(&mut self, vector: Value, index: u32, scalar: Value) -> Value {
        let (ty, mut lanes) = (self.type_of(vector), self.lanes(vector));
        lanes[index as usize] = Lane::Scalar(scalar);
        self.assemble(ty, &lanes).unwrap_or_else(|| {
            let operands = [scalar.into(), vector.into(), Operand::Literal(index)];
            self.number(&self.inst(Op::CompositeInsert, ty), &operands, ALWAYS)
        })
    }

    pub(super) fn simplify_vector(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        let mut lanes = Lanes::new();
        parts.iter().for_each(|&part| self.push_lanes(part, &mut lanes));
        self.assemble(ty, &lanes)
    }

    pub(super) fn simplify_shuffle(
        &mut self,
        ty: Type,
        first: Value,
        second: Value,
        picks: &[Operand],
    ) -> Option<Value> {
        let split = self.module.lanes(self.type_of(first));
        let mut lanes = Lanes::new();
        for pick in picks {
            let pick = pick.literal().filter(|&pick| pick != u32::MAX)?;
            lanes.push(if pick < split { self.lane(first, pick) } else { self.lane(second, pick - split) });
        }
        self.assemble(ty, &lanes)
    }

    /// A bit for each lane of a constant vector of zeros and ones.
    pub(super) fn mask(&mut self, vector: Value) -> Option<u32> {
        let Value::Const(_) = vector else { return None };
        self.lanes(vector).into_iter().rev().try_fold(0, |mask, lane| {
            let Lane::Scalar(scalar) = lane else { return None };
            let scalar = self.module.as_scalar(scalar)?;
            let is_bit = scalar.kind == ScalarKind::Bool || [0.0, 1.0].contains(&scalar.to_f64());
            is_bit.then(|| mask << 1 | u32::from(scalar.is_true()))
        })
    }

    /// The lanes of `set` that are in `mask`, and the others of `clear`.
    pub(super) fn blend(&mut self, ty: Type, mask: u32, set: Value, clear: Value) -> Option<Value> {
        let source = |index: u32| if mask >> index & 1 != 0 { set } else { clear };
        let lanes: Lanes = (0..self.module.lanes(ty)).map(|index| self.lane(source(index), index)).collect();
        self.assemble(ty, &lanes)
    }

    /// The vector with these lanes, if it takes at most one instruction.
    fn assemble(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let as_constant =
            |lane: Lane| if let Lane::Scalar(value @ Value::Const(_)) = lane { Some(value) } else { None };
        let constants: Values = few(lanes.iter().map_while(|&lane| as_constant(lane)));
        if constants.len() == lanes.len() {
            return Some(self.constant_of(ty, &constants));
        }
        self.assemble_by_shuffle(ty, lanes).or_else(|| self.assemble_by_construction(ty, lanes))
    }

    fn assemble_by_shuffle(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let (mut sources, mut constants) = (Values::new(), Values::new());
        // For each lane, a source and a position in it. The constants are source 2, and anything will do for `None`.
        let mut picks = SmallVec::<[Option<(usize, u32)>; 4]>::new();
        for &lane in lanes {
            picks.push(match lane {
                Lane::Scalar(scalar) if self.module.is_undef(scalar) => None,
                Lane::Scalar(constant @ Value::Const(_)) => {
                    constants.push(constant);
                    Some((2, constants.len() as u32 - 1))
                }
                _ => {
                    let (vector, index) = self.in_vector(lane)?;
                    if !sources.contains(&vector) {
                        sources.push(vector);
                    }
                    Some((sources.iter().position(|&source| source == vector)?, index))
                }
            });
        }
        if sources.len() + constants.len().min(1) > 2 {
            return None;
        }
        let first = sources[0];
        if self.type_of(first) == ty && (0..).zip(&picks).all(|(at, pick)| pick.is_none_or(|pick| pick == (0, at))) {
            return Some(first);
        }
        if let Some(&last) = constants.last() {
            constants.resize(constants.len().max(2), last);
            let table = self.module.vector_type(self.module.scalar_of(ty), constants.len() as u32);
            sources.push(self.constant_of(table, &constants));
        }
        let split = self.module.lanes(self.type_of(first));
        let mut operands: Operands = few([first.into(), sources[sources.len() - 1].into()]);
        for &pick in &picks {
            operands.push(match pick {
                None => Operand::Literal(0),
                Some((0, index)) => Operand::Literal(index),
                Some((_, index)) => Operand::Literal(split + index),
            });
        }
        Some(self.number(&self.inst(Op::VectorShuffle, ty), &operands, ALWAYS))
    }

    /// From scalars and whole vectors.
    fn assemble_by_construction(&mut self, ty: Type, mut lanes: &[Lane]) -> Option<Value> {
        let mut operands = Operands::new();
        while let Some(&first) = lanes.first() {
            let whole = self.in_vector(first).map(|(vector, _)| (vector, self.module.lanes(self.type_of(vector))));
            let is_all_here = |&(vector, count): &(Value, u32)| {
                (0..count).all(|at| lanes.get(at as usize).and_then(|&lane| self.in_vector(lane)) == Some((vector, at)))
            };
            let (part, count) = match (whole.filter(is_all_here), first) {
                (Some(whole), _) => whole,
                (None, Lane::Scalar(scalar)) => (scalar, 1),
                (None, Lane::Of(..)) => return None,
            };
            operands.push(part.into());
            lanes = &lanes[count as usize..];
        }
        Some(self.number(&self.inst(Op::CompositeConstruct, ty), &operands, ALWAYS))
    }

    /// The scalar that is in every lane of a vector, or the scalar itself.
    pub(super) fn splatted(&mut self, value: Value) -> Option<Value> {
        match self.lanes(value)[..] {
            [Lane::Scalar(scalar), ref rest @ ..] if rest.iter().all(|&lane| lane == Lane::Scalar(scalar)) => {
                Some(scalar)
            }
            _ => None,
        }
    }
}
