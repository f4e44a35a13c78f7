//! Loads, stores and barriers.

use smallvec::smallvec;

use super::descriptor::Handle;
use super::pointer::{Base, Pointer, member_layout};
use super::{Lowered, Lowering, Result};
use crate::gen12::Stage;
use crate::gen12::isa::message::{Message, SHARED_MEMORY, STATELESS, Sampling};
use crate::gen12::isa::{Opcode, Type as Hw};
use crate::gen12::payload::{Input, Pushed};
use crate::gen12::scalar::{Access, Op as Scalar, Request, Surface, Value, Values};
use crate::ir::{InstId, Op, TypeKind, spv};
use crate::sorting::CompactSort;

const PUSH_CONSTANT_BYTES: u32 = 1024;

impl Lowering<'_> {
    pub(super) fn memory(&mut self, id: InstId) -> Result<Option<Values>> {
        match self.function.insts[id].op {
            Op::Store => {
                let (pointer, values) = (self.pointer(self.arg(id, 0)?)?, self.operand(id, 1)?);
                self.write(&pointer, &values)?;
            }
            Op::ArrayLength => return self.array_length(id).map(Some),
            Op::MemoryBarrier => self.fence(id, 1, false)?,
            Op::ControlBarrier => {
                let is_for_group =
                    self.module.as_u32(self.arg(id, 0)?).is_some_and(|scope| scope <= spv::Scope::Workgroup as u32);
                self.fence(id, 2, is_for_group)?;
                if is_for_group && self.stage == Stage::Hull {
                    self.patch_barrier();
                } else if is_for_group && self.needs.workgroup_size.iter().product::<u32>() > self.width.into() {
                    self.needs.has_barrier = true;
                    self.b.send(Request::new(Message::Barrier, Surface::Table(0), 0), [Value::ZERO; 2], &[]);
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Values::new()))
    }

    /// Orders the kinds of memory that the semantics in an operand name.
    pub(super) fn fence(&mut self, id: InstId, operand: usize, orders_shared: bool) -> Result<()> {
        use spv::MemorySemantics as S;
        let semantics = S::from_bits_retain(self.module.as_u32(self.arg(id, operand)?).unwrap_or(u32::MAX));
        let is_ordered =
            semantics.intersects(S::ACQUIRE | S::RELEASE | S::ACQUIRE_RELEASE | S::SEQUENTIALLY_CONSISTENT);
        let global =
            is_ordered && semantics.intersects(S::UNIFORM_MEMORY | S::IMAGE_MEMORY | S::CROSS_WORKGROUP_MEMORY);
        let shared =
            self.needs.shared_bytes > 0 && (orders_shared || is_ordered && semantics.contains(S::WORKGROUP_MEMORY));
        for (_, surface) in [(global, 0), (shared, SHARED_MEMORY)].into_iter().filter(|fence| fence.0) {
            let request =
                Request { live_pixels_only: false, ..Request::new(Message::Fence, Surface::Table(surface), 0) };
            self.b.send(request, [Value::ZERO; 2], &[]);
        }
        Ok(())
    }

    pub(super) fn load(&mut self, id: InstId) -> Result<Lowered> {
        let mut pointer = self.pointer(self.arg(id, 0)?)?;
        pointer.is_divergent |= self.is_divergent[id.index()];
        match pointer.base {
            Base::Resource { descriptor, .. } if self.module.is_handle(pointer.ty) => {
                Ok(Lowered::Handle(Handle { image: descriptor, sampler: descriptor }))
            }
            Base::Resource { is_array: true, .. } => self.unsupported("a copy of an array of descriptors"),
            Base::Outputs if self.stage == Stage::Hull => self.read_patch(&pointer).map(Lowered::Data),
            _ => {
                self.read(&pointer, &mut |this, offset| this.input_at(offset, pointer.vertex, None)).map(Lowered::Data)
            }
        }
    }

    /// `input` gives the stage input or output at an offset.
    pub(super) fn read(
        &mut self,
        pointer: &Pointer,
        input: &mut dyn FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Values> {
        let mut values = Values::new();
        for (offset, size) in self.fields(pointer)? {
            if !matches!(pointer.base, Base::PushConstants | Base::Inputs | Base::Outputs) {
                values.push(self.read_memory(pointer, offset, size)?);
                continue;
            }
            let mut value = Value::UNDEFINED;
            for &choice in &pointer.choices {
                let at = offset.wrapping_add(choice);
                let candidate = match pointer.base {
                    Base::Inputs | Base::Outputs => input(self, at)?,
                    _ if at >= PUSH_CONSTANT_BYTES => {
                        return self.unsupported(format!("push constants of more than {PUSH_CONSTANT_BYTES} bytes"));
                    }
                    _ => {
                        let dword = self.b.input(Input::Pushed(Pushed::PushConstants, at & !3));
                        self.b.with(Opcode::Shr, dword, 8 * (at & 3))
                    }
                };
                let is_chosen = self.b.equals(pointer.dynamic, choice);
                value = self.b.select(is_chosen, candidate, value);
            }
            values.push(value);
        }
        Ok(values)
    }

    fn read_memory(&mut self, pointer: &Pointer, offset: u32, size: u8) -> Result<Value> {
        // Small scalars of one dword share a load.
        let is_aligned = !matches!(pointer.base, Base::Flat(_)) && self.b.trailing_zeros(pointer.dynamic, 4) >= 2;
        let (byte, size) = if is_aligned { (offset & 3, 4) } else { (0, size) };
        let (access, operands) = self.access(pointer, offset - byte, size)?;
        let dword = self.b.emit(Scalar::Load(access), &operands);
        Ok(self.b.with(Opcode::Shr, dword, 8 * byte))
    }

    pub(super) fn write(&mut self, pointer: &Pointer, values: &[Value]) -> Result<()> {
        if self.stage == Stage::Hull && matches!(pointer.base, Base::Outputs) {
            return self.write_patch(pointer, values);
        }
        let mut fields: Vec<_> = self.fields(pointer)?.into_iter().zip(values.iter().copied()).collect();
        fields.compact_sort_by_key(|field| field.0.0 as i32);
        let is_aligned = !matches!(pointer.base, Base::Flat(_)) && self.b.trailing_zeros(pointer.dynamic, 4) >= 2;
        let mut rest = &fields[..];
        while let [((offset, size), value), ..] = *rest {
            let count = usize::from(4 / size);
            let fills_dword = |parts: &&[((u32, u8), Value)]| {
                (0..).zip(*parts).all(|(i, part)| part.0 == (offset.wrapping_add(i * u32::from(size)), size))
            };
            let (size, value, taken) =
                match rest.get(..count).filter(|_| count > 1 && is_aligned && offset % 4 == 0).filter(fills_dword) {
                    Some(parts) => (
                        4,
                        super::composite::pack(
                            &mut self.b,
                            &parts.iter().map(|part| part.1).collect::<Values>(),
                            8 * u32::from(size),
                        ),
                        count,
                    ),
                    None => (size, value, 1),
                };
            rest = &rest[taken..];
            match pointer.base {
                // The one store to a table is of its contents.
                Base::Constants => {}
                Base::Outputs => self.outputs[offset as usize / 4] = value,
                _ if value == Value::UNDEFINED => {}
                _ => {
                    let (access, [handle, low, high]) = self.access(pointer, offset, size)?;
                    self.b.emit(Scalar::Store(access), &[handle, low, high, value]);
                }
            }
        }
        Ok(())
    }

    /// How a message reaches the byte at `offset`, with its surface and address.
    pub(super) fn access(&mut self, pointer: &Pointer, offset: u32, size: u8) -> Result<(Access, [Value; 3])> {
        let table = |index| (Surface::Table(index), Value::ZERO);
        let ((surface, handle), start) = match pointer.base {
            Base::Resource { descriptor, .. } => (self.surface(descriptor, pointer.is_divergent), Value::ZERO),
            Base::Shared if self.stage == Stage::Compute => (table(SHARED_MEMORY), Value::ZERO),
            Base::Private => (table(STATELESS), self.private_base),
            Base::Constants => (table(self.needs.bindings.next_surface as u8), Value::ZERO),
            Base::Flat(_) => (table(STATELESS), Value::ZERO),
            _ => return self.unsupported("this access to a variable of this storage class"),
        };
        let (base, offset, [low, high]) = if let Base::Flat(base) = pointer.base {
            let mut field = pointer.clone();
            field.offset = offset;
            (base, offset, self.flat_address(&field)?)
        } else {
            let sum = self.b.add(Hw::D, start, pointer.dynamic);
            let (base, constant) = self.b.split_sum(sum);
            let offset = offset.wrapping_add(constant);
            ([base, Value::ZERO], offset, [self.b.with(Opcode::Add, base, offset), Value::ZERO])
        };
        let is_constant = matches!(pointer.base, Base::Constants | Base::Resource { is_constant: true, .. });
        let (is_flat, is_private) = (matches!(pointer.base, Base::Flat(_)), matches!(pointer.base, Base::Private));
        Ok((Access { surface, is_flat, size, is_constant, is_private, base, offset }, [handle, low, high]))
    }

    fn array_length(&mut self, id: InstId) -> Result<Values> {
        let pointer = self.pointer(self.arg(id, 0)?)?;
        let member = self.module.as_struct(pointer.ty).and_then(|block| block.members.last());
        let (Base::Resource { descriptor, .. }, Some(member)) = (&pointer.base, member) else {
            return self.unsupported("the length of this array");
        };
        let &TypeKind::RuntimeArray { stride: Some(stride @ 1..), .. } = self.module.kind(member.ty) else {
            return self.unsupported("the length of an array without a stride");
        };
        let (surface, handle) = self.surface(*descriptor, pointer.is_divergent);
        let request = Request::new(Message::Sample { kind: Sampling::Size, sampler: 0 }, surface, 1);
        let bytes = self.b.send(request, [handle, Value::ZERO], &[Value::ZERO])[0];
        let (rest, stride) =
            (self.b.with(Opcode::Add, bytes, member_layout(member).0.wrapping_neg()), self.b.int(stride));
        let rest = self.b.max(Hw::D, rest, Value::ZERO);
        Ok(smallvec![super::arithmetic::divide(&mut self.b, Op::UDiv, rest, stride)])
    }
}
