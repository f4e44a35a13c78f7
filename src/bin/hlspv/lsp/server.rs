//! The main thread's state, and the order of its work.

use super::board::Board;
use super::client::{Client, apply_settings};
use super::context::{self, Context, ContextKey};
use super::disk::Disk;
use super::documents::Documents;
use super::indexer::{Index, Indexer};
use super::project::{Plan, Project};
use super::requests::{self, Pages};
use super::snapshot::Snapshot;
use super::transport::{Message, notify, request, respond};
use super::uri::{name_of, normalized, path_of, uri_of};
use super::{Event, checker, diagnostics, indexer};
use gen_lsp_types::json_rpc::Id;
use gen_lsp_types::{CodeLensRefreshRequest, Diagnostic, InlayHintRefreshRequest, SemanticTokensRefreshRequest, Uri};
use hlspv::ide::{Analyzer, Depth};
use serde_json::Value;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::Builder;
use std::time::{Duration, Instant};

/// How long after the last keystroke a document is built.
const PAUSE: Duration = Duration::from_millis(150);
/// How long work on a document waits for the project to be read.
const PATIENCE: Duration = Duration::from_secs(3);
/// A unit of no more tokens than this is built at each keystroke.
const SMALL_UNIT: usize = 8000;

pub type Task = Box<dyn FnOnce(&mut Analyzer) + Send>;

/// What the client has been asked.
pub enum Question {
    Settings,
    /// Which of these contexts, by their labels, a document is to be read in.
    Context(PathBuf, Vec<(String, ContextKey)>),
}

pub struct Server {
    pub client: Client,
    pub analyzer: Analyzer,
    pub documents: Documents,
    pub board: Board,
    pub index: Arc<Index>,
    pub pages: Arc<Pages>,
    pub questions: HashMap<Id, Question>,
    pub plan: Plan,
    /// It has the settings that came with `initialize`.
    pub initial_plan: Plan,
    pub project: Arc<Project>,
    pub indexer: Sender<indexer::Order>,
    pub checker: Sender<checker::Order>,
    pub worker: Sender<Task>,
    disk: Arc<Disk>,
    /// The number of the latest plan, and of the latest that is no longer waited for.
    planned: u64,
    awaited: u64,
    /// The files that have been saved, each with the number of the plan that must be read before its readers are known.
    saved: Vec<(PathBuf, u64)>,
    events: Receiver<Event>,
    /// Those that came while the project was awaited.
    postponed: VecDeque<Event>,
}

impl Server {
    /// Answers `initialize`, and starts the other threads.
    pub fn start(
        id: Id,
        params: &Value,
        analyzer: Analyzer,
        events: Receiver<Event>,
        sender: Sender<Event>,
    ) -> std::io::Result<Self> {
        let client = Client::new(params);
        respond(id, Ok(requests::capabilities(client)));
        let folders = params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
        let uris = folders.map_or(vec![&params["rootUri"]], |folders| folders.iter().map(|it| &it["uri"]).collect());
        let roots = uris.into_iter().filter_map(Value::as_str).map(|uri| path_of(&uri.into()));
        let mut plan = Plan { roots: roots.filter(|root| root.is_absolute()).collect(), ..Plan::default() };
        apply_settings(&params["initializationOptions"], &Plan::default(), &mut plan);

        let (disk, index) = (Arc::<Disk>::default(), Arc::<Index>::default());
        let (indexer, orders) = mpsc::channel();
        let own = Indexer {
            analyzer: analyzer.share(),
            disk: disk.clone(),
            index: index.clone(),
            client,
            orders,
            events: sender.clone(),
        };
        Builder::new().spawn(move || own.run())?;
        let ((checker, orders), own) = (mpsc::channel(), analyzer.share());
        Builder::new().spawn(move || checker::run(own, &orders, &sender, client.shows_progress))?;
        let ((worker, tasks), mut own) = (mpsc::channel::<Task>(), analyzer.share());
        Builder::new().spawn(move || tasks.into_iter().for_each(|task| task(&mut own)))?;

        let (project, initial_plan) = (Arc::new(Project::unread(plan.clone())), plan.clone());
        let (documents, board, pages, questions, planned, awaited, saved, postponed) = Default::default();
        #[rustfmt::skip]
        let mut server = Server {
            client, analyzer, documents, board, index, pages, questions, plan, project, indexer, checker, worker, disk,
            initial_plan, planned, awaited, saved, events, postponed,
        };
        server.reload();
        Ok(server)
    }

    pub fn stop(&mut self) {
        self.documents = Documents::default();
        _ = (self.indexer.send(indexer::Order::Cancel), self.checker.send(checker::Order::Cancel));
    }

    /// Has the project read anew, by the plan as it is now.
    pub fn reload(&mut self) {
        self.planned += 1;
        _ = self.indexer.send(indexer::Order::Load(Box::new(self.plan.clone()), self.planned));
    }

    /// The same, and then has all the permutations checked that read a file.
    pub fn reload_after_save(&mut self, path: PathBuf) {
        self.reload();
        self.saved.push((path, self.planned));
    }

