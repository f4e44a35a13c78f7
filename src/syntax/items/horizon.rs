//! Finds the later declarations that an item's templates may depend on.
//!
//! A template also sees what is declared after it. So an item that declares a name which an earlier template mentions
//! is an *event*. Events are numbered from 1, and the *horizon* of some code is the last event that can concern what it
//! instantiates. Code that stands before its horizon is *unsettled*: its instances could differ from those made later.

use super::names::Names;
use super::outline::{Outline, Traits};
use super::{Placed, Role};
use crate::source::Symbol;

/// Passes over the items, after which every event is taken to lead to all the others.
const PASSES: usize = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct Horizon {
    pub is_event: bool,
    pub head: u32,
    /// Of the head and the bodies.
    pub whole: u32,
}

/// Which later declarations of a name a template can see.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Nothing,
    /// It is the name of a function template that never calls it, so a plain overload changes no instance.
    AllButOverloads,
    All,
}

/// What the items so far say of a name.
#[derive(Clone, Copy, Default)]
struct Leads {
    /// The horizon of code that uses it.
    used: u32,
    /// That of code which only declares it again. One specialization does not use the others by bearing their name.
    declared: u32,
}

/// By item.
pub(super) fn find(items: &[Placed], names: &Names) -> Vec<Horizon> {
    let mut horizons = vec![Horizon::default(); items.len()];
    let mut late = number_events(items, names, &mut horizons);
    let last_event = late.iter().copied().max().unwrap_or(0);
    let mut passes = 1;
    while last_event != 0 && extend(items, names, &mut late, &mut horizons) {
        passes += 1;
        if passes == PASSES {
            late.iter_mut().filter(|horizon| **horizon != 0).for_each(|horizon| *horizon = last_event);
        }
    }
    horizons
}

/// Marks the events. Returns the last one of each name, by row.
fn number_events(items: &[Placed], names: &Names, horizons: &mut [Horizon]) -> Vec<u32> {
    let (mut sights, mut last_events, mut count) = (vec![Sight::Nothing; names.rows()], vec![0; names.rows()], 0);
    for (outline, horizon) in declarations(items, horizons) {
        let is_function = outline.traits.contains(Traits::FUNCTION) && outline.declares().len() == 1;
        let is_overload = is_function && !outline.traits.contains(Traits::GENERIC);
        let seen_by = if is_overload { Sight::All } else { Sight::AllButOverloads };
        for row in outline.declares().iter().map(|&name| names.row(name)).filter(|&row| sights[row] >= seen_by) {
            if !std::mem::replace(&mut horizon.is_event, true) {
                count += 1;
            }
            last_events[row] = count;
        }
        let never_called = outline.only_name().filter(|_| is_function);
        for &name in outline.late() {
            let sight = if Some(name) == never_called { Sight::AllButOverloads } else { Sight::All };
            sights[names.row(name)] = sight.max(sights[names.row(name)]);
        }
    }
    last_events
}

/// Carries horizons forward through the unit. `late` has, by row, the horizon of a name that is looked up late, which
/// takes in those of its events. Returns whether any of them has moved.
fn extend(items: &[Placed], names: &Names, late: &mut [u32], horizons: &mut [Horizon]) -> bool {
    let (mut leads, mut has_moved) = (vec![Leads::default(); names.rows()], false);
    // Nothing before the first template has a horizon.
    for (outline, horizon) in declarations(items, horizons).skip_while(|(outline, _)| outline.late().is_empty()) {
        let used = |list: &[Symbol]| list.iter().fold(0, |last, &name| last.max(leads[names.row(name)].used));
        let own = outline.only_name();
        let others = outline.late().iter().filter(|&&name| Some(name) != own);
        let by_others =
            others.fold(used(&outline.head()[own.iter().len()..]), |last, &name| last.max(late[names.row(name)]));
        horizon.head = own.map_or(by_others, |own| by_others.max(leads[names.row(own)].declared));
        horizon.whole = horizon.head.max(used(outline.bodies()));
        let is_primary = !outline.late().is_empty() && !outline.traits.contains(Traits::SPECIALIZATION);
        for row in outline.declares().iter().map(|&name| names.row(name)) {
            let by_own = if outline.late().is_empty() { 0 } else { late[row] };
            leads[row].used = leads[row].used.max(horizon.head).max(by_own);
            if is_primary {
                leads[row].declared = leads[row].declared.max(horizon.head);
            }
            if horizon.is_event && late[row] != 0 && late[row] < horizon.head {
                (late[row], has_moved) = (horizon.head, true);
            }
        }
    }
    has_moved
}

fn declarations<'a>(
    items: &'a [Placed],
    horizons: &'a mut [Horizon],
) -> impl Iterator<Item = (&'a Outline, &'a mut Horizon)> {
    let declarations = items.iter().zip(horizons).filter(|(placed, _)| placed.role == Role::Declaration);
    declarations.filter_map(|(placed, horizon)| Some((placed.outline?, horizon)))
}
