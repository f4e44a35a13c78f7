//! Writes a generated program as a shader test, with the values that the evaluator expects.

use super::evaluate;
use super::layout::{self, Rules};
use super::program::*;

const PRELUDE: &str = "
RWStructuredBuffer<uint> hashes : register(u2);
RWStructuredBuffer<uint> words0 : register(u3);
RWStructuredBuffer<uint> words1 : register(u4);
RWStructuredBuffer<uint> more[2] : register(u5);
static uint lane;
static uint hash = 0;
void see(uint x) { hash = hash * 31 + x; }
void see64(uint64_t x) { see(uint(x) + uint(x >> 32)); }
void see32(int x) { see(uint(x) + uint(x >> 31)); }
template <typename T> T pick(bool first, T a, T b) { if (first) return a; return b; }
template <typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }
";

const BUFFERS: [(&str, &str); HANDLES] = [("words0", "3"), ("words1", "4"), ("more[0]", "5[0]"), ("more[1]", "5[1]")];

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// Arrays go by the names that [`test_file`] gives them.
fn name(ty: &Type) -> String {
    match *ty {
        Type::Vector(Kind::Bool, 1) => "bool".into(),
        Type::Vector(Kind::Signed(width), 1) => format!("int{width}_t"),
        Type::Vector(Kind::Unsigned(width), 1) => format!("uint{width}_t"),
        Type::Vector(Kind::Float(width), 1) => format!("float{width}_t"),
        Type::Vector(Kind::Buffer, _) => "Words".into(),
        Type::Vector(kind, count) => format!("{}{count}", name(&Type::Vector(kind, 1))),
        Type::Matrix(kind, rows, columns) => format!("{}{rows}x{columns}", name(&Type::Vector(kind, 1))),
        Type::Array(ref element, count) => format!("{}_by{count}", name(element)),
        Type::Struct(index, _) => format!("S{index}"),
    }
}

/// Declares a struct or array after its parts, with a function that makes one.
fn declare(ty: &Type, declared: &mut Vec<Type>, text: &mut String) {
    if matches!(ty, Type::Vector(..) | Type::Matrix(..)) || declared.contains(ty) {
        return;
    }
    let (parts, own) = (ty.parts(), name(ty));
    parts.iter().for_each(|part| declare(part, declared, text));
    declared.push(ty.clone());
    let fields = || parts.iter().enumerate().map(|(index, part)| format!("{} f{index}", name(part)));
    *text += &match ty {
        Type::Array(element, count) => format!("typedef {} {own}[{count}];\n", name(element)),
        _ => format!("struct {own} {{ {}; }};\n", join(fields(), "; ")),
    };
    let stores = join((0..parts.len()).map(|index| format!("r{} = f{index};", step(ty, index))), " ");
    *text += &format!("{own} make_{own}({}) {{ {own} r; {stores} return r; }}\n", join(fields(), ", "));
}

fn step(ty: &Type, index: usize) -> String {
    if matches!(ty, Type::Struct(..)) { format!(".f{index}") } else { format!("[{index}]") }
}

fn construct(ty: &Type, parts: impl IntoIterator<Item = String>) -> String {
    let prefix = if matches!(ty, Type::Vector(..) | Type::Matrix(..)) { "" } else { "make_" };
    format!("{prefix}{}({})", name(ty), join(parts, ", "))
}

fn literal(ty: &Type, scalars: &mut impl Iterator<Item = i128>) -> String {
    let Type::Vector(kind, 1) = *ty else { return construct(ty, ty.parts().iter().map(|part| literal(part, scalars))) };
    let number = scalars.next().unwrap();
    match kind {
        Kind::Buffer => BUFFERS[number as usize].0.into(),
        Kind::Signed(64) | Kind::Unsigned(64) => format!("{}({:#x}ull)", name(ty), number as u64),
        Kind::Unsigned(32) => format!("{number}u"),
        _ => format!("{}({number})", name(ty)),
    }
}

fn variable(index: usize) -> String {
    match index {
        SOURCE => "SOURCE".into(),
        TARGET => "target[lane]".into(),
        LANE => "lane".into(),
        _ => format!("v{index}"),
    }
}

