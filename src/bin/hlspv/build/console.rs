//! What a round says to the person who runs it.

use super::digest::digest;
use crate::{Failure, files, render};
use hlspv::Diagnostic;
use rustc_hash::FxHashSet;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How often progress is shown on a terminal, and in a log.
const BAR_PERIOD: Duration = Duration::from_millis(100);
const LOG_PERIOD: Duration = Duration::from_secs(10);
/// Past this many, a job that fails is named only if it has something new to say.
const NAMED_FAILURES: usize = 20;
/// The most diagnostics that are kept for a report.
const KEPT_DIAGNOSTICS: usize = 1000;

pub struct Console(Mutex<State>);

struct State {
    /// The text, if it is not printed.
    captured: Option<String>,
    is_terminal: bool,
    /// How wide the progress bar on the last line is.
    bar_width: usize,
    last_progress: Instant,
    /// Thousands of compiles may say the same of one header.
    said: FxHashSet<u128>,
    diagnostics: Vec<Diagnostic>,
    failures: usize,
}

impl State {
    fn print(&mut self, text: &str, bar: &str) {
        let blank = " ".repeat(std::mem::replace(&mut self.bar_width, bar.len()));
        match &mut self.captured {
            Some(captured) => captured.push_str(text),
            None if blank.is_empty() => files::print_error(&[text, bar].concat()),
            None => files::print_error(&format!("\r{blank}\r{text}{bar}")),
        }
    }
}

impl Console {
    pub fn new(captures: bool) -> Self {
        Console(Mutex::new(State {
            captured: captures.then(String::new),
            is_terminal: !captures && std::io::stderr().is_terminal(),
            bar_width: 0,
            last_progress: Instant::now(),
            said: FxHashSet::default(),
            diagnostics: Vec::new(),
            failures: 0,
        }))
    }

    pub fn say(&self, text: &str) {
        self.0.lock().unwrap().print(text, "");
    }

    /// Shows those that are new, and returns whether there were any.
    pub fn diagnostics(&self, mut found: Vec<Diagnostic>) -> bool {
        let mut state = self.0.lock().unwrap();
        let keys = Vec::from_iter(found.iter().map(|diagnostic| digest(diagnostic.to_string().as_bytes())));
        let mut are_new = keys.iter().map(|key| !state.said.contains(key));
        found.retain(|_| are_new.next() == Some(true));
        state.said.extend(keys);
        let (is_any, room) = (!found.is_empty(), KEPT_DIAGNOSTICS - state.diagnostics.len());
        if is_any {
            let text = render::diagnostics(&found, state.is_terminal && render::terminal_is_colored());
            state.print(&text, "");
            state.diagnostics.extend(found.into_iter().take(room));
        }
        is_any
    }

    /// Says that the job of this `name` has failed, and with it some `others`.
    pub fn failure(&self, name: &str, others: usize, reason: &Failure, is_news: bool) {
        let mut state = self.0.lock().unwrap();
        state.failures += 1;
        if is_news || state.failures <= NAMED_FAILURES {
            let others = if others > 0 { format!(" and {others} more") } else { String::new() };
            state.print(&render::failure(&format!("{name}{others}: {reason}").into()), "");
        }
    }

    pub fn progress(&self, line: impl FnOnce() -> String) {
        let mut state = self.0.lock().unwrap();
        let period = if state.is_terminal { BAR_PERIOD } else { LOG_PERIOD };
        if state.captured.is_none() && state.last_progress.elapsed() >= period {
            state.last_progress = Instant::now();
            if state.is_terminal { state.print("", &line()) } else { state.print(&(line() + "\n"), "") }
        }
    }

    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.0.lock().unwrap().diagnostics)
    }

    pub fn take_captured(&self) -> String {
        self.0.lock().unwrap().captured.take().unwrap_or_default()
    }
}
