//! Reads a manifest with those that it includes, and makes the shaders of each target.

use super::mistake::{self, Mistake, Mistaken, suggestion};
use super::settings::{Settings, rebased};
use super::written::{self, Entries, Top};
use super::{Consulted, JOBS, Manifest, Shader, Space, Target, names, patterns, too_many};
use crate::build::digest::digest;
use crate::inputs::Identity;
use crate::{Failure, files};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use toml::Spanned;

const VERSION: u32 = 1;
/// The most manifests that are read for one, counting each time that one is included.
const MANIFESTS: usize = 1 << 14;
const INCLUDE_DEPTH: usize = 64;

/// One manifest file.
struct File {
    /// From the root manifest's folder.
    path: String,
    text: String,
}

impl File {
    /// Empty, or with a slash at its end.
    fn folder(&self) -> &str {
        &self.path[..self.path.rfind(std::path::is_separator).map_or(0, |at| at + 1)]
    }
}

/// What a manifest inherits, and passes on.
#[derive(Clone)]
struct Scope {
    shared: Settings,
    /// What each target adds.
    targets: Vec<Settings>,
    /// The manifests that lead to it.
    open: Vec<Option<Identity>>,
}

struct Loader<'a> {
    /// The root manifest, and what messages call it.
    path: &'a Path,
    shown: &'a Path,
    consulted: &'a mut Consulted,
    targets: Vec<Target>,
    /// For each target, where each of its shaders is named.
    places: Vec<Vec<(Rc<File>, Range<usize>)>>,
    /// The targets that some manifest has a table for, though the root may not.
    declared: Vec<String>,
    jobs: usize,
}

pub fn load(path: &Path, shown: &Path, consulted: &mut Consulted) -> Result<Manifest, Failure> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (targets, places, declared) = Default::default();
    let mut loader = Loader { path, shown, consulted, targets, places, declared, jobs: 0 };
    let file = loader.read(name.into())?;
    let top = loader.parse(&file)?;
    loader.targets = targets_of(&top).map_err(|mistake| loader.located(&file, mistake))?;
    loader.places = vec![Vec::new(); loader.targets.len()];
    let targets = vec![Settings::default(); loader.targets.len()];
    loader.add(&file, &top, Scope { shared: Settings::default(), targets, open: vec![Identity::of(path)] })?;
    for (target, places) in loader.targets.iter().zip(&loader.places) {
        if let Some((index, name)) = names::first_clash(&target.shaders) {
            let reason = format!("the output name `{name}` is taken: give this shader a `name`");
            return Err(loader.located(&places[index].0, (places[index].1.clone(), reason)));
        }
    }
    Ok(Manifest { out_dir: top.out_dir, targets: loader.targets })
}

/// Those of the root manifest, as yet without shaders.
fn targets_of(top: &Top) -> Result<Vec<Target>, Mistake> {
    let target = |name, pack: Option<bool>| Target {
        name,
        is_packed: pack.or(top.pack) == Some(true),
        shaders: Vec::new(),
        #[cfg(feature = "lsp")]
        shared: Default::default(),
    };
    let mut targets = Vec::<Target>::new();
    for (name, written) in &top.target {
        let is_taken = targets.iter().flat_map(|it| &it.name).any(|it| it.eq_ignore_ascii_case(name.get_ref()));
        if is_taken || !names::is_plain(name.get_ref()) {
            let reason = "a target's name holds letters, digits, `_`, `-` and `.`, and differs in more than case";
            return Err((name.span(), reason.into()));
        }
        targets.push(target(Some(name.get_ref().clone()), written.pack));
    }
    Ok(if targets.is_empty() { vec![target(None, None)] } else { targets })
}

