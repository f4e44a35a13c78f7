//! Spells types, templates and functions for messages.

use super::checker::Checker;
use super::classes::Classes;
use super::functions::Functions;
use super::inline_spirv::{InlineTemplate, InlineTypes};
use super::template::{Anatomy, TemplateArg, TemplateName, Templates};
use super::*;
use crate::ir::grammar::Instruction;
use crate::source::{Interner, Symbol};
use crate::syntax::ast::Modifiers;

/// Template arguments nest without bound and can double at each level, so deeper ones are left out.
const SHOWN_DEPTH: usize = 4;
const SHOWN_ARGUMENTS: usize = 16;

pub(super) struct Speller<'c> {
    program: &'c Program,
    interner: &'c Interner,
    classes: &'c Classes,
    functions: &'c Functions,
    templates: &'c Templates,
    inline_types: &'c InlineTypes,
    anatomy: Anatomy<'c>,
}

impl Checker<'_> {
    pub(super) fn speller(&self) -> Speller<'_> {
        let Checker { program, interner, classes, functions, templates, inline_types, .. } = self;
        Speller::new(program, interner, classes, functions, templates, inline_types)
    }

    pub(super) fn type_name(&self, ty: TypeId) -> String {
        self.speller().type_name(ty)
    }
}

impl<'c> Speller<'c> {
    #[inline]
    pub(super) fn new(
        program: &'c Program,
        interner: &'c Interner,
        classes: &'c Classes,
        functions: &'c Functions,
        templates: &'c Templates,
        inline_types: &'c InlineTypes,
    ) -> Self {
        let anatomy = templates.anatomy(program, classes, inline_types);
        Speller { program, interner, classes, functions, templates, inline_types, anatomy }
    }

    pub(super) fn name(&self, symbol: Symbol) -> &str {
        self.interner.resolve(symbol)
    }

    pub(super) fn type_name(&self, ty: TypeId) -> String {
        self.spell_type(ty, 0)
    }

    fn spell_type(&self, ty: TypeId, depth: usize) -> String {
        let name = match self.program.ty(ty) {
            Type::Error => return "<error>".into(),
            Type::Void => return "void".into(),
            Type::String => return "string".into(),
            Type::Scalar(scalar) => return scalar.name().into(),
            Type::Vector(scalar, count) => return format!("{}{count}", scalar.concrete().name()),
            Type::LongVector(scalar, count) => return format!("vector<{}, {count}>", scalar.concrete().name()),
            Type::Matrix(scalar, rows, columns) => return format!("{}{rows}x{columns}", scalar.concrete().name()),
            Type::Array(..) | Type::SpecializedArray(..) | Type::UnsizedArray(_) => {
                return self.spell_type(self.program.array_element(ty), depth) + &self.spell_dimensions(ty);
            }
            Type::Struct(class) => self.qualified_name(self.program[class].qualifier, self.program[class].name),
            Type::Enum(id) => self.qualified_name(None, self.program[id].name),
            Type::Spirv(id) if let Some(alias) = self.program[id].alias => return self.name(alias).into(),
            Type::Spirv(id) => return self.spell_inline_type(id, depth),
            Type::SpecializedConstant(id) => return self.specialized(id),
            Type::TextOperand(text) => return format!("{:?}", self.name(text)),
            Type::Function(function) => return format!("decltype({})", self.function_name(function)),
            _ => String::new(),
        };
        let mut parts = self.anatomy.decompose(ty);
        // A value that is left to its default is not shown.
        if let (Type::Object(object), Some((_, arguments))) = (self.program.ty(ty), &mut parts)
            && (object.value == 0 || object.kind == ObjectKind::RayQuery)
        {
            arguments.truncate(1);
        }
        match parts {
            Some((template, arguments)) if name.is_empty() => {
                self.template_name(template) + &self.spell_arguments(&arguments, depth)
            }
            Some((_, arguments)) => name + &self.spell_arguments(&arguments, depth),
            None => name,
        }
    }

    /// As it was first written, whatever aliases it has, and with its opcode by name.
    pub(super) fn spell_inline_type(&self, id: SpirvTypeId, depth: usize) -> String {
        let (template, arguments) = self.inline_types.spelling(id);
        let (opcode, spelled) = (self.program[id].opcode, self.spell_arguments(arguments, depth));
        let spelled = match Instruction::numbered("", opcode.into()).zip(spelled.strip_prefix(&format!("<{opcode}"))) {
            Some((instruction, rest)) if template != InlineTemplate::Numbered => format!("<{instruction}{rest}"),
            _ => spelled,
        };
        self.template_name(TemplateName::Inline(template)) + &spelled
    }

