//! Values of any type in a byte-address buffer, which SPIR-V sees as an array of words.

use super::{Call, reinterpret, resize, width_of};
use crate::diagnostic::Code;
use crate::interface::Layout;
use crate::ir::{self, Builder, Hint, Op, Value};
use crate::lower::body::Body;
use crate::sema::{ExprId, Shape, Type, TypeId};
use crate::syntax::ast::Modifiers;

/// A byte in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Address {
    block: Value,
    byte: Value,
}

/// One scalar of a value that is stored.
struct Piece {
    offset: u32,
    bits: Value,
}

impl Address {
    /// The word `offset` bytes on, where both are multiples of four. Neighbours then share one shift.
    pub fn word(self, b: &mut Builder, offset: u32) -> Value {
        let mut index = b.with_constant(Op::ShiftRightLogical, self.byte, 2);
        if offset >= 4 {
            index = b.with_constant(Op::IAdd, index, (offset / 4).into());
        }
        let words = b.const_u32(0);
        b.access(self.block, &[words, index])
    }

    /// The word that holds the byte `offset` bytes on, and that byte's first bit.
    fn within_word(self, b: &mut Builder, offset: u32) -> (Value, Value) {
        let byte = if offset == 0 { self.byte } else { b.with_constant(Op::IAdd, self.byte, offset.into()) };
        let inside = b.with_constant(Op::BitwiseAnd, byte, 3);
        (Self { byte, ..self }.word(b, 0), b.with_constant(Op::ShiftLeftLogical, inside, 3))
    }
}

impl Body<'_, '_> {
    /// The place that a method's object and first argument name.
    pub(super) fn byte_address(&mut self, arguments: &[ExprId]) -> Address {
        Address { block: self.buffer(arguments[0]), byte: self.value(arguments[1]) }
    }

    pub(super) fn load_bytes(&mut self, call: Call) -> Value {
        let address = self.byte_address(call.arguments);
        let Some(offsets) = self.scalar_offsets(call.result, call.arguments[1]) else {
            return self.b.undefined(call.result);
        };
        let ty = self.b.ty(call.result);
        load_parts(self.b, address, ty, &mut offsets.into_iter())
    }

    pub(super) fn store_bytes(&mut self, call: Call) {
        let (address, value) = (self.byte_address(call.arguments), self.value(call.arguments[2]));
        let Some(offsets) = self.scalar_offsets(self.program[call.arguments[2]].ty, call.arguments[1]) else { return };
        let mut scalars = Vec::new();
        collect_bits(self.b, value, &mut scalars);
        let mut pieces: Vec<_> =
            offsets.into_iter().zip(scalars).map(|(offset, bits)| Piece { offset, bits }).collect();
        pieces.sort_by_key(|piece| piece.offset);

        // A type with a member of a word or more is aligned to words. Any other may start within one.
        let has_word = pieces.iter().any(|&Piece { bits, .. }| width_of(self.b, self.b.type_of(bits)) >= 32);
        if has_word || pieces.len() < 2 {
            return self.store_pieces(address, &pieces, has_word);
        }
        let compared = [self.b.with_constant(Op::BitwiseAnd, address.byte, 3), self.b.const_u32(0)];
        let is_aligned = self.b.op(Op::IEqual, ir::Type::BOOL, &compared);
        self.b.begin_if(is_aligned, Hint::None);
        self.store_pieces(address, &pieces, true);
        self.b.begin_else();
        self.store_pieces(address, &pieces, false);
        self.b.end();
    }

