//! What analysis hands on: every declaration of the program, with typed bodies.

use std::ops::Index;

use super::attribute::{Attribute, AttributeKind};
use super::tree::{Case, Expr, ExprId, ExprKind, Stmt, StmtId};
use super::types::{Scalar, Type, TypeId, Types};
use crate::arena::{Arena, List, ids};
use crate::source::{Span, Symbol};
use crate::syntax::ast::{Modifiers, Slot};

ids! {
    pub(crate) StructId => Struct;
    pub(crate) EnumId => Enum;
    pub(crate) SpirvTypeId => SpirvType;
    pub(crate) SpecializedId => Specialized;
    pub(crate) VariableId => Variable;
    pub(crate) FunctionId => Function;
    pub(crate) BufferId => Buffer;
}

/// Indexing it with an id gives the item, and with a [`List`] the slice.
#[derive(Default)]
pub(crate) struct Program {
    pub types: Types,
    pub structs: Vec<Struct>,
    pub enums: Vec<Enum>,
    pub spirv_types: Vec<SpirvType>,
    pub specialized: Vec<Specialized>,
    /// Globals, parameters and locals, in the order of their declarations.
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub buffers: Vec<Buffer>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    /// Declarations outside functions in source order, which is the order of default bindings and of initialization.
    pub globals: Vec<Global>,
    /// The function that `-E` names; in a library, those with `[shader(..)]` or `export`. Every function that these
    /// reach has a body or `vk::ext_instruction`, and none is recursive.
    pub roots: Vec<FunctionId>,
    /// `ext_capability` and `ext_extension` that hold for the whole module: those of aliases for ordinary types.
    pub requirements: Vec<Attribute>,
    /// The types that `sizeof` is asked about.
    pub measured: rustc_hash::FxHashSet<TypeId>,
    pub(super) expr_lists: Vec<ExprId>,
    pub(super) stmt_lists: Vec<StmtId>,
    pub(super) variable_lists: Vec<VariableId>,
    pub(super) attribute_lists: Vec<Attribute>,
    pub(super) annotation_lists: Vec<Annotation>,
    pub(super) case_lists: Vec<Case>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Global {
    /// Not a member of a `cbuffer`, unless it is `static` or `groupshared`. Static data members count.
    Variable(VariableId),
    /// Such a variable that a template has made. Where it stands in the list depends on what names it first.
    Instance(VariableId),
    Buffer(BufferId),
}

/// What variables, parameters, fields and function results have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared {
    /// Unqualified, and the empty name where there is none.
    pub name: Symbol,
    /// Of the name.
    pub span: Span,
    pub ty: TypeId,
    /// With those of its typedefs. A parameter has `IN`, `OUT` or both. A matrix or an array of matrices has exactly one
    /// of `ROW_MAJOR` and `COLUMN_MAJOR`, with `#pragma pack_matrix` and `-Zpr` applied.
    pub modifiers: Modifiers,
    /// With those of its typedefs.
    pub attributes: List<Attribute>,
    pub annotations: List<Annotation>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Annotation {
    Semantic {
        name: Symbol,
        span: Span,
    },
    /// Those for other profiles than the target are left out. `register(space1)` has no slot.
    Register {
        slot: Option<Slot>,
        space: Option<u32>,
        span: Span,
    },
    /// In bytes.
    PackOffset {
        offset: u32,
        span: Span,
    },
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub declared: Declared,
    pub storage: Storage,
    /// Has the variable's type. For a parameter it is the default argument.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Local,
    Parameter,
    /// A `static` global or a static data member. It starts as zero if it has no initializer.
    Static,
    StaticLocal,
    /// A `const` global, member or static local whose initializer is a constant expression that needs no
    /// specialization constant. It needs no storage and no initialization.
    Constant,
    GroupShared,
    /// A global with `vk::constant_id`. Its initializer is a `Literal`.
    SpecializationConstant,
    /// Any other global: a resource, a push constant block, or a member of `$Globals`.
    Uniform,
    /// The member with this index in [`Buffer::members`].
    BufferMember(BufferId, u32),
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Clone)]
pub(crate) struct Buffer {
    /// Its type is `void`.
    pub declared: Declared,
    pub is_texture_buffer: bool,
    /// Resources that were declared inside it are among them.
    pub members: Vec<VariableId>,
}

#[derive(Clone)]
pub(crate) struct Function {
    /// Its type is the result's, and its annotations hold the result's semantic.
    pub declared: Declared,
    /// The enclosing namespaces and classes, such as `a::B::`. `None` at the top level.
    pub qualifier: Option<Symbol>,
    pub parameters: List<VariableId>,
    /// The class of a method, static or not.
    pub owner: Option<StructId>,
    /// Whether calls pass an object of the owner's type, which the body may change.
    pub has_this: bool,
    /// Whether it does, by itself or through what it calls.
    pub changes_object: bool,
    pub body: Option<StmtId>,
    /// The function that `[patchconstantfunc]` names.
    pub patch_constant_function: Option<FunctionId>,
}

