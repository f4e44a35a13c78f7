//! The shader and the permutation that a file is read within.

use super::project::{Project, Shader, ShaderKey};
use super::snapshot::Snapshot;
use super::uri::{name_of, normalized};
use crate::sorting::CompactSort;
use hlspv::ide::{Analyzer, Checked, Depth};
use hlspv::{Diagnostic, Options, Severity};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// How many shaders are tried for a header, and how many of those that do read it are compared.
const TRIED: usize = 200;
const COMPARED: usize = 12;

#[derive(Clone)]
pub struct Context {
    pub key: ContextKey,
    /// The main file, as the compiler names it.
    pub main: String,
    pub label: String,
    pub options: Options,
    /// Whether a manifest or a database has the shader.
    pub is_configured: bool,
}

/// What a context is known by, to the client and in a project that has been read anew.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContextKey {
    #[serde(flatten)]
    pub shader: ShaderKey,
    pub permutation: u32,
}

impl Context {
    pub fn new(project: &Project, shader: &Shader, permutation: u32) -> Option<Arc<Self>> {
        let (words, options) = shader.permutation(project, permutation)?;
        let name = shader.key.file.file_name().unwrap_or_default().to_string_lossy();
        let label = if words.is_empty() { name.into() } else { format!("{name} ({words})") };
        let (key, main) = (ContextKey { shader: shader.key.clone(), permutation }, name_of(&shader.key.file));
        Some(Arc::new(Context { key, main, label, options, is_configured: shader.is_configured() }))
    }

    pub fn find(project: &Project, key: &ContextKey) -> Option<Arc<Self>> {
        match project.shader(&key.shader) {
            Some(shader) => Context::new(project, shader, key.permutation),
            None => {
                Context::new(project, &Shader::guessed(&key.shader.file), key.permutation).filter(|it| it.key == *key)
            }
        }
    }

    /// The same in a project that has been read anew, where its permutation may have another index.
    pub fn find_again(&self, project: &Project) -> Option<Arc<Self>> {
        let same = Context::find(project, &self.key);
        match project.shader(&self.key.shader).filter(|shader| shader.is_configured()) {
            Some(shader) if same.as_ref().is_none_or(|same| same.label != self.label) => {
                Context::new(project, shader, shader.index_of(&self.options.defines)?)
            }
            _ => same,
        }
    }

    /// A file by itself, with the flags of its surroundings.
    pub fn alone(project: &Project, path: &Path) -> Arc<Self> {
        Context::new(project, &Shader::guessed(path), 0).expect("a guessed shader has one permutation")
    }
}

/// Checks a file. Where nothing says whether there are 16-bit types, the context gains them if the code names any.
pub fn check(
    analyzer: &mut Analyzer,
    snapshot: &Snapshot,
    path: &Path,
    context: &mut Arc<Context>,
    depth: Depth,
) -> Checked {
    let checked =
        snapshot.view(path, context.clone()).map(|it| analyzer.check(it.document(), depth)).unwrap_or_default();
    let wants_them = |it: &Diagnostic| it.help.as_ref().is_some_and(|help| help.contains("-enable-16bit-types"));
    if context.options.profile.is_some()
        || context.options.enable_16bit_types
        || !checked.diagnostics.iter().any(wants_them)
    {
        return checked;
    }
    Arc::make_mut(context).options.enable_16bit_types = true;
    check(analyzer, snapshot, path, context, depth)
}

/// The contexts that may read a file, the likeliest first: those of the open documents, then the nearest shaders, and
/// then their other permutations.
pub fn candidates<'a>(snapshot: &'a Snapshot, path: &Path) -> impl Iterator<Item = Arc<Context>> + use<'a> {
    let project = &*snapshot.project;
    let readers: Vec<_> = project.readers(path).into_iter().map(|index| &project.shaders[index]).collect();
    let mut buffers: Vec<_> = snapshot.buffers.iter().filter(|(other, _)| *other != path).map(|it| it.1).collect();
    buffers.compact_sort_by_key(|buffer| std::cmp::Reverse(buffer.last_use));
    let mut open: Vec<_> = buffers.into_iter().filter_map(|buffer| buffer.context.clone()).collect();
    open.retain(|context| readers.iter().any(|shader| shader.key == context.key.shader));
    let all = move |skipped, count| {
        let of = move |shader: &'a Shader| {
            shader.sample(count).into_iter().skip(skipped).filter_map(move |index| Context::new(project, shader, index))
        };
        readers.clone().into_iter().flat_map(of)
    };
    open.into_iter().chain(all(0, 1)).chain(all(1, COMPARED))
}

/// A shader is read as its first permutation. Any other file is read where it has the fewest errors and the most code.
pub fn choose(analyzer: &mut Analyzer, snapshot: &Snapshot, path: &Path) -> Arc<Context> {
    let project = &*snapshot.project;
    let own = project.shaders_of(path).find_map(|shader| Context::new(project, shader, *shader.sample(1).first()?));
    if let Some(own) = own.clone().filter(|own| own.is_configured) {
        return own;
    }
    let len = snapshot.lines(path).map_or(0, |lines| lines.text.len());
    let others = candidates(snapshot, path).filter(|context| context.key.shader.file != path).take(TRIED);
    let mut compared = Vec::new();
    for mut context in own.into_iter().chain(others) {
        let checked = check(analyzer, snapshot, path, &mut context, Depth::Document);
        let errors = checked.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let (here, all) = errors.fold((0, 0), |(here, all), error| {
            (here + usize::from(error.location.as_ref().is_some_and(|it| normalized(&it.file) == path)), all + 1)
        });
        let left_out: usize = checked.inactive.iter().map(|range| range.len()).sum();
        let is_good = all == 0 && 2 * left_out <= len;
        compared.extend(checked.is_read.then_some(((here, all, left_out), context)));
        if checked.is_read && is_good || compared.len() == COMPARED {
            break;
        }
    }
    let best = compared.into_iter().min_by_key(|(score, _)| *score);
    best.map_or_else(|| Context::alone(project, path), |(_, context)| context)
}
