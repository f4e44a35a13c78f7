//! The table of built-in values.

use rspirv::spirv::Scope;

use super::{Barrier, intrinsics};
use crate::sema::{ExprId, ObjectKind, Program, TypeId};
use crate::source::Span;
use Value::{Heap, Uint};

#[derive(Clone, Copy, Debug)]
pub(in crate::sema) enum Value {
    Uint(u32),
    Heap { samplers: bool },
}

pub(super) static GLOBAL: phf::Map<&'static str, Value> = phf::phf_map! {
    "ResourceDescriptorHeap" => Heap { samplers: false },
    "SamplerDescriptorHeap" => Heap { samplers: true },
    "RAY_FLAG_NONE" => Uint(0),
    "RAY_FLAG_FORCE_OPAQUE" => Uint(1),
    "RAY_FLAG_FORCE_NON_OPAQUE" => Uint(2),
    "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => Uint(4),
    "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => Uint(8),
    "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => Uint(0x10),
    "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => Uint(0x20),
    "RAY_FLAG_CULL_OPAQUE" => Uint(0x40),
    "RAY_FLAG_CULL_NON_OPAQUE" => Uint(0x80),
    "RAY_FLAG_SKIP_TRIANGLES" => Uint(0x100),
    "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => Uint(0x200),
    "RAY_FLAG_FORCE_OMM_2_STATE" => Uint(0x400),
    "RAYQUERY_FLAG_NONE" => Uint(0),
    "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => Uint(1),
    "COMMITTED_NOTHING" => Uint(0),
    "COMMITTED_TRIANGLE_HIT" => Uint(1),
    "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => Uint(2),
    "CANDIDATE_NON_OPAQUE_TRIANGLE" => Uint(0),
    "CANDIDATE_PROCEDURAL_PRIMITIVE" => Uint(1),
    "HIT_KIND_NONE" => Uint(0),
    "HIT_KIND_TRIANGLE_FRONT_FACE" => Uint(0xfe),
    "HIT_KIND_TRIANGLE_BACK_FACE" => Uint(0xff),
    "RAYTRACING_PIPELINE_FLAG_NONE" => Uint(0),
    "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => Uint(0x100),
    "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => Uint(0x200),
    "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS" => Uint(0x400),
    // Direct3D spells these so, with `FLAG` or `FLAGS`.
    "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS"
        | "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => Uint(1),
    "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"
        | "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => Uint(2),
    "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS" => Uint(4),
    "SAMPLER_FEEDBACK_MIN_MIP" => Uint(0),
    "SAMPLER_FEEDBACK_MIP_REGION_USED" => Uint(1),
    "ALL_MEMORY" => Uint(0xf),
    "UAV_MEMORY" => Uint(Barrier::UAV_MEMORY as u32),
    "GROUP_SHARED_MEMORY" => Uint(Barrier::GROUP_SHARED_MEMORY as u32),
    "NODE_INPUT_MEMORY" => Uint(Barrier::NODE_INPUT_MEMORY as u32),
    "NODE_OUTPUT_MEMORY" => Uint(Barrier::NODE_OUTPUT_MEMORY as u32),
    "GROUP_SYNC" => Uint(Barrier::GROUP_SYNC as u32),
    "GROUP_SCOPE" => Uint(Barrier::GROUP_SCOPE as u32),
    "REORDER_SCOPE" => Uint(Barrier::REORDER_SCOPE as u32),
    "DEVICE_SCOPE" => Uint(Barrier::DEVICE_SCOPE as u32),
};

pub(super) static VK: phf::Map<&'static str, Value> = phf::phf_map! {
    "CrossDeviceScope" => Uint(Scope::CrossDevice as u32),
    "DeviceScope" => Uint(Scope::Device as u32),
    "WorkgroupScope" => Uint(Scope::Workgroup as u32),
    "SubgroupScope" => Uint(Scope::Subgroup as u32),
    "InvocationScope" => Uint(Scope::Invocation as u32),
    "QueueFamilyScope" => Uint(Scope::QueueFamily as u32),
};

impl Program {
    pub(in crate::sema) fn builtin_value(&mut self, value: Value, span: Span) -> ExprId {
        match value {
            Uint(value) => self.add_literal(TypeId::UINT, value.into(), span),
            Heap { samplers } => {
                let ty = self.plain_object(ObjectKind::Heap { samplers });
                self.builtin_call(&intrinsics::HEAP, &[], ty, span)
            }
        }
    }
}
