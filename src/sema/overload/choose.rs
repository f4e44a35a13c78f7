//! Chooses among the functions of one name.

use smallvec::SmallVec;

use super::{Fit, Overload, SMALL_SET, Sight};
use crate::diagnostic::{Code, Diagnostic};
use crate::sema::checker::Checker;
use crate::sema::describe::count;
use crate::sema::template::TemplateArg;
use crate::sema::*;
use crate::source::Span;
use crate::syntax::ast::{self, Modifiers};

pub(in crate::sema) struct Request<'r> {
    pub name: ast::Name,
    pub explicit: Option<&'r [TemplateArg]>,
    pub object: Option<ExprId>,
    pub arguments: &'r [ExprId],
    pub span: Span,
}

/// Why an overload does not take a call.
#[derive(Clone, Copy)]
pub(in crate::sema) enum Refusal {
    NotATemplate,
    Count,
    /// Its parameter pack has too many or too few elements.
    PackLength(FunctionId),
    Argument(FunctionId, usize),
    Deduction,
    Substitution,
}

/// How well an overload fits a call. The least is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_out_of_sight: bool,
    /// DXC has no such candidate, so it must not take the call from one that DXC has.
    adapts_literal: bool,
    cost: u64,
}

/// A message lists no more overloads than this.
const SHOWN_OVERLOADS: usize = 6;

/// The choice of an overload for one call.
pub(in crate::sema) struct Resolution<'r, 'a> {
    checker: &'r mut Checker<'a>,
    sight: &'r Sight,
    request: &'r Request<'r>,
    /// Of the arguments.
    types: SmallVec<[TypeId; 8]>,
}

impl<'r, 'a> Resolution<'r, 'a> {
    pub fn new(checker: &'r mut Checker<'a>, sight: &'r Sight, request: &'r Request<'r>) -> Self {
        let types = request.arguments.iter().map(|&argument| checker.type_of(argument)).collect();
        Resolution { checker, sight, request, types }
    }

    /// The best overload, or `None` after reporting why there is none.
    pub fn choose(&mut self) -> Option<FunctionId> {
        let are_many = self.sight.sets.iter().any(|&set| self.checker.overloads[set].len() > SMALL_SET);
        let exact = are_many.then(|| self.cheapest(Fit::Exact)).filter(|(_, rank)| *rank == Rank::default());
        let (mut best, _) = exact.unwrap_or_else(|| self.cheapest(Fit::Converted));
        if best.len() > 1 {
            self.break_tie(&mut best);
        }
        match *best {
            [function] => return Some(function),
            _ if self.checker.reporter.fails_quietly() => {}
            [] => self.report_no_overload(),
            _ if best.iter().any(|&function| self.checker.program.has_broken_signature(function)) => {}
            _ => {
                let (name, types) = (
                    self.checker.name(self.request.name.symbol),
                    self.checker.speller().type_list(self.request.arguments),
                );
                let error = Diagnostic::error(
                    Code::Ambiguous,
                    self.request.span,
                    format!("the call `{name}({types})` is ambiguous"),
                );
                let spans =
                    best.iter().take(SHOWN_OVERLOADS).map(|&function| self.checker.program[function].declared.span);
                self.checker.report(spans.fold(error, |error, span| error.label(span, "this fits as well as any")));
            }
        }
        None
    }

    /// Where the first overload is declared that could take the call. No template is instantiated to find out.
    pub fn fitting_declaration(&mut self) -> Option<Span> {
        let overloads: Vec<_> =
            self.sight.sets.iter().flat_map(|&set| self.checker.candidates(set, &self.types, Fit::Converted)).collect();
        let fitting = overloads.into_iter().find(|&overload| match overload {
            _ if self.overload_span(overload).start() > self.request.span.start() => false,
            Overload::Function(_) => self.try_overload(overload).is_ok(),
            Overload::Template(template) => {
                self.checker.prototypes().arity(overload).contains(&self.types.len())
                    && self
                        .checker
                        .deduce_parameters(template, self.request.explicit.unwrap_or_default(), &self.types, None)
                        .is_ok()
                    && (self.checker.fixed_input_types(template).into_iter().zip(&self.types))
                        .all(|(to, &from)| self.checker.converts(from, to))
            }
        });
        fitting.map(|overload| self.overload_span(overload))
    }

    fn overload_span(&self, overload: Overload) -> Span {
        match overload {
            Overload::Function(function) => self.checker.program[function].declared.span,
            Overload::Template(template) => self.checker.templates[template].name.span,
        }
    }

    /// The overloads that rank best, and their rank.
    fn cheapest(&mut self, fit: Fit) -> (SmallVec<[FunctionId; 4]>, Rank) {
        let (mut best, mut lowest) =
            (SmallVec::new(), Rank { is_out_of_sight: true, adapts_literal: true, cost: u64::MAX });
        let first = self.request.explicit.map_or(0, <[_]>::len);
        for &set in &self.sight.sets {
            for overload in self.checker.candidates(set, &self.types, fit) {
                let Ok((function, cost)) = self.try_overload(overload) else { continue };
                let adapts_literal =
                    matches!(overload, Overload::Template(it) if self.checker.adapts_literal(it, first, &self.types));
                let is_out_of_sight =
                    !self.sight.near.contains(&set) && self.checker.is_later_than(self.request.span, set, overload);
                let rank = Rank { is_out_of_sight, adapts_literal, cost };
                if rank < lowest {
                    lowest = rank;
                    best.clear();
                }
                if rank == lowest && !best.contains(&function) {
                    best.push(function);
                }
            }
        }
        (best, lowest)
    }

