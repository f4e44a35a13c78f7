//! Operations that need all invocations to agree, in places where they may not.
//!
//! Each function is summarized once, in terms of its parameters. A value varies only if it is computed from one that
//! does; what varies merely by being assigned under a branch is not followed, nor are globals.

use smallvec::SmallVec;

use super::{DEEPEST, for_each_operand, object_kind};
use crate::arena;
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::sema::builtins::{Barrier, Builtin, Image, Operation, Pipeline, Role, Wave};
use crate::sema::{
    Annotation, AttributeKind, Declared, ExprId, ExprKind, FunctionId, List, ObjectKind, Program, StmtId, StmtKind,
    Storage, Type, VariableId,
};
use crate::source::{Interner, Span};
use crate::syntax::ast::Modifiers;

/// What a value or the path to a statement depends on: a bit for each parameter, and these two.
type Sources = u64;
const INVOCATION: Sources = 1 << 63;
/// Whatever decides that the function is called.
const CALLER: Sources = 1 << 62;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hazard {
    Barrier,
    Derivative,
    ResourceIndex,
}

/// An operation that is wrong if any of its sources varies.
#[derive(Clone, Copy)]
struct Risk {
    hazard: Hazard,
    sources: Sources,
    span: Span,
    /// The condition, or the argument, that brings in the sources.
    cause: Span,
}

#[derive(Clone, Copy, Default)]
struct Summary {
    result: Sources,
    risks: arena::List<Risk>,
}

/// A summary keeps no more risks than this, which keeps the analysis linear.
const KEPT_RISKS: usize = 16;

/// Returns the functions that were reached.
pub(super) fn check(
    program: &Program,
    roots: &[FunctionId],
    interner: &Interner,
    diagnostics: &mut Diagnostics,
) -> Vec<FunctionId> {
    let mut analysis = Analysis {
        program,
        summaries: vec![None; program.functions.len()],
        risks: Vec::new(),
        reached: Vec::new(),
        values: vec![0; program.variables.len()],
        depth: 0,
    };
    for &root in roots {
        let inputs = program[program[root].parameters].iter().enumerate();
        let varying = inputs.filter(|&(_, &input)| varies(program, root, input, interner));
        let varying = varying.fold(INVOCATION, |sources, (index, _)| sources | parameter_bit(index));
        let risks = analysis.summary(root).risks;
        for risk in analysis.risks[risks].iter().filter(|risk| risk.sources & varying != 0) {
            diagnostics.push(warning(risk));
        }
    }
    analysis.reached
}

fn parameter_bit(index: usize) -> Sources {
    if index < 62 { 1 << index } else { 0 }
}

/// Whether a parameter of an entry point differs between neighbouring invocations.
fn varies(program: &Program, root: FunctionId, input: VariableId, interner: &Interner) -> bool {
    const SHARED: [&str; 5] = ["SV_GroupID", "SV_ViewID", "SV_PrimitiveID", "SV_IsFrontFace", "SV_InstanceID"];
    let declared = &program[input].declared;
    let semantic = |annotations: List<Annotation>| {
        program[annotations].iter().find_map(|it| {
            if let Annotation::Semantic { name, .. } = *it { Some(interner.resolve(name)) } else { None }
        })
    };
    let is_varying = |declared: &Declared| {
        let is_flat = declared.modifiers.contains(Modifiers::NOINTERPOLATION)
            || program.attribute(program[root].declared.attributes, AttributeKind::NumThreads).is_none()
                && !declared.ty.component().is_some_and(|scalar| scalar.is_float());
        !is_flat
            && semantic(declared.annotations).is_some_and(|name| !SHARED.iter().any(|it| it.eq_ignore_ascii_case(name)))
    };
    match program.ty(declared.ty) {
        Type::Struct(id) => program[id].fields.iter().all(|field| is_varying(&field.declared)),
        _ => is_varying(declared),
    }
}

fn warning(risk: &Risk) -> Diagnostic {
    let (code, message, help) = match risk.hazard {
        Hazard::Barrier => (
            Code::DivergentBarrier,
            "not every invocation of the group may reach this barrier",
            "move the barrier out of the branch, and do not return before it",
        ),
        Hazard::Derivative => (
            Code::DivergentDerivative,
            "this takes derivatives where neighbouring pixels may have branched apart",
            "compute it before the branch, or use `SampleGrad` or `SampleLevel`",
        ),
        Hazard::ResourceIndex => (
            Code::NonUniformIndex,
            "this resource index may differ between invocations",
            "wrap it in `NonUniformResourceIndex(...)`",
        ),
    };
    let warning =
        Diagnostic::warning(code, risk.span, message).label(risk.cause, "this differs between invocations").help(help);
    if risk.hazard == Hazard::ResourceIndex {
        warning.wrap(risk.span, "NonUniformResourceIndex(", ")")
    } else {
        warning
    }
}

struct Analysis<'a> {
    program: &'a Program,
    /// For each function that has been reached.
    summaries: Vec<Option<Summary>>,
    risks: Vec<Risk>,
    reached: Vec<FunctionId>,
    /// For each variable. Only locals and parameters have any.
    values: Vec<Sources>,
    depth: usize,
}

