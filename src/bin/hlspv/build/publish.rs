//! Ends the build of a target: its index or its pack, and the journal that the next build starts from.
//!
//! A job that has failed keeps the module that it had, marked as stale, so that a running engine never loses one.

use super::digest::digest;
use super::folder::{self, INDEX, PACK};
use super::journal;
use super::ledger::Ledger;
use super::pack::{Layout, Packed};
use super::plan::{JobId, Plan, Product, State};
use super::report::LONGEST_LIST;
use super::run::{SPIRV_MAGIC, Setting};
use crate::{Failure, files};
use hlspv::pack::Pack;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::Path;

const INDEX_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Index<T> {
    version: u32,
    shaders: T,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    file: &'a str,
    profile: &'a str,
    entry: &'a str,
    permutation: BTreeMap<&'a str, &'a str>,
    spirv: String,
    reflection: Option<String>,
    stale: bool,
}

/// What an earlier index says that a module was made from.
#[derive(Deserialize)]
struct Origin {
    file: String,
    profile: String,
    entry: String,
    spirv: String,
}

/// By the names of their modules.
fn origins(index: &Path) -> Option<FxHashMap<String, Origin>> {
    let index: Index<Vec<Origin>> = serde_json::from_reader(BufReader::new(File::open(index).ok()?)).ok()?;
    Some(index.shaders.into_iter().map(|origin| (origin.spirv.clone(), origin)).collect())
}

/// A list that is never held in memory.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Refuses to go on if the index or the pack would take the place of a file of the user's own.
pub fn check_place(Setting { target, folder, .. }: Setting, ledger: &Ledger) -> Result<(), Failure> {
    if target.is_packed {
        ledger.check_replaceable(&folder.path, PACK, |path| folder::starts_with(path, &Pack::MAGIC))
    } else {
        ledger.check_replaceable(&folder.path, INDEX, |path| origins(path).is_some())
    }
}

/// Tells the ledger of the files that the jobs have.
pub fn keep_files(setting: Setting, plan: &Plan, ledger: &mut Ledger) {
    for id in plan.jobs() {
        let (job, product) = (setting.job(id), plan.product(id));
        let name = job.name();
        ledger.keep(format!("{name}.spv"), product.map(|it| it.spirv));
        if job.shader.is_reflected() {
            ledger.keep(format!("{name}.json"), product.and_then(|it| it.reflection));
        }
    }
}

pub fn index(setting: Setting, plan: &Plan, ledger: &mut Ledger) -> Result<(), Failure> {
    let folder = &setting.folder.path;
    let has_failures = plan.jobs().any(|id| plan.product(id).is_none());
    let origins = has_failures.then(|| origins(&folder.join(INDEX))).flatten().unwrap_or_default();
    let entry = |id| {
        let (job, stale) = (setting.job(id), plan.product(id).is_none());
        let (shader, name) = (job.shader, job.name());
        let [spirv, json] = ["spv", "json"].map(|extension| format!("{name}.{extension}"));
        if stale && !files::load(folder.join(&spirv)).is_ok_and(|old| old.starts_with(&SPIRV_MAGIC)) {
            return None;
        }
        let old = origins.get(&spirv).filter(|_| stale);
        Some(Entry {
            name: &shader.name,
            file: old.map_or(&shader.file, |it| &it.file),
            profile: old.map_or(&shader.profile, |it| &it.profile),
            entry: old.map_or(shader.entry(), |it| &it.entry),
            permutation: job.permutation().collect(),
            spirv,
            reflection: Some(json).filter(|json| shader.is_reflected() && (!stale || folder.join(json).is_file())),
            stale,
        })
    };
    let index = Index { version: INDEX_VERSION, shaders: Lazy(|| plan.jobs().filter_map(entry)) };
    let write = |out: &mut dyn Write| {
        serde_json::to_writer_pretty(&mut *out, &index)?;
        out.write_all(b"\n")
    };
    let digest = folder::update(&folder.join(INDEX), write, |digest| setting.notes.add(|it| it.wrote(INDEX, digest)))?;
    ledger.keep(INDEX.into(), Some(digest));
    Ok(())
}

/// Writes the pack unless it is as the `old` directory says. Lists the jobs whose bytes change, if that is wanted.
pub fn pack(
    setting: Setting,
    plan: &Plan,
    old: &[u8],
    ledger: &mut Ledger,
    changed: Option<&mut Vec<JobId>>,
) -> Result<(), Failure> {
    let (Setting { target, blobs, .. }, path) = (setting, setting.folder.path.join(PACK));
    let earlier = |id: JobId| {
        let job = setting.job(id);
        let found = Pack::new(old).ok()?.find(&job.shader.name, &Vec::from_iter(job.permutation()))?;
        let product = Product { spirv: found.spirv.digest, reflection: found.reflection.map(|blob| blob.digest) };
        Some(Packed { product, stale_entry_point: Some(found.entry_point) })
    };
    let is_whole = |old: &Packed| old.product.parts().all(|(_, digest)| blobs.size(digest).is_some());
    let layout = Layout::new(&target.shaders, blobs, |id| match plan.product(id) {
        Some(product) => Some(Packed { product, stale_entry_point: None }),
        None if plan.state(id) == State::Absent => None,
        None => earlier(id).filter(is_whole),
    });
    let layout = layout.map_err(|error| folder::cannot_write(&path, &error))?;
    let digest = digest(&layout.directory);
    // Every blob has been checked by now, and first in the old pack.
    if layout.directory != old || blobs.has_seen_damage() {
        folder::replace(&path, |out| layout.write(blobs, out), |_| setting.notes.add(|it| it.wrote(PACK, digest)))?;
        if let Some(changed) = changed {
            let differs =
                |&id: &JobId| plan.product(id).is_some_and(|new| earlier(id).is_none_or(|old| old.product != new));
            changed.extend(plan.jobs().filter(differs).take(LONGEST_LIST + 1));
        }
    }
    ledger.keep(PACK.into(), Some(digest));
    Ok(())
}

/// Writes the journal afresh, with only what still holds. That of a pack's shard has the modules too.
pub fn journal(setting: Setting, plan: &Plan, ledger: &Ledger) -> Result<(), Failure> {
    let Setting { target, recipes, folder, sources, blobs, .. } = setting;
    let holds_blobs = target.is_packed && folder.shard.is_some();
    let write = |out: &mut dyn Write| {
        let mut journal = journal::Writer::new(out, 0, folder.owner, sources)?;
        let (mut is_written, mut stored) = (vec![false; plan.record_count()], FxHashSet::default());
        for id in plan.jobs() {
            let (State::Settled(number), Some(product)) = (plan.state(id), plan.product(id)) else { continue };
            if std::mem::replace(&mut is_written[number], true) {
                continue;
            }
            for (_, digest) in product.parts().filter(|&(_, digest)| holds_blobs && stored.insert(digest)) {
                journal.blob(digest, &blobs.read(digest)?)?;
            }
            let (recipe, record) = (&recipes[id.shader], plan.record(number));
            journal.compile(recipe.digest, &record.facts, recipe.class(id.index, &record.reads), product)?;
        }
        ledger.entries().try_for_each(|(name, digest)| journal.wrote(name, digest))
    };
    folder::update(&folder.journal(), write, drop).map(drop)
}
