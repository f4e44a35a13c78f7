//! What the check of each item has found, by its fingerprint.

use super::names::Names;
use super::outline::{Outline, Traits};
use super::survey::Check;
use super::{Fingerprint, Placed, Role, Selection, Survey, item_at};
use crate::diagnostic::Code;
use crate::source::locked;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::RwLock;

/// The verdicts of a session.
#[derive(Default)]
pub(crate) struct Verdicts(RwLock<Known>);

#[derive(Default)]
struct Known {
    /// An index of `verdicts`, or none if the check found nothing.
    by_fingerprint: FxHashMap<[u64; 2], Option<std::num::NonZeroU32>>,
    verdicts: Vec<Verdict>,
    /// The items that are [`Status::Bound`], each with the number of the options under which it is.
    bound: FxHashSet<([u64; 2], u32)>,
    /// The labels of the specializations that a compile has missed, which are never [`Status::Spare`] again.
    missed: FxHashSet<u32>,
}

#[derive(Default)]
struct Verdict {
    /// That of the instance which it defines, if it is an explicit specialization of a class.
    label: Option<u32>,
    is_needed: bool,
    has_effect: bool,
    /// Each with its offset, if it lies in the item itself.
    warnings: FxHashSet<(Code, Option<u32>)>,
}

/// Something that the analysis of a selection gave. Tokens are counted in the whole unit.
#[derive(Clone, Copy)]
pub(crate) enum Finding {
    /// `cause` is the last token that it points to.
    Warning { code: Code, at: u32, cause: u32 },
    /// A variable that counts though nothing uses it, as a resource does by taking a binding.
    Global { at: u32 },
    /// A function that a library exports.
    Export { at: u32 },
    /// Anything else that changes the module though no entry point reaches it.
    Effect { at: u32 },
    /// An instance of a class template, at the name in its definition.
    Instance { at: u32, label: u32 },
}

/// What a unit must do with an item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    /// Leave it out, unless something mentions it.
    Optional,
    /// The same, for a specialization that matters only to a unit which makes an instance with this label.
    Spare(u32),
    /// The same, for resources that say where they are bound. It holds unless another leaves its binding to the compiler.
    Bound,
    /// Keep it, but for the methods that nothing mentions.
    Needed,
    /// Keep all of it, since its check may change the module.
    Effective,
    /// Keep all of it, for the warnings that it has.
    Warned,
    Unchecked,
}

impl Status {
    /// Whether its check is known to give no message.
    pub fn is_silent(self) -> bool {
        matches!(self, Status::Optional | Status::Spare(_) | Status::Bound | Status::Needed)
    }
}

/// Verdicts that hold once their compile has proved free of errors.
pub(crate) struct Lessons {
    verdicts: Vec<(Fingerprint, Verdict)>,
    bound: Vec<([u64; 2], u32)>,
}

fn key(fingerprint: Fingerprint) -> [u64; 2] {
    [fingerprint as u64, (fingerprint >> 64) as u64]
}

impl Verdicts {
    /// About how much memory it has taken.
    pub fn bytes(&self) -> usize {
        let known = locked(self.0.read());
        (known.by_fingerprint.capacity() + known.bound.capacity()) * 25
            + known.verdicts.len() * 2 * size_of::<Verdict>()
    }

    /// `is_shown` says whether a warning would be shown at a token of the whole unit, or else whether it may be anywhere.
    pub fn statuses(
        &self,
        items: &[Placed],
        survey: &Survey,
        options: u32,
        mut is_shown: impl FnMut(Code, Option<u32>) -> bool,
    ) -> Vec<Status> {
        let known = locked(self.0.read());
        let status = |(placed, &check): (&Placed, &Check)| {
            let is_unit_wide = placed.outline.is_some_and(|outline| outline.traits.contains(Traits::UNIT_WIDE));
            let fingerprint = match check {
                Check::Unknown => return Status::Unchecked,
                Check::Opening => return Status::Needed,
                Check::Bracket => return Status::Optional,
                _ if is_unit_wide => return Status::Effective,
                Check::Settled(fingerprint) | Check::Unsettled(fingerprint) => key(fingerprint),
            };
            let Some(number) = known.by_fingerprint.get(&fingerprint) else { return Status::Unchecked };
            let Some(verdict) = number.map(|number| &known.verdicts[number.get() as usize - 1]) else {
                return Status::Optional;
            };
            match verdict.status(|code, offset| is_shown(code, offset.map(|offset| placed.start + offset))) {
                Status::Needed if known.bound.contains(&(fingerprint, options)) => Status::Bound,
                Status::Spare(label) if known.missed.contains(&label) => Status::Optional,
                status => status,
            }
        };
        items.iter().zip(&survey.checks).map(status).collect()
    }

