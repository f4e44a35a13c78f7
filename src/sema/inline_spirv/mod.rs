//! Inline SPIR-V types, whose operands are resolved here so that the writer only copies words.
//! See `spec-notes/inline-operands.md`.

mod call;
#[cfg(feature = "ide")]
mod explain;
mod grammar;
mod instruction;
mod names;

pub(super) use names::GrammarName;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use self::grammar::{Given, Sort};
use super::checker::Checker;
use super::template::{TemplateArg, TemplateArgs};
use super::*;
use crate::diagnostic::Code;
use crate::sorting::CompactSort;
use crate::source::{Span, Symbol};
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum InlineTemplate {
    Sized,
    Opaque,
    IntegralConstant,
    Literal,
    Numbered,
    ResultId,
}

/// Each template with its name in `vk`, and its parameters for messages.
const TEMPLATES: [(InlineTemplate, &str, &str); 6] = [
    (InlineTemplate::Sized, "SpirvType", "an opcode, a size, an alignment and operands"),
    (InlineTemplate::Opaque, "SpirvOpaqueType", "an opcode and operands"),
    (InlineTemplate::IntegralConstant, "integral_constant", "a type and a value"),
    (
        InlineTemplate::Literal,
        "Literal",
        "one `vk::integral_constant` whose value is known when compiling, or one string",
    ),
    (InlineTemplate::Numbered, "ext_type", "the number of a `vk::ext_type_def`"),
    (InlineTemplate::ResultId, "ext_result_id", "one type"),
];

impl InlineTemplate {
    pub fn named(name: &str) -> Option<Self> {
        TEMPLATES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    #[cfg(feature = "ide")]
    pub fn names() -> impl Iterator<Item = &'static str> {
        TEMPLATES.iter().map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        TEMPLATES[self as usize].1
    }
}

/// What tells one inline type from another.
#[derive(PartialEq, Eq, Hash)]
struct Words {
    opcode: u16,
    layout: Option<Footprint>,
    operands: Vec<SpirvOperand>,
}

/// A `vk::ext_type<N>`.
struct Numbered {
    id: SpirvTypeId,
    /// By a call of its `vk::ext_type_def`.
    is_defined: bool,
}

#[derive(Default)]
pub(super) struct InlineTypes {
    /// Spellings that give the same words are one type.
    ids: FxHashMap<Words, SpirvTypeId>,
    /// How each type was first spelled.
    spellings: FxHashMap<SpirvTypeId, (InlineTemplate, TemplateArgs)>,
    numbered: FxHashMap<u32, Numbered>,
    /// Those whose alias stays. An instance of an alias template names a type only until a plain alias does.
    named: FxHashSet<SpirvTypeId>,
}

impl InlineTypes {
    pub fn spelling(&self, id: SpirvTypeId) -> (InlineTemplate, &[TemplateArg]) {
        let (template, arguments) = &self.spellings[&id];
        (*template, arguments)
    }

    pub fn decompose(&self, ty: TypeId, program: &Program) -> Option<(InlineTemplate, TemplateArgs)> {
        let of = |ty| TemplateArg::Type(ty, Modifiers::empty());
        match program.ty(ty) {
            Type::Spirv(id) => self.spellings.get(&id).cloned(),
            Type::IntegralConstant(ty, bits) => {
                Some((InlineTemplate::IntegralConstant, smallvec![of(ty), TemplateArg::Value(ty, bits)]))
            }
            Type::LiteralOperand(inner) => Some((InlineTemplate::Literal, smallvec![of(inner)])),
            Type::ResultId(inner) => Some((InlineTemplate::ResultId, smallvec![of(inner)])),
            _ => None,
        }
    }
}

/// A value as an unsigned number of its type's width, in as few words as hold it, low word first.
fn literal_words(scalar: Scalar, bits: u64) -> SmallVec<[u32; 2]> {
    let value = bits & u64::MAX >> (64 - scalar.bits());
    match (value as u32, (value >> 32) as u32) {
        (low, 0) => smallvec![low],
        (low, high) => smallvec![low, high],
    }
}