impl Loader<'_> {
    fn located(&self, file: &File, mistake: Mistake) -> Failure {
        Mistaken::new(self.shown.with_file_name(&file.path), &file.text, mistake).into()
    }

    fn note(&mut self, text: &str) {
        self.consulted.digest = digest(&[&self.consulted.digest.to_le_bytes(), text.as_bytes()].concat());
    }

    fn read(&mut self, path: String) -> Result<Rc<File>, Failure> {
        let on_disk = self.path.with_file_name(&path);
        self.consulted.files.push(on_disk.clone());
        let text = files::read_text(&on_disk.to_string_lossy())?;
        self.note(&text);
        Ok(Rc::new(File { path, text }))
    }

    fn parse(&self, file: &File) -> Result<Top, Failure> {
        let top: Top = toml::from_str(&file.text).map_err(|error| self.located(file, mistake::from_parser(&error)))?;
        // It may be in the middle of being saved, and its outputs must outlast that.
        if file.text.trim().is_empty() {
            return Err(self.located(file, (0..0, "this manifest is empty".into())));
        }
        match top.version.as_ref().filter(|version| *version.get_ref() != VERSION) {
            Some(other) => Err(self.located(file, (other.span(), format!("this hlspv reads version {VERSION}")))),
            None => Ok(top),
        }
    }

    /// Adds the shaders of a manifest, and then of those that it includes.
    fn add(&mut self, file: &Rc<File>, top: &Top, mut scope: Scope) -> Result<(), Failure> {
        self.add_own(file, top, &mut scope).map_err(|mistake| self.located(file, mistake))?;
        let paths = self.expand(file, &top.include).map_err(|mistake| self.located(file, mistake))?;
        for (path, _) in paths {
            let named = top.include.iter().find(|pattern| *pattern.get_ref() == path).unwrap_or(&top.include[0]);
            let (path, mut inner) = (rebased(file.folder(), &path), scope.clone());
            let identity = Identity::of(self.path.with_file_name(&path));
            let read = if scope.open.contains(&identity) {
                Err(format!("`{path}` includes itself").into())
            } else if scope.open.len() > INCLUDE_DEPTH || self.consulted.files.len() >= MANIFESTS {
                Err(format!("this is past the limit of {MANIFESTS} manifests, nested {INCLUDE_DEPTH} deep").into())
            } else {
                self.read(path)
            };
            let included = read.map_err(|failure| self.located(file, (named.span(), failure.to_string())))?;
            inner.open.push(identity);
            self.add(&included, &self.parse(&included)?, inner)?;
        }
        Ok(())
    }

    fn expand(&mut self, file: &File, patterns: &[Spanned<String>]) -> Result<Vec<(String, usize)>, Mistake> {
        let paths = patterns::expand(&self.path.with_file_name("").join(file.folder()), patterns, self.consulted)?;
        paths.keys().for_each(|path| self.note(path));
        Ok(paths.into_iter().collect())
    }

    fn add_own(&mut self, file: &Rc<File>, top: &Top, scope: &mut Scope) -> Result<(), Mistake> {
        let own = Settings::new(file.folder(), &top.args, &top.include_dirs, &top.defines, top.reflect)?;
        scope.shared = scope.shared.with(&own);
        // A manifest that can also be built alone may have targets that its includer lacks.
        for (name, table) in &top.target {
            let own = Settings::new(file.folder(), &table.args, &table.include_dirs, &table.defines, table.reflect)?;
            if let Some(number) = self.targets.iter().position(|it| it.name.as_ref() == Some(name.get_ref())) {
                scope.targets[number] = scope.targets[number].with(&own);
            }
            self.declared.push(name.get_ref().clone());
        }
        let settings: Vec<_> = scope.targets.iter().map(|target| scope.shared.with(target)).collect();
        #[cfg(feature = "lsp")]
        if scope.open.len() == 1 {
            self.targets.iter_mut().zip(&settings).for_each(|(target, settings)| target.shared = settings.options());
        }
        top.shader.iter().try_for_each(|table| self.add_table(file, table, &settings))
    }

    /// Adds the shaders of one `[[shader]]`, given the `settings` of each target.
    fn add_table(
        &mut self,
        file: &Rc<File>,
        spanned: &Spanned<written::Shader>,
        settings: &[Settings],
    ) -> Result<(), Mistake> {
        let (table, space) = (spanned.get_ref(), Arc::new(Space::new(spanned)?));
        let own = Settings::new(file.folder(), &table.args, &table.include_dirs, &table.defines, None)?;
        let (sources, place) = self.sources(file, spanned)?;
        let (entries, profile) = (entries(table)?, table.profile.get_ref());
        for number in self.chosen_targets(table)? {
            let count = space.len() as usize * sources.len() * entries.len();
            self.jobs = Some(self.jobs + count).filter(|&jobs| jobs <= JOBS).ok_or_else(|| too_many(place.clone()))?;
            for (entry, suffix) in &entries {
                let flags = settings[number].flags(&own, &["-T", profile, "-E", entry]);
                let flags = Arc::new(flags.map_err(|error| (table.profile.span(), error.to_string()))?);
                for (source, stem) in &sources {
                    let (name, profile) = (stem.clone() + suffix, profile.clone());
                    let shader =
                        Shader { file: source.clone(), profile, name, space: space.clone(), flags: flags.clone() };
                    self.targets[number].shaders.push(shader);
                    self.places[number].push((file.clone(), place.clone()));
                }
            }
        }
        Ok(())
    }

    /// The files of a table with the start of their outputs' names, and where those names come from.
    fn sources(&mut self, file: &File, spanned: &Spanned<written::Shader>) -> Result<Sources, Mistake> {
        let table = spanned.get_ref();
        if let Some(name) = table.name.as_ref().filter(|name| !name.get_ref().split('/').all(names::is_plain)) {
            return Err((
                name.span(),
                "a name holds letters, digits, `_`, `-` and `.`, with `/` after a folder".into(),
            ));
        }
        let name = table.name.as_ref().map(|name| name.get_ref().clone());
        let (sources, place) = match (&table.file, &table.files) {
            (Some(source), None) => {
                let stem = Path::new(source.get_ref()).file_stem().unwrap_or_default().to_string_lossy();
                (vec![(source.get_ref().clone(), name.unwrap_or_else(|| names::escape(&stem)))], source.span())
            }
            (None, Some(patterns)) if !patterns.get_ref().is_empty() => {
                let named = |(path, fixed): (String, usize)| {
                    let stem = Path::new(&path[fixed..]).with_extension("");
                    let steps = stem.iter().map(|step| names::escape(&step.to_string_lossy()));
                    let stem = name.iter().cloned().chain(steps).collect::<Vec<_>>().join("/");
                    (path, stem)
                };
                (self.expand(file, patterns.get_ref())?.into_iter().map(named).collect(), patterns.span())
            }
            _ => return Err((spanned.span(), "a shader needs either `file` or `files`".into())),
        };
        let sources = sources.into_iter().map(|(path, stem)| (rebased(file.folder(), &path), stem));
        Ok((sources.collect(), table.name.as_ref().map_or(place, Spanned::span)))
    }

    fn chosen_targets(&self, table: &written::Shader) -> Result<Vec<usize>, Mistake> {
        if let Some(name) = table.targets.iter().flatten().find(|name| !self.declared.contains(name.get_ref())) {
            let hint = suggestion(name.get_ref(), self.declared.iter().map(String::as_str));
            return Err((name.span(), format!("there is no target `{name}`{hint}")));
        }
        let is_chosen = |&number: &usize| {
            let is_it = |name: &Spanned<String>| Some(name.get_ref()) == self.targets[number].name.as_ref();
            table.targets.as_ref().is_none_or(|names| names.iter().any(is_it))
        };
        let chosen = Vec::from_iter((0..self.targets.len()).filter(is_chosen));
        let place = table.targets.iter().flatten().next().unwrap_or(&table.profile).span();
        if chosen.is_empty() {
            Err((place, "this shader is in none of the outermost manifest's targets".into()))
        } else {
            Ok(chosen)
        }
    }
}

type Sources = (Vec<(String, String)>, Range<usize>);

/// The entry points of a table, each with what it adds to the names of outputs.
fn entries(table: &written::Shader) -> Result<Vec<(&str, String)>, Mistake> {
    let Some(written) = &table.entry else { return Ok(vec![("main", String::new())]) };
    let (entries, is_named) = match written.get_ref() {
        Entries::One(entry) => (std::slice::from_ref(entry), table.name.is_some() && table.file.is_some()),
        Entries::Many(entries) if entries.is_empty() => return Err((written.span(), "`entry` needs a name".into())),
        Entries::Many(entries) => (&entries[..], false),
    };
    let suffix =
        |entry: &str| if is_named || entry == "main" { String::new() } else { format!(".{}", names::escape(entry)) };
    Ok(entries.iter().map(|entry| (entry.as_str(), suffix(entry))).collect())
}
