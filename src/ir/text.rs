//! The text form, for `--emit ir`. It is for people to read, and may change.

use std::fmt::{self, Display, Formatter};

use super::{
    BlockId, ConstantKind, ConstructId, ConstructKind, Decoration, Function, Hint, InstId, Jump, Module, Node, Op,
    Operand, Scalar, ScalarKind, StorageClass, Type, TypeKind, Value, spv,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let functions = || self.functions.iter().filter(|function| function.is_defined());
        let mut is_used: Vec<_> = self.globals.iter().map(|global| global.keep).collect();
        for function in functions() {
            for value in function.placed_insts().flat_map(|id| function.values_of(id)) {
                if let Value::Global(global) = value {
                    is_used[global.index()] = true;
                }
            }
        }
        writeln!(f, "root {{")?;
        for (index, global) in self.globals.iter().enumerate().filter(|&(index, _)| is_used[index]) {
            let name = global.name.map_or("", |name| &self.strings[name]);
            write!(f, "  @{index} = {} {name:?}: {}", storage_text(global.storage), self.type_text(global.ty))?;
            writeln!(f, "{}", self.decorations_text(&global.notes.decorations))?;
        }
        writeln!(f, "  end_root\n}}")?;
        functions().try_for_each(|function| Printer { module: self, function, f }.function())
    }
}

fn storage_text(storage: StorageClass) -> String {
    spv::StorageClass::from_u32(storage.0).map_or_else(|| storage.0.to_string(), |known| format!("{known:?}"))
}

fn opcode_text(opcode: u16) -> String {
    Op::from_u32(opcode.into()).map_or_else(|| format!("op{opcode}"), |op| format!("{op:?}"))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Module {
    fn type_text(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Int { width, signed } => format!("{}{width}", if *signed { 'i' } else { 'u' }),
            TypeKind::Float { width } => format!("f{width}"),
            TypeKind::Vector { element, count } | TypeKind::Matrix { column: element, count } => {
                format!("{}x{count}", self.type_text(*element))
            }
            TypeKind::Array { element, length, .. } => {
                format!("{}[{}]", self.type_text(*element), self.value_text(*length))
            }
            TypeKind::RuntimeArray { element, .. } => format!("{}[]", self.type_text(*element)),
            TypeKind::Struct(fields) => {
                fields.name.map_or(format!("struct{}", ty.0), |name| self.strings[name].to_string())
            }
            TypeKind::Pointer { storage, pointee } => {
                format!("ptr<{}, {}>", storage_text(*storage), self.type_text(*pointee))
            }
            TypeKind::Image(image) => format!("image<{:?}, {}>", image.dim, self.type_text(image.sampled_type)),
            TypeKind::SampledImage { image } => format!("sampled_{}", self.type_text(*image)),
            TypeKind::Opaque { opcode, operands } => {
                format!("{}<{}>", opcode_text(*opcode), self.operands_text(operands))
            }
            plain => format!("{plain:?}").to_lowercase(),
        }
    }

    fn value_text(&self, value: Value) -> String {
        let id = match value {
            Value::Inst(id) => return format!("%{}", id.0),
            Value::Global(id) => return format!("@{}", id.0),
            Value::Const(id) => id,
        };
        match (&self.constants[id].kind, self.as_scalar(value)) {
            (_, Some(Scalar { kind: ScalarKind::Bool, bits, .. })) => (bits != 0).to_string(),
            (_, Some(Scalar { kind: ScalarKind::Uint, bits, .. })) => format!("{bits}u"),
            (_, Some(scalar @ Scalar { kind: ScalarKind::Int, .. })) => scalar.signed().to_string(),
            (_, Some(scalar)) => format!("{:?}", scalar.to_f64()),
            (ConstantKind::Composite(parts), _) => {
                format!("({})", list(parts.iter().map(|&part| self.value_text(part))))
            }
            (ConstantKind::Spec { id, .. }, _) => format!("spec{id}"),
            (ConstantKind::SpecOp { op, operands } | ConstantKind::Spelled { op, operands, .. }, _) => {
                format!("{op:?}({})", self.operands_text(operands))
            }
            (other, _) => format!("{other:?}").to_lowercase(),
        }
    }

    fn operands_text(&self, operands: &[Operand]) -> String {
        list(operands.iter().map(|&operand| match operand {
            Operand::Value(value) => self.value_text(value),
            Operand::Literal(word) => format!("#{word}"),
            Operand::Type(ty) => self.type_text(ty),
            Operand::Text(text) | Operand::String(text) => format!("{:?}", &self.strings[text]),
            Operand::Function(id) => {
                self.functions.get(id.index()).map_or("?", |callee| &self.strings[callee.name]).to_owned()
            }
        }))
    }

    fn decorations_text(&self, decorations: &[Decoration]) -> String {
        let one = |decoration: &Decoration| {
            let operands = self.operands_text(&decoration.operands);
            match spv::Decoration::from_u32(decoration.kind) {
                Some(kind) => format!(" {kind:?}({operands})"),
                None => format!(" decoration{}({operands})", decoration.kind),
            }
        };
        decorations.iter().map(one).collect()
    }
}

