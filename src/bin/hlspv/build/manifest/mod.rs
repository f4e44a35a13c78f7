//! What `hlspv.toml` asks for: targets, their shaders, and a job for each permutation of those.

mod load;
mod mistake;
mod names;
mod patterns;
mod settings;
mod space;
mod written;

pub use mistake::{Mistaken, suggestion};
pub use space::{Macro, Place, Space};

use crate::Failure;
use hlspv::Options;
use mistake::Mistake;
use settings::Flags;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const NAME: &str = "hlspv.toml";
pub const SCHEMA: &str = include_str!("schema.json");
/// The most permutations that a manifest may ask for, in all its targets and before any is excluded.
const JOBS: usize = 1 << 24;

/// Its paths are relative to its folder, also those that come from the manifests that it includes.
pub struct Manifest {
    pub out_dir: Option<String>,
    /// If it names no targets, there is one without a name.
    pub targets: Vec<Target>,
}

pub struct Target {
    pub name: Option<String>,
    pub is_packed: bool,
    pub shaders: Vec<Shader>,
    /// What all its shaders have in common, for editing a file that is none of them.
    #[cfg(feature = "lsp")]
    pub shared: Options,
}

/// One entry point of one file.
pub struct Shader {
    pub file: String,
    pub profile: String,
    /// The start of its outputs' names.
    pub name: String,
    pub space: Arc<Space>,
    pub flags: Arc<Flags>,
}

/// One permutation of a shader.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub shader: &'a Shader,
    pub index: u32,
}

/// What reading a manifest depended on.
#[derive(Default)]
pub struct Consulted {
    pub files: Vec<PathBuf>,
    /// Those that were searched for a pattern.
    pub folders: Vec<PathBuf>,
    /// A digest of the texts that were read, and of the paths that patterns gave.
    pub digest: u128,
}

impl Manifest {
    /// Reads the manifest at `path`, which messages call `shown`.
    #[cfg(feature = "gen12")]
    pub fn read(path: &str, shown: &str) -> Result<Self, Failure> {
        Self::read_noting(path, shown, &mut Consulted::default())
    }

    /// The same, and notes what that depends on, even if it fails.
    pub fn read_noting(path: &str, shown: &str, consulted: &mut Consulted) -> Result<Self, Failure> {
        load::load(Path::new(path), Path::new(shown), consulted)
    }
}

impl Target {
    pub fn jobs(&self) -> impl Iterator<Item = Job<'_>> {
        self.shaders.iter().flat_map(Shader::jobs)
    }

    /// `name` within this target's folder, as a path from `out_dir`.
    pub fn within(&self, name: &str) -> String {
        self.name.as_ref().map_or_else(|| name.into(), |folder| format!("{folder}/{name}"))
    }
}

impl Shader {
    pub fn entry(&self) -> &str {
        self.flags.options.entry()
    }

    pub fn is_reflected(&self) -> bool {
        self.flags.options.reflection
    }

    /// There is at least one, and there may be millions.
    pub fn jobs(&self) -> impl Iterator<Item = Job<'_>> {
        (0..self.space.len()).filter_map(|index| self.job(index))
    }

    pub fn job(&self, index: u32) -> Option<Job<'_>> {
        self.space.contains(index).then_some(Job { shader: self, index })
    }
}

impl<'a> Job<'a> {
    /// The name of its outputs in its target's folder, without an extension.
    pub fn name(self) -> String {
        names::output(&self.shader.name, self.permutation())
    }

    /// The macros that it defines, by name.
    pub fn permutation(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let (space, index) = (&*self.shader.space, self.index);
        space.macros().iter().enumerate().filter_map(move |(number, it)| Some((&*it.name, space.value(index, number)?)))
    }

    /// Its flags, without those that name files.
    pub fn args(self) -> Vec<String> {
        let defines = self.defines().flat_map(|(name, value)| ["-D".into(), format!("{name}={value}")]);
        self.shader.flags.args.iter().cloned().chain(defines).collect()
    }

    /// What [`Self::args`] stand for.
    pub fn options(self) -> Options {
        let mut options = self.shader.flags.options.clone();
        options.defines.extend(self.defines().map(|(name, value)| (name.trim().into(), value.into())));
        options
    }

    fn defines(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let fixed = self.shader.flags.defines.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut defines = BTreeMap::from_iter(fixed);
        defines.extend(self.permutation());
        defines.into_iter()
    }
}

fn too_many(span: std::ops::Range<usize>) -> Mistake {
    (span, format!("the manifest has more permutations than the limit of {JOBS}"))
}
