//! Refuses an address that steps from record to record by `sizeof`, where the layout makes a record longer than that.
//!
//! `sizeof` counts as Direct3D packs, but raw buffers and device addresses follow the layout of storage buffers. Hosts
//! depend on both, so neither can give way. The address is followed back through whatever is assigned in reached code
//! to the variables, members and results in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::emitter::Emitter;
use super::reach::Reach;
use crate::diagnostic::{Code, Diagnostic};
use crate::interface::{self, Layout, Rule};
use crate::sema::builtins::{Math, Operation};
use crate::sema::{BinaryOp, ExprId, ExprKind, FunctionId, Program, StmtId, StmtKind, TypeId, VariableId};
use crate::source::Interner;

pub(super) struct RecordSteps<'a> {
    program: &'a Program,
    interner: &'a Interner,
    /// Made when a record is first found to be longer than its `sizeof`.
    addresses: Option<Addresses>,
}

impl<'a> RecordSteps<'a> {
    pub fn new(b: &Emitter<'a>) -> Self {
        Self { program: b.program, interner: b.interner, addresses: None }
    }

    /// Whether it has asked which types `sizeof` is taken of, which code that is not reached has a say in.
    pub fn has_checked(&self) -> bool {
        self.addresses.is_some()
    }

    /// Checks an access to a `ty` through a device address.
    pub fn check_step_at_address(&mut self, b: &mut Emitter, address: ExprId, ty: TypeId, layout: Layout) {
        let end = b.layouts.data_end(ty, layout);
        self.check_step(b, address, ty, end);
    }

    /// Checks an access to a `ty` whose last scalar ends `end` bytes after the address.
    pub fn check_step(&mut self, b: &mut Emitter, address: ExprId, ty: TypeId, end: u32) {
        let (program, size) = (self.program, b.layouts.extent(ty, Layout::new(Rule::Scalar)).size);
        if end <= size || size == 0 {
            return;
        }
        let stride = b.layouts.stride(ty, Layout::new(b.rules.storage)).into();
        let record = Record { ty, size: size.into(), is_measured: program.measured.contains(&ty), stride };
        let addresses = self.addresses.get_or_insert_with(|| Addresses::new(program, &b.usage.reach));
        let Some(step) = addresses.find_step(program, address, record) else { return };
        let name = interface::type_name(program, self.interner, ty);
        let message = format!(
            "a `{name}` takes {end} bytes here, but the address steps by its `sizeof`, {size}; pass \
             `-fvk-use-dx-layout` or `-fvk-use-scalar-layout` to pack it as `sizeof` counts"
        );
        let error = Diagnostic::error(Code::InvalidLayout, b.span, message);
        let error = error.label(program[step].span, format!("this is where the step of {size} comes from"));
        b.diagnostics.push(error.help("or pad the type until both agree"));
    }
}

/// Something that is given values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(VariableId),
    /// This member of every struct of the type.
    Field(TypeId, u32),
    Result(FunctionId),
}

/// An expression that is added to an address, after it is multiplied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    expr: ExprId,
    factor: u64,
    /// Whether something that is not constant multiplies it too.
    is_counted: bool,
}

#[derive(Clone, Copy)]
struct Record {
    ty: TypeId,
    /// What `sizeof` says.
    size: u64,
    /// Whether the program asks for that.
    is_measured: bool,
    /// The distance between the elements of an array of them.
    stride: u64,
}

/// What goes into the addresses of a program.
struct Addresses {
    sources: FxHashMap<Holder, Vec<ExprId>>,
    /// The terms that were followed for each type of record, so that none is followed twice.
    seen: FxHashSet<(TypeId, Term)>,
}

impl Addresses {
    fn new(program: &Program, reach: &Reach) -> Self {
        let mut sources: FxHashMap<Holder, Vec<ExprId>> = FxHashMap::default();
        let mut give = |holder, value| sources.entry(holder).or_default().push(value);
        for &id in &reach.variables {
            program[id].initializer.into_iter().for_each(|value| give(Holder::Variable(id), value));
        }
        for &id in &reach.functions {
            returned(program, program[id].body).into_iter().for_each(|value| give(Holder::Result(id), value));
        }
        for &id in &reach.actions {
            match program[id].kind {
                ExprKind::Assign { target, value }
                | ExprKind::Update { op: BinaryOp::Add | BinaryOp::Subtract, target, value } => {
                    holder_of(program, target).into_iter().for_each(|holder| give(holder, value));
                }
                ExprKind::Update { op: BinaryOp::Multiply, target, .. } => {
                    holder_of(program, target).into_iter().for_each(|holder| give(holder, id));
                }
                ExprKind::Call { function, arguments } => {
                    let parameters = program[program[function].parameters].iter().rev();
                    for (&parameter, &argument) in parameters.zip(program[arguments].iter().rev()) {
                        give(Holder::Variable(parameter), argument);
                    }
                }
                _ => {}
            }
        }
        Self { sources, seen: FxHashSet::default() }
    }