    pub fn note_missed(&self, labels: &FxHashSet<u32>) {
        locked(self.0.write()).missed.extend(labels);
    }

    pub fn add(&self, lessons: Lessons) {
        let mut known = locked(self.0.write());
        known.bound.extend(lessons.bound);
        let Known { by_fingerprint, verdicts, .. } = &mut *known;
        for (fingerprint, verdict) in lessons.verdicts {
            let number = by_fingerprint.entry(key(fingerprint)).or_default();
            if verdict.status(|_, _| true) != Status::Optional {
                let number = number.get_or_insert_with(|| {
                    verdicts.push(Verdict::default());
                    std::num::NonZeroU32::MIN.saturating_add(verdicts.len() as u32 - 1)
                });
                let all = &mut verdicts[number.get() as usize - 1];
                (all.is_needed, all.has_effect) =
                    (all.is_needed | verdict.is_needed, all.has_effect | verdict.has_effect);
                all.label = all.label.or(verdict.label);
                all.warnings.extend(verdict.warnings);
            }
        }
    }
}

impl Verdict {
    fn status(&self, mut is_shown: impl FnMut(Code, Option<u32>) -> bool) -> Status {
        let is_warned = self.warnings.iter().any(|&(code, offset)| is_shown(code, offset));
        match () {
            () if self.has_effect || self.is_needed && is_warned => Status::Effective,
            () if self.is_needed => Status::Needed,
            () if is_warned => Status::Warned,
            () => self.label.map_or(Status::Optional, Status::Spare),
        }
    }

    fn add(&mut self, finding: Finding, offset: Option<u32>) {
        match finding {
            Finding::Warning { code, .. } => _ = self.warnings.insert((code, offset)),
            Finding::Global { .. } => self.is_needed = true,
            Finding::Export { .. } | Finding::Effect { .. } => self.has_effect = true,
            Finding::Instance { label, .. } => self.label = Some(label),
        }
    }
}

