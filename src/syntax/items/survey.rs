//! Gives each item of a unit a fingerprint of all that its check can depend on.
//!
//! The *meaning* of a name is the sum of the fingerprints of the heads that have declared it. Each covers the meanings
//! of the names in that head, and so every earlier declaration that it builds on. A name is one name in all namespaces,
//! which only ever makes an item depend on too much. What may instantiate a template also depends on all the events up
//! to its [`horizon`].

use super::horizon::{self, Horizon};
use super::names::Names;
use super::outline::{Outline, Traits};
use super::{Fingerprint, Placed, Role, fingerprint};
use crate::source::Symbol;
use crate::syntax::ast::MatrixOrder;
use crate::syntax::classify::{Meaning, Visible};
use rustc_hash::FxHashMap;

/// What a check depends on besides the items.
pub(crate) struct Setting<'a> {
    /// A hash of the options that the analysis reads.
    pub dialect: u64,
    pub stage: u32,
    pub pack_matrix: &'a [(u32, MatrixOrder)],
    /// One more than the highest symbol.
    pub symbols: usize,
}

/// Namespaces in one, up to which they are counted in and out each time that it opens and closes.
const COUNTED_CHILDREN: usize = 256;

pub(crate) struct Survey {
    pub(super) names: Names,
    /// By item.
    pub(super) checks: Vec<Check>,
    /// Each time that the classifier learns something new, by index in the whole unit.
    pub visible: Vec<Visible>,
}

#[derive(Clone, Copy)]
pub(super) enum Check {
    /// It has no outline.
    Unknown,
    /// The first opening of a namespace, or one that acts as a directive.
    Opening,
    /// A namespace that opens again, or its end. Either matters only to what it holds.
    Bracket,
    Settled(Fingerprint),
    /// A later event concerns it. Instances that it makes could then differ from those made later.
    Unsettled(Fingerprint),
}

impl Check {
    pub fn fingerprint(self) -> Option<Fingerprint> {
        if let Check::Settled(fingerprint) | Check::Unsettled(fingerprint) = self { Some(fingerprint) } else { None }
    }
}

impl Survey {
    pub fn new(items: &[Placed], setting: &Setting) -> Self {
        let (numbers, count) = number_namespaces(items);
        let names = Names::new(items, setting.symbols, |item| numbers[item].is_none_or(|it| it.is_first));
        let horizons = horizon::find(items, &names);
        let mut walk = Walk {
            names: &names,
            meanings: vec![0; names.rows()],
            ever: vec![Meaning::empty(); setting.symbols],
            visible: Vec::new(),
            namespaces: vec![Namespace::default(); count],
            open: Vec::new(),
            sees_all_namespaces: false,
            directives: setting.dialect.into(),
            packing: 0,
            pack_matrix: setting.pack_matrix,
            stage: setting.stage,
            event_sums: vec![0],
        };
        let check = |index: usize| walk.item(items[index], horizons[index], numbers[index]);
        let checks = (0..items.len()).map(check).collect();
        Survey { visible: walk.visible, names, checks }
    }
}

/// The namespace that an item opens.
#[derive(Clone, Copy)]
struct Opened {
    /// The file itself is 0.
    number: u32,
    is_first: bool,
}

/// What each item opens, and how many namespaces there are. They are known by the tokens that open them and their parents.
fn number_namespaces(items: &[Placed]) -> (Vec<Option<Opened>>, usize) {
    let (mut numbers, mut open) = (FxHashMap::default(), Vec::new());
    let opened = |placed: &Placed| match placed.role {
        Role::Open if !placed.is_new() => {
            let next = numbers.len() as u32 + 1;
            let number = *numbers.entry((open.last().copied(), placed.item.number)).or_insert(next);
            open.push(number);
            Some(Opened { number, is_first: number == next })
        }
        Role::Close if !placed.is_new() => open.pop().and(None),
        _ => None,
    };
    (items.iter().map(opened).collect(), numbers.len() + 1)
}

#[derive(Clone, Default)]
struct Namespace {
    path: Fingerprint,
    /// The names of the namespaces that have been opened in it.
    children: Vec<Child>,
}

#[derive(Clone, Copy)]
struct Child {
    row: usize,
    meaning: Fingerprint,
}

/// What holds at one point of the unit.
struct Walk<'a> {
    names: &'a Names,
    /// By row.
    meanings: Vec<Fingerprint>,
    /// By symbol: all that the classifier has seen it declared as.
    ever: Vec<Meaning>,
    visible: Vec<Visible>,
    namespaces: Vec<Namespace>,
    /// The numbers of those that are open, but for the file.
    open: Vec<usize>,
    /// Until there is a directive, a namespace counts toward the meaning of its name only while its parent is open.
    /// Elsewhere it is named only on the way to a member, which has a meaning of its own.
    sees_all_namespaces: bool,
    /// The dialect and the directives so far.
    directives: Fingerprint,
    packing: Fingerprint,
    /// The pragmas that are yet to come.
    pack_matrix: &'a [(u32, MatrixOrder)],
    stage: u32,
    /// By event so far: the sum of the meanings up to it.
    event_sums: Vec<Fingerprint>,
}

