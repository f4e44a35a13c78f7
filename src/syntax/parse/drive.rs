//! A lean loop over lalrpop's tables, for input without errors. lalrpop's own driver takes over for the rest.

use crate::syntax::ast::{DeclId, List};
use crate::syntax::token::Kind;
use lalrpop_util::state_machine::{ParserAction, ParserDefinition};
use std::cell::Cell;

/// The tables and actions of the grammar.
pub(crate) trait Tables:
    ParserDefinition<Location = (), Token = (Kind, u32), TokenIndex = usize, Success = List<DeclId>>
{
}

impl<T: ParserDefinition<Location = (), Token = (Kind, u32), TokenIndex = usize, Success = List<DeclId>>> Tables for T {}

/// The declarations of the file. Gives up at the first syntax error, or when an action has used up `patience`.
pub(super) fn without_recovery(
    mut tables: impl Tables,
    tokens: impl Iterator<Item = (Kind, u32)>,
    patience: &Cell<u32>,
) -> Option<List<DeclId>> {
    let (mut states, mut symbols) = (vec![tables.start_state()], Vec::new());
    let mut state = states[0];
    // By kind of token. lalrpop's own matches cost a jump that is hard to predict.
    let mut columns = [None; 1 << u8::BITS];
    for (kind, index) in tokens {
        let column = match columns[kind as usize] {
            _ if patience.get() == 0 => return None,
            Some(column) => usize::from(column),
            None => {
                usize::from(*columns[kind as usize].insert(tables.token_to_index(&(kind.terminal(), index))? as u8))
            }
        };
        state = loop {
            let action = tables.action(state, column);
            match action.as_shift() {
                Some(next) => break next,
                None if tables.reduce(action.as_reduce()?, Some(&()), &mut states, &mut symbols).is_some() => {
                    return None;
                }
                None => state = *states.last()?,
            }
        };
        states.push(state);
        // Every terminal's symbol is just its index, so the first may stand for all. Unlike `push`, `extend` makes room
        // first and then writes the large symbol in place.
        symbols.extend(std::iter::once_with(|| ((), tables.token_to_symbol(0, (Kind::LParen, index)), ())));
    }
    loop {
        let reduction = tables.eof_action(*states.last()?).as_reduce()?;
        if let Some(result) = tables.reduce(reduction, None, &mut states, &mut symbols) {
            return result.ok();
        }
    }
}