    /// A specialization constant by its name, and an expression of some by theirs.
    pub(super) fn specialized(&self, id: SpecializedId) -> String {
        self.program.spell_specialized(self.interner, id)
    }

    fn spell_dimensions(&self, ty: TypeId) -> String {
        match self.program.ty(ty) {
            Type::Array(element, length) => format!("[{length}]{}", self.spell_dimensions(element)),
            Type::SpecializedArray(element, length) => {
                format!("[{}]{}", self.specialized(length), self.spell_dimensions(element))
            }
            Type::UnsizedArray(element) => format!("[]{}", self.spell_dimensions(element)),
            _ => String::new(),
        }
    }

    fn qualified_name(&self, qualifier: Option<Symbol>, name: Symbol) -> String {
        let name = if name == Symbol::EMPTY { "<unnamed>" } else { self.name(name) };
        format!("{}{name}", qualifier.map_or("", |qualifier| self.name(qualifier)))
    }

    pub(super) fn template_name(&self, template: TemplateName) -> String {
        match template {
            TemplateName::User(id) => self.name(self.templates[id].name.symbol).into(),
            TemplateName::Vector => "vector".into(),
            TemplateName::Matrix => "matrix".into(),
            TemplateName::Inline(inline) => format!("vk::{}", inline.name()),
            TemplateName::Builtin(class) => class.name().into(),
        }
    }

    pub(super) fn instance_name(&self, template: TemplateName, arguments: &[TemplateArg]) -> String {
        self.template_name(template) + &self.spell_arguments(arguments, 0)
    }

    fn spell_arguments(&self, arguments: &[TemplateArg], depth: usize) -> String {
        let arguments = self.templates.packs.flatten(arguments);
        if arguments.is_empty() {
            return String::new();
        } else if depth == SHOWN_DEPTH {
            return "<...>".into();
        }
        let spell = |argument: &TemplateArg| match *argument {
            TemplateArg::Type(ty, modifiers) if modifiers.contains(Modifiers::CONST) => {
                format!("const {}", self.spell_type(ty, depth + 1))
            }
            TemplateArg::Type(ty, _) => self.spell_type(ty, depth + 1),
            TemplateArg::Value(ty, bits) => self.constant(ty, bits),
            TemplateArg::Template(template) => self.template_name(template),
            TemplateArg::Pack(_) => unreachable!("no pack holds another"),
        };
        let shown: Vec<_> = arguments.iter().take(SHOWN_ARGUMENTS).map(spell).collect();
        format!("<{}{}>", shown.join(", "), if arguments.len() > shown.len() { ", ..." } else { "" })
    }

    /// A scalar or an enumerator, from the bits of an [`ExprKind::Literal`].
    pub(super) fn constant(&self, ty: TypeId, bits: u64) -> String {
        match self.program.underlying(ty).component().map(|scalar| (scalar.class(), fold::representation(scalar).1)) {
            Some((ScalarClass::Bool, _)) => (bits != 0).to_string(),
            Some((ScalarClass::Signed, _)) => (bits as i64).to_string(),
            Some((ScalarClass::Float, 64)) => format!("{:?}", f64::from_bits(bits)),
            Some((ScalarClass::Float, _)) => format!("{:?}", f64::from_bits(bits) as f32),
            _ => bits.to_string(),
        }
    }

    /// With its class and its template arguments.
    pub(super) fn function_name(&self, function: FunctionId) -> String {
        let Function { declared, owner, qualifier, .. } = self.program[function];
        let name = match owner {
            Some(class) => format!("{}::{}", self.type_name(self.classes[class].ty), self.name(declared.name)),
            None => self.qualified_name(qualifier, declared.name),
        };
        name + &self.functions[function]
            .origin
            .as_ref()
            .map_or(String::new(), |it| self.spell_arguments(&it.arguments, 0))
    }

    /// `float3, int`.
    pub(super) fn type_list(&self, exprs: &[ExprId]) -> String {
        exprs.iter().map(|&expr| self.type_name(self.program[expr].ty)).collect::<Vec<_>>().join(", ")
    }
}

/// The known name that `misspelt` most likely means.
pub(crate) fn most_similar<'n>(misspelt: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    // The distance between two names takes time by the square of their length.
    const LONGEST_NAME: usize = 128;
    if misspelt.len() > LONGEST_NAME {
        return None;
    }
    let (lower, tolerance) = (misspelt.to_lowercase(), misspelt.len() / 3);
    (known.filter(|name| *name != misspelt && name.len().abs_diff(misspelt.len()) <= tolerance))
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// `1 argument`, `2 arguments`.
pub(super) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}
