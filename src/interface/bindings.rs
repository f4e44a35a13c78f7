//! Which declarations are descriptors, and the set and binding of each. See `spec-notes/bindings.md`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Context;
use super::declarations::block_storage;
use super::resource::{register_class, resource_of};
use crate::diagnostic::Code;
use crate::ir::{StorageClass, spv};
use crate::options::{Binding, Options, Register, Stage};
use crate::sema::{
    Annotation, AttributeKind, BufferId, Declared, Field, Global, ObjectKind, Program, Slot, Storage, StructId, Type,
    TypeId, VariableId,
};
use crate::source::Span;

/// The storage classes that descriptors lie in.
const BOUND_STORAGE: [StorageClass; 3] =
    [StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DescriptorId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// A resource, or an array or struct of them.
    Variable(VariableId),
    Buffer(BufferId),
    /// The block of the globals that are in no other.
    Globals,
    Counter(DescriptorId),
    Heap {
        samplers: bool,
    },
}

pub(crate) struct Descriptor {
    pub source: Source,
    /// A counter has its buffer's, `$Globals` its first member's, and a heap none.
    pub declared: Option<Declared>,
    /// Known after [`Bindings::assign`].
    pub binding: Option<Binding>,
}

/// The descriptors, in the order that they take free bindings.
pub(crate) struct Bindings<'a> {
    program: &'a Program,
    descriptors: Vec<Descriptor>,
    ids: FxHashMap<Source, DescriptorId>,
    /// The members of `$Globals`.
    pub loose_globals: Vec<VariableId>,
    pub first_heap_use: Span,
    splits_arrays: bool,
    /// Whether an array takes a binding for each element, as it does once anything is split.
    counts_elements: bool,
    census: FxHashMap<StructId, Census>,
}

/// What a type is made of.
#[derive(Clone, Copy, Default)]
struct Census {
    resources: u32,
    has_data: bool,
    /// Whether an array of resources in it has a length that depends on specialization constants.
    has_specialized_count: bool,
}

impl<'a> Bindings<'a> {
    pub fn collect(mut context: Context<'a, '_>) -> Self {
        let (program, splits_arrays) = (context.program, context.options.flatten_resource_arrays);
        let mut bindings = Self {
            program,
            descriptors: Vec::new(),
            ids: FxHashMap::default(),
            loose_globals: Vec::new(),
            first_heap_use: Span::NONE,
            splits_arrays,
            counts_elements: splits_arrays,
            census: FxHashMap::default(),
        };
        context.check_image_formats();
        for &global in &program.globals {
            match global {
                Global::Variable(id) | Global::Instance(id) => {
                    context.check_global(&program[id]);
                    if program[id].storage == Storage::Uniform {
                        bindings.add_variable(id, &mut context);
                    }
                }
                Global::Buffer(id) => {
                    let mut has_data = false;
                    for &member in &program[id].members {
                        if bindings.is_data(program[member].declared.ty) {
                            has_data = true;
                        } else {
                            context.check_global(&program[member]);
                            bindings.add_variable(member, &mut context);
                        }
                    }
                    let declared = &program[id].declared;
                    match block_storage(program, declared) {
                        Some((_, attribute))
                            if program.attribute(declared.attributes, AttributeKind::Binding).is_some() =>
                        {
                            let message = "a shader record cannot have `vk::binding`";
                            context.diagnostics.error(Code::InvalidAttribute, attribute.span, message);
                        }
                        None if has_data => drop(bindings.descriptor(Source::Buffer(id))),
                        _ => {}
                    }
                }
            }
        }
        bindings
    }