    /// The part of an address that moves it by the record's `sizeof`.
    fn find_step(&mut self, program: &Program, address: ExprId, record: Record) -> Option<ExprId> {
        let mut waiting = vec![Term { expr: address, factor: 1, is_counted: false }];
        while let Some(term) = waiting.pop() {
            if !self.seen.insert((record.ty, term)) {
                continue;
            }
            let part = |expr| Term { expr, ..term };
            match program[term.expr].kind {
                ExprKind::Literal(value) if record.is_step(value.wrapping_mul(term.factor), term.is_counted) => {
                    return Some(term.expr);
                }
                _ if let Some((operands, addend)) = product(program, term.expr) => {
                    let (constant, others) = factors(program, operands);
                    let (factor, is_counted) =
                        (constant.saturating_mul(term.factor), term.is_counted || others.len() > 1);
                    if factor == record.size {
                        return Some(term.expr);
                    }
                    // Only a factor that divides the size can still add up to it.
                    if record.size.is_multiple_of(factor) {
                        waiting.extend(others.into_iter().map(|expr| Term { expr, factor, is_counted }));
                    }
                    waiting.extend(addend.map(part));
                }
                ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right)
                | ExprKind::Conditional { then: left, otherwise: right, .. }
                | ExprKind::Select { then: left, otherwise: right, .. } => waiting.extend([left, right].map(part)),
                ExprKind::Convert(inner) | ExprKind::Comma(_, inner) | ExprKind::Swizzle { base: inner, .. } => {
                    waiting.push(part(inner))
                }
                ExprKind::Construct(parts) => waiting.extend(program[parts].iter().copied().map(part)),
                _ => {
                    let sources = holder_of(program, term.expr).and_then(|holder| self.sources.get(&holder));
                    waiting.extend(sources.into_iter().flatten().copied().map(part));
                }
            }
        }
        None
    }
}

impl Record {
    /// A constant that is only added could be the size of anything, unless the program asks for the record's.
    fn is_step(self, bytes: u64, is_counted: bool) -> bool {
        if is_counted {
            bytes == self.size
        } else {
            self.is_measured && bytes.is_multiple_of(self.size) && !bytes.is_multiple_of(self.stride)
        }
    }
}

/// The two operands that an expression multiplies, and what it then adds.
fn product(program: &Program, expr: ExprId) -> Option<([ExprId; 2], Option<ExprId>)> {
    match program[expr].kind {
        ExprKind::Binary(BinaryOp::Multiply, left, right)
        | ExprKind::Update { op: BinaryOp::Multiply, target: left, value: right } => Some(([left, right], None)),
        ExprKind::Builtin { builtin, arguments } if builtin.operation == Operation::Math(Math::Mad) => {
            let &[left, right, addend] = &program[arguments] else { return None };
            Some(([left, right], Some(addend)))
        }
        _ => None,
    }
}

/// The product of the constants in a product, and its other factors.
fn factors(program: &Program, operands: [ExprId; 2]) -> (u64, Vec<ExprId>) {
    let (mut waiting, mut constant, mut others) = (operands.to_vec(), 1u64, Vec::new());
    while let Some(expr) = waiting.pop() {
        match program[expr].kind {
            ExprKind::Literal(value) => constant = constant.saturating_mul(value),
            ExprKind::Convert(inner) => waiting.push(inner),
            ExprKind::Binary(BinaryOp::ShiftLeft, shifted, count)
                if let Some(count @ 0..32) = program.literal(count) =>
            {
                constant = constant.saturating_mul(1 << count);
                waiting.push(shifted);
            }
            ExprKind::Binary(BinaryOp::Multiply, left, right) => waiting.extend([left, right]),
            _ => others.push(expr),
        }
    }
    (constant, others)
}

fn holder_of(program: &Program, mut expr: ExprId) -> Option<Holder> {
    loop {
        expr = match program[expr].kind {
            ExprKind::Variable(id) => return Some(Holder::Variable(id)),
            ExprKind::Field { base, index } => return Some(Holder::Field(program[base].ty, index)),
            ExprKind::Call { function, .. } => return Some(Holder::Result(function)),
            ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => base,
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => target,
            _ => return None,
        };
    }
}

/// What the `return` statements in a body give.
fn returned(program: &Program, body: Option<StmtId>) -> Vec<ExprId> {
    let (mut waiting, mut values) = (Vec::from_iter(body), Vec::new());
    while let Some(statement) = waiting.pop() {
        match program[statement].kind {
            StmtKind::Return(value) => values.extend(value),
            StmtKind::Block(statements) => waiting.extend(&program[statements]),
            StmtKind::If { condition, then, otherwise, .. } => {
                waiting.extend(program.live_arms(condition, then, otherwise).rev())
            }
            StmtKind::Loop { body, .. } => waiting.push(body),
            StmtKind::Switch { cases, .. } => {
                waiting.extend(program[cases].iter().flat_map(|case| &program[case.body]))
            }
            _ => {}
        }
    }
    values
}
