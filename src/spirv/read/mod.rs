//! Reads one entry point of a binary module, from any producer, into the IR.
//!
//! Specialization constants become plain constants. The result leans on the optimizer: phis, and values that are used
//! outside the construct that makes them, are local variables. Outputs are private variables, which a new entry point
//! copies to the real ones as its last act. A hull shader's are real from the start.
//!
//! A geometry shader copies them before each vertex. Its instructions become `OpEmitStreamVertex` and
//! `OpEndStreamPrimitive` of a state and a stream, which give the next state: two integers, zero at first, whose meaning
//! is the backend's. An `OpEndPrimitive` of the last state ends the shader.

mod control;
mod declarations;
mod instruction;
mod specialize;
mod typing;

use std::collections::BTreeMap;

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Decoration, FunctionId, GlobalId, InstId, Module, Op, StringId, Type, Value, spv};
use crate::source::Span;

const HEADER_WORDS: usize = 5;
/// SPIR-V's universal limit on ids.
const MAX_BOUND: u32 = 0x3F_FFFF;

/// Why a module cannot be read.
#[derive(Debug)]
pub(crate) struct Error {
    /// The offset of the instruction at fault.
    pub word: usize,
    pub message: String,
    /// Whether the module may well be valid.
    pub is_unsupported: bool,
    /// Indexes [`Sources::lines`].
    pub line: u32,
}

type Result<T> = std::result::Result<T, Error>;

/// What a module says of its source. A span in the IR is an index of `lines`, whose first entry stands for no line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    /// Each name with its text, which is empty unless the module embeds it.
    pub files: Vec<(String, String)>,
    /// An index of `files` and a line number.
    pub lines: Vec<(usize, u32)>,
}

/// Reads the entry point called `entry`, or the only one. `overrides` holds the bits of specialization constants.
pub(crate) fn read(
    words: &[u32],
    entry: Option<&str>,
    overrides: &BTreeMap<u32, u64>,
    sources: &mut Sources,
) -> Result<Module> {
    let insts = split(words)?;
    sources.lines.push((0, 0));
    let is_hull_shader = |inst: &Raw| {
        let is_chosen = || entry.is_none_or(|entry| inst.text(2).is_ok_and(|name| name.0 == entry));
        inst.op == Op::EntryPoint && inst.args[0] == spv::ExecutionModel::TessellationControl as u32 && is_chosen()
    };
    let mut reader = Reader {
        shares_outputs: insts.iter().any(is_hull_shader),
        emitted: None,
        insts: &insts,
        overrides,
        sources,
        module: Module::default(),
        ids: vec![Entity::Undefined; words[3] as usize],
        names: FxHashMap::default(),
        decorations: FxHashMap::default(),
        member_decorations: FxHashMap::default(),
        type_depths: FxHashMap::default(),
        line_spans: FxHashMap::default(),
        outputs: Vec::new(),
        workgroup_size: None,
        span: Span::NONE,
        depth: 0,
    };
    let result = reader.declarations().and_then(|()| reader.entry_point(entry));
    if let Err(error) = result {
        if error.is_unsupported && reader.span.is_none() {
            reader.move_to_first_use(error.word);
        }
        return Err(Error { line: reader.span.start(), ..error });
    }
    Ok(reader.module)
}

/// An instruction whose words suffice for its opcode.
#[derive(Clone, Copy)]
struct Raw<'a> {
    op: Op,
    at: usize,
    ty: u32,
    id: u32,
    /// The words after the type and the result.
    args: &'a [u32],
}

impl Raw<'_> {
    fn malformed<T>(&self, what: impl std::fmt::Display) -> Result<T> {
        Err(malformed(self.at, format!("Op{:?} {what}", self.op)))
    }

    fn unsupported<T>(&self, what: impl Into<String>) -> Result<T> {
        Err(Error { is_unsupported: true, ..malformed(self.at, what.into()) })
    }

    /// The string that starts at an argument, and the index of the next argument.
    fn text(&self, first: usize) -> Result<(String, usize)> {
        let mut bytes: Vec<u8> = self.args.iter().skip(first).flat_map(|word| word.to_le_bytes()).collect();
        let Some(end) = memchr::memchr(0, &bytes) else { return self.malformed("has a string that does not end") };
        bytes.truncate(end);
        Ok((String::from_utf8_lossy(&bytes).into_owned(), first + end / 4 + 1))
    }
}

fn malformed(word: usize, message: String) -> Error {
    Error { word, message, is_unsupported: false, line: 0 }
}

