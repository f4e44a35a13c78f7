//! Which files may include which, by their text alone. Under some macros a shader reads fewer, but never more.

use crate::lsp::disk::{Disk, File, Stamp};
use crate::lsp::uri::{name_of, normalized};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The paths of each file that links give several, the real one first, and the index here of each such path.
    pub aliases: Vec<Vec<PathBuf>>,
    aliased: HashMap<PathBuf, usize>,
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
    /// The graph of `starts` and all that they lead to. A name is sought where the compiler may find it: beside its
    /// file, beside those that lead there, and in `folders`. Failing that, it is the end of any path in the `workspace`.
    pub fn new<'a>(
        starts: impl Iterator<Item = &'a Path>,
        folders: &[PathBuf],
        workspace: &[PathBuf],
        disk: &Disk,
    ) -> Self {
        let mut by_name = HashMap::<&OsStr, Vec<&PathBuf>>::new();
        workspace.iter().for_each(|path| by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path));
        let seek = |name: &str, is_beside: bool| {
            let mut found: Vec<_> =
                folders.iter().map(|folder| normalized(folder.join(name))).filter(|it| it.is_file()).collect();
            let end = normalized(name.trim_start_matches("../"));
            let alike = by_name.get(end.file_name().unwrap_or_default()).filter(|_| found.is_empty() && !is_beside);
            found.extend(alike.into_iter().flatten().filter(|path| path.ends_with(&end)).map(|&path| path.clone()));
            found
        };
        let (mut graph, mut sought, mut next) = (Graph::default(), HashMap::new(), 0);
        starts.for_each(|path| _ = graph.add(path, disk));
        while next < graph.nodes.len() {
            let (path, file) = (graph.nodes[next].path.clone(), graph.nodes[next].file.clone());
            for include in file.iter().flat_map(|file| file.includes()) {
                if include.name.is_empty() {
                    graph.nodes[next].has_computed = true;
                    continue;
                }
                let beside = normalized(path.with_file_name(&include.name));
                let is_beside = graph.numbers.contains_key(&beside) || beside.is_file();
                let mut found = Vec::from_iter(is_beside.then(|| graph.add(&beside, disk)));
                // For an angled name, the folders come first.
                if !is_beside || include.is_angled {
                    let paths: &Vec<_> = sought
                        .entry((include.name.clone(), is_beside))
                        .or_insert_with(|| seek(&include.name, is_beside));
                    found.extend(paths.iter().map(|path| graph.add(path, disk)));
                }
                // The file beside is then read only by a shader that lacks the folder.
                if is_beside && found.len() > 1 {
                    graph.nodes[found.remove(0)].includers.push(next);
                }
                found.iter().for_each(|&included| graph.link(next, included));
                graph.nodes[next].distant.extend((!is_beside).then(|| (include.name.clone(), found)));
            }
            next += 1;
            while next == graph.nodes.len() && graph.seek_beside_includers(disk) {}
        }
        graph.find_aliases();
        graph
    }

    fn link(&mut self, includer: usize, included: usize) {
        self.nodes[includer].includes.push(included);
        self.nodes[included].includers.push(includer);
    }

    /// Returns whether it has found any more.
    fn seek_beside_includers(&mut self, disk: &Disk) -> bool {
        let (mut by_folder, mut more) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (number, node) in self.nodes.iter().enumerate() {
            by_folder.entry(node.path.parent().unwrap_or(&node.path)).or_default().push(number);
        }
        for (folder, mut reached) in by_folder {
            self.spread(&mut reached, 0, |node| &node.includes);
            let mut sought = HashMap::new();
            for number in reached {
                for (index, (name, found)) in self.nodes[number].distant.iter().enumerate() {
                    let seek = || Some(normalized(folder.join(name))).filter(|it| it.is_file());
                    let is_new = |path: &&PathBuf| found.iter().all(|&it| self.nodes[it].path != **path);
                    let new = sought.entry(name).or_insert_with(seek).as_ref().filter(is_new);
                    more.extend(new.map(|path| (number, index, path.clone())));
                }
            }
        }
        for &(number, index, ref path) in &more {
            let included = self.add(path, disk);
            self.nodes[number].distant[index].1.push(included);
            self.link(number, included);
        }
        !more.is_empty()
    }

    fn find_aliases(&mut self) {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (real, node) in self.nodes.iter().filter_map(|node| Some((node.path.canonicalize().ok()?, node))) {
            let paths = by_file.entry(real.clone()).or_default();
            paths.insert(if real == node.path { 0 } else { paths.len() }, node.path.clone());
        }
        self.aliases = by_file.into_values().filter(|paths| paths.len() > 1).collect();
        for (index, paths) in self.aliases.iter().enumerate() {
            self.aliased.extend(paths.iter().map(|path| (path.clone(), index)));
        }
    }

    /// A path, and then the others that lead to its file.
    pub fn names_of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let all = self.aliased.get(path).into_iter().flat_map(|&index| &self.aliases[index]);
        [path].into_iter().chain(all.map(|other| &**other).filter(move |other| *other != path))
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
        let mut found: Vec<_> = self.names_of(path).filter_map(|path| self.numbers.get(path).copied()).collect();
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
