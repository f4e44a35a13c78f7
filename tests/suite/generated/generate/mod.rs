//! Makes a well-defined program from a seed.

mod idioms;

use super::layout::{self, Rules};
use super::program::*;

const NUMBERS: [Kind; 12] = [
    UINT,
    UINT,
    UINT,
    Kind::Signed(32),
    Kind::Signed(32),
    Kind::Float(32),
    Kind::Float(32),
    Kind::Float(64),
    Kind::Signed(16),
    Kind::Unsigned(16),
    Kind::Signed(64),
    Kind::Unsigned(64),
];

const LAYOUTS: [(Rules, &str); 4] = [
    (Rules::Relaxed, ""),
    (Rules::Strict, "-fvk-use-gl-layout"),
    (Rules::Scalar, "-fvk-use-scalar-layout"),
    (Rules::DirectX, "-fvk-use-dx-layout"),
];

const BOOL: Type = Type::Vector(Kind::Bool, 1);
const WORD: Type = Type::Vector(UINT, 1);

struct Generator {
    state: u64,
    program: Program,
    /// The types that variables have. They are few, so that values often fit each other.
    palette: Vec<Type>,
    /// The variables in scope, and whether each may be assigned.
    scope: Vec<(usize, bool)>,
    is_pure: bool,
    result: Type,
    calls_left: usize,
}

/// What a jump from a statement can leave.
#[derive(Clone, Copy)]
struct Context {
    depth: usize,
    in_loop: bool,
    can_break: bool,
}

fn node(ty: &Type, form: Form, args: Vec<Expr>) -> Expr {
    Expr { ty: ty.clone(), form, args }
}

fn root(place: &Expr) -> usize {
    if let Form::Variable(variable) = place.form { variable } else { root(&place.args[0]) }
}

fn simple(action: Action, exprs: Vec<Expr>) -> Statement {
    Statement { action, exprs, blocks: Vec::new() }
}

pub fn program(seed: u64) -> Program {
    let program = program_in(LAYOUTS[seed as usize % LAYOUTS.len()], seed);
    let straddles = |ty| layout::straddles(ty, &mut layout::lay_out(ty, Rules::Relaxed, false).offsets.into_iter());
    let is_refused = program.layout == Rules::Relaxed && program.variables[..=TARGET].iter().any(straddles);
    if is_refused { program_in(LAYOUTS[1], seed) } else { program }
}

fn program_in((layout, layout_flag): (Rules, &str), seed: u64) -> Program {
    let target = ["vulkan1.0", "vulkan1.1", "vulkan1.3"][seed as usize % 3];
    let debug = if seed.is_multiple_of(11) { "-fspv-debug=vulkan-with-source" } else { "" };
    let flags = format!("-T cs_6_2 -enable-16bit-types -no-warnings -fspv-target-env={target} {layout_flag} {debug}");
    let (structs, variables, statics, functions, source, words) = Default::default();
    let program = Program { flags, layout, structs, variables, statics, functions, source, words };
    let (palette, scope) = (vec![WORD, BOOL], Vec::new());
    let mut generator = Generator { state: seed, program, palette, scope, is_pure: false, result: WORD, calls_left: 0 };
    generator.globals();
    let count = 1 + generator.below(4);
    (0..=count).for_each(|index| generator.function(index == count));
    generator.program
}

/// Chance, types and declarations.
impl Generator {
    /// SplitMix64.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ z >> 31
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.bits() % bound as u64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn scalars(&mut self, ty: &Type) -> Vec<i128> {
        let same = self.one_in(3).then(|| self.pick(&[0, 1, 1, -1, 2]));
        let scalar = |kind: Kind| match (kind, self.below(4)) {
            _ if let Some(number) = same => kind.wrap(number),
            (Kind::Bool, _) => self.below(2) as i128,
            (Kind::Float(_), _) | (_, 1..) => kind.wrap(self.below(12) as i128 - 3),
            _ => kind.wrap(self.bits().into()),
        };
        ty.scalars().into_iter().map(scalar).collect()
    }

    fn any_type(&mut self) -> Type {
        self.pick(&self.palette.clone())
    }

    fn new_struct(&mut self, fields: Vec<Type>) -> Type {
        self.program.structs.push(Type::Struct(self.program.structs.len(), fields));
        self.program.structs.last().unwrap().clone()
    }

    fn new_variable(&mut self, ty: Type, is_mutable: bool) -> usize {
        self.program.variables.push(ty);
        self.scope.push((self.program.variables.len() - 1, is_mutable));
        self.program.variables.len() - 1
    }