fn operation(op: &str, ty: &Type, args: &[String]) -> String {
    let kind = ty.scalars()[0];
    let number = |value: i128| literal(&Type::Vector(kind, 1), &mut [value].into_iter());
    let text = match (op, args) {
        ("?:", [test, a, b]) => return format!("({test} ? {a} : {b})"),
        ("/" | "%", [a, b]) => format!("({a} {op} (({b} & {}) + {}))", number(15), number(1)),
        _ if op.starts_with(char::is_alphabetic) => format!("{op}({})", args.join(", ")),
        (_, [a]) => format!("({op}{a})"),
        _ => format!("({})", args.join(&format!(" {op} "))),
    };
    match (kind, op) {
        (Kind::Float(_), "+" | "-" | "*" | "dot" | "mul") => {
            format!("clamp({text}, {}, {})", number(-FLOAT_RANGE), number(FLOAT_RANGE))
        }
        _ => text,
    }
}

fn expression(expr: &Expr) -> String {
    let args: Vec<_> = expr.args.iter().map(expression).collect();
    match expr.form {
        Form::Literal(ref scalars) => literal(&expr.ty, &mut scalars.iter().copied()),
        Form::Variable(index) => variable(index),
        Form::Part(index) => args[0].clone() + &step(&expr.args[0].ty, index),
        Form::Index => format!("{}[{} % {}u]", args[0], args[1], expr.args[0].ty.parts().len()),
        Form::Swizzle(ref components) => {
            format!("{}.{}", args[0], join(components.iter().map(|&at| "xyzw"[at..=at].into()), ""))
        }
        Form::Word => format!("{}[lane * {WORDS} + {} % {WORDS}]", args[0], args[1]),
        Form::Apply(op) => operation(op, &expr.ty, &args),
        Form::Cast => {
            let tame = match (expr.args[0].ty.scalars()[0], expr.ty.scalars()[0]) {
                (Kind::Float(_), _) => format!("abs({})", args[0]),
                (Kind::Signed(_) | Kind::Unsigned(_), Kind::Float(_)) => format!("({} & 255)", args[0]),
                _ => args[0].clone(),
            };
            format!("(({}){tame})", name(&expr.ty))
        }
        Form::Construct => construct(&expr.ty, args),
        Form::Call(function) => format!("f{function}({})", args.join(", ")),
    }
}

fn observe(ty: &Type, place: &str) -> String {
    match *ty {
        Type::Vector(Kind::Buffer, _) => format!("see({place}[lane * {WORDS}]);"),
        Type::Vector(Kind::Signed(64) | Kind::Unsigned(64), 1) => format!("see64(uint64_t({place}));"),
        Type::Vector(Kind::Signed(_) | Kind::Float(_), 1) => format!("see32(int({place}));"),
        Type::Vector(_, 1) => format!("see(uint({place}));"),
        _ => join(
            ty.parts().iter().enumerate().map(|(at, part)| observe(part, &format!("{place}{}", step(ty, at)))),
            " ",
        ),
    }
}

fn block(statements: &[Statement], depth: usize) -> String {
    let lines = statements.iter().map(|one| format!("{}{}\n", "  ".repeat(depth + 1), statement(one, depth + 1)));
    format!("{{\n{}{}}}", join(lines, ""), "  ".repeat(depth))
}

fn statement(Statement { action, exprs, blocks }: &Statement, depth: usize) -> String {
    let texts: Vec<_> = exprs.iter().map(expression).collect();
    let blocks: Vec<_> = blocks.iter().map(|inner| block(inner, depth)).collect();
    match *action {
        Action::Declare(index) => format!("{} {} = {};", name(&exprs[0].ty), variable(index), texts[0]),
        Action::Assign(op) => format!("{} {op}= {};", texts[0], texts[1]),
        Action::Observe => observe(&exprs[0].ty, &texts[0]),
        Action::Swap => format!("swap({}, {});", texts[0], texts[1]),
        Action::If(attribute) => format!("{attribute}if ({}) {} else {}", texts[0], blocks[0], blocks[1]),
        Action::Loop(attribute, form, counter) => {
            let (i, n, body) = (variable(counter), format!("n{counter}"), &blocks[0]);
            let rest = match form {
                LoopForm::For => format!("{attribute}for (uint {i} = 0; {i} < {n}; {i}++) {body}"),
                LoopForm::Halving => format!("{attribute}for (uint {i} = 4; {i} > {n}; {i} >>= 1) {body}"),
                LoopForm::While => {
                    format!("uint {i} = 0; {attribute}while (true) {{ if (++{i} > {n}) break; {body} }}")
                }
                LoopForm::DoWhile => {
                    format!("uint {i} = 0; {attribute}do {body} while (++{i} < {n} && lane < {LANES});")
                }
            };
            format!("uint {n} = {} & 3; {rest}", texts[0])
        }
        Action::Switch(ref labels) => {
            let label = |label: &Option<i128>| label.map_or("default".into(), |value| format!("case {value}"));
            let cases = labels.iter().zip(&blocks).map(|(own, body)| format!("{}: {body}", label(own)));
            format!("switch ({} & 7) {{ {} }}", texts[0], join(cases, " "))
        }
        Action::Break => "break;".into(),
        Action::Continue => "continue;".into(),
        Action::Return => format!("return {};", texts[0]),
    }
}

