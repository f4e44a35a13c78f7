//! Reads a project from the disk.

use super::graph::Graph;
use super::shader::Flags;
use super::{Project, Shader, ShaderKey, anchored, commands};
use crate::Failure;
use crate::build::manifest::{self, Consulted, Manifest, Mistaken};
use crate::lsp::disk::{Disk, Stamp};
use crate::lsp::uri::{name_of, normalized};
use crate::sorting::CompactSort;
use hlspv::Options;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The extensions of main files, of headers that only shaders use, and of those that C++ may use too.
const MAINS: &str = "hlsl fx usf vert frag comp geom tesc tese mesh task rgen rchit rahit rmiss rint rcall";
const HEADERS: &str = "hlsli fxh ush hlslh cginc";
const SHARED: &str = "h hh hpp inc inl";

/// Where a project is read from.
#[derive(Clone, Default, PartialEq)]
pub struct Plan {
    /// The workspace's folders.
    pub roots: Vec<PathBuf>,
    /// The files that were opened though they were no part of the project.
    pub strays: BTreeSet<PathBuf>,
    /// The flags of the settings.
    pub options: Options,
    /// The database that the settings name.
    pub commands: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub struct Problem {
    pub path: PathBuf,
    /// From 0.
    pub line: u32,
    pub message: String,
}

/// It remembers the manifests, so that one that is broken for a while keeps its shaders.
#[derive(Default)]
pub struct Loader(HashMap<PathBuf, Arc<Manifest>>);

fn has_extension(path: &Path, lists: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    lists.iter().flat_map(|list| list.split(' ')).any(|known| own.eq_ignore_ascii_case(known))
}

/// A glob for all the files that a project may be read from.
pub fn watched_files() -> String {
    let sources = [MAINS, HEADERS, SHARED].into_iter().flat_map(|list| list.split(' ')).map(|it| format!("*.{it},"));
    format!("**/{{{}{},{}}}", sources.collect::<String>(), manifest::NAME, commands::NAME)
}

impl Loader {
    pub fn load(&mut self, plan: &Plan, disk: &Disk) -> Project {
        let mut project = Project::unread(plan.clone());
        let files = project.walk();
        let named = |name: &'static str| files.iter().filter(move |path| path.ends_with(name)).cloned();
        let above = |name: &'static str| {
            let starts = plan.roots.iter().chain(&plan.strays);
            starts.flat_map(|path| path.ancestors()).map(move |folder| folder.join(name))
        };
        // An outer manifest comes first, and takes in those that it includes.
        let mut manifests: Vec<_> =
            BTreeSet::from_iter(named(manifest::NAME).chain(above(manifest::NAME))).into_iter().collect();
        manifests.compact_sort_by_key(|path| path.iter().count());
        let mut read = BTreeSet::new();
        for path in manifests {
            if project.watch(&path) && !read.contains(&path) {
                read.extend(self.add_manifest(&mut project, &path));
            }
        }
        let in_builds = plan.roots.iter().map(|root| root.join("build").join(commands::NAME));
        let usual: BTreeSet<_> = named(commands::NAME).chain(above(commands::NAME)).chain(in_builds).collect();
        for path in plan.commands.clone().map_or(usual, |path| [path].into()) {
            if project.watch(&path) || plan.commands.is_some() {
                project.add_commands(&path);
                read.insert(path);
            }
        }
        project.configuration = read.iter().map(|path| Some(disk.read(path).ok()?.bytes.clone())).collect();
        project.add_sources(&files, disk);
        project
    }

    /// Returns the files that it was read from.
    fn add_manifest(&mut self, project: &mut Project, path: &Path) -> Vec<PathBuf> {
        let (name, mut consulted) = (name_of(path), Consulted::default());
        match Manifest::read_noting(&name, &name, &mut consulted) {
            Ok(manifest) => _ = self.0.insert(path.into(), Arc::new(manifest)),
            Err(failure) => project.add_problem(path, &failure),
        }
        consulted.files.iter().chain(&consulted.folders).for_each(|path| _ = project.watch(&normalized(path)));
        if let Some((manifest, folder)) = self.0.get(path).zip(path.parent()) {
            project.shared.push((folder.into(), anchored(manifest.targets[0].shared.clone(), folder)));
            for (target, manifest::Target { name, shaders, .. }) in manifest.targets.iter().enumerate() {
                for (index, shader) in shaders.iter().enumerate() {
                    let name = name.iter().chain([&shader.name]).cloned().collect::<Vec<_>>().join("/");
                    let flags = Flags::Listed { manifest: manifest.clone(), folder: folder.into(), target, index };
                    project.add(Shader { key: ShaderKey { file: normalized(folder.join(&shader.file)), name }, flags });
                }
            }
        }
        consulted.files.iter().map(normalized).collect()
    }
}

