//! The HLSL outside function bodies. Only the functions that the entry point reaches are written.

use super::code::{self, Printer, field_name, name};
use super::{binding_of, binding_of_words, join};
use crate::generated::program::*;

/// What every program needs to report its results.
const REPORTING: &str = "\
[[vk::binding(0)]] RWStructuredBuffer<uint> hashes;
static uint hash = 0;
void see(uint x) { hash = hash * 31 + x; }
void see64(uint64_t x) { see(uint(x) + uint(x >> 32)); }
void see32(int x) { see(uint(x) + uint(x >> 31)); }
";

const TEMPLATES: &str = "\
template <typename T> T pick(bool first, T a, T b) { if (first) return a; return b; }
template <typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }
";

const MODERN_TEMPLATES: &str = "\
template <uint N, typename T, typename... Rest> constexpr auto nth(T first, Rest... rest) {
  if constexpr (N == 0) return first; else return nth<N - 1>(rest...);
}
template <typename... T> constexpr auto pick(bool first, T... both) { if (first) return nth<0>(both...); return nth<1>(both...); }
template <typename T> constexpr void swap(inout T a, inout T b) { auto old = a; a = b; b = old; }
";

const BOX: &str = "template <typename T, int N> struct Box { T head; T items[N]; };\n";

pub fn write(program: &Program) -> String {
    let (printer, reached) = (Printer { program, generic: None }, reached(program));
    let globals = (0..program.variables.len()).filter_map(|variable| global(program, variable));
    let mut statics: Vec<_> = program.statics.iter().map(|statement| printer.statement(statement, 0) + "\n").collect();
    // A beginning that all programs share would hide the faults that depend on the order of declarations.
    statics.insert(program.variables.len() % (statics.len() + 1), REPORTING.into());
    statics.extend(program.entry.lane.map(|_| "static uint lane;\n".into()));
    let functions = reached.iter().map(|&index| definition(program, index));
    let rest = join(globals.chain(statics).chain(functions), "");

    let mut text = String::from(if program.is_modern { MODERN_TEMPLATES } else { TEMPLATES }) + BOX;
    for (op, name) in code::FOLDS.into_iter().filter(|_| program.is_modern) {
        text += &format!("template <typename... T> constexpr auto {name}(T... all) {{ return (all {op} ...); }}\n");
    }
    let mut aggregates = String::new();
    for (index, &class) in program.classes.iter().enumerate() {
        let ty = name(&Type::Vector(Kind::Handle(class), 1));
        text += &format!("typedef {} {ty};\n", resource_type(class, true, &WORD));
        for (handle, declarator) in ["0", "1", "More[2]"].into_iter().enumerate() {
            text += &format!("[[vk::binding({})]] {ty} the{class:?}{declarator};\n", binding_of_words(index, handle));
        }
    }
    for ty in &program.aggregates {
        aggregates += &aggregate(program, ty, &reached);
        if rest.contains(&format!("make_{}(", name(ty))) {
            aggregates += if program.is_modern { "constexpr " } else { "" };
            aggregates += &constructor(ty);
        }
    }
    let rest = aggregates + &rest;
    text + &long_vectors(&rest) + &rest
}

/// A typedef for each long vector that `code` names as it does the short ones.
fn long_vectors(code: &str) -> String {
    let numbers =
        [16, 32, 64].into_iter().flat_map(|width| [Kind::Signed, Kind::Unsigned, Kind::Float].map(|kind| kind(width)));
    let typedefs = numbers.chain([Kind::Bool]).flat_map(|kind| {
        (5..=8).filter_map(move |count| {
            let [scalar, vector] = [1, count].map(|count| name(&Type::Vector(kind, count)));
            code.contains(&vector).then(|| format!("typedef vector<{scalar}, {count}> {vector};\n"))
        })
    });
    join(typedefs, "")
}

/// The entry point and what it calls, in order.
fn reached(program: &Program) -> Vec<usize> {
    fn mark_calls(expr: &Expr, is_reached: &mut [bool]) {
        if let Form::Call(function) = expr.form {
            is_reached[function] = true;
        }
        expr.args.iter().for_each(|arg| mark_calls(arg, is_reached));
    }
    fn mark_block(statements: &[Statement], is_reached: &mut [bool]) {
        statements.iter().flat_map(|statement| &statement.exprs).for_each(|expr| mark_calls(expr, is_reached));
        statements.iter().flat_map(|statement| &statement.blocks).for_each(|block| mark_block(block, is_reached));
    }
    let count = program.functions.len();
    let mut is_reached: Vec<_> = (1..=count).map(|number| number == count).collect();
    for (index, function) in program.functions.iter().enumerate().rev() {
        if is_reached[index] {
            mark_block(&function.body, &mut is_reached);
        }
    }
    (0..count).filter(|&index| is_reached[index]).collect()
}

fn resource_type(class: Class, is_writable: bool, element: &Type) -> String {
    let (access, element) = (if is_writable { "RW" } else { "" }, name(element));
    match class {
        Class::Structured => format!("{access}StructuredBuffer<{element}>"),
        Class::Raw => format!("{access}ByteAddressBuffer"),
        Class::Typed => format!("{access}Buffer<{element}>"),
        Class::Image => format!("{access}Texture2D<{element}>"),
    }
}

