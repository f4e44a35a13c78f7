//! Flags and macros, which manifests, targets and shaders each add to.

use super::mistake::Mistake;
use super::written::{Table, Value};
use hlspv::{ArgumentError, CommandLine, Options};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

#[derive(Clone, Default)]
pub struct Settings {
    args: Vec<String>,
    /// From the root manifest's folder, in the order of the search.
    include_dirs: Vec<String>,
    defines: BTreeMap<String, String>,
    reflect: Option<bool>,
}

/// All that the permutations of a shader have in common.
pub struct Flags {
    /// The command line without the `defines`, and what it stands for.
    pub args: Vec<String>,
    pub options: Options,
    pub defines: BTreeMap<String, String>,
}

impl Settings {
    /// Those of one table, in a manifest that lies in `folder` as seen from the root manifest.
    pub fn new(
        folder: &str,
        args: &[Spanned<String>],
        include_dirs: &[String],
        defines: &Table<Value>,
        reflect: Option<bool>,
    ) -> Result<Self, Mistake> {
        Ok(Settings {
            args: checked(args, folder.is_empty())?,
            include_dirs: include_dirs.iter().map(|path| rebased(folder, path)).collect(),
            defines: defines.iter().map(|(name, value)| (name.get_ref().clone(), value.text())).collect(),
            reflect,
        })
    }

    /// These with the `inner` ones, which win.
    pub fn with(&self, inner: &Settings) -> Settings {
        let mut both = self.clone();
        both.args.extend_from_slice(&inner.args);
        both.include_dirs.splice(..0, inner.include_dirs.iter().cloned());
        both.defines.extend(inner.defines.clone());
        both.reflect = inner.reflect.or(self.reflect);
        both
    }

    /// The flags of a shader with settings of its `own`, whose command line ends with `last`.
    pub fn flags(&self, own: &Settings, last: &[&str]) -> Result<Flags, ArgumentError> {
        let Settings { defines, reflect, .. } = self.with(own);
        let search = |folders: &[String]| Vec::from_iter(folders.iter().flat_map(|it| ["-I".into(), it.clone()]));
        let mut args = [search(&own.include_dirs), self.args.clone(), search(&self.include_dirs)].concat();
        args.extend(own.args.iter().cloned().chain(last.iter().map(|&arg| arg.into())));
        let mut options = Options::from_args(&args)?;
        options.reflection = reflect == Some(true);
        Ok(Flags { args, options, defines })
    }

    /// What they say to a file that is no shader.
    #[cfg(feature = "lsp")]
    pub fn options(&self) -> Options {
        let Ok(Flags { mut options, defines, .. }) = self.flags(&Settings::default(), &[]) else {
            return Options::default();
        };
        options.defines.extend(defines);
        options
    }
}

/// A path that a manifest in `folder` has written. The folder is empty or ends with a slash.
pub fn rebased(folder: &str, path: &str) -> String {
    if Path::new(path).has_root() { path.into() } else { [folder, path].concat() }
}

/// Checks that flags make sense alone and name no file. They may name folders only beside the root manifest.
fn checked(written: &[Spanned<String>], is_at_root: bool) -> Result<Vec<String>, Mistake> {
    let args: Vec<_> = written.iter().map(|arg| arg.get_ref().clone()).collect();
    let mistake = |message: String| {
        let named = written.iter().find(|arg| message.contains(&format!("`{arg}`")));
        (named.or(written.first()).map_or(0..0, Spanned::span), message)
    };
    let line = CommandLine::parse(&args).map_err(|error| mistake(error.to_string()))?;
    let files = [line.input, line.output, line.listing, line.header, line.error_file, line.depfile, line.reflect];
    if let Some(file) = files.into_iter().chain([line.host_structs, line.preprocess_file]).flatten().next() {
        return Err(mistake(format!("`args` cannot name a file such as `{file}`")));
    }
    match line.options.include_paths.iter().find(|path| !is_at_root && !Path::new(path).has_root()) {
        Some(path) => Err(mistake(format!("an included manifest names a folder such as `{path}` in `include_dirs`"))),
        None => Ok(args),
    }
}