    fn try_overload(&mut self, overload: Overload) -> Result<(FunctionId, u64), Refusal> {
        let function = match overload {
            Overload::Function(_) if self.request.explicit.is_some() => return Err(Refusal::NotATemplate),
            Overload::Function(function)
                if self.checker.prototypes().arity(overload).contains(&self.request.arguments.len()) =>
            {
                function
            }
            Overload::Template(template)
                if self.checker.prototypes().arity(overload).contains(&self.request.arguments.len()) =>
            {
                self.checker.deduce_call(
                    template,
                    self.request.explicit.unwrap_or_default(),
                    &self.types,
                    self.request.span,
                )?
            }
            _ => return Err(Refusal::Count),
        };
        self.checker.signature(function);
        if !self.checker.prototypes().takes_count(function, self.request.arguments.len()) {
            return Err(Refusal::PackLength(function));
        }
        let parameters = self.checker.program[function].parameters;
        let mut total = 0;
        for (index, &argument) in self.request.arguments.iter().enumerate() {
            let Declared { ty, modifiers, .. } = self.checker.program[self.checker.program[parameters][index]].declared;
            let given = self.checker.type_of(argument);
            for (direction, from, to) in [(Modifiers::IN, given, ty), (Modifiers::OUT, ty, given)] {
                if from != to && modifiers.contains(direction) {
                    // A base is written where it lies.
                    let (from, to) = if self.checker.inherited(given, ty).is_some() { (given, ty) } else { (from, to) };
                    total += self.checker.conversion_cost(from, to).ok_or(Refusal::Argument(function, index))?;
                }
            }
        }
        Ok((function, total))
    }

    fn break_tie(&mut self, best: &mut SmallVec<[FunctionId; 4]>) {
        if self.sight.globals_yield {
            prefer(best, |function| self.checker.program[function].qualifier.is_some());
        }
        let is_const = match self.request.object {
            Some(object) => !self.checker.places().is_writable(object) && self.checker.places().is_place(object),
            None => self
                .checker
                .context
                .function
                .is_some_and(|function| self.checker.prototypes().is_const_method(function)),
        };
        prefer(best, |function| self.checker.prototypes().is_const_method(function) == is_const);
        prefer(best, |function| self.checker.functions[function].origin.is_none());
        // A method hides the one of a base class that a `using` brought beside it.
        let owners: SmallVec<[_; 4]> =
            best.iter().filter_map(|&function| self.checker.program[function].owner).collect();
        prefer(best, |it| {
            self.checker.program[it]
                .owner
                .is_some_and(|own| owners.iter().all(|&other| self.checker.classes.derives_from(own, other)))
        });
        self.checker.keep_most_specialized(best);
        // Overloads that differ only in direction: what can be written goes to `out`, and the rest to `in`.
        prefer(best, |function| {
            let parameters = self.checker.program[self.checker.program[function].parameters].iter();
            let mut pairs = parameters.zip(self.request.arguments);
            pairs.all(|(&it, &argument)| {
                !self.checker.program[it].declared.modifiers.contains(Modifiers::OUT)
                    || self.checker.places().is_writable(argument)
            })
        });
    }

    fn why_not_substituted(&mut self, overload: Overload) -> Option<String> {
        let Overload::Template(template) = overload else { return None };
        let error = self.checker.substitution_error(
            template,
            self.request.explicit.unwrap_or_default(),
            &self.types,
            self.request.span,
        )?;
        Some(format!("with these template arguments, {error}"))
    }

    #[cold]
    fn report_no_overload(&mut self) {
        let (name, types) =
            (self.checker.name(self.request.name.symbol), self.checker.speller().type_list(self.request.arguments));
        let mut error =
            Diagnostic::error(Code::NoOverload, self.request.span, format!("no `{name}` takes `({types})`"));
        let mut shown = Vec::new();
        for &overload in
            self.sight.sets.iter().flat_map(|&set| self.checker.overloads[set].iter().take(SHOWN_OVERLOADS))
        {
            if shown.len() < SHOWN_OVERLOADS && !shown.contains(&overload) {
                shown.push(overload);
            }
        }
        for overload in shown {
            let reason = match self.try_overload(overload) {
                Ok(_) => continue,
                Err(Refusal::NotATemplate) => "this is not a template".into(),
                Err(Refusal::Deduction) => "the template arguments cannot be deduced for this".into(),
                Err(Refusal::Substitution) => {
                    self.why_not_substituted(overload).unwrap_or("the template arguments do not fit this".into())
                }
                Err(Refusal::Count) => match self.checker.prototypes().arity(overload).into_inner() {
                    (fewest, most) if fewest == most => format!("this takes {}", count(most, "argument")),
                    (fewest, usize::MAX) => format!("this takes at least {}", count(fewest, "argument")),
                    (fewest, most) => format!("this takes {fewest} to {most} arguments"),
                },
                Err(Refusal::PackLength(function)) => {
                    format!("this takes {}", count(self.checker.program[function].parameters.len(), "argument"))
                }
                Err(Refusal::Argument(function, index)) => {
                    let ty = self.checker.program
                        [self.checker.program[self.checker.program[function].parameters][index]]
                        .declared
                        .ty;
                    format!("this takes `{}` as argument {}", self.checker.type_name(ty), index + 1)
                }
            };
            error = error.label(self.overload_span(overload), reason);
        }
        self.checker.report(error);
    }
}

/// Keeps the candidates that pass a test, if any does.
fn prefer(candidates: &mut SmallVec<[FunctionId; 4]>, test: impl Fn(FunctionId) -> bool) {
    if candidates.iter().any(|&candidate| test(candidate)) {
        candidates.retain(|candidate| test(*candidate));
    }
}
