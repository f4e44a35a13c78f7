//! Reaches the words that no permutation does.
//!
//! For one in a branch that is left out, the branch is forced and the macros that it tests are defined. A header that is
//! never included is put at the end of a shader that could include it.

use super::findings::{Sight, Spot};
use super::{Search, Visit};
use crate::ide::decode;
use crate::ide::directives::{Directive, conditionals_at, directives};
use crate::ide::text::{trim_end, words};
use crate::source::IncludeResolver;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// A change to a text that moves none of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    /// Directives, and the shorter ones that take their places.
    replaced: Vec<(Range<usize>, &'static str)>,
    appended: String,
}

impl Patch {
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

    /// The text that a visit changes, as it reads it.
    pub(super) fn patched(&self, visit: &Visit) -> Option<String> {
        visit.patch.as_ref().map(|(file, patch)| patch.apply(self.text(file)))
    }

    fn words(&self, file: usize) -> &(String, Vec<usize>) {
        self.findings.files[file].words.get_or_init(|| {
            let text = self.text(&self.findings.files[file].name);
            let words = words(&text, &self.findings.names[0]);
            (if words.is_empty() { String::new() } else { text }, words)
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
                words.iter().map(|&offset| Spot { file, offset }).filter(|spot| !is_known(spot)).peekable();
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

    /// A visit that may reach a word, unless that has been `tried`.
    pub(super) fn detour(&self, spot: Spot, tried: &mut FxHashSet<(String, Patch)>) -> Option<Visit> {
        let file = &self.findings.files[spot.file];
        let (mut permutation, patch);
        if let Some((reader, inactive)) = &file.reader {
            let left_out = inactive.iter().find(|range| range.contains(&spot.offset))?;
            let (all, mut replaced) = (directives(&self.words(spot.file).0), Vec::new());
            permutation = self.visits[*reader].permutation.clone();
            for branches in conditionals_at(&all, spot.offset) {
                let is_left_out = |(own, _): &(&&Directive, _)| own.range.end + 1 >= left_out.start;
                let Some((own, earlier)) = branches.split_last().filter(is_left_out) else { continue };
                let wanted = earlier.iter().map(|it| (it, false)).chain([(own, true)]).filter(|it| it.0.name != "else");
                for (directive, is_taken) in wanted {
                    let new = [["#elif 0", "#elif 1"], ["#if 0", "#if 1"]][usize::from(directive.opens())]
                        [usize::from(is_taken)];
                    replaced.extend((directive.range.len() >= new.len()).then(|| (directive.range.clone(), new)));
                    // Those of compilers and platforms would bring in code that is not for this one.
                    for (name, is_positive) in directive.tested().into_iter().filter(|it| !it.0.starts_with('_')) {
                        permutation.options.defines.retain(|(other, _)| other != name);
                        permutation
                            .options
                            .defines
                            .extend((is_positive == is_taken).then(|| (name.into(), "1".into())));
                    }
                }
            }
            patch = (file.name.clone(), Patch { replaced, appended: String::new() });
        } else {
            permutation = self.visits[file.possible_reader?].permutation.clone();
            let appended = format!("\n#include \"{}\"\n", file.name);
            patch = (crate::ide::overlay::canonical(&permutation.file), Patch { replaced: Vec::new(), appended });
        }
        tried.insert(patch.clone()).then_some(Visit { permutation, patch: Some(patch) })
    }
}