fn split(words: &[u32]) -> Result<Vec<Raw<'_>>> {
    let &[spv::MAGIC_NUMBER, version, _, bound, _, ..] = words else {
        return Err(malformed(0, "the module does not start with a SPIR-V header".into()));
    };
    if !(0x1_0000..=0x1_0600).contains(&version) {
        return Err(malformed(1, format!("version {}.{} is not one of 1.0 to 1.6", version >> 16, version >> 8 & 255)));
    }
    if bound > MAX_BOUND {
        return Err(malformed(3, format!("the bound on ids, {bound}, is above SPIR-V's limit of {MAX_BOUND}")));
    }
    let mut shapes = FxHashMap::default();
    let (mut insts, mut at) = (Vec::with_capacity(words.len() / 4), HEADER_WORDS);
    while let Some(&first) = words.get(at) {
        let Some([_, args @ ..]) = words.get(at..at + (first >> 16) as usize) else {
            return Err(malformed(at, "an instruction is empty or runs past the end of the module".into()));
        };
        let Some(shape) = *shapes.entry(first as u16).or_insert_with_key(|&opcode| Shape::of(opcode)) else {
            return Err(Error { is_unsupported: true, ..malformed(at, format!("opcode {}", first as u16)) });
        };
        let mut inst = Raw { op: shape.op, at, ty: 0, id: 0, args };
        if args.len() < shape.least || args.len() > shape.most {
            return inst.malformed("has the wrong number of operands");
        }
        for (is_present, field) in [(shape.has_type, &mut inst.ty), (shape.has_result, &mut inst.id)] {
            if is_present {
                (*field, inst.args) = (inst.args[0], &inst.args[1..]);
            }
        }
        if shape.has_result && !(1..bound).contains(&inst.id) {
            return inst.malformed(format!("defines %{}, which is outside the bound", inst.id));
        }
        insts.push(inst);
        at += args.len() + 1;
    }
    Ok(insts)
}

/// What the grammar says of an opcode's words.
#[derive(Clone, Copy)]
struct Shape {
    op: Op,
    has_type: bool,
    has_result: bool,
    least: usize,
    most: usize,
}

impl Shape {
    fn of(opcode: u16) -> Option<Self> {
        use OperandKind::*;
        let grammar = INSTRUCTION_TABLE.lookup_opcode(opcode.into())?;
        let has = |kind| grammar.operands.iter().any(|operand| operand.kind == kind);
        let least = grammar.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One).count();
        let is_fixed = least == grammar.operands.len()
            && grammar.operands.iter().all(|operand| matches!(operand.kind, IdResultType | IdResult | IdRef));
        let most = if is_fixed { least } else { usize::MAX };
        Some(Self { op: grammar.opcode, has_type: has(IdResultType), has_result: has(IdResult), least, most })
    }
}

/// What an id stands for. Indices count instructions.
#[derive(Clone, Copy)]
enum Entity {
    Undefined,
    Type(Type),
    /// A constant or a global variable.
    Value(Value),
    /// A value that `owner` can use while `block` is open.
    Local {
        value: Value,
        owner: FunctionId,
        block: BlockId,
        index: usize,
        variable: Option<InstId>,
    },
    /// A function that has not been needed yet.
    Body(usize),
    /// A function that is being read.
    Open,
    Function(FunctionId),
    String(StringId),
    /// An extended instruction set.
    Set(StringId),
    /// An index of [`Sources::files`].
    File(usize),
    Ignored,
}

struct Reader<'a> {
    insts: &'a [Raw<'a>],
    overrides: &'a BTreeMap<u32, u64>,
    sources: &'a mut Sources,
    module: Module,
    ids: Vec<Entity>,
    names: FxHashMap<u32, String>,
    decorations: FxHashMap<u32, Vec<Decoration>>,
    member_decorations: FxHashMap<(u32, u32), Vec<Decoration>>,
    type_depths: FxHashMap<Type, usize>,
    line_spans: FxHashMap<(usize, u32), Span>,
    /// Each output's id, the private variable that stands for it, and the output itself.
    outputs: Vec<(u32, GlobalId, GlobalId)>,
    shares_outputs: bool,
    /// The variable with a geometry shader's state.
    emitted: Option<GlobalId>,
    /// The constant that is decorated `WorkgroupSize`, which overrides any execution mode.
    workgroup_size: Option<Value>,
    span: Span,
    /// Calls and constructs that are being read.
    depth: usize,
}

