//! The table of built-in types, and the template arguments that they take.

use crate::diagnostic::Code;
use crate::sema::Access::{RasterizerOrdered, Read, ReadWrite};
use crate::sema::NodeClass::*;
use crate::sema::ObjectKind::{self, *};
use crate::sema::checker::Checker;
use crate::sema::describe::count;
use crate::sema::scope::{Entity, Want};
use crate::sema::template::{TemplateArg, TemplateName};
use crate::sema::{Dimension, ImageShape, Object, Program, Scalar, Shape, Topology, Type, TypeId};
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::sema) enum Class {
    Object(ObjectKind),
    RayDesc,
    TriangleAttributes,
    /// `RAY_FLAG` and the like, which are `uint`.
    Flags,
    /// A setting of a Direct3D ray tracing pipeline, with a letter for each of its values: `s` a string, `i` an integer.
    Subobject(&'static str),
    /// `FeedbackTexture2D` and its array.
    Feedback,
}

const fn shape(dimension: Dimension, arrayed: bool, multisampled: bool) -> ImageShape {
    ImageShape { dimension, arrayed, multisampled }
}

const D1: ImageShape = shape(Dimension::D1, false, false);
const D1_ARRAY: ImageShape = shape(Dimension::D1, true, false);
const D2: ImageShape = shape(Dimension::D2, false, false);
const D2_ARRAY: ImageShape = shape(Dimension::D2, true, false);
const D2_MS: ImageShape = shape(Dimension::D2, false, true);
const D2_MS_ARRAY: ImageShape = shape(Dimension::D2, true, true);
const D3: ImageShape = shape(Dimension::D3, false, false);
const CUBE: ImageShape = shape(Dimension::Cube, false, false);
const CUBE_ARRAY: ImageShape = shape(Dimension::Cube, true, false);
const TEXELS: ImageShape = shape(Dimension::Buffer, false, false);

pub(super) static GLOBAL: phf::Map<&'static str, Class> = phf::phf_map! {
    "Texture1D" => Class::Object(Image(D1, Read)),
    "Texture1DArray" => Class::Object(Image(D1_ARRAY, Read)),
    "Texture2D" => Class::Object(Image(D2, Read)),
    "Texture2DArray" => Class::Object(Image(D2_ARRAY, Read)),
    "Texture2DMS" => Class::Object(Image(D2_MS, Read)),
    "Texture2DMSArray" => Class::Object(Image(D2_MS_ARRAY, Read)),
    "Texture3D" => Class::Object(Image(D3, Read)),
    "TextureCube" => Class::Object(Image(CUBE, Read)),
    "TextureCubeArray" => Class::Object(Image(CUBE_ARRAY, Read)),
    "Buffer" => Class::Object(Image(TEXELS, Read)),
    "StructuredBuffer" => Class::Object(StructuredBuffer(Read)),
    "ByteAddressBuffer" => Class::Object(ByteAddressBuffer(Read)),
    "RWTexture1D" => Class::Object(Image(D1, ReadWrite)),
    "RWTexture1DArray" => Class::Object(Image(D1_ARRAY, ReadWrite)),
    "RWTexture2D" => Class::Object(Image(D2, ReadWrite)),
    "RWTexture2DArray" => Class::Object(Image(D2_ARRAY, ReadWrite)),
    "RWTexture2DMS" => Class::Object(Image(D2_MS, ReadWrite)),
    "RWTexture2DMSArray" => Class::Object(Image(D2_MS_ARRAY, ReadWrite)),
    "RWTexture3D" => Class::Object(Image(D3, ReadWrite)),
    "RWBuffer" => Class::Object(Image(TEXELS, ReadWrite)),
    "RWStructuredBuffer" => Class::Object(StructuredBuffer(ReadWrite)),
    "RWByteAddressBuffer" => Class::Object(ByteAddressBuffer(ReadWrite)),
    "RasterizerOrderedTexture1D" => Class::Object(Image(D1, RasterizerOrdered)),
    "RasterizerOrderedTexture1DArray" => Class::Object(Image(D1_ARRAY, RasterizerOrdered)),
    "RasterizerOrderedTexture2D" => Class::Object(Image(D2, RasterizerOrdered)),
    "RasterizerOrderedTexture2DArray" => Class::Object(Image(D2_ARRAY, RasterizerOrdered)),
    "RasterizerOrderedTexture3D" => Class::Object(Image(D3, RasterizerOrdered)),
    "RasterizerOrderedBuffer" => Class::Object(Image(TEXELS, RasterizerOrdered)),
    "RasterizerOrderedStructuredBuffer" => Class::Object(StructuredBuffer(RasterizerOrdered)),
    "RasterizerOrderedByteAddressBuffer" => Class::Object(ByteAddressBuffer(RasterizerOrdered)),
    "AppendStructuredBuffer" => Class::Object(AppendBuffer),
    "ConsumeStructuredBuffer" => Class::Object(ConsumeBuffer),
    "ConstantBuffer" => Class::Object(ConstantBuffer),
    "TextureBuffer" => Class::Object(TextureBuffer),
    "SubpassInput" => Class::Object(SubpassInput { multisampled: false }),
    "SubpassInputMS" => Class::Object(SubpassInput { multisampled: true }),
    "SamplerComparisonState" => Class::Object(Sampler { comparison: true }),
    "RaytracingAccelerationStructure" => Class::Object(AccelerationStructure),
    "RayQuery" => Class::Object(RayQuery),
    "InputPatch" => Class::Object(InputPatch),
    "OutputPatch" => Class::Object(OutputPatch),
    "PointStream" => Class::Object(Stream(Topology::Point)),
    "LineStream" => Class::Object(Stream(Topology::Line)),
    "TriangleStream" => Class::Object(Stream(Topology::Triangle)),
    "SamplerState" | "sampler" | "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" =>
        Class::Object(Sampler { comparison: false }),
    "DispatchNodeInputRecord" => Class::Object(Node(DispatchInput(Read))),
    "RWDispatchNodeInputRecord" => Class::Object(Node(DispatchInput(ReadWrite))),
    "GroupNodeInputRecords" => Class::Object(Node(GroupInput(Read))),
    "RWGroupNodeInputRecords" => Class::Object(Node(GroupInput(ReadWrite))),
    "ThreadNodeInputRecord" => Class::Object(Node(ThreadInput(Read))),
    "RWThreadNodeInputRecord" => Class::Object(Node(ThreadInput(ReadWrite))),
    "EmptyNodeInput" => Class::Object(Node(EmptyInput)),
    "NodeOutput" => Class::Object(Node(Output { empty: false })),
    "EmptyNodeOutput" => Class::Object(Node(Output { empty: true })),
    "NodeOutputArray" => Class::Object(Node(OutputArray { empty: false })),
    "EmptyNodeOutputArray" => Class::Object(Node(OutputArray { empty: true })),
    "GroupNodeOutputRecords" => Class::Object(Node(GroupRecords)),
    "ThreadNodeOutputRecords" => Class::Object(Node(ThreadRecords)),
    "FeedbackTexture2D" | "FeedbackTexture2DArray" => Class::Feedback,
    "GlobalRootSignature" | "LocalRootSignature" => Class::Subobject("s"),
    "SubobjectToExportsAssociation" | "TriangleHitGroup" => Class::Subobject("ss"),
    "ProceduralPrimitiveHitGroup" => Class::Subobject("sss"),
    "StateObjectConfig" | "RaytracingPipelineConfig" => Class::Subobject("i"),
    "RaytracingShaderConfig" | "RaytracingPipelineConfig1" => Class::Subobject("ii"),
    "RayDesc" => Class::RayDesc,
    "BuiltInTriangleIntersectionAttributes" => Class::TriangleAttributes,
    "RAY_FLAG" | "RAYQUERY_FLAG" | "COMMITTED_STATUS" | "CANDIDATE_TYPE" | "MEMORY_TYPE_FLAG"
        | "BARRIER_SEMANTIC_FLAG" => Class::Flags,
};

