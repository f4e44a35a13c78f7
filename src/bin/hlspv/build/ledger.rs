//! The files that builds of one owner have written in a folder, which decide what a build may replace or remove.

use super::digest;
use super::folder::{LOCK, PACK, cannot_write};
use super::pack;
use crate::Failure;
use crate::inputs::{Identity, Inputs};
use crate::sorting::CompactSort;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[derive(Default)]
pub struct Ledger {
    files: BTreeMap<Box<str>, Entry>,
    /// What another manifest has written here too.
    foreign: FxHashSet<Box<str>>,
}

#[derive(Default)]
struct Entry {
    /// A digest is noted before the file is written, so after an interruption the file may have any of these.
    digests: SmallVec<[u128; 1]>,
    is_wanted: bool,
}

/// Whether `name` is one that a build could give an output. Others come from a damaged or forged journal.
pub fn is_within_folder(name: &str) -> bool {
    let is_usual = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.=%".contains(&byte);
    name.split('/').all(|step| !step.trim_matches('.').is_empty() && step.bytes().all(is_usual))
}

impl Ledger {
    pub fn note_ours(&mut self, name: &str, digest: u128) {
        let digests = &mut self.files.entry(name.into()).or_default().digests;
        if !digests.contains(&digest) {
            digests.push(digest);
        }
    }

    pub fn note_foreign(&mut self, name: &str) {
        self.foreign.insert(name.into());
    }

    /// Notes a file that the manifest asks for, with its digest unless it is left from an earlier build.
    pub fn keep(&mut self, name: String, digest: Option<u128>) {
        let entry = self.files.entry(name.into()).or_default();
        entry.is_wanted = true;
        if let Some(digest) = digest {
            entry.digests = [digest].into();
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, u128)> {
        self.files.iter().flat_map(|(name, entry)| entry.digests.iter().map(move |&digest| (&**name, digest)))
    }

    pub fn wanted(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|(_, entry)| entry.is_wanted).map(|(name, _)| &**name)
    }

    /// Refuses to replace a file of the user's own: one that no build is known to have written, and that is neither empty
    /// nor of the same kind as the output.
    pub fn check_replaceable(
        &self,
        folder: &Path,
        name: &str,
        is_of_kind: impl FnOnce(&Path) -> bool,
    ) -> Result<(), Failure> {
        let path = folder.join(name);
        let is_known = self.files.get(name).is_some_and(|entry| !entry.digests.is_empty());
        if is_known || !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) || is_of_kind(&path) {
            return Ok(());
        }
        let advice = "move it away, or choose another `out_dir`";
        Err(format!("cannot write `{}`: that would replace a file that no build wrote: {advice}", path.display())
            .into())
    }

    /// Removes the files that are no longer wanted, if they are just as they were written. Returns their names.
    pub fn sweep(&mut self, folder: &Path, inputs: &Inputs) -> Result<Vec<String>, Failure> {
        let mut doomed = FxHashMap::<_, Vec<_>>::default();
        for (name, entry) in self.files.extract_if(.., |_, entry| !entry.is_wanted) {
            let path = folder.join(&*name);
            if !self.foreign.contains(&name)
                && is_plain_file(folder, &name)
                && fingerprint(&name, &path).is_some_and(|found| entry.digests.contains(&found))
                && inputs.check([&path]).is_ok()
            {
                doomed.entry(Identity::of(&path)).or_default().push(String::from(name));
            }
        }
        // A wanted name may lead to the same file, through a link or where case makes no difference.
        if !doomed.is_empty() {
            self.wanted().for_each(|name| _ = doomed.remove(&Identity::of(folder.join(name))));
        }
        let mut names = Vec::from_iter(doomed.into_values().flatten());
        names.compact_sort();
        for path in names.iter().map(|name| folder.join(name)) {
            fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
        }
        Ok(names)
    }
}

/// Whether `name` leads to a file within `folder` without any link, and not into the folder of another build.
fn is_plain_file(folder: &Path, name: &str) -> bool {
    let kind = |name: &str| fs::symlink_metadata(folder.join(name)).ok().map(|found| found.file_type());
    let is_ours =
        |parent: &str| kind(parent).is_some_and(|it| it.is_dir()) && kind(&format!("{parent}/{LOCK}")).is_none();
    name.match_indices('/').all(|(at, _)| is_ours(&name[..at])) && kind(name).is_some_and(|it| it.is_file())
}

/// A pack is known by its directory, which has the digests of the rest.
fn fingerprint(name: &str, path: &Path) -> Option<u128> {
    if name == PACK { pack::read_directory(path).map(|it| digest::digest(&it)) } else { digest::of_file(path).ok() }
}

#[test]
fn no_name_leaves_the_folder() {
    for name in ["../a.spv", "a/../../b.spv", "/a.spv", "a\\..\\..\\b.spv", "C:a.spv", "", "a//b", "./a", ".. /a"] {
        assert!(!is_within_folder(name), "{name}");
    }
    assert!(is_within_folder("post/blur.RADIUS=%281%29.spv"));
}