fn global(program: &Program, index: usize) -> Option<String> {
    let Variable { ty, home, .. } = &program.variables[index];
    let (binding, own) = (format!("[[vk::binding({})]]", binding_of(index)), name(ty));
    Some(match *home {
        Home::Shared => format!("groupshared {own} v{index}[{LANES}];\n"),
        Home::ConstantBuffer => format!("{binding} ConstantBuffer<{own}> v{index};\n"),
        Home::Cbuffer => format!("{binding} cbuffer Constants {{ {own} v{index}; }};\n"),
        Home::PushConstant => format!("[[vk::push_constant]] {own} v{index};\n"),
        Home::Resource { class, is_writable } => {
            format!("{binding} {} v{index};\n", resource_type(class, is_writable, ty))
        }
        _ => return None,
    })
}

fn aggregate(program: &Program, ty: &Type, reached: &[usize]) -> String {
    let own = name(ty);
    let Type::Struct(definition) = ty else {
        return format!("typedef {} {own}[{}];\n", name(&ty.part(0)), ty.part_count());
    };
    let (base, skipped) = match definition.origin {
        Origin::Instance => return format!("typedef Box<{}, {}> {own};\n", name(&ty.part(0)), ty.part(1).part_count()),
        Origin::Derived => (format!(" : {}", name(&ty.part(0))), 1),
        Origin::Plain => (String::new(), 0),
    };
    let fields = definition.fields.iter().enumerate().skip(skipped);
    let fields = fields.map(|(index, field)| member(field, field_name(definition, index)));
    let methods = reached.iter().map(|&index| &program.functions[index]).filter(|own| owner(program, own) == Some(ty));
    let methods = methods.map(|method| signature(Printer { program, generic: None }, method, ""));
    format!("struct {own}{base} {{ {}; }};\n", join(fields.chain(methods), "; "))
}

fn member(field: &Field, mut declarator: String) -> String {
    let mut ty = &field.ty;
    while let Type::Array(element, count) = ty {
        (ty, declarator) = (element, format!("{declarator}[{count}]"));
    }
    let order = field.is_row_major.map_or("", |is_row_major| if is_row_major { "row_major " } else { "column_major " });
    let width = field.bits.map_or(String::new(), |bits| format!(" : {bits}"));
    format!("{order}{} {declarator}{width}", name(ty))
}

/// A function that makes a struct or an array of its parts.
fn constructor(ty: &Type) -> String {
    let params = join(ty.parts().enumerate().map(|(index, part)| format!("{} p{index}", name(&part))), ", ");
    let stores = join((0..ty.part_count()).map(|index| format!("{} = p{index};", code::part("r", ty, index))), " ");
    format!("{0} make_{0}({params}) {{ {0} r; {stores} return r; }}\n", name(ty))
}

fn owner<'a>(program: &'a Program, function: &Function) -> Option<&'a Type> {
    function.params.first().filter(|param| param.mode == Mode::This).map(|this| &program.variables[this.variable].ty)
}

fn signature(printer: Printer, function: &Function, qualifier: &str) -> String {
    let param = |param: &Param| {
        let (_, mode) = [(Mode::In, ""), (Mode::Out, "out "), (Mode::InOut, "inout ")]
            .into_iter()
            .find(|row| row.0 == param.mode)?;
        Some(format!("{mode}{} v{}", printer.name(&printer.program.variables[param.variable].ty), param.variable))
    };
    let params = join(function.params.iter().filter_map(param).chain(printer.lane(function, "uint lane")), ", ");
    let attribute = if function.noinline { "[noinline] " } else { "" };
    let constexpr = if function.is_constexpr { "constexpr " } else { "" };
    let is_auto = printer.program.is_modern && function.name.is_multiple_of(2);
    let result = if is_auto { "auto".into() } else { printer.name(&function.result) };
    format!("{attribute}{constexpr}{result} {qualifier}f{}({params})", function.name)
}

fn definition(program: &Program, index: usize) -> String {
    let function = &program.functions[index];
    let printer = Printer { program, generic: function.generic.as_ref() };
    if index + 1 == program.functions.len() {
        let Entry { parameters, lane } = program.entry;
        let lane = lane.map_or(String::new(), |lane| format!("  lane = {lane};\n"));
        let is_bare =
            |statement: &&Statement| matches!(statement.action, Action::Declare(_)) && statement.exprs.is_empty();
        let (declarations, rest) = function.body.split_at(function.body.iter().take_while(is_bare).count());
        let body = format!("{}{lane}{}", printer.lines(declarations, 1), printer.lines(rest, 1));
        return format!("[numthreads({LANES}, 1, 1)]\nvoid main({parameters}) {{\n{body}}}\n");
    }
    let constants = function.params.iter().filter(|param| param.mode == Mode::Constant);
    let constants = constants.map(|param| format!("uint v{}", param.variable));
    let template = join(function.generic.iter().map(|_| "typename T".into()).chain(constants), ", ");
    let template = if template.is_empty() { template } else { format!("template <{template}>\n") };
    let qualifier = owner(program, function).map_or(String::new(), |ty| name(ty) + "::");
    let statics = program.variables.iter().enumerate().filter(|(_, own)| own.home == Home::StaticIn(index));
    let statics = statics.map(|(index, Variable { ty, initial, .. })| {
        format!("  static {} v{index} = {};\n", printer.name(ty), printer.literal(ty, &initial[0]))
    });
    let lane = function.is_constexpr.then(|| "  const uint lane = 0;\n".into());
    let body = join(statics.chain(lane), "") + &printer.lines(&function.body, 1);
    format!("{template}{} {{\n{body}}}\n", signature(printer, function, &qualifier))
}
