//! The module: its globals, strings and annotations.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::strings::Strings;
use super::{
    ConstId, Constant, Function, FunctionId, GlobalId, IdTable, NotesId, Operand, SourceInfo, StorageClass, StringId,
    Type, TypeKind, Value, spv,
};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub types: Vec<TypeKind>,
    pub constants: Vec<Constant>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub strings: Strings,
    pub notes: Vec<Notes>,
    pub type_notes: FxHashMap<Type, Notes>,
    /// Capabilities that are declared whatever survives. The writer derives those that the code needs.
    pub capabilities: Vec<u32>,
    /// Extensions that are declared whatever survives.
    pub extensions: Vec<StringId>,
    /// Constants that are written even if nothing uses them.
    pub kept_constants: Vec<Value>,
    /// Types that are written even if nothing uses them.
    pub kept_types: Vec<Type>,
    pub debug: SourceInfo,
    /// Where the source spells inline SPIR-V, for the errors that a check of the finished module finds.
    pub inline_uses: Vec<(InlineUse, Span)>,
    /// What those errors call inline types.
    pub type_aliases: Vec<(Type, Box<str>)>,
    pub(super) type_ids: IdTable<Type>,
    pub(super) constant_ids: IdTable<ConstId>,
    /// The first unsigned numbers, of which every access chain is made.
    pub(super) small_numbers: [Option<ConstId>; 64],
    note_ids: FxHashMap<Notes, NotesId>,
}

/// A piece of inline SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum InlineUse {
    /// A call of the function that is declared at this place, which is none for one of `<vk/spv.h>`.
    Instruction(Span),
    /// The argument of such a call that gives the operands from `index` on.
    Operand {
        call: Span,
        index: usize,
    },
    Type(Type),
    Decoration(Decoration),
    Mode(u32),
    Capability(u32),
    Extension(StringId),
    /// One with a storage class or a built-in of its own.
    Variable(GlobalId),
}

/// A module-scope variable. [`Value::Global`] is the pointer to it.
#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub name: Option<StringId>,
    pub storage: StorageClass,
    /// The type of the contents.
    pub ty: Type,
    /// The type of the variable itself, a pointer to `ty`.
    pub pointer_type: Type,
    /// A constant.
    pub initializer: Option<Value>,
    pub notes: Notes,
    /// Written even if nothing uses it, and then listed by every entry point that may list it.
    /// To keep it for one entry point only, use [`super::EntryPoint::interface`].
    pub keep: bool,
    /// Whether the format of its images is the one that the source names, rather than one derived from their type.
    pub has_stated_format: bool,
    /// The descriptors that this is one more variable for, with another format, coherence or type of scalar.
    pub view_of: Option<GlobalId>,
    /// For an unbounded array of descriptors that has no binding: the heap that the writer puts in its place.
    pub heap: Option<Heap>,
    pub span: Span,
}

/// A heap of `SPV_EXT_descriptor_heap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Heap {
    Resources,
    Samplers,
}

/// What accompanies an instruction, variable, function or type into the binary, and goes when it does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Notes {
    pub decorations: Vec<Decoration>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<StringId>,
}

/// A decoration. [`Operand::Value`]s make it an `OpDecorateId`, [`Operand::Text`]s an `OpDecorateString`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Decoration {
    pub kind: u32,
    pub operands: SmallVec<[Operand; 1]>,
}

impl Decoration {
    /// A decoration with literal operands, or none.
    #[inline]
    pub fn new(kind: spv::Decoration, literals: &[u32]) -> Self {
        let mut operands = SmallVec::new();
        literals.iter().for_each(|&word| operands.push(Operand::Literal(word)));
        Self { kind: kind as u32, operands }
    }

    pub fn text(kind: spv::Decoration, text: StringId) -> Self {
        Self { kind: kind as u32, operands: [Operand::Text(text)].into() }
    }

    /// The first literal (or 0 if it has none) of the decoration `kind` in `list`.
    pub fn find(list: &[Decoration], kind: spv::Decoration) -> Option<u32> {
        let found = list.iter().find(|decoration| decoration.kind == kind as u32)?;
        Some(found.operands.first().and_then(|operand| operand.literal()).unwrap_or(0))
    }
}

impl Notes {
    /// Adds what `self` does not have yet.
    pub fn merge(&mut self, other: Notes) {
        fn add<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
            for item in items {
                if !list.contains(&item) {
                    list.push(item);
                }
            }
        }
        add(&mut self.decorations, other.decorations);
        add(&mut self.capabilities, other.capabilities);
        add(&mut self.extensions, other.extensions);
    }
}

impl NotesId {
    pub const NONE: NotesId = NotesId(0);
}

