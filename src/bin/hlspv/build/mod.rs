//! `hlspv build`: every shader and permutation of a project.
//!
//! A `round` reads the `manifest` and builds each of its targets in a `folder`. The `cache` settles the jobs for which an
//! earlier compile still holds, and the `run` compiles the rest. Both enter that in the `plan`, from which `publish`
//! writes the index or the pack. Last, the `ledger` removes what is no longer wanted.

mod blobs;
mod cache;
mod console;
mod digest;
mod folder;
mod journal;
mod ledger;
pub mod manifest;
mod ninja;
mod notes;
mod pack;
mod plan;
mod progress;
mod publish;
mod queue;
mod recipe;
mod report;
mod request;
mod round;
mod run;
mod shard;
mod sources;
mod watch;
mod worker;

use crate::inputs::Inputs;
use crate::{Failure, files};
use console::Console;
use hlspv::Compiler;
use manifest::Consulted;
use request::{Action, Project, Request};
use round::Round;
use std::process::ExitCode;

/// How much of a list is printed at a time.
const LIST_BYTES: usize = 1 << 16;

pub fn run(args: &[String], mut inputs: Inputs) -> Result<ExitCode, Failure> {
    let request = Request::parse(args)?;
    let mut project = || request.enter_folder().and_then(|()| request.project(&mut Consulted::default(), &mut inputs));
    match &request.action {
        Action::Build => return build(&request, inputs),
        Action::Serve => {
            #[cfg(target_os = "linux")]
            crate::heap::keep_freed_memory();
            return worker::serve();
        }
        Action::Print(text) => files::write("-", text.as_bytes())?,
        Action::List => list(&project()?)?,
        Action::Ninja(path) => {
            let Project { out_dir, targets } = project()?;
            let text = ninja::export(&targets, &out_dir)?;
            ninja::add_sources(&targets, path, &mut inputs);
            inputs.check([path])?;
            files::write(path, text.as_bytes())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn build(request: &Request, inputs: Inputs) -> Result<ExitCode, Failure> {
    request.enter_folder()?;
    let threads = request.threads();
    #[cfg(target_os = "linux")]
    if request.watches {
        crate::heap::keep_freed_memory();
    } else {
        crate::heap::switch_on(threads);
    }
    // They last until the process ends, which frees them faster.
    let first = Compiler::new();
    let compilers = (0..threads).map(|_| first.share()).collect::<Vec<_>>().leak();
    if request.watches {
        return watch::run(request, &inputs, compilers);
    }
    let mut round = Round::new(request, inputs, Console::new(false));
    let result = round.run(compilers);
    Ok(if round.conclude(&result)? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list(project: &Project) -> Result<(), Failure> {
    let mut text = String::new();
    for target in &project.targets {
        for job in target.jobs() {
            text.extend([&target.within(&job.name()), "\n"]);
            if text.len() > LIST_BYTES {
                files::write("-", std::mem::take(&mut text).as_bytes())?;
            }
        }
    }
    files::write("-", text.as_bytes())
}
