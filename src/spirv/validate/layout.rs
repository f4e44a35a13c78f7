//! Offsets and strides, by Vulkan's "Offset and Stride Assignment".

use rspirv::spirv::{Decoration, Op, StorageClass, StorageClass::*};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Id, Inst, Module, Pointer};
use super::shapes::{Holds, VECTOR};
use super::{Checked, Fault};
use crate::options::LayoutRules;
use crate::sorting::CompactSort;

/// Which of Vulkan's three alignments applies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Alignment {
    Scalar,
    Base,
    /// The base alignment, with arrays, matrices and structs rounded up to 16 bytes.
    Extended,
}

/// How the matrices in a member lie. The stride is 0 for a matrix outside of any struct.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Matrices {
    stride: u32,
    is_row_major: bool,
}

/// A type with all that its size and alignment depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    ty: Id,
    rule: Alignment,
    matrices: Matrices,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// No alignment is larger, so offsets that differ by a multiple of this are alike.
const PERIOD: u64 = 32;
/// Under the relaxed rules, a vector must not cross such a boundary without need.
const ROW: u64 = 16;

struct Layouts<'m, 'a> {
    module: &'m Module<'a>,
    /// Whether a vector that is a member needs only its component's alignment.
    is_relaxed: bool,
    extents: FxHashMap<Placed, Extent>,
    /// What has been checked at each offset within [`PERIOD`].
    checked: FxHashSet<(Placed, u64)>,
}

pub(super) fn check(module: &Module, rules: LayoutRules) -> Checked {
    if !module.is_vulkan {
        return Ok(());
    }
    // Vulkan 1.1 made the relaxed rules its own.
    let is_relaxed = rules != LayoutRules::OpenGl || module.version > 0;
    let mut layouts = Layouts { module, is_relaxed, extents: FxHashMap::default(), checked: FxHashSet::default() };
    for inst in module.insts() {
        let Some(Pointer { storage, pointee }) = memory_of(module, inst).filter(|_| module.is_understood(inst)) else {
            continue;
        };
        let element = module.without_array(pointee);
        let is_descriptor = matches!(storage, Uniform | StorageBuffer | UniformConstant)
            && (inst.op == Op::Variable || module.is_block(element));
        if is_descriptor && element != pointee {
            let has_stride = module.is_decorated(pointee, Decoration::ArrayStride);
            require!(!has_stride, inst, "an array of resources cannot have a stride");
        }
        let ty = if is_descriptor { element } else { pointee };
        let rule = match storage {
            Workgroup if module.is_decorated(ty, Decoration::Block) => Alignment::Base,
            Workgroup | UniformConstant | Function | Private => {
                let is_allowed = matches!(storage, Function | Private) && module.version < 5 || inst.op != Op::Variable;
                let fits = is_allowed || !module.holds(ty, Holds::LAYOUT);
                require!(
                    fits,
                    inst,
                    "{} has offsets or strides, which `{storage:?}` memory cannot have",
                    module.show(ty)
                );
                continue;
            }
            Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer => match rules {
                LayoutRules::Scalar | LayoutRules::DirectX => Alignment::Scalar,
                _ if storage == Uniform && !module.is_decorated(ty, Decoration::BufferBlock) => Alignment::Extended,
                _ => Alignment::Base,
            },
            _ => continue,
        };
        layouts.check(inst, Placed { ty, rule, matrices: Matrices::default() }, 0)?;
    }
    Ok(())
}

/// The memory that an instruction gives a type to.
fn memory_of(module: &Module, inst: &Inst) -> Option<Pointer> {
    let is_physical = |pointer: &Pointer| pointer.storage == StorageClass::PhysicalStorageBuffer;
    let found = match inst.op {
        Op::Variable | Op::UntypedVariableKHR => module.contents(inst),
        Op::BufferPointerEXT => module.pointer(inst.ty),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR | Op::UntypedPtrAccessChainKHR => {
            module.pointer(inst.ty).map(|pointer| Pointer { pointee: inst.arg(0), ..pointer })
        }
        _ if module.holds(inst.ty, Holds::PHYSICAL_POINTER) => module.pointer(inst.ty).filter(is_physical),
        _ => None,
    };
    found.filter(|pointer| pointer.pointee != 0 && !module.holds(pointer.pointee, Holds::FOREIGN))
}