struct Printer<'a, 'f> {
    module: &'a Module,
    function: &'a Function,
    f: &'a mut Formatter<'f>,
}

impl Printer<'_, '_> {
    fn line(&mut self, depth: usize, text: &str) -> fmt::Result {
        writeln!(self.f, "{:width$}{text}", "", width = 2 * depth)
    }

    fn typed(&self, ids: &[InstId]) -> String {
        list(ids.iter().map(|&id| format!("%{}: {}", id.0, self.module.type_text(self.function.insts[id].ty))))
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.module.value_text(value)))
    }

    fn function(&mut self) -> fmt::Result {
        let (module, function) = (self.module, self.function);
        let (name, result) = (&module.strings[function.name], module.type_text(function.return_type));
        let attributes = module.decorations_text(&module.notes[function.return_notes].decorations);
        let mut head = format!("\nfunction {name}({}) -> {result}{attributes}", self.typed(&function.params));
        if let Some(entry) = &function.entry {
            head += &format!(" stage({:?})", entry.model);
            head.extend(entry.workgroup_size.map(|size| format!(" workgroup_size({})", self.values(&size))));
        }
        self.line(0, &(head + " {"))?;
        function.variables.iter().try_for_each(|&variable| self.inst(variable, 1))?;
        self.block(BlockId::BODY, 1)?;
        self.line(0, "}")
    }

    fn inst(&mut self, id: InstId, depth: usize) -> fmt::Result {
        let (module, inst) = (self.module, &self.function.insts[id]);
        let mut text = if inst.ty == Type::VOID { String::new() } else { self.typed(&[id]) + " = " };
        text += &match self.function.as_glsl(id) {
            Some((op, args)) => format!("{op:?} {}", module.operands_text(args)),
            None => format!("{} {}", opcode_text(inst.opcode), module.operands_text(self.function.operands_of(id))),
        };
        text.extend(inst.flags.iter_names().map(|(name, _)| format!(" {}", name.to_lowercase())));
        text += &module.decorations_text(&module.notes[inst.notes].decorations);
        self.line(depth, text.trim_end())
    }

    fn block(&mut self, id: BlockId, depth: usize) -> fmt::Result {
        let block = &self.function.blocks[id];
        if !block.params.is_empty() {
            let entry = if block.entry_args.is_empty() {
                String::new()
            } else {
                format!(" = {}", self.values(&block.entry_args))
            };
            self.line(depth, &format!("params {}{entry}", self.typed(&block.params)))?;
        }
        for &node in &block.nodes {
            match node {
                Node::Inst(inst) => self.inst(inst, depth)?,
                Node::Construct(construct) => self.construct(construct, depth)?,
            }
        }
        let jump = match block.jump {
            Jump::Exit(target) => format!("exit ${}", target.0),
            Jump::Continue(target) => format!("continue ${}", target.0),
            other => format!("{other:?}").to_lowercase(),
        };
        self.line(depth, format!("{jump} {}", self.values(&block.args)).trim_end())
    }

    fn construct(&mut self, id: ConstructId, depth: usize) -> fmt::Result {
        let construct = &self.function.constructs[id];
        let (keyword, labels) = match &construct.kind {
            ConstructKind::If { .. } => ("if", vec![String::new(), "else".into()]),
            ConstructKind::Loop { .. } => ("loop", vec![String::new(), "continuing".into()]),
            ConstructKind::Block { .. } => ("block", vec![String::new()]),
            ConstructKind::Switch { cases, .. } => {
                let label = |case: &super::Case| {
                    let default = case.is_default.then(|| "default".to_owned());
                    format!("case {}", list(case.values.iter().map(u64::to_string).chain(default)))
                };
                ("switch", cases.iter().map(label).collect())
            }
        };
        let mut head =
            if construct.results.is_empty() { String::new() } else { self.typed(&construct.results) + " = " };
        head += &format!("{keyword} ${}", id.0);
        head.extend(construct.scrutinee().map(|value| format!(" {}", self.module.value_text(value))));
        head.extend((construct.hint != Hint::None).then(|| format!(" {:?}", construct.hint)));
        self.line(depth, &(head + " {"))?;
        for (label, block) in labels.into_iter().zip(construct.blocks()) {
            if !label.is_empty() {
                self.line(depth, &format!("}} {label} {{"))?;
            }
            self.block(block, depth + 1)?;
        }
        self.line(depth, "}")
    }
}
