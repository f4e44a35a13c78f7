//! The shaders of a workspace, their flags, and the files that each may read.

mod commands;
mod graph;
mod load;
mod shader;

pub use load::{Loader, Plan, Problem, watched_files};
pub use shader::{Shader, ShaderKey};

use super::disk::Stamp;
use crate::sorting::CompactSort;
use graph::Graph;
use hlspv::Options;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Project {
    pub shaders: Vec<Shader>,
    pub graph: Graph,
    /// The mistakes in its manifests and its databases.
    pub problems: Vec<Problem>,
    /// The files and the folders that it was read from.
    pub stamps: Vec<(PathBuf, Option<Stamp>)>,
    pub plan: Plan,
    by_file: HashMap<PathBuf, Vec<usize>>,
    /// The folder of each manifest, and the flags that its shaders share.
    shared: Vec<(PathBuf, Options)>,
    /// The bytes of its manifests and its databases.
    configuration: Vec<Option<Arc<[u8]>>>,
}

impl Project {
    /// One that has only the flags of the settings.
    pub fn unread(plan: Plan) -> Self {
        Project { plan, ..Project::default() }
    }

    /// Whether it differs from another in no more than the code of its files.
    pub fn is_set_up_as(&self, other: &Project) -> bool {
        (&self.plan.roots, &self.plan.options, &self.configuration)
            == (&other.plan.roots, &other.plan.options, &other.configuration)
            && self.shaders.iter().map(|it| &it.key).eq(other.shaders.iter().map(|it| &it.key))
            && self.graph.has_shape_of(&other.graph)
    }

    /// Those whose main file it is.
    pub fn shaders_of(&self, path: &Path) -> impl Iterator<Item = &Shader> + use<'_> {
        self.by_file.get(path).into_iter().flatten().map(|&index| &self.shaders[index])
    }

    pub fn shader(&self, key: &ShaderKey) -> Option<&Shader> {
        self.shaders_of(&key.file).find(|shader| shader.key == *key)
    }

    /// The indices of the shaders that may read a file: those with known flags first, and then the nearest.
    pub fn readers(&self, path: &Path) -> Vec<usize> {
        let files = self.graph.includers(path).into_iter();
        let mut readers: Vec<_> = files.filter_map(|file| self.by_file.get(file)).flatten().copied().collect();
        readers.compact_sort_by_key(|&index| !self.shaders[index].is_configured());
        readers
    }

    /// The flags of a file that nothing lists: those of the nearest manifest, or else of the settings. The workspace's
    /// folders are include paths, and so is any other that its `#include`s need.
    fn guess(&self, path: &Path) -> Options {
        let nearest =
            self.shared.iter().filter(|(folder, _)| path.starts_with(folder)).max_by_key(|it| it.0.as_os_str().len());
        let mut options = nearest.map_or(&self.plan.options, |(_, options)| options).clone();
        options.include_paths.extend(self.plan.roots.iter().map(|root| super::uri::name_of(root)));
        self.graph.add_include_paths(path, &mut options.include_paths);
        options
    }
}

/// Makes the include paths that are relative to a folder absolute.
pub fn anchored(mut options: Options, folder: &Path) -> Options {
    options
        .include_paths
        .iter_mut()
        .for_each(|path| *path = super::uri::name_of(&super::uri::normalized(folder.join(&path))));
    options
}