/// Where the walk of one function stands.
#[derive(Default)]
struct Walk {
    result: Sources,
    risks: Vec<Risk>,
    /// What decides whether the current statement runs.
    branch: Control,
    /// What has decided on an earlier `return`, and on an earlier `break` or `continue` of the current loop.
    returned: Control,
    left: Control,
}

#[derive(Clone, Copy, Default)]
struct Control {
    sources: Sources,
    cause: Span,
}

impl Control {
    fn and(self, other: Control) -> Control {
        Control {
            sources: self.sources | other.sources,
            cause: if other.sources == 0 { self.cause } else { other.cause },
        }
    }
}

impl Walk {
    fn control(&self) -> Control {
        self.returned.and(self.left).and(self.branch)
    }

    fn add(&mut self, risk: Risk) {
        let risks = &mut self.risks;
        if risk.sources != 0
            && risks.len() < KEPT_RISKS
            && !risks.iter().any(|it| it.hazard == risk.hazard && it.sources == risk.sources)
        {
            risks.push(risk);
        }
    }
}

impl Analysis<'_> {
    fn summary(&mut self, function: FunctionId) -> Summary {
        if let Some(known) = self.summaries[function.index()] {
            return known;
        }
        self.summaries[function.index()] = Some(Summary::default());
        let (program, mut walk) = (self.program, Walk::default());
        for (index, &parameter) in program[program[function].parameters].iter().enumerate() {
            self.values[parameter.index()] = parameter_bit(index);
        }
        program[function].body.into_iter().for_each(|body| self.statement(body, &mut walk));
        self.reached.push(function);
        let summary = Summary { result: walk.result, risks: arena::List::store(&mut self.risks, &walk.risks) };
        *self.summaries[function.index()].insert(summary)
    }

    /// Runs `work` on what `condition` decides on.
    fn under(&mut self, condition: ExprId, walk: &mut Walk, work: impl FnOnce(&mut Self, &mut Walk)) {
        let (sources, outer) = (self.value(condition, walk), walk.branch);
        walk.branch = outer.and(Control { sources, cause: self.program[condition].span });
        work(self, walk);
        walk.branch = outer;
    }

    /// Runs `work` one level down, if there is one.
    #[inline]
    fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = if self.depth < DEEPEST { work(self) } else { T::default() };
        self.depth -= 1;
        result
    }

    fn statement(&mut self, id: StmtId, walk: &mut Walk) {
        self.deeper(|this| this.visit_statement(id, walk))
    }

    fn visit_statement(&mut self, id: StmtId, walk: &mut Walk) {
        let program = self.program;
        match program[id].kind {
            StmtKind::Block(items) => program[items].iter().for_each(|&item| self.statement(item, walk)),
            StmtKind::Expr(value) => _ = self.value(value, walk),
            StmtKind::Declare(variable) => {
                self.values[variable.index()] =
                    program[variable].initializer.map_or(0, |value| self.value(value, walk));
            }
            StmtKind::If { condition, then, otherwise, attributes } => {
                let arms = |this: &mut Self, walk: &mut Walk| {
                    program.live_arms(condition, then, otherwise).for_each(|arm| this.statement(arm, walk))
                };
                if program.literal(condition).is_some()
                    || program.attribute(attributes, AttributeKind::Flatten).is_some()
                {
                    arms(self, walk)
                } else {
                    self.under(condition, walk, arms)
                }
            }
            StmtKind::Loop { condition, step, body, .. } => {
                let outer = walk.left;
                let turn = |this: &mut Self, walk: &mut Walk| {
                    this.statement(body, walk);
                    step.into_iter().for_each(|step| _ = this.value(step, walk));
                };
                match condition {
                    Some(condition) => self.under(condition, walk, turn),
                    None => turn(self, walk),
                }
                walk.left = outer;
            }
            StmtKind::Switch { selector, cases, .. } => {
                let outer = walk.left;
                let items = program[cases].iter().flat_map(|case| &program[case.body]);
                self.under(selector, walk, |this, walk| items.for_each(|&item| this.statement(item, walk)));
                walk.left = outer;
            }
            StmtKind::Return(value) => {
                walk.result |= value.map_or(0, |value| self.value(value, walk));
                walk.returned = walk.returned.and(walk.branch);
            }
            StmtKind::Break | StmtKind::Continue => walk.left = walk.left.and(walk.branch),
            StmtKind::Discard => {}
        }
    }

    #[inline]
    fn value(&mut self, id: ExprId, walk: &mut Walk) -> Sources {
        match self.program[id].kind {
            ExprKind::Literal(_) => 0,
            ExprKind::Variable(variable) => self.values[variable.index()],
            _ => self.deeper(|this| this.visit_value(id, walk)),
        }
    }

    fn visit_value(&mut self, id: ExprId, walk: &mut Walk) -> Sources {
        let (program, expr) = (self.program, &self.program[id]);
        let mut sources = 0;
        match expr.kind {
            ExprKind::Assign { target, value } => {
                sources = self.value(value, walk);
                self.assign(target, sources, walk);
            }
            ExprKind::Update { target, value, .. } => {
                sources = self.value(value, walk) | self.value(target, walk);
                self.assign(target, sources, walk);
            }
            ExprKind::Index { base, index } | ExprKind::Element { object: base, index } => {
                let (of_index, span) = (self.value(index, walk), program[index].span);
                if of_index != 0 && self.is_descriptors(base) {
                    walk.add(Risk { hazard: Hazard::ResourceIndex, sources: of_index, span, cause: Span::NONE });
                }
                sources = self.value(base, walk) | of_index;
            }
            ExprKind::Call { function, arguments } => sources = self.call(function, &program[arguments], walk),
            ExprKind::Builtin { builtin, arguments } => {
                for_each_operand(program, expr.kind, |operand| sources |= self.value(operand, walk));
                if let Some(hazard) = self.hazard(builtin, &program[arguments]) {
                    let Control { sources, cause } = walk.control();
                    walk.add(Risk { hazard, sources: sources | CALLER, span: expr.span, cause });
                }
                sources = match builtin.operation {
                    Operation::Wave(Wave::Variable(rspirv::spirv::BuiltIn::SubgroupLocalInvocationId)) => INVOCATION,
                    Operation::Wave(_) | Operation::Pipeline(Pipeline::NonUniform) => 0,
                    _ => sources,
                };
            }
            // A struct's fields may each have other sources.
            ExprKind::Construct(_) if expr.ty.numeric().is_none() => {
                for_each_operand(program, expr.kind, |operand| _ = self.value(operand, walk))
            }
            kind => for_each_operand(program, kind, |operand| sources |= self.value(operand, walk)),
        }
        sources
    }

    fn assign(&mut self, target: ExprId, sources: Sources, walk: &mut Walk) {
        match self.program[target].kind {
            ExprKind::Variable(variable)
                if matches!(self.program[variable].storage, Storage::Local | Storage::Parameter) =>
            {
                self.values[variable.index()] = sources;
            }
            // After a part is written, the whole is known to vary only where both do.
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => {
                let whole = self.value(base, walk);
                self.assign(base, whole & sources, walk);
            }
            _ => _ = self.value(target, walk),
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[ExprId], walk: &mut Walk) -> Sources {
        let program = self.program;
        let mut given = SmallVec::<[(Sources, ExprId); 8]>::new();
        for &argument in arguments {
            given.push((self.value(argument, walk), argument));
        }
        let given = &given[usize::from(program[function].has_this)..];
        let relevant = |sources: Sources| {
            given.iter().enumerate().filter(move |(index, it)| sources & parameter_bit(*index) != 0 && it.0 != 0)
        };
        let translate =
            |sources: Sources| relevant(sources).fold(sources & (INVOCATION | CALLER), |all, (_, it)| all | it.0);
        let summary = self.summary(function);
        for &risk in &self.risks[summary.risks] {
            let control = if risk.sources & CALLER != 0 { walk.control() } else { Control::default() };
            let passed = relevant(risk.sources).next().map(|(_, it)| program[it.1].span);
            let cause = passed.unwrap_or(if risk.sources & INVOCATION != 0 { risk.cause } else { control.cause });
            walk.add(Risk { sources: translate(risk.sources) | control.sources, cause, ..risk });
        }
        for (&parameter, &(_, argument)) in program[program[function].parameters].iter().zip(given) {
            if program[parameter].declared.modifiers.contains(Modifiers::OUT) {
                self.assign(argument, 0, walk);
            }
        }
        translate(summary.result)
    }

    /// Whether indexing this chooses a descriptor.
    fn is_descriptors(&self, base: ExprId) -> bool {
        let program = self.program;
        match (program[base].kind, program.ty(program[base].ty)) {
            (_, Type::Object(object)) => matches!(object.kind, ObjectKind::Heap { .. }),
            (
                ExprKind::Variable(variable),
                Type::Array(element, _) | Type::SpecializedArray(element, _) | Type::UnsizedArray(element),
            ) => {
                let is_resource =
                    matches!(program.ty(element), Type::Object(object) if object.kind != ObjectKind::BufferPointer);
                is_resource && program[variable].storage == Storage::Uniform
            }
            _ => false,
        }
    }

    fn hazard(&self, builtin: Builtin, arguments: &[ExprId]) -> Option<Hazard> {
        let synchronizes =
            |semantics: u64| (semantics & u64::from(Barrier::GROUP_SYNC) != 0).then_some(Hazard::Barrier);
        match builtin.operation {
            Operation::Barrier(Barrier::Fixed(_, semantics)) => synchronizes(semantics.into()),
            Operation::Barrier(Barrier::Flags) => synchronizes(self.program.literal(*arguments.last()?)?),
            Operation::Derivative(_) | Operation::Image(Image::LevelOfDetail(_)) => Some(Hazard::Derivative),
            Operation::Image(Image::Sample) => {
                let mut roles = builtin.roles(object_kind(self.program, *arguments.first()?)?);
                (!roles.any(|role| matches!(role, Role::Level | Role::Gradient))).then_some(Hazard::Derivative)
            }
            _ => None,
        }
    }
}
