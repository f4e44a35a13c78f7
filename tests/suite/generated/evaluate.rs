//! Runs a generated program, with no code in common with the compiler.

use super::program::*;

/// What one invocation leaves behind.
pub struct Outcome {
    pub hash: i128,
    pub target: Vec<i128>,
    /// Its own words of each buffer.
    pub words: Vec<i128>,
}

/// The words of all buffers are kept as one more variable.
struct Machine<'a> {
    program: &'a Program,
    memory: Vec<Vec<i128>>,
    hash: i128,
}

/// A variable, and the positions of some of its scalars.
type Place = (usize, Vec<usize>);

enum Flow {
    Next,
    Break,
    Continue,
    Return(Vec<i128>),
}

pub fn run(program: &Program, lane: usize) -> Outcome {
    let mut memory: Vec<_> = program.variables.iter().map(|ty| vec![0; ty.scalars().len()]).collect();
    (memory[SOURCE], memory[LANE]) = (program.source.clone(), vec![lane as i128]);
    program.statics.iter().for_each(|(variable, value)| memory[*variable] = value.clone());
    memory.push(program.words.chunks(WORDS).skip(lane).step_by(LANES).flatten().copied().collect());
    let mut machine = Machine { program, memory, hash: 0 };
    machine.call(program.functions.len() - 1, &[]);
    Outcome { hash: machine.hash, target: machine.memory[TARGET].clone(), words: machine.memory.pop().unwrap() }
}

fn arithmetic(name: &str, kind: Kind, x: &[i128]) -> i128 {
    let width = if let Kind::Signed(width) | Kind::Unsigned(width) = kind { width.into() } else { 1 };
    match (name, x) {
        ("-", [a]) => -a,
        ("~", [a]) => !a,
        ("!", [a]) => 1 - a,
        ("abs", [a]) => a.abs(),
        ("countbits", [a]) => a.count_ones().into(),
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("*", [a, b]) => a.wrapping_mul(*b),
        ("/", [a, b]) => a / ((b & 15) + 1),
        ("%", [a, b]) => a % ((b & 15) + 1),
        ("&" | "&&" | "and", [a, b]) => a & b,
        ("|" | "||" | "or", [a, b]) => a | b,
        ("^", [a, b]) => a ^ b,
        ("<<", [a, b]) => a << (b & (width - 1)),
        (">>", [a, b]) => a >> (b & (width - 1)),
        ("min", [a, b]) => *a.min(b),
        ("max", [a, b]) => *a.max(b),
        ("<", [a, b]) => (a < b).into(),
        ("<=", [a, b]) => (a <= b).into(),
        (">", [a, b]) => (a > b).into(),
        (">=", [a, b]) => (a >= b).into(),
        ("==", [a, b]) => (a == b).into(),
        ("!=", [a, b]) => (a != b).into(),
        ("select", [c, a, b]) => *(if *c != 0 { a } else { b }),
        _ => panic!("no operation `{name}` of {} values", x.len()),
    }
}

fn componentwise(name: &str, ty: &Type, args: &[Vec<i128>]) -> Vec<i128> {
    let lane = |(at, kind): (usize, Kind)| {
        kind.wrap(arithmetic(name, kind, &args.iter().map(|arg| arg[at]).collect::<Vec<_>>()))
    };
    ty.scalars().into_iter().enumerate().map(lane).collect()
}

