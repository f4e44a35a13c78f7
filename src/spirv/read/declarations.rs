//! Everything outside function bodies: annotations, types, variables and the entry point.

use super::{Entity, Raw, Reader, Result, malformed};
use crate::ir::{Builder, ConstantKind, Decoration, EntryPoint, ExecutionMode, Member, Op, Operand, StorageClass};
use crate::ir::{StructType, Type, TypeKind, Value, spv};
use crate::source::Span;

/// SPIR-V's universal limit on the nesting of types.
const TYPE_DEPTH: usize = 255;

fn decoration(words: &[u32]) -> Decoration {
    Decoration { kind: words[0], operands: words[1..].iter().map(|&word| Operand::Literal(word)).collect() }
}

impl Reader<'_> {
    /// An output is private, unless the invocations of a hull shader share it.
    fn storage_class(&self, word: u32) -> StorageClass {
        let is_private = StorageClass(word) == StorageClass::Output && !self.shares_outputs;
        if is_private { StorageClass::Private } else { StorageClass(word) }
    }

    pub(super) fn declarations(&mut self) -> Result<()> {
        let (mut in_function, mut last_file) = (false, None);
        for (index, inst) in self.insts.iter().enumerate() {
            let args = inst.args;
            match inst.op {
                Op::Function => {
                    self.define(inst, Entity::Body(index))?;
                    in_function = true;
                }
                Op::FunctionEnd => in_function = false,
                _ if in_function || self.debug_information(inst)? => {}
                Op::String | Op::ExtInstImport => {
                    let text = self.module.intern_string(&inst.text(0)?.0);
                    self.define(inst, if inst.op == Op::String { Entity::String(text) } else { Entity::Set(text) })?;
                }
                Op::Source if args.len() > 3 => {
                    let file = self.file(inst, args[2])?;
                    (self.sources.files[file].1, last_file) = (inst.text(3)?.0, Some(file));
                }
                Op::SourceContinued => {
                    if let Some(file) = last_file {
                        self.sources.files[file].1 += &inst.text(0)?.0;
                    }
                }
                Op::Name => _ = self.names.insert(args[0], inst.text(1)?.0),
                Op::Decorate => self.decorations.entry(args[0]).or_default().push(decoration(&args[1..])),
                Op::MemberDecorate => {
                    self.member_decorations.entry((args[0], args[1])).or_default().push(decoration(&args[2..]))
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => self.apply_group(inst),
                Op::Variable => self.global(inst)?,
                Op::TypeForwardPointer => self.forward_pointer(inst, index)?,
                _ if inst.ty != 0 => self.declare_constant(inst)?,
                Op::DecorationGroup | Op::TypeFunction => self.define(inst, Entity::Ignored)?,
                _ if inst.id != 0 => self.declare_type(inst)?,
                _ => {}
            }
        }
        self.span = Span::NONE;
        match self.insts.last() {
            Some(last) if in_function => last.malformed("ends the module within a function"),
            _ => Ok(()),
        }
    }

    fn apply_group(&mut self, inst: &Raw) {
        let group = self.decorations.get(&inst.args[0]).cloned().unwrap_or_default();
        for target in inst.args[1..].chunks_exact(if inst.op == Op::GroupDecorate { 1 } else { 2 }) {
            match *target {
                [id, member] => self.member_decorations.entry((id, member)).or_default(),
                _ => self.decorations.entry(target[0]).or_default(),
            }
            .extend_from_slice(&group);
        }
    }

    /// Declares both the pointer and the struct that it points to.
    fn forward_pointer(&mut self, inst: &Raw, index: usize) -> Result<()> {
        let later = |op, id| self.insts[index..].iter().find(|found| found.op == op && found.id == id);
        let Some(pointer) = later(Op::TypePointer, inst.args[0]) else { return inst.malformed("declares no pointer") };
        if let (Entity::Undefined, Some(pointee)) =
            (self.entity(pointer.args[1]), later(Op::TypeStruct, pointer.args[1]))
        {
            let declared = self.module.declare_struct();
            self.define(pointee, Entity::Type(declared))?;
        }
        let ty = self.module.pointer_type(self.storage_class(pointer.args[0]), self.ty(pointer, pointer.args[1])?);
        self.define(pointer, Entity::Type(ty))
    }

    /// A type that is part of another. One that is only declared yet would let a type contain itself.
    fn part(&self, inst: &Raw, id: u32, depth: &mut usize) -> Result<Type> {
        let ty = self.ty(inst, id)?;
        match (self.type_depths.get(&ty), self.module.kind(ty)) {
            (_, TypeKind::Pointer { .. }) => {}
            (Some(&inner @ ..TYPE_DEPTH), kind) if *kind != TypeKind::Void => *depth = (*depth).max(inner + 1),
            _ => return inst.malformed(format!("cannot be made of %{id}")),
        }
        Ok(ty)
    }

    fn declare_type(&mut self, inst: &Raw) -> Result<()> {
        let (args, mut depth) = (inst.args, 0);
        let stride = self.decoration(inst.id, spv::Decoration::ArrayStride);
        let ty = match inst.op {
            Op::TypeArray => {
                let element = self.part(inst, args[0], &mut depth)?;
                let Some(length @ 1..) = self.module.as_u32(self.constant(inst, args[1])?) else {
                    return inst.malformed("needs a positive length");
                };
                self.module.array_type(element, length, stride)
            }
            Op::TypeRuntimeArray => self.module.runtime_array_type(self.part(inst, args[0], &mut depth)?, stride),
            Op::TypeStruct => {
                let decorations = self.decorations.remove(&inst.id).unwrap_or_default();
                let mut definition = StructType { decorations, ..StructType::default() };
                for (member, &id) in (0..).zip(args) {
                    let decorations = self.member_decorations.remove(&(inst.id, member)).unwrap_or_default();
                    definition.members.push(Member {
                        name: None,
                        ty: self.part(inst, id, &mut depth)?,
                        decorations: decorations.into(),
                    });
                }
                match self.entity(inst.id) {
                    Entity::Type(declared)
                        if self.module.as_struct(declared).is_some() && !self.type_depths.contains_key(&declared) =>
                    {
                        self.module.define_struct(declared, definition);
                        self.ids[inst.id as usize] = Entity::Undefined;
                        declared
                    }
                    _ => self.module.struct_type(definition),
                }
            }
            Op::TypePointer => {
                let ty = self.module.pointer_type(self.storage_class(args[0]), self.ty(inst, args[1])?);
                if let Some(stride) = stride {
                    let decorations = vec![Decoration::new(spv::Decoration::ArrayStride, &[stride])];
                    self.module.annotate_type(ty, crate::ir::Notes { decorations, ..Default::default() });
                }
                if matches!(self.entity(inst.id), Entity::Type(declared) if declared == ty) {
                    return Ok(());
                }
                ty
            }
            Op::TypeVoid
            | Op::TypeBool
            | Op::TypeInt
            | Op::TypeFloat
            | Op::TypeSampler
            | Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeImage
            | Op::TypeSampledImage => self.plain_type(inst, &mut depth)?,
            op => return inst.unsupported(format!("Op{op:?}")),
        };
        self.type_depths.insert(ty, depth);
        self.define(inst, Entity::Type(ty))
    }

    /// A type without decorations, whose operands are at most one type and then literals.
    fn plain_type(&mut self, inst: &Raw, depth: &mut usize) -> Result<Type> {
        let mut operands: Vec<_> = inst.args.iter().map(|&word| Operand::Literal(word)).collect();
        if matches!(inst.op, Op::TypeVector | Op::TypeMatrix | Op::TypeImage | Op::TypeSampledImage) {
            operands[0] = Operand::Type(self.part(inst, inst.args[0], depth)?);
        }
        let ty = self.module.spirv_type(inst.op as u16, &operands);
        let module = &self.module;
        let is_scalar = |ty| module.scalar_kind(ty).is_some() && module.scalar_of(ty) == ty;
        let is_sound = match *module.kind(ty) {
            TypeKind::Opaque { .. } => return inst.unsupported(format!("Op{:?} with these operands", inst.op)),
            TypeKind::Vector { element, .. } => is_scalar(element),
            TypeKind::Matrix { column, .. } => module.lanes(column) > 1,
            TypeKind::Image(image) => is_scalar(image.sampled_type),
            TypeKind::SampledImage { image } => matches!(module.kind(image), TypeKind::Image(_)),
            _ => true,
        };
        if is_sound { Ok(ty) } else { inst.malformed("is made of the wrong kind of type") }
    }

    /// What a variable holds, and its initializer.
    pub(super) fn contents(&self, inst: &Raw) -> Result<(Type, Option<Value>)> {
        let initializer = inst.args.get(1).map(|&id| self.constant(inst, id)).transpose()?;
        let fits =
            |ty| initializer.and_then(|value| self.module.constant(value)).is_none_or(|constant| constant.ty == ty);
        match self.module.as_pointer(self.ty(inst, inst.ty)?) {
            Some((storage, ty)) if storage == self.storage_class(inst.args[0]) && fits(ty) => Ok((ty, initializer)),
            _ => inst.malformed("does not agree with its type"),
        }
    }

    fn global(&mut self, inst: &Raw) -> Result<()> {
        let ((ty, initializer), name) = (self.contents(inst)?, self.name(inst.id));
        let id = self.module.add_global(&name, self.storage_class(inst.args[0]), ty, self.span);
        self.module.globals[id].initializer = initializer;
        let mut decorated = id;
        if StorageClass(inst.args[0]) == StorageClass::Output && !self.shares_outputs {
            decorated = self.module.add_global(&name, StorageClass::Output, ty, self.span);
            self.outputs.push((inst.id, id, decorated));
        }
        self.module.globals[decorated].notes.decorations = self.decorations.remove(&inst.id).unwrap_or_default();
        self.define(inst, Entity::Value(id.into()))
    }

    pub(super) fn entry_point(&mut self, wanted: Option<&str>) -> Result<()> {
        let mut entries = Vec::new();
        for inst in self.insts.iter().filter(|inst| inst.op == Op::EntryPoint) {
            entries.push((inst, inst.text(2)?));
        }
        let matching: Vec<_> = entries.iter().filter(|entry| wanted.is_none_or(|name| name == entry.1.0)).collect();
        let &[&(inst, (ref name, interface))] = &matching[..] else {
            let names: Vec<_> = entries.iter().map(|entry| format!("`{}`", entry.1.0)).collect();
            let message = match names.is_empty() {
                true => "the module has no entry point".into(),
                false => format!("exactly one of the entry points {} must be chosen", names.join(", ")),
            };
            return Err(malformed(entries.first().map_or(0, |entry| entry.0.at), message));
        };
        let Some(model) = spv::ExecutionModel::from_u32(inst.args[0]) else {
            return inst.malformed("has no known stage");
        };
        let mut entry = EntryPoint::new(model, self.module.intern_string(name));
        self.execution_modes(inst.args[1], &mut entry)?;
        self.outputs.retain(|output| inst.args[interface..].contains(&output.0));
        if model == spv::ExecutionModel::Geometry {
            let ty = self.module.vector_type(Type::U32, 2);
            let state = self.module.add_global("", StorageClass::Private, ty, Span::NONE);
            self.module.globals[state].initializer = Some(self.module.const_zero(ty));
            self.emitted = Some(state);
        }
        let body = self.function(inst, inst.args[1])?;
        if !self.module.functions[body].params.is_empty() {
            return inst.malformed("names a function with parameters");
        }
        let mut b = Builder::default();
        std::mem::swap(&mut b.module, &mut self.module);
        let wrapper = b.add_function(name, &[], Type::VOID, Span::NONE);
        b.functions[wrapper].entry = Some(entry);
        b.begin_function(wrapper);
        b.call(body, &[]);
        if let Some(state) = self.emitted {
            let state = b.load(state.into());
            b.op(Op::EndPrimitive, Type::VOID, &[state]);
        }
        for &(_, private, output) in self.outputs.iter().filter(|_| self.emitted.is_none()) {
            let value = b.load(private.into());
            b.store(output.into(), value);
        }
        b.end_function();
        self.module = b.module;
        Ok(())
    }

    fn execution_modes(&mut self, function: u32, entry: &mut EntryPoint) -> Result<()> {
        const LOCAL_SIZE: u32 = spv::ExecutionMode::LocalSize as u32;
        const LOCAL_SIZE_ID: u32 = spv::ExecutionMode::LocalSizeId as u32;
        let applies =
            |inst: &&Raw| matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId) && inst.args[0] == function;
        for inst in self.insts.iter().filter(applies) {
            match inst.args[1..] {
                [LOCAL_SIZE, x, y, z] => entry.workgroup_size = Some([x, y, z].map(|size| self.module.const_u32(size))),
                [LOCAL_SIZE_ID, x, y, z] => {
                    entry.workgroup_size =
                        Some([self.constant(inst, x)?, self.constant(inst, y)?, self.constant(inst, z)?]);
                }
                _ => entry.modes.push(ExecutionMode {
                    mode: inst.args[1],
                    operands: decoration(&inst.args[1..]).operands.to_vec(),
                }),
            }
        }
        if let Some(ConstantKind::Composite(parts)) =
            self.workgroup_size.and_then(|size| Some(&self.module.constant(size)?.kind))
        {
            entry.workgroup_size = parts[..].try_into().ok();
        }
        Ok(())
    }
}
