//! Builds again whenever something that the last round depended on has changed.
//!
//! Only contents decide that. The system's events merely say when to look, and there is a look now and then without
//! one, since a network drive may send none.

use super::console::Console;
use super::manifest::Consulted;
use super::report::Told;
use super::request::Request;
use super::round::Round;
use crate::inputs::Inputs;
use crate::{Failure, files};
use hlspv::Compiler;
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

/// The least time between two looks without events, and with them.
const POLL: Duration = Duration::from_millis(100);
const POLL_BESIDE_EVENTS: Duration = Duration::from_secs(3);
/// The pause is also this many times as long as a look takes, so that a large project keeps no core busy.
const IDLE_FACTOR: u32 = 20;
/// An editor may take several steps to save. A round starts after this much quiet, but waits for it only so often.
const QUIET: Duration = Duration::from_millis(25);
const MOST_WAITS: usize = 20;
const REMOVAL_QUIET: Duration = Duration::from_millis(250);
/// When a round that could not finish is tried again, though nothing has changed.
const RETRY: Duration = Duration::from_secs(1);

pub fn run(request: &Request, inputs: &Inputs, compilers: &mut [Compiler]) -> Result<ExitCode, Failure> {
    let (mut retried, mut told) = (None, Told::default());
    loop {
        // A retry says nothing unless it ends in another way.
        let mut round = Round::new(request, inputs.clone(), Console::new(retried.is_some()));
        round.told = told;
        let result = round.run(compilers);
        // The folder may have been removed under the round, or the disk may have been full.
        let trouble = match &result {
            Ok(()) => Some(round.report.counts.unwritten).filter(|&count| count > 0).map(|count| count.to_string()),
            Err(_) if request.project(&mut Consulted::default(), &mut Inputs::default()).is_err() => None,
            Err(failure) => Some(failure.to_string()),
        };
        if trouble.is_none() || trouble != retried {
            round.conclude(&result)?;
            files::print_error(&round.console.take_captured());
        }
        let has_changed = wait(request, &round, trouble.as_ref().map(|_| RETRY));
        (retried, told) = (trouble.filter(|_| !has_changed), round.told);
        told.is_past_first_round = true;
    }
}

/// Returns whether something has changed, and not the `patience` run out.
fn wait(request: &Request, round: &Round, patience: Option<Duration>) -> bool {
    let (sender, events) = mpsc::sync_channel(1);
    let (start, mut watcher, mut is_set_up) = (Instant::now(), None, false);
    loop {
        // After an event there may be new folders. They are watched before the look, so that nothing falls between.
        if !is_set_up && !request.polls {
            watcher = watch_folders(round, sender.clone()).ok();
        }
        let look = Instant::now();
        if has_changed(request, round) {
            wait_for_quiet(&events);
            wait_for_removal_to_end(&round.report.outputs);
            return true;
        }
        let pause = (look.elapsed() * IDLE_FACTOR).max(if watcher.is_some() { POLL_BESIDE_EVENTS } else { POLL });
        let Some(left) = patience.map_or(Some(pause), |it| it.checked_sub(start.elapsed())) else { return false };
        is_set_up = events.recv_timeout(pause.min(left)).is_err();
        if !is_set_up {
            // This also bounds the looks that a log in a watched folder can cause.
            wait_for_quiet(&events);
        }
    }
}

fn wait_for_quiet(events: &Receiver<()>) {
    (0..MOST_WAITS).find(|_| events.recv_timeout(QUIET).is_err());
}

/// To restore a folder while it is being removed would make the removal fail.
fn wait_for_removal_to_end(outputs: &[PathBuf]) {
    let mut missing = 0;
    loop {
        let before = std::mem::replace(&mut missing, outputs.iter().filter(|path| !path.exists()).count());
        if missing <= before {
            return;
        }
        std::thread::sleep(REMOVAL_QUIET);
    }
}

fn has_changed(request: &Request, round: &Round) -> bool {
    let manifest_has_changed = || {
        let mut consulted = Consulted::default();
        _ = request.project(&mut consulted, &mut Inputs::default());
        consulted.digest != round.consulted.digest
    };
    round.sources.have_changed() || manifest_has_changed() || !round.report.outputs.iter().all(|path| path.exists())
}

/// Watches folders and not files, since many editors save by renaming a new file.
fn watch_folders(round: &Round, sender: SyncSender<()>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let is_read = |kind| matches!(kind, EventKind::Access(it) if it != AccessKind::Close(AccessMode::Write));
        if !event.is_ok_and(|event| is_read(event.kind)) {
            _ = sender.try_send(());
        }
    })?;
    let read =
        Vec::from_iter(round.sources.asked().into_iter().map(PathBuf::from).chain(round.consulted.files.clone()));
    // A link's own folder counts, and that of the file it leads to.
    let linked = Vec::from_iter(read.iter().filter(|path| path.is_symlink()).filter_map(|it| it.canonicalize().ok()));
    let parents = read.iter().chain(&linked).chain(&round.report.outputs).filter_map(|path| path.parent());
    let folders = BTreeSet::from_iter(parents.chain(round.consulted.folders.iter().map(PathBuf::as_path)));
    // A folder that is yet to be made shows in the nearest one that exists.
    let nearest =
        |folder: &Path| folder.ancestors().find_map(|it| it.join(".").canonicalize().ok().filter(|it| it.is_dir()));
    for folder in BTreeSet::from_iter(folders.into_iter().filter_map(nearest)) {
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}
