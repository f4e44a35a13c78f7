//! Statements and expressions as HLSL.

use super::join;
use crate::generated::layout;
use crate::generated::program::*;

/// The operators that a modern program applies through a fold, and the templates that do so.
pub const FOLDS: [(&str, &str); 3] = [("-", "difference"), ("^", "parity"), ("<<", "shifted")];

/// Arrays and resources go by the names of their typedefs.
pub fn name(ty: &Type) -> String {
    match *ty {
        Type::Vector(Kind::Bool, 1) => "bool".into(),
        Type::Vector(Kind::Signed(width), 1) => format!("int{width}_t"),
        Type::Vector(Kind::Unsigned(width), 1) => format!("uint{width}_t"),
        Type::Vector(Kind::Float(width), 1) => format!("float{width}_t"),
        Type::Vector(Kind::Handle(class), _) => format!("{class:?}Words"),
        Type::Vector(kind, count) => format!("{}{count}", name(&Type::Vector(kind, 1))),
        Type::Matrix(kind, rows, columns) => format!("{}{rows}x{columns}", name(&Type::Vector(kind, 1))),
        Type::Array(ref element, count) => format!("{}_by{count}", name(element)),
        Type::Struct(ref own) => format!("S{}", own.index),
    }
}

pub fn field_name(own: &Struct, index: usize) -> String {
    if own.origin == Origin::Instance { ["head", "items"][index].into() } else { format!("m{}_{index}", own.index) }
}

pub fn part(whole: &str, ty: &Type, index: usize) -> String {
    match ty {
        _ if index == 0 && ty.is_derived() => format!("(({}){whole})", name(&ty.part(0))),
        Type::Struct(own) => format!("{whole}.{}", field_name(own, index)),
        _ => format!("{whole}[{index}]"),
    }
}

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub program: &'a Program,
    /// The type that is written `T`.
    pub generic: Option<&'a Type>,
}

