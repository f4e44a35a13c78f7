//! Reaches the words that no permutation does.
//!
//! For one in a branch that is left out, the branch is forced and the macros that it tests are defined. A header that is
//! never included is put at the end of a shader that could include it, and so is a use of a macro that has none. A rename
//! also takes these ways to the new name, and to each word that it edits.

use super::findings::{Sight, Spot};
use super::{Search, Visit};
use crate::ide::decode;
use crate::ide::directives::{Directive, conditionals_at, directives};
use crate::ide::overlay::canonical;
use crate::ide::text::{trim_end, words};
use crate::source::IncludeResolver;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The function that uses a macro which nothing else does.
pub(super) const PROBE: &str = "__hlspv_probe";

/// A change to a text that moves none of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    /// Directives, and the shorter ones that take their places.
    replaced: Vec<(Range<usize>, &'static str)>,
    appended: String,
}

impl Patch {
    /// The same for a text whose offsets have moved.
    pub fn moved(&self, new: impl Fn(usize) -> usize) -> Patch {
        let replaced = self.replaced.iter().map(|(range, text)| (new(range.start)..new(range.end), *text)).collect();
        Patch { replaced, appended: self.appended.clone() }
    }

    pub fn apply(&self, mut text: String) -> String {
        for (range, new) in &self.replaced {
            let blanks = text[range.clone()].bytes().skip(new.len()).map(|it| if it == b'\n' { '\n' } else { ' ' });
            text.replace_range(range.clone(), &new.chars().chain(blanks).collect::<String>());
        }
        text + &self.appended
    }
}

