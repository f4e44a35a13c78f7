//! Decides which of the errors that analysis finds are reported.
//!
//! - During a probe nothing is reported. An error only makes the probe fail.
//! - Once a limit on instantiation is hit, nothing more is instantiated and no further error is reported.

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Mark, Severity};
use crate::limits;
use crate::source::Span;

pub(super) struct Reporter<'a> {
    diagnostics: &'a mut Diagnostics,
    mode: Mode,
    /// Instantiations in progress.
    depth: usize,
    stack_start: usize,
    exhausted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Reporting,
    Probing,
    ProbeFailed,
}

impl<'a> Reporter<'a> {
    pub fn new(diagnostics: &'a mut Diagnostics) -> Self {
        Reporter { diagnostics, mode: Mode::Reporting, depth: 0, stack_start: stack_position(), exhausted: false }
    }

    /// Returns the mode that held until now.
    pub fn switch(&mut self, mode: Mode) -> Mode {
        std::mem::replace(&mut self.mode, mode)
    }

    pub fn is_probing(&self) -> bool {
        self.mode != Mode::Reporting
    }

    pub fn is_instantiating(&self) -> bool {
        self.depth > 0
    }

    /// What has been reported.
    pub fn reported(&self) -> &Diagnostics {
        self.diagnostics
    }

    /// Takes back the diagnostics from `first` on, and gives the message of the first error among them.
    pub fn retract(&mut self, first: usize) -> Option<String> {
        let error = self.diagnostics.since(first).iter().find(|it| it.severity == Severity::Error);
        let message = error.map(|error| error.message.clone());
        self.diagnostics.truncate(first);
        message
    }

    /// Begins an instantiation, after so many `instances`, unless that would pass a limit.
    pub fn descend(&mut self, instances: usize, span: Span) -> bool {
        let is_allowed = self.may_instantiate(self.depth, instances, span);
        if is_allowed {
            self.depth += 1;
        }
        is_allowed
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn may_instantiate(&mut self, depth: usize, instances: usize, span: Span) -> bool {
        let excess = if depth >= limits::INSTANTIATION_DEPTH {
            Some(("are nested deeper than", limits::INSTANTIATION_DEPTH, "levels"))
        } else if instances >= limits::TEMPLATE_INSTANCES {
            Some(("go past", limits::TEMPLATE_INSTANCES, "instances"))
        } else {
            // Each level may nest expressions too, and the product of the two limits fits no stack.
            self.is_stack_full().then_some(("take more than", limits::INSTANTIATION_STACK_BYTES >> 20, "MiB of stack"))
        };
        if let Some((verb, limit, unit)) = excess {
            self.give_up(span, format!("templates or default arguments {verb} the limit of {limit} {unit}"));
        }
        !self.exhausted
    }

    pub fn is_stack_full(&self) -> bool {
        self.stack_start.abs_diff(stack_position()) > limits::INSTANTIATION_STACK_BYTES
    }

    /// Reports a limit on the whole compile, even during a probe.
    pub fn give_up(&mut self, span: Span, message: String) {
        if !std::mem::replace(&mut self.exhausted, true) {
            self.diagnostics.error(Code::LimitExceeded, span, message);
        }
    }

    /// Adds a step to the trail of the diagnostics from `first` on. A long trail keeps its inner steps and the outermost.
    pub fn mark_instantiation(&mut self, first: usize, span: Span, what: &str) {
        const LONGEST_TRAIL: usize = 8;
        for diagnostic in self.diagnostics.since(first) {
            if !span.is_none()
                && diagnostic.span != span
                && diagnostic.labels.last().is_none_or(|last| last.span != span)
            {
                diagnostic.labels.truncate(LONGEST_TRAIL - 1);
                diagnostic.labels.push(Mark { span, text: format!("in `{what}`, instantiated here") });
            }
        }
    }

    /// Whether a probe takes the error that is about to be made, so that wording it can be spared.
    pub fn fails_quietly(&mut self) -> bool {
        if self.mode == Mode::Reporting {
            return self.exhausted;
        }
        self.mode = Mode::ProbeFailed;
        true
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        let quiet = match diagnostic.severity {
            Severity::Error => self.fails_quietly(),
            _ => self.mode != Mode::Reporting,
        };
        if !quiet {
            self.diagnostics.push(diagnostic);
        }
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub fn warn(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(code, span, message));
    }
}

fn stack_position() -> usize {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr()
}
