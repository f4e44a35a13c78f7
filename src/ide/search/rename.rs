//! Renaming. The edits are given only if all the units, read again with them, have the same tokens but for the name,
//! link the same places and have no new error.

use super::findings::{Findings, Sight, Spot};
use super::{Project, Refusal, Search, Visit, tokens};
use crate::ide::directives::{conditionals_at, directives};
use crate::ide::text::{closing_bracket, code_only, trim_end};
use crate::ide::{Analyzer, Document, Place, is_identifier, word_at};
use std::collections::{BTreeMap, BTreeSet};

impl Analyzer {
    /// The places at which to write `new`, so that what is named at an offset is called that.
    pub fn rename(
        &mut self,
        document: Document,
        offset: usize,
        new: &str,
        project: &dyn Project,
    ) -> Result<Vec<Place>, Refusal> {
        if !is_identifier(new) {
            return Err(Refusal::new(format!("`{new}` cannot be a name")));
        } else if document.text[word_at(document.text, offset)] == *new {
            return Ok(Vec::new());
        }
        let mut search = Search::run(self, document, offset, Some(new), project)?;
        let spots = search.linked();
        search.check_reach(&spots)?;
        search.try_out(&spots)?;
        search.check_branches(&spots)?;
        Ok(spots.into_iter().filter_map(|spot| search.place(spot)).collect())
    }
}

/// The offsets that are edited in each file, in order.
struct Edits<'a> {
    offsets: BTreeMap<usize, Vec<usize>>,
    old: &'a str,
    new: &'a str,
}

impl Edits<'_> {
    fn apply(&self, file: usize, text: &str) -> String {
        let (mut edited, mut from) = (String::new(), 0);
        for &offset in self.offsets.get(&file).into_iter().flatten() {
            edited.extend([text.get(from..offset).unwrap_or_default(), self.new]);
            from = offset + self.old.len();
        }
        edited + text.get(from..).unwrap_or_default()
    }

    /// Where an offset is in the edited text.
    fn moved(&self, file: usize, offset: usize) -> usize {
        let earlier = self.offsets.get(&file).map_or(0, |all| all.partition_point(|&at| at < offset));
        offset + earlier * self.new.len() - earlier * self.old.len()
    }

    /// Where a place of the edited text was.
    fn undo(&self, Spot { file, offset }: Spot) -> Spot {
        let offsets = self.offsets.get(&file).into_iter().flatten().enumerate();
        let earlier =
            offsets.take_while(|&(index, at)| at + index * self.new.len() - index * self.old.len() < offset).count();
        Spot { file, offset: (offset + earlier * self.old.len()).saturating_sub(earlier * self.new.len()) }
    }
}