impl Machine<'_> {
    /// The positions among the scalars of its first argument that an expression picks.
    fn picks(&mut self, expr: &Expr) -> Vec<usize> {
        let parts = expr.args[0].ty.parts();
        let index = match expr.form {
            Form::Swizzle(ref components) => return components.clone(),
            Form::Part(index) => index,
            _ => self.value(&expr.args[1])[0] as usize % parts.len(),
        };
        let start: usize = parts[..index].iter().map(|part| part.scalars().len()).sum();
        (start..start + parts[index].scalars().len()).collect()
    }

    fn place(&mut self, expr: &Expr) -> Place {
        match expr.form {
            Form::Variable(variable) => (variable, (0..self.memory[variable].len()).collect()),
            Form::Word => {
                let [buffer, index] = [0, 1].map(|at| self.value(&expr.args[at])[0] as usize);
                (self.memory.len() - 1, vec![buffer * WORDS + index % WORDS])
            }
            _ => {
                let (variable, positions) = self.place(&expr.args[0]);
                (variable, self.picks(expr).into_iter().map(|at| positions[at]).collect())
            }
        }
    }

    fn read(&self, (variable, positions): &Place) -> Vec<i128> {
        positions.iter().map(|&at| self.memory[*variable][at]).collect()
    }

    fn write(&mut self, (variable, positions): &Place, value: &[i128]) {
        positions.iter().zip(value).for_each(|(&at, &scalar)| self.memory[*variable][at] = scalar);
    }

    fn value(&mut self, expr: &Expr) -> Vec<i128> {
        match expr.form {
            Form::Literal(ref scalars) => return scalars.clone(),
            Form::Call(function) => return self.call(function, &expr.args),
            Form::Variable(_) | Form::Word => {
                let place = self.place(expr);
                return self.read(&place);
            }
            Form::Part(_) | Form::Index | Form::Swizzle(_) => {
                let whole = self.value(&expr.args[0]);
                return self.picks(expr).into_iter().map(|at| whole[at]).collect();
            }
            _ => {}
        }
        let args: Vec<_> = expr.args.iter().map(|arg| self.value(arg)).collect();
        let kind = expr.ty.scalars()[0];
        let dot = |row: &[i128]| kind.wrap(row.iter().zip(&args[1]).map(|(x, y)| x * y).sum());
        match expr.form {
            Form::Cast => {
                // What goes from or to a float is first made small and positive.
                let is_float = |kind| matches!(kind, Kind::Float(_));
                let from = expr.args[0].ty.scalars()[0];
                let tame = |x: i128| {
                    if is_float(from) {
                        x.abs()
                    } else if is_float(kind) {
                        x & 255
                    } else {
                        x
                    }
                };
                args[0].iter().map(|&x| kind.wrap(tame(x))).collect()
            }
            Form::Apply("?:" | "pick") => args[if args[0][0] != 0 { 1 } else { 2 }].clone(),
            Form::Apply("any") => vec![args[0].contains(&1).into()],
            Form::Apply("all") => vec![(!args[0].contains(&0)).into()],
            Form::Apply("dot" | "mul") => args[0].chunks(args[1].len()).map(dot).collect(),
            Form::Apply("transpose") => {
                let (rows, all) = (expr.args[0].ty.parts().len(), args[0].len());
                (0..all).map(|at| args[0][at % rows * (all / rows) + at / rows]).collect()
            }
            Form::Apply(name) => componentwise(name, &expr.ty, &args),
            _ => args.concat(),
        }
    }

    fn call(&mut self, function: usize, args: &[Expr]) -> Vec<i128> {
        let function = &self.program.functions[function];
        let (mut values, mut copies) = (Vec::new(), Vec::new());
        for (&(variable, is_inout), arg) in function.params.iter().zip(args) {
            values.push(self.value(arg));
            copies.extend(is_inout.then(|| (variable, self.place(arg))));
        }
        function.params.iter().zip(values).for_each(|(&(variable, _), value)| self.memory[variable] = value);
        let Flow::Return(result) = self.block(&function.body) else { panic!("every function ends by returning") };
        for (variable, place) in copies {
            self.write(&place, &self.memory[variable].clone());
        }
        result
    }

    fn block(&mut self, statements: &[Statement]) -> Flow {
        statements
            .iter()
            .map(|statement| self.statement(statement))
            .find(|flow| !matches!(flow, Flow::Next))
            .unwrap_or(Flow::Next)
    }

    fn statement(&mut self, Statement { action, exprs, blocks }: &Statement) -> Flow {
        let values: Vec<_> = exprs.iter().map(|expr| self.value(expr)).collect();
        match *action {
            Action::Declare(variable) => self.memory[variable] = values[0].clone(),
            Action::Assign(name) => {
                let new = if name.is_empty() { values[1].clone() } else { componentwise(name, &exprs[0].ty, &values) };
                let place = self.place(&exprs[0]);
                self.write(&place, &new);
            }
            Action::Observe => {
                for (kind, &scalar) in exprs[0].ty.scalars().into_iter().zip(&values[0]) {
                    let words = self.memory.last().unwrap();
                    let number = if kind == Kind::Buffer { words[scalar as usize * WORDS] } else { scalar };
                    self.hash = UINT.wrap(self.hash * 31 + number + (number >> 32));
                }
            }
            Action::Swap => {
                let places = [0, 1].map(|at| self.place(&exprs[at]));
                self.write(&places[0], &values[1]);
                self.write(&places[1], &values[0]);
            }
            Action::If(_) => return self.block(&blocks[usize::from(values[0][0] == 0)]),
            Action::Loop(_, form, counter) => {
                let limit = values[0][0] & 3;
                let counts: Vec<_> = match form {
                    LoopForm::For => (0..limit).collect(),
                    LoopForm::Halving => [4, 2, 1].into_iter().filter(|&count| count > limit).collect(),
                    LoopForm::While => (1..=limit).collect(),
                    LoopForm::DoWhile => (0..limit.max(1)).collect(),
                };
                for count in counts {
                    self.memory[counter] = vec![count];
                    match self.block(&blocks[0]) {
                        Flow::Break => break,
                        Flow::Next | Flow::Continue => {}
                        returned => return returned,
                    }
                }
            }
            Action::Switch(ref labels) => {
                let find = |label| labels.iter().position(|&own| own == label);
                let first = find(Some(values[0][0] & 7)).or(find(None)).unwrap_or(blocks.len());
                return match self.block(&blocks[first..].concat()) {
                    Flow::Break => Flow::Next,
                    other => other,
                };
            }
            Action::Break => return Flow::Break,
            Action::Continue => return Flow::Continue,
            Action::Return => return Flow::Return(values[0].clone()),
        }
        Flow::Next
    }
}
