//! The types of resources, of their blocks, and of device addresses.

use smallvec::smallvec;

use super::Emitter;
use crate::diagnostic::Code;
use crate::interface::{self, Layout, Rule};
use crate::ir::{self, Decoration, ImageType, StorageClass, StructType, TypeKind, spv};
use crate::lower::queries::matrix_decorations;
use crate::options::TargetEnv;
use crate::sema::{Access, Dimension, ImageShape, Object, ObjectKind, Scalar, Type, TypeId};

/// The variable that binds a resource.
pub(in crate::lower) struct DescriptorType {
    pub storage: StorageClass,
    pub contents: ir::Type,
}

impl Emitter<'_> {
    pub(super) fn object_type(&mut self, object: Object) -> ir::Type {
        match object.kind {
            ObjectKind::RayQuery => self.b.intern_type(TypeKind::RayQuery),
            ObjectKind::HitObject => {
                let hit = self.b.intern_type(TypeKind::HitObject);
                self.b.tuple_type(&[hit, ir::Type::BOOL])
            }
            ObjectKind::InputPatch | ObjectKind::OutputPatch => {
                let point = self.ty(object.element);
                self.b.array_type(point, object.value, None)
            }
            ObjectKind::Stream(_) | ObjectKind::Heap { .. } => self.b.tuple_type(&[]),
            ObjectKind::Node(class) => self.node_type(object, class),
            ObjectKind::HeapSlot { .. } => ir::Type::U32,
            ObjectKind::BufferPointer => {
                let layout = self.element_layout(object);
                self.address_type(object.element, layout)
            }
            kind if interface::has_counter(kind) => {
                let (buffer, counter) = (self.handle_type(object), self.counter_block());
                let counter = self.b.pointer_type(StorageClass::StorageBuffer, counter);
                self.b.tuple_type(&[buffer, counter])
            }
            _ => self.handle_type(object),
        }
    }

    /// A resource without its counter.
    pub(super) fn handle_type(&mut self, object: Object) -> ir::Type {
        match self.descriptor_type(object, None) {
            DescriptorType { storage: StorageClass::UniformConstant, contents } => contents,
            DescriptorType { storage, contents } => self.b.pointer_type(storage, contents),
        }
    }

    pub fn descriptor_type(&mut self, object: Object, format: Option<spv::ImageFormat>) -> DescriptorType {
        let kind = match object.kind {
            ObjectKind::Sampler { .. } => TypeKind::Sampler,
            ObjectKind::AccelerationStructure => TypeKind::AccelerationStructure,
            ObjectKind::Image(shape, access) => {
                let is_typed = access != Access::Read || shape.dimension == Dimension::Buffer;
                let derived = (is_typed && !self.options.unknown_image_format)
                    .then(|| interface::derived_format(self.program, object.element));
                let format = format.or(derived).unwrap_or(spv::ImageFormat::Unknown);
                let sampled = if access == Access::Read { 1 } else { 2 };
                TypeKind::Image(ImageType { sampled, format, ..self.image_type(object.element, shape) })
            }
            ObjectKind::SampledImage(shape) => {
                let image = TypeKind::Image(ImageType { depth: 0, ..self.image_type(object.element, shape) });
                TypeKind::SampledImage { image: self.b.intern_type(image) }
            }
            ObjectKind::SubpassInput { multisampled } => {
                let shape = ImageShape { dimension: Dimension::D2, arrayed: false, multisampled };
                let image = self.image_type(object.element, shape);
                TypeKind::Image(ImageType { dim: spv::Dim::DimSubpassData, sampled: 2, ..image })
            }
            kind => {
                let is_uniform = kind == ObjectKind::ConstantBuffer;
                let storage = if is_uniform { StorageClass::Uniform } else { StorageClass::StorageBuffer };
                let rule = self.element_layout(object).rule;
                return DescriptorType { storage, contents: self.block_type(object, rule) };
            }
        };
        DescriptorType { storage: StorageClass::UniformConstant, contents: self.b.intern_type(kind) }
    }

    fn image_type(&mut self, element: TypeId, shape: ImageShape) -> ImageType {
        // Vulkan hands out texels in 32 bits, or as 64-bit integers. Narrower elements are converted at each access.
        let scalar = match interface::texel_components(self.program, element).0 {
            scalar if self.options.target_env == TargetEnv::Universal1_5 => scalar,
            Scalar::F16 => Scalar::F32,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            Scalar::F64 => {
                self.error(Code::InvalidType, "Vulkan has no images of `double`; use `uint2` and `asdouble`");
                Scalar::F32
            }
            scalar => scalar,
        };
        ImageType {
            sampled_type: self.stored_scalar(scalar, Rule::Stage),
            dim: match shape.dimension {
                Dimension::D1 => spv::Dim::Dim1D,
                Dimension::D2 => spv::Dim::Dim2D,
                Dimension::D3 => spv::Dim::Dim3D,
                Dimension::Cube => spv::Dim::DimCube,
                Dimension::Buffer => spv::Dim::DimBuffer,
            },
            depth: 2,
            arrayed: shape.arrayed,
            multisampled: shape.multisampled,
            sampled: 1,
            format: spv::ImageFormat::Unknown,
        }
    }

    /// The layout of what a buffer or a `vk::BufferPointer` holds.
    pub fn element_layout(&mut self, object: Object) -> Layout {
        let mut layout = self.rules.element_layout(object, self.options);
        if let (Type::Struct(id), Rule::Direct3dConstants) = (self.program.ty(object.element), layout.rule) {
            layout.rule = self.layouts.of_struct(id, layout.rule).rule_for_buffer(layout.rule);
        }
        layout
    }

    /// A physical pointer to a `ty`. Only a member can say how a matrix lies, so a struct is put around matrices.
    pub fn address_type(&mut self, ty: TypeId, layout: Layout) -> ir::Type {
        let mut pointee = self.ty_in(ty, layout);
        if let Some(order) = matrix_decorations(self.program, ty, layout) {
            let decorations = order.into_iter().chain([Decoration::new(spv::Decoration::Offset, &[0])]).collect();
            let members = vec![ir::Member { name: None, ty: pointee, decorations }];
            pointee = self.b.struct_type(StructType { name: None, members, decorations: Vec::new() });
        }
        self.b.pointer_type(StorageClass::PhysicalStorageBuffer, pointee)
    }

    /// The pointer to the `ty` itself, from a value of [`Self::address_type`].
    pub fn at_address(&mut self, address: ir::Value, ty: TypeId, layout: Layout) -> ir::Value {
        if matrix_decorations(self.program, ty, layout).is_some() { self.b.access_part(address, 0) } else { address }
    }

    /// The `Block` struct of a buffer.
    pub fn block_type(&mut self, object: Object, rule: Rule) -> ir::Type {
        if let Some(&known) = self.types.blocks.get(&(object, rule)) {
            return known;
        }
        let mut name = format!("type.{}", interface::class_name(object.kind));
        if object.element != TypeId::VOID {
            name = format!("{name}.{}", interface::type_name(self.program, self.interner, object.element));
        }
        let definition = match (object.kind, self.program.ty(object.element)) {
            (ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, Type::Struct(id)) => {
                let members = self.layouts.of_struct(id, rule);
                self.struct_of(&name, &self.program[id].fields, &members, rule)
            }
            (kind, _) => {
                let is_raw = matches!(kind, ObjectKind::ByteAddressBuffer(_));
                let element = if is_raw { TypeId::UINT } else { object.element };
                let layout = self.element_layout(object);
                let (stride, stored) = (self.element_stride(element, layout), self.ty_in(element, layout));
                self.check_storable(element, self.b.span, stride);
                let mut decorations = smallvec![Decoration::new(spv::Decoration::Offset, &[0])];
                decorations.extend(matrix_decorations(self.program, element, layout).into_iter().flatten());
                let member =
                    ir::Member { name: None, ty: self.b.runtime_array_type(stored, Some(stride)), decorations };
                StructType { name: Some(self.b.intern_string(&name)), members: vec![member], decorations: Vec::new() }
            }
        };
        let is_read_only = matches!(
            object.kind,
            ObjectKind::TextureBuffer
                | ObjectKind::StructuredBuffer(Access::Read)
                | ObjectKind::ByteAddressBuffer(Access::Read)
        );
        let block = self.block_struct(definition, is_read_only);
        self.types.blocks.insert((object, rule), block);
        block
    }

    pub fn block_struct(&mut self, mut definition: StructType, is_read_only: bool) -> ir::Type {
        definition.decorations.push(Decoration::new(spv::Decoration::Block, &[]));
        for member in definition.members.iter_mut().filter(|_| is_read_only) {
            member.decorations.push(Decoration::new(spv::Decoration::NonWritable, &[]));
        }
        self.b.struct_type(definition)
    }

    pub fn counter_block(&mut self) -> ir::Type {
        let decorations = smallvec![Decoration::new(spv::Decoration::Offset, &[0])];
        let members = vec![ir::Member { name: Some(self.b.intern_string("counter")), ty: ir::Type::I32, decorations }];
        let name = Some(self.b.intern_string("type.ACSBuffer.counter"));
        self.block_struct(StructType { name, members, decorations: Vec::new() }, false)
    }
}
