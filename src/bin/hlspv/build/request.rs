//! The command line of `hlspv build`.

use super::manifest::{self, Consulted, Manifest, Target};
use super::shard::Shard;
use crate::inputs::Inputs;
use crate::{Failure, files};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub const USAGE: &str = "\
Compiles the shaders of a manifest, and leaves those that are up to date.

Usage: hlspv build [FLAGS] [hlspv.toml]

  -j N              Use N threads (default: one for each core)
  --target NAME     Build only this target; may be repeated
  --out-dir FOLDER  Write here, and not to the manifest's `out_dir`
  --watch           Keep building whenever a file that the build read changes
  --poll            The same, without the system's file events
  --json            Print a line of JSON after each round
  --shard K/N       Build only part K of N, counting from 1
  --reuse FOLDER    Take modules from another build's or shard's folder; may be repeated
  --list            Print the name of each permutation instead of building
  --ninja FILE      Write a Ninja file instead of building
  --schema          Print the JSON schema of manifests

For Bazel:
  --flagfile=FILE      Read more arguments from FILE, one from each line
  --persistent_worker  Serve requests in Bazel's JSON worker protocol
";

const MOST_THREADS: usize = 1024;

#[derive(Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Build,
    Print(&'static str),
    List,
    Ninja(PathBuf),
    Serve,
}

/// Its paths are absolute, but for the manifest's.
#[derive(Default)]
pub struct Request {
    pub action: Action,
    manifest: Option<String>,
    threads: Option<NonZeroUsize>,
    out_dir: Option<PathBuf>,
    pub targets: Vec<String>,
    pub shard: Option<Shard>,
    pub reused: Vec<PathBuf>,
    pub watches: bool,
    pub polls: bool,
    pub prints_json: bool,
}

/// What a request asks for of a manifest.
pub struct Project {
    pub out_dir: PathBuf,
    pub targets: Vec<Target>,
}

impl Request {
    pub fn parse(args: &[String]) -> Result<Self, Failure> {
        let mut words = Vec::new();
        for arg in args {
            match arg.strip_prefix("--flagfile=") {
                Some(path) => words.extend(files::read_text(path)?.lines().map(String::from)),
                None => words.push(arg.clone()),
            }
        }
        let (mut request, mut words) = (Request::default(), words.iter().map(String::as_str));
        while let Some(word) = words.next() {
            let (flag, mut joined) = match word.split_once('=') {
                Some((flag, value)) if flag.starts_with("--") => (flag, Some(value)),
                _ if word.len() > 2 && word.starts_with("-j") => ("-j", Some(&word[2..])),
                _ => (word, None),
            };
            request.apply(flag, || joined.take().or_else(|| words.next()).ok_or(format!("`{flag}` lacks a value")))?;
            if joined.is_some() {
                return Err(format!("`{flag}` takes no value").into());
            }
        }
        if request.action != Action::Build && request.shard.is_some() {
            return Err("`--shard` applies only to building".into());
        }
        Ok(request)
    }

    fn apply<'a>(&mut self, flag: &str, mut value: impl FnMut() -> Result<&'a str, String>) -> Result<(), Failure> {
        match flag {
            "--help" | "-h" => self.action = Action::Print(USAGE),
            "--schema" => self.action = Action::Print(manifest::SCHEMA),
            "--list" => self.action = Action::List,
            "--ninja" => self.action = Action::Ninja(std::path::absolute(value()?)?),
            "--persistent_worker" => self.action = Action::Serve,
            "--watch" => self.watches = true,
            "--poll" => (self.watches, self.polls) = (true, true),
            "--json" => self.prints_json = true,
            "--target" => self.targets.push(value()?.into()),
            "--out-dir" => self.out_dir = Some(std::path::absolute(value()?)?),
            "--reuse" => {
                let folder = value()?;
                std::fs::read_dir(folder).map_err(|error| format!("cannot read `{folder}`: {error}"))?;
                self.reused.push(std::path::absolute(folder)?);
            }
            "--shard" => {
                let text = value()?;
                let wrong = || format!("`--shard`: `{text}` is not K/N, with K from 1 to N");
                self.shard = Some(Shard::parse(text).ok_or_else(wrong)?);
            }
            "-j" => {
                let count = value()?;
                self.threads = Some(count.parse().map_err(|_| format!("`-j`: `{count}` is not a number of threads"))?);
            }
            _ if flag.starts_with('-') || self.manifest.is_some() => {
                return Err(format!("unknown argument `{flag}`").into());
            }
            _ => self.manifest = Some(flag.into()),
        }
        Ok(())
    }

    pub fn threads(&self) -> usize {
        let threads = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);
        #[cfg(target_os = "linux")]
        let threads = crate::address_space::make_room_for_threads(threads);
        threads.min(MOST_THREADS)
    }

    /// What messages call the manifest.
    fn shown(&self) -> &str {
        self.manifest.as_deref().unwrap_or(manifest::NAME)
    }

    /// The manifest's name in its folder.
    pub fn manifest_name(&self) -> &str {
        self.shown().rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    /// Moves to the manifest's folder, so that no output depends on where that is.
    pub fn enter_folder(&self) -> Result<(), Failure> {
        let shown = self.shown();
        if Path::new(shown).is_dir() || self.manifest_name().is_empty() {
            return Err(format!("`{shown}` is not a file").into());
        }
        let folder = Path::new(shown).with_file_name(".");
        Ok(std::env::set_current_dir(folder).map_err(|error| format!("cannot read `{shown}`: {error}"))?)
    }

    /// Reads the manifest from within its folder, and adds its files to `inputs`.
    pub fn project(&self, consulted: &mut Consulted, inputs: &mut Inputs) -> Result<Project, Failure> {
        let Manifest { out_dir, mut targets } = Manifest::read_noting(self.manifest_name(), self.shown(), consulted)?;
        inputs.add(consulted.files.iter().map(|path| path.to_string_lossy()));
        let names = || targets.iter().filter_map(|target| target.name.as_deref());
        if let Some(name) = self.targets.iter().find(|name| names().all(|known| known != *name)) {
            return Err(
                format!("`{}` has no target `{name}`{}", self.shown(), manifest::suggestion(name, names())).into()
            );
        }
        targets
            .retain(|it| self.targets.is_empty() || it.name.as_ref().is_some_and(|name| self.targets.contains(name)));
        let written = out_dir.map(|folder| PathBuf::from(if folder.is_empty() { ".".into() } else { folder }));
        let out_dir = self.out_dir.clone().or(written);
        Ok(Project {
            out_dir: out_dir.ok_or_else(|| format!("{}:1:1: missing field `out_dir`", self.shown()))?,
            targets,
        })
    }
}
