//! The variables that descriptors are bound to.

use super::{BlockMember, Bound, Resources};
use crate::diagnostic::Code;
use crate::interface::{self, DescriptorId, Layout, Origin, Rule, Source};
use crate::ir::{self, Decoration, GlobalId, Operand, Qualities, StorageClass, TypeKind, Value, spv};
use crate::lower::emitter::{DescriptorType, Emitter};
use crate::lower::places::Place;
use crate::lower::queries::{has_own_storage, is_relaxed};
use crate::sema::{AttributeKind, Declared, Field, ObjectKind, Slot, Type, TypeId, VariableId};
use crate::source::Span;
use crate::syntax::ast::Modifiers;

/// A resource or an array of them that is one variable.
struct Leaf {
    name: String,
    ty: TypeId,
    /// The global, and the innermost member on the way.
    declarations: [Declared; 2],
}

impl Resources<'_> {
    /// The variable that begins after `first` of a global's resources.
    pub(super) fn descriptor_variable(&mut self, b: &mut Emitter, descriptor: DescriptorId, first: u32) -> GlobalId {
        if let Some(&known) = self.parts.get(&(descriptor, first)) {
            return known;
        }
        let (source, declared) = (self.bindings.get(descriptor).source, self.bindings.get(descriptor).declared);
        let declared = declared.expect("only heaps have no declaration");
        let outer = std::mem::replace(&mut b.span, declared.span);
        let variable = if let Source::Counter(buffer) = source {
            self.counter_variable(b, buffer, &declared)
        } else {
            let leaf = self.leaf(declared, first);
            self.resource_variable(b, &leaf)
        };
        b.span = outer;
        self.parts.insert((descriptor, first), variable);
        self.bind_to(b, variable, descriptor, first);
        // Indexing split buffers makes their counters, whether or not anything counts.
        b.globals[variable].keep &= !(matches!(source, Source::Counter(_)) && self.is_split(declared.ty));
        variable
    }

    pub fn bind_to(&mut self, b: &mut Emitter, variable: GlobalId, descriptor: DescriptorId, distance: u32) {
        b.globals[variable].keep = self.options.preserve_bindings;
        self.decorate_access(b, variable);
        self.bound.push(Bound { variable, descriptor, distance });
        if let (true, &ir::Global { name: Some(name), span, .. }) = (self.options.debug.rich, &b.globals[variable]) {
            let name = b.strings[name].to_owned();
            b.describe(variable.into(), &name, span, None);
        }
    }

    fn decorate_access(&self, b: &mut Emitter, variable: GlobalId) {
        let (storage, contents) = (b.globals[variable].storage, b.without_arrays(b.globals[variable].ty));
        let is_buffer = storage == StorageClass::StorageBuffer;
        let is_storage_image = |image: ir::ImageType| image.sampled == 2 && image.dim != spv::Dim::DimSubpassData;
        if self.options.resources_may_alias && (is_buffer || b.as_image(contents).is_some_and(is_storage_image)) {
            b.globals[variable].decorate(spv::Decoration::Aliased, &[]);
        }
        // The mappings of bindings into a heap tell `t` from `u` registers by the variable, and not by its members.
        let first = b.as_struct(contents).and_then(|block| block.members.first());
        if self.options.descriptor_heap
            && is_buffer
            && first.is_some_and(|member| Decoration::find(&member.decorations, spv::Decoration::NonWritable).is_some())
        {
            b.globals[variable].decorate(spv::Decoration::NonWritable, &[]);
        }
    }

    /// As in DXC, the parts of a split global exist only if code names them.
    pub fn is_split(&self, ty: TypeId) -> bool {
        self.bindings.is_split(ty) || matches!(self.program.ty(ty), Type::Struct(_))
    }

    fn leaf(&mut self, global: Declared, mut skipped: u32) -> Leaf {
        let mut leaf =
            Leaf { name: self.interner.resolve(global.name).into(), ty: global.ty, declarations: [global; 2] };
        loop {
            match self.program.ty(leaf.ty) {
                Type::Array(..) if self.bindings.is_split(leaf.ty) => {
                    let element = self.program.array_element(leaf.ty);
                    let each = self.bindings.resource_count(element).max(1);
                    leaf.name += &format!("[{}]", skipped / each);
                    (leaf.ty, skipped) = (element, skipped % each);
                }
                Type::Struct(id) => {
                    let holder = self.program[id].fields.iter().find(|field| {
                        let rest = skipped.checked_sub(self.bindings.resource_count(field.declared.ty));
                        rest.map(|rest| skipped = rest).is_none()
                    });
                    let Some(&Field { declared, is_base, .. }) = holder else { return leaf };
                    if !is_base {
                        leaf.name += &format!(".{}", self.interner.resolve(declared.name));
                    }
                    (leaf.ty, leaf.declarations[1]) = (declared.ty, declared);
                }
                _ => return leaf,
            }
        }
    }

    fn resource_variable(&mut self, b: &mut Emitter, leaf: &Leaf) -> GlobalId {
        let (program, element) = (self.program, self.program.array_element(leaf.ty));
        let attribute =
            |kind| leaf.declarations.iter().find_map(|declared| program.attribute(declared.attributes, kind));
        let [global, member] = leaf.declarations.map(|declared| b.stated_by(&declared));
        let Qualities { is_coherent, format } = global.and(member).resource;
        let (storage, contents) = match program.ty(element) {
            Type::Object(object) => {
                let DescriptorType { storage, mut contents } = b.descriptor_type(object, format);
                if matches!(object.kind, ObjectKind::Image(..))
                    && attribute(AttributeKind::CombinedImageSampler).is_some()
                {
                    contents = b.intern_type(TypeKind::SampledImage { image: contents });
                }
                (storage, contents)
            }
            ty => {
                if matches!(ty, Type::Struct(_)) {
                    b.error(Code::InvalidBinding, "an unbounded array of structs cannot be bound");
                }
                (StorageClass::UniformConstant, b.ty(element))
            }
        };
        let ty = self.descriptor_array(b, leaf.ty, contents);
        let variable = b.add_global(&leaf.name, storage, ty, leaf.declarations[0].span);
        if let Some(index) = attribute(AttributeKind::InputAttachmentIndex).and_then(|index| program.integer(index, 0))
        {
            b.globals[variable].decorate(spv::Decoration::InputAttachmentIndex, &[index]);
        }
        if is_relaxed(self.program, element) {
            b.globals[variable].decorate(spv::Decoration::RelaxedPrecision, &[]);
        }
        let is_bare = leaf.declarations[1].modifiers.contains(Modifiers::BARE);
        if self.options.reflect_decorations
            && let Type::Object(object) = program.ty(element)
            && let Some(name) = interface::user_type(program, self.interner, object, is_bare)
        {
            b.decorate_text(variable, spv::Decoration::UserTypeGOOGLE, &name);
        }
        b.apply_attributes(variable.into(), leaf.declarations[0].attributes);
        b.globals[variable].has_stated_format = format.is_some();
        if is_coherent {
            b.globals[variable].decorate(spv::Decoration::Coherent, &[]);
        }
        b.origins.variables.push((variable, Origin::Resource(element)));
        variable
    }

    /// `contents`, or an array with one of them for each resource in `ty`.
    fn descriptor_array(&mut self, b: &mut Emitter, ty: TypeId, contents: ir::Type) -> ir::Type {
        match self.program.ty(ty) {
            Type::SpecializedArray(_, length) => b.specialized_array_type(contents, length, None),
            Type::UnsizedArray(_) => b.runtime_array_type(contents, None),
            Type::Array(..) | Type::Struct(_) => {
                let length = self.bindings.resource_count(ty);
                b.array_type(contents, length, None)
            }
            _ => contents,
        }
    }

    fn counter_variable(&mut self, b: &mut Emitter, buffer: DescriptorId, declared: &Declared) -> GlobalId {
        let block = b.counter_block();
        let ty = self.descriptor_array(b, declared.ty, block);
        let name = format!("counter.var.{}", self.interner.resolve(declared.name));
        let counter = b.add_global(&name, StorageClass::StorageBuffer, ty, declared.span);
        b.origins.variables.push((counter, Origin::Counter));
        if b.stated_by(declared).resource.is_coherent {
            b.globals[counter].decorate(spv::Decoration::Coherent, &[]);
        }
        if self.options.reflect_decorations {
            let buffer = self.descriptor_variable(b, buffer, 0);
            let operands = [Operand::Value(counter.into())].into();
            b.globals[buffer]
                .notes
                .decorations
                .push(Decoration { kind: spv::Decoration::CounterBuffer as u32, operands });
        }
        counter
    }

    pub(super) fn heap_variable(
        &mut self,
        b: &mut Emitter,
        heap: DescriptorId,
        storage: StorageClass,
        contents: ir::Type,
        origin: Origin,
    ) -> GlobalId {
        if let Some(&known) = self.heaps.get(&(heap, contents)) {
            return known;
        }
        let (name, native) = match self.bindings.get(heap).source {
            Source::Heap { samplers: true } => ("SamplerDescriptorHeap", Some(ir::Heap::Samplers)),
            Source::Heap { samplers: false } => ("ResourceDescriptorHeap", Some(ir::Heap::Resources)),
            _ => ("counter.var.ResourceDescriptorHeap", None),
        };
        let (ty, span) = (b.runtime_array_type(contents, None), b.span);
        let variable = b.add_global(name, storage, ty, span);
        self.heaps.insert((heap, contents), variable);
        if native.is_some() && self.options.descriptor_heap {
            b.globals[variable].heap = native;
            self.decorate_access(b, variable);
        } else {
            b.origins.variables.push((variable, origin));
            self.bind_to(b, variable, heap, 0);
        }
        variable
    }

    /// A member of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn block_member(&mut self, b: &mut Emitter, block: Source, id: VariableId) -> Place {
        self.block_variable(b, block);
        let ty = self.program[id].declared.ty;
        let Some(&BlockMember { variable, slot, layout }) = self.members.get(&id) else {
            return Place::value(ty, b.fail(ty, Code::InvalidBinding, "this variable has no storage in this stage"));
        };
        Place::memory(ty, b.access_part(Value::Global(variable), slot), layout)
    }

    fn block_variable(&mut self, b: &mut Emitter, source: Source) -> GlobalId {
        if let Some(&known) = self.blocks.get(&source) {
            return known;
        }
        let program = self.program;
        let buffer = if let Source::Buffer(id) = source { Some(&program[id]) } else { None };
        let name = buffer.map_or("$Globals", |buffer| self.interner.resolve(buffer.declared.name));
        let is_texture = buffer.is_some_and(|buffer| buffer.is_texture_buffer);
        let (storage, rule): (_, Rule) =
            match buffer.and_then(|buffer| interface::block_storage(program, &buffer.declared)) {
                Some((storage, _)) => (storage, b.rules.storage),
                None if is_texture => (StorageClass::StorageBuffer, b.rules.texture),
                None => (StorageClass::Uniform, b.rules.uniform),
            };
        let (ids, fields): (Vec<VariableId>, Vec<Field>) = self.bindings.block_members(source).into_iter().unzip();
        let laid_out = b.layouts.of_fields(&fields, rule, buffer.is_none());
        let rule = laid_out.rule_for_buffer(rule);
        let definition = b.struct_of(&format!("type.{name}"), &fields, &laid_out, rule);
        let ty = b.block_struct(definition, is_texture);
        let span = buffer.map(|buffer| buffer.declared).or(fields.first().map(|field| field.declared));
        let variable = b.add_global(name, storage, ty, span.map_or(Span::NONE, |declared| declared.span));
        for ((id, field), member) in ids.into_iter().zip(&fields).zip(&laid_out.members) {
            self.members.insert(
                id,
                BlockMember { variable, slot: member.slot, layout: Layout::declared(rule, field.declared.modifiers) },
            );
        }
        if let Some(descriptor) = self.bindings.find(source) {
            self.bind_to(b, variable, descriptor, 0);
            if self.options.reflect_decorations && buffer.is_some() {
                b.decorate_text(
                    variable,
                    spv::Decoration::UserTypeGOOGLE,
                    if is_texture { "tbuffer" } else { "cbuffer" },
                );
            }
        }
        if let Some(buffer) = buffer {
            b.apply_attributes(variable.into(), buffer.declared.attributes);
        }
        self.blocks.insert(source, variable);
        b.origins
            .variables
            .push((variable, Origin::Block { fields, layout: Layout::new(rule), is_globals: buffer.is_none() }));
        variable
    }

    /// Decorates every descriptor's variable with its set and binding.
    pub fn bind_resources(&mut self, b: &mut Emitter) {
        let program = self.program;
        if self.bindings.assign(b.context()) && !self.options.preserve_bindings {
            let apart = self.bindings.ids().map(|id| self.bindings.get(id)).filter(|it| !self.is_placed(it.source));
            let declared = apart.filter_map(|descriptor| descriptor.declared);
            b.origins.independent = Some(declared.map(|declared| declared.span).collect());
        }
        for &Bound { variable, descriptor, distance } in &self.bound {
            let Some(place) = self.bindings.get(descriptor).binding else { continue };
            let declared = self.bindings.get(descriptor).declared;
            if declared.is_some_and(|declared| program.attribute(declared.attributes, AttributeKind::Binding).is_some())
            {
                b.origins.pinned.insert(variable);
            }
            let source = self.bindings.get(descriptor).source;
            if let Some(declared) =
                declared.filter(|_| self.options.reflection && !matches!(source, Source::Counter(_)))
                && let Some((slot, space)) = self.bindings.register(source, &declared, self.options)
            {
                // The members of a struct have no registers of their own in the source.
                let slot = slot.filter(|_| !matches!(program.ty(program.array_element(declared.ty)), Type::Struct(_)));
                let slot = slot.map(|slot| Slot { number: slot.number.wrapping_add(distance), ..slot });
                b.origins.registers.insert(variable, (slot, space));
            }
            let binding = place.binding.wrapping_add(distance);
            for (kind, number) in [(spv::Decoration::DescriptorSet, place.set), (spv::Decoration::Binding, binding)] {
                let global = &mut b.globals[variable];
                if global.decoration(kind).is_none() {
                    global.decorate(kind, &[number]);
                }
            }
        }
    }

    /// Whether a block's members state their offsets, so that it is made and checked though nothing uses it.
    fn is_placed(&self, source: Source) -> bool {
        let members = match source {
            Source::Buffer(buffer) => &self.program[buffer].members,
            Source::Globals => &self.bindings.loose_globals,
            _ => return false,
        };
        members.iter().any(|&member| !self.program[member].declared.annotations.is_empty())
    }

    /// Makes the variables that `-fspv-preserve-bindings` keeps, and the blocks whose offsets need checking.
    /// Gives a variable with storage of its own, which is for the caller to make.
    pub fn declare_unused(&mut self, b: &mut Emitter, id: DescriptorId) -> Option<VariableId> {
        let keeps = self.options.preserve_bindings;
        match (self.bindings.get(id).source, self.bindings.get(id).declared) {
            (source @ (Source::Buffer(_) | Source::Globals), _) if keeps || self.is_placed(source) => {
                _ = self.block_variable(b, source)
            }
            (Source::Counter(_), Some(_)) if keeps => _ = self.descriptor_variable(b, id, 0),
            (Source::Variable(variable), Some(declared)) if keeps && has_own_storage(self.program, &declared) => {
                return Some(variable);
            }
            (Source::Variable(_), Some(declared)) if keeps && !self.is_split(declared.ty) => {
                _ = self.descriptor_variable(b, id, 0)
            }
            _ => {}
        }
        None
    }
}
