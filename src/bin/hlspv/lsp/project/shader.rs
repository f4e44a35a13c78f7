//! One main file with one entry point, and its permutations.

use super::{Project, anchored};
use crate::build::manifest::{self, Manifest};
use hlspv::Options;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ShaderKey {
    pub file: PathBuf,
    /// Tells apart the shaders of one file. It is empty if the flags are guessed.
    pub name: String,
}

pub struct Shader {
    pub key: ShaderKey,
    pub(super) flags: Flags,
}

pub(super) enum Flags {
    Listed {
        manifest: Arc<Manifest>,
        folder: PathBuf,
        target: usize,
        index: usize,
    },
    /// Each command of a database that compiles the file.
    Commands(Vec<Options>),
    Guessed(OnceLock<Box<Options>>),
}

impl Shader {
    pub fn guessed(file: &Path) -> Self {
        Shader { key: ShaderKey { file: file.into(), name: String::new() }, flags: Flags::Guessed(OnceLock::new()) }
    }

    pub fn is_configured(&self) -> bool {
        !matches!(self.flags, Flags::Guessed(_))
    }

    fn listed(&self) -> Option<&manifest::Shader> {
        let Flags::Listed { manifest, target, index, .. } = &self.flags else { return None };
        Some(&manifest.targets[*target].shaders[*index])
    }

    /// The bound of the indices of its permutations. A manifest may exclude some.
    pub fn len(&self) -> u32 {
        match &self.flags {
            Flags::Commands(all) => all.len() as u32,
            _ => self.listed().map_or(1, |shader| shader.space.len()),
        }
    }

    fn has(&self, index: u32) -> bool {
        index < self.len() && self.listed().is_none_or(|shader| shader.job(index).is_some())
    }

    /// The words that tell a permutation from the others of its file, and its flags.
    pub fn permutation(&self, project: &Project, index: u32) -> Option<(String, Options)> {
        let (mut words, options) = match &self.flags {
            Flags::Guessed(known) => {
                return self
                    .has(index)
                    .then(|| (String::new(), (**known.get_or_init(|| project.guess(&self.key.file).into())).clone()));
            }
            Flags::Commands(all) => {
                let own = all.get(index as usize)?;
                let varies = |define: &&(String, String)| all.iter().any(|other| !other.defines.contains(define));
                (
                    own.defines.iter().filter(varies).map(|(name, value)| format!("{name}={value}")).collect(),
                    own.clone(),
                )
            }
            Flags::Listed { manifest, folder, target, .. } => {
                let job = self.listed()?.job(index)?;
                let words = job.permutation().map(|(name, value)| format!("{name}={value}"));
                let mut words: Vec<_> = manifest.targets[*target].name.iter().cloned().chain(words).collect();
                let has_twin = project
                    .shaders_of(&self.key.file)
                    .filter_map(Shader::listed)
                    .any(|other| other.name != job.shader.name && other.entry() == job.shader.entry());
                words.splice(..0, has_twin.then(|| job.shader.name.clone()));
                (words, anchored(job.options(), folder))
            }
        };
        words.splice(..0, (options.entry() != "main").then(|| options.entry().to_owned()));
        Some((words.join(" "), options))
    }

    /// The permutation that gives its macros the values that they have among `defines`. One that is not among them is
    /// left undefined if it may be, and else has its first value.
    pub fn index_of(&self, defines: &[(String, String)]) -> Option<u32> {
        if let Flags::Commands(all) = &self.flags {
            return all.iter().position(|it| it.defines == defines).map(|index| index as u32);
        }
        let (space, mut digits, mut found) = (&self.listed()?.space, Vec::new(), None);
        for own in space.macros() {
            let wanted = defines.iter().rfind(|(name, _)| *name == own.name).map(|(_, value)| value);
            let digit_of = |wanted| own.values.iter().position(|value| value.as_ref() == wanted);
            digits.push(Some(digit_of(wanted).or(digit_of(None)).or(wanted.is_none().then_some(0))? as u32));
        }
        space.for_each_match(&digits, |index| found = Some(index));
        found
    }

    /// The indices of all its permutations if there are at most `most`. Otherwise the first, and others from all over.
    pub fn sample(&self, most: usize) -> Vec<u32> {
        let len = u64::from(self.len());
        let in_order = (0..self.len()).filter(|&index| self.has(index));
        let mut indices: Vec<_> = in_order.take(most + 1).collect();
        if indices.len() > most {
            // Steps by the golden ratio fall evenly on the values of each macro, however many those are.
            let spread = (1..64 * most as u64)
                .map(|step| (((step.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) * len) >> 32) as u32);
            let mut seen = std::collections::HashSet::new();
            let all = [indices[0], self.len() - 1].into_iter().chain(spread).chain(indices);
            indices = all.filter(|&index| self.has(index) && seen.insert(index)).take(most).collect();
        }
        indices
    }

    /// The permutations to offer in place of one: all of a few, or else those that differ from it in one macro.
    pub fn alternatives(&self, own: u32) -> Vec<u32> {
        const FEW: usize = 64;
        let Some(space) = self.listed().map(|shader| &shader.space).filter(|space| space.len() as usize > FEW) else {
            return (0..self.len()).filter(|&index| self.has(index)).collect();
        };
        let mut indices = vec![own];
        for free in 0..space.macros().len() {
            let digits: Vec<_> =
                (0..space.macros().len()).map(|it| (it != free).then(|| space.digit(own, it) as u32)).collect();
            space.for_each_match(&digits, |index| indices.extend((index != own && self.has(index)).then_some(index)));
        }
        indices
    }
}
