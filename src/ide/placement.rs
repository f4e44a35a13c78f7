//! Where the application finds each resource and each member of a buffer.

use super::analysis::Analysis;
use crate::arena::Arena;
use crate::diagnostic::Diagnostics;
use crate::interface::{Bindings, Context, Layouts, Rule, Rules, Source, StructLayout, block_storage};
use crate::options::Binding;
use crate::sema::{Field, Program, Storage, StructId, Type, TypeId, VariableId};
use crate::sorting::CompactSort;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;

/// By the name in each declaration.
#[derive(Default)]
pub(super) struct Placements(FxHashMap<Span, Vec<Placement>>);

pub(super) enum Placement {
    Descriptor(Binding),
    /// `holder` says which buffer gives it that place.
    Member {
        extent: Extent,
        holder: String,
    },
}

/// In bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Extent {
    pub offset: u32,
    pub size: u32,
    /// Between its end and the next member, or the end of its struct.
    pub padding: u32,
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Placement::Descriptor(Binding { set, binding }) => write!(f, "set {set}, binding {binding}"),
            Placement::Member { extent, holder } => write!(f, "offset {}, size {}{holder}", extent.offset, extent.size),
        }
    }
}

impl Placements {
    pub fn new(analysis: &Analysis) -> Self {
        let (program, interner, options) =
            (analysis.inspection.program(), analysis.inspection.interner(), analysis.options);
        let mut ignored = Diagnostics::default();
        let mut bindings = Bindings::collect(Context { program, options, interner, diagnostics: &mut ignored });
        bindings.assign(Context { program, options, interner, diagnostics: &mut ignored });
        let (layouts, rules) = (Layouts::new(program), Rules::new(options.layout));
        let mut placer = Placer { program, layouts, rules, seen: FxHashSet::default(), found: Placements::default() };

        for descriptor in bindings.ids().map(|id| bindings.get(id)) {
            if let (Source::Variable(_) | Source::Buffer(_), Some(declared), Some(binding)) =
                (descriptor.source, descriptor.declared, descriptor.binding)
            {
                placer.found.0.entry(declared.span).or_default().push(Placement::Descriptor(binding));
            }
        }
        for block in program.buffers.entries().map(|(id, _)| Source::Buffer(id)).chain([Source::Globals]) {
            let (members, fields): (Vec<_>, Vec<_>) = bindings.block_members(block).into_iter().unzip();
            let Some(&first) = members.first() else { continue };
            let binding = bindings.find(block).and_then(|id| bindings.get(id).binding).map(Placement::Descriptor);
            let layout = placer.layouts.of_fields(&fields, placer.block_rule(first), block == Source::Globals);
            placer.add(&fields, &layout, &binding.map(|it| format!(", in the buffer at {it}")).unwrap_or_default());
        }
        let is_global = |storage| matches!(storage, Storage::Uniform | Storage::BufferMember(..));
        for (id, variable) in program.variables.entries().filter(|(_, it)| is_global(it.storage)) {
            let (contents, rule) = match program.ty(program.array_element(variable.declared.ty)) {
                Type::Object(object) => (object.element, rules.of(object.kind)),
                _ => (variable.declared.ty, placer.block_rule(id)),
            };
            placer.add_structs(contents, rule, interner.resolve(variable.declared.name));
        }
        placer.found
    }

    pub fn of(&self, name: Span) -> &[Placement] {
        self.0.get(&name).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Span, &[Placement])> {
        self.0.iter().map(|(&name, placements)| (name, placements.as_slice()))
    }
}

struct Placer<'a> {
    program: &'a Program,
    layouts: Layouts<'a>,
    rules: Rules,
    seen: FxHashSet<(StructId, Rule)>,
    found: Placements,
}

impl Placer<'_> {
    /// The rule of the block that holds a global as a member.
    fn block_rule(&self, variable: VariableId) -> Rule {
        let (program, rules) = (self.program, self.rules);
        match program[variable].storage {
            Storage::BufferMember(buffer, _) if program[buffer].is_texture_buffer => rules.texture,
            Storage::BufferMember(buffer, _) if block_storage(program, &program[buffer].declared).is_some() => {
                rules.storage
            }
            _ if block_storage(program, &program[variable].declared).is_some() => rules.storage,
            _ => rules.uniform,
        }
    }

    fn add_structs(&mut self, ty: TypeId, rule: Rule, buffer: &str) {
        let program = self.program;
        let Type::Struct(class) = program.ty(program.array_element(ty)) else { return };
        if program[class].is_complete && self.seen.insert((class, rule)) {
            let layout = self.layouts.of_struct(class, rule);
            self.add(&program[class].fields, &layout, &format!(", as in {buffer}"));
            program[class].fields.iter().for_each(|field| self.add_structs(field.declared.ty, rule, buffer));
        }
    }

    fn add(&mut self, fields: &[Field], layout: &StructLayout, holder: &str) {
        let mut starts: Vec<_> =
            layout.members.iter().map(|member| member.offset).chain([layout.extent.size]).collect();
        starts.compact_sort();
        for (field, member) in fields.iter().zip(&layout.members).filter(|(field, _)| !field.is_base) {
            let (offset, size, end) = (member.offset, member.size, member.offset.saturating_add(member.size));
            let next = starts.get(starts.partition_point(|&start| start <= offset));
            let extent = Extent { offset, size, padding: next.map_or(0, |next| next.saturating_sub(end)) };
            let known = self.found.0.entry(field.declared.span).or_default();
            if !known.iter().any(|it| matches!(it, Placement::Member { extent: other, .. } if *other == extent)) {
                known.push(Placement::Member { extent, holder: holder.into() });
            }
        }
    }
}
