//! Runs the parser's tables without their actions, and can go on from any token that it has passed.

use crate::syntax::parse::drive::Tables;
use crate::syntax::token::{Kind, Lexeme};
use lalrpop_util::state_machine::{ParserAction, SimulatedReduce};

/// A stack of states, by its top. Stacks share what lies below their tops, so that keeping one costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Stack(u32);

pub(super) struct Recognizer<'a, T: Tables> {
    tables: T,
    tokens: &'a [Lexeme],
    /// Each state, with the stack below it.
    entries: Vec<(T::StateIndex, Stack)>,
    start: usize,
    /// By token, from the start up to the first error: the stack before it.
    before: Vec<Stack>,
}

impl<'a, T: Tables> Recognizer<'a, T> {
    /// It reads the tokens from `start` on as a file.
    pub fn new(tables: T, tokens: &'a [Lexeme], start: usize) -> Self {
        let mut entries = Vec::with_capacity(2 * (tokens.len() - start));
        entries.push((tables.start_state(), Stack(0)));
        Recognizer { tables, tokens, entries, start, before: Vec::new() }
    }

    /// The index of the first token that nothing can follow from. It may be the end.
    pub fn first_error(&mut self) -> Option<usize> {
        let mut stack = Stack(0);
        for (index, token) in self.tokens.iter().enumerate().skip(self.start) {
            self.before.push(stack);
            match self.step(stack, token.kind) {
                None => return Some(index),
                Some(_) if token.kind == Kind::End => break,
                Some(next) => stack = next,
            }
        }
        None
    }

    /// The stack before a token, if it has got there.
    pub fn before(&self, token: usize) -> Option<Stack> {
        self.before.get(token.checked_sub(self.start)?).copied()
    }

    /// The first token from `from` on at which the parse fails, or `horizon` if it gets that far or to the end.
    pub fn reach(&mut self, mut stack: Stack, from: usize, horizon: usize) -> usize {
        let kept = self.entries.len();
        let end = horizon.min(self.tokens.len());
        let last = (from..end).find(|&index| self.tokens[index].kind == Kind::End).map_or(end, |index| index + 1);
        let fails = |&index: &usize| self.step(stack, self.tokens[index].kind).map(|next| stack = next).is_none();
        let reach = (from..last).find(fails).unwrap_or(horizon);
        self.entries.truncate(kept);
        reach
    }

    /// The stack after one more token, if that may come next.
    #[inline]
    pub fn step(&mut self, mut stack: Stack, kind: Kind) -> Option<Stack> {
        let column = match kind {
            Kind::Padding => return Some(stack),
            Kind::End => None,
            _ => Some(self.tables.token_to_index(&(kind.terminal(), 0))?),
        };
        loop {
            let state = self.top(stack);
            let action = column.map_or_else(|| self.tables.eof_action(state), |it| self.tables.action(state, it));
            if let Some(next) = action.as_shift() {
                return Some(self.push(next, stack));
            }
            let SimulatedReduce::Reduce { states_to_pop, nonterminal_produced } =
                self.tables.simulate_reduce(action.as_reduce()?)
            else {
                return Some(stack);
            };
            let below = (0..states_to_pop).fold(stack, |stack, _| self.entries[stack.0 as usize].1);
            stack = self.push(self.tables.goto(self.top(below), nonterminal_produced), below);
        }
    }

    /// The terminals that may come next, as the grammar spells them.
    pub fn expected(&self, stack: Stack) -> Vec<String> {
        let below = |&stack: &Stack| (stack.0 != 0).then(|| self.entries[stack.0 as usize].1);
        let mut states: Vec<_> = std::iter::successors(Some(stack), below).map(|stack| self.top(stack)).collect();
        states.reverse();
        self.tables.expected_tokens_from_states(&states)
    }

    fn top(&self, stack: Stack) -> T::StateIndex {
        self.entries[stack.0 as usize].0
    }

    fn push(&mut self, state: T::StateIndex, below: Stack) -> Stack {
        self.entries.push((state, below));
        Stack(self.entries.len() as u32 - 1)
    }
}