    fn globals(&mut self) {
        for _ in 0..3 {
            let (kind, count) = (self.pick(&NUMBERS), 2 + self.below(3));
            self.palette.extend([Type::Vector(kind, 1), Type::Vector(kind, count)]);
        }
        let (kind, rows, columns) =
            (self.pick(&[Kind::Float(32), Kind::Float(32), UINT]), 2 + self.below(3), 2 + self.below(3));
        let extras = [Type::Matrix(kind, rows, columns), Type::Vector(Kind::Buffer, 1), Type::Vector(Kind::Bool, 2)];
        let extras: Vec<_> = extras.into_iter().filter(|_| self.one_in(2)).collect();
        self.palette.extend(extras);
        for _ in 0..4 {
            let parts: Vec<_> =
                (0..2 + self.below(3)).map(|_| self.any_type()).filter(|ty| ty.scalars().len() <= 12).collect();
            let aggregate = match parts.first() {
                Some(element) if self.one_in(2) => Type::Array(Box::new(element.clone()), 2 + self.below(3)),
                Some(_) => self.new_struct(parts),
                None => WORD,
            };
            self.palette.push(aggregate);
        }
        for is_mutable in [false, true] {
            let fields = (0..4).map(|_| self.any_type()).filter(|ty| !ty.scalars().contains(&Kind::Buffer));
            let fields = fields.chain([WORD]).collect();
            let record = self.new_struct(fields);
            self.new_variable(record, is_mutable);
        }
        self.new_variable(WORD, false);
        self.program.source = self.scalars(&self.program.variables[SOURCE].clone());
        self.program.words = (0..HANDLES * LANES * WORDS).map(|_| self.below(50) as i128).collect();
        for _ in 0..self.below(4) {
            let ty = self.any_type();
            let value = self.scalars(&ty);
            let variable = self.new_variable(ty, true);
            self.program.statics.push((variable, value));
        }
    }

    fn function(&mut self, is_last: bool) {
        let globals = self.scope.clone();
        (self.is_pure, self.result, self.calls_left) = (!is_last && self.one_in(2), self.any_type(), 2);
        if self.is_pure {
            self.scope.iter_mut().for_each(|(_, is_mutable)| *is_mutable = false);
        }
        let mut params = Vec::new();
        for _ in 0..if is_last { 0 } else { self.below(4) } {
            let ty = self.any_type();
            params.push((self.new_variable(ty, true), !self.is_pure && self.one_in(2)));
        }
        let mut body: Vec<_> = (0..2).map(|_| self.declaration()).collect();
        let context = Context { depth: 0, in_loop: false, can_break: false };
        body.extend((0..if is_last { 7 } else { 3 }).map(|_| self.statement(context)));
        for (variable, _) in self.scope.clone().into_iter().filter(|&(variable, _)| is_last && variable > LANE) {
            body.push(simple(Action::Observe, vec![self.variable(variable)]));
        }
        body.extend((0..if is_last { 8 } else { 0 }).map(|_| simple(Action::Observe, vec![self.idiom()])));
        let result = self.result.clone();
        body.push(simple(Action::Return, vec![self.expression(&result, 2)]));
        let noinline = self.one_in(8);
        self.program.functions.push(Function { params, result, is_pure: self.is_pure, noinline, body });
        self.scope = globals;
    }
}

/// Statements.
impl Generator {
    fn declaration(&mut self) -> Statement {
        let ty = self.any_type();
        let value = self.expression(&ty, 2);
        simple(Action::Declare(self.new_variable(ty, true)), vec![value])
    }

    fn block(&mut self, context: Context, least: usize) -> Vec<Statement> {
        let (outer, context) = (self.scope.len(), Context { depth: context.depth + 1, ..context });
        let mut statements: Vec<_> = (0..least + self.below(3)).map(|_| self.statement(context)).collect();
        match self.below(12) {
            0 => statements.push(simple(Action::Return, vec![self.expression(&self.result.clone(), 1)])),
            1 | 2 if context.can_break => statements.push(simple(Action::Break, Vec::new())),
            3 | 4 if context.in_loop => statements.push(simple(Action::Continue, Vec::new())),
            _ => {}
        }
        self.scope.truncate(outer);
        statements
    }

    fn statement(&mut self, context: Context) -> Statement {
        loop {
            let attempt = match self.below(if context.depth < 3 { 16 } else { 10 }) {
                0 => Some(self.declaration()),
                1..=5 => self.assignment(),
                6 if !self.is_pure => self.place(None, false, 1).map(|place| simple(Action::Observe, vec![place])),
                7 => self
                    .place(None, true, 1)
                    .and_then(|first| Some(simple(Action::Swap, vec![self.place(Some(&first.ty), true, 1)?, first]))),
                8 | 9 => self
                    .call(None, !self.is_pure, 1)
                    .map(|call| simple(Action::Declare(self.new_variable(call.ty.clone(), true)), vec![call])),
                10..=12 => {
                    let (action, exprs) =
                        (Action::If(self.pick(&["", "", "[branch] ", "[flatten] "])), vec![self.expression(&BOOL, 2)]);
                    let otherwise = if self.one_in(2) { self.block(context, 0) } else { Vec::new() };
                    Some(Statement { action, exprs, blocks: vec![self.block(context, 0), otherwise] })
                }
                13 | 14 => Some(self.repetition(context)),
                15 => Some(self.switch(context)),
                _ => None,
            };
            if let Some(statement) = attempt {
                return statement;
            }
        }
    }