/// Expressions.
impl Printer<'_> {
    pub fn name(self, ty: &Type) -> String {
        if self.generic == Some(ty) { "T".into() } else { name(ty) }
    }

    pub fn literal(self, ty: &Type, scalars: &[i128]) -> String {
        let number = scalars[0];
        match *ty {
            Type::Vector(Kind::Handle(class), _) => {
                format!("the{class:?}{}", ["0", "1", "More[0]", "More[1]"][number as usize])
            }
            Type::Vector(Kind::Signed(64) | Kind::Unsigned(64), 1) => format!("{}({:#x}ull)", name(ty), number as u64),
            Type::Vector(UINT, 1) => format!("{number}u"),
            Type::Vector(_, 1) => format!("{}({number})", self.name(ty)),
            // A cast fills the words of bit-fields, and not each one.
            _ if number != 0 && ty.has_bit_fields() => self.construct(ty, self.literal_parts(ty, scalars)),
            _ if (0..3).contains(&number) && scalars.iter().all(|&own| own == number) && !ty.has_handles() => {
                format!("(({}){number})", self.name(ty))
            }
            _ => self.construct(ty, self.literal_parts(ty, scalars)),
        }
    }

    fn literal_parts(self, ty: &Type, mut scalars: &[i128]) -> Vec<String> {
        ty.parts().map(|part| self.literal(&part, scalars.split_off(..part.size()).unwrap())).collect()
    }

    fn construct(self, ty: &Type, parts: Vec<String>) -> String {
        let maker = if ty.is_aggregate() { format!("make_{}", name(ty)) } else { self.name(ty) };
        format!("{maker}({})", parts.join(", "))
    }

    /// The variable's element of the invocation `lane`.
    fn variable(self, index: usize, lane: &str) -> String {
        let Variable { ty, home, .. } = &self.program.variables[index];
        match *home {
            _ if index == LANE => "lane".into(),
            Home::This => "this".into(),
            Home::Resource { class: Class::Raw, .. } => {
                format!("v{index}.Load<{}>({})", name(ty), self.address(index, lane))
            }
            Home::Resource { class: Class::Image, .. } => format!("v{index}[uint2({lane} & 1, {lane} / 2)]"),
            Home::Shared | Home::Resource { .. } => format!("v{index}[{lane}]"),
            _ => format!("v{index}"),
        }
    }

    fn address(self, index: usize, lane: &str) -> String {
        let Variable { ty, home, .. } = &self.program.variables[index];
        format!("{lane} * {}", layout::lay_out(ty, *home, self.program.packing).stride())
    }

    fn assign_variable(self, index: usize, lane: &str, value: &str) -> String {
        match self.program.variables[index] {
            Variable { home: Home::Resource { class: Class::Raw, .. }, ref ty, .. } => {
                format!("v{index}.Store<{}>({}, {value});", name(ty), self.address(index, lane))
            }
            _ => format!("{} = {value};", self.variable(index, lane)),
        }
    }

    /// What comes before the name of a member: an object for its base class, and often nothing for `this`.
    fn object(self, expr: &Expr) -> String {
        match expr.form {
            Form::Part(0) if expr.args[0].ty.is_derived() => self.object(&expr.args[0]),
            Form::Variable(index) if self.program.variables[index].home == Home::This && index % 3 > 0 => String::new(),
            Form::Variable(index) => self.variable(index, "lane") + ".",
            _ => self.expression(expr) + ".",
        }
    }

    fn expression(self, expr: &Expr) -> String {
        let arg = |at: usize| self.expression(&expr.args[at]);
        let args = || (0..expr.args.len()).map(arg).collect::<Vec<_>>();
        match expr.form {
            Form::Literal(ref scalars) => self.literal(&expr.ty, scalars),
            // To a template, a `ConstantBuffer<T>` is another type than `T`.
            Form::Variable(index) if self.program.variables[index].home == Home::ConstantBuffer => {
                format!("(({})v{index})", name(&expr.ty))
            }
            Form::Variable(index) => self.variable(index, "lane"),
            Form::Part(index) => match &expr.args[0].ty {
                Type::Struct(own) if index > 0 || own.origin != Origin::Derived => {
                    self.object(&expr.args[0]) + &field_name(own, index)
                }
                whole => part(&arg(0), whole, index),
            },
            Form::Index => format!("{}[{} % {}u]", arg(0), arg(1), expr.args[0].ty.part_count()),
            Form::Swizzle(ref scalars) => {
                let letters = |&at: &usize| match expr.args[0].ty {
                    Type::Matrix(_, _, columns) => format!("_m{}{}", at / columns, at % columns),
                    _ => "xyzw"[at..=at].into(),
                };
                format!("{}.{}", arg(0), join(scalars.iter().map(letters), ""))
            }
            Form::Word => word(expr.args[0].ty.kind(), &arg(0), &arg(1)),
            Form::Descriptor => {
                let Kind::Handle(class) = expr.ty.kind() else { unreachable!("a descriptor is a handle") };
                format!("the{class:?}More[NonUniformResourceIndex({} % 2)]", arg(0))
            }
            Form::Apply(op) => self.operation(op, expr.ty.kind(), &args()),
            Form::Step { is_up, is_prefix } => {
                let op = if is_up { "++" } else { "--" };
                if is_prefix { format!("({op}{})", arg(0)) } else { format!("({}{op})", arg(0)) }
            }
            Form::Cast => {
                let tame = match (expr.args[0].ty.kind(), expr.ty.kind()) {
                    (Kind::Float(_), Kind::Float(16)) => format!("min(abs({}), {})", arg(0), float_range(16)),
                    (Kind::Float(_), _) => format!("abs({})", arg(0)),
                    (_, Kind::Float(_)) => format!("({} & 255)", arg(0)),
                    _ => arg(0),
                };
                format!("(({}){tame})", self.name(&expr.ty))
            }
            Form::Implicit => arg(0),
            Form::Construct => self.construct(&expr.ty, args()),
            Form::Call(function) => self.call(&self.program.functions[function], &expr.args),
        }
    }

    fn operation(self, op: &str, kind: Kind, args: &[String]) -> String {
        let number = |value: i128| self.literal(&Type::Vector(kind, 1), &[value]);
        let text = match (op, args) {
            ("?:", [test, a, b]) => return format!("({test} ? {a} : {b})"),
            ("/" | "%", [a, b]) => format!("({a} {op} (({b} & {}) + {}))", number(15), number(1)),
            _ if op.starts_with(char::is_alphabetic) => format!("{op}({})", args.join(", ")),
            (_, [a]) => format!("({op}{a})"),
            (_, [a, b]) if let Some((_, fold)) = FOLDS.iter().find(|row| row.0 == op && self.program.is_modern) => {
                format!("{fold}({a}, {b})")
            }
            _ => format!("({})", args.join(&format!(" {op} "))),
        };
        match (kind, op) {
            (Kind::Float(width), "+" | "-" | "*" | "dot" | "mul") => {
                format!("clamp({text}, {}, {})", number(-float_range(width)), number(float_range(width)))
            }
            _ => text,
        }
    }

    fn call(self, function: &Function, args: &[Expr]) -> String {
        let (mut object, mut template, mut plain) = (String::new(), Vec::new(), Vec::new());
        for (param, arg) in function.params.iter().zip(args) {
            match param.mode {
                Mode::This => object = self.object(arg),
                Mode::Constant => template.push(self.expression(arg)),
                _ => plain.push(self.expression(arg)),
            }
        }
        // `T` is the type of the first parameter, so it can be deduced.
        if let Some(ty) = function.generic.as_ref().filter(|_| plain.len() != 1 || !template.is_empty()) {
            template.insert(0, self.name(ty));
        }
        let template = if template.is_empty() { String::new() } else { format!("<{}>", template.join(", ")) };
        let plain = join(plain.into_iter().chain(self.lane(function, "lane")), ", ");
        format!("{object}f{}{template}({plain})", function.name)
    }

    /// This parameter or argument, if the program hands the invocation's index from function to function.
    pub fn lane(self, function: &Function, text: &str) -> Option<String> {
        (self.program.entry.lane.is_none() && !function.is_constexpr).then(|| text.into())
    }
}

