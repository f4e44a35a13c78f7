//! What decides the outcome of a shader's jobs, besides its files.
//!
//! A compile tells which of the manifest's macros it read. Every job that agrees with it on those has the same outcome,
//! so one compile stands for a whole *class* of jobs.

use super::digest::digest;
use super::manifest::{Job, Shader};
use super::sources::Reader;
use hlspv::{Compiler, IncludeResolver, Module, Outcome, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Read as _};
use std::sync::LazyLock;

pub struct Recipe<'a> {
    pub shader: &'a Shader,
    /// Of the compiler, the flags and the names of the macros, but not of their values.
    pub digest: u128,
    /// Those of `defines` and of the permutations, by name.
    names: Vec<&'a str>,
    macros: Vec<Watched<'a>>,
    /// Those whose very definition may get a message in some job, by number.
    always_read: Vec<usize>,
}

#[derive(Default)]
struct Watched<'a> {
    /// Its value in `defines`.
    fixed: Option<&'a str>,
    /// If permutations vary it, its number among their macros and the digit of each value.
    varied: Option<(usize, FxHashMap<Option<&'a str>, u32>)>,
}

impl Watched<'_> {
    fn has_control_character(&self) -> bool {
        let values = self.varied.iter().flat_map(|(_, digits)| digits.keys()).chain([&self.fixed]);
        values.flatten().any(|value| value.bytes().any(|byte| byte < b'\t'))
    }
}

/// What a compile saw of one macro.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Read<'a> {
    Nothing,
    Varied(&'a str),
    /// The permutation left it to `defines`.
    Fixed(Option<&'a str>),
}

/// Tells this compiler from another with the same version number. One that cannot tell trusts no earlier process.
static COMPILER: LazyLock<String> = LazyLock::new(|| {
    let identity = own_identity().unwrap_or_else(|_| format!("{:?}", std::time::SystemTime::now()));
    format!("{} {identity}", env!("CARGO_PKG_VERSION"))
});

/// The size of this program's file, and a digest of its headers, where linkers put an id for each build.
fn own_identity() -> io::Result<String> {
    let (mut file, mut headers) = (std::fs::File::open(std::env::current_exe()?)?, [0; 4096]);
    file.read_exact(&mut headers)?;
    Ok(format!("{} {}", file.metadata()?.len(), digest(&headers)))
}

impl<'a> Recipe<'a> {
    pub fn new(shader: &'a Shader, is_packed: bool) -> Self {
        let mut macros = BTreeMap::<&str, Watched>::new();
        for (name, value) in &shader.flags.defines {
            macros.entry(name).or_default().fixed = Some(value);
        }
        for (number, varied) in shader.space.macros().iter().enumerate() {
            let digits = varied.values.iter().map(Option::as_deref).zip(0..).collect();
            macros.entry(&varied.name).or_default().varied = Some((number, digits));
        }
        let (names, macros): (Vec<_>, Vec<_>) = macros.into_iter().unzip();
        let with_parameters = names.iter().copied().filter(|name| name.contains('('));
        let others = shader.flags.options.defines.iter().map(|(name, _)| name.as_str()).chain(with_parameters);
        let others = FxHashSet::from_iter(others.filter_map(|name| name.split(['(', ' ']).next()));
        let always_read =
            (0..names.len()).filter(|&it| others.contains(names[it]) || macros[it].has_control_character());
        let always_read = Vec::from_iter(always_read);
        // Reflection has no white space in a pack.
        let reflection = shader.is_reflected().then_some(is_packed);
        let parts = (&*COMPILER, &shader.file, &shader.flags.args, reflection, &names, &always_read);
        let digest = digest(&postcard::to_stdvec(&parts).expect("strings can be written"));
        Recipe { shader, digest, names, macros, always_read }
    }

    /// Also returns whether each macro was read. It fails if the shader's own file cannot be read.
    pub fn compile(
        &self,
        index: u32,
        compiler: &mut Compiler,
        reader: &Reader,
    ) -> io::Result<(Outcome<Module>, Vec<bool>)> {
        let file = &self.shader.file;
        let (text, options) = (reader.read(file)?, Job { shader: self.shader, index }.options());
        let source = Source::new(file, &text).with_includes(reader);
        let (outcome, mut reads) = compiler.compile_watching(&source, &options, &self.names);
        self.always_read.iter().for_each(|&number| reads[number] = true);
        Ok((outcome, reads))
    }

    pub fn nothing_read(&self) -> Vec<bool> {
        vec![false; self.names.len()]
    }

    /// Which of the macros that permutations vary are among the `reads`.
    pub fn varied_reads(&self, reads: &[bool]) -> impl Iterator<Item = usize> {
        self.macros.iter().zip(reads).filter_map(|(it, &is_read)| Some(it.varied.as_ref().filter(|_| is_read)?.0))
    }

    /// The class of the job at `index`, if it has these `reads`.
    pub fn class(&self, index: u32, reads: &[bool]) -> Vec<Read<'a>> {
        let read = |(Watched { fixed, varied }, &is_read): (&Watched<'a>, &bool)| {
            let value = || self.shader.space.value(index, varied.as_ref()?.0);
            if is_read { value().map_or(Read::Fixed(*fixed), Read::Varied) } else { Read::Nothing }
        };
        self.macros.iter().zip(reads).map(read).collect()
    }

    /// The digits that the jobs of a class have. `None` if the manifest no longer has any such job.
    pub fn digits(&self, class: &[Read]) -> Option<Vec<Option<u32>>> {
        let mut digits = vec![None; self.shader.space.macros().len()];
        for (Watched { fixed, varied }, read) in self.macros.iter().zip(class) {
            let value = match *read {
                Read::Nothing => continue,
                Read::Varied(value) => Some(value),
                Read::Fixed(value) if value == *fixed => None,
                Read::Fixed(_) => return None,
            };
            match varied {
                Some((number, by_value)) => digits[*number] = Some(*by_value.get(&value)?),
                None if value.is_some() => return None,
                None => {}
            }
        }
        (class.len() == self.macros.len()).then_some(digits)
    }
}