impl Checker<'_> {
    /// A value among the arguments of an inline template. A string or a specialization constant stands as a type.
    pub(super) fn inline_operand(&mut self, value: ExprId) -> TemplateArg {
        let kind = self.program[value].kind;
        let ty = match kind {
            ExprKind::String(text) => Type::TextOperand(text),
            _ if let Some(id) = self.specialized(value) => Type::SpecializedConstant(id),
            _ => return self.value_argument(value),
        };
        TemplateArg::Type(self.intern(ty), Modifiers::empty())
    }

    /// Lets messages call an inline type by an alias. One in a template, such as `type`, would say little.
    pub(super) fn name_inline_type(&mut self, ty: TypeId, alias: Symbol) {
        if let Type::Spirv(id) = self.program.ty(ty)
            && !self.scopes.in_instance()
            && self.inline_types.named.insert(id)
        {
            self.program.spirv_types[id].alias = Some(alias);
        }
    }

    pub(super) fn name_inline_instance(&mut self, ty: TypeId, alias: impl FnOnce(&Self) -> String) {
        if let Type::Spirv(id) = self.program.ty(ty)
            && self.program[id].alias.is_none()
        {
            self.program.spirv_types[id].alias = Some(self.interner.intern(&alias(self)));
        }
    }

    pub(super) fn inline_type(
        &mut self,
        template: InlineTemplate,
        given: &[TemplateArg],
        spans: &[Span],
        span: Span,
    ) -> TypeId {
        use TemplateArg::{Type as Of, Value};
        let at = |index: usize| spans.get(index).copied().unwrap_or(span);
        match (template, given) {
            (InlineTemplate::Sized, [Value(..), Value(..), Value(..), ..])
            | (InlineTemplate::Opaque, [Value(..), ..]) => {
                self.spelled_type(template, given, &at, span).unwrap_or(TypeId::ERROR)
            }
            (InlineTemplate::IntegralConstant, &[Of(ty, _), Value(from, bits)]) => {
                match self.convert_value_argument(from, bits, ty, at(0)) {
                    Some(Value(ty, bits)) => self.intern(Type::IntegralConstant(ty, bits)),
                    _ => TypeId::ERROR,
                }
            }
            (InlineTemplate::IntegralConstant, &[Of(ty, _), Of(value, _)])
                if let Type::SpecializedConstant(id) = self.program.ty(value) =>
            {
                let Some(converted) = self.convert_specialized(id, ty) else {
                    let message = "a specialization constant in a type must be an `int`, a `uint` or a `bool`";
                    return self.fail_type(Code::InlineSpirv, at(0), message);
                };
                self.intern(Type::SpecializedConstant(converted))
            }
            (InlineTemplate::Literal, &[Of(ty, _)])
                if matches!(self.program.ty(ty), Type::IntegralConstant(..) | Type::TextOperand(_)) =>
            {
                self.intern(Type::LiteralOperand(ty))
            }
            (InlineTemplate::ResultId, &[Of(ty, _)]) => self.intern(Type::ResultId(ty)),
            (InlineTemplate::Numbered, &[Value(_, number)]) => {
                let id = self.numbered_type(number as u32, span);
                self.intern(Type::Spirv(id))
            }
            _ => self.fail_type(
                Code::InlineSpirv,
                span,
                format!("`vk::{}` takes {}", template.name(), TEMPLATES[template as usize].2),
            ),
        }
    }

    fn spelled_type(
        &mut self,
        template: InlineTemplate,
        given: &[TemplateArg],
        at: &dyn Fn(usize) -> Span,
        span: Span,
    ) -> Option<TypeId> {
        let number = |index: usize| if let TemplateArg::Value(_, bits) = given[index] { bits } else { 0 };
        let Ok(opcode) = u16::try_from(number(0)) else {
            return self.refuse(at(0), format!("the opcode {} does not fit in 16 bits", number(0) as i64));
        };
        let (first, layout) = match template {
            InlineTemplate::Opaque => (1, None),
            // Clang defines an opaque type as this.
            _ if (number(1), number(2)) == (0, 0) => (3, None),
            _ if number(1) > i32::MAX as u64 => {
                return self.refuse(at(1), format!("a type cannot have {} bytes", number(1) as i64));
            }
            _ if !number(2).is_power_of_two() || number(2) > i32::MAX as u64 => {
                return self.refuse(
                    at(2),
                    format!("an alignment must be a power of two below 2 GiB, not {}", number(2) as i64),
                );
            }
            _ => (3, Some(Footprint { size: number(1) as u32, alignment: number(2) as u32 })),
        };
        let operands = (first..given.len()).map(|index| self.type_operand(opcode, given[index], at(index)));
        let operands: Vec<_> = operands.collect::<Option<_>>()?;
        let by_words = operands.iter().flat_map(|operand| match operand {
            SpirvOperand::Literal(words) => {
                words.iter().map(|&word| SpirvOperand::Literal(vec![word].into())).collect()
            }
            other => vec![other.clone()],
        });
        let key = Words { opcode, layout, operands: by_words.collect() };
        if let Some(&known) = self.inline_types.ids.get(&key) {
            return Some(self.intern(Type::Spirv(known)));
        }
        let spans = (first..).map(at);
        if let Err(error) = grammar::check_type(opcode, &given_operands(&operands, spans), at(0), span) {
            self.report(*error);
            return None;
        }
        if let (Some(Footprint { size, .. }), Some(needed)) = (layout, self.program.natural_size(opcode, &operands))
            && u64::from(size) < needed
        {
            self.warn(
                Code::InlineSize,
                at(1),
                format!(
                    "this type takes {needed} bytes, so in a buffer a size of {size} makes it overlap what follows"
                ),
            );
        }
        let id = self.program.spirv_types.add(SpirvType {
            opcode,
            layout,
            operands,
            requirements: Vec::new(),
            span,
            alias: None,
        });
        self.inline_types.spellings.insert(id, (template, given.into()));
        self.inline_types.ids.insert(key, id);
        Some(self.intern(Type::Spirv(id)))
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.error(Code::InlineSpirv, span, message);
        None
    }

    fn type_operand(&mut self, opcode: u16, argument: TemplateArg, span: Span) -> Option<SpirvOperand> {
        let TemplateArg::Type(ty, _) = argument else {
            return self.refuse(span, "an operand is a type, a `vk::integral_constant` or a `vk::Literal`");
        };
        let constant = |this: &Self, ty| match this.program.ty(ty) {
            Type::IntegralConstant(ty, bits) => Some((this.program.underlying(ty).component()?, bits)),
            _ => None,
        };
        match self.program.ty(ty) {
            Type::IntegralConstant(..) => constant(self, ty).map(|(scalar, bits)| SpirvOperand::Constant(scalar, bits)),
            Type::SpecializedConstant(id) => Some(SpirvOperand::Specialized(id)),
            Type::TextOperand(text) => Some(SpirvOperand::String(text)),
            Type::LiteralOperand(inner) if let Type::TextOperand(text) = self.program.ty(inner) => {
                Some(SpirvOperand::Text(text))
            }
            Type::LiteralOperand(inner) => {
                constant(self, inner).map(|(scalar, bits)| SpirvOperand::Literal(literal_words(scalar, bits)))
            }
            Type::String => self.refuse(span, "`string` has no SPIR-V type"),
            // A pointer may lead to the struct that holds it.
            _ => (opcode == Op::TypePointer as u16 || self.complete(ty, span)).then_some(SpirvOperand::Type(ty)),
        }
    }

    fn numbered_type(&mut self, number: u32, span: Span) -> SpirvTypeId {
        if let Some(&Numbered { id, .. }) = self.inline_types.numbered.get(&number) {
            return id;
        }
        let id = self.program.spirv_types.add(SpirvType {
            opcode: 0,
            layout: None,
            operands: Vec::new(),
            requirements: Vec::new(),
            span,
            alias: None,
        });
        self.inline_types
            .spellings
            .insert(id, (InlineTemplate::Numbered, smallvec![TemplateArg::Value(TypeId::UINT, number.into())]));
        self.inline_types.numbered.insert(number, Numbered { id, is_defined: false });
        id
    }

    /// Completes what pointers lead to, and reports each `vk::ext_type` that nothing has defined.
    pub(super) fn finish_inline_types(&mut self) {
        let mut next = 0;
        while next < self.program.spirv_types.len() {
            let id = SpirvTypeId::from_index(next);
            for operand in self.program[id].operands.clone() {
                if let SpirvOperand::Type(ty) = operand {
                    self.try_complete(ty);
                }
            }
            next += 1;
        }
        let mut undefined: Vec<_> = self
            .inline_types
            .numbered
            .iter()
            .filter(|(_, it)| !it.is_defined)
            .map(|(&number, it)| (it.id, number))
            .collect();
        undefined.compact_sort();
        for (id, number) in undefined {
            self.error(
                Code::InlineSpirv,
                self.program[id].span,
                format!("no function with `vk::ext_type_def({number}, ..)` is called to define this type"),
            );
        }
    }
}