impl Layouts<'_, '_> {
    /// `user` is what a fault is reported at, and `start` the offset of the type in its buffer.
    fn check(&mut self, user: &Inst, placed: Placed, start: u64) -> Checked {
        let ty = self.module.def(placed.ty);
        let is_aggregate = matches!(ty.op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix);
        if !is_aggregate || !self.checked.insert((placed, start % PERIOD)) {
            return Ok(());
        }
        match ty.op {
            Op::TypeStruct => self.check_struct(user, placed, start % PERIOD),
            Op::TypeMatrix => {
                let (stride, shape) = (u64::from(placed.matrices.stride), self.module.shape(ty.id));
                let count = if placed.matrices.is_row_major { shape.columns.into() } else { u64::from(shape.lanes) };
                let fits = stride % self.extent(placed).alignment == 0 && stride >= count * u64::from(shape.bits / 8);
                require!(
                    stride == 0 || fits,
                    user,
                    "{} cannot have a stride of {stride} bytes",
                    self.module.show(ty.id)
                );
                Ok(())
            }
            _ => self.check_array(user, placed, start % PERIOD),
        }
    }

    fn check_array(&mut self, user: &Inst, placed: Placed, start: u64) -> Checked {
        let (module, element) = (self.module, Placed { ty: self.module.without_array(placed.ty), ..placed });
        if module.is_decorated(placed.ty, Decoration::ArrayStrideIdEXT) {
            return Ok(());
        }
        let stride = u64::from(module.decorations.value(placed.ty, None, Decoration::ArrayStride).unwrap_or(0));
        require!(stride != 0, user, "{} lies in a buffer, and has no stride", module.show(placed.ty));
        let (alignment, size) = (self.extent(placed).alignment, self.extent(element).size);
        require!(
            stride % alignment == 0 && stride >= size,
            user,
            "{} has a stride of {stride} bytes, where Vulkan needs a multiple of {alignment} that is at least {size}",
            module.show(placed.ty)
        );
        // After this many elements, their places in a row repeat.
        let count = module.length(placed.ty).unwrap_or(1).min(ROW >> stride.trailing_zeros().min(ROW.ilog2()));
        (0..count).try_for_each(|index| self.check(user, element, start + index * stride))
    }

    fn check_struct(&mut self, user: &Inst, placed: Placed, start: u64) -> Checked {
        let (module, ty) = (self.module, placed.ty);
        let fail = |index: u32, problem: std::fmt::Arguments| {
            let mut fault = Fault::new(user, format_args!("{} {problem}", module.show_member(ty, index)));
            fault.related =
                module.decorations.find(ty, Some(index), Decoration::Offset).map(|it| it.inst(module).at as usize);
            Err(fault)
        };
        let mut members = smallvec::SmallVec::<[(u64, u32); 16]>::new();
        for index in 0..module.def(ty).args.len() as u32 {
            match module.decorations.value(ty, Some(index), Decoration::Offset) {
                Some(offset) => members.push((offset.into(), index)),
                None if module.decorations.find(ty, Some(index), Decoration::OffsetIdEXT).is_some() => {}
                None => return fail(index, format_args!("lies in a buffer, and has no offset")),
            }
        }
        members.compact_sort();
        let mut end = 0;
        for &(offset, index) in &members {
            let member = self.member(placed, index);
            let (op, Extent { size, alignment }) = (module.def(member.ty).op, self.member_extent(member));
            let has = |kind| module.decorations.find(ty, Some(index), kind).is_some();
            let is_ordered = || has(Decoration::RowMajor) || has(Decoration::ColMajor);
            if is_matrices(module, member.ty) && (member.matrices.stride == 0 || !is_ordered()) {
                return fail(index, format_args!("lies in a buffer, and needs a matrix stride and an order"));
            }
            if !offset.is_multiple_of(alignment) || !start.is_multiple_of(alignment) {
                return fail(
                    index,
                    format_args!("is at offset {offset}, where Vulkan needs a multiple of {alignment}"),
                );
            }
            if offset < end {
                return fail(
                    index,
                    format_args!("is at offset {offset}, but the member before it takes the bytes up to {end}"),
                );
            }
            let in_row = (start + offset) % ROW;
            if op == Op::TypeVector && placed.rule != Alignment::Scalar && in_row != 0 && in_row + size > ROW {
                return fail(index, format_args!("is at offset {offset}, and so crosses a boundary of {ROW} bytes"));
            }
            self.check(user, member, start + offset)?;
            end = match op {
                Op::TypeRuntimeArray => u64::from(u32::MAX),
                Op::TypeArray | Op::TypeStruct if placed.rule != Alignment::Scalar => {
                    (offset + size).next_multiple_of(alignment)
                }
                _ => offset + size,
            };
        }
        Ok(())
    }

