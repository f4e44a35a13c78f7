//! Describes what a name stands for.

use std::cell::OnceCell;
use std::ops::Range;

use rspirv::grammar::INSTRUCTION_TABLE;

use super::manual::{self, Entry, Page};
use super::{Subject, declared};
use crate::sema::builtins::RowForm;
use crate::sema::checker::Checker;
use crate::sema::overload::Overload;
use crate::sema::scope::{Entity, Lazy, Target};
use crate::sema::template::{Pack, TemplateName};
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

/// The sort of thing that a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Its declaration, or one for each overload.
    pub forms: Vec<Form>,
    /// The instruction that its type is, if that is an inline type.
    pub instruction: Option<String>,
    /// The initializer of a constant whose value is not shown.
    pub initializer: Span,
}

/// One declaration.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// It as HLSL.
    pub text: String,
    /// Where each parameter is in the text.
    pub parameters: Vec<Range<usize>>,
    /// Plain text, with code between backticks.
    pub documentation: String,
    /// The names of the parameters.
    pub(crate) names: Vec<String>,
    /// Its name in the source.
    pub(crate) declaration: Span,
}

impl Form {
    /// `head(parameters)`. Each parameter comes as it is spelled, and with its name alone.
    pub(crate) fn of_call(head: String, parameters: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut form = Form { text: head + "(", ..Form::default() };
        for (spelled, name) in parameters {
            form.text += if form.names.is_empty() { "" } else { ", " };
            form.parameters.push(form.text.len()..form.text.len() + spelled.len());
            form.text += &spelled;
            form.names.push(name);
        }
        form.text.push(')');
        form
    }

    /// One that is already spelled. No parameter may have a comma.
    fn of_text(text: String) -> Self {
        let Some((head, list)) = text.strip_suffix(')').and_then(|text| text.split_once('(')) else {
            return Form { text, ..Form::default() };
        };
        let name =
            |spelled: &str| spelled.trim_end_matches([']', '.']).rsplit([' ', '[']).next().unwrap_or_default().into();
        Form::of_call(head.into(), list.split_terminator(", ").map(|spelled| (spelled.into(), name(spelled))))
    }

    /// That of an attribute or a semantic.
    pub(crate) fn of_entry(entry: Entry) -> Self {
        let form = match entry.parameters().next() {
            Some(_) => Form::of_call(entry.name.into(), entry.parameters().map(|name| (name.into(), name.into()))),
            None => Form { text: entry.name.into(), ..Form::default() },
        };
        Form { documentation: entry.sentence.into(), ..form }
    }
}

pub(super) struct Describer<'d, 'a> {
    pub checker: &'d mut Checker<'a>,
    pub manual: &'d OnceCell<manual::Functions>,
}

impl Describer<'_, '_> {
    pub fn item(&mut self, name: String, subject: Subject, declaration: Span) -> Item {
        let (kind, checker) = (self.checker.program.item_kind(subject), &mut *self.checker);
        let mut item = Item { name, kind, forms: Vec::new(), instruction: None, initializer: Span::NONE };
        let name = item.name.clone();
        let plain = |text| vec![Form { text, declaration, ..Form::default() }];
        let listed =
            |page: Page, key| page.find(key).map_or_else(|| plain(name.clone()), |it| vec![Form::of_entry(it)]);
        item.forms = match subject {
            Subject::Target(Target::Function(function)) => vec![checker.overload_form(Overload::Function(function))],
            Subject::Template(overload) => vec![checker.overload_form(overload)],
            Subject::Target(Target::Entity(Entity::Functions(set))) => {
                let overloads = checker.overloads[set].to_vec();
                overloads.into_iter().map(|overload| checker.overload_form(overload)).collect()
            }
            Subject::Target(Target::Method(object)) => {
                let rows = checker.method_forms(object, &name);
                rows.iter().map(|row| self.row_form(&name, row)).collect()
            }
            Subject::Target(Target::Entity(Entity::Intrinsic(rows))) => {
                let rows = checker.intrinsic_forms(rows);
                rows.iter().map(|row| self.row_form(&name, row)).collect()
            }
            Subject::Target(Target::Entity(Entity::Grammar(found))) => {
                item.instruction = found.explanation();
                vec![Form::of_text(found.declaration(&name))]
            }
            Subject::Target(Target::Entity(entity)) => plain(checker.spell_entity(entity, &mut item)),
            Subject::Target(Target::Part(value)) => {
                plain(format!("{} {name}", checker.type_name(checker.type_of(value))))
            }
            Subject::Part(ty) => plain(format!("{} {name}", checker.type_name(ty))),
            Subject::Buffer(buffer) if checker.program[buffer].is_texture_buffer => plain(format!("tbuffer {name}")),
            Subject::Buffer(_) => plain(format!("cbuffer {name}")),
            Subject::Semantic => listed(Page::Semantics, name.trim_end_matches(|it: char| it.is_ascii_digit())),
            Subject::Attribute(key) => listed(Page::Attributes, key),
            Subject::Other(_) => plain(name.clone()),
        };
        item
    }