    /// Has all the permutations checked that read a file.
    pub fn survey(&self, path: PathBuf) {
        _ = self.checker.send(checker::Order::Saved(Arc::new(self.snapshot()), path));
    }

    /// Checks documents until there is an event. So a burst of edits is checked once, and requests go first.
    pub fn next_event(&mut self) -> Event {
        loop {
            if let Some(event) = self.postponed.pop_front().or_else(|| self.events.try_recv().ok()) {
                return event;
            } else if let Some(path) = self.documents.next_stale() {
                _ = catch_unwind(AssertUnwindSafe(|| self.check(&path)));
                self.documents.set_fresh(&path);
                continue;
            }
            let next_build = self.documents.all.values().filter_map(|open| open.build_at).min();
            match self
                .events
                .recv_timeout(next_build.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now())))
            {
                Ok(event) => return event,
                Err(RecvTimeoutError::Timeout) => self.start_builds(),
                Err(RecvTimeoutError::Disconnected) => return Event::InputEnded,
            }
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request { id, method, params }, is_cancelled) => {
                requests::answer(self, id, &method, params, is_cancelled)
            }
            Event::Message(Message::Notification { method, params }, _) => self.notice(&method, params),
            Event::Message(Message::Response { id, result }, _) => self.hear(&id, result),
            Event::Project(project, number) => self.set_project(project, number),
            Event::Built { path, revision, found } => _ = self.set_built(&path, revision, found),
            Event::Surveyed(mut survey) => {
                // The lines of a document that has been edited since would be wrong.
                let is_current = |path: &Path| match (self.documents.all.get(path), survey.snapshot.buffers.get(path)) {
                    (Some(open), Some(then)) => open.buffer.bytes == then.bytes,
                    _ => true,
                };
                survey.errors.values_mut().for_each(|errors| errors.retain(|remote| is_current(&remote.path)));
                self.board.set_remote(std::mem::take(&mut survey.errors)).iter().for_each(|path| self.publish(path));
            }
            Event::InputEnded => {}
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let buffers = self.documents.all.iter().map(|(path, open)| (path.clone(), open.buffer.clone())).collect();
        Snapshot::new(buffers, self.project.clone(), self.client.encoding, self.disk.clone())
    }

    pub fn publish(&self, path: &Path) {
        let open = self.documents.all.get(path);
        self.board.publish(
            path,
            open.map_or_else(|| uri_of(path), |it| it.buffer.uri.clone()),
            open.map(|it| it.version),
        );
    }
}

/// Projects and contexts.
impl Server {
    pub fn await_project(&mut self) {
        let end = Instant::now() + PATIENCE;
        while self.awaited < self.planned {
            match self.events.recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(Event::Project(project, number)) => self.set_project(project, number),
                Ok(other) => self.postponed.push_back(other),
                Err(_) => self.awaited = self.planned,
            }
        }
    }

    fn set_project(&mut self, project: Arc<Project>, number: u64) {
        self.awaited = self.awaited.max(number);
        let old = std::mem::replace(&mut self.project, project);
        self.board.set_project(&self.project).iter().for_each(|path| self.publish(path));
        let is_new =
            |path: &Path| old.graph.file(path).map(Arc::as_ptr) != self.project.graph.file(path).map(Arc::as_ptr);
        let is_same_setting = old.is_set_up_as(&self.project);
        let open: Vec<_> = self.documents.all.keys().cloned().collect();
        self.documents.all.values_mut().for_each(|open| open.is_unsettled |= !is_same_setting);
        let snapshot = Arc::new(self.snapshot());
        self.documents.invalidate(|_, it| {
            !is_same_setting
                || it.reads.iter().any(|path| !open.contains(path) && is_new(path))
                || it.outside.iter().any(|(path, found)| snapshot.contents(&name_of(path)) != *found)
        });
        let graph = &self.project.graph;
        self.documents.reconsider(|path| graph.includers(path).into_iter().any(|it| it != path && is_new(it)));
        // A change from outside the editor may have mended what a save has found.
        let is_saved = |path: &Path| self.saved.iter().any(|(saved, _)| saved == path);
        let has_news = |file: &&PathBuf| {
            !is_same_setting || graph.included(file).any(|it| !is_saved(&it.path) && is_new(&it.path))
        };
        let mut files: Vec<_> = self.board.failing().map(|shader| &shader.file).filter(has_news).cloned().collect();
        files.extend(self.saved.extract_if(.., |(_, needed)| *needed <= number).map(|(path, _)| path));
        files.into_iter().for_each(|file| _ = self.checker.send(checker::Order::Saved(snapshot.clone(), file)));
    }

    /// Gives an open document a context, or sees that the one that it has still serves.
    pub fn settle(&mut self, path: &Path) -> Option<()> {
        self.documents.all.get(path).filter(|open| open.is_unsettled)?;
        self.await_project();
        if path.is_absolute() && !self.project.graph.has(path) && self.plan.strays.insert(path.into()) {
            self.reload();
            self.await_project();
        }
        let (snapshot, open) = (self.snapshot(), &self.documents.all[path]);
        let same = open.buffer.context.as_ref().and_then(|old| old.find_again(&self.project));
        let is_listed = self.project.shaders_of(path).any(|shader| shader.is_configured());
        let has_known_reader =
            self.project.readers(path).first().is_some_and(|&it| self.project.shaders[it].is_configured());
        let serves = |context: &Arc<Context>| match context.key.shader.file == path {
            true => open.is_picked || context.is_configured,
            false => {
                let is_best = open.is_picked || !is_listed && (context.is_configured || !has_known_reader);
                is_best
                    && context::check(&mut self.analyzer, &snapshot, path, &mut context.clone(), Depth::Document)
                        .is_read
            }
        };
        let kept = same.into_iter().find(serves);
        let is_picked = open.is_picked && kept.is_some();
        let context = kept.unwrap_or_else(|| context::choose(&mut self.analyzer, &snapshot, path));
        self.set_context(path, context, is_picked)
    }

    pub fn set_context(&mut self, path: &Path, context: Arc<Context>, is_picked: bool) -> Option<()> {
        let open = self.documents.all.get_mut(path)?;
        (open.is_picked, open.is_unsettled) = (is_picked, false);
        let old = open.buffer.context.replace(context.clone());
        old.as_ref()
            .is_none_or(|old| (&old.label, &old.key, &old.options) != (&context.label, &context.key, &context.options))
            .then_some(())?;
        let (uri, shader): (Uri, _) = (open.buffer.uri.clone(), uri_of(&context.key.shader.file));
        if self.client.shows_context {
            notify::<requests::ContextNotification>(requests::ActiveContext {
                uri,
                shader,
                label: context.label.clone(),
            });
        }
        old?;
        open.may_check_quickly = false;
        self.board.uncover(path);
        _ = self.client.refreshes_hints.then(|| request::<InlayHintRefreshRequest>(()));
        _ = self.client.refreshes_lenses.then(|| request::<CodeLensRefreshRequest>(()));
        self.client.refreshes_tokens.then(|| _ = request::<SemanticTokensRefreshRequest>(()))
    }
}