impl Program {
    /// The bytes that a type needs, where its opcode tells.
    fn natural_size(&self, opcode: u16, operands: &[SpirvOperand]) -> Option<u64> {
        let size = |ty| match self.ty(ty) {
            Type::Spirv(id) => self.natural_size(self[id].opcode, &self[id].operands),
            _ => self.size_of(ty),
        };
        match (Op::from_u32(opcode.into())?, operands) {
            (Op::TypeInt | Op::TypeFloat, [SpirvOperand::Literal(width), ..]) => Some(width[0].div_ceil(8).into()),
            (Op::TypeVector | Op::TypeMatrix, [SpirvOperand::Type(part), SpirvOperand::Literal(count)]) => {
                size(*part)?.checked_mul(count[0].into())
            }
            (Op::TypeArray, [SpirvOperand::Type(part), SpirvOperand::Constant(_, count)]) => {
                size(*part)?.checked_mul(*count)
            }
            (Op::TypePointer, [SpirvOperand::Literal(class), _])
                if class[0] == StorageClass::PhysicalStorageBuffer as u32 =>
            {
                Some(8)
            }
            _ => None,
        }
    }

    /// Records the capabilities and extensions among the attributes of an alias for `ty`.
    pub(super) fn add_requirements(&mut self, ty: TypeId, attributes: List<Attribute>) {
        let wanted = |it: &&Attribute| matches!(it.kind, AttributeKind::ExtCapability | AttributeKind::ExtExtension);
        let found: SmallVec<[Attribute; 4]> = self[attributes].iter().filter(wanted).copied().collect();
        match self.ty(self.array_element(ty)) {
            Type::Spirv(id) => self.spirv_types[id].requirements.extend(found),
            _ => self.requirements.extend(found),
        }
    }
}

fn given_operands(operands: &[SpirvOperand], spans: impl Iterator<Item = Span>) -> Vec<Given> {
    let mut given = Vec::new();
    for (operand, span) in operands.iter().zip(spans) {
        match operand {
            SpirvOperand::Type(_) => given.push(Given { sort: Sort::Type, span }),
            SpirvOperand::Constant(..) | SpirvOperand::Specialized(_) => given.push(Given { sort: Sort::Value, span }),
            SpirvOperand::Text(_) => given.push(Given { sort: Sort::Text, span }),
            SpirvOperand::String(_) => given.push(Given { sort: Sort::String, span }),
            SpirvOperand::Literal(words) => {
                given.extend(words.iter().map(|&word| Given { sort: Sort::Word(word), span }))
            }
        }
    }
    given
}