    fn add_variable(&mut self, id: VariableId, context: &mut Context) {
        let (program, variable) = (self.program, &self.program[id]);
        let declared = &variable.declared;
        let attribute = |kind| program.attribute(declared.attributes, kind);
        let is_heap =
            matches!(program.ty(declared.ty), Type::Object(object) if matches!(object.kind, ObjectKind::Heap { .. }));
        let storage = attribute(AttributeKind::ExtStorageClass).and_then(|storage| program.integer(storage, 0));
        if is_heap
            || declared.ty == TypeId::STRING
            || block_storage(program, declared).is_some()
            || storage.is_some_and(|storage| !BOUND_STORAGE.contains(&StorageClass(storage)))
            || super::inline_decoration(program, declared, spv::Decoration::Binding).is_some() && storage.is_some()
            || attribute(AttributeKind::InputAttachmentIndex).is_some()
                && !matches!(context.options.stage(), Stage::Pixel | Stage::Library)
        {
            return;
        }
        let census = self.census(declared.ty);
        let name = || context.interner.resolve(declared.name);
        if census.has_data && storage.is_none() {
            if census.resources > 0 {
                let message = format!("`{}` mixes resources with data, which Vulkan cannot bind", name());
                context.diagnostics.error(Code::InvalidBinding, declared.span, message);
            } else if let Some(binding) = attribute(AttributeKind::Binding) {
                let message = format!("`{}` is a member of `$Globals`, so it cannot have `vk::binding`", name());
                context.diagnostics.error(Code::InvalidBinding, binding.span, message);
            } else if let Some(initializer) = variable.initializer {
                let message = format!("`{}` is a member of `$Globals`, so its initializer is ignored", name());
                context.diagnostics.warning(Code::IgnoredFeature, program[initializer].span.or(declared.span), message);
            }
            self.loose_globals.push(id);
            self.descriptor(Source::Globals);
            return;
        }
        let is_plain_array = matches!(program.ty(declared.ty), Type::SpecializedArray(element, _)
            if matches!(program.ty(element), Type::Object(_) | Type::Spirv(_)));
        if census.has_specialized_count && !is_plain_array {
            let message = format!(
                "a specialization constant can count the descriptors of `{}` only if that is an array of resources \
                 with one dimension",
                name()
            );
            context.diagnostics.error(Code::InvalidBinding, declared.span, message);
        }
        let descriptor = self.descriptor(Source::Variable(id));
        self.counts_elements |= matches!(program.ty(program.array_element(declared.ty)), Type::Struct(_));
        if let Type::Object(object) = program.ty(declared.ty)
            && matches!(object.kind, ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer)
        {
            self.descriptor(Source::Counter(descriptor));
        }
    }

    fn census(&mut self, ty: TypeId) -> Census {
        match self.program.ty(ty) {
            Type::Array(element, length) => {
                let each = self.census(element);
                Census { resources: each.resources.saturating_mul(length), ..each }
            }
            Type::SpecializedArray(element, _) => {
                let each = self.census(element);
                Census { has_specialized_count: each.resources > 0, ..each }
            }
            Type::UnsizedArray(element) => self.census(element),
            Type::Struct(id) => {
                if let Some(&known) = self.census.get(&id) {
                    return known;
                }
                let mut sum = Census::default();
                for field in &self.program[id].fields {
                    let each = self.census(field.declared.ty);
                    sum = Census {
                        resources: sum.resources.saturating_add(each.resources),
                        has_data: sum.has_data | each.has_data,
                        has_specialized_count: sum.has_specialized_count | each.has_specialized_count,
                    };
                }
                self.census.insert(id, sum);
                sum
            }
            Type::Object(object) if register_class(object.kind).is_some() => {
                Census { resources: 1, ..Census::default() }
            }
            Type::Spirv(id) if self.program[id].layout.is_none() => Census { resources: 1, ..Census::default() },
            _ => Census { has_data: true, ..Census::default() },
        }
    }

    /// Whether a member of a `cbuffer` lies in its block, rather than having descriptors of its own.
    pub fn is_data(&mut self, ty: TypeId) -> bool {
        self.census(ty).resources == 0 || matches!(self.program.ty(self.program.array_element(ty)), Type::Spirv(_))
    }

    /// How many resources there are in a type.
    pub fn resource_count(&mut self, ty: TypeId) -> u32 {
        self.census(ty).resources
    }

    /// Whether each element of an array is a variable of its own.
    pub fn is_split(&self, array: TypeId) -> bool {
        matches!(self.program.ty(array), Type::Array(..))
            && (self.splits_arrays || matches!(self.program.ty(self.program.array_element(array)), Type::Struct(_)))
    }

