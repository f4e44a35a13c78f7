//! Gives every job of a target its outputs, on several threads.
//!
//! Whatever is made goes to the journal first, and only then to the files that an engine reads.

use super::blobs::Blobs;
use super::console::Console;
use super::digest::digest;
use super::folder::{self, Folder};
use super::ledger::Ledger;
use super::manifest::{Job, Target};
use super::notes::{Notes, Writer};
use super::plan::{JobId, Plan, Product, Record, State};
use super::progress::Progress;
use super::queue;
use super::recipe::Recipe;
use super::report::Counts;
use super::sources::{Reader, Sources};
use crate::inputs::Inputs;
use crate::{Failure, files};
use hlspv::{Compiler, Module};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{fs, io};

pub const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();
const REFLECTION_START: &[u8] = b"{\n  \"version\": 1,\n  \"entry_points\": [";

/// What the steps of a target's build share.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub target: &'a Target,
    pub recipes: &'a [Recipe<'a>],
    pub folder: &'a Folder,
    pub sources: &'a Sources,
    pub blobs: &'a Blobs,
    pub notes: &'a Notes<'a>,
    pub console: &'a Console,
}

impl<'a> Setting<'a> {
    pub fn job(&self, JobId { shader, index }: JobId) -> Job<'a> {
        Job { shader: &self.target.shaders[shader], index }
    }
}

/// The bytes of each part of a product.
struct Made {
    product: Product,
    parts: Vec<Vec<u8>>,
}

/// How a job came by its outputs.
#[derive(Clone, Copy)]
enum Way {
    Compiled,
    Reused,
    UpToDate,
}

pub struct Run<'a, 'l> {
    setting: Setting<'a>,
    /// What earlier builds have written.
    ledger: &'l Ledger,
    plan: Mutex<Plan>,
    /// Jobs that would replace something that no build writes. They wait until it is known that no job reads it.
    waiting: Mutex<Vec<(JobId, Arc<Made>, Way)>>,
    /// By [`Way`].
    counts: [AtomicUsize; 3],
    rewritten: Mutex<Vec<JobId>>,
}

pub struct Finished {
    pub plan: Plan,
    /// The jobs whose files have been given other bytes.
    pub rewritten: Vec<JobId>,
}

impl<'a, 'l> Run<'a, 'l> {
    pub fn new(setting: Setting<'a>, plan: Plan, ledger: &'l Ledger) -> Self {
        let (waiting, counts, rewritten) = Default::default();
        Run { setting, ledger, plan: Mutex::new(plan), waiting, counts, rewritten }
    }

    /// Adds the sources to `inputs`, and the jobs to `counts`.
    pub fn finish(
        self,
        compilers: &mut [Compiler],
        inputs: &mut Inputs,
        counts: &mut Counts,
    ) -> Result<Finished, Failure> {
        let first_new = self.plan.lock().unwrap().record_count();
        if first_new > 0 {
            queue::for_each_job(&self.setting.target.shaders, compilers, |job, _| self.confirm(job));
        }
        let pending = self.count(|plan, job| plan.state(job) == State::Pending);
        if pending > 0 {
            let progress = Mutex::new(Progress::new(pending));
            let visit = |job, compiler: &mut _| self.visit(job, compiler, first_new, &progress);
            queue::for_each_job(&self.setting.target.shaders, compilers, visit);
        }
        inputs.add(self.setting.sources.found());
        for (job, made, way) in std::mem::take(&mut *self.waiting.lock().unwrap()) {
            self.deliver(job, &made, way, Some(inputs));
        }
        self.setting.notes.check()?;
        counts.unwritten += self.count(|plan, job| plan.state(job) == State::Unwritten);
        counts.failed += self.count(|plan, job| plan.product(job).is_none());
        for (count, own) in
            [&mut counts.compiled, &mut counts.reused, &mut counts.up_to_date].into_iter().zip(self.counts)
        {
            *count += own.into_inner();
        }
        Ok(Finished { plan: self.plan.into_inner().unwrap(), rewritten: self.rewritten.into_inner().unwrap() })
    }

    fn count(&self, is_counted: impl Fn(&Plan, JobId) -> bool) -> usize {
        let plan = self.plan.lock().unwrap();
        plan.jobs().filter(|&job| is_counted(&plan, job)).count()
    }

    fn tally(&self, way: Way) {
        self.counts[way as usize].fetch_add(1, Ordering::Relaxed);
    }

    /// Sees that a job which an earlier compile stands for has its outputs. If they cannot be had, it is pending again.
    fn confirm(&self, job: JobId) {
        let Setting { target, folder, blobs, .. } = self.setting;
        let Some(product) = self.plan.lock().unwrap().product(job) else { return };
        let is_there = if target.is_packed {
            product.parts().all(|(_, digest)| blobs.size(digest).is_some())
        } else {
            let name = self.setting.job(job).name();
            let found = |extension| files::load(folder.path.join(format!("{name}.{extension}")));
            product.parts().all(|(extension, wanted)| found(extension).is_ok_and(|bytes| digest(&bytes) == wanted))
        };
        if is_there {
            return self.tally(Way::UpToDate);
        }
        match product.parts().map(|(_, digest)| blobs.read(digest)).collect() {
            Ok(parts) => self.deliver(job, &Arc::new(Made { product, parts }), Way::Reused, None),
            Err(_) => self.plan.lock().unwrap().set(job, State::Pending),
        }
    }

