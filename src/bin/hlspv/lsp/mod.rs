//! `hlspv lsp`: the Language Server Protocol over standard input and output. See `docs/editors.md`.
//!
//! The main thread owns the documents, and answers what is quick. Three more work on [snapshots](snapshot), in the same
//! session: the [indexer], the [checker], and one for the requests that read the whole project.

mod board;
mod checker;
mod client;
mod context;
mod diagnostics;
mod disk;
mod documents;
mod indexer;
mod notifications;
mod position;
mod progress;
mod project;
mod requests;
mod server;
mod snapshot;
mod transport;
mod uri;

use crate::Failure;
use gen_lsp_types::json_rpc::Id;
use gen_lsp_types::{Diagnostic, ErrorCodes};
use hlspv::ide::Analyzer;
use serde::Deserialize;
use server::Server;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use transport::{Message, error, respond};

/// What the main thread hears of.
enum Event {
    /// The flag is set if a request is cancelled.
    Message(Message, Arc<AtomicBool>),
    InputEnded,
    /// With the number of the plan that it was read by.
    Project(Arc<project::Project>, u64),
    Built {
        path: PathBuf,
        revision: u64,
        found: Vec<Diagnostic>,
    },
    Surveyed(Box<checker::Survey>),
}

pub fn run() -> Result<ExitCode, Failure> {
    const THREADS: usize = 4;
    #[cfg(target_os = "linux")]
    let room = crate::address_space::make_room_for_threads(THREADS);
    #[cfg(not(target_os = "linux"))]
    let room = THREADS;
    let analyzer = if room < THREADS { Analyzer::taking_turns() } else { Analyzer::default() };
    let (sender, events) = mpsc::channel();
    let to_main = sender.clone();
    std::thread::Builder::new().spawn(move || read_messages(&to_main))?;
    let Some((id, params)) = wait_for_start(&events) else { return Ok(ExitCode::FAILURE) };
    let mut server = Server::start(id, &params, analyzer, events, sender)?;
    let mut has_shut_down = false;
    loop {
        match server.next_event() {
            Event::InputEnded => return Ok(ExitCode::FAILURE),
            Event::Message(Message::Notification { method, .. }, _) if method == "exit" => {
                return Ok(if has_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE });
            }
            Event::Message(Message::Request { id, method, .. }, _) if has_shut_down || method == "initialize" => {
                let state = if has_shut_down { "has been shut down" } else { "is initialized already" };
                respond::<()>(id, Err(error(ErrorCodes::InvalidRequest, format!("the server {state}"))));
            }
            _ if has_shut_down => {}
            Event::Message(Message::Request { id, method, .. }, _) if method == "shutdown" => {
                has_shut_down = true;
                server.stop();
                respond(id, Ok(()));
            }
            // The panic has been reported on standard error, and a request has got its answer.
            event => _ = catch_unwind(AssertUnwindSafe(|| server.handle(event))),
        }
    }
}

/// Until `initialize`, requests are refused and notifications dropped.
fn wait_for_start(events: &Receiver<Event>) -> Option<(Id, serde_json::Value)> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request { id, method, params }, _) if method == "initialize" => {
                return Some((id, params));
            }
            Event::Message(Message::Request { id, .. }, _) => {
                respond::<()>(id, Err(error(ErrorCodes::ServerNotInitialized, "`initialize` must come first")));
            }
            Event::Message(Message::Notification { method, .. }, _) if method == "exit" => return None,
            Event::InputEnded => return None,
            _ => {}
        }
    }
}

/// A cancellation takes effect here, so that it can overtake its request.
fn read_messages(events: &Sender<Event>) {
    let (mut input, mut unanswered) = (std::io::stdin().lock(), HashMap::<Id, Weak<AtomicBool>>::new());
    while let Some(message) = transport::receive(&mut input) {
        let is_cancelled = Arc::default();
        match &message {
            Message::Request { id, .. } => {
                unanswered.retain(|_, flag| flag.strong_count() > 0);
                unanswered.insert(id.clone(), Arc::downgrade(&is_cancelled));
            }
            Message::Notification { method, params } if method == "$/cancelRequest" => {
                let flag = Id::deserialize(&params["id"]).ok().and_then(|id| unanswered.get(&id)?.upgrade());
                flag.into_iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
            }
            _ => {}
        }
        _ = events.send(Event::Message(message, is_cancelled));
    }
    _ = events.send(Event::InputEnded);
}
