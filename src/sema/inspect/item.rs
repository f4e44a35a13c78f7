//! Describes what a name stands for.

use rspirv::grammar::INSTRUCTION_TABLE;

use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::scope::{Entity, Target};
use crate::sema::template::TemplateName;
use crate::sema::*;
use crate::syntax::ast::{self, Modifiers};

/// The sort of thing that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "only the language server sees it, and the names say all")]
pub enum ItemKind {
    Namespace,
    Type,
    Parameter,
    Variable,
    Field,
    Constant,
    Function,
    Macro,
    Keyword,
}

pub(crate) struct Item {
    pub name: String,
    pub kind: ItemKind,
    /// Its declaration as HLSL, or one for each overload.
    pub forms: Vec<String>,
    /// The instruction that its type is, if that is an inline type.
    pub instruction: Option<String>,
    pub variable: Option<VariableId>,
    pub field: Option<FieldOf>,
}

#[derive(Clone, Copy)]
pub(crate) struct FieldOf {
    pub class: StructId,
    pub index: u32,
}

impl Item {
    pub(super) fn new(name: String, kind: ItemKind, forms: Vec<String>) -> Self {
        Item { name, kind, forms, instruction: None, variable: None, field: None }
    }
}

impl Checker<'_> {
    pub(super) fn item_kind(&self, target: Target) -> ItemKind {
        match target {
            Target::Function(_) | Target::Method(_) | Target::Entity(Entity::Functions(_) | Entity::Intrinsic(_)) => {
                ItemKind::Function
            }
            Target::Part(_) | Target::Entity(Entity::Field(..)) => ItemKind::Field,
            Target::Entity(Entity::Variable(variable)) => match self.program[variable].storage {
                Storage::Parameter => ItemKind::Parameter,
                Storage::Constant | Storage::SpecializationConstant => ItemKind::Constant,
                _ => ItemKind::Variable,
            },
            Target::Entity(Entity::Constant(..) | Entity::BuiltinValue(_) | Entity::Lazy(_)) => ItemKind::Constant,
            Target::Entity(Entity::Grammar(name)) if name.value().is_some() => ItemKind::Constant,
            Target::Entity(Entity::Grammar(_)) => ItemKind::Function,
            Target::Entity(Entity::Namespace(_)) => ItemKind::Namespace,
            Target::Entity(Entity::Type(_) | Entity::Template(_) | Entity::Error) => ItemKind::Type,
        }
    }

    pub(super) fn item(&mut self, name: String, target: Target) -> Item {
        let mut item = Item::new(name, self.item_kind(target), Vec::new());
        let (name, mut ty) = (item.name.as_str(), TypeId::VOID);
        item.forms = match target {
            Target::Function(function) => vec![self.spell_function(function)],
            Target::Method(object) => self.method_forms(object, name),
            Target::Part(value) => vec![format!("{} {name}", self.type_name(self.type_of(value)))],
            Target::Entity(entity) => match self.force(entity, Default::default()) {
                Entity::Variable(variable) => {
                    let Variable { declared, storage, initializer, .. } = self.program[variable];
                    (item.variable, ty) = (Some(variable), declared.ty);
                    let is_fixed = storage == Storage::Constant
                        || storage == Storage::Local && declared.modifiers.contains(Modifiers::CONST);
                    let bits = initializer.filter(|_| is_fixed).and_then(|value| self.program.literal(value));
                    vec![
                        self.spell_declared(declared)
                            + &bits.map(|bits| self.spell_value(ty, bits)).unwrap_or_default(),
                    ]
                }
                Entity::Field(class, index) => {
                    let declared = self.program[class].fields[index as usize].declared;
                    (item.field, ty) = (Some(FieldOf { class, index }), declared.ty);
                    vec![self.spell_declared(declared)]
                }
                Entity::Constant(ty, bits) => {
                    vec![format!("{} {name}{}", self.type_name(ty), self.spell_value(ty, bits))]
                }
                Entity::Functions(set) => (0..self.overloads[set].len())
                    .map(|index| self.spell_overload(self.overloads[set][index]))
                    .collect(),
                Entity::Intrinsic(rows) => self.intrinsic_forms(rows),
                Entity::Type(found) => {
                    ty = found.ty;
                    vec![self.spell_type_declaration(name, ty)]
                }
                Entity::Template(TemplateName::User(id)) => {
                    vec![format!("template <{}> {name}", self.template_parameter_names(id).join(", "))]
                }
                Entity::Grammar(found) => {
                    item.instruction = found.explanation();
                    vec![found.declaration(name)]
                }
                Entity::Namespace(_) => vec![format!("namespace {name}")],
                _ => vec![name.into()],
            },
        };
        if let Type::Spirv(id) = self.program.ty(self.program.array_element(ty)) {
            item.instruction = Some(self.spell_instruction(id));
        }
        item
    }

    fn spell_declared(&self, declared: Declared) -> String {
        const SHOWN: [(Modifiers, &str); 5] = [
            (Modifiers::STATIC, "static "),
            (Modifiers::GROUPSHARED, "groupshared "),
            (Modifiers::CONST, "const "),
            (Modifiers::IN.union(Modifiers::OUT), "in"),
            (Modifiers::OUT, "out "),
        ];
        let words: String =
            SHOWN.iter().filter(|(it, _)| declared.modifiers.contains(*it)).map(|(_, word)| *word).collect();
        let (whole, element) = (self.type_name(declared.ty), self.type_name(self.program.array_element(declared.ty)));
        format!("{words}{element} {}{}", self.name(declared.name), &whole[element.len()..]).trim_end().into()
    }

    fn spell_value(&self, ty: TypeId, bits: u64) -> String {
        match self.program.underlying(ty).component() {
            Some(Scalar::Bool) => format!(" = {}", bits != 0),
            Some(Scalar::F64) => format!(" = {:?}", f64::from_bits(bits)),
            Some(scalar) if scalar.is_float() => format!(" = {:?}", f64::from_bits(bits) as f32),
            Some(scalar) => format!(" = {}", fold::exact(bits, scalar)),
            None => String::new(),
        }
    }

    fn spell_function(&mut self, function: FunctionId) -> String {
        self.signature(function);
        let Function { declared, parameters, .. } = self.program[function];
        let parameters: Vec<_> =
            self.program[parameters].iter().map(|&it| self.spell_declared(self.program[it].declared)).collect();
        format!("{} {}({})", self.type_name(declared.ty), self.speller().function_name(function), parameters.join(", "))
    }

    fn spell_overload(&mut self, overload: Overload) -> String {
        let id = match overload {
            Overload::Function(function) => return self.spell_function(function),
            Overload::Template(id) => id,
        };
        let written = &self.ast[self.function_source(id).function];
        let simple = |ty: ast::TypeId| match self.ast[ty].kind {
            ast::TypeKind::Name(name) => self.name(name),
            ast::TypeKind::Path(path) => self.name(self.last_segment(path).name.symbol),
            _ => "auto",
        };
        let parameter = |it: &ast::Param| {
            format!("{} {}", simple(it.ty), it.name.map_or("", |name| self.name(name.symbol))).trim_end().to_owned()
        };
        let parameters: Vec<_> = self.ast[written.params].iter().map(parameter).collect();
        let (result, name) = (simple(written.return_type), self.name(written.name.name.symbol));
        format!("{result} {name}<{}>({})", self.template_parameter_names(id).join(", "), parameters.join(", "))
    }

    fn spell_type_declaration(&self, name: &str, ty: TypeId) -> String {
        let spelled = self.type_name(ty);
        match self.program.ty(ty) {
            Type::Spirv(id) => format!("using {name} = {}", self.speller().spell_inline_type(id, 0)),
            Type::Struct(class) if self.name(self.program[class].name) == name => format!("struct {spelled}"),
            Type::Enum(id) if self.name(self.program[id].name) == name => format!("enum {spelled}"),
            _ if spelled == name || ty.is_error() => name.into(),
            _ => format!("using {name} = {spelled}"),
        }
    }

    /// `OpTypeInt 8 0`.
    fn spell_instruction(&self, id: SpirvTypeId) -> String {
        let SpirvType { opcode, operands, .. } = &self.program[id];
        let name = INSTRUCTION_TABLE
            .lookup_opcode((*opcode).into())
            .map_or(format!("opcode {opcode}"), |row| format!("Op{}", row.opname));
        let operand = |operand: &SpirvOperand| match *operand {
            SpirvOperand::Literal(ref words) => words.iter().map(|word| format!(" {word}")).collect(),
            SpirvOperand::Constant(scalar, bits) => format!(" %{}_{}", scalar.name(), fold::exact(bits, scalar)),
            SpirvOperand::Specialized(id) => format!(" %{}", self.speller().specialized(id)),
            SpirvOperand::Text(text) | SpirvOperand::String(text) => format!(" {:?}", self.name(text)),
            SpirvOperand::Type(ty) if let Type::Spirv(inner) = self.program.ty(ty) => {
                format!(" ({})", self.spell_instruction(inner))
            }
            SpirvOperand::Type(ty) => format!(" %{}", self.type_name(ty)),
        };
        name + &operands.iter().map(operand).collect::<String>()
    }
}