impl Search<'_> {
    pub(super) fn text(&self, file: &str) -> String {
        self.sources.read(file).map(decode).unwrap_or_default()
    }

    /// The file that a visit changes, and its text as the visit reads it.
    pub(super) fn patched(&self, visit: &Visit) -> Option<(String, String)> {
        visit.patch.as_ref().map(|(file, patch)| (file.clone(), patch.apply(self.text(file))))
    }

    pub(super) fn words(&self, file: usize) -> &(String, Vec<Vec<usize>>) {
        self.findings.files[file].words.get_or_init(|| {
            let text = self.text(&self.findings.files[file].name);
            let words: Vec<_> = self.findings.names.iter().map(|name| words(&text, name)).collect();
            (if words.iter().all(Vec::is_empty) { String::new() } else { text }, words)
        })
    }

    /// The words that could stand for what is sought, and that no unit has given a meaning.
    pub(super) fn unreached(&self) -> Vec<Spot> {
        let findings = &self.findings;
        let is_known = |spot: &Spot| findings.meanings.contains_key(spot) || findings.declarations.contains_key(spot);
        if !is_known(&self.start) {
            return vec![self.start];
        }
        let linked = self.linked();
        let sights: Vec<_> =
            linked.iter().filter_map(|spot| Some((spot.file, findings.declarations.get(spot)?))).collect();
        let mut found = Vec::new();
        for (file, known) in findings.files.all.iter().enumerate().filter(|(_, file)| !file.is_built_in) {
            let is_in_sight = |&(own, sight): &(usize, &Sight), offset: usize, is_member: bool| match sight {
                Sight::Local(scope) => own == file && scope.contains(&offset) && !is_member,
                Sight::Member => true,
                Sight::Global => !is_member,
                // In a file that was read, the word is some other unit's.
                Sight::Macro => known.reader.is_none(),
            };
            if sights.iter().all(|&(own, sight)| own != file && matches!(sight, Sight::Local(_))) {
                continue;
            }
            let (text, words) = self.words(file);
            let mut unknown =
                words[0].iter().map(|&offset| Spot { file, offset }).filter(|spot| !is_known(spot)).peekable();
            let all = if unknown.peek().is_some() { directives(text) } else { Vec::new() };
            found.extend(unknown.filter(|&Spot { offset, .. }| {
                let (name, before) = (findings.names[0].as_str(), trim_end(&text[..offset]));
                let is_code = all.iter().find(|it| it.range.contains(&offset)).is_none_or(|directive| {
                    let is_pasted =
                        before.ends_with("##") || text[offset + name.len()..].trim_start().starts_with("##");
                    let is_free = |(own, parameters): (&str, Option<Vec<_>>)| {
                        own != name && !parameters.unwrap_or_default().contains(&name)
                    };
                    !is_pasted && directive.definition().is_some_and(is_free)
                });
                sights
                    .iter()
                    .any(|it| (is_code || *it.1 == Sight::Macro) && is_in_sight(it, offset, before.ends_with('.')))
            }));
        }
        found
    }

    /// The words that every visit has left out, and that a rename would edit or could clash with.
    pub(super) fn unread(&self) -> Vec<Spot> {
        let findings = &self.findings;
        if findings.names.len() == 1 {
            return Vec::new();
        }
        let linked = self.linked();
        let is_in_sight = |spot: &Spot| {
            linked.iter().any(|own| match findings.declarations.get(own) {
                Some(Sight::Local(scope)) => own.file == spot.file && scope.contains(&spot.offset),
                sight => sight.is_some(),
            })
        };
        let files = (0..findings.files.all.len()).filter(|&file| !findings.files[file].is_built_in);
        let namesakes = files.flat_map(|file| self.words(file).1[1].iter().map(move |&offset| Spot { file, offset }));
        let is_unread = |spot: &Spot| !findings.active.contains(spot) && !findings.files[spot.file].is_built_in;
        linked.iter().copied().chain(namesakes).filter(is_unread).filter(is_in_sight).collect()
    }

    /// A visit that may reach a word, unless that has been `tried`.
    pub(super) fn detour(&self, spot: Spot, tried: &mut FxHashSet<(String, Patch)>) -> Option<Visit> {
        let file = &self.findings.files[spot.file];
        let (reader, inactive) = match &file.reader {
            Some((reader, inactive)) => (*reader, Some(inactive)),
            None => (file.possible_reader?, None),
        };
        let (mut permutation, all) = (self.visits[reader].permutation.clone(), directives(&self.words(spot.file).0));
        let main = canonical(&permutation.file);
        let at_end = |appended| (main, Patch { replaced: Vec::new(), appended });
        let patch = match inactive.map(|ranges| ranges.iter().find(|range| range.contains(&spot.offset))) {
            None => at_end(format!("\n#include \"{}\"\n", file.name)),
            Some(None) => {
                let (name, parameters) = all.iter().find(|it| it.range.contains(&spot.offset))?.definition()?;
                // An unknown name has no type, so what depends on an argument gets no meaning by chance.
                let arguments = parameters.map(|all| format!("({})", vec!["__hlspv_argument"; all.len()].join(", ")));
                at_end(format!("\nvoid {PROBE}() {{ {name}{}; }}\n", arguments.unwrap_or_default()))
            }
            Some(Some(left_out)) => {
                let mut conditionals = conditionals_at(&all, spot.offset);
                conditionals.retain(|branches| branches.last().is_some_and(|own| own.range.end + 1 >= left_out.start));
                let replaced = conditionals
                    .iter()
                    .flat_map(|it| force(it, &self.findings.names, &mut permutation.options.defines))
                    .collect();
                (file.name.clone(), Patch { replaced, appended: String::new() })
            }
        };
        tried.insert(patch.clone()).then_some(Visit { permutation, patch: Some(patch) })
    }
}

/// The directives that make a conditional take the last of these branches. It also sets the macros that they test, so
/// that other conditionals agree, except for those that are `sought`.
fn force(
    branches: &[&Directive],
    sought: &[String],
    defines: &mut Vec<(String, String)>,
) -> Vec<(Range<usize>, &'static str)> {
    let mut replaced = Vec::new();
    for (index, directive) in branches.iter().enumerate().filter(|(_, it)| it.name != "else") {
        let is_taken = index + 1 == branches.len();
        let [skipping, taking] = if directive.opens() { ["#if 0", "#if 1"] } else { ["#elif 0", "#elif 1"] };
        let new = if is_taken { taking } else { skipping };
        replaced.extend((directive.range.len() >= new.len()).then(|| (directive.range.clone(), new)));
        // Those of compilers and platforms would bring in code that is not for this one.
        let is_free = |name: &str| !name.starts_with('_') && sought.iter().all(|it| it != name);
        for (name, is_positive) in directive.tested().into_iter().filter(|(name, _)| is_free(name)) {
            defines.retain(|(other, _)| other != name);
            defines.extend((is_positive == is_taken).then(|| (name.into(), "1".into())));
        }
    }
    replaced
}
