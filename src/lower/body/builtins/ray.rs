//! Ray tracing pipelines and ray queries.

use super::Call;
use crate::diagnostic::Code;
use crate::ir::spv::{BuiltIn, RayQueryIntersection};
use crate::ir::{self, Builder, Op, StorageClass, Value};
use crate::lower::Values;
use crate::lower::body::Body;
use crate::lower::queries::object_of;
use crate::sema::builtins::{Query, Ray};
use crate::sema::{Scalar, Shape, TypeId};

/// SPIR-V gives each transform as this type, whose transpose is HLSL's `3x4` form.
const TRANSFORM: TypeId = TypeId::shaped(Scalar::F32, Shape::Matrix(4, 3));

impl Body<'_, '_> {
    pub(super) fn ray(&mut self, ray: Ray, call: Call) -> Value {
        let is_nv = self.options.requests_extension("SPV_NV_ray_tracing");
        match ray {
            Ray::Variable(variable) => {
                let variable = if is_nv && variable == BuiltIn::RayTmaxKHR { BuiltIn::HitTNV } else { variable };
                return self.oriented(call.result, |this, ty| this.entry.builtin_input(this.b, variable, ty));
            }
            Ray::Trace => {
                let mut operands = self.evaluate_all(&call.arguments[..7]);
                self.expand_ray(&mut operands);
                let op = if is_nv { Op::TraceNV } else { Op::TraceRayKHR };
                self.call_with_payload(op, StorageClass::RayPayloadKHR, operands, call);
            }
            Ray::CallShader => {
                let operands = self.evaluate_all(&call.arguments[..1]);
                let op = if is_nv { Op::ExecuteCallableNV } else { Op::ExecuteCallableKHR };
                self.call_with_payload(op, StorageClass::CallableDataKHR, operands, call);
            }
            Ray::ReportHit => {
                let operands = self.evaluate_all(call.arguments);
                let carrier =
                    self.entry.ray_variable(self.b, StorageClass::HitAttributeKHR, self.program[call.arguments[2]].ty);
                self.places().store(&carrier.place, operands[2]);
                return self.b.op(Op::ReportIntersectionKHR, ir::Type::BOOL, &operands[..2]);
            }
            Ray::IgnoreHit | Ray::AcceptHit => {
                let (khr, nv) = match ray {
                    Ray::IgnoreHit => (Op::IgnoreIntersectionKHR, Op::IgnoreIntersectionNV),
                    _ => (Op::TerminateRayKHR, Op::TerminateRayNV),
                };
                if is_nv {
                    self.b.op(nv, ir::Type::VOID, &[]);
                } else {
                    self.b.halt(khr, &[]);
                }
            }
        }
        self.b.nothing()
    }

    /// Reads a value of type `result`, or if that is a matrix, a transform to be turned that way.
    pub(super) fn oriented(&mut self, result: TypeId, read: impl FnOnce(&mut Self, ir::Type) -> Value) -> Value {
        let ty = self.b.ty(result);
        if !matches!(result.numeric(), Some((_, Shape::Matrix(3, 4)))) {
            return read(self, ty);
        }
        let transform = self.b.ty(TRANSFORM);
        let transform = read(self, transform);
        self.b.op(Op::Transpose, ty, &[transform])
    }

    /// Replaces the last operand, a `RayDesc`, with its members.
    pub(super) fn expand_ray(&mut self, operands: &mut Values) {
        if let Some(ray) = operands.pop() {
            operands.extend((0..4).map(|member| self.b.extract(ray, member)));
        }
    }

    /// Copies the last argument to its variable, runs the other shader, and copies it back.
    fn call_with_payload(&mut self, op: Op, storage: StorageClass, operands: Values, call: Call) {
        self.with_payload(storage, call, operands, op, |b, operands| b.op(op, ir::Type::VOID, operands));
    }

    /// The same, where `run` makes the instruction `op` of its operands.
    pub(super) fn with_payload(
        &mut self,
        storage: StorageClass,
        call: Call,
        mut operands: Values,
        op: Op,
        run: impl FnOnce(&mut Builder, &[Value]) -> Value,
    ) -> Value {
        let place = self.place(call.arguments[call.arguments.len() - 1]);
        let (carrier, sent) = (self.entry.ray_variable(self.b, storage, place.ty), self.places().load(&place));
        self.places().store(&carrier.place, sent);
        let is_named_by_location = matches!(op, Op::TraceNV | Op::ExecuteCallableNV);
        operands.extend(if is_named_by_location {
            Some(self.b.const_u32(carrier.location))
        } else {
            self.places().pointer(&carrier.place)
        });
        let result = run(self.b, &operands);
        let received = self.places().load(&carrier.place);
        self.places().store(&place, received);
        result
    }

    pub(super) fn ray_query(&mut self, method: Query, call: Call) -> Value {
        let place = self.place(call.arguments[0]);
        let (Some(query), Some(class)) = (self.places().pointer(&place), object_of(self.program, call.arguments[0]))
        else {
            return self.refuse(call, Code::InvalidIntrinsic, "needs a `RayQuery` variable");
        };
        let mut operands = self.evaluate_all(&call.arguments[1..]);
        operands.insert(0, query);
        let op = match method {
            Query::Initialize => {
                operands[2] = self.b.with_constant(Op::BitwiseOr, operands[2], class.value.into());
                self.expand_ray(&mut operands);
                Op::RayQueryInitializeKHR
            }
            Query::Plain(op) => op,
            Query::Candidate(op) => {
                operands.push(self.b.const_u32(RayQueryIntersection::RayQueryCandidateIntersectionKHR as u32));
                op
            }
            Query::Committed(op) => {
                operands.push(self.b.const_u32(RayQueryIntersection::RayQueryCommittedIntersectionKHR as u32));
                op
            }
            Query::NonOpaque => {
                let is_opaque = self.b.op(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, ir::Type::BOOL, &operands);
                return self.b.op(Op::LogicalNot, ir::Type::BOOL, &[is_opaque]);
            }
        };
        self.oriented(call.result, |this, ty| this.b.op(op, ty, &operands))
    }
}
