//! Which members of its buffers an entry point uses, and which images it compares depths in.
//!
//! It follows each pointer into a global, and each value that is loaded from one, until an instruction does more with it
//! than pick a part. The optimizer has inlined every function that such a pointer or an image passes through.

use super::{DataShape, DataType};
use crate::ir::{self, Decoration, GlobalId, InstId, Module, Op, Operand, Value, spv};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The offset of each member on the way to a part of a global. Arrays take no step.
type Path = SmallVec<[u32; 4]>;

const COMPARISONS: [Op; 8] = [
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjDrefImplicitLod,
    Op::ImageSampleProjDrefExplicitLod,
    Op::ImageDrefGather,
    Op::ImageSparseSampleDrefImplicitLod,
    Op::ImageSparseSampleDrefExplicitLod,
    Op::ImageSparseDrefGather,
];

#[derive(Clone)]
struct Part {
    global: GlobalId,
    /// With its layout, which a loaded copy may have lost.
    ty: ir::Type,
    path: Path,
}

#[derive(Default)]
pub(super) struct Usage {
    paths: FxHashMap<GlobalId, FxHashSet<Path>>,
    pub compared: FxHashSet<GlobalId>,
}

impl Usage {
    pub fn of(module: &Module, root: ir::FunctionId) -> Self {
        let (mut usage, mut waiting, mut seen) = (Usage::default(), vec![root], FxHashSet::default());
        while let Some(function) = waiting.pop().map(|id| &module.functions[id]) {
            waiting.extend(function.callees().filter(|&callee| seen.insert(callee)));
            usage.add(&mut Tracer { module, function, parts: FxHashMap::default() });
        }
        usage
    }

    fn add(&mut self, tracer: &mut Tracer) {
        let function = tracer.function;
        let mut used = Vec::new();
        for id in function.placed_insts() {
            let (inst, mut operands) = (&function.insts[id], function.values_of(id));
            let is_comparison = COMPARISONS.iter().any(|&op| op as u16 == inst.opcode);
            if is_comparison || picks(inst.op) || inst.op == Op::ArrayLength {
                let source = operands.next().filter(|_| is_comparison).and_then(|image| tracer.part(image));
                self.compared.extend(source.map(|part| part.global));
            }
            used.extend(operands);
        }
        for block in function.block_order() {
            used.extend(function.blocks[block].args.iter().chain(&function.blocks[block].entry_args));
            used.extend(function.constructs_in(block).filter_map(|id| function.constructs[id].scrutinee()));
        }
        for Part { global, path, .. } in used.into_iter().filter_map(|value| tracer.part(value)) {
            self.paths.entry(global).or_default().insert(path);
        }
    }

    /// The innermost members that are used of a global's `contents`, as in `lights.color`.
    pub fn members(&self, global: GlobalId, contents: &DataType) -> Vec<String> {
        let mut names = Vec::new();
        if let Some(paths) = self.paths.get(&global) {
            // The elements of a structured buffer lie in a block of one member.
            let is_wrapped = matches!(contents.shape, DataShape::Array { length: None, .. });
            let mut path = Path::from_slice(if is_wrapped { &[0] } else { &[] });
            list(contents, "", &mut path, paths.contains(&Path::new()), paths, &mut names);
        }
        names
    }
}

/// Lists the used members within the one of this `name` at `path`. All are used if it is used `whole`.
fn list(data: &DataType, name: &str, path: &mut Path, whole: bool, used: &FxHashSet<Path>, names: &mut Vec<String>) {
    match &data.shape {
        DataShape::Array { element, .. } => list(element, name, path, whole, used, names),
        DataShape::Struct { members } => {
            let whole = whole || used.contains(path);
            for member in members {
                let dot = if name.is_empty() || member.name.is_empty() { "" } else { "." };
                path.push(member.offset);
                list(&member.data, &[name, dot, &member.name].concat(), path, whole, used, names);
                path.pop();
            }
        }
        _ => names.extend((!name.is_empty() && (whole || used.contains(path))).then(|| name.into())),
    }
}

/// Whether an instruction only gives its first operand, or a part of that.
fn picks(op: Op) -> bool {
    use Op::*;
    matches!(op, AccessChain | Load | CompositeExtract | CopyLogical | CopyObject | SampledImage)
}

struct Tracer<'a> {
    module: &'a Module,
    function: &'a ir::Function,
    parts: FxHashMap<InstId, Option<Part>>,
}

impl Tracer<'_> {
    /// The part of a global that `value` points to or holds.
    fn part(&mut self, mut value: Value) -> Option<Part> {
        let mut chain = SmallVec::<[InstId; 8]>::new();
        let mut part = loop {
            match value {
                Value::Global(id) => {
                    let global = self.module.in_interface(id);
                    break Some(Part { global, ty: self.module.globals[id].ty, path: Path::new() });
                }
                Value::Inst(id) if let Some(known) = self.parts.get(&id) => break known.clone(),
                Value::Inst(id) if picks(self.function.insts[id].op) => {
                    chain.push(id);
                    value = self.function.values_of(id).next()?;
                }
                _ => break None,
            }
        };
        for id in chain.into_iter().rev() {
            if let (Some(part), Op::AccessChain | Op::CompositeExtract) = (&mut part, self.function.insts[id].op) {
                self.function.operands_of(id)[1..].iter().for_each(|&index| self.step(part, index));
            }
            self.parts.insert(id, part.clone());
        }
        part
    }

    fn step(&self, part: &mut Part, index: Operand) {
        let index = index.literal().or_else(|| self.module.as_u32(index.value()?)).unwrap_or(0);
        let member = self.module.as_struct(part.ty).and_then(|block| block.members.get(index as usize));
        part.path.extend(member.and_then(|member| Decoration::find(&member.decorations, spv::Decoration::Offset)));
        part.ty = self.module.part_type(part.ty, index);
    }
}