impl Project {
    /// Returns whether there is such a file or folder.
    fn watch(&mut self, path: &Path) -> bool {
        let stamp = Stamp::of(path);
        self.stamps.push((path.into(), stamp));
        stamp.is_some()
    }

    fn add(&mut self, shader: Shader) {
        self.by_file.entry(shader.key.file.clone()).or_default().push(self.shaders.len());
        self.shaders.push(shader);
    }

    fn add_problem(&mut self, path: &Path, failure: &Failure) {
        self.problems.push(match failure.downcast_ref::<Mistaken>() {
            Some(it) => Problem {
                path: normalized(&it.path),
                line: it.line.saturating_sub(1) as u32,
                message: it.reason.clone(),
            },
            None => Problem { path: path.into(), line: 0, message: failure.to_string() },
        });
    }

    /// The files of the workspace that may matter and that git does not ignore, and those beside each stray.
    fn walk(&mut self) -> Vec<PathBuf> {
        let Plan { roots, strays, .. } = self.plan.clone();
        let beside =
            BTreeSet::from_iter(strays.iter().filter_map(|path| path.parent())).into_iter().map(|it| (it, Some(1)));
        let mut files = BTreeSet::new();
        for (folder, depth) in roots.iter().map(|root| (&**root, None)).chain(beside) {
            for entry in ignore::WalkBuilder::new(folder).max_depth(depth).build().flatten() {
                let path = entry.path();
                if entry.file_type().is_some_and(|it| it.is_dir()) {
                    _ = Some(entry.depth()) != depth && self.watch(path);
                } else if has_extension(path, &[MAINS, HEADERS, SHARED])
                    || path.ends_with(manifest::NAME)
                    || path.ends_with(commands::NAME)
                {
                    files.insert(entry.into_path());
                }
            }
        }
        files.into_iter().collect()
    }

    /// A manifest goes before a database.
    fn add_commands(&mut self, path: &Path) {
        let entries = commands::read(path).map_err(|failure| self.add_problem(path, &failure)).unwrap_or_default();
        let (mut by_file, mut problem) = (BTreeMap::<_, Vec<_>>::new(), None);
        for (file, options) in entries.into_iter().filter(|(file, _)| !self.by_file.contains_key(file)) {
            match options {
                Ok(options) => by_file.entry(file).or_default().push(options),
                Err(failure) => _ = problem.get_or_insert(format!("the command for `{}`: {failure}", file.display())),
            }
        }
        problem.into_iter().for_each(|problem| self.add_problem(path, &problem.into()));
        for (file, all) in by_file {
            self.add(Shader { key: ShaderKey { file, name: commands::NAME.into() }, flags: Flags::Commands(all) });
        }
    }

    /// Makes the graph, and a shader of each source that no other accounts for.
    fn add_sources(&mut self, files: &[PathBuf], disk: &Disk) {
        let firsts =
            self.shaders.iter().filter_map(|shader| Some(shader.permutation(self, *shader.sample(1).first()?)?.1));
        let all = firsts.chain(self.shared.iter().map(|it| it.1.clone())).chain([self.plan.options.clone()]);
        let folders: BTreeSet<_> = all.flat_map(|options| options.include_paths).map(PathBuf::from).collect();
        let folders: Vec<_> = folders.into_iter().chain(self.plan.roots.clone()).collect();
        folders.iter().for_each(|folder| _ = self.watch(folder));
        let own = files.iter().filter(|path| has_extension(path, &[MAINS, HEADERS]));
        let sources: Vec<_> = BTreeSet::from_iter(own.chain(&self.plan.strays).cloned()).into_iter().collect();
        let starts = self.shaders.iter().map(|shader| &shader.key.file).chain(&sources);
        self.graph = Graph::new(starts.map(|path| &**path), &folders, files, disk);
        self.stamps.extend(self.graph.nodes.iter().map(|node| (node.path.clone(), node.stamp)));

        let listed = self.by_file.keys().flat_map(|file| self.graph.included(file));
        let accounted: BTreeSet<_> = listed.map(|node| node.path.clone()).collect();
        for path in sources.iter().filter(|path| !accounted.contains(*path)) {
            if has_extension(path, &[MAINS]) || !self.graph.is_included(path) {
                self.add(Shader::guessed(path));
            }
        }
    }
}