    fn assignment(&mut self) -> Option<Statement> {
        let place = if !self.is_pure && self.one_in(8) { self.word(1) } else { self.place(None, true, 1)? };
        let op = match place.ty {
            Type::Vector(Kind::Signed(_) | Kind::Unsigned(_), _) => self.pick(&["", "", "+", "-", "*", "^", "|"]),
            _ => "",
        };
        let value = self.expression(&place.ty, 2);
        Some(simple(Action::Assign(op), vec![place, value]))
    }

    fn repetition(&mut self, context: Context) -> Statement {
        let limit = match self.one_in(2) {
            true => node(&WORD, Form::Literal(vec![self.pick(&[0, 1, 2, 2, 3, 3])]), Vec::new()),
            false => self.expression(&WORD, 1),
        };
        let form = self.pick(&[LoopForm::For, LoopForm::For, LoopForm::Halving, LoopForm::While, LoopForm::DoWhile]);
        let action = Action::Loop(self.pick(&["", "[unroll] ", "[loop] "]), form, self.new_variable(WORD, false));
        let body = self.block(Context { in_loop: true, can_break: true, ..context }, 1);
        self.scope.pop();
        Statement { action, exprs: vec![limit], blocks: vec![body] }
    }

    fn switch(&mut self, context: Context) -> Statement {
        let mut labels: Vec<_> = (0..6).filter(|_| self.one_in(3)).map(Some).collect();
        if labels.is_empty() || self.one_in(2) {
            labels.insert(self.below(labels.len() + 1), None);
        }
        let (exprs, mut blocks) = (vec![self.expression(&WORD, 1)], Vec::new());
        for _ in &labels {
            let mut case = self.block(Context { can_break: true, ..context }, 0);
            case.extend(self.one_in(2).then(|| simple(Action::Break, Vec::new())));
            blocks.push(case);
        }
        Statement { action: Action::Switch(labels), exprs, blocks }
    }
}

/// Expressions. None has an effect.
impl Generator {
    fn variable(&self, variable: usize) -> Expr {
        node(&self.program.variables[variable], Form::Variable(variable), Vec::new())
    }

    /// A variable or a part of one, of the wanted type if that is given.
    fn place(&mut self, wanted: Option<&Type>, is_written: bool, depth: usize) -> Option<Expr> {
        (0..12).find_map(|_| {
            let at = self.below(self.scope.len());
            let (variable, _) = Some(self.scope[at]).filter(|&(_, is_mutable)| is_mutable || !is_written)?;
            let mut place = self.variable(variable);
            while wanted
                .map_or_else(|| variable <= TARGET && place.args.is_empty() || self.one_in(2), |ty| place.ty != *ty)
            {
                place = self.part_of(place, depth)?;
            }
            Some(place)
        })
    }

