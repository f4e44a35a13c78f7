//! What an application sees of a shader: buffer layouts, descriptor bindings, stage variables and execution modes.
//! It is worked out from declarations alone, by DXC's rules.

mod bindings;
mod declarations;
mod layout;
mod locations;
mod modes;
mod origin;
mod overlap;
mod resource;
mod semantic;
mod signature;
mod straddle;
mod uses;

pub(crate) use bindings::{Bindings, DescriptorId, Source};
pub(crate) use declarations::block_storage;
use declarations::inline_decoration;
pub(crate) use layout::{BitField, Layout, Layouts, MatrixForm, Member, Rule, StructLayout, matrix_stride};
pub(crate) use modes::{execution_model, execution_modes, stage_of};
pub(crate) use origin::{EntryOrigin, Origin, Origins};
pub(crate) use overlap::warn_of_shared_bindings;
pub(crate) use resource::*;
pub(crate) use signature::{FunctionPorts, Interpolation, NodeId, NodeKind, Port, Signature, StageVariable};
pub(crate) use straddle::refuse_straddling_vectors;
pub(crate) use uses::Uses;

use crate::diagnostic::Diagnostics;
use crate::ir::ScalarKind;
use crate::options::{LayoutRules, Options};
use crate::sema::{Object, ObjectKind, Program, Scalar, ScalarClass};
use crate::source::Interner;
use crate::syntax::ast::Modifiers;

/// What the rules in this module read, and where they report.
pub(crate) struct Context<'a, 'd> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub interner: &'a Interner,
    pub diagnostics: &'d mut Diagnostics,
}

/// The layout rule for each sort of buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub uniform: Rule,
    pub texture: Rule,
    /// Also for push constants, shader records and physical pointers.
    pub storage: Rule,
}

impl Rules {
    pub fn new(rules: LayoutRules) -> Self {
        let (uniform, texture, storage) = match rules {
            LayoutRules::Relaxed => (Rule::RelaxedStd140, Rule::RelaxedStd430, Rule::RelaxedStd430),
            LayoutRules::OpenGl => (Rule::Std140, Rule::Std430, Rule::Std430),
            LayoutRules::DirectX => (Rule::Direct3dConstants, Rule::Direct3dConstants, Rule::Scalar),
            LayoutRules::Scalar => (Rule::Scalar, Rule::Scalar, Rule::Scalar),
        };
        Self { uniform, texture, storage }
    }

    /// The layout of what a buffer or a `vk::BufferPointer` holds.
    pub fn element_layout(self, object: Object, options: &Options) -> Layout {
        let mut modifiers = object.element_modifiers;
        if options.row_major && !modifiers.contains(Modifiers::COLUMN_MAJOR) {
            modifiers |= Modifiers::ROW_MAJOR;
        }
        Layout::declared(self.of(object.kind), modifiers)
    }

    pub fn of(self, kind: ObjectKind) -> Rule {
        match kind {
            ObjectKind::ConstantBuffer => self.uniform,
            ObjectKind::TextureBuffer => self.texture,
            _ => self.storage,
        }
    }
}

/// The system-value semantics, each once for each built-in that it may be.
#[cfg(feature = "ide")]
pub(crate) fn system_values() -> impl Iterator<Item = (&'static str, Option<rspirv::spirv::BuiltIn>)> {
    semantic::SYSTEM_VALUES.iter().map(|row| (row.name, row.builtin.map(|(built_in, _)| built_in)))
}

pub(crate) fn scalar_kind(scalar: Scalar) -> ScalarKind {
    match scalar.class() {
        ScalarClass::Bool => ScalarKind::Bool,
        ScalarClass::Signed => ScalarKind::Int,
        ScalarClass::Unsigned => ScalarKind::Uint,
        ScalarClass::Float => ScalarKind::Float,
    }
}

/// Whether mesh and amplification shaders use `SPV_EXT_mesh_shader` rather than `SPV_NV_mesh_shader`.
pub(crate) fn uses_ext_mesh(options: &Options) -> bool {
    options.requests_extension("SPV_EXT_mesh_shader")
        || options.extensions.is_empty() && options.target_env.spirv_version() >= (1, 4)
}
