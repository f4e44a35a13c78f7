//! What came of a round, for people and as a line of JSON.

use super::digest::digest;
use super::manifest::{Job, Target};
use super::plan::{JobId, Plan, Product};
use super::run::Setting;
use crate::sorting::CompactSort;
use crate::{Failure, render};
use hlspv::Diagnostic;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The version of the JSON. See `docs/builds.md`.
const VERSION: u32 = 1;
/// A longer list is given as `null`.
pub const LONGEST_LIST: usize = 10_000;

/// Each job counts once.
#[derive(Default)]
pub struct Counts {
    pub compiled: usize,
    /// Those that got the outputs of another job's compile.
    pub reused: usize,
    pub up_to_date: usize,
    pub failed: usize,
    /// Those of the failed ones whose outputs could not be written.
    pub unwritten: usize,
}

#[derive(Default)]
pub struct Report {
    pub counts: Counts,
    /// The jobs whose outputs now have other bytes, and those that failed. They are filled only for JSON.
    changed: List,
    failed: List,
    /// Paths from `out_dir`.
    pub removed: Vec<String>,
    /// The files that should now exist. They are filled only for watching.
    pub outputs: Vec<PathBuf>,
}

#[derive(Default)]
struct List(Vec<Value>);

impl List {
    fn is_full(&self) -> bool {
        self.0.len() > LONGEST_LIST
    }

    fn add(&mut self, target: &Target, job: Job) {
        if !self.is_full() {
            self.0.push(json!({
                "target": target.name,
                "name": job.shader.name,
                "permutation": BTreeMap::from_iter(job.permutation()),
                "spirv": (!target.is_packed).then(|| target.within(&job.name()) + ".spv"),
            }));
        }
    }
}

/// What the reader of a watcher's lines knows each job to have. Another build may write a change first.
#[derive(Default)]
pub struct Told {
    /// By the digests of the jobs' names.
    products: FxHashMap<u128, Product>,
    pub is_past_first_round: bool,
}

impl Report {
    /// Lists the jobs of a target that have failed, and those that this build has `rewritten` or that differ from what was `told`.
    pub fn list_jobs(&mut self, setting: Setting, plan: &Plan, mut rewritten: Vec<JobId>, mut told: Option<&mut Told>) {
        rewritten.compact_sort();
        for id in plan.jobs() {
            let (target, job) = (setting.target, setting.job(id));
            let Some(product) = plan.product(id) else {
                self.failed.add(target, job);
                continue;
            };
            let is_news = told.as_mut().is_some_and(|told| {
                let old = told.products.insert(digest(target.within(&job.name()).as_bytes()), product);
                told.is_past_first_round && old != Some(product)
            });
            if is_news || rewritten.binary_search(&id).is_ok() {
                self.changed.add(target, job);
            }
        }
    }

    pub fn summary(&self) -> String {
        let Counts { compiled, reused, up_to_date, failed, .. } = self.counts;
        let more = [(reused, "reused"), (self.removed.len(), "removed")];
        let more =
            String::from_iter(more.iter().filter(|it| it.0 > 0).map(|(count, what)| format!(", {count} {what}")));
        format!("{compiled} compiled, {up_to_date} up to date, {failed} failed{more}\n")
    }

    pub fn json_line(&self, diagnostics: &[Diagnostic], error: Option<&Failure>) -> String {
        let Counts { compiled, reused, up_to_date, failed, .. } = self.counts;
        let [changed, failures] = [&self.changed, &self.failed].map(|list| (!list.is_full()).then_some(&list.0));
        render::json_line(&json!({
            "version": VERSION,
            "compiled": compiled,
            "reused": reused,
            "up_to_date": up_to_date,
            "failed": failed,
            "changed": changed,
            "failures": failures,
            "removed": (self.removed.len() <= LONGEST_LIST).then_some(&self.removed),
            "diagnostics": Vec::from_iter(diagnostics.iter().map(render::as_json)),
            "error": error.map(ToString::to_string),
        }))
    }
}
