//! Which capabilities each instruction, type, variable and mode needs: the grammar's, and Vulkan's besides.

use rspirv::dr::Operand as Enumerant;
use rspirv::grammar::INSTRUCTION_TABLE;
use rustc_hash::FxHashSet;

use super::Writer;
use crate::ir::spv::{BuiltIn, Capability as Cap, Dim, ExecutionModel as Model};
use crate::ir::{
    ConstantKind, Decoration, Flags, Function, GlobalId, Glsl, ImageType, Inst, InstId, Jump, Op, Operand, ScalarKind,
    StorageClass, Type, TypeKind, Value, spv,
};

impl Writer<'_> {
    pub(super) fn need_enumerant(&mut self, enumerant: Option<Enumerant>) {
        if let Some(enumerant) = enumerant {
            self.need_row(&enumerant.required_capabilities(), &enumerant.required_extensions());
        }
    }

    pub(super) fn need_for_opcode(&mut self, opcode: u16) {
        if self.features.looked_up.insert((Op::Nop, opcode.into()))
            && let Some(row) = INSTRUCTION_TABLE.lookup_opcode(opcode.into())
        {
            self.need_row(row.capabilities, row.extensions);
        }
    }

    pub(super) fn need_for_model(&mut self, model: Model) {
        if self.options.extensions.iter().any(|name| name == "SPV_NV_ray_tracing") && is_ray_stage(model) {
            return self.need(Cap::RayTracingNV);
        }
        match model {
            _ if is_ray_stage(model) => self.need(Cap::RayTracingKHR),
            _ => self.need_enumerant(Some(Enumerant::ExecutionModel(model))),
        }
    }

    pub(super) fn need_for_mode(&mut self, mode: u32) {
        self.need_enumerant(spv::ExecutionMode::from_u32(mode).map(Enumerant::ExecutionMode));
        // These take a second extension besides their capability's.
        let row = spv::ExecutionMode::from_u32(mode).map(|mode| Enumerant::ExecutionMode(mode).required_extensions());
        if row.is_some_and(|names| names.contains(&"SPV_AMD_shader_early_and_late_fragment_tests")) {
            self.need_extension(&["SPV_AMD_shader_early_and_late_fragment_tests"]);
        }
    }

    pub(super) fn need_for_decoration(&mut self, op: Op, kind: u32) {
        match op {
            Op::DecorateId if self.version >= 2 => {}
            Op::Decorate | Op::MemberDecorate => {}
            _ => self.need_for_opcode(op as u16),
        }
        if self.features.looked_up.insert((Op::Decorate, kind)) {
            self.need_enumerant(spv::Decoration::from_u32(kind).map(Enumerant::Decoration));
        }
    }

    pub(super) fn need_for_builtin(&mut self, global: GlobalId, model: Model) {
        let global = &self.module.globals[global];
        let members = self.module.as_struct(self.module.without_arrays(global.ty)).map_or(&[][..], |s| &s.members);
        let lists = members.iter().map(|member| &member.decorations[..]).chain([&global.notes.decorations[..]]);
        let numbers = lists.filter_map(|list| Decoration::find(list, spv::Decoration::BuiltIn));
        let builtins: Vec<_> = numbers.filter_map(BuiltIn::from_u32).collect();
        let before_geometry =
            matches!(model, Model::Vertex | Model::TessellationControl | Model::TessellationEvaluation);
        let (outer, span) = (self.span, global.span);
        self.span = span.or(outer);
        for builtin in builtins {
            match builtin {
                BuiltIn::Layer | BuiltIn::ViewportIndex if before_geometry && self.version < 5 => {
                    self.need(Cap::ShaderViewportIndexLayerEXT);
                }
                BuiltIn::Layer if before_geometry => self.need(Cap::ShaderLayer),
                BuiltIn::ViewportIndex if before_geometry => self.need(Cap::ShaderViewportIndex),
                BuiltIn::Layer | BuiltIn::PrimitiveId if model == Model::Fragment => {
                    self.need_one_of(&[Cap::Geometry, Cap::MeshShadingEXT]);
                }
                BuiltIn::ViewportIndex if matches!(model, Model::Fragment | Model::Geometry) => {
                    self.need(Cap::MultiViewport);
                }
                _ => self.need_enumerant(Some(Enumerant::BuiltIn(builtin))),
            }
        }
        self.span = outer;
    }

    pub(super) fn need_for_type(&mut self, kind: &TypeKind, opcode: u16) {
        match *kind {
            TypeKind::Int { width: 8, .. } => self.need(Cap::Int8),
            TypeKind::Int { width: 64, .. } => self.need(Cap::Int64),
            TypeKind::Float { width: 64 } => self.need(Cap::Float64),
            TypeKind::Image(image) => self.need_for_image(image),
            TypeKind::Pointer { storage: storage @ StorageClass::PhysicalStorageBuffer, pointee } => {
                self.need_for_storage(storage, pointee);
            }
            TypeKind::Pointer { storage, .. } => self.need_for_storage_class(storage),
            TypeKind::AccelerationStructure | TypeKind::RayQuery => self.need_for_opcode(opcode),
            TypeKind::Opaque { ref operands, .. } => {
                self.need_for_opcode(opcode);
                self.need_for_inline_type(opcode, operands);
            }
            _ => {}
        }
    }

    fn need_for_image(&mut self, image: ImageType) {
        let storage = image.sampled == 2 && image.dim != Dim::DimSubpassData;
        let [sampled_form, storage_form] = match image.dim {
            Dim::Dim1D => [Cap::Sampled1D, Cap::Image1D],
            Dim::DimBuffer => [Cap::SampledBuffer, Cap::ImageBuffer],
            Dim::DimRect => [Cap::SampledRect, Cap::ImageRect],
            Dim::DimCube if image.arrayed => [Cap::SampledCubeArray, Cap::ImageCubeArray],
            Dim::DimSubpassData => [Cap::InputAttachment; 2],
            _ => [Cap::Shader; 2],
        };
        self.need(if storage { storage_form } else { sampled_form });
        if storage && image.multisampled {
            self.need(Cap::StorageImageMultisample);
            if image.arrayed {
                self.need(Cap::ImageMSArray);
            }
        }
        if matches!(self.module.kind(image.sampled_type), TypeKind::Int { width: 64, .. }) {
            self.need(Cap::Int64ImageEXT);
        }
        self.need_enumerant(Some(Enumerant::ImageFormat(image.format)));
    }

    fn need_for_storage_class(&mut self, storage: StorageClass) {
        let storage = self.spelled(storage);
        if self.features.looked_up.insert((Op::TypePointer, storage.0)) {
            self.need_enumerant(spv::StorageClass::from_u32(storage.0).map(Enumerant::StorageClass));
        }
    }

    /// What it takes to keep a `ty` in this storage class.
    pub(super) fn need_for_storage(&mut self, storage: StorageClass, ty: Type) {
        self.need_for_storage_class(storage);
        let descriptors =
            matches!(storage, StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer);
        if descriptors && matches!(self.module.kind(ty), TypeKind::RuntimeArray { .. }) {
            self.need(Cap::RuntimeDescriptorArray);
        }
        let [for_8, for_16] = match storage {
            _ if self.module.is_storage_buffer(storage, ty) || storage == StorageClass::PhysicalStorageBuffer => {
                // Only the 16-bit capability covers the old spelling of a storage buffer.
                let old = self.spelled(storage) == StorageClass::Uniform;
                let bytes = if old { Cap::UniformAndStorageBuffer8BitAccess } else { Cap::StorageBuffer8BitAccess };
                [bytes, Cap::StorageBuffer16BitAccess]
            }
            StorageClass::Uniform => [Cap::UniformAndStorageBuffer8BitAccess, Cap::UniformAndStorageBuffer16BitAccess],
            StorageClass::PushConstant => [Cap::StoragePushConstant8, Cap::StoragePushConstant16],
            StorageClass::Input | StorageClass::Output => [Cap::Int8, Cap::StorageInputOutput16],
            _ => return,
        };
        let widths = self.module.scalar_widths(ty);
        for (width, capability) in [(8, for_8), (16, for_16)] {
            if widths & width != 0 {
                self.need(capability);
            }
        }
    }

    pub(super) fn need_for_inst(&mut self, function: &Function, id: InstId) {
        const fn code(op: Op) -> u16 {
            op as u16
        }
        let inst = &function.insts[id];
        let operands = function.operands_of(id);
        let opcode = inst.opcode;
        if inst.op == Inst::VERBATIM {
            self.need_for_inline_inst(function, id);
        }
        let within = |first: Op, last: Op| (code(first)..=code(last)).contains(&opcode);
        if within(Op::ConvertFToU, Op::BitCount) || within(Op::VectorExtractDynamic, Op::SampledImage) {
            return;
        }
        let value = |index: usize| operands.get(index).and_then(|operand| operand.value());
        let type_of = |index| value(index).map_or(Type::VOID, |value| self.module.type_in(function, value));
        let (first_type, first_literal) = (type_of(0), operands.iter().find_map(|operand| operand.literal()));
        let Some(op) = Op::from_u32(opcode.into()) else { return };
        match op {
            Op::Load | Op::Store => return,
            Op::AccessChain => return self.need_for_indexing(function, id),
            Op::ExtInst => {
                let interpolation = Glsl::InterpolateAtCentroid as u32..=Glsl::InterpolateAtOffset as u32;
                if function.as_glsl(id).is_some_and(|(op, _)| interpolation.contains(&(op as u32))) {
                    self.need(Cap::InterpolationFunction);
                }
                return;
            }
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                if let Some(image) = self.module.as_image(first_type)
                    && image.format == spv::ImageFormat::Unknown
                    && image.dim != Dim::DimSubpassData
                {
                    let (read, write) = (Cap::StorageImageReadWithoutFormat, Cap::StorageImageWriteWithoutFormat);
                    self.need(if op == Op::ImageWrite { write } else { read });
                }
            }
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                let forms = match op {
                    Op::AtomicFAddEXT => [Cap::AtomicFloat16AddEXT, Cap::AtomicFloat32AddEXT, Cap::AtomicFloat64AddEXT],
                    _ => [Cap::AtomicFloat16MinMaxEXT, Cap::AtomicFloat32MinMaxEXT, Cap::AtomicFloat64MinMaxEXT],
                };
                match *self.module.kind(inst.ty) {
                    TypeKind::Float { width } => self.need(forms[width as usize / 32]),
                    TypeKind::Vector { .. } => self.need(Cap::AtomicFloat16VectorNV),
                    _ => {}
                }
            }
            _ if within(Op::AtomicLoad, Op::AtomicXor) => {
                let kind = self.module.scalar_kind(self.module.pointee(first_type));
                if matches!(kind, Some((ScalarKind::Int | ScalarKind::Uint, 64))) {
                    self.need(Cap::Int64Atomics);
                }
            }
            _ if within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => {
                use spv::GroupOperation::*;
                return match first_literal.and_then(spv::GroupOperation::from_u32) {
                    Some(Reduce | InclusiveScan | ExclusiveScan) => self.need(Cap::GroupNonUniformArithmetic),
                    Some(ClusteredReduce) => self.need(Cap::GroupNonUniformClustered),
                    operation => self.need_enumerant(operation.map(Enumerant::GroupOperation)),
                };
            }
            _ if within(Op::SDot, Op::SUDotAccSat) => self.need(match self.module.kind(first_type) {
                TypeKind::Vector { count: 4, .. } if self.module.scalar_widths(first_type) == 8 => {
                    Cap::DotProductInput4x8Bit
                }
                TypeKind::Vector { .. } => Cap::DotProductInputAll,
                _ => Cap::DotProductInput4x8BitPacked,
            }),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixMulAddKHR => {
                self.need(Cap::VulkanMemoryModel);
            }
            Op::TraceRayKHR | Op::RayQueryInitializeKHR | Op::HitObjectTraceRayEXT => {
                if let Some(flags) = value(if op == Op::TraceRayKHR { 1 } else { 2 }) {
                    self.need_for_ray_flags(function, flags);
                }
            }
            Op::ControlBarrier | Op::MemoryBarrier => {
                let semantics = value(operands.len().saturating_sub(1)).and_then(|value| self.module.as_u32(value));
                let bits = spv::MemorySemantics::from_bits_truncate(semantics.unwrap_or(0));
                if Enumerant::MemorySemantics(bits).required_capabilities().contains(&Cap::VulkanMemoryModel) {
                    self.need(Cap::VulkanMemoryModel);
                }
            }
            _ => {}
        }
        if (within(Op::ImageSampleImplicitLod, Op::ImageWrite)
            || within(Op::ImageSparseSampleImplicitLod, Op::ImageSparseDrefGather)
            || op == Op::ImageSparseRead)
            && let Some(mask) = first_literal
            && self.features.looked_up.insert((Op::Image, mask))
        {
            let mask = Enumerant::ImageOperands(spv::ImageOperands::from_bits_truncate(mask));
            mask.required_capabilities().into_iter().for_each(|capability| self.need(capability));
        }
        self.need_for_opcode(opcode);
    }

    /// Ray flags are a value, so this asks what each constant needs that goes into it.
    fn need_for_ray_flags(&mut self, function: &Function, flags: Value) {
        let (mut waiting, mut seen, mut bits) = (vec![flags], FxHashSet::default(), 0);
        while let Some(value) = waiting.pop() {
            match value {
                _ if !seen.insert(value) => {}
                Value::Inst(id) => match function.insts[id].op {
                    Op::BitwiseOr | Op::BitwiseXor | Op::Bitcast | Op::CopyObject => {
                        waiting.extend(function.values_of(id))
                    }
                    Op::Select => waiting.extend(function.values_of(id).skip(1)),
                    Op::Phi => waiting.extend(merged_values(function, id)),
                    _ => {}
                },
                _ => match self.module.constant(value).map(|constant| &constant.kind) {
                    Some(&ConstantKind::Scalar(set) | &ConstantKind::Spec { default: set, .. }) => bits |= set as u32,
                    Some(ConstantKind::SpecOp { operands, .. }) => {
                        waiting.extend(operands.iter().filter_map(|operand| operand.value()))
                    }
                    _ => {}
                },
            }
        }
        let flags = spv::RayFlags::from_bits_truncate(bits);
        if flags.intersects(spv::RayFlags::SKIP_TRIANGLES_KHR | spv::RayFlags::SKIP_AAB_BS_KHR) {
            self.need(Cap::RayTraversalPrimitiveCullingKHR);
        }
        if flags.contains(spv::RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
            self.need(Cap::RayTracingOpacityMicromapEXT);
        }
    }

    /// What it takes to pick one of an array of descriptors.
    fn need_for_indexing(&mut self, function: &Function, id: InstId) {
        let &[Operand::Value(Value::Global(global)), Operand::Value(index @ Value::Inst(_)), ..] =
            function.operands_of(id)
        else {
            return;
        };
        let (storage, ty) = (self.module.globals[global].storage, self.module.globals[global].ty);
        if !self.module.is_array(ty) || self.module.is_specialized(index) {
            return;
        }
        let element = self.module.without_arrays(ty);
        let [dynamic, non_uniform] = match (storage, self.module.as_image(element)) {
            _ if self.module.is_storage_buffer(storage, ty) => {
                [Cap::StorageBufferArrayDynamicIndexing, Cap::StorageBufferArrayNonUniformIndexing]
            }
            (StorageClass::Uniform, _) => {
                [Cap::UniformBufferArrayDynamicIndexing, Cap::UniformBufferArrayNonUniformIndexing]
            }
            (_, Some(ImageType { dim: Dim::DimSubpassData, .. })) => {
                [Cap::InputAttachmentArrayDynamicIndexing, Cap::InputAttachmentArrayNonUniformIndexing]
            }
            (_, Some(ImageType { dim: Dim::DimBuffer, sampled: 2, .. })) => {
                [Cap::StorageTexelBufferArrayDynamicIndexing, Cap::StorageTexelBufferArrayNonUniformIndexing]
            }
            (_, Some(ImageType { dim: Dim::DimBuffer, .. })) => {
                [Cap::UniformTexelBufferArrayDynamicIndexing, Cap::UniformTexelBufferArrayNonUniformIndexing]
            }
            (_, Some(ImageType { sampled: 2, .. })) => {
                [Cap::StorageImageArrayDynamicIndexing, Cap::StorageImageArrayNonUniformIndexing]
            }
            (_, image) if image.is_some() || *self.module.kind(element) == TypeKind::Sampler => {
                [Cap::SampledImageArrayDynamicIndexing, Cap::SampledImageArrayNonUniformIndexing]
            }
            _ => return,
        };
        if function.insts[id].flags.contains(Flags::NON_UNIFORM) {
            self.need(non_uniform);
        } else if !self.features.has(dynamic) && self.is_allowed(dynamic) {
            self.need(dynamic);
        }
    }
}

/// The values that a construct's result, or a parameter of one of its blocks, may be given.
fn merged_values(function: &Function, phi: InstId) -> Vec<Value> {
    let mut values = Vec::new();
    for block in function.block_order().into_iter().map(|block| &function.blocks[block]) {
        let mut take = |phis: &[InstId], args: &[Value]| {
            values.extend(phis.iter().position(|&other| other == phi).and_then(|at| args.get(at)));
        };
        take(&block.params, &block.entry_args);
        if let Jump::Exit(construct) = block.jump {
            take(&function.constructs[construct].results, &block.args);
        }
    }
    values
}

pub(super) fn is_ray_stage(model: Model) -> bool {
    (Model::RayGenerationKHR as u32..=Model::CallableKHR as u32).contains(&(model as u32))
}
