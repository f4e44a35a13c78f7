//! Types, interned with their layout and names.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{ConstantKind, Decoration, Module, Notes, Op, Operand, ScalarKind, StringId, Type, Value, short_hash, spv};

/// A storage class. It is a plain number, because inline SPIR-V may use one that no table knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StorageClass(pub u32);

macro_rules! storage_classes {
    ($($name:ident)*) => {
        #[allow(non_upper_case_globals, reason = "spelled as in SPIR-V, like its other enumerants")]
        impl StorageClass {
            $(pub const $name: Self = Self(spv::StorageClass::$name as u32);)*
        }
    };
}

storage_classes! {
    UniformConstant Input Uniform Output Workgroup Private Function PushConstant Image StorageBuffer
    CallableDataKHR IncomingCallableDataKHR RayPayloadKHR HitAttributeKHR IncomingRayPayloadKHR
    ShaderRecordBufferKHR PhysicalStorageBuffer TaskPayloadWorkgroupEXT HitObjectAttributeEXT
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind {
    Void,
    Bool,
    Int {
        width: u32,
        signed: bool,
    },
    Float {
        width: u32,
    },
    Vector {
        element: Type,
        count: u32,
    },
    /// `count` vectors of type `column`, in SPIR-V's terms.
    Matrix {
        column: Type,
        count: u32,
    },
    /// `length` is a constant or a specialization constant.
    Array {
        element: Type,
        length: Value,
        stride: Option<u32>,
    },
    RuntimeArray {
        element: Type,
        stride: Option<u32>,
    },
    Struct(Arc<StructType>),
    Pointer {
        storage: StorageClass,
        pointee: Type,
    },
    Image(ImageType),
    Sampler,
    SampledImage {
        image: Type,
    },
    AccelerationStructure,
    RayQuery,
    /// A value like any other, until the optimizer gives each a variable.
    HitObject,
    /// Any other type. Make one with [`Module::spirv_type`].
    Opaque {
        opcode: u16,
        operands: Box<[Operand]>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StructType {
    pub name: Option<StringId>,
    pub members: Vec<Member>,
    /// `Block`, `BufferBlock` and the like.
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub name: Option<StringId>,
    pub ty: Type,
    /// `Offset`, `MatrixStride`, `RowMajor`, `NonWritable` and the like.
    pub decorations: SmallVec<[Decoration; 1]>,
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageType {
    pub sampled_type: Type,
    pub dim: spv::Dim,
    /// 0 for no, 1 for yes, 2 for unknown.
    pub depth: u32,
    pub arrayed: bool,
    pub multisampled: bool,
    /// 1 for a sampled image, 2 for a storage image.
    pub sampled: u32,
    pub format: spv::ImageFormat,
}

impl Type {
    pub const VOID: Type = Type(0);
    pub const BOOL: Type = Type(1);
    pub const I32: Type = Type(2);
    pub const U32: Type = Type(3);
    pub const F32: Type = Type(4);

    /// The kinds of the constants above, in order.
    pub(super) const PREDEFINED: [TypeKind; 5] = [
        TypeKind::Void,
        TypeKind::Bool,
        TypeKind::Int { width: 32, signed: true },
        TypeKind::Int { width: 32, signed: false },
        TypeKind::Float { width: 32 },
    ];
}

/// Making types.
impl Module {
    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        let hash = match kind {
            TypeKind::Vector { element, count } => return self.intern_vector(element, count),
            TypeKind::Pointer { storage, pointee } => return self.pointer_type(storage, pointee),
            _ => short_hash(&kind),
        };
        self.type_ids.find(hash, |known| self.types[known] == kind).unwrap_or_else(|| self.add_type(hash, kind))
    }

    fn add_type(&mut self, hash: u32, kind: TypeKind) -> Type {
        let ty = self.distinct_type(kind);
        self.type_ids.insert(hash, ty);
        ty
    }

    fn intern_vector(&mut self, element: Type, count: u32) -> Type {
        let hash = short_hash((count, element));
        let is_equal = |known: Type| match self.types[known] {
            TypeKind::Vector { element: own, count: lanes } => (own, lanes) == (element, count),
            _ => false,
        };
        self.type_ids.find(hash, is_equal).unwrap_or_else(|| self.add_type(hash, TypeKind::Vector { element, count }))
    }

    pub fn int_type(&mut self, width: u32, signed: bool) -> Type {
        self.intern_type(TypeKind::Int { width, signed })
    }

    pub fn float_type(&mut self, width: u32) -> Type {
        self.intern_type(TypeKind::Float { width })
    }

    pub fn scalar_type(&mut self, kind: ScalarKind, width: u32) -> Type {
        match (kind, width) {
            (ScalarKind::Bool, _) => Type::BOOL,
            (ScalarKind::Int, 32) => Type::I32,
            (ScalarKind::Uint, 32) => Type::U32,
            (ScalarKind::Float, 32) => Type::F32,
            (ScalarKind::Float, _) => self.float_type(width),
            _ => self.int_type(width, kind == ScalarKind::Int),
        }
    }

    /// A vector, or `element` itself when `count` is 1.
    pub fn vector_type(&mut self, element: Type, count: u32) -> Type {
        if count == 1 { element } else { self.intern_vector(element, count) }
    }

    pub fn matrix_type(&mut self, column: Type, count: u32) -> Type {
        self.intern_type(TypeKind::Matrix { column, count })
    }

    pub fn array_type(&mut self, element: Type, length: u32, stride: Option<u32>) -> Type {
        let length = self.const_u32(length);
        self.intern_type(TypeKind::Array { element, length, stride })
    }

    pub fn runtime_array_type(&mut self, element: Type, stride: Option<u32>) -> Type {
        self.intern_type(TypeKind::RuntimeArray { element, stride })
    }

    pub fn pointer_type(&mut self, storage: StorageClass, pointee: Type) -> Type {
        let hash = short_hash((pointee, storage));
        let known = self.type_ids.find(hash, |known| self.as_pointer(known) == Some((storage, pointee)));
        known.unwrap_or_else(|| self.add_type(hash, TypeKind::Pointer { storage, pointee }))
    }

    pub fn struct_type(&mut self, definition: StructType) -> Type {
        self.intern_type(TypeKind::Struct(Arc::new(definition)))
    }

    /// A struct without names or layout, such as the result of a sparse fetch.
    pub fn tuple_type(&mut self, members: &[Type]) -> Type {
        let members = members.iter().map(|&ty| Member { ty, ..Member::default() }).collect();
        self.struct_type(StructType { members, ..StructType::default() })
    }

    /// A struct that equals no other, and that may contain pointers to itself.
    /// Give it members with [`Module::define_struct`].
    pub fn declare_struct(&mut self) -> Type {
        self.distinct_type(TypeKind::Struct(Arc::default()))
    }

    /// A type that equals no other, so that it can have decorations of its own.
    pub fn distinct_type(&mut self, kind: TypeKind) -> Type {
        self.types.push(kind);
        Type(self.types.len() as u32 - 1)
    }

    pub fn define_struct(&mut self, declared: Type, definition: StructType) {
        self.types[declared] = TypeKind::Struct(Arc::new(definition));
    }

    /// The twin of `ty` that has no offsets or strides, and so may be that of a local variable.
    pub fn without_layout(&mut self, ty: Type) -> Type {
        self.twin_without_layout(ty, &mut FxHashMap::default())
    }

    fn twin_without_layout(&mut self, ty: Type, known: &mut FxHashMap<Type, Type>) -> Type {
        if let Some(&twin) = known.get(&ty) {
            return twin;
        }
        let mut kind = self.types[ty].clone();
        match &mut kind {
            TypeKind::Array { element, stride, .. } => {
                (*element, *stride) = (self.twin_without_layout(*element, known), None)
            }
            TypeKind::Struct(definition) => {
                use spv::Decoration::{Block, BufferBlock, Offset};
                let definition = Arc::make_mut(definition);
                definition.decorations.retain(|own| own.kind != Block as u32 && own.kind != BufferBlock as u32);
                for member in &mut definition.members {
                    member.ty = self.twin_without_layout(member.ty, known);
                    if Decoration::find(&member.decorations, Offset).is_some() {
                        member.decorations.clear();
                    }
                }
            }
            _ => {}
        }
        let twin = if kind == self.types[ty] { ty } else { self.intern_type(kind) };
        known.insert(ty, twin);
        twin
    }

    /// The type that `opcode` declares. A spelling of a type with a [`TypeKind`] of its own is that type.
    pub fn spirv_type(&mut self, opcode: u16, operands: &[Operand]) -> Type {
        let kind = self.known_spelling(opcode, operands);
        self.intern_type(kind.unwrap_or_else(|| TypeKind::Opaque { opcode, operands: operands.into() }))
    }

    fn known_spelling(&self, opcode: u16, operands: &[Operand]) -> Option<TypeKind> {
        use Operand::{Literal as L, Type as T};
        Some(match (Op::from_u32(opcode.into())?, operands) {
            (Op::TypeVoid, []) => TypeKind::Void,
            (Op::TypeBool, []) => TypeKind::Bool,
            (Op::TypeInt, &[L(width @ (8 | 16 | 32 | 64)), L(signed @ (0 | 1))]) => {
                TypeKind::Int { width, signed: signed == 1 }
            }
            (Op::TypeFloat, &[L(width @ (16 | 32 | 64))]) => TypeKind::Float { width },
            (Op::TypeVector, &[T(element), L(count @ 2..=4)]) => TypeKind::Vector { element, count },
            (Op::TypeMatrix, &[T(column), L(count @ 2..=4)]) => TypeKind::Matrix { column, count },
            (Op::TypeArray, &[T(element), Operand::Value(length)]) => TypeKind::Array { element, length, stride: None },
            (Op::TypeRuntimeArray, &[T(element)]) => TypeKind::RuntimeArray { element, stride: None },
            (Op::TypePointer, &[L(storage), T(pointee)]) => {
                TypeKind::Pointer { storage: StorageClass(storage), pointee }
            }
            (
                Op::TypeImage,
                &[T(sampled_type), L(dim), L(depth), L(arrayed @ (0 | 1)), L(ms @ (0 | 1)), L(sampled), L(format)],
            ) => TypeKind::Image(ImageType {
                sampled_type,
                dim: spv::Dim::from_u32(dim)?,
                depth,
                arrayed: arrayed == 1,
                multisampled: ms == 1,
                sampled,
                format: spv::ImageFormat::from_u32(format)?,
            }),
            (Op::TypeSampler, []) => TypeKind::Sampler,
            (Op::TypeSampledImage, &[T(image)]) => TypeKind::SampledImage { image },
            (Op::TypeAccelerationStructureKHR, []) => TypeKind::AccelerationStructure,
            (Op::TypeRayQueryKHR, []) => TypeKind::RayQuery,
            _ => return None,
        })
    }

    /// Attaches decorations, capabilities and extensions, which are written if the type is.
    pub fn annotate_type(&mut self, ty: Type, notes: Notes) {
        self.type_notes.entry(ty).or_default().merge(notes);
    }
}

/// Asking about types.
impl Module {
    #[inline]
    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.types[ty]
    }

    /// The scalar in a vector or matrix; any other type itself.
    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self.types[ty] {
            TypeKind::Vector { element, .. } => element,
            TypeKind::Matrix { column, .. } => self.scalar_of(column),
            _ => ty,
        }
    }

    /// The kind and width of a scalar type, or of the scalars in a vector or matrix.
    #[inline]
    pub fn scalar_kind(&self, ty: Type) -> Option<(ScalarKind, u32)> {
        match self.types[self.scalar_of(ty)] {
            TypeKind::Bool => Some((ScalarKind::Bool, 1)),
            TypeKind::Int { width, signed: true } => Some((ScalarKind::Int, width)),
            TypeKind::Int { width, signed: false } => Some((ScalarKind::Uint, width)),
            TypeKind::Float { width } => Some((ScalarKind::Float, width)),
            _ => None,
        }
    }

    pub fn is_float(&self, ty: Type) -> bool {
        matches!(self.types[self.scalar_of(ty)], TypeKind::Float { .. })
    }

    /// The widths of all the numbers in a type, or-ed together. A pointer has 64 bits.
    pub fn scalar_widths(&self, ty: Type) -> u32 {
        self.widths_outside(ty, &mut FxHashSet::default())
    }

    /// Leaves out the structs in `seen`, since one may occur exponentially often.
    fn widths_outside(&self, ty: Type, seen: &mut FxHashSet<Type>) -> u32 {
        match &self.types[self.scalar_of(self.without_arrays(ty))] {
            TypeKind::Int { width, .. } | TypeKind::Float { width } => *width,
            TypeKind::Pointer { .. } => 64,
            TypeKind::Opaque { opcode, operands } => match (Op::from_u32((*opcode).into()), operands.first()) {
                (Some(Op::TypeFloat), Some(&Operand::Literal(width))) => width,
                (Some(Op::TypeVector | Op::TypeVectorIdEXT), Some(&Operand::Type(part))) => {
                    self.widths_outside(part, seen)
                }
                _ => 0,
            },
            TypeKind::Struct(definition) => {
                let mut widths = |member: Type| {
                    let is_repeated = self.as_struct(self.without_arrays(member)).is_some() && !seen.insert(member);
                    if is_repeated { 0 } else { self.widths_outside(member, seen) }
                };
                definition.members.iter().fold(0, |all, member| all | widths(member.ty))
            }
            _ => 0,
        }
    }

    /// Whether a global of this class and type is a storage buffer or an array of them, in either spelling.
    pub fn is_storage_buffer(&self, storage: StorageClass, ty: Type) -> bool {
        let is_marked =
            |block: &StructType| Decoration::find(&block.decorations, spv::Decoration::BufferBlock).is_some();
        storage == StorageClass::StorageBuffer
            || storage == StorageClass::Uniform && self.as_struct(self.without_arrays(ty)).is_some_and(is_marked)
    }

    /// The size of a vector; 1 for any other type.
    #[inline]
    pub fn lanes(&self, ty: Type) -> u32 {
        if let TypeKind::Vector { count, .. } = self.types[ty] { count } else { 1 }
    }

    /// `scalar`, or a vector of it with as many lanes as `shape`.
    pub fn with_scalar(&mut self, shape: Type, scalar: Type) -> Type {
        self.vector_type(scalar, self.lanes(shape))
    }

    /// How many components, columns, elements or members a composite has, if that is known.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match &self.types[ty] {
            TypeKind::Vector { count, .. } | TypeKind::Matrix { count, .. } => Some(*count),
            TypeKind::Array { length, .. } => self.as_u32(*length),
            TypeKind::Struct(definition) => Some(definition.members.len() as u32),
            _ => None,
        }
    }

    /// The type of one part of a composite, or void if it has no such part. `index` matters only in a struct.
    #[inline]
    pub fn part_type(&self, ty: Type, index: u32) -> Type {
        match &self.types[ty] {
            TypeKind::Vector { element, .. }
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element, .. } => *element,
            TypeKind::Struct(definition) => definition.members.get(index as usize).map_or(Type::VOID, |m| m.ty),
            // Cooperative matrices and vectors name their component type first.
            TypeKind::Opaque { operands, .. } => match operands.first() {
                Some(&Operand::Type(component)) => component,
                _ => Type::VOID,
            },
            _ => Type::VOID,
        }
    }

    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<(StorageClass, Type)> {
        match self.types[ty] {
            TypeKind::Pointer { storage, pointee } => Some((storage, pointee)),
            _ => None,
        }
    }

    /// Where a pointer type points, also an untyped one.
    pub fn storage_behind(&self, ty: Type) -> Option<StorageClass> {
        match self.types[ty] {
            TypeKind::Opaque { opcode, ref operands } if opcode == Op::TypeUntypedPointerKHR as u16 => {
                operands.first()?.literal().map(StorageClass)
            }
            _ => self.as_pointer(ty).map(|(storage, _)| storage),
        }
    }

    /// What a pointer type points to; void for any other type.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Type {
        self.as_pointer(ty).map_or(Type::VOID, |(_, pointee)| pointee)
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&StructType> {
        if let TypeKind::Struct(definition) = &self.types[ty] { Some(definition) } else { None }
    }

    /// The image type of an image or a sampled image.
    pub fn as_image(&self, ty: Type) -> Option<ImageType> {
        match self.types[ty] {
            TypeKind::Image(image) => Some(image),
            TypeKind::SampledImage { image } => self.as_image(image),
            _ => None,
        }
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.types[ty], TypeKind::Array { .. } | TypeKind::RuntimeArray { .. })
    }

    /// The type under any number of array dimensions.
    pub fn without_arrays(&self, mut ty: Type) -> Type {
        while self.is_array(ty) {
            ty = self.part_type(ty, 0);
        }
        ty
    }

    /// Whether this is an image, a sampler, both, or an acceleration structure.
    #[inline]
    pub fn is_handle(&self, ty: Type) -> bool {
        use TypeKind::*;
        matches!(self.types[ty], Image(_) | Sampler | SampledImage { .. } | AccelerationStructure)
    }

    /// Whether Vulkan lets no variable, phi or composite hold this: a handle, a ray query or a logical pointer.
    #[inline]
    pub fn is_resource(&self, ty: Type) -> bool {
        match self.types[ty] {
            TypeKind::Pointer { storage, .. } => storage != StorageClass::PhysicalStorageBuffer,
            TypeKind::RayQuery => true,
            _ => self.is_handle(ty),
        }
    }

    /// The type of the part of a `ty` at `path`.
    pub fn type_at(&self, ty: Type, path: &[u32]) -> Type {
        path.iter().fold(ty, |ty, &index| self.part_type(ty, index))
    }

    /// The type that an access chain reaches from `ty`.
    #[inline]
    pub fn indexed_type(&self, ty: Type, indices: &[Value]) -> Type {
        indices.iter().fold(ty, |ty, &index| {
            let member = match self.constant(index).map(|constant| &constant.kind) {
                Some(&ConstantKind::Scalar(bits)) => bits as u32,
                _ => 0,
            };
            self.part_type(ty, member)
        })
    }
}