    fn part_of(&mut self, whole: Expr, depth: usize) -> Option<Expr> {
        let parts = Some(whole.ty.parts()).filter(|parts| !parts.is_empty())?;
        let index = self.below(parts.len());
        let is_swizzled = matches!(whole.form, Form::Swizzle(_));
        Some(match whole.ty {
            Type::Vector(kind, count) if is_swizzled || self.one_in(2) => {
                let stride = if count == 4 { self.pick(&[1, 3]) } else { 1 };
                let components: Vec<_> = (0..=self.below(count)).map(|at| (index + at * stride) % count).collect();
                node(&Type::Vector(kind, components.len()), Form::Swizzle(components), vec![whole])
            }
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) if depth > 0 && self.one_in(2) => {
                node(&parts[0], Form::Index, vec![whole, self.expression(&WORD, depth - 1)])
            }
            _ => node(&parts[index], Form::Part(index), vec![whole]),
        })
    }

    fn word(&mut self, depth: usize) -> Expr {
        let buffer = Type::Vector(Kind::Buffer, 1);
        let depth = if self.palette.contains(&buffer) { depth } else { 0 };
        node(&WORD, Form::Word, vec![self.expression(&buffer, depth), self.expression(&WORD, 0)])
    }

    fn call(&mut self, wanted: Option<&Type>, may_write: bool, depth: usize) -> Option<Expr> {
        let fits =
            |function: &Function| (may_write || function.is_pure) && wanted.is_none_or(|ty| function.result == *ty);
        let callable: Vec<_> =
            (0..self.program.functions.len()).filter(|&at| fits(&self.program.functions[at])).collect();
        self.calls_left = self.calls_left.checked_sub(1).filter(|_| !callable.is_empty())?;
        let index = self.pick(&callable);
        let (params, result) =
            (self.program.functions[index].params.clone(), self.program.functions[index].result.clone());
        let arg = |(variable, is_inout): (usize, bool)| {
            let ty = self.program.variables[variable].clone();
            if !is_inout {
                return Some(self.expression(&ty, depth));
            }
            // Buffers and static arrays are passed by reference, so a callee that names one too would see no copy.
            let place = self.place(Some(&ty), true, depth)?;
            let is_static = self.program.statics.iter().any(|&(variable, _)| variable == root(&place));
            (root(&place) != TARGET && (!is_static || matches!(ty, Type::Vector(..) | Type::Matrix(..))))
                .then_some(place)
        };
        Some(node(&result, Form::Call(index), params.into_iter().map(arg).collect::<Option<_>>()?))
    }

    fn expression(&mut self, ty: &Type, depth: usize) -> Expr {
        let made = match self.below(if depth == 0 { 4 } else { 16 }) {
            0 => None,
            1..=3 => self.place(Some(ty), false, depth),
            4 if !ty.parts().is_empty() => Some(node(
                ty,
                Form::Construct,
                ty.parts().iter().map(|part| self.expression(part, depth - 1)).collect(),
            )),
            4 | 5 if *ty == WORD => Some(self.word(depth - 1)),
            5 => self.call(Some(ty), false, depth - 1),
            6 => {
                let op =
                    if matches!(ty, Type::Vector(..) | Type::Matrix(..)) { self.pick(&["?:", "pick"]) } else { "pick" };
                Some(self.apply(op, ty, &[BOOL, ty.clone(), ty.clone()], depth))
            }
            _ => self.arithmetic(ty, depth).or_else(|| self.place(Some(ty), false, depth)),
        };
        made.unwrap_or_else(|| node(ty, Form::Literal(self.scalars(ty)), Vec::new()))
    }

    fn apply(&mut self, op: &'static str, ty: &Type, inputs: &[Type], depth: usize) -> Expr {
        node(ty, Form::Apply(op), inputs.iter().map(|input| self.expression(input, depth - 1)).collect())
    }

    fn arithmetic(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        let both = [ty.clone(), ty.clone()];
        let (kind, count) = match *ty {
            Type::Matrix(kind, rows, columns) if self.one_in(3) => {
                return Some(self.apply("transpose", ty, &[Type::Matrix(kind, columns, rows)], depth));
            }
            Type::Matrix(..) => (ty.scalars()[0], 0),
            Type::Vector(kind, count) if kind != Kind::Buffer => (kind, count),
            _ => return None,
        };
        let other = self.any_type().scalars()[0];
        let other = Type::Vector(if matches!(other, Kind::Bool | Kind::Buffer) { UINT } else { other }, count);
        let size = 2 + self.below(3);
        let (ops, inputs): (&[_], Vec<Type>) = match (kind, count, self.below(10)) {
            (_, 0, _) => (&["+", "-", "*"], both.into()),
            (_, _, 0) => return Some(node(ty, Form::Cast, vec![self.expression(&other, depth - 1)])),
            (Kind::Bool, 1, 1) => (&["any", "all"], vec![Type::Vector(kind, size)]),
            (Kind::Bool, _, 2) => (&["!"], vec![ty.clone()]),
            (Kind::Bool, 1, 3 | 4) => (&["&&", "||", "==", "!="], both.into()),
            (Kind::Bool, _, 3 | 4) => (&["and", "or"], both.into()),
            (Kind::Bool, ..) => (&["<", "<=", ">", ">=", "==", "!="], vec![other.clone(), other]),
            (_, _, 1) => (&["select"], vec![Type::Vector(Kind::Bool, count), ty.clone(), ty.clone()]),
            (Kind::Float(32) | UINT, 1, 2) => (&["dot"], vec![Type::Vector(kind, size); 2]),
            (Kind::Float(32) | UINT, _, 2) => {
                (&["mul"], vec![Type::Matrix(kind, count, size), Type::Vector(kind, size)])
            }
            (Kind::Float(_), _, 3) => (&["-", "abs"], vec![ty.clone()]),
            (Kind::Float(_), ..) => (&["+", "-", "*", "min", "max"], both.into()),
            (UINT, _, 3) => (&["~", "-", "countbits"], vec![ty.clone()]),
            (_, _, 3) => (&["~", "-"], vec![ty.clone()]),
            (Kind::Unsigned(_), _, 4) => (&["%"], both.into()),
            _ => (&["+", "+", "-", "*", "/", "&", "|", "^", "<<", ">>", "min", "max"], both.into()),
        };
        let op = self.pick(ops);
        Some(self.apply(op, ty, &inputs, depth))
    }
}