    fn store_pieces(&mut self, address: Address, mut pieces: &[Piece], is_aligned: bool) {
        while let Some(&Piece { offset, bits }) = pieces.split_off_first() {
            let b: &mut Builder = self.b;
            let width = width_of(b, b.type_of(bits));
            let fills_word = |next: &&Piece| next.offset - offset == 2 && width_of(b, b.type_of(next.bits)) == 16;
            let high = pieces.first().filter(fills_word).filter(|_| is_aligned && width == 16 && offset % 4 == 0);
            let words = match (width, high) {
                (32, _) => vec![bits],
                (64, _) => {
                    let pair = b.vector_type(ir::Type::U32, 2);
                    let pair = reinterpret(b, bits, pair);
                    vec![b.extract(pair, 0), b.extract(pair, 1)]
                }
                (_, Some(&Piece { bits: high, .. })) => {
                    pieces = &pieces[1..];
                    let ([low, high], sixteen) = ([bits, high].map(|half| resize(b, half, 32)), b.const_u32(16));
                    vec![b.op(Op::BitFieldInsert, ir::Type::U32, &[low, high, sixteen, sixteen])]
                }
                _ => {
                    self.store_within_word(address, offset, bits, width);
                    continue;
                }
            };
            for (at, word) in (0..).zip(words) {
                let pointer = address.word(b, offset.saturating_add(4 * at));
                b.store(pointer, word);
            }
        }
    }

    /// Another invocation may be writing the rest of the word, so it is changed atomically.
    fn store_within_word(&mut self, address: Address, offset: u32, bits: Value, width: u32) {
        let b: &mut Builder = self.b;
        let (word, first) = address.within_word(b, offset);
        let [mask, bits] = [b.const_u32((1 << width) - 1), resize(b, bits, 32)]
            .map(|value| b.op(Op::ShiftLeftLogical, ir::Type::U32, &[value, first]));
        let rest = b.op(Op::Not, ir::Type::U32, &[mask]);
        self.atomic_op(Op::AtomicAnd, word, &[rest]);
        self.atomic_op(Op::AtomicOr, word, &[bits]);
    }

    /// Where each scalar of the SPIR-V type lies. `None` after an error.
    fn scalar_offsets(&mut self, ty: TypeId, address: ExprId) -> Option<Vec<u32>> {
        let mut offsets = Vec::new();
        self.place_scalars(ty, false, 0, &mut offsets)?;
        if let Some(last) = offsets.last().filter(|_| ty.numeric().is_none()) {
            let mut scalar = self.b.ty(ty);
            while let Some(count @ 1..) = self.b.part_count(scalar) {
                scalar = self.b.part_type(scalar, count - 1);
            }
            // A `bool` takes a word, and a pointer two.
            let bytes = match width_of(self.b, scalar) {
                0 => 8 * u32::from(self.b.as_pointer(scalar).is_some()),
                1 => 4,
                width => width / 8,
            };
            self.steps.check_step(self.b, address, ty, last.saturating_add(bytes));
        }
        Some(offsets)
    }

