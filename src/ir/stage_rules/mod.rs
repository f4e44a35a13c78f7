//! Which stages may use which instructions and variables.
//!
//! It looks at optimized code, because shaders share functions between stages and switch parts of them off with constants.

mod conduct;

use rustc_hash::FxHashSet;

use self::conduct::Conduct;
use super::spv::ExecutionModel::{self, *};
use super::spv::{self, BuiltIn};
use super::{BlockId, EntryPoint, Function, Global, Inst, Module, Node, Op, Operand, StorageClass, Value};
use crate::diagnostic::{Code, Diagnostics};

/// Some stages, and what to call them.
type Stages = (&'static [ExecutionModel], &'static str);

const PIXEL: Stages = (&[Fragment], "pixel shaders");
const QUADS: Stages =
    (&[Fragment], "pixel shaders, or where `numthreads` is a row of a multiple of four or is even in x and y");
const GROUPS: Stages = (&[GLCompute, MeshEXT, MeshNV, TaskEXT, TaskNV], "compute, mesh and amplification shaders");
const PATCHES_AND_GROUPS: Stages = (
    &[GLCompute, MeshEXT, MeshNV, TaskEXT, TaskNV, TessellationControl],
    "compute, mesh, amplification and hull shaders",
);
const RAYS: Stages =
    (&[RayGenerationKHR, IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR, CallableKHR], "ray tracing shaders");
const TRACERS: Stages = (&[RayGenerationKHR, ClosestHitKHR, MissKHR], "ray generation, closest hit and miss shaders");
const CALLERS: Stages = (
    &[RayGenerationKHR, ClosestHitKHR, MissKHR, CallableKHR],
    "ray generation, closest hit, miss and callable shaders",
);
const TRACED: Stages = (&[IntersectionKHR, AnyHitKHR, ClosestHitKHR, MissKHR], "intersection, hit and miss shaders");
const OBJECTS: Stages = (&[IntersectionKHR, AnyHitKHR, ClosestHitKHR], "intersection and hit shaders");
const HITS: Stages = (&[AnyHitKHR, ClosestHitKHR], "hit shaders");
const PATCHES_AND_GEOMETRY: Stages =
    (&[TessellationControl, TessellationEvaluation, Geometry], "hull, domain and geometry shaders");
const PRIMITIVES: Stages = (
    &[TessellationControl, TessellationEvaluation, Geometry, Fragment, IntersectionKHR, AnyHitKHR, ClosestHitKHR],
    "hull, domain, geometry, pixel, intersection and hit shaders",
);

/// Reports the first use of each thing that an entry point's stage does not have.
pub(crate) fn check_stages(module: &Module, diagnostics: &mut Diagnostics) {
    for root in &module.functions {
        let Some(entry) = &root.entry else { continue };
        let (mut blocks, mut called, mut reported) = (vec![(root, BlockId::BODY)], FxHashSet::default(), Vec::new());
        let mut conduct = Conduct::new(module, root, entry);
        while let Some((function, block)) = blocks.pop() {
            for &node in function.blocks.get(block.index()).map_or(&[][..], |block| &block.nodes) {
                let id = match node {
                    Node::Inst(id) => id,
                    Node::Construct(id) => {
                        blocks.extend(function.constructs[id].blocks().into_iter().map(|block| (function, block)));
                        continue;
                    }
                };
                let (inst, operands) = (&function.insts[id], function.operands_of(id));
                if is_free(inst, operands) {
                    continue;
                }
                conduct.check(function, id, diagnostics);
                blocks.extend(operands.iter().filter_map(|operand| match *operand {
                    Operand::Function(callee) if called.insert(callee) => {
                        Some((&module.functions[callee], BlockId::BODY))
                    }
                    _ => None,
                }));
                let rule = match operands.first() {
                    Some(&Operand::Value(Value::Global(global))) => variable_rule(&module.globals[global]),
                    _ => None,
                };
                if let Some((what, (models, stages))) =
                    rule.or_else(|| instruction_rule(module, function, entry, inst, operands))
                    && !models.contains(&entry.model)
                    && !reported.contains(&what)
                {
                    reported.push(what);
                    diagnostics.error(
                        Code::WrongStage,
                        inst.span.or(root.span),
                        format!("{what} works only in {stages}"),
                    );
                }
            }
        }
        conduct.finish(diagnostics);
    }
}

