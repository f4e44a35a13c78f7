//! What rules ask about a type, worked out once for each. A type follows its parts, so nothing here recurses.

use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use super::module::{Id, Inst, Module};

// The kinds of component. Each is a bit, so that a signature can allow several.
pub(super) const BOOL: u8 = 1;
pub(super) const SIGNED: u8 = 2;
pub(super) const UNSIGNED: u8 = 4;
pub(super) const FLOAT: u8 = 8;
pub(super) const INTEGER: u8 = SIGNED | UNSIGNED;

// The forms that components come in, likewise.
pub(super) const SCALAR: u8 = 1;
pub(super) const VECTOR: u8 = 2;
pub(super) const MATRIX: u8 = 4;
pub(super) const COOPERATIVE: u8 = 8;

/// A scalar, vector or matrix. For any other type, all is 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pub kind: u8,
    pub form: u8,
    /// The width of a component.
    pub bits: u8,
    pub columns: u8,
    /// The components of a vector, or of a matrix's column.
    pub lanes: u32,
    pub component: Id,
}

impl Shape {
    pub fn is(self, kinds: u8, forms: u8) -> bool {
        self.kind & kinds != 0 && self.form & forms != 0
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Holds: u16 {
        const BOOL = 1;
        const MATRIX = 1 << 1;
        const COOPERATIVE_MATRIX = 1 << 2;
        const RUNTIME_ARRAY = 1 << 3;
        /// An image or a sampler.
        const TEXTURE = 1 << 4;
        const ACCELERATION_STRUCTURE = 1 << 5;
        const LOGICAL_POINTER = 1 << 6;
        const PHYSICAL_POINTER = 1 << 7;
        const BLOCK = 1 << 8;
        /// An offset, a stride or another decoration of layout.
        const LAYOUT = 1 << 9;
        /// An 8- or 16-bit type that the module may store, but not compute with.
        const STORAGE_ONLY = 1 << 10;
        /// Something that `OpConstantNull` cannot make.
        const NO_NULL = 1 << 11;
        /// A vector whose length is given by an id.
        const LONG_VECTOR = 1 << 12;
        /// A type that the rules here do not describe. Unlike the others, this shows through pointers.
        const FOREIGN = 1 << 13;
        /// A float with an encoding of its own, such as bfloat16.
        const ENCODED_FLOAT = 1 << 14;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub shape: Shape,
    pub holds: Holds,
    /// The size of the widest scalar or pointer in it.
    pub widest_bytes: u8,
    /// How deep structs nest directly in each other.
    pub depth: u8,
}

impl Facts {
    pub const NONE: Facts = Facts {
        shape: Shape { kind: 0, form: 0, bits: 0, columns: 0, lanes: 0, component: 0 },
        holds: Holds::empty(),
        widest_bytes: 0,
        depth: 0,
    };

    fn holding(self, more: Holds) -> Facts {
        Facts { holds: self.holds | more, ..self }
    }
}

/// The facts of every type, by id.
pub(super) fn of_types(module: &Module) -> Vec<Facts> {
    let mut all = Vec::new();
    for inst in module.declarations().filter(|inst| inst.op.is_type() || inst.is_foreign && inst.ty == 0) {
        let id = if inst.op == Op::TypeForwardPointer { inst.arg(0) } else { inst.id } as usize;
        if id == 0 || id >= module.bound() {
            continue;
        }
        let facts = of_type(module, inst, |ty| all.get(ty as usize).copied().unwrap_or(Facts::NONE));
        all.resize(all.len().max(id + 1), Facts::NONE);
        all[id] = facts.holding(from_decorations(module, inst.id));
    }
    all
}

fn of_type(module: &Module, inst: &Inst, known: impl Fn(Id) -> Facts) -> Facts {
    let holding = |holds| Facts::NONE.holding(holds);
    let first = known(inst.arg(0));
    let shaped = |shape| Facts { shape, ..first };
    match inst.op {
        _ if inst.is_foreign => holding(Holds::FOREIGN),
        Op::TypeBool => scalar(inst, BOOL, 0).holding(Holds::BOOL),
        Op::TypeInt | Op::TypeFloat => number(module, inst),
        Op::TypeVector => shaped(Shape { form: VECTOR, lanes: inst.arg(1), ..first.shape }),
        Op::TypeMatrix => {
            shaped(Shape { form: MATRIX, columns: inst.arg(1) as u8, ..first.shape }).holding(Holds::MATRIX)
        }
        Op::TypeVectorIdEXT => match module.integer(inst.arg(1)) {
            Some(lanes) => {
                shaped(Shape { form: VECTOR, lanes: lanes as u32, ..first.shape }).holding(Holds::LONG_VECTOR)
            }
            None => holding(Holds::FOREIGN),
        },
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
            shaped(Shape { form: COOPERATIVE, lanes: 0, ..first.shape }).holding(Holds::COOPERATIVE_MATRIX)
        }
        Op::TypeArray => Facts { depth: 0, ..shaped(Facts::NONE.shape) },
        Op::TypeRuntimeArray => holding(first.holds | Holds::RUNTIME_ARRAY | Holds::NO_NULL),
        Op::TypeStruct => inst.args.iter().map(|&member| known(member)).fold(Facts::NONE, |all, member| Facts {
            widest_bytes: all.widest_bytes.max(member.widest_bytes),
            depth: all.depth.max(member.depth.saturating_add(1)),
            ..all.holding(member.holds)
        }),
        Op::TypePointer | Op::TypeUntypedPointerKHR => {
            pointer(inst.arg(0)).holding(known(inst.arg(1)).holds & Holds::FOREIGN)
        }
        Op::TypeForwardPointer => pointer(inst.arg(1)),
        Op::TypeImage | Op::TypeSampledImage => holding(first.holds & Holds::FOREIGN | Holds::TEXTURE | Holds::NO_NULL),
        Op::TypeSampler => holding(Holds::TEXTURE | Holds::NO_NULL),
        Op::TypeAccelerationStructureKHR => holding(Holds::ACCELERATION_STRUCTURE | Holds::NO_NULL),
        Op::TypeTensorARM => holding(Holds::FOREIGN),
        _ => holding(Holds::NO_NULL),
    }
}

fn scalar(inst: &Inst, kind: u8, bits: u8) -> Facts {
    let shape = Shape { kind, form: SCALAR, bits, columns: 0, lanes: 1, component: inst.id };
    Facts { shape, widest_bytes: bits / 8, ..Facts::NONE }
}

fn number(module: &Module, inst: &Inst) -> Facts {
    let (kind, for_arithmetic) = match (inst.op, inst.args) {
        (Op::TypeFloat, &[bits @ (8 | 16), _]) => return scalar(inst, FLOAT, bits as u8).holding(Holds::ENCODED_FLOAT),
        (Op::TypeFloat, [16]) => (FLOAT, Some(Capability::Float16)),
        (Op::TypeFloat, [32 | 64]) => (FLOAT, None),
        (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed]) => (
            if signed == 0 { UNSIGNED } else { SIGNED },
            [(8, Capability::Int8), (16, Capability::Int16)].iter().find(|row| row.0 == bits).map(|row| row.1),
        ),
        _ => return Facts::NONE.holding(Holds::FOREIGN),
    };
    let is_storage_only = for_arithmetic.is_some_and(|capability| !module.has(capability));
    scalar(inst, kind, inst.arg(0) as u8).holding(if is_storage_only { Holds::STORAGE_ONLY } else { Holds::empty() })
}

fn pointer(storage: u32) -> Facts {
    if storage == StorageClass::PhysicalStorageBuffer as u32 {
        Facts { widest_bytes: 8, ..Facts::NONE.holding(Holds::PHYSICAL_POINTER | Holds::NO_NULL) }
    } else {
        Facts::NONE.holding(Holds::LOGICAL_POINTER)
    }
}

fn from_decorations(module: &Module, ty: Id) -> Holds {
    use Decoration::*;
    // A pointer's stride says nothing of the memory that holds the pointer.
    let all = if module.def(ty).op == Op::TypePointer { &[] } else { module.decorations.on(ty) };
    let holds = all.iter().map(|decoration| match decoration.kind {
        Block | BufferBlock => Holds::BLOCK | Holds::LAYOUT,
        Offset | OffsetIdEXT | ArrayStride | ArrayStrideIdEXT | MatrixStride | RowMajor | ColMajor => Holds::LAYOUT,
        _ => Holds::empty(),
    });
    holds.collect()
}
