//! The public way in: a source, a compiler, and what comes out.

mod float_mode;
#[cfg(feature = "ide")]
mod listing;
mod modules;
mod outcome;
mod pipeline;
#[cfg(feature = "ide")]
mod reading;
mod relay;
mod reuse;
mod session;
mod stack;
mod warnings;

#[cfg(feature = "ide")]
pub use listing::{Listing, listing};
pub use outcome::{CompileError, Module, Outcome, disassemble};
#[cfg(feature = "ide")]
pub(crate) use reading::Reading;
pub(crate) use stack::Stack;

use crate::options::{Emit, Options};
use crate::source::IncludeResolver;
use session::Memory;
use std::fmt;
use std::io;
use std::sync::{Arc, Mutex};

/// The main file of a compile, and where its includes come from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    name: &'a str,
    bytes: &'a [u8],
    includes: &'a dyn IncludeResolver,
}

impl<'a> Source<'a> {
    /// A file that can include only the built-in `<vk/...>` headers.
    ///
    /// `name` appears in diagnostics, and its folder is searched for includes. `text` is UTF-8, or UTF-16 with a byte
    /// order mark.
    pub fn new(name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Source { name, bytes: text.as_ref(), includes: &|_: &str| Err(io::Error::from(io::ErrorKind::NotFound)) }
    }

    /// The same file, reading its includes through `resolver`.
    #[must_use]
    pub fn with_includes(self, resolver: &'a dyn IncludeResolver) -> Self {
        Source { includes: resolver, ..self }
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Compiles one shader. For several, a [`Compiler`] is faster.
///
/// ```
/// use hlspv::{Options, Source};
///
/// let source = Source::new("red.hlsl", "float4 main() : SV_Target { return float4(1, 0, 0, 1); }");
/// let module = hlspv::compile(&source, &Options::new("ps_6_0".parse()?)).into_result()?;
/// assert_eq!(module.words()[0], 0x0723_0203);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compile(source: &Source, options: &Options) -> Outcome<Module> {
    Compiler::forgetful().compile(source, options)
}

/// Compiles shaders one after another. For more threads, give each a [`Compiler::share`] of one.
///
/// It preprocesses a header once for each set of the macros that it reads, and checks a declaration once unless an entry
/// point reaches it. Every compile still reads each file and compares what it finds, so the result is always that of a
/// new compiler. What it keeps is bounded, and never goes to disk.
///
/// Each call works on a large stack of its own, and returns a fault of the compiler as an error. The resolver is
/// called on the caller's thread and stack, except on Windows for ARM.
pub struct Compiler {
    stack: Arc<Mutex<Stack>>,
    memory: Option<Memory>,
}

impl Default for Compiler {
    fn default() -> Self {
        Compiler { stack: Arc::default(), memory: Some(Memory::default()) }
    }
}

impl Compiler {
    /// A compiler that has seen no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// One that spends nothing on later compiles.
    fn forgetful() -> Self {
        Compiler { stack: Arc::default(), memory: None }
    }

    /// A compiler for another thread. Each of the two gains from all that the other has compiled, before or after.
    ///
    /// ```
    /// use hlspv::{Compiler, Options, Source};
    ///
    /// let (first, options) = (Compiler::new(), Options::new("ps_6_0".parse()?));
    /// std::thread::scope(|scope| {
    ///     for text in ["float main() : SV_Target { return 0; }", "float main() : SV_Target { return 1; }"] {
    ///         let (mut compiler, options) = (first.share(), &options);
    ///         scope.spawn(move || assert!(compiler.compile(&Source::new("a.hlsl", text), options).value.is_some()));
    ///     }
    /// });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn share(&self) -> Self {
        Compiler { stack: Arc::default(), memory: self.memory.as_ref().map(Memory::share) }
    }

    /// Has this compiler take turns on the stack of another.
    #[cfg(feature = "ide")]
    pub(crate) fn use_stack_of(&mut self, other: &Self) {
        self.stack = other.stack.clone();
    }

    /// Compiles `source` to SPIR-V.
    pub fn compile(&mut self, source: &Source, options: &Options) -> Outcome<Module> {
        pipeline::run(self, source, options, |job| job.module())
    }

    /// The same, and tells for each of the `macros` whether the compile read it, be it defined or not.
    ///
    /// Options that differ from these only in macros which it did not read have the same outcome, as long as they define
    /// each of those at most once. So one compile can stand for many permutations.
    ///
    /// ```
    /// use hlspv::{Compiler, Options, Source};
    ///
    /// let source = Source::new("a.hlsl", "#if FOG\nfloat density = DENSITY;\n#endif\nvoid main() {}");
    /// let options = Options::from_args(["-Tps_6_0", "-DDENSITY=2"])?;
    /// let (_, was_read) = Compiler::new().compile_watching(&source, &options, &["FOG", "DENSITY"]);
    /// assert_eq!(was_read, [true, false]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compile_watching(
        &mut self,
        source: &Source,
        options: &Options,
        macros: &[&str],
    ) -> (Outcome<Module>, Vec<bool>) {
        let mut reads = None;
        let outcome = pipeline::run(self, source, options, |job| job.watched_module(macros, &mut reads));
        (outcome, reads.unwrap_or_else(|| vec![true; macros.len()]))
    }

    /// Only preprocesses `source`, as `-P` does.
    pub fn preprocess(&mut self, source: &Source, options: &Options) -> Outcome<String> {
        pipeline::run(self, source, options, |job| job.preprocessed_text())
    }

    /// Compiles `source` to a text meant for people. Its form may change in any release.
    pub fn emit(&mut self, source: &Source, options: &Options, form: Emit) -> Outcome<String> {
        pipeline::run(self, source, options, |job| match form {
            Emit::Includes => job.preprocessed_text().map(|_| job.map.include_tree()),
            _ => job.text(form),
        })
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}