impl Reader<'_> {
    fn entity(&self, id: u32) -> Entity {
        self.ids.get(id as usize).copied().unwrap_or(Entity::Undefined)
    }

    fn define(&mut self, inst: &Raw, entity: Entity) -> Result<()> {
        match std::mem::replace(&mut self.ids[inst.id as usize], entity) {
            Entity::Undefined => Ok(()),
            _ => inst.malformed(format!("defines %{} a second time", inst.id)),
        }
    }

    fn ty(&self, inst: &Raw, id: u32) -> Result<Type> {
        match self.entity(id) {
            Entity::Type(ty) => Ok(ty),
            _ => inst.malformed(format!("needs a type for %{id}")),
        }
    }

    fn constant(&self, inst: &Raw, id: u32) -> Result<Value> {
        match self.entity(id) {
            Entity::Value(value @ Value::Const(_)) => Ok(value),
            _ => inst.malformed(format!("needs a constant for %{id}")),
        }
    }

    fn decoration(&self, id: u32, kind: spv::Decoration) -> Option<u32> {
        Decoration::find(self.decorations.get(&id)?, kind)
    }

    fn name(&self, id: u32) -> String {
        self.names.get(&id).cloned().unwrap_or_default()
    }

    /// The index of the file that an `OpString` or a `DebugSource` names.
    fn file(&mut self, inst: &Raw, id: u32) -> Result<usize> {
        let name = match self.entity(id) {
            Entity::File(file) => return Ok(file),
            Entity::String(name) => &self.module.strings[name],
            _ => return inst.malformed(format!("needs a file name for %{id}")),
        };
        let files = &mut self.sources.files;
        Ok(files.iter().position(|file| file.0 == name).unwrap_or_else(|| {
            files.push((name.into(), String::new()));
            files.len() - 1
        }))
    }

    /// Takes note of an instruction that only says where code came from, and says whether this is one.
    fn debug_information(&mut self, inst: &Raw) -> Result<bool> {
        const DEBUG_SOURCE: u32 = 35;
        const DEBUG_SOURCE_CONTINUED: u32 = 102;
        const DEBUG_LINE: u32 = 103;
        match inst.op {
            Op::Line => self.move_to(inst, inst.args[0], inst.args[1])?,
            Op::NoLine | Op::Nop => {}
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let Entity::Set(set) = self.entity(inst.args[0]) else {
                    return inst.malformed("names no imported set");
                };
                let set = &self.module.strings[set];
                if !set.starts_with("NonSemantic.") && !set.contains("DebugInfo") {
                    return Ok(false);
                }
                let mut entity = Entity::Ignored;
                match (set == "NonSemantic.Shader.DebugInfo.100", &inst.args[1..]) {
                    (true, &[DEBUG_SOURCE, name, ref text @ ..]) => {
                        let file = self.file(inst, name)?;
                        if let Some(Entity::String(text)) = text.first().map(|&id| self.entity(id)) {
                            self.sources.files[file].1 = self.module.strings[text].to_string();
                        }
                        entity = Entity::File(file);
                    }
                    (true, &[DEBUG_SOURCE_CONTINUED, text]) => {
                        if let (Entity::String(text), Some(file)) = (self.entity(text), self.sources.files.last_mut()) {
                            file.1 += &self.module.strings[text];
                        }
                    }
                    (true, &[DEBUG_LINE, file, line, ..]) => {
                        let line = self.module.as_u32(self.constant(inst, line)?).unwrap_or(0);
                        self.move_to(inst, file, line)?;
                    }
                    _ => {}
                }
                self.define(inst, entity)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A declaration has no line, so this finds that of the first code which depends on the one at the word `at`.
    fn move_to_first_use(&mut self, at: usize) {
        let insts = self.insts;
        let mut later = insts.iter().skip_while(|inst| inst.at < at);
        let mut dependent = rustc_hash::FxHashSet::from_iter(later.next().map(|inst| inst.id).filter(|&id| id != 0));
        let mut line = None;
        for inst in later {
            let named = if inst.op == Op::TypeStruct { inst.args } else { &inst.args[..inst.args.len().min(2)] };
            match inst.op {
                Op::Line => line = Some(inst),
                Op::Function => line = None,
                Op::Constant | Op::TypeInt | Op::TypeFloat => {}
                _ if !dependent.contains(&inst.ty) && !named.iter().any(|id| dependent.contains(id)) => {}
                op if op != Op::Variable
                    && let Some(line) = line =>
                {
                    return drop(self.move_to(line, line.args[0], line.args[1]));
                }
                _ => dependent.extend((inst.id != 0).then_some(inst.id)),
            }
        }
    }

    fn move_to(&mut self, inst: &Raw, file: u32, line: u32) -> Result<()> {
        let place = (self.file(inst, file)?, line);
        self.span = *self.line_spans.entry(place).or_insert_with(|| {
            self.sources.lines.push(place);
            Span::token(self.sources.lines.len() as u32 - 1)
        });
        Ok(())
    }
}