impl StringId {
    /// The name of the standard extended instruction set.
    pub const GLSL_STD_450: StringId = StringId(0);
}

impl Global {
    pub fn decorate(&mut self, kind: spv::Decoration, literals: &[u32]) {
        self.notes.decorations.push(Decoration::new(kind, literals));
    }

    /// The first literal (or 0 if it has none) of the decoration `kind`.
    pub fn decoration(&self, kind: spv::Decoration) -> Option<u32> {
        Decoration::find(&self.notes.decorations, kind)
    }

    pub fn builtin(&self) -> Option<spv::BuiltIn> {
        spv::BuiltIn::from_u32(self.decoration(spv::Decoration::BuiltIn)?)
    }

    /// Its set and its binding.
    pub fn binding(&self) -> Option<(u32, u32)> {
        self.decoration(spv::Decoration::DescriptorSet).zip(self.decoration(spv::Decoration::Binding))
    }
}

/// Room for this many types and constants spares most modules the growing of their tables.
const USUAL_ITEMS: usize = 112;

impl Default for Module {
    fn default() -> Self {
        let mut module = Module {
            types: Vec::with_capacity(USUAL_ITEMS),
            constants: Vec::with_capacity(USUAL_ITEMS),
            globals: Vec::new(),
            functions: Vec::new(),
            strings: Strings::with_capacity(2 * USUAL_ITEMS),
            notes: Vec::new(),
            type_notes: FxHashMap::default(),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            kept_constants: Vec::new(),
            kept_types: Vec::new(),
            debug: SourceInfo::default(),
            inline_uses: Vec::new(),
            type_aliases: Vec::new(),
            type_ids: IdTable::with_capacity(USUAL_ITEMS),
            constant_ids: IdTable::with_capacity(USUAL_ITEMS),
            small_numbers: [None; _],
            note_ids: FxHashMap::default(),
        };
        for kind in Type::PREDEFINED {
            module.intern_type(kind);
        }
        module.intern_string("GLSL.std.450");
        module.intern_notes(Notes::default());
        module
    }
}

impl Module {
    pub fn intern_string(&mut self, text: &str) -> StringId {
        self.strings.intern(text)
    }

    pub fn intern_notes(&mut self, notes: Notes) -> NotesId {
        *self.note_ids.entry(notes).or_insert_with_key(|notes| {
            self.notes.push(notes.clone());
            NotesId(self.notes.len() as u32 - 1)
        })
    }

    /// Adds a variable that holds a `ty`; an empty `name` is none. Set the rest through `globals[id]`.
    pub fn add_global(&mut self, name: &str, storage: StorageClass, ty: Type, span: Span) -> GlobalId {
        let name = (!name.is_empty()).then(|| self.intern_string(name));
        let pointer_type = self.pointer_type(storage, ty);
        let notes = Notes::default();
        self.globals.push(Global {
            name,
            storage,
            ty,
            pointer_type,
            initializer: None,
            notes,
            keep: false,
            has_stated_format: false,
            view_of: None,
            heap: None,
            span,
        });
        GlobalId(self.globals.len() as u32 - 1)
    }

    /// Declares a function, which can be called at once. Set its attributes through `functions[id]`,
    /// and give it a body with [`super::Builder::begin_function`].
    pub fn add_function(&mut self, name: &str, params: &[Type], return_type: Type, span: Span) -> FunctionId {
        let name = self.intern_string(name);
        self.functions.push(Function::new(name, params, return_type, span));
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The functions that are there for their own sake: entry points and exports.
    pub fn roots(&self) -> impl Iterator<Item = FunctionId> + '_ {
        let is_root =
            |function: &Function| function.entry.is_some() || function.linkage.is_some() && function.is_defined();
        (0..self.functions.len() as u32).map(FunctionId).filter(move |&id| is_root(&self.functions[id]))
    }

    pub fn require_capability(&mut self, capability: spv::Capability) {
        self.capabilities.push(capability as u32);
    }

    /// The variable that stands for a global in the interface. Only views of unbounded arrays stand for themselves.
    pub fn in_interface(&self, id: GlobalId) -> GlobalId {
        let global = &self.globals[id];
        global.view_of.filter(|_| !matches!(self.types[global.ty], TypeKind::RuntimeArray { .. })).unwrap_or(id)
    }

    /// The type of a value that is used in `function`.
    #[inline]
    pub fn type_in(&self, function: &Function, value: Value) -> Type {
        match value {
            Value::Inst(id) => function.insts[id].ty,
            Value::Const(id) => self.constants[id].ty,
            Value::Global(id) => self.globals[id].pointer_type,
        }
    }
}
