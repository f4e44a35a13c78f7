//! Where each preprocessed token came from.

use super::Symbol;
use super::origins::Origins;
use std::sync::Arc;

/// A macro expansion, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExpansionId(u32);

impl ExpansionId {
    pub const NONE: ExpansionId = ExpansionId(0);
}

/// Where a token is spelled, and which expansion copied it from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub position: u32,
    pub len: u32,
    pub expansion: ExpansionId,
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    pub name: Symbol,
    /// The macro's name at the use.
    pub call: Origin,
}

/// The origins of consecutive tokens, and the expansions made on the way. Several units may hold the same one.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    origins: Origins,
    expansions: Vec<Expansion>,
    /// How many expansions preceded it in the unit that made it.
    earlier_expansions: u32,
}

impl Trace {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.origins.bytes() + size_of_val(&self.expansions[..])
    }
}

/// How many tokens and expansions precede a trace in a unit.
#[derive(Clone, Copy, Default)]
struct Start {
    tokens: u32,
    expansions: u32,
}

/// The traces of a unit, end to end.
#[derive(Default)]
pub(crate) struct Traces {
    sealed: Vec<(Start, Arc<Trace>)>,
    start_of_open: Start,
    open: Trace,
}

impl Traces {
    /// How many origins are gathered before they are sealed, so that none is copied twice.
    const PAGE: usize = 2048;

    #[inline]
    pub fn add_tokens(&mut self, origins: impl IntoIterator<Item = Origin>) {
        self.open.origins.extend(origins);
    }

    pub fn add_expansion(&mut self, expansion: Expansion) -> ExpansionId {
        self.open.expansions.push(expansion);
        ExpansionId(self.start_of_open.expansions + self.open.expansions.len() as u32)
    }

    /// Ends the open trace, and returns it.
    pub fn seal(&mut self) -> Arc<Trace> {
        let trace = Arc::new(self.open.clone());
        self.open.origins.clear();
        self.open.expansions.clear();
        self.push(trace.clone());
        trace
    }

    pub fn seal_if_full(&mut self) {
        if self.open.origins.len().max(self.open.expansions.len()) >= Self::PAGE {
            self.seal();
        }
    }

    /// Appends a trace of another unit. It must name no expansion but its own.
    pub fn append(&mut self, trace: Arc<Trace>) {
        if self.open.origins.len() + self.open.expansions.len() > 0 {
            self.seal();
        }
        self.push(trace);
    }

    fn push(&mut self, trace: Arc<Trace>) {
        let start = self.start_of_open;
        self.start_of_open.tokens += trace.origins.len() as u32;
        self.start_of_open.expansions += trace.expansions.len() as u32;
        self.open.earlier_expansions = self.start_of_open.expansions;
        self.sealed.push((start, trace));
    }

    /// The origin of a token, counted from 0.
    pub fn origin(&self, index: u32) -> Option<Origin> {
        let (start, trace) = self.last_where(|start| start.tokens <= index);
        Some(renumbered(trace.origins.get(index - start.tokens)?, start, trace))
    }

    #[inline]
    pub fn expansion(&self, id: ExpansionId) -> Option<Expansion> {
        let index = id.0.checked_sub(1)?;
        let (start, trace) = self.last_where(|start| start.expansions <= index);
        let Expansion { name, call } = *trace.expansions.get((index - start.expansions) as usize)?;
        Some(Expansion { name, call: renumbered(call, start, trace) })
    }

    #[cfg(feature = "ide")]
    pub fn token_count(&self) -> u32 {
        self.start_of_open.tokens + self.open.origins.len() as u32
    }

    #[cfg(feature = "ide")]
    pub fn expansions(&self) -> impl Iterator<Item = Expansion> {
        (1..).map_while(|number| self.expansion(ExpansionId(number)))
    }

    fn last_where(&self, is_early: impl Fn(Start) -> bool) -> (Start, &Trace) {
        if is_early(self.start_of_open) {
            return (self.start_of_open, &self.open);
        }
        let (start, trace) = &self.sealed[self.sealed.partition_point(|&(start, _)| is_early(start)) - 1];
        (*start, trace)
    }
}

/// An origin in `trace`, for the unit where that lies at `start`.
fn renumbered(origin: Origin, start: Start, trace: &Trace) -> Origin {
    match origin.expansion {
        ExpansionId::NONE => origin,
        ExpansionId(id) => {
            Origin { expansion: ExpansionId(id + start.expansions - trace.earlier_expansions), ..origin }
        }
    }
}

#[test]
fn a_trace_keeps_its_expansions_in_another_unit() {
    let use_macro = |traces: &mut Traces, position| {
        let call = Origin { position, ..Origin::default() };
        let expansion = traces.add_expansion(Expansion { name: Symbol::EMPTY, call });
        traces.add_tokens([Origin { expansion, ..Origin::default() }]);
    };
    let (mut first, mut second) = (Traces::default(), Traces::default());
    use_macro(&mut first, 10);
    first.seal();
    use_macro(&mut first, 20);
    [30, 40].into_iter().for_each(|position| use_macro(&mut second, position));
    second.append(first.seal());
    use_macro(&mut second, 50);
    let call = |index| Some(second.expansion(second.origin(index)?.expansion)?.call.position);
    assert_eq!([0, 1, 2, 3, 4].map(call), [Some(30), Some(40), Some(20), Some(50), None]);
}
