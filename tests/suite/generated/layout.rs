//! Where the scalars of a record lie in a buffer, by the rules as Vulkan's specification states them.

use super::program::{Class, Home, Kind, Struct, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// std140 and std430, except that a vector is aligned as its components unless it would straddle 16 bytes.
    /// DXC leaves vectors of 64-bit components strict.
    Relaxed,
    Strict,
    Scalar,
    /// As `Scalar` in a structured buffer. In a uniform one, as `Relaxed` for vectors of any width, with no padding at
    /// the end of anything.
    DirectX,
}

/// What the flags choose.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub rules: Rules,
    pub is_row_major: bool,
}

#[derive(Default)]
pub struct Layout {
    pub size: usize,
    pub alignment: usize,
    /// The first bit of each of [`Type::scalars`].
    pub bits: Vec<usize>,
    /// Its size to spirv-val, which counts the padding after the last row of a row-major matrix of floats.
    reach: usize,
    /// Whether a field starts in that padding, as Direct3D's packing allows and spirv-val does not.
    pub overlaps: bool,
}

impl Layout {
    pub fn stride(&self) -> usize {
        self.size.next_multiple_of(self.alignment)
    }
}

pub fn lay_out(ty: &Type, home: Home, packing: Packing) -> Layout {
    let is_uniform = matches!(home, Home::ConstantBuffer | Home::Cbuffer);
    let is_raw = matches!(home, Home::Resource { class: Class::Raw, .. });
    Buffer { packing, is_uniform, is_raw }.lay_out(ty, packing.is_row_major)
}

/// Whether a vector straddles 16 bytes once structs are nested. `bits` are those of the type's layout.
pub fn straddles(ty: &Type, bits: &mut dyn Iterator<Item = usize>) -> bool {
    match *ty {
        Type::Vector(kind, count) => {
            let start = bits.take(count).min().unwrap() / 8 % 16;
            (2..=4).contains(&count) && start > 0 && start + count * kind.bytes() > 16
        }
        Type::Matrix(..) => {
            bits.take(ty.size()).for_each(drop);
            false
        }
        _ => ty.parts().any(|part| straddles(&part, bits)),
    }
}

#[derive(Clone, Copy)]
struct Buffer {
    packing: Packing,
    is_uniform: bool,
    /// Fields start where a structured buffer has them, but DXC puts no padding within an array or a matrix.
    is_raw: bool,
}

impl Buffer {
    fn is_unpadded(self) -> bool {
        self.packing.rules == Rules::DirectX && self.is_uniform
    }

    fn is_packed(self) -> bool {
        matches!(self.packing.rules, Rules::Scalar | Rules::DirectX) && !self.is_unpadded()
    }

    fn least_alignment(self) -> usize {
        if self.is_uniform && !self.is_packed() { 16 } else { 1 }
    }

    fn lay_out(self, ty: &Type, is_row_major: bool) -> Layout {
        match *ty {
            Type::Vector(kind, count) => {
                let bytes = kind.bytes();
                let aligned =
                    if self.is_packed() || self.is_unpadded() || count > 4 { 1 } else { count.next_power_of_two() };
                let bits = (0..count).map(|index| 8 * index * bytes).collect();
                Layout { size: bytes * count, alignment: bytes * aligned, bits, reach: bytes * count, overlaps: false }
            }
            Type::Matrix(kind, rows, columns) if is_row_major => {
                let stored = self.vectors(kind, rows, columns);
                if let Kind::Float(_) = kind { Layout { reach: stored.stride(), ..stored } } else { stored }
            }
            Type::Matrix(kind, rows, columns) => {
                let stored = self.vectors(kind, columns, rows);
                let bits = (0..rows * columns).map(|at| stored.bits[at % columns * rows + at / columns]).collect();
                Layout { bits, ..stored }
            }
            Type::Array(ref element, count) => self.array(element, count, is_row_major),
            Type::Struct(ref own) => self.record(own),
        }
    }

    /// The rows or columns of a matrix. Where they are longer than 16 bytes, DXC aligns them to 32.
    fn vectors(self, kind: Kind, count: usize, length: usize) -> Layout {
        let stored = self.array(&Type::Vector(kind, length), count, false);
        if self.is_unpadded() && length * kind.bytes() > 16 { Layout { alignment: 32, ..stored } } else { stored }
    }

    fn array(self, ty: &Type, count: usize, is_row_major: bool) -> Layout {
        let element = self.lay_out(ty, is_row_major);
        let alignment = element.alignment.max(self.least_alignment());
        let stride = element.size.next_multiple_of(alignment);
        let step = if self.is_raw { self.raw_size(ty) } else { stride };
        let bits = (0..count).flat_map(|index| element.bits.iter().map(move |at| 8 * index * step + at));
        let last = if self.is_unpadded() { element.size } else { stride };
        let [size, reach] = [last, element.reach].map(|last| stride * (count - 1) + last);
        Layout { size, alignment, bits: bits.collect(), reach, ..element }
    }

    fn raw_size(self, ty: &Type) -> usize {
        match *ty {
            Type::Struct(ref own) => self.record(own).size,
            Type::Array(ref element, count) => count * self.raw_size(element),
            _ => ty.size() * ty.kind().bytes(),
        }
    }

    fn record(self, own: &Struct) -> Layout {
        let mut whole = Layout { size: 0, alignment: self.least_alignment(), ..Layout::default() };
        // The type of the field before, if that is a bit-field, and the bit after it.
        let mut open: Option<(&Type, usize)> = None;
        for field in &own.fields {
            if let (Some((ty, next)), Some(width)) = (open, field.bits)
                && *ty == field.ty
                && next + width as usize <= 8 * whole.size
            {
                whole.bits.push(next);
                open = Some((ty, next + width as usize));
                continue;
            }
            let part = self.lay_out(&field.ty, field.is_row_major.unwrap_or(self.packing.is_row_major));
            let mut start = whole.size.next_multiple_of(part.alignment);
            if let Type::Vector(kind, ..=4) = field.ty
                && (self.is_unpadded() || self.packing.rules == Rules::Relaxed && kind.bytes() < 8)
            {
                start = whole.size.next_multiple_of(kind.bytes());
                start = if start % 16 + part.size > 16 { start.next_multiple_of(16) } else { start };
            }
            whole.bits.extend(part.bits.iter().map(|at| 8 * start + at));
            (whole.size, whole.alignment) = (start + part.size, whole.alignment.max(part.alignment));
            (whole.overlaps, whole.reach) =
                (whole.overlaps || part.overlaps || start < whole.reach, start + part.reach);
            open = field.bits.map(|width| (&field.ty, 8 * start + width as usize));
        }
        if self.is_unpadded() { whole } else { Layout { size: whole.stride(), ..whole } }
    }
}
