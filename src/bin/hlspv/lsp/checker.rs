//! The thread for the checks that are too slow for each keystroke: the build of an open document, and after a save
//! those of all the permutations that read it.

use super::context::{self, Context};
use super::progress::Progress;
use super::project::ShaderKey;
use super::snapshot::Snapshot;
use super::uri::normalized;
use super::{Event, diagnostics};
use gen_lsp_types::Diagnostic;
use hlspv::Severity;
use hlspv::ide::{Analyzer, Depth};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};

/// The start of the tokens of its progress.
pub const TOKEN: &str = "hlspv/check/";
/// How many permutations of a shader are checked, or searched.
pub const PERMUTATIONS: usize = 256;

pub enum Order {
    /// The number tells this state of the document from later ones.
    Build(Arc<Snapshot>, PathBuf, u64),
    Saved(Arc<Snapshot>, PathBuf),
    Cancel,
}

/// An error of a permutation that may not be the active one.
pub struct Remote {
    pub path: PathBuf,
    pub diagnostic: Diagnostic,
    pub permutation: String,
    /// Whether the document has it in its own context too. It then goes when that one is mended.
    pub is_covered: bool,
}

/// The errors of all the shaders that read a file.
pub struct Survey {
    pub snapshot: Arc<Snapshot>,
    pub errors: BTreeMap<ShaderKey, Vec<Remote>>,
    saved: PathBuf,
    /// The indices of each shader and permutation that is left, and how many there were.
    waiting: VecDeque<(usize, u32)>,
    count: usize,
    progress: Option<Progress>,
}

pub fn run(
    mut analyzer: Analyzer,
    orders: &Receiver<Order>,
    events: &Sender<Event>,
    shows_progress: bool,
) -> Option<()> {
    let (mut surveys, mut started) = (VecDeque::<Survey>::new(), 0);
    loop {
        let order = match orders.try_recv() {
            Err(TryRecvError::Empty) if !surveys.is_empty() => None,
            Ok(order) => Some(order),
            Err(_) => Some(orders.recv().ok()?),
        };
        match order {
            Some(Order::Build(snapshot, path, revision)) => {
                let Some(mut context) = snapshot.buffers.get(&path).and_then(|it| it.context.clone()) else { continue };
                let checked = context::check(&mut analyzer, &snapshot, &path, &mut context, Depth::Build);
                let found = diagnostics::of_check(&snapshot, &path, context.key.shader.file == path, &checked);
                events.send(Event::Built { path, revision, found }).ok()?;
            }
            Some(Order::Saved(snapshot, path)) => {
                surveys.retain(|survey| survey.saved != path);
                let mut survey = Survey::new(snapshot, path);
                started += 1;
                let is_shown = shows_progress && survey.count > 1;
                survey.progress =
                    is_shown.then(|| Progress::create(format!("{TOKEN}{started}"), "Checking permutations"));
                surveys.push_back(survey);
            }
            Some(Order::Cancel) => surveys.clear(),
            None if surveys[0].step(&mut analyzer).is_some() => {}
            None => events.send(Event::Surveyed(Box::new(surveys.pop_front()?))).ok()?,
        }
    }
}

impl Survey {
    fn new(snapshot: Arc<Snapshot>, saved: PathBuf) -> Self {
        let project = &snapshot.project;
        let readers = project.readers(&saved).into_iter().filter(|&index| project.shaders[index].is_configured());
        let all = |index: usize| project.shaders[index].sample(PERMUTATIONS).into_iter().map(move |it| (index, it));
        let waiting: VecDeque<_> = readers.flat_map(all).collect();
        Survey { count: waiting.len(), snapshot, errors: BTreeMap::new(), saved, waiting, progress: None }
    }

    /// Checks one more permutation, if there is one.
    fn step(&mut self, analyzer: &mut Analyzer) -> Option<()> {
        let ((shader, permutation), snapshot) = (self.waiting.pop_front()?, &*self.snapshot);
        self.progress.iter().for_each(|progress| progress.report(self.count - self.waiting.len(), self.count));
        let shader = &snapshot.project.shaders[shader];
        let errors = self.errors.entry(shader.key.clone()).or_default();
        if let Some(mut context) = Context::new(&snapshot.project, shader, permutation) {
            let checked = context::check(analyzer, snapshot, &shader.key.file, &mut context, Depth::Build);
            for error in checked.diagnostics.iter().filter(|it| it.severity == Severity::Error) {
                // It goes to the file that it is in, and to the shader if that is what was saved.
                let own = error.location.as_ref().map_or(shader.key.file.clone(), |it| normalized(&it.file));
                let also = Some(&self.saved).filter(|&saved| *saved != own && *saved == shader.key.file);
                let remote = |path: &Path| {
                    let diagnostic = diagnostics::in_file(snapshot, path, error)?;
                    Some(Remote {
                        path: path.into(),
                        diagnostic,
                        permutation: context.label.clone(),
                        is_covered: false,
                    })
                };
                errors.extend([&own].into_iter().chain(also).filter_map(|path| remote(path)));
            }
        }
        Some(())
    }
}
