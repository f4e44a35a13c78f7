//! Operations that read other lanes.

use super::{Accepts, Selector};
use crate::gen12::isa::{Arf, Detail, Opcode, Operand, REG, Region, Type};
use crate::gen12::scalar::{Combine, Op, Value};

impl Selector<'_> {
    pub(super) fn across_lanes(&mut self, value: Value) -> Operand {
        let (node, width) = (&self.program[value], self.code.width);
        let a = node.args[0];
        match node.op {
            Op::AssumeUniform | Op::FirstLane => {
                let source = self.plain(a);
                self.in_first_lane(source)
            }
            Op::Shuffle => {
                let (source, dst) = (self.plain(a), self.fresh(node.is_uniform));
                match self.program.constant(node.args[1]) {
                    Some(offset) => {
                        _ = self.emit(Opcode::Mov, dst, &[source.plus_bytes(offset as usize).with_stride(0)])
                    }
                    None => {
                        let offset = self.plain(node.args[1]);
                        self.indexed(dst, source, offset);
                    }
                }
                dst
            }
            Op::Difference { size, last } => {
                let first = self.source(a, Type::F, Accepts::NEGATE).with_region(Region::new(size, size, 0));
                let dst = self.fresh(false);
                self.emit(
                    Opcode::Add,
                    dst.viewed_as(Type::F),
                    &[first.plus_bytes(4 * usize::from(last)), first.negated()],
                );
                dst
            }
            Op::RowDifference => {
                let (source, dst) = (self.source(a, Type::F, Accepts::NEGATE), self.fresh(false));
                for quad in (0..width).step_by(4) {
                    let upper = source.starting_at(quad.into()).with_region(Region::new(0, 2, 1));
                    self.push(
                        Opcode::Add,
                        4,
                        dst.viewed_as(Type::F).starting_at(quad.into()),
                        &[upper.plus_bytes(8), upper.negated()],
                    )
                    .group = quad;
                }
                dst
            }
            Op::Ballot => {
                let (condition, sources) = self.as_test(a);
                let (flag, dst) = (self.flags.take(None), self.fresh(true));
                self.for_thread(Opcode::Mov, 1, Operand::flag(flag), &[Operand::immediate(Type::UW, 0)]);
                self.compare_into(flag, condition, sources);
                self.emit(Opcode::Mov, dst, &[Operand::flag(flag)]);
                dst
            }
            Op::Reduce(combine) => {
                let (lanes, dst) = (self.among_identities(combine, a), self.fresh(true));
                for half in [8, 4, 2, 1].into_iter().filter(|&half| half < width) {
                    let target = if half == 1 { dst.viewed_as(combine.ty) } else { lanes };
                    self.combine(combine, half, target, [lanes, lanes.starting_at(half.into())]);
                }
                dst
            }
            Op::Scan { combine, exclusive } => self.scan(combine, a, exclusive),
            op => unreachable!("{op:?} is no operation across lanes"),
        }
    }

    fn indexed(&mut self, dst: Operand, source: Operand, offset: Operand) {
        let bytes = self.code.cell() as u8;
        self.emit(Opcode::Mov, dst, &[source, offset.viewed_as(Type::UW)]).detail = Detail::Indexed(bytes);
    }

    pub(super) fn in_first_lane(&mut self, source: Operand) -> Operand {
        let offset = self.first_lane.unwrap_or_else(|| {
            let offset = self.fresh(true);
            self.emit(Opcode::Fbl, offset, &[Operand::arf(Arf::LaneMask, Type::UD, 0)]);
            self.emit(Opcode::Shl, offset, &[offset, Operand::immediate(Type::UD, 2)]);
            offset
        });
        self.first_lane = Some(offset);
        let dst = self.fresh(true);
        self.indexed(dst, source, offset);
        dst
    }

    /// A copy of a value whose inactive lanes change no result.
    fn among_identities(&mut self, combine: Combine, value: Value) -> Operand {
        let (source, lanes) = (self.plain(value), self.rows(self.code.cell() / REG));
        self.for_thread(Opcode::Mov, self.code.width, lanes, &[Operand::immediate(Type::UD, combine.identity)]);
        self.emit(Opcode::Mov, lanes, &[source]);
        lanes.viewed_as(combine.ty)
    }

    fn combine(&mut self, combine: Combine, width: u8, dst: Operand, sources: [Operand; 2]) {
        self.for_thread(combine.op, width, dst, &sources).condition = combine.condition;
    }

    /// Doubles the length of the runs that are summed up, by adding the end of one to all of the next.
    fn scan(&mut self, combine: Combine, value: Value, exclusive: bool) -> Operand {
        let (lanes, width) = (self.among_identities(combine, value), self.code.width);
        let at = |lane: u8, stride: u8| lanes.starting_at(lane.into()).with_stride(stride);
        let pairs = [(width / 2, at(1, 2), at(0, 2)), (width / 4, at(2, 4), at(1, 4)), (width / 4, at(3, 4), at(1, 4))];
        let runs = [(4, 4), (4, 12), (8, 8)]
            .into_iter()
            .filter(|run| run.1 < width)
            .map(|(count, first)| (count, at(first, 1), at(first - 1, 0)));
        for (count, later, earlier) in pairs.into_iter().chain(runs) {
            self.combine(combine, count, later, [earlier, later]);
        }
        let (mut result, dst) = (lanes.viewed_as(Type::UD), self.fresh(false));
        if exclusive {
            let shifted = self.rows(self.code.cell() / REG + 1);
            self.for_thread(Opcode::Mov, 1, shifted, &[Operand::immediate(Type::UD, combine.identity)]);
            for first in (0..width.into()).step_by(8) {
                self.for_thread(Opcode::Mov, 8, shifted.starting_at(first + 1), &[result.starting_at(first)]);
            }
            result = shifted;
        }
        self.emit(Opcode::Mov, dst, &[result]);
        dst
    }
}