    /// Compiles a job if it is pending. The records from `first_new` on are this run's.
    fn visit(&self, job: JobId, compiler: &mut Compiler, first_new: usize, progress: &Mutex<Progress>) {
        let is_pending = self.plan.lock().unwrap().state(job) == State::Pending;
        let settled = if is_pending && self.setting.notes.check().is_ok() { self.compile(job, compiler) } else { 0 };
        let (plan, mut progress) = (self.plan.lock().unwrap(), progress.lock().unwrap());
        if let State::Settled(number) = plan.state(job)
            && number >= first_new
        {
            progress.note_visit(plan.class_size(number));
        }
        if settled > 0 {
            progress.note_compile(settled);
            self.setting.console.progress(|| progress.line());
        }
    }

    /// Returns how many jobs that settles. It is none if another thread has meanwhile compiled the same class.
    fn compile(&self, job: JobId, compiler: &mut Compiler) -> usize {
        let Setting { target, recipes, sources, console, .. } = self.setting;
        let (recipe, reader) = (&recipes[job.shader], Reader::new(sources));
        let (made, reads, is_news) = match recipe.compile(job.index, compiler, &reader) {
            Ok((outcome, reads)) => {
                let made = outcome.value.map(|module| Arc::new(self.made(&module)));
                (made.ok_or("this shader does not compile".into()), reads, console.diagnostics(outcome.diagnostics))
            }
            Err(error) => (Err(format!("cannot read `{}`: {error}", recipe.shader.file)), recipe.nothing_read(), true),
        };
        let (class, facts) = (recipe.class(job.index, &reads), reader.facts());
        let digits = recipe.digits(&class).expect("a job is in its own class");
        let record =
            Record { reads: reads.into(), facts: facts.clone(), product: made.as_ref().ok().map(|it| it.product) };
        let settled = self.plan.lock().unwrap().settle(job.shader, &recipe.shader.space, &digits, record);
        let Some(&first) = settled.first() else { return 0 };
        match made {
            Ok(made) => {
                self.setting.notes.add(|journal| {
                    self.store(&made, journal).and(journal.compile(recipe.digest, &facts, class, made.product))
                });
                for &index in &settled {
                    self.deliver(
                        JobId { index, ..job },
                        &made,
                        if index == first { Way::Compiled } else { Way::Reused },
                        None,
                    );
                }
            }
            Err(reason) => {
                let name = target.within(&self.setting.job(JobId { index: first, ..job }).name());
                console.failure(&name, settled.len() - 1, &reason.into(), is_news);
            }
        }
        settled.len()
    }

    fn made(&self, module: &Module) -> Made {
        let json = module.reflection().map(|reflection| match self.setting.target.is_packed {
            true => serde_json::to_vec(reflection),
            false => serde_json::to_string_pretty(reflection).map(|text| (text + "\n").into_bytes()),
        });
        let parts = Vec::from_iter([module.to_bytes()].into_iter().chain(json.map(|it| it.expect("it is plain data"))));
        Made { product: Product { spirv: digest(&parts[0]), reflection: parts.get(1).map(|json| digest(json)) }, parts }
    }

    /// Until a pack is written, the journal holds what is new in it.
    fn store(&self, made: &Made, journal: &mut Writer) -> io::Result<()> {
        let Setting { target, folder, blobs, .. } = self.setting;
        for ((_, digest), bytes) in made.product.parts().zip(&made.parts) {
            if target.is_packed && blobs.size(digest).is_none() {
                blobs.add(digest, folder.journal().into(), journal.blob(digest, bytes)?);
            }
        }
        Ok(())
    }

    /// Gives a job its outputs. The `inputs` are known only at the end.
    fn deliver(&self, job: JobId, made: &Arc<Made>, way: Way, inputs: Option<&Inputs>) {
        let Setting { target, console, .. } = self.setting;
        match if target.is_packed { Ok(true) } else { self.write_files(job, made, inputs) } {
            Ok(true) => self.tally(way),
            Ok(false) => self.waiting.lock().unwrap().push((job, made.clone(), way)),
            Err(failure) => {
                self.plan.lock().unwrap().set(job, State::Unwritten);
                console.failure(&target.within(&self.setting.job(job).name()), 0, &failure, false);
            }
        }
    }

    /// Returns false if that has to wait for the `inputs`. A file that stays the same keeps its time.
    fn write_files(&self, job: JobId, made: &Made, inputs: Option<&Inputs>) -> Result<bool, Failure> {
        let (stem, folder) = (self.setting.job(job).name(), &self.setting.folder.path);
        let names =
            Vec::from_iter(made.product.parts().map(|(extension, digest)| (format!("{stem}.{extension}"), digest)));
        let mut differing = Vec::new();
        for (((name, _), bytes), start) in names.iter().zip(&made.parts).zip([&SPIRV_MAGIC, REFLECTION_START]) {
            let path = folder.join(name);
            match (files::load(&path), inputs) {
                (Ok(old), _) if old == *bytes => continue,
                (_, Some(inputs)) => {
                    inputs.check([&path])?;
                    self.ledger.check_replaceable(folder, name, |path| folder::starts_with(path, start))?;
                }
                (Ok(old), None) if old.starts_with(start) => {}
                (Err(error), None) if error.kind() == io::ErrorKind::NotFound => {}
                (_, None) => return Ok(false),
            }
            differing.push((path, bytes));
        }
        if !differing.is_empty() {
            self.setting.notes.add(|journal| names.iter().try_for_each(|(name, digest)| journal.wrote(name, *digest)));
            self.rewritten.lock().unwrap().push(job);
        }
        // The module goes last, so that whoever sees it fresh has its reflection too.
        for (path, bytes) in differing.into_iter().rev() {
            self.setting.notes.check()?;
            // A folder that cannot be made shows as a failure to write.
            _ = path.parent().filter(|_| stem.contains('/')).map(fs::create_dir_all);
            folder::replace(&path, |out| out.write_all(bytes), drop)?;
        }
        Ok(true)
    }
}
