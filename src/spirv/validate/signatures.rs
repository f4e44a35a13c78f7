//! A notation for the types that an instruction takes and gives, and the check of one against it.

use rspirv::spirv::{Capability, Op, StorageClass};

use super::module::{Id, Inst, Module};
use super::shapes::{BOOL, COOPERATIVE, FLOAT, INTEGER, MATRIX, SCALAR, UNSIGNED, VECTOR};
use super::stages::{self, Stages};
use super::wording::{either, list};
use super::{Checked, about, synchronization};

/// A place in a signature: 0 is the result, and the operands count from 1.
pub(super) type Slot = u8;
pub(super) const RESULT: Slot = 0;

pub(super) struct Signature {
    pub result: Want,
    /// Optional operands are checked if they are there.
    pub operands: &'static [Want],
    pub stages: Stages,
}

/// What one place of a signature must hold.
#[derive(Clone, Copy)]
pub(super) enum Want {
    /// A literal, or something that a rule of its own checks.
    Any,
    Number(Number),
    /// The type of another place.
    Same(Slot),
    ComponentOf(Slot),
    /// The type of the first member of the struct that is the result.
    FirstMember,
    /// A type that has this opcode.
    Opaque(Op),
    PointerTo(&'static Want),
    /// Of this length, or of any if that is 0.
    Array(&'static Want, u8),
    /// A whole variable in one of these storage classes.
    Variable(&'static [StorageClass]),
    ExecutionScope,
}

/// Scalars, vectors or matrices. The sets are of the bits in [`super::shapes`], and a 0 elsewhere allows anything.
#[derive(Clone, Copy)]
pub(super) struct Number {
    kinds: u8,
    forms: u8,
    /// A set of widths, each of which is its own bit.
    widths: u8,
    lanes: u8,
    columns: u8,
    /// What must be as in the place `peer`.
    ties: u8,
    peer: Slot,
    is_constant: bool,
}

const SAME_LANES: u8 = 1;
const SAME_WIDTH: u8 = 2;
const SAME_COMPONENT: u8 = 4;

/// Declares a method of [`Want`] that changes one field of a number.
macro_rules! refine {
    ($($name:ident($($parameter:ident: $ty:ty)?) |$number:ident| $change:expr;)*) => {$(
        pub const fn $name(self $(, $parameter: $ty)?) -> Want {
            let Want::Number(mut $number) = self else { panic!("only numbers can be refined") };
            $change;
            Want::Number($number)
        }
    )*};
}

impl Want {
    pub const fn of(kinds: u8, forms: u8) -> Want {
        Want::Number(Number {
            kinds,
            forms,
            widths: 0,
            lanes: 0,
            columns: 0,
            ties: 0,
            peer: RESULT,
            is_constant: false,
        })
    }

    refine! {
        bits(widths: u8) |number| number.widths = widths;
        vector(lanes: u8) |number| (number.forms, number.lanes) = (VECTOR, lanes);
        columns(columns: u8) |number| (number.forms, number.columns) = (MATRIX, columns);
        or_cooperative() |number| number.forms |= COOPERATIVE;
        constant() |number| number.is_constant = true;
        lanes_of(peer: Slot) |number| (number.ties, number.peer) = (SAME_LANES, peer);
        size_of(peer: Slot) |number| (number.ties, number.peer) = (SAME_LANES | SAME_WIDTH, peer);
        components_of(peer: Slot) |number| (number.ties, number.peer) = (SAME_COMPONENT, peer);
    }
}

// A name in the plural allows vectors too.
pub(super) const ANY: Want = Want::Any;
pub(super) const BOOLS: Want = Want::of(BOOL, SCALAR | VECTOR);
pub(super) const INTS: Want = Want::of(INTEGER, SCALAR | VECTOR);
pub(super) const UINTS: Want = Want::of(UNSIGNED, SCALAR | VECTOR);
pub(super) const FLOATS: Want = Want::of(FLOAT, SCALAR | VECTOR);
pub(super) const NUMBERS: Want = Want::of(INTEGER | FLOAT, SCALAR | VECTOR);
pub(super) const BOOLEAN: Want = Want::of(BOOL, SCALAR);
pub(super) const INT: Want = Want::of(INTEGER, SCALAR);
pub(super) const UINT: Want = Want::of(UNSIGNED, SCALAR);
pub(super) const REAL: Want = Want::of(FLOAT, SCALAR);
pub(super) const I32: Want = INT.bits(32);
pub(super) const U32: Want = UINT.bits(32);
pub(super) const F32: Want = REAL.bits(32);

impl Signature {
    pub fn check(&self, module: &Module, inst: &Inst) -> Checked {
        self.result.check(module, inst, RESULT)?;
        for (slot, want) in (1..).zip(self.operands).take(inst.args.len()) {
            want.check(module, inst, slot)?;
        }
        if self.stages != Stages::ALL {
            stages::require(module, inst, self.stages, inst)?;
        }
        Ok(())
    }
}

fn type_at(module: &Module, inst: &Inst, slot: Slot) -> Id {
    if slot == RESULT { inst.ty } else { module.type_of(inst.arg(usize::from(slot) - 1)) }
}

fn place(inst: &Inst, slot: Slot) -> String {
    if slot == RESULT { "its result".into() } else { inst.operand_name(usize::from(slot) - 1) }
}

impl Want {
    /// Checks one place of an instruction.
    #[inline]
    pub fn check(&self, module: &Module, inst: &Inst, slot: Slot) -> Checked {
        let checked = self.check_place(module, inst, slot);
        if slot == RESULT { checked } else { about(usize::from(slot) - 1, checked) }
    }

    fn check_place(&self, module: &Module, inst: &Inst, slot: Slot) -> Checked {
        let value = || module.def(inst.arg(usize::from(slot).wrapping_sub(1)));
        let (is_right_sort, ty) = match self {
            Want::Any => return Ok(()),
            Want::ExecutionScope => return synchronization::check_execution_scope(module, inst, value().id),
            Want::Variable(classes) => {
                let is_right = module.contents(value()).is_some_and(|contents| classes.contains(&contents.storage));
                need!(is_right, inst, "{} as {}", self.describe(module, inst), place(inst, slot));
                return Ok(());
            }
            Want::Number(number) => (!number.is_constant || value().is_constant(), type_at(module, inst, slot)),
            _ => (true, type_at(module, inst, slot)),
        };
        let wanted = || format!("{} as {}", self.describe(module, inst), place(inst, slot));
        need!(self.allows(module, inst, ty), inst, "{}, not {}", wanted(), module.show(ty));
        need!(is_right_sort, inst, "a constant as {}", place(inst, slot));
        Ok(())
    }

    pub fn allows(&self, module: &Module, inst: &Inst, ty: Id) -> bool {
        match *self {
            Want::Any | Want::Variable(_) | Want::ExecutionScope => true,
            Want::Number(ref number) => number.allows(module, inst, ty),
            Want::Same(slot) => ty == type_at(module, inst, slot),
            Want::ComponentOf(slot) => ty != 0 && ty == module.shape(type_at(module, inst, slot)).component,
            Want::FirstMember => ty == module.def(inst.ty).arg(0),
            Want::Opaque(op) => module.def(ty).op == op,
            Want::PointerTo(pointee) => module.pointer(ty).is_some_and(|to| pointee.allows(module, inst, to.pointee)),
            Want::Array(element, length) => {
                module.def(ty).op == Op::TypeArray
                    && (length == 0 || module.length(ty).is_none_or(|found| found == u64::from(length)))
                    && element.allows(module, inst, module.without_array(ty))
            }
        }
    }

    #[cold]
    pub fn describe(&self, module: &Module, inst: &Inst) -> String {
        match *self {
            Want::Any | Want::ExecutionScope => "a value".into(),
            Want::Number(ref number) => number.describe(inst),
            Want::Same(slot) => {
                format!("{}, the type of {},", module.show(type_at(module, inst, slot)), place(inst, slot))
            }
            Want::ComponentOf(slot) => format!("the component type of {}", module.show(type_at(module, inst, slot))),
            Want::FirstMember => "the type of its result's first member".into(),
            Want::Opaque(Op::TypeImage) => "a texture".into(),
            Want::Opaque(Op::TypeSampledImage) => "a texture that is joined with a sampler".into(),
            Want::Opaque(Op::TypeSampler) => "a sampler".into(),
            Want::Opaque(Op::TypeAccelerationStructureKHR) => "an acceleration structure".into(),
            Want::Opaque(Op::TypeStruct) => "a struct".into(),
            Want::Opaque(op) => format!("an `Op{op:?}`"),
            Want::PointerTo(pointee) => format!("a pointer to {}", pointee.describe(module, inst)),
            Want::Array(element, 0) => format!("an array whose elements are each {}", element.describe(module, inst)),
            Want::Array(element, length) => {
                format!("an array of {length} elements that are each {}", element.describe(module, inst))
            }
            Want::Variable(classes) => format!("a variable in {} storage", either(classes)),
        }
    }
}

impl Number {
    fn allows(&self, module: &Module, inst: &Inst, ty: Id) -> bool {
        let shape = module.shape(ty);
        let fits = shape.is(self.kinds, self.forms)
            && (self.widths == 0 || self.widths & shape.bits != 0)
            && (self.lanes == 0 || u32::from(self.lanes) == shape.lanes)
            && (self.columns == 0 || self.columns == shape.columns);
        if !fits || self.ties == 0 {
            return fits;
        }
        let peer_type = type_at(module, inst, self.peer);
        let peer = module.shape(peer_type);
        (self.ties & SAME_LANES == 0 || have_same_lanes(module, ty, peer_type))
            && (self.ties & SAME_WIDTH == 0 || shape.bits == peer.bits)
            && (self.ties & SAME_COMPONENT == 0 || shape.component == peer.component)
    }

    fn describe(&self, inst: &Inst) -> String {
        let members = |set: u8, names: &[(u8, &'static str)]| {
            list(names.iter().filter(|(bits, _)| set & bits == *bits).map(|row| row.1), "or")
        };
        let integer = if self.kinds & INTEGER == UNSIGNED { "unsigned integer" } else { "integer" };
        let kinds = members(self.kinds, &[(BOOL, "boolean"), (UNSIGNED, integer), (FLOAT, "floating-point")]);
        let widths = members(self.widths, &[(16, "16-bit"), (32, "32-bit"), (64, "64-bit")]);
        let forms = match (self.forms & !COOPERATIVE, self.lanes, self.columns) {
            (0, ..) => "cooperative matrix".into(),
            (MATRIX, lanes @ 1.., columns) => format!("{columns}x{lanes} matrix"),
            (_, lanes @ 1.., _) => format!("vector of {lanes}"),
            (forms, ..) => members(forms, &[(SCALAR, "scalar"), (VECTOR, "vector"), (MATRIX, "matrix")]),
        };
        let tie = match self.ties {
            0 => String::new(),
            SAME_LANES => format!(" as long as {}", place(inst, self.peer)),
            SAME_COMPONENT => format!(" with the component type of {}", place(inst, self.peer)),
            _ => format!(" of the size of {}", place(inst, self.peer)),
        };
        let name = format!("{widths} {kinds} {forms}{tie}");
        format!("{} {}", if name.starts_with(" i") || name.starts_with(" u") { "an" } else { "a" }, name.trim_start())
    }
}

pub(super) fn have_same_lanes(module: &Module, first: Id, second: Id) -> bool {
    let (a, b) = (module.shape(first), module.shape(second));
    if a.form != COOPERATIVE || b.form != COOPERATIVE {
        return a.lanes == b.lanes;
    }
    // The scope, the rows, the columns and the use, which one extension lets a conversion change.
    let compared = if module.has(Capability::CooperativeMatrixConversionsNV) { 3 } else { 4 };
    (1..=compared).all(|index| may_be_equal(module, module.def(first).arg(index), module.def(second).arg(index)))
}

/// Whether two integer constants are equal, or could be specialized to be.
pub(super) fn may_be_equal(module: &Module, first: Id, second: Id) -> bool {
    module.integer(first).zip(module.integer(second)).is_none_or(|(first, second)| first == second)
}
