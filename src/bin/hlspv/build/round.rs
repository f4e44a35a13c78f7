//! One build of a manifest, from reading it to the summary.

use super::cache::Cache;
use super::console::Console;
use super::folder::{self, Folder, INDEX, PACK};
use super::manifest::{Consulted, Target};
use super::notes::Notes;
use super::plan::Plan;
use super::publish;
use super::recipe::Recipe;
use super::report::{Report, Told};
use super::request::{Project, Request};
use super::run::{Finished, Run, Setting};
use super::sources::Sources;
use crate::inputs::Inputs;
use crate::{Failure, files, render};
use hlspv::Compiler;
use std::fs;
use std::path::Path;

pub struct Round<'a> {
    request: &'a Request,
    inputs: Inputs,
    pub console: Console,
    pub consulted: Consulted,
    pub sources: Sources,
    pub report: Report,
    pub told: Told,
}

impl<'a> Round<'a> {
    /// The `inputs` are the files that the command has read so far.
    pub fn new(request: &'a Request, inputs: Inputs, console: Console) -> Self {
        let (consulted, sources, report, told) = Default::default();
        Round { request, inputs, console, consulted, sources, report, told }
    }

    /// Brings the outputs up to date, with a thread for each of `compilers`.
    pub fn run(&mut self, compilers: &mut [Compiler]) -> Result<(), Failure> {
        let project = self.request.project(&mut self.consulted, &mut self.inputs)?;
        let out_dir = &project.out_dir;
        fs::create_dir_all(out_dir).map_err(|error| cannot_use(out_dir, &error))?;
        project.targets.iter().try_for_each(|target| self.build(out_dir, target, compilers))?;
        if self.request.shard.is_none() && self.request.targets.is_empty() && self.report.counts.failed == 0 {
            self.clear_former_targets(&project)?;
        }
        Ok(())
    }

    /// Says what came of it, and returns whether all went well.
    pub fn conclude(&self, result: &Result<(), Failure>) -> Result<bool, Failure> {
        self.console.say(&result.as_ref().map_or_else(render::failure, |()| self.report.summary()));
        if self.request.prints_json {
            let line = self.report.json_line(&self.console.take_diagnostics(), result.as_ref().err());
            files::write("-", line.as_bytes())?;
        }
        Ok(result.is_ok() && self.report.counts.failed == 0)
    }

    fn hold(&self, out_dir: &Path, target: Option<&str>) -> Result<Folder, Failure> {
        let path = target.map_or_else(|| out_dir.into(), |name| out_dir.join(name));
        let owner = folder::owner(self.request.manifest_name(), out_dir, target);
        owner
            .and_then(|owner| Folder::hold(path.clone(), owner, self.request.shard))
            .map_err(|it| cannot_use(&path, &it))
    }

    fn build(&mut self, out_dir: &Path, target: &Target, compilers: &mut [Compiler]) -> Result<(), Failure> {
        let (request, folder) = (self.request, &self.hold(out_dir, target.name.as_deref())?);
        let Round { inputs, console, sources, report, told, .. } = self;
        let recipes = &Vec::from_iter(target.shaders.iter().map(|shader| Recipe::new(shader, target.is_packed)));
        let mut plan = match request.shard {
            Some(shard) => shard.plan(recipes, sources, &mut compilers[0]),
            None => {
                Plan::new(target.shaders.iter().map(|it| (0..it.space.len()).map(|index| it.space.contains(index))))
            }
        };
        let others = Vec::from_iter(request.reused.iter().map(|other| other.join(target.within(""))));
        let Cache { blobs, mut ledger, old_pack, journal_bytes } =
            Cache::load(folder, &others, recipes, sources, &mut plan);
        let notes = &Notes::new(folder, sources, journal_bytes);
        let setting = Setting { target, recipes, folder, sources, blobs: &blobs, notes, console };
        let Finished { plan, mut rewritten } =
            Run::new(setting, plan, &ledger).finish(compilers, inputs, &mut report.counts)?;

        inputs.check([folder.journal(), folder.path.join(if target.is_packed { PACK } else { INDEX })])?;
        if !target.is_packed {
            publish::keep_files(setting, &plan, &mut ledger);
        }
        if request.shard.is_none() {
            publish::check_place(setting, &ledger)?;
            if target.is_packed {
                publish::pack(setting, &plan, &old_pack, &mut ledger, request.prints_json.then_some(&mut rewritten))?;
            } else {
                publish::index(setting, &plan, &mut ledger)?;
            }
            // While anything fails, an output under a former name may be the last good one.
            if report.counts.failed == 0 {
                report.removed.extend(ledger.sweep(&folder.path, inputs)?.iter().map(|name| target.within(name)));
            }
        }
        publish::journal(setting, &plan, &ledger)?;
        if request.prints_json {
            report.list_jobs(setting, &plan, rewritten, request.watches.then_some(told));
        }
        if request.watches {
            let paths = ledger.wanted().map(|name| folder.path.join(name));
            // A job that has failed may have no files.
            let has_all = report.counts.failed == 0;
            report.outputs.extend(paths.filter(|path| has_all || path.exists()).chain([folder.journal()]));
        }
        Ok(())
    }

    /// Removes the outputs of the targets that the manifest no longer has.
    fn clear_former_targets(&mut self, Project { out_dir, targets }: &Project) -> Result<(), Failure> {
        let folders = fs::read_dir(out_dir).into_iter().flatten().flatten();
        let folders = folders.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let names = folders.filter_map(|entry| entry.file_name().into_string().ok()).map(Some).chain([None]);
        for name in names.filter(|name| targets.iter().all(|target| target.name != *name)) {
            let owner = folder::owner(self.request.manifest_name(), out_dir, name.as_deref())?;
            let start = name.as_ref().map_or(String::new(), |name| format!("{name}/"));
            let is_in_use =
                |target: &Target| target.name.is_none() && target.shaders.iter().any(|it| it.name.starts_with(&start));
            if out_dir.join(&start).join(folder::cache_name(owner)).is_file() && !targets.iter().any(is_in_use) {
                let folder = self.hold(out_dir, name.as_deref())?;
                let mut nothing = Plan::new(std::iter::empty::<std::iter::Empty<_>>());
                let mut ledger = Cache::load(&folder, &[], &[], &self.sources, &mut nothing).ledger;
                self.report
                    .removed
                    .extend(ledger.sweep(&folder.path, &self.inputs)?.iter().map(|it| start.clone() + it));
                _ = fs::remove_file(folder.journal());
            }
        }
        Ok(())
    }
}

fn cannot_use(folder: &Path, error: &std::io::Error) -> Failure {
    format!("cannot use the folder `{}`: {error}", folder.display()).into()
}