pub(super) static VK: phf::Map<&'static str, Class> = phf::phf_map! {
    "SampledTexture1D" => Class::Object(SampledImage(D1)),
    "SampledTexture1DArray" => Class::Object(SampledImage(D1_ARRAY)),
    "SampledTexture2D" => Class::Object(SampledImage(D2)),
    "SampledTexture2DArray" => Class::Object(SampledImage(D2_ARRAY)),
    "SampledTexture2DMS" => Class::Object(SampledImage(D2_MS)),
    "SampledTexture2DMSArray" => Class::Object(SampledImage(D2_MS_ARRAY)),
    "SampledTexture3D" => Class::Object(SampledImage(D3)),
    "SampledTextureCUBE" => Class::Object(SampledImage(CUBE)),
    "SampledTextureCUBEArray" => Class::Object(SampledImage(CUBE_ARRAY)),
    "BufferPointer" => Class::Object(BufferPointer),
};

pub(in crate::sema) fn class_of(object: Object) -> Class {
    Class::Object(object.kind)
}

impl Class {
    pub(in crate::sema) fn name(self) -> &'static str {
        match self {
            Self::Object(kind) => kind.name(),
            Self::RayDesc => "RayDesc",
            Self::TriangleAttributes => "BuiltInTriangleIntersectionAttributes",
            Self::Flags => "uint",
            Self::Subobject(_) => "subobject",
            Self::Feedback => "FeedbackTexture2D",
        }
    }
}