/// Where an invocation's word is in a resource of this kind.
fn position(kind: Kind, index: &str) -> String {
    match kind {
        Kind::Handle(Class::Raw) => format!("(lane * {WORDS} + {index} % {WORDS}) * 4"),
        Kind::Handle(Class::Image) => format!("uint2({index} % {WORDS}, lane)"),
        _ => format!("lane * {WORDS} + {index} % {WORDS}"),
    }
}

fn word(kind: Kind, handle: &str, index: &str) -> String {
    let position = position(kind, index);
    if kind == Kind::Handle(Class::Raw) {
        format!("{handle}.Load({position})")
    } else {
        format!("{handle}[{position}]")
    }
}

fn observe(ty: &Type, place: &str) -> String {
    match *ty {
        Type::Vector(kind @ Kind::Handle(_), _) => format!("see({});", word(kind, place, "0")),
        Type::Vector(Kind::Signed(64) | Kind::Unsigned(64), 1) => format!("see64(uint64_t({place}));"),
        Type::Vector(Kind::Signed(_) | Kind::Float(_), 1) => format!("see32(int({place}));"),
        Type::Vector(_, 1) => format!("see(uint({place}));"),
        _ => {
            let inner = |at: usize| if at == 0 && ty.is_derived() { place.into() } else { part(place, ty, at) };
            join(ty.parts().enumerate().map(|(at, own)| observe(&own, &inner(at))), " ")
        }
    }
}