/// Diagnostics.
impl Server {
    fn check(&mut self, path: &Path) -> Option<()> {
        self.settle(path);
        let (snapshot, open) = (self.snapshot(), self.documents.all.get_mut(path)?);
        let context = open.buffer.context.as_mut()?;
        let is_main = context.key.shader.file == path;
        let mut run = |depth| {
            let checked = context::check(&mut self.analyzer, &snapshot, path, context, depth);
            (diagnostics::of_check(&snapshot, path, is_main, &checked), checked)
        };
        let (mut found, checked) = run(if open.may_check_quickly { Depth::Document } else { Depth::Build });
        if open.may_check_quickly {
            open.build_at = Some(Instant::now() + PAUSE);
        } else if checked.tokens > SMALL_UNIT {
            open.may_check_quickly =
                found.iter().all(|it| it.code.is_none()) || has_all(&run(Depth::Document).0, &found);
        }
        let reads: Vec<_> = checked.files.iter().map(normalized).collect();
        let outside = reads.iter().filter(|path| !self.project.graph.has(path));
        open.outside = outside.map(|path| (path.clone(), snapshot.contents(&name_of(path)))).collect();
        let names = reads.iter().flat_map(|path| self.project.graph.names_of(path));
        let earlier = std::mem::replace(&mut open.reads, names.map(PathBuf::from).collect());
        // The `#include` that led here is gone.
        if !checked.is_read && !is_main && !std::mem::replace(&mut open.is_unsettled, true) && self.settle_anew(path) {
            return self.check(path);
        }
        found.dedup();
        self.board.set_own(path, found);
        self.publish(path);
        self.disk.watch(self.documents.all.values().flat_map(|open| open.outside.keys()));
        self.documents
            .reconsider(|other| other != path && !earlier.contains(other) && reads.iter().any(|it| it == other));
        Some(())
    }

    /// Returns whether that has changed the context.
    fn settle_anew(&mut self, path: &Path) -> bool {
        let key = |server: &Self| Some(server.documents.all.get(path)?.buffer.context.as_ref()?.key.clone());
        let before = key(self);
        self.settle(path);
        key(self) != before
    }

    fn start_builds(&mut self) {
        let (snapshot, now) = (Arc::new(self.snapshot()), Instant::now());
        for (path, open) in &mut self.documents.all {
            if open.build_at.take_if(|at| *at <= now).is_some() {
                _ = self.checker.send(checker::Order::Build(snapshot.clone(), path.clone(), open.revision));
            }
        }
    }

    fn set_built(&mut self, path: &Path, revision: u64, mut found: Vec<Diagnostic>) -> Option<()> {
        found.dedup();
        let open = self.documents.all.get_mut(path).filter(|open| open.revision == revision)?;
        let shown = self.board.own(path).filter(|shown| *shown != found)?;
        // What only a build finds would vanish at each keystroke.
        open.may_check_quickly = has_all(shown, &found);
        self.board.set_own(path, found);
        self.publish(path);
        Some(())
    }
}

fn has_all(quick: &[Diagnostic], built: &[Diagnostic]) -> bool {
    built.iter().all(|it| quick.iter().any(|other| diagnostics::is_same(it, other)))
}