impl Walk<'_> {
    fn item(&mut self, placed: Placed, horizon: Horizon, opened: Option<Opened>) -> Check {
        let packing = self.packing_of(placed);
        let Some(outline) = placed.outline else { return Check::Unknown };
        let check = match opened {
            Some(opened) => self.open_namespace(placed, outline, opened),
            None if placed.role == Role::Close => self.close_namespace(),
            None => self.declaration(placed, outline, horizon, packing),
        };
        for &entry in &outline.visible {
            if !self.ever[entry.name.index()].contains(entry.meaning) {
                self.ever[entry.name.index()] |= entry.meaning;
                self.visible.push(Visible { at: placed.start + entry.at, ..entry });
            }
        }
        check
    }

    fn declaration(&mut self, placed: Placed, outline: &Outline, horizon: Horizon, packing: Fingerprint) -> Check {
        if outline.traits.contains(Traits::DIRECTIVE) {
            self.see_all_namespaces();
        }
        let [head_horizon, horizon_of_all] =
            if outline.traits.contains(Traits::GENERIC) { [0; 2] } else { [horizon.head, horizon.whole] };
        let stage = if outline.traits.contains(Traits::DEPENDS_ON_STAGE) { self.stage + 1 } else { 0 };
        let meaning = fingerprint([
            outline.head_hash,
            self.namespaces[self.innermost()].path,
            self.directives,
            packing ^ Fingerprint::from(stage) << 64,
            self.sum_of(outline.head()),
            self.events_up_to(head_horizon),
            self.classes_of(outline.doubtful_in_head()),
        ]);
        self.declare(outline, meaning);
        if horizon.is_event {
            self.event_sums.push(self.events_up_to(u32::MAX).wrapping_add(meaning));
        }
        let whole = match outline.head_hash == placed.item.hash {
            true => meaning,
            false => fingerprint([
                placed.item.hash,
                meaning,
                self.sum_of(outline.bodies()),
                self.events_up_to(horizon_of_all),
                self.classes_of(outline.doubtful_in_bodies()),
            ]),
        };
        if (horizon_of_all as usize) < self.event_sums.len() { Check::Settled(whole) } else { Check::Unsettled(!whole) }
    }

    #[inline]
    fn sum_of(&self, names: &[Symbol]) -> Fingerprint {
        names.iter().fold(0, |sum, &name| sum.wrapping_add(self.meanings[self.names.row(name)]))
    }

    /// What the classifier takes some names for.
    #[inline]
    fn classes_of(&self, names: &[Symbol]) -> Fingerprint {
        const SCRAMBLER: Fingerprint = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        names
            .iter()
            .fold(0, |all, name| all.wrapping_mul(SCRAMBLER).wrapping_add(self.ever[name.index()].bits().into()))
    }

    fn events_up_to(&self, horizon: u32) -> Fingerprint {
        self.event_sums[(horizon as usize).min(self.event_sums.len() - 1)]
    }

    /// The pragma in force at an item's start, and any inside it.
    fn packing_of(&mut self, placed: Placed) -> Fingerprint {
        let mut own = self.packing;
        while let [(at, order), rest @ ..] = self.pack_matrix
            && *at < placed.end
        {
            (self.packing, self.pack_matrix) = (*order as Fingerprint + 1, rest);
            own = match at.saturating_sub(placed.start) {
                0 => self.packing,
                offset => fingerprint([own, offset.into(), self.packing]),
            };
        }
        own
    }

    fn innermost(&self) -> usize {
        self.open.last().copied().unwrap_or(0)
    }

    /// Opening a namespace again changes nothing, and the order of the first openings does not matter.
    fn open_namespace(&mut self, placed: Placed, outline: &Outline, Opened { number, is_first }: Opened) -> Check {
        let (outer, is_directive) = (self.innermost(), outline.traits.contains(Traits::DIRECTIVE));
        // `namespace a::b` is another way into `a`, which the paths do not show.
        if is_directive || outline.declares().len() > 1 || self.namespaces[outer].children.len() >= COUNTED_CHILDREN {
            self.see_all_namespaces();
        }
        if is_first {
            let path = fingerprint([self.namespaces[outer].path, placed.item.hash]);
            self.namespaces[number as usize].path = path;
            for &name in outline.declares() {
                let child = Child { row: self.names.row(name), meaning: for_name(path, name) };
                self.meanings[child.row] = self.meanings[child.row].wrapping_add(child.meaning);
                self.namespaces[outer].children.push(child);
            }
            if is_directive {
                self.directives = fingerprint([self.directives, path]);
            }
        }
        self.open.push(number as usize);
        self.count_children(number as usize, Fingerprint::wrapping_add);
        if is_first || is_directive { Check::Opening } else { Check::Bracket }
    }

    fn close_namespace(&mut self) -> Check {
        // The file itself is never closed.
        if let Some(number) = self.open.pop() {
            self.count_children(number, Fingerprint::wrapping_sub);
        }
        Check::Bracket
    }

    fn count_children(&mut self, namespace: usize, count: impl Fn(Fingerprint, Fingerprint) -> Fingerprint) {
        if !self.sees_all_namespaces {
            for child in &self.namespaces[namespace].children {
                self.meanings[child.row] = count(self.meanings[child.row], child.meaning);
            }
        }
    }

    fn see_all_namespaces(&mut self) {
        if !self.sees_all_namespaces {
            let closed: Vec<_> = (1..self.namespaces.len()).filter(|it| !self.open.contains(it)).collect();
            closed.into_iter().for_each(|number| self.count_children(number, Fingerprint::wrapping_add));
            self.sees_all_namespaces = true;
        }
    }

    fn declare(&mut self, outline: &Outline, meaning: Fingerprint) {
        for &name in outline.declares() {
            let sum = &mut self.meanings[self.names.row(name)];
            *sum = sum.wrapping_add(for_name(meaning, name));
        }
        if outline.traits.contains(Traits::DIRECTIVE) {
            self.directives = fingerprint([self.directives, meaning]);
        }
    }
}

/// Tells apart the names that one item declares.
fn for_name(meaning: Fingerprint, name: Symbol) -> Fingerprint {
    meaning.wrapping_mul(2 * name.index() as Fingerprint + 1)
}