impl Search<'_> {
    fn refuse(&self, spot: Spot, reason: String) -> Result<(), Refusal> {
        Err(Refusal { reason, place: self.place(spot) })
    }

    /// Fails if something that may stand for the same thing cannot be edited.
    fn check_reach(&self, spots: &BTreeSet<Spot>) -> Result<(), Refusal> {
        let (findings, name) = (&self.findings, &self.findings.names[0]);
        if let Some(fixed) = spots.iter().find(|spot| findings.files[spot.file].is_built_in) {
            let user = findings.meanings.iter().find(|(spot, own)| own.contains(fixed) && *spot != fixed);
            let user = findings
                .meanings
                .get(&self.start)
                .filter(|own| own.contains(fixed))
                .map_or(user.map(|it| *it.0), |_| None);
            let is_flag = findings.files[fixed.file].name == "<command line>";
            let reason = if is_flag { "is named by a shader's flags" } else { "is built in" };
            return self.refuse(user.unwrap_or(self.start), format!("`{name}` {reason}"));
        }
        if let Some((spot, reason)) = spots.iter().find_map(|spot| findings.obstacles.get(spot)) {
            return self.refuse(*spot, format!("`{name}` cannot be renamed: {reason}"));
        }
        match self.unreached().first() {
            Some(&spot) if spot == self.start => self.refuse(spot, format!("no shader gives this `{name}` a meaning")),
            Some(&spot) => {
                self.refuse(spot, format!("another `{name}` may be the same one, but no shader gives it a meaning"))
            }
            None => Ok(()),
        }
    }

    /// Fails if a local name in one `#if` could hide the other name in a later one. No visit need have taken both.
    fn check_branches(&self, spots: &BTreeSet<Spot>) -> Result<(), Refusal> {
        let (findings, [old, new]) = (&self.findings, [0, 1].map(|index| &self.findings.names[index]));
        for (local, sight) in findings.declarations.iter().filter(|(it, _)| !findings.files[it.file].is_built_in) {
            let (Sight::Local(scope), (text, words)) = (sight, self.words(local.file)) else { continue };
            let is_renamed = spots.contains(local);
            if !is_renamed && !words[1].contains(&local.offset) {
                continue;
            }
            let others = words[usize::from(is_renamed)].iter().map(|&offset| Spot { offset, ..*local });
            let is_later = |it: &Spot| (local.offset..scope.end).contains(&it.offset);
            for other in others.filter(|it| is_later(it) && (is_renamed || spots.contains(it))) {
                let (code, all) = (code_only(text), directives(text));
                let [first, second] = [local.offset, other.offset].map(|offset| {
                    conditionals_at(&all, offset).iter().map(|it| it[0].range.start).collect::<BTreeSet<_>>()
                });
                let is_hidden = closing_bracket(&code[local.offset..other.offset], b'{', b'}').is_none()
                    && !trim_end(&code[..other.offset]).ends_with(['.', ':']);
                if is_hidden && !first.is_subset(&second) && !second.is_subset(&first) {
                    return self
                        .refuse(other, format!("`{old}` and another `{new}` would meet if two `#if`s both held"));
                }
            }
        }
        Ok(())
    }

    /// The first place where the tokens of a visit differ by more than the edits, which have given it these `texts`.
    fn changed_token(&mut self, visit: &Visit, texts: &[(String, &str)], edits: &Edits) -> Option<Refusal> {
        let (patched, aliases) = (Vec::from_iter(self.patched(visit)), &self.findings.files.aliases);
        let before = visit.read(self.analyzer, &patched, aliases, &self.sources, |unit| Some(tokens::all(unit)))?;
        let after = visit.read(self.analyzer, texts, aliases, &self.sources, |unit| Some(tokens::all(unit)));
        let after = after.unwrap_or_default();
        let index = tokens::first_change(&before, &after, edits.old, edits.new)?;
        let [was, is] =
            [&before, &after].map(|all| all.get(index).map_or("nothing".into(), |it| format!("`{}`", it.text)));
        let place =
            before.get(index).or(before.last()).and_then(|it| it.place.clone()).or_else(|| self.place(self.start));
        Some(Refusal { reason: format!("the preprocessor would give {is} here in place of {was}"), place })
    }

    fn try_out(&mut self, spots: &BTreeSet<Spot>) -> Result<(), Refusal> {
        let [old, new] = [0, 1].map(|index| self.findings.names[index].clone());
        let mut edits = Edits { offsets: BTreeMap::new(), old: &old, new: &new };
        spots.iter().for_each(|spot| edits.offsets.entry(spot.file).or_default().push(spot.offset));
        let mut after = Findings::new([old.as_str(), &new]);
        after.files = self.findings.files.clone();
        let edited =
            |&file: &usize| (after.files[file].name.clone(), edits.apply(file, &self.text(&after.files[file].name)));
        let texts: Vec<_> = edits.offsets.keys().map(edited).collect();
        let mut changed_token = None;
        for (number, visit) in self.visits.clone().iter().enumerate() {
            self.project.goes_on(number, self.visits.len()).then_some(()).ok_or_else(Refusal::cancelled)?;
            let patched = visit.patch.as_ref().map(|(name, patch)| {
                let file = after.files.number(name);
                (name.clone(), patch.moved(|at| edits.moved(file, at)).apply(edits.apply(file, &self.text(name))))
            });
            let texts: Vec<_> = patched.iter().chain(&texts).map(|(name, text)| (name.clone(), &**text)).collect();
            after.read(self.analyzer, visit, number, &texts, &self.sources);
            if changed_token.is_none() && after.digests.get(&number) != self.findings.digests.get(&number) {
                changed_token = self.changed_token(visit, &texts, &edits);
            }
        }

        let mut obstacles = after.obstacles.iter().map(|(&spot, &(_, reason))| (edits.undo(spot), reason));
        if let Some((spot, reason)) = obstacles.find(|(spot, _)| spots.contains(spot)) {
            return self.refuse(spot, format!("`{new}` cannot be its name: {reason}"));
        }
        let before = &self.findings;
        let is_macro = |spot: &Spot| before.declarations.get(spot) == Some(&Sight::Macro);
        let undone =
            |(&spot, own): (&Spot, &BTreeSet<Spot>)| (edits.undo(spot), own.iter().map(|&it| edits.undo(it)).collect());
        let meanings: BTreeMap<Spot, BTreeSet<Spot>> = after.meanings.iter().map(undone).collect();
        let changed =
            before.meanings.keys().chain(meanings.keys()).find(|it| before.meanings.get(it) != meanings.get(it));
        if let Some(&other) =
            changed.and_then(|it| meanings.get(it)?.iter().find(|it| is_macro(it) && !spots.contains(it)))
        {
            return self.refuse(other, format!("`{new}` is a macro"));
        }
        let is_new =
            |&(&(spot, code), _): &(&(Spot, &'static str), _)| !before.errors.contains_key(&(edits.undo(spot), code));
        match (after.errors.iter().find(is_new), changed) {
            (Some((&(spot, _), message)), _) => {
                self.refuse(edits.undo(spot), format!("that would be an error: {message}"))
            }
            (_, Some(&spot)) if spots.contains(&spot) => {
                self.refuse(spot, format!("a use of `{old}` would name another `{new}`"))
            }
            (_, Some(&spot)) => self.refuse(spot, format!("`{old}` would take the place of another `{new}`")),
            (None, None) => changed_token.map_or(Ok(()), Err),
        }
    }
}
