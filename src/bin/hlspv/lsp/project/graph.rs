//! Which files may include which, by their text alone. Under some macros a shader reads fewer, but never more.

use crate::lsp::disk::{Disk, File, Stamp};
use crate::lsp::uri::{name_of, normalized};
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    numbers: HashMap<PathBuf, usize>,
}

pub struct Node {
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
    pub file: Option<Arc<File>>,
    includes: Vec<usize>,
    includers: Vec<usize>,
    /// The names that are not found beside it, each with the files that it may be.
    distant: Vec<(String, Vec<usize>)>,
    /// Whether macros make the name of an `#include` in it, which may then be any file.
    has_computed: bool,
}

impl Graph {
    /// The graph of `starts` and all that they lead to. A name is sought beside its file and in `folders`, and then as
    /// the end of any path in the `workspace`.
    pub fn new<'a>(
        starts: impl Iterator<Item = &'a Path>,
        folders: &[PathBuf],
        workspace: &[PathBuf],
        disk: &Disk,
    ) -> Self {
        let mut by_name = HashMap::<&OsStr, Vec<&PathBuf>>::new();
        workspace.iter().for_each(|path| by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path));
        let seek = |name: &str| {
            let mut found: Vec<_> =
                folders.iter().map(|folder| normalized(folder.join(name))).filter(|it| it.is_file()).collect();
            let end = normalized(name.trim_start_matches("../"));
            let alike = by_name.get(end.file_name().unwrap_or_default()).filter(|_| found.is_empty());
            found.extend(alike.into_iter().flatten().filter(|path| path.ends_with(&end)).map(|&path| path.clone()));
            found
        };
        let (mut graph, mut sought, mut next) = (Graph::default(), HashMap::new(), 0);
        starts.for_each(|path| _ = graph.add(path, disk));
        while let Some(Node { path, file, .. }) = graph.nodes.get(next) {
            let (path, file) = (path.clone(), file.clone());
            for include in file.iter().flat_map(|file| file.includes()) {
                let beside = normalized(path.with_file_name(&include.name));
                let found = if include.name.is_empty() {
                    graph.nodes[next].has_computed = true;
                    Vec::new()
                } else if graph.numbers.contains_key(&beside) || beside.is_file() {
                    vec![graph.add(&beside, disk)]
                } else {
                    let paths: &Vec<_> = sought.entry(include.name.clone()).or_insert_with(|| seek(&include.name));
                    let found: Vec<_> = paths.iter().map(|path| graph.add(path, disk)).collect();
                    graph.nodes[next].distant.push((include.name.clone(), found.clone()));
                    found
                };
                found.iter().for_each(|&included| graph.nodes[included].includers.push(next));
                graph.nodes[next].includes.extend(found);
            }
            next += 1;
        }
        graph
    }

    fn add(&mut self, path: &Path, disk: &Disk) -> usize {
        self.numbers.get(path).copied().unwrap_or_else(|| {
            let (stamp, file) = (Stamp::of(path), disk.read(path).ok());
            let (includes, includers, distant) = Default::default();
            self.nodes.push(Node { path: path.into(), stamp, file, includes, includers, distant, has_computed: false });
            *self.numbers.entry(path.into()).or_insert(self.nodes.len() - 1)
        })
    }

    pub fn has(&self, path: &Path) -> bool {
        self.numbers.contains_key(path)
    }

    pub fn file(&self, path: &Path) -> Option<&Arc<File>> {
        self.nodes[*self.numbers.get(path)?].file.as_ref()
    }

    /// Whether it has the same files as another, and they include each other in the same way.
    pub fn has_shape_of(&self, other: &Graph) -> bool {
        fn shape(node: &Node) -> (&Path, bool, &[usize]) {
            (&node.path, node.file.is_some(), &node.includes)
        }
        self.nodes.iter().map(shape).eq(other.nodes.iter().map(shape))
    }

    pub fn is_included(&self, path: &Path) -> bool {
        self.numbers.get(path).is_some_and(|&number| !self.nodes[number].includers.is_empty())
    }

    /// Adds to `found` what the files in it from `first` on lead to, the nearest first.
    fn spread(&self, found: &mut Vec<usize>, mut first: usize, next: impl Fn(&Node) -> &Vec<usize>) {
        let mut seen: HashSet<_> = found.iter().copied().collect();
        while let Some(&number) = found.get(first) {
            found.extend(next(&self.nodes[number]).iter().filter(|&&other| seen.insert(other)));
            first += 1;
        }
    }

    /// A file, and those that may lead to it.
    pub fn includers(&self, path: &Path) -> Vec<&Path> {
        let mut found = Vec::from_iter(self.numbers.get(path).copied());
        self.spread(&mut found, 0, |node| &node.includers);
        let (sure, computing) = (found.len(), (0..self.nodes.len()).filter(|&it| self.nodes[it].has_computed));
        found.extend(computing.filter(|number| !found.contains(number)).collect::<Vec<_>>());
        self.spread(&mut found, sure, |node| &node.includers);
        found.into_iter().map(|number| &*self.nodes[number].path).collect()
    }

    /// A file, and those that it may lead to by name.
    pub fn included(&self, path: &Path) -> impl Iterator<Item = &Node> + use<'_> {
        let mut found = Vec::from_iter(self.numbers.get(path).copied());
        self.spread(&mut found, 0, |node| &node.includes);
        found.into_iter().map(|number| &self.nodes[number])
    }

    /// Adds the folders without which a shader would miss a header. Of several, it takes the nearest to the shader.
    pub fn add_include_paths(&self, shader: &Path, folders: &mut Vec<String>) {
        let nearness = |path: &&Path| path.components().zip(shader.components()).take_while(|(a, b)| a == b).count();
        for (name, found) in self.included(shader).flat_map(|node| &node.distant) {
            let paths = || found.iter().map(|&number| &*self.nodes[number].path);
            let searched = folders.iter().map(Path::new).chain(shader.parent());
            let is_found =
                searched.map(|folder| normalized(folder.join(name))).any(|it| paths().any(|path| path == it));
            let nearest = paths().rev().max_by_key(nearness).filter(|path| !is_found && path.ends_with(name));
            folders.extend(nearest.and_then(|path| path.ancestors().nth(Path::new(name).iter().count())).map(name_of));
        }
    }
}