#[derive(Clone)]
pub(crate) struct Struct {
    /// Without qualifier or template arguments, and the empty name where there is none.
    pub name: Symbol,
    pub span: Span,
    /// See [`Function::qualifier`].
    pub qualifier: Option<Symbol>,
    /// Base classes come first. Interfaces and static members are left out.
    pub fields: Vec<Field>,
    pub attributes: List<Attribute>,
    /// A struct that is only named, as a template argument say, may never be completed. One that holds data always is,
    /// and so is one that an inline type or a `vk::BufferPointer` refers to, if it has a definition.
    pub is_complete: bool,
    /// If it is an instance of a template, what other compiles of the session know it by.
    pub instance_label: Option<u32>,
    pub(super) composition: super::aggregate::Composition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub declared: Declared,
    pub is_base: bool,
    /// The width of a bit-field, whose type is an integer or an enum.
    pub bits: Option<u8>,
}

#[derive(Clone)]
pub(crate) struct Enum {
    pub name: Symbol,
    pub underlying: Scalar,
    pub is_scoped: bool,
}

#[derive(Clone)]
pub(crate) struct SpirvType {
    pub opcode: u16,
    /// `None` for an opaque type.
    pub layout: Option<Footprint>,
    pub operands: Vec<SpirvOperand>,
    /// `ext_capability` and `ext_extension` from the aliases that name it.
    pub requirements: Vec<Attribute>,
    /// Where it was first written.
    pub span: Span,
    /// What messages call it: the name of an alias for it.
    pub alias: Option<Symbol>,
}

/// An integer in a type that depends on specialization constants.
pub(crate) struct Specialized {
    /// Is made of literals, those constants, operators, `Convert` and `Select`.
    pub expr: ExprId,
    /// Its value if the application sets none of them, as in [`ExprKind::Literal`].
    pub default: u64,
    /// In the order of their declarations.
    pub constants: Vec<VariableId>,
}

/// In bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint {
    pub size: u32,
    pub alignment: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvOperand {
    /// The id of this type, or of its handle if it is a built-in resource.
    Type(TypeId),
    /// The id of a constant, whose bits are as in [`ExprKind::Literal`].
    Constant(Scalar, u64),
    /// Words to copy, low word first.
    Literal(smallvec::SmallVec<[u32; 2]>),
    /// The id of a specialization constant.
    Specialized(SpecializedId),
    /// A literal string.
    Text(Symbol),
    /// The id of an `OpString`.
    String(Symbol),
}

impl Program {
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type {
        self.types.get(id)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.exprs.add(Expr { kind, ty, span })
    }

    #[inline]
    pub(super) fn add_literal(&mut self, ty: TypeId, bits: u64, span: Span) -> ExprId {
        self.add(ExprKind::Literal(bits), ty, span)
    }

    /// The first attribute of a kind.
    pub fn attribute(&self, attributes: List<Attribute>, kind: AttributeKind) -> Option<Attribute> {
        self[attributes].iter().copied().find(|attribute| attribute.kind == kind)
    }

    /// The bits of a `Literal`.
    pub fn literal(&self, expr: ExprId) -> Option<u64> {
        if let ExprKind::Literal(bits) = self[expr].kind { Some(bits) } else { None }
    }

    /// An attribute's integer argument, if it is there and is not a specialization constant.
    pub fn integer(&self, attribute: Attribute, index: usize) -> Option<u32> {
        self.literal(*self[attribute.arguments].get(index)?).map(|bits| bits as u32)
    }

    /// An attribute's string argument, if it is there.
    pub fn string(&self, attribute: Attribute, index: usize) -> Option<Symbol> {
        if let ExprKind::String(text) = self[*self[attribute.arguments].get(index)?].kind { Some(text) } else { None }
    }

    /// An enum's underlying scalar; any other type as it is.
    pub fn underlying(&self, ty: TypeId) -> TypeId {
        if let Type::Enum(id) = self.ty(ty) { TypeId::scalar(self[id].underlying) } else { ty }
    }

    /// Whether none of its dimensions depends on specialization constants.
    pub fn has_fixed_lengths(&self, mut ty: TypeId) -> bool {
        while let Type::Array(element, _) | Type::UnsizedArray(element) = self.ty(ty) {
            ty = element;
        }
        !matches!(self.ty(ty), Type::SpecializedArray(..))
    }

    /// The type inside any number of arrays.
    pub fn array_element(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) | Type::SpecializedArray(element, _) | Type::UnsizedArray(element) =
            self.ty(ty)
        {
            ty = element;
        }
        ty
    }
}

macro_rules! indexed {
    ($($index:ty => $output:ty: $field:ident,)*) => {$(
        impl Index<$index> for Program {
            type Output = $output;
            #[inline]
            fn index(&self, index: $index) -> &$output {
                &self.$field[index]
            }
        }
    )*};
}

indexed! {
    StructId => Struct: structs,
    EnumId => Enum: enums,
    SpirvTypeId => SpirvType: spirv_types,
    SpecializedId => Specialized: specialized,
    VariableId => Variable: variables,
    FunctionId => Function: functions,
    BufferId => Buffer: buffers,
    ExprId => Expr: exprs,
    StmtId => Stmt: stmts,
    List<ExprId> => [ExprId]: expr_lists,
    List<StmtId> => [StmtId]: stmt_lists,
    List<VariableId> => [VariableId]: variable_lists,
    List<Attribute> => [Attribute]: attribute_lists,
    List<Annotation> => [Annotation]: annotation_lists,
    List<Case> => [Case]: case_lists,
}