/// Statements.
impl Printer<'_> {
    pub fn lines(self, statements: &[Statement], depth: usize) -> String {
        join(statements.iter().map(|one| format!("{}{}\n", "  ".repeat(depth), self.statement(one, depth))), "")
    }

    pub fn statement(self, Statement { action, exprs, blocks }: &Statement, depth: usize) -> String {
        let text = |at: usize| self.expression(&exprs[at]);
        let block = |at: usize| format!("{{\n{}{}}}", self.lines(&blocks[at], depth + 1), "  ".repeat(depth));
        match *action {
            Action::Declare(index) if exprs.is_empty() => self.declarator(index) + ";",
            Action::Declare(index) if self.is_auto(index, &exprs[0]) => format!("auto v{index} = {};", text(0)),
            Action::Declare(index) => format!("{} = {};", self.declarator(index), text(0)),
            Action::DeclareByList(index) => {
                let parts = match exprs[0].form {
                    Form::Literal(ref scalars) if scalars.len() > 1 => self.literal_parts(&exprs[0].ty, scalars),
                    Form::Construct => exprs[0].args.iter().map(|arg| self.expression(arg)).collect(),
                    _ => vec![text(0)],
                };
                format!("{} = {{ {} }};", self.declarator(index), parts.join(", "))
            }
            Action::Assign(op) => match (&exprs[0].form, self.raw_word(&exprs[0])) {
                (&Form::Variable(index), _) if op.is_empty() => self.assign_variable(index, "lane", &text(1)),
                (_, Some((buffer, address))) => format!("{buffer}.Store({address}, {});", text(1)),
                _ => format!("{} {op}= {};", text(0), text(1)),
            },
            Action::Atomic(op, original) => {
                let raw = self.raw_word(&exprs[0]).map(|(buffer, address)| (buffer + ".", address));
                let (object, place) = raw.unwrap_or_else(|| (String::new(), text(0)));
                let values = join((1..exprs.len()).map(text), ", ");
                format!("{}; {object}Interlocked{op}({place}, {values}, v{original});", self.declarator(original))
            }
            Action::Observe => self.observation(&exprs[0]),
            Action::Swap => format!("swap({}, {});", text(0), text(1)),
            Action::Rotate(index) => self.rotation(index),
            Action::If(attribute) if blocks[1].is_empty() => format!("{attribute}if ({}) {}", text(0), block(0)),
            Action::If(attribute) => format!("{attribute}if ({}) {} else {}", text(0), block(0), block(1)),
            Action::Loop(attribute, form, counter) => repetition(attribute, form, counter, &text(0), &block(0)),
            Action::Switch(ref labels) => {
                let label = |label: &Option<i128>| label.map_or("default".into(), |value| format!("case {value}"));
                let cases = labels.iter().enumerate().map(|(at, own)| format!("{}: {}", label(own), block(at)));
                format!("switch ({} & 7) {{ {} }}", text(0), join(cases, " "))
            }
            Action::Break => "break;".into(),
            Action::Continue => "continue;".into(),
            Action::Return if exprs.is_empty() => {
                format!("hashes[lane] = hash; InterlockedAdd(hashes[{LANES}], hash); return;")
            }
            // The result may be `auto`.
            Action::Return if self.program.is_modern => format!("return ({}){};", self.name(&exprs[0].ty), text(0)),
            Action::Return => format!("return {};", text(0)),
        }
    }

    fn is_auto(self, index: usize, value: &Expr) -> bool {
        let is_local = self.program.variables[index].home == Home::Local;
        self.program.is_modern && is_local && index.is_multiple_of(2) && !matches!(value.form, Form::Implicit)
    }

    fn declarator(self, index: usize) -> String {
        let Variable { ty, home, .. } = &self.program.variables[index];
        let storage = match home {
            Home::Static => "static ",
            Home::StaticConst => "static const ",
            Home::Constexpr => "constexpr ",
            _ => "",
        };
        format!("{storage}{} v{index}", self.name(ty))
    }

    /// The buffer and the address, if this is a word of a raw buffer.
    fn raw_word(self, place: &Expr) -> Option<(String, String)> {
        let raw = Kind::Handle(Class::Raw);
        let is_raw = matches!(place.form, Form::Word) && place.args[0].ty.kind() == raw;
        is_raw.then(|| (self.expression(&place.args[0]), position(raw, &self.expression(&place.args[1]))))
    }

    /// Only a plain variable is named again for each scalar, which keeps the text short.
    fn observation(self, expr: &Expr) -> String {
        let text = self.expression(expr);
        match expr.ty.size() == 1 || !text.contains('(') {
            true => observe(&expr.ty, &text),
            false => format!("{{ {} seen = {text}; {} }}", self.name(&expr.ty), observe(&expr.ty, "seen")),
        }
    }

    fn rotation(self, index: usize) -> String {
        let Variable { ty, home, .. } = &self.program.variables[index];
        let barrier =
            format!("{}MemoryBarrierWithGroupSync();", if *home == Home::Shared { "Group" } else { "Device" });
        let give = self.assign_variable(index, &format!("((lane + 1) % {LANES})"), "given");
        format!("{{ {} given = {}; {barrier} {give} {barrier} }}", name(ty), self.variable(index, "lane"))
    }
}

fn repetition(attribute: &str, form: LoopForm, counter: usize, limit: &str, body: &str) -> String {
    let (i, n) = (format!("v{counter}"), format!("n{counter}"));
    let rest = match form {
        LoopForm::For => format!("{attribute}for (uint {i} = 0; {i} < {n}; {i}++) {body}"),
        LoopForm::Down => format!("{attribute}for (uint {i} = {n}; {i}-- > 0;) {body}"),
        LoopForm::Halving => format!("{attribute}for (uint {i} = 4; {i} > {n}; {i} >>= 1) {body}"),
        LoopForm::While => format!("uint {i} = 0; {attribute}while (true) {{ if (++{i} > {n}) break; {body} }}"),
        LoopForm::DoWhile => format!("uint {i} = 0; {attribute}do {body} while (++{i} < {n} && lane < {LANES});"),
    };
    format!("uint {n} = {limit} & 3; {rest}")
}