    fn member(&self, of: Placed, index: u32) -> Placed {
        let value = |kind| self.module.decorations.value(of.ty, Some(index), kind);
        let ty = self.module.def(of.ty).arg(index as usize);
        let matrices = match is_matrices(self.module, ty) {
            true => Matrices {
                stride: value(Decoration::MatrixStride).unwrap_or(0),
                is_row_major: value(Decoration::RowMajor).is_some(),
            },
            false => Matrices::default(),
        };
        Placed { ty, rule: of.rule, matrices }
    }

    fn member_extent(&mut self, member: Placed) -> Extent {
        let (extent, shape) = (self.extent(member), self.module.shape(member.ty));
        let is_relaxed = self.is_relaxed && shape.form == VECTOR;
        if is_relaxed { Extent { alignment: u64::from(shape.bits / 8).max(1), ..extent } } else { extent }
    }

    /// Sizes stop growing at 2^32, which no offset reaches.
    fn extent(&mut self, placed: Placed) -> Extent {
        let (ty, shape) = (self.module.def(placed.ty), self.module.shape(placed.ty));
        let bytes = u64::from(shape.bits / 8).max(1);
        let vector_alignment = |count: u64| {
            if placed.rule == Alignment::Scalar { bytes } else { bytes * count.next_power_of_two().min(4) }
        };
        let (lanes, columns, stride) =
            (u64::from(shape.lanes), u64::from(shape.columns), u64::from(placed.matrices.stride));
        let (size, alignment) = match ty.op {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeVectorIdEXT => {
                return Extent { size: bytes * lanes, alignment: vector_alignment(lanes) };
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => return Extent { size: 8, alignment: 8 },
            Op::TypeMatrix if placed.matrices.is_row_major => {
                ((lanes - 1) * stride + columns * bytes, vector_alignment(columns))
            }
            Op::TypeMatrix => (columns * stride, vector_alignment(lanes)),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let element = self.extent(Placed { ty: ty.arg(0), ..placed });
                let stride = self.module.decorations.value(ty.id, None, Decoration::ArrayStride).unwrap_or(0);
                let before_last = self.module.length(ty.id).map(|length| (length - 1).saturating_mul(stride.into()));
                (before_last.map_or(0, |before| before.saturating_add(element.size)), element.alignment)
            }
            Op::TypeStruct => return self.struct_extent(placed),
            _ => return Extent { size: 0, alignment: 1 },
        };
        aggregate(placed.rule, size, alignment)
    }

    fn struct_extent(&mut self, placed: Placed) -> Extent {
        if let Some(&known) = self.extents.get(&placed) {
            return known;
        }
        let (mut last, mut alignment, count) = ((0, 0), 1, self.module.def(placed.ty).args.len() as u32);
        for index in 0..count {
            let member = self.member_extent(self.member(placed, index));
            let offset =
                u64::from(self.module.decorations.value(placed.ty, Some(index), Decoration::Offset).unwrap_or(0));
            (last, alignment) = (last.max((offset, member.size)), alignment.max(member.alignment));
        }
        let extent =
            if count == 0 { Extent { size: 0, alignment } } else { aggregate(placed.rule, last.0 + last.1, alignment) };
        self.extents.insert(placed, extent);
        extent
    }
}

fn aggregate(rule: Alignment, size: u64, alignment: u64) -> Extent {
    Extent {
        size: size.min(1 << 32),
        alignment: if rule == Alignment::Extended { alignment.max(ROW) } else { alignment },
    }
}

/// Whether a type is a matrix, or arrays of them.
fn is_matrices(module: &Module, mut ty: Id) -> bool {
    while module.without_array(ty) != ty {
        ty = module.without_array(ty);
    }
    module.def(ty).op == Op::TypeMatrix
}