impl ObjectKind {
    /// The name of the class, without its namespace.
    pub fn name(self) -> &'static str {
        match self {
            Sampler { comparison: false } => "SamplerState",
            HitObject => "HitObject",
            Heap { samplers: false } => "ResourceDescriptorHeap",
            Heap { samplers: true } => "SamplerDescriptorHeap",
            HeapSlot { samplers: false } => "ResourceDescriptorHeap[]",
            HeapSlot { samplers: true } => "SamplerDescriptorHeap[]",
            _ => {
                let mut classes = GLOBAL.entries().chain(VK.entries());
                classes.find(|(_, class)| **class == Class::Object(self)).map_or("object", |(name, _)| name)
            }
        }
    }

    /// How many values are among its template arguments, if only by default.
    pub(in crate::sema) fn value_count(self) -> usize {
        *self.parameters().values.end()
    }

    fn parameters(self) -> Parameters {
        let (contents, fewest, most) = match self {
            Image(shape, _) | SampledImage(shape) => (Some(Contents::Texel), 0, shape.multisampled.into()),
            SubpassInput { .. } => (Some(Contents::Texel), 0, 0),
            StructuredBuffer(_) | AppendBuffer | ConsumeBuffer | Stream(_) => (Some(Contents::Data), 0, 0),
            Node(EmptyInput | Output { empty: true } | OutputArray { empty: true }) => (None, 0, 0),
            ConstantBuffer | TextureBuffer | Node(_) => (Some(Contents::Struct), 0, 0),
            InputPatch | OutputPatch => (Some(Contents::Data), 1, 1),
            BufferPointer => (Some(Contents::Data), 0, 1),
            RayQuery => (None, 1, 2),
            _ => (None, 0, 0),
        };
        Parameters { contents, values: fewest..=most }
    }
}

/// The template parameters of a built-in class.
struct Parameters {
    /// What its type argument may be, if it takes one.
    contents: Option<Contents>,
    /// How many values follow that.
    values: std::ops::RangeInclusive<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    /// A scalar or vector, by default `float4`.
    Texel,
    Struct,
    Data,
}