/// Whether this is mere arithmetic, which no rule is about.
fn is_free(inst: &Inst, operands: &[Operand]) -> bool {
    let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(inst.op as u32));
    (within(Op::ConvertFToU, Op::BitCount) || within(Op::VectorExtractDynamic, Op::Transpose) || inst.op == Op::ExtInst)
        && !operands.iter().any(|operand| matches!(operand, Operand::Value(Value::Global(_)) | Operand::Function(_)))
}

fn instruction_rule(
    module: &Module,
    function: &Function,
    entry: &EntryPoint,
    inst: &Inst,
    operands: &[Operand],
) -> Option<(&'static str, Stages)> {
    use Op::*;
    let has_quads = || {
        let modes = [spv::ExecutionMode::DerivativeGroupQuadsKHR, spv::ExecutionMode::DerivativeGroupLinearKHR];
        entry.modes.iter().any(|given| modes.iter().any(|&mode| mode as u32 == given.mode))
    };
    let reads_subpass = || {
        let image = operands.first()?.value().and_then(|image| module.as_image(module.type_in(function, image)))?;
        (image.dim == spv::Dim::DimSubpassData).then_some(("`SubpassLoad`", PIXEL))
    };
    match inst.op {
        ImageSampleImplicitLod
        | ImageSampleDrefImplicitLod
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleDrefImplicitLod => {
            (!has_quads()).then_some(("sampling without a level or gradients", QUADS))
        }
        ImageQueryLod => (!has_quads()).then_some(("`CalculateLevelOfDetail`", QUADS)),
        DPdx | DPdy | DPdxFine | DPdyFine | DPdxCoarse | DPdyCoarse | Fwidth => {
            (!has_quads()).then_some(("taking a derivative", QUADS))
        }
        ImageRead => reads_subpass(),
        Kill | TerminateInvocation | DemoteToHelperInvocation => Some(("discarding", PIXEL)),
        ControlBarrier => Some(("waiting for the group", PATCHES_AND_GROUPS)),
        TraceRayKHR | TraceNV => Some(("`TraceRay`", TRACERS)),
        HitObjectTraceRayEXT | HitObjectRecordFromQueryEXT | HitObjectRecordMissEXT | HitObjectRecordEmptyEXT => {
            Some(("a `HitObject`", TRACERS))
        }
        ReorderThreadWithHitObjectEXT | ReorderThreadWithHintEXT => {
            Some(("`MaybeReorderThread`", (&[RayGenerationKHR], "ray generation shaders")))
        }
        ExecuteCallableKHR | ExecuteCallableNV => Some(("`CallShader`", CALLERS)),
        ReportIntersectionKHR => Some(("`ReportHit`", (&[IntersectionKHR], "intersection shaders"))),
        IgnoreIntersectionKHR | IgnoreIntersectionNV | TerminateRayKHR | TerminateRayNV => {
            Some(("ignoring or accepting a hit", (&[AnyHitKHR], "any hit shaders")))
        }
        _ => None,
    }
}

fn variable_rule(global: &Global) -> Option<(&'static str, Stages)> {
    use BuiltIn::*;
    match global.storage {
        StorageClass::Workgroup => return Some(("`groupshared` memory", GROUPS)),
        StorageClass::ShaderRecordBufferKHR => return Some(("a shader record", RAYS)),
        StorageClass::Input => {}
        _ => return None,
    }
    Some(match BuiltIn::from_u32(global.decoration(spv::Decoration::BuiltIn)?)? {
        NumSubgroups | SubgroupId => ("counting the waves of a group", GROUPS),
        LaunchIdKHR | LaunchSizeKHR => ("asking about the dispatch of rays", RAYS),
        WorldRayOriginKHR | WorldRayDirectionKHR | RayTminKHR | RayTmaxKHR | IncomingRayFlagsKHR => {
            ("asking about the ray", TRACED)
        }
        ObjectRayOriginKHR
        | ObjectRayDirectionKHR
        | ObjectToWorldKHR
        | WorldToObjectKHR
        | InstanceId
        | InstanceCustomIndexKHR
        | RayGeometryIndexKHR => ("asking about the object that a ray meets", OBJECTS),
        PrimitiveId => ("asking for the primitive's index", PRIMITIVES),
        PointSize => ("reading the point size", PATCHES_AND_GEOMETRY),
        HitKindKHR => ("`HitKind`", HITS),
        _ => return None,
    })
}