impl Lessons {
    /// The verdicts on the items that were [`Status::Unchecked`]. Their statuses become what their effects call for.
    /// There are none if a finding lies in no item.
    pub fn new(
        items: &[Placed],
        survey: &Survey,
        analyzed: &Selection,
        statuses: &mut [Status],
        findings: &[Finding],
    ) -> Option<Self> {
        let mut verdicts: FxHashMap<usize, Verdict> = FxHashMap::default();
        // An instance is checked once, so what is found in a template counts for all that may instantiate it.
        let (mut spreading, mut own_bits) = (Vec::<Finding>::new(), vec![0_u64; items.len()]);
        let mut spread_from = |index: usize, finding: Finding| {
            let is_alike = |other: &Finding| match (*other, finding) {
                (Finding::Warning { code, .. }, Finding::Warning { code: own, .. }) => code == own,
                (Finding::Effect { .. }, Finding::Effect { .. }) => true,
                _ => false,
            };
            let kind = spreading.iter().position(is_alike).unwrap_or_else(|| {
                spreading.push(finding);
                spreading.len() - 1
            });
            own_bits[index] |= 1 << (kind % 64);
        };
        for &finding in findings {
            let (Finding::Warning { at, .. }
            | Finding::Global { at }
            | Finding::Export { at }
            | Finding::Effect { at }
            | Finding::Instance { at, .. }) = finding;
            let index = item_at(items, at)?;
            let outline = items[index].outline?;
            let is_late = outline.is_late(at - items[index].start);
            let finding = match finding {
                Finding::Export { .. } if outline.traits.contains(Traits::EXPORTED) && !is_late => continue,
                Finding::Export { at } => Finding::Effect { at },
                Finding::Instance { .. } if is_late || !outline.is_only_explicit_class() => continue,
                other => other,
            };
            if is_late && !matches!(finding, Finding::Global { .. }) {
                spread_from(index, finding);
            }
            verdicts.entry(index).or_default().add(finding, Some(at - items[index].start));
            if let Finding::Warning { cause, .. } = finding
                && let Some(later) = item_at(items, cause).filter(|&later| later > index)
            {
                verdicts.entry(later).or_default().add(finding, None);
            }
        }
        let declarations = analyzed.items().filter(|&index| items[index].role == Role::Declaration);
        let outlines = declarations.filter_map(|index| Some((index, items[index].outline?))).collect::<Vec<_>>();
        for &(index, _) in outlines.iter().filter(|(_, outline)| outline.traits.contains(Traits::SPREADS)) {
            spread_from(index, Finding::Effect { at: items[index].start });
        }
        let reached = (!spreading.is_empty()).then(|| spread(&outlines, &survey.names, &own_bits));

        let mut lessons = Vec::new();
        for (index, outline) in outlines {
            let (status @ Status::Unchecked, Some(fingerprint)) =
                (&mut statuses[index], survey.checks[index].fingerprint())
            else {
                continue;
            };
            let mut verdict = verdicts.remove(&index).unwrap_or_default();
            if let Some(reached) = reached.as_ref().filter(|_| !outline.traits.contains(Traits::GENERIC)) {
                let names = outline.head().iter().chain(outline.bodies());
                let bits = names.fold(0, |all, &name| all | reached[survey.names.row(name)]);
                let kinds = spreading.iter().enumerate().filter(|(kind, _)| bits >> (kind % 64) & 1 == 1);
                kinds.for_each(|(_, &finding)| verdict.add(finding, None));
            }
            verdict.is_needed |= outline.traits.contains(Traits::DIRECTIVE);
            verdict.has_effect |= matches!(survey.checks[index], Check::Unsettled(_));
            *status = verdict.status(|_, _| false);
            lessons.push((fingerprint, verdict));
        }
        // A later declaration may add to what is found in an earlier one, as a definition does to its prototype.
        for (index, verdict) in verdicts {
            let (Some(fingerprint), known) = (survey.checks[index].fingerprint(), statuses[index]) else { continue };
            let is_idle = matches!(known, Status::Optional | Status::Spare(_) | Status::Warned);
            if verdict.has_effect && known != Status::Effective || verdict.is_needed && is_idle {
                statuses[index] = Status::Effective;
            } else if verdict.warnings.is_empty() {
                continue;
            }
            lessons.push((fingerprint, verdict));
        }
        Some(Lessons { verdicts: lessons, bound: Vec::new() })
    }

    /// Notes the items whose globals are all among `descriptors`, the tokens of those that have their own bindings.
    pub fn add_bound(
        &mut self,
        items: &[Placed],
        survey: &Survey,
        statuses: &[Status],
        findings: &[Finding],
        descriptors: &FxHashSet<u32>,
        options: u32,
    ) {
        let mut is_bound: FxHashMap<usize, bool> = FxHashMap::default();
        for &finding in findings {
            if let Finding::Global { at } = finding
                && let Some(index) = item_at(items, at).filter(|&index| statuses[index] == Status::Needed)
            {
                let is_plain = items[index].outline.is_some_and(|it| !it.traits.contains(Traits::DIRECTIVE));
                *is_bound.entry(index).or_insert(is_plain) &= descriptors.contains(&at);
            }
        }
        let checks =
            is_bound.into_iter().filter(|&(_, is)| is).filter_map(|(index, _)| survey.checks[index].fingerprint());
        self.bound.extend(checks.map(|fingerprint| (key(fingerprint), options)));
    }
}

/// For each row of `names`, the union of the bits of the items that its declarations lead to, themselves included.
fn spread(outlines: &[(usize, &Outline)], names: &Names, own_bits: &[u64]) -> Vec<u64> {
    /// After so many, every name is taken to lead everywhere.
    const PASSES: usize = 8;
    let mut reached = vec![0; names.rows()];
    for _ in 0..PASSES {
        let mut is_stable = true;
        for &(index, outline) in outlines {
            let bits = outline.head().iter().fold(own_bits[index], |all, &name| all | reached[names.row(name)]);
            for &name in outline.declares() {
                is_stable &= bits & !reached[names.row(name)] == 0;
                reached[names.row(name)] |= bits;
            }
        }
        if is_stable {
            return reached;
        }
    }
    reached[1..].fill(own_bits.iter().fold(0, |all, own| all | own));
    reached
}
