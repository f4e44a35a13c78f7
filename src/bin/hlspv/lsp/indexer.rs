//! The thread that reads the project, watches it for changes, and lists its symbols.
//!
//! Listing them also fills the session with each header's tokens and outlines, which is what makes searches fast.

use super::Event;
use super::client::Client;
use super::disk::{Disk, Stamp, locked};
use super::progress::Progress;
use super::project::{Loader, Plan, Project, ShaderKey};
use super::snapshot::Snapshot;
use super::uri::{name_of, normalized};
use gen_lsp_types::Range;
use hlspv::Options;
use hlspv::ide::{self, Analyzer, Document, Indexed, ItemKind};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// The start of the tokens of its progress.
pub const TOKEN: &str = "hlspv/index/";
/// How many permutations of a shader are indexed.
const PERMUTATIONS: usize = 64;
/// The least time between two looks at the disk.
const POLL: Duration = Duration::from_millis(500);

pub enum Order {
    /// Read the project by this plan, and answer with the number.
    Load(Box<Plan>, u64),
    /// Index no more until the next change.
    Cancel,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub range: Range,
    pub name: String,
    pub container: String,
    pub kind: ItemKind,
}

#[derive(Default)]
pub struct Symbols {
    pub by_file: BTreeMap<PathBuf, BTreeSet<Entry>>,
    is_whole: bool,
}

impl Symbols {
    pub fn add(&mut self, symbols: Vec<ide::Symbol>, snapshot: &Snapshot) {
        for ide::Symbol { name, kind, container, place } in symbols {
            let path = normalized(&place.file);
            if let Some(lines) = snapshot.lines(&path) {
                self.by_file.entry(path).or_default().insert(Entry {
                    range: lines.range(place.range),
                    name,
                    container,
                    kind,
                });
            }
        }
    }
}

/// The symbols of the files as they are on disk.
#[derive(Default)]
pub struct Index(Mutex<Symbols>, Condvar);

impl Index {
    /// All of them if that takes no longer than `patience`, and else those so far.
    pub fn symbols(&self, patience: Duration) -> MutexGuard<'_, Symbols> {
        let waited = self.1.wait_timeout_while(locked(&self.0), patience, |symbols| !symbols.is_whole);
        waited.unwrap_or_else(std::sync::PoisonError::into_inner).0
    }

    fn set_whole(&self, is_whole: bool) {
        locked(&self.0).is_whole = is_whole;
        self.1.notify_all();
    }
}

pub struct Indexer {
    pub analyzer: Analyzer,
    pub disk: Arc<Disk>,
    pub index: Arc<Index>,
    pub client: Client,
    pub orders: Receiver<Order>,
    pub events: Sender<Event>,
}

/// What has been indexed.
#[derive(Default)]
struct Done {
    project: Arc<Project>,
    /// The number of each shader's permutations, and the flags of the first.
    shaders: HashMap<ShaderKey, (u32, Options)>,
    rounds: u32,
}

impl Indexer {
    pub fn run(mut self) {
        let (mut loader, mut done, mut pause) = (Loader::default(), Done::default(), POLL);
        let (mut next, mut number) = (self.orders.recv().ok(), 0);
        loop {
            let mut order = next.take().map_or_else(|| self.orders.recv_timeout(pause), Ok);
            // Of many plans, only the latest matters.
            order = self.orders.try_iter().filter(|it| matches!(it, Order::Load(..))).last().map_or(order, Ok);
            let start = Instant::now();
            let plan = match order {
                Ok(Order::Load(plan, own)) => {
                    number = own;
                    Some(*plan)
                }
                Ok(Order::Cancel) => None,
                Err(RecvTimeoutError::Timeout) => {
                    (self.disk.has_news() || has_changed(&done.project)).then(|| done.project.plan.clone())
                }
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let project = plan.map(|plan| Arc::new(loader.load(&plan, &self.disk)));
            // Watching takes no more than a fiftieth of the time.
            pause = POLL.max(50 * start.elapsed()).min(20 * POLL);
            if let Some(project) = project {
                self.forget_changed(&mut done, project.clone());
                _ = self.events.send(Event::Project(project, number));
                next = self.index(&mut done);
            }
        }
    }

    fn forget_changed(&self, done: &mut Done, new: Arc<Project>) {
        let contents = |project: &Project| -> HashSet<_> {
            project.graph.nodes.iter().map(|node| (node.path.clone(), node.file.as_ref().map(Arc::as_ptr))).collect()
        };
        let old = std::mem::replace(&mut done.project, new.clone());
        let mut symbols = locked(&self.index.0);
        for (path, _) in contents(&old).symmetric_difference(&contents(&new)) {
            symbols.by_file.remove(path);
            new.readers(path).into_iter().for_each(|index| _ = done.shaders.remove(&new.shaders[index].key));
            if done.shaders.is_empty() && symbols.by_file.is_empty() {
                break;
            }
        }
        done.shaders.retain(|key, _| new.shader(key).is_some());
        symbols.is_whole = false;
    }

    /// Indexes the shaders that have changed. Returns the order that has cut that short, if one has.
    fn index(&mut self, done: &mut Done) -> Option<Order> {
        let project = done.project.clone();
        let snapshot = Snapshot::new(BTreeMap::new(), project.clone(), self.client.encoding, self.disk.clone());
        let flags = project
            .shaders
            .iter()
            .filter_map(|it| Some((it, (it.len(), it.permutation(&project, *it.sample(1).first()?)?.1))));
        let stale: Vec<_> = flags.filter(|(shader, flags)| done.shaders.get(&shader.key) != Some(flags)).collect();
        done.rounds += 1;
        let is_shown = self.client.shows_progress && (done.rounds == 1 || !stale.is_empty());
        let progress = is_shown.then(|| Progress::create(format!("{TOKEN}{}", done.rounds), "Indexing shaders"));
        let (count, mut indexed) = (stale.len(), Indexed::default());
        for (number, (shader, flags)) in stale.into_iter().enumerate() {
            match self.orders.try_recv() {
                Ok(order @ Order::Load(..)) => return Some(order),
                Ok(Order::Cancel) => break,
                _ => progress.iter().for_each(|progress| progress.report(number, count)),
            }
            let (name, lines) = (name_of(&shader.key.file), snapshot.lines(&shader.key.file));
            for (_, options) in
                shader.sample(PERMUTATIONS).into_iter().filter_map(|it| shader.permutation(&project, it))
            {
                let document = Document::new(&name, lines.as_ref().map_or("", |it| &it.text), &options, &snapshot);
                let symbols = self.analyzer.symbols(document, &mut indexed);
                locked(&self.index.0).add(symbols, &snapshot);
            }
            done.shaders.insert(shader.key.clone(), flags);
        }
        self.index.set_whole(true);
        None
    }
}

fn has_changed(project: &Project) -> bool {
    project.stamps.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
}
