//! The types of the records of work graphs, which are held as a pointer to their array.

use std::sync::Arc;

use super::Emitter;
use crate::interface::{Layout, Rule};
use crate::ir::spv::Decoration as Kind;
use crate::ir::{self, Decoration, Notes, Op, Operand, StorageClass, TypeKind, spv};
use crate::sema::{Annotation, AttributeKind, NodeClass, Object, Type, TypeId};

pub(in crate::lower) const PAYLOAD: StorageClass = StorageClass(spv::StorageClass::NodePayloadAMDX as u32);

pub(in crate::lower) const RECORD_LAYOUT: Layout = Layout::new(Rule::Scalar);

impl Emitter<'_> {
    pub(super) fn node_type(&mut self, object: Object, class: NodeClass) -> ir::Type {
        if class.is_output() {
            return ir::Type::U32;
        }
        let array = self.record_array(object);
        let array = self.b.intern_type(array);
        self.b.pointer_type(PAYLOAD, array)
    }

    pub fn record_array(&mut self, object: Object) -> TypeKind {
        let record = if object.element == TypeId::VOID {
            self.b.tuple_type(&[])
        } else {
            self.ty_in(object.element, RECORD_LAYOUT)
        };
        self.decorate_record(object.element, true);
        TypeKind::Opaque { opcode: Op::TypeNodePayloadArrayAMDX as u16, operands: [Operand::Type(record)].into() }
    }

    /// Marks the member that holds `SV_DispatchGrid`, at any depth, and a record whose sharing is tracked.
    fn decorate_record(&mut self, ty: TypeId, is_outermost: bool) {
        let (program, Type::Struct(id)) = (self.program, self.program.ty(ty)) else { return };
        let (lowered, layout) = (self.ty_in(ty, RECORD_LAYOUT), self.layouts.of_struct(id, RECORD_LAYOUT.rule));
        if is_outermost && program.attribute(program[id].attributes, AttributeKind::NodeTrackRwInputSharing).is_some() {
            let decorations = vec![Decoration::new(Kind::TrackFinishWritingAMDX, &[])];
            self.b.annotate_type(lowered, Notes { decorations, ..Notes::default() });
        }
        for (field, member) in program[id].fields.iter().zip(&layout.members) {
            self.decorate_record(field.declared.ty, false);
            let is_grid = program[field.declared.annotations].iter().any(|annotation| {
                matches!(*annotation, Annotation::Semantic { name, .. } if self.interner.resolve(name).eq_ignore_ascii_case("SV_DispatchGrid"))
            });
            let grid = Decoration::new(Kind::PayloadDispatchIndirectAMDX, &[]);
            if let TypeKind::Struct(record) = &mut self.b.types[lowered]
                && let decorations = &mut Arc::make_mut(record).members[member.slot as usize].decorations
                && is_grid
                && !decorations.contains(&grid)
            {
                decorations.push(grid);
            }
        }
    }
}