impl Checker<'_> {
    /// A built-in class with these template arguments.
    pub(in crate::sema) fn builtin_type(&mut self, class: Class, arguments: &[TemplateArg], span: Span) -> TypeId {
        let (float2, float3) = (TypeId::vector(Scalar::F32, 2), TypeId::vector(Scalar::F32, 3));
        let ty = match class {
            Class::Object(kind) => self.object_type(kind, arguments, span),
            Class::Feedback => return self.fail_type(Code::Unsupported, span, "Vulkan has no sampler feedback"),
            Class::Subobject(_) => Err("a subobject can only be a global with a `{ }` list".into()),
            _ if !arguments.is_empty() => Err(format!("`{}` takes no template arguments", class.name())),
            Class::Flags => Ok(TypeId::UINT),
            Class::TriangleAttributes => Ok(self.builtin_struct(class.name(), &[("barycentrics", float2)])),
            Class::RayDesc => {
                let fields =
                    [("Origin", float3), ("TMin", TypeId::FLOAT), ("Direction", float3), ("TMax", TypeId::FLOAT)];
                Ok(self.builtin_struct(class.name(), &fields))
            }
        };
        ty.unwrap_or_else(|message| {
            self.error(Code::InvalidType, span, message);
            TypeId::ERROR
        })
    }

    /// Whether globals are subobjects. They configure only Direct3D, so they are checked and then forgotten.
    pub(in crate::sema) fn is_subobject(&mut self, ty: ast::Name, declarators: ast::List<ast::Declarator>) -> bool {
        let ast = self.ast;
        let list = |it: &ast::Declarator| {
            if let ast::ExprKind::InitList(items) = ast[it.init?].kind { Some(&ast[items]) } else { None }
        };
        let found = ast[declarators].iter().all(|it| list(it).is_some()).then(|| self.lookup(ty, Want::TypeOrScope));
        let Some(Some(Entity::Template(TemplateName::Builtin(Class::Subobject(letters))))) = found else {
            return false;
        };
        for declarator in &ast[declarators] {
            let items = list(declarator).unwrap_or_default();
            if items.len() != letters.len() {
                let message =
                    format!("`{}` takes {}, not {}", self.name(ty.symbol), count(letters.len(), "value"), items.len());
                self.error(Code::InvalidInitializer, declarator.span, message);
            }
            for (&item, letter) in items.iter().zip(letters.bytes()) {
                self.initializer(item, if letter == b's' { TypeId::STRING } else { TypeId::UINT });
            }
        }
        true
    }

    fn object_type(&mut self, kind: ObjectKind, arguments: &[TemplateArg], span: Span) -> Result<TypeId, String> {
        let Parameters { contents, values: allowed } = kind.parameters();
        let (element, element_modifiers, values) = match (contents, arguments) {
            (None, _) => (TypeId::VOID, Modifiers::empty(), arguments),
            (Some(Contents::Texel), []) => (TypeId::vector(Scalar::F32, 4), Modifiers::empty(), arguments),
            (Some(_), [TemplateArg::Type(element, modifiers), values @ ..]) => (*element, *modifiers, values),
            _ => return Err(format!("`{}` needs a type as its first template argument", kind.name())),
        };
        if element.is_error() {
            return Ok(element);
        }
        if !allowed.contains(&values.len()) {
            let amount = if values.len() < *allowed.start() { "few" } else { "many" };
            return Err(format!("too {amount} template arguments for `{}`", kind.name()));
        }
        let value = match values.first() {
            None => 0,
            Some(&TemplateArg::Value(_, value)) if value <= u32::MAX.into() => value as u32,
            Some(_) => return Err(format!("`{}` needs an unsigned integer as this template argument", kind.name())),
        };
        if matches!(kind, InputPatch | OutputPatch) && value == 0 {
            return Err("a patch needs at least one control point".into());
        }
        if kind == BufferPointer && value != 0 && !value.is_power_of_two() {
            return Err(format!("the alignment {value} is not a power of two"));
        }
        if let Some(wanted) = contents.and_then(|contents| self.program.unfit_contents(contents, element)) {
            return Err(format!("`{}` holds {wanted}, not `{}`", kind.name(), self.type_name(element)));
        }
        // A pointer may name the struct that it is a member of.
        if contents.is_some() && kind != BufferPointer && !self.complete(element, span) {
            return Ok(TypeId::ERROR);
        }
        let element = element.component().map_or(element, |scalar| element.with_component(scalar.exact()));
        let element_modifiers = self.with_packing(element, element_modifiers);
        let kept = Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR | Modifiers::UNORM | Modifiers::SNORM;
        Ok(self.intern(Type::Object(Object { kind, element, element_modifiers: element_modifiers & kept, value })))
    }
}

impl Program {
    /// An object type that has no template arguments.
    pub(super) fn plain_object(&mut self, kind: ObjectKind) -> TypeId {
        self.types.intern(Type::Object(Object {
            kind,
            element: TypeId::VOID,
            element_modifiers: Modifiers::empty(),
            value: 0,
        }))
    }

    /// What the type argument should have been, if it is not.
    fn unfit_contents(&self, contents: Contents, element: TypeId) -> Option<&'static str> {
        let (fits, wanted) = match contents {
            Contents::Texel => {
                let fits = |(scalar, shape): (Scalar, Shape)| {
                    matches!(shape, Shape::Scalar | Shape::Vector(_)) && scalar.bits() * shape.components() <= 128
                };
                (self.underlying(element).numeric().is_some_and(fits), "a scalar or a vector of up to 16 bytes")
            }
            Contents::Struct => (matches!(self.ty(element), Type::Struct(_)), "a struct"),
            Contents::Data => match self.ty(element) {
                Type::Object(object) => (object.kind == BufferPointer, "data"),
                other => (!matches!(other, Type::Void | Type::String), "data"),
            },
        };
        (!fits).then_some(wanted)
    }
}