    /// The members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn block_members(&mut self, source: Source) -> Vec<(VariableId, Field)> {
        let program = self.program;
        let members = match source {
            Source::Buffer(id) => program[id]
                .members
                .iter()
                .copied()
                .filter(|&member| self.is_data(program[member].declared.ty))
                .collect(),
            _ => self.loose_globals.clone(),
        };
        members
            .into_iter()
            .map(|id| (id, Field { declared: program[id].declared, is_base: false, bits: None }))
            .collect()
    }

    pub fn find(&self, source: Source) -> Option<DescriptorId> {
        self.ids.get(&source).copied()
    }

    /// Adds a descriptor unless it is there. Heaps and most counters exist only once code uses them.
    pub fn descriptor(&mut self, source: Source) -> DescriptorId {
        if let Some(known) = self.find(source) {
            return known;
        }
        let declared = match source {
            Source::Variable(id) => Some(self.program[id].declared),
            Source::Buffer(id) => Some(self.program[id].declared),
            Source::Globals => self.loose_globals.first().map(|&id| self.program[id].declared),
            Source::Counter(buffer) => self.get(buffer).declared,
            Source::Heap { .. } => None,
        };
        let id = DescriptorId(self.descriptors.len() as u32);
        self.descriptors.push(Descriptor { source, declared, binding: None });
        self.ids.insert(source, id);
        id
    }

    pub fn get(&self, id: DescriptorId) -> &Descriptor {
        &self.descriptors[id.0 as usize]
    }

    pub fn ids(&self) -> impl Iterator<Item = DescriptorId> + use<> {
        (0..self.descriptors.len() as u32).map(DescriptorId)
    }

    /// Gives every descriptor its set and binding: first those that ask for one, then the rest in order, then heaps.
    /// Returns whether each has the one that it asked for, and so owes nothing to the others.
    pub fn assign(&mut self, context: Context) -> bool {
        let flags = &context.options.bindings;
        let mut taken = Taken::default();
        for binding in [flags.resource_heap, flags.sampler_heap, flags.counter_heap].into_iter().flatten() {
            taken.take(binding, 1);
        }
        let mut free = Vec::new();
        for id in self.ids() {
            let Descriptor { source, declared: Some(declared), .. } = *self.get(id) else { continue };
            let is_counted = self.counts_elements && matches!(source, Source::Variable(_));
            let count = if is_counted { self.resource_count(declared.ty) } else { 1 };
            match self.request(source, &declared, context.options) {
                Ok(Request::Exactly(binding)) => {
                    taken.take(binding, if source == Source::Globals { 0 } else { count });
                    self.descriptors[id.0 as usize].binding = Some(binding);
                }
                Ok(Request::AnyFrom(least)) => free.push((id, least, count)),
                Err(problem) => context.diagnostics.error(Code::InvalidBinding, declared.span, problem),
            }
        }
        let mut is_explicit = free.is_empty() && self.loose_globals.is_empty();
        for (id, least, count) in free {
            self.descriptors[id.0 as usize].binding = Some(taken.take_free(least, count));
        }
        let [resources, samplers] = [false, true].map(|samplers| self.find(Source::Heap { samplers }));
        let counters = resources.and_then(|heap| self.find(Source::Counter(heap)));
        for (heap, flag) in
            [(resources, flags.resource_heap), (samplers, flags.sampler_heap), (counters, flags.counter_heap)]
        {
            if let Some(DescriptorId(index)) = heap.filter(|_| heap == counters || !context.options.descriptor_heap) {
                if flag.is_none() && !flags.registers.is_empty() && heap != counters {
                    let message =
                        "with `-fvk-bind-register`, a heap needs `-fvk-bind-resource-heap` or `-fvk-bind-sampler-heap`";
                    context.diagnostics.error(Code::InvalidBinding, self.first_heap_use, message);
                }
                let first = Binding { set: 0, binding: 0 };
                self.descriptors[index as usize].binding = Some(flag.unwrap_or_else(|| taken.take_free(first, 1)));
                is_explicit &= flag.is_some();
            }
        }
        is_explicit
    }

    /// The slot and the space in a descriptor's `register`. A counter has its buffer's.
    pub fn register(&self, source: Source, declared: &Declared, options: &Options) -> Option<(Option<Slot>, u32)> {
        self.program[declared.annotations].iter().find_map(|annotation| match *annotation {
            Annotation::Register { slot, space, .. } if source != Source::Globals => {
                Some((slot, space.unwrap_or(options.bindings.default_space)))
            }
            _ => None,
        })
    }

    fn request(&self, source: Source, declared: &Declared, options: &Options) -> Result<Request, &'static str> {
        let (program, flags) = (self.program, &options.bindings);
        let attribute = |kind| program.attribute(declared.attributes, kind).filter(|_| source != Source::Globals);
        let (slot, space) = self.register(source, declared, options).unwrap_or((None, flags.default_space));
        if !flags.registers.is_empty() {
            let found = match (source, slot) {
                (Source::Globals, _) => {
                    flags.globals.ok_or("with `-fvk-bind-register`, `$Globals` needs `-fvk-bind-globals`")
                }
                (Source::Counter(_), _) => Err("`-fvk-bind-register` cannot bind this buffer's counter"),
                (_, None) => Err("with `-fvk-bind-register`, every resource needs a `register`"),
                (_, Some(Slot { class, number })) => {
                    let listed =
                        flags.registers.iter().rfind(|(register, _)| *register == Register { class, number, space });
                    listed.map(|&(_, binding)| binding).ok_or("no `-fvk-bind-register` names this resource's register")
                }
            };
            return found.map(Request::Exactly);
        }
        let explicit = attribute(AttributeKind::Binding);
        let set = explicit.map_or(space, |binding| program.integer(binding, 1).unwrap_or(flags.default_space));
        let automatic_shift = |set| {
            let class = match source {
                Source::Variable(_) => resource_of(program, declared.ty).and_then(|object| register_class(object.kind)),
                Source::Buffer(id) if program[id].is_texture_buffer => Some('t'),
                Source::Buffer(_) | Source::Globals => Some('b'),
                _ => None,
            };
            class.filter(|_| flags.auto_shift).map_or(0, |class| flags.shift(class, set))
        };
        let binding = match source {
            Source::Counter(_) => {
                attribute(AttributeKind::CounterBinding).and_then(|binding| program.integer(binding, 0))
            }
            Source::Globals if let Some(Binding { set, binding }) = flags.globals => {
                return Ok(Request::Exactly(Binding { set, binding: binding.wrapping_add(automatic_shift(set)) }));
            }
            _ => explicit.and_then(|binding| program.integer(binding, 0)).or(slot.map(|Slot { class, number }| {
                let is_combined = class == 's' && attribute(AttributeKind::CombinedImageSampler).is_some();
                number.wrapping_add(flags.shift(if is_combined { 't' } else { class }, set))
            })),
        };
        Ok(match binding {
            Some(binding) => Request::Exactly(Binding { set, binding }),
            None => Request::AnyFrom(Binding { set, binding: automatic_shift(set) }),
        })
    }
}

enum Request {
    Exactly(Binding),
    /// The first free binding in that set, from that number on.
    AnyFrom(Binding),
}

/// The bindings in use: for each set, the start and end of runs that neither touch nor overlap.
#[derive(Default)]
struct Taken(FxHashMap<u32, BTreeMap<u32, u32>>);

impl Taken {
    fn take(&mut self, first: Binding, count: u32) {
        let runs = self.0.entry(first.set).or_default();
        let (mut start, mut end) = (first.binding, first.binding.saturating_add(count));
        while let Some((&from, &to)) = runs.range(..=end).next_back().filter(|&(_, &to)| to >= start) {
            runs.remove(&from);
            (start, end) = (start.min(from), end.max(to));
        }
        if start < end {
            runs.insert(start, end);
        }
    }

    fn take_free(&mut self, least: Binding, count: u32) -> Binding {
        let mut found = least;
        for (&start, &end) in self.0.get(&least.set).into_iter().flatten() {
            if found.binding.saturating_add(count) <= start {
                break;
            }
            found.binding = found.binding.max(end);
        }
        self.take(found, count);
        found
    }
}
