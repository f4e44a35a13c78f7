//! Follows writes through methods and `inout` parameters, to find those that reach what is read-only.
//!
//! Shaders call methods that are not `const` on constant buffers, and pass uniforms as `inout` to spare a copy. That is
//! harmless unless the callee writes, which is known only once every body has been checked.

use rustc_hash::FxHashMap;

use super::checker::Checker;
use super::place::{Obstacle, Places};
use super::*;
use crate::diagnostic::{Code, Diagnostic};
use crate::sorting::CompactSort;
use crate::source::Span;

/// A way for a function to change what its caller has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reference {
    pub function: FunctionId,
    /// The index of a parameter that is `out`, `inout` or `vk::ext_reference`, or none for the object.
    pub parameter: Option<usize>,
}

#[derive(Clone, Copy)]
struct Write {
    reference: Reference,
    span: Span,
}

/// A call that passes a [`Reference`] of the caller, or a part of it, on to the callee.
#[derive(Clone, Copy)]
struct Relay {
    caller: Reference,
    callee: Reference,
}

/// A call that passes something which cannot be written.
#[derive(Clone, Copy)]
struct Loan {
    caller: Option<FunctionId>,
    callee: Reference,
    obstacle: Obstacle,
    span: Span,
}

#[derive(Default)]
pub(super) struct Mutations {
    writes: Vec<Write>,
    relays: Vec<Relay>,
    loans: Vec<Loan>,
}

impl Mutations {
    /// Notes that a place is written.
    pub fn note_write(&mut self, places: Places, place: ExprId) {
        if let Some(reference) = places.reference_to(place)
            && self.writes.last().is_none_or(|last| last.reference != reference)
        {
            self.writes.push(Write { reference, span: places.program[place].span });
        }
    }

    /// Notes that a call passes `argument` where the callee may write it.
    pub fn note_passing(&mut self, places: Places, argument: ExprId, callee: Reference) {
        if places.context.unevaluated {
            return;
        }
        if let Some(obstacle) = places.obstacle_for_callee(argument, callee.parameter.is_none()) {
            let (caller, span) = (places.context.function, places.program[argument].span);
            self.loans.push(Loan { caller, callee, obstacle, span });
        } else if let Some(caller) = places.reference_to(argument) {
            self.relays.push(Relay { caller, callee });
        }
    }

    /// Notes that a function stands for an instruction which writes through its first operand.
    pub fn note_writing_instruction(&mut self, function: FunctionId, span: Span) {
        self.writes.push(Write { reference: Reference { function, parameter: Some(0) }, span });
    }

    /// Notes that a function whose body has been left out may write all that it can.
    pub fn note_unknown_body(&mut self, program: &Program, function: FunctionId) {
        let Function { declared, parameters, .. } = program[function];
        let parameters = (0..parameters.len()).map(Some).chain([None]);
        self.writes.extend(
            parameters.map(|parameter| Write { reference: Reference { function, parameter }, span: declared.span }),
        );
    }

    /// Each reference that is written, with one write that reaches it.
    fn written(&mut self) -> FxHashMap<Reference, Span> {
        self.relays.compact_sort_by_key(|relay| relay.callee);
        let (mut written, mut waiting) = (FxHashMap::default(), std::mem::take(&mut self.writes));
        while let Some(Write { reference, span }) = waiting.pop() {
            if written.insert(reference, span).is_none() {
                let from = &self.relays[self.relays.partition_point(|relay| relay.callee < reference)..];
                waiting.extend(
                    from.iter().take_while(|it| it.callee == reference).map(|it| Write { reference: it.caller, span }),
                );
            }
        }
        written
    }
}

impl Checker<'_> {
    /// Reports the calls whose callee writes what they may only read. Libraries hold such calls that are never made, so
    /// only those in functions that are reached count.
    pub(super) fn check_mutations(&mut self, is_reached: impl Fn(FunctionId) -> bool) {
        let mut mutations = std::mem::take(&mut self.mutations);
        let written = mutations.written();
        for reference in written.keys().filter(|reference| reference.parameter.is_none()) {
            self.program.functions[reference.function].changes_object = true;
        }
        for Loan { caller, callee, obstacle, span } in mutations.loans {
            let Some(&write) = written.get(&callee).filter(|_| caller.is_none_or(&is_reached)) else { continue };
            let what = callee.parameter.map_or("its object".into(), |index| format!("its argument {}", index + 1));
            let Diagnostic { message, labels, .. } = obstacle.explain(&self.speller(), span);
            let message = format!("`{}` changes {what}, but {message}", self.speller().function_name(callee.function));
            let error = Diagnostic { labels, ..Diagnostic::error(Code::NotAssignable, span, message) };
            let first = self.reporter.reported().len();
            self.report(error.label(write, "changed here").help("copy it to a local variable, and use that"));
            caller.into_iter().for_each(|caller| self.mark_uses(caller, first));
        }
    }
}
