//! Where the scalars of a record lie in a buffer, by the rules as Vulkan's specification states them.

use super::program::{Kind, Type};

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

pub struct Layout {
    pub size: usize,
    alignment: usize,
    /// In the order of [`Type::scalars`].
    pub offsets: Vec<usize>,
}

pub fn bytes_of(kind: Kind) -> usize {
    match kind {
        Kind::Signed(width) | Kind::Unsigned(width) | Kind::Float(width) => width as usize / 8,
        Kind::Bool | Kind::Buffer => 4,
    }
}

/// Whether a vector straddles 16 bytes once structs are nested. `offsets` are those of the type's scalars.
pub fn straddles(ty: &Type, offsets: &mut dyn Iterator<Item = usize>) -> bool {
    match *ty {
        Type::Vector(kind, count) => {
            let start = offsets.take(count).min().unwrap() % 16;
            start > 0 && start + count * bytes_of(kind) > 16
        }
        Type::Matrix(_, rows, columns) => {
            offsets.take(rows * columns).for_each(drop);
            false
        }
        _ => ty.parts().iter().any(|part| straddles(part, offsets)),
    }
}

pub fn lay_out(ty: &Type, rules: Rules, is_uniform: bool) -> Layout {
    let is_unpadded = rules == Rules::DirectX && is_uniform;
    let is_packed = matches!(rules, Rules::Scalar | Rules::DirectX) && !is_unpadded;
    let least_alignment = if is_uniform && !is_packed { 16 } else { 1 };
    match *ty {
        Type::Vector(kind, count) => {
            let bytes = bytes_of(kind);
            let alignment = if is_packed || is_unpadded { bytes } else { bytes * count.next_power_of_two() };
            Layout { size: bytes * count, alignment, offsets: (0..count).map(|index| index * bytes).collect() }
        }
        Type::Matrix(kind, rows, columns) => {
            let stored = lay_out(&Type::Array(Box::new(Type::Vector(kind, rows)), columns), rules, is_uniform);
            let offsets = (0..rows * columns).map(|at| stored.offsets[at % columns * rows + at / columns]).collect();
            Layout { offsets, ..stored }
        }
        Type::Array(ref element, count) => {
            let element = lay_out(element, rules, is_uniform);
            let alignment = element.alignment.max(least_alignment);
            let stride = element.size.next_multiple_of(alignment);
            let offsets = (0..count).flat_map(|index| element.offsets.iter().map(move |at| index * stride + at));
            let last = if is_unpadded { element.size } else { stride };
            Layout { size: stride * (count - 1) + last, alignment, offsets: offsets.collect() }
        }
        Type::Struct(_, ref fields) => {
            let mut whole = Layout { size: 0, alignment: least_alignment, offsets: Vec::new() };
            for field in fields {
                let part = lay_out(field, rules, is_uniform);
                let mut start = whole.size.next_multiple_of(part.alignment);
                if let Type::Vector(kind, _) = *field
                    && (is_unpadded || rules == Rules::Relaxed && bytes_of(kind) < 8)
                {
                    start = whole.size.next_multiple_of(bytes_of(kind));
                    start = if start % 16 + part.size > 16 { start.next_multiple_of(16) } else { start };
                }
                whole.offsets.extend(part.offsets.iter().map(|at| start + at));
                (whole.size, whole.alignment) = (start + part.size, whole.alignment.max(part.alignment));
            }
            if is_unpadded { whole } else { Layout { size: whole.size.next_multiple_of(whole.alignment), ..whole } }
        }
    }
}
