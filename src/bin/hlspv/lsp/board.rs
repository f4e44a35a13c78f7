//! The diagnostics that the client is shown, which come from three sources.

use super::checker::Remote;
use super::diagnostics::{self, is_same};
use super::project::{Problem, Project, ShaderKey};
use super::transport::notify;
use gen_lsp_types::*;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Board {
    /// Those of each open document, in its context.
    own: HashMap<PathBuf, Vec<Diagnostic>>,
    /// The errors that each shader had when a file of it was last saved.
    remote: BTreeMap<ShaderKey, Vec<Remote>>,
    /// The mistakes in manifests and databases.
    problems: Vec<Problem>,
}

impl Board {
    pub fn publish(&self, path: &Path, uri: Uri, version: Option<i32>) {
        let mut all = self.own.get(path).cloned().unwrap_or_default();
        let mut others = BTreeMap::<_, (&Remote, BTreeSet<&str>)>::new();
        for remote in self.remote.values().flatten().filter(|it| it.path == path && !it.is_covered) {
            if let Message::String(message) = &remote.diagnostic.message
                && !all.iter().any(|own| is_same(own, &remote.diagnostic))
            {
                others
                    .entry((remote.diagnostic.range, message))
                    .or_insert((remote, BTreeSet::new()))
                    .1
                    .insert(&remote.permutation);
            }
        }
        all.extend(others.into_iter().map(|((_, message), (first, permutations))| {
            let more = Some(permutations.len() - 1).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
            let message = format!("in {}{}: {message}", first.permutation, more.unwrap_or_default());
            Diagnostic { message: message.into(), data: None, ..first.diagnostic.clone() }
        }));
        all.extend(self.problems.iter().filter(|it| it.path == path).map(|Problem { line, message, .. }| {
            let range = Range::new(Position::new(*line, 0), Position::new(line + 1, 0));
            diagnostics::new(range, DiagnosticSeverity::Error, message.clone())
        }));
        notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams { uri, version, diagnostics: all });
    }

    pub fn own(&self, path: &Path) -> Option<&[Diagnostic]> {
        self.own.get(path).map(Vec::as_slice)
    }

    pub fn set_own(&mut self, path: &Path, own: Vec<Diagnostic>) {
        let stays = |remote: &mut Remote| {
            remote.path != path || {
                let is_covered = own.iter().any(|it| is_same(it, &remote.diagnostic));
                !std::mem::replace(&mut remote.is_covered, is_covered) || is_covered
            }
        };
        self.remote.values_mut().for_each(|errors| errors.retain_mut(stays));
        self.own.insert(path.into(), own);
    }

    /// Notes that a document is no longer read in the same context, so that losing an error does not mean mending it.
    pub fn uncover(&mut self, path: &Path) {
        self.remote.values_mut().flatten().filter(|it| it.path == path).for_each(|it| it.is_covered = false);
    }

    pub fn close(&mut self, path: &Path) {
        self.own.remove(path);
        self.uncover(path);
    }

    /// Replaces the errors of some shaders. Returns the files that must be published anew.
    pub fn set_remote(&mut self, errors: BTreeMap<ShaderKey, Vec<Remote>>) -> BTreeSet<PathBuf> {
        let mut changed = BTreeSet::new();
        for (shader, mut new) in errors {
            for remote in &mut new {
                let own = self.own(&remote.path).unwrap_or_default();
                remote.is_covered = own.iter().any(|own| is_same(own, &remote.diagnostic));
            }
            let shown = |remote: &Remote| (!remote.is_covered).then(|| remote.path.clone());
            changed.extend(new.iter().filter_map(shown));
            changed.extend(self.remote.insert(shader, new).iter().flatten().filter_map(shown));
        }
        changed
    }

    /// Returns the files that must be published anew.
    pub fn set_project(&mut self, project: &Project) -> BTreeSet<PathBuf> {
        let gone = self.remote.extract_if(.., |shader, _| project.shader(shader).is_none());
        let mut changed: BTreeSet<_> = gone.flat_map(|(_, errors)| errors).map(|remote| remote.path).collect();
        if self.problems != project.problems {
            for new in project.problems.iter().filter(|it| !self.problems.contains(it)) {
                super::client::tell_user(
                    MessageType::Warning,
                    format!("{}:{}: {}", new.path.display(), new.line + 1, new.message),
                );
            }
            let old = std::mem::replace(&mut self.problems, project.problems.clone());
            changed.extend(old.iter().chain(&self.problems).map(|problem| problem.path.clone()));
        }
        changed
    }

    /// The shaders that have errors on the board.
    pub fn failing(&self) -> impl Iterator<Item = &ShaderKey> {
        self.remote.iter().filter(|(_, errors)| !errors.is_empty()).map(|(shader, _)| shader)
    }

    /// Follows an edit that has put `new_lines` line breaks in place of a range. Errors on its lines may be mended.
    pub fn shift(&mut self, path: &Path, replaced: Range, new_lines: u32) {
        let stays = |remote: &mut Remote| {
            let Range { start, end } = &mut remote.diagnostic.range;
            if remote.path != path || end.line < replaced.start.line {
                return true;
            }
            let is_below = start.line > replaced.end.line;
            for line in [&mut start.line, &mut end.line].into_iter().filter(|_| is_below) {
                *line = *line + new_lines - replaced.end.line.saturating_sub(replaced.start.line);
            }
            is_below
        };
        self.remote.values_mut().for_each(|errors| errors.retain_mut(stays));
    }
}