/// A record as a line of the harness's values. `gap` fills what lies between its scalars.
fn record(ty: &Type, scalars: &[i128], rules: Rules, is_uniform: bool, gap: &str) -> String {
    let layout = layout::lay_out(ty, rules, is_uniform);
    let mut placed: Vec<_> = layout.offsets.iter().zip(ty.scalars().into_iter().zip(scalars)).collect();
    placed.sort_by_key(|&(offset, _)| offset);
    let (mut text, mut end) = (String::new(), 0);
    for (&offset, (kind, number)) in placed {
        let tag = match kind {
            Kind::Signed(_) => 'i',
            Kind::Float(_) => 'f',
            _ => 'u',
        };
        text += &format!(" u8{} {tag}{} {number}", format!(" {gap}").repeat(offset - end), 8 * layout::bytes_of(kind));
        end = offset + layout::bytes_of(kind);
    }
    text + " u8" + &format!(" {gap}").repeat(layout.size - end)
}

fn directives(program: &Program, is_uniform: bool) -> String {
    let outcomes: Vec<_> = (0..LANES).map(|lane| evaluate::run(program, lane)).collect();
    let numbers = |numbers: &[i128]| join(numbers.iter().map(i128::to_string), " ");
    let (source, target, rules) = (&program.variables[SOURCE], &program.variables[TARGET], program.layout);
    let mut lines = vec![
        format!("flags: {}", program.flags),
        format!(
            "{} 0:{}",
            if is_uniform { "uniform" } else { "buffer" },
            record(source, &program.source, rules, is_uniform, "7")
        ),
        format!("buffer 1: u8 0*{}", LANES * layout::lay_out(target, rules, false).size),
        format!("buffer 2: 0*{LANES}"),
        format!("expect 2: {}", numbers(&outcomes.iter().map(|outcome| outcome.hash).collect::<Vec<_>>())),
    ];
    lines.extend(
        outcomes.iter().map(|outcome| format!("expect 1:{}", record(target, &outcome.target, rules, false, "_"))),
    );
    for (index, (_, slot)) in BUFFERS.iter().enumerate() {
        lines.push(format!("buffer {slot}: {}", numbers(&program.words[index * LANES * WORDS..][..LANES * WORDS])));
        lines.extend(
            outcomes
                .iter()
                .map(|outcome| format!("expect {slot}: {}", numbers(&outcome.words[index * WORDS..][..WORDS]))),
        );
    }
    join(lines.into_iter().map(|line| format!("// {line}\n")), "")
}

pub fn test_file(program: &Program) -> String {
    let is_uniform = program.source.len().is_multiple_of(2);
    let mut text = directives(program, is_uniform) + "typedef RWStructuredBuffer<uint> Words;\n";
    let mut declared = Vec::new();
    let results = program.functions.iter().map(|function| &function.result);
    program
        .structs
        .iter()
        .chain(&program.variables)
        .chain(results)
        .for_each(|ty| declare(ty, &mut declared, &mut text));
    let (source, target) = (name(&program.variables[SOURCE]), name(&program.variables[TARGET]));
    text += &match is_uniform {
        true => format!("ConstantBuffer<{source}> source : register(b0);\n#define SOURCE source\n"),
        false => format!("StructuredBuffer<{source}> source : register(t0);\n#define SOURCE source[0]\n"),
    };
    text += &format!("RWStructuredBuffer<{target}> target : register(u1);{PRELUDE}");
    for (index, value) in &program.statics {
        let ty = &program.variables[*index];
        text += &format!("static {} {} = {};\n", name(ty), variable(*index), literal(ty, &mut value.iter().copied()));
    }
    for (index, function) in program.functions.iter().enumerate() {
        let param = |&(own, is_inout): &(usize, bool)| {
            format!("{}{} {}", if is_inout { "inout " } else { "" }, name(&program.variables[own]), variable(own))
        };
        let (attribute, params) =
            (if function.noinline { "[noinline] " } else { "" }, join(function.params.iter().map(param), ", "));
        text += &format!("{attribute}{} f{index}({params}) {}\n", name(&function.result), block(&function.body, 0));
    }
    let last = program.functions.len() - 1;
    text + &format!(
        "[numthreads({LANES}, 1, 1)]\nvoid main(uint i : SV_GroupIndex) {{ lane = i; f{last}(); hashes[i] = hash; }}\n"
    )
}