    /// Structs are laid out as in a structured buffer, and all else without padding. Gives the end of the value.
    fn place_scalars(&mut self, ty: TypeId, row_major: bool, start: u32, offsets: &mut Vec<u32>) -> Option<u32> {
        let layout = Layout::new(self.b.rules.storage);
        match self.program.ty(ty) {
            Type::Array(element, count) if self.b.expandable(count.max(offsets.len() as u32)) > 0 => {
                (0..count).try_fold(start, |at, _| self.place_scalars(element, row_major, at, offsets))
            }
            Type::Array(..) => None,
            Type::SpecializedArray(..) => {
                self.b.error(Code::InvalidType, "an array in a byte-address buffer needs a fixed length");
                None
            }
            Type::Struct(_) if self.b.expandable(offsets.len().max(1) as u32) == 0 => None,
            Type::Struct(id) => {
                let members = self.b.layouts.of_struct(id, layout.rule);
                for (field, member) in self.program[id].fields.iter().zip(&members.members) {
                    if member.bits.is_none_or(|bits| bits.first == 0) {
                        let row_major = field.declared.modifiers.contains(Modifiers::ROW_MAJOR);
                        self.place_scalars(field.declared.ty, row_major, start.saturating_add(member.offset), offsets)?;
                    }
                }
                Some(start.saturating_add(self.b.layouts.stride(ty, layout)))
            }
            Type::Matrix(scalar, rows @ 2.., columns @ 2..) if !self.options.legacy_buffer_matrix_order => {
                if row_major {
                    self.b.warn_of_dxc("a `row_major` member lies in this buffer by rows", "takes it by columns");
                }
                let (size, count) = (scalar.bits() / 8, Shape::Matrix(rows, columns).components());
                let (rows, columns) = (u32::from(rows), u32::from(columns));
                let position = |at: u32| if row_major { at } else { at % columns * rows + at / columns };
                offsets.extend((0..count).map(|at| start.saturating_add(position(at) * size)));
                Some(start.saturating_add(count * size))
            }
            _ => {
                let lowered = self.b.ty(ty);
                let (bits, count) = match (self.program.underlying(ty).numeric(), self.b.scalar_kind(lowered)) {
                    (Some((scalar, shape)), _) => (scalar.bits(), shape.components()),
                    (_, Some((_, width @ 8..))) if self.b.part_count(lowered).unwrap_or(1) == self.b.lanes(lowered) => {
                        (width, self.b.lanes(lowered))
                    }
                    _ if matches!(self.b.as_pointer(lowered), Some((ir::StorageClass::PhysicalStorageBuffer, _))) => {
                        (64, 1)
                    }
                    _ => {
                        self.b
                            .error(Code::InvalidType, "a byte-address buffer holds only numbers and device addresses");
                        return None;
                    }
                };
                offsets.extend((0..count).map(|at| start.saturating_add(at * bits / 8)));
                Some(start.saturating_add(count * bits / 8))
            }
        }
    }
}

fn load_parts(b: &mut Builder, address: Address, ty: ir::Type, offsets: &mut std::vec::IntoIter<u32>) -> Value {
    if let Some(count) = b.part_count(ty) {
        let parts: Vec<_> = (0..count).map(|at| load_parts(b, address, b.part_type(ty, at), offsets)).collect();
        return b.op(Op::CompositeConstruct, ty, &parts);
    }
    let offset = offsets.next().unwrap_or_default();
    let word = |b: &mut Builder, offset| {
        let pointer = address.word(b, offset);
        b.load(pointer)
    };
    let bits = match width_of(b, ty) {
        1 => {
            let compared = [word(b, offset), b.const_u32(0)];
            return b.op(Op::INotEqual, ty, &compared);
        }
        32 => word(b, offset),
        width @ (8 | 16) => {
            let (pointer, first) = address.within_word(b, offset);
            let word = b.load(pointer);
            let shifted = b.op(Op::ShiftRightLogical, ir::Type::U32, &[word, first]);
            resize(b, shifted, width)
        }
        _ => {
            let (pair, words) = (b.vector_type(ir::Type::U32, 2), [word(b, offset), word(b, offset.saturating_add(4))]);
            let pair = b.construct(pair, &words);
            if b.as_pointer(ty).is_some() {
                let integer = b.int_type(64, false);
                let integer = reinterpret(b, pair, integer);
                return b.op(Op::ConvertUToPtr, ty, &[integer]);
            }
            pair
        }
    };
    reinterpret(b, bits, ty)
}

/// The scalars of a value as unsigned integers of their width, or as any 64-bit type.
fn collect_bits(b: &mut Builder, value: Value, scalars: &mut Vec<Value>) {
    let ty = b.type_of(value);
    if let Some(count) = b.part_count(ty) {
        for at in 0..count {
            let part = b.extract(value, at);
            collect_bits(b, part, scalars);
        }
        return;
    }
    scalars.push(match width_of(b, ty) {
        0 => {
            let integer = b.int_type(64, false);
            b.op(Op::ConvertPtrToU, integer, &[value])
        }
        1 => {
            let [zero, one] = [0, 1].map(|number| b.const_u32(number));
            b.select(value, one, zero)
        }
        // A `double` goes to words directly, which spares the `Int64` capability.
        64 => value,
        width => {
            let unsigned = b.int_type(width, false);
            reinterpret(b, value, unsigned)
        }
    });
}