    fn row_form(&self, name: &str, row: &RowForm) -> Form {
        let unnamed = row.parameters.iter().filter(|it| it.role.is_empty()).count();
        let entry =
            self.manual.get_or_init(manual::Functions::new).find(row.receiver, name, unnamed).unwrap_or_default();
        let mut names = entry.parameters();
        let mut parameters = Vec::new();
        for (index, parameter) in row.parameters.iter().enumerate() {
            let name = if parameter.role.is_empty() { names.next().unwrap_or_default() } else { parameter.role };
            let spelled = format!("{} {name}", parameter.spelled);
            parameters.push((if index < row.required { spelled } else { format!("[{spelled}]") }, name.to_owned()));
        }
        // Some intrinsics check their own arguments, and have none in their rows.
        if row.receiver.is_none() && parameters.is_empty() {
            parameters.extend(names.map(|name| (name.into(), name.into())));
        }
        Form {
            documentation: entry.sentence.into(),
            ..Form::of_call(format!("{} {name}", row.result.spelled), parameters)
        }
    }
}

impl Checker<'_> {
    /// Spells what is no function, and notes in `item` what else there is to say of it.
    fn spell_entity(&mut self, entity: Entity, item: &mut Item) -> String {
        let (name, mut ty) = (item.name.as_str(), TypeId::VOID);
        let is_pack = matches!(entity, Entity::Lazy(Lazy::Pack(_)));
        let text = match if is_pack { entity } else { self.force(entity, Span::NONE) } {
            Entity::Lazy(_) => format!("{name}..."),
            Entity::Variable(variable) => {
                let Variable { declared, storage, initializer, .. } = self.program[variable];
                let is_fixed = matches!(storage, Storage::Constant | Storage::SpecializationConstant)
                    || storage != Storage::Parameter && declared.modifiers.contains(Modifiers::CONST);
                let initializer = initializer.filter(|_| is_fixed);
                let value = initializer.and_then(|value| self.spell_constant(value));
                item.initializer = initializer.filter(|_| value.is_none()).map_or(Span::NONE, |it| self.span_of(it));
                ty = declared.ty;
                self.spell_declared(declared) + &value.map(|value| format!(" = {value}")).unwrap_or_default()
            }
            Entity::Field(class, index) => {
                let declared = self.program[class].fields[index as usize].declared;
                ty = declared.ty;
                self.spell_declared(declared)
            }
            Entity::Constant(ty, bits) => {
                format!("{} {name} = {}", self.type_name(ty), self.program.spell_scalar(ty, bits))
            }
            entity @ Entity::BuiltinValue(_) => {
                let name = ast::Name { symbol: self.interner.intern(name), span: Span::NONE };
                let value =
                    self.value_of(path::Named { entity, name, arguments: None, is_qualified: false }, Span::NONE);
                let shown = self.spell_constant(value).map(|value| format!(" = {value}")).unwrap_or_default();
                format!("{} {}{shown}", self.type_name(self.type_of(value)), item.name)
            }
            Entity::Type(found) => {
                ty = found.ty;
                self.spell_type_declaration(name, ty)
            }
            Entity::Template(TemplateName::User(id)) => {
                format!("template <{}> {name}", self.template_parameter_names(id).join(", "))
            }
            Entity::Namespace(_) => format!("namespace {name}"),
            _ => name.into(),
        };
        if let Type::Spirv(id) = self.program.ty(self.program.array_element(ty)) {
            item.instruction = Some(self.spell_instruction(id));
        }
        text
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

    /// The value of a scalar, a vector, a matrix or a short array of those.
    fn spell_constant(&mut self, value: ExprId) -> Option<String> {
        const LONGEST: usize = 32;
        let whole = self.type_of(value);
        let element = self.program.underlying(self.program.array_element(whole));
        let scalars = element.numeric().and_then(|_| self.evaluate(value)).filter(|it| it.len() <= LONGEST)?;
        let list = scalars.iter().map(|&bits| self.program.spell_scalar(element, bits)).collect::<Vec<_>>().join(", ");
        Some(match self.program.ty(whole) {
            Type::Array(..) => format!("{{ {list} }}"),
            _ if scalars.len() == 1 => list,
            _ => format!("{}({list})", self.type_name(whole)),
        })
    }

    fn overload_form(&mut self, overload: Overload) -> Form {
        let form = match overload {
            Overload::Function(function) => self.function_form(function),
            Overload::Template(template) => self.template_form(template),
        };
        Form { declaration: declared::written_name(self, overload), ..form }
    }

    fn function_form(&mut self, function: FunctionId) -> Form {
        self.signature(function);
        let Function { declared, parameters, .. } = self.program[function];
        let parameters = self.program[parameters].iter().map(|&it| self.program[it].declared);
        let head = format!("{} {}", self.type_name(declared.ty), self.speller().function_name(function));
        Form::of_call(head, parameters.map(|it| (self.spell_declared(it), self.name(it.name).into())))
    }

    fn template_form(&self, id: template::TemplateId) -> Form {
        let written = &self.ast[self.prototypes().function_source(id).function];
        let simple = |ty: ast::TypeId| match self.ast[ty].kind {
            ast::TypeKind::Name(name) => self.name(name),
            ast::TypeKind::Path(path) => self.name(self.ast.last_segment(path).name.symbol),
            _ => "auto",
        };
        let parameter = |it: &ast::Param| {
            let name = it.name.map_or("", |name| self.name(name.symbol));
            let dots = if it.packs.is_some() { "..." } else { "" };
            (format!("{}{dots} {name}", simple(it.ty)).trim_end().to_owned(), name.to_owned())
        };
        let (result, name) =
            (simple(written.trailing_type.unwrap_or(written.return_type)), self.name(written.name.name.symbol));
        let head = format!("{result} {name}<{}>", self.template_parameter_names(id).join(", "));
        Form::of_call(head, self.ast[written.params].iter().map(parameter))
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

impl Program {
    pub(super) fn item_kind(&self, subject: Subject) -> ItemKind {
        let entity = match subject {
            Subject::Target(Target::Entity(entity)) => entity,
            Subject::Target(Target::Function(_) | Target::Method(_)) | Subject::Template(_) => {
                return ItemKind::Function;
            }
            Subject::Target(Target::Part(_)) | Subject::Part(_) => return ItemKind::Field,
            Subject::Semantic => return ItemKind::Constant,
            Subject::Attribute(_) => return ItemKind::Keyword,
            Subject::Buffer(_) => return ItemKind::Type,
            Subject::Other(kind) => return kind,
        };
        match entity {
            Entity::Grammar(name) if name.value().is_some() => ItemKind::Constant,
            Entity::Lazy(Lazy::Pack(Pack::Parameters(_))) => ItemKind::Parameter,
            Entity::Lazy(Lazy::Pack(Pack::Arguments(_))) => ItemKind::Type,
            Entity::Functions(_) | Entity::Intrinsic(_) | Entity::Grammar(_) => ItemKind::Function,
            Entity::Field(..) => ItemKind::Field,
            Entity::Variable(variable) => match self[variable].storage {
                Storage::Parameter => ItemKind::Parameter,
                Storage::Constant | Storage::SpecializationConstant => ItemKind::Constant,
                _ => ItemKind::Variable,
            },
            Entity::Constant(..) | Entity::BuiltinValue(_) | Entity::Lazy(_) => ItemKind::Constant,
            Entity::Namespace(_) => ItemKind::Namespace,
            Entity::Type(_) | Entity::Template(_) | Entity::Error => ItemKind::Type,
        }
    }

    fn spell_scalar(&self, ty: TypeId, bits: u64) -> String {
        match self.underlying(ty).component() {
            Some(Scalar::Bool) => (bits != 0).to_string(),
            Some(Scalar::F64) => format!("{:?}", f64::from_bits(bits)),
            Some(scalar) if scalar.is_float() => format!("{:?}", f64::from_bits(bits) as f32),
            Some(scalar) => fold::exact(bits, scalar).to_string(),
            None => bits.to_string(),
        }
    }
}
