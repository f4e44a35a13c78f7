//! The stages of one compile, in order.

use super::relay::Relay;
use super::session::Session;
use super::{Compiler, Module, Outcome, Source, warnings};
use crate::diagnostic::{Code, Diagnostics, Severity};
use crate::interface::{self, Context, Origins};
use crate::options::{Emit, LayoutRules, Options};
use crate::source::{Excerpts, Interner, SourceFile, SourceMap, Span, decode};
use crate::syntax::{Input, Preprocessor, Unit, WarningPragmas, Watch};
use crate::{ir, lint, lower, opt, reflect, sema, spirv, syntax};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The state of one compile.
pub(super) struct Job<'a> {
    source: &'a Source<'a>,
    pub options: &'a Options,
    session: Option<Arc<Session>>,
    pub names: Interner,
    pub map: SourceMap,
    pub diagnostics: Diagnostics,
    pub pragmas: WarningPragmas,
    watch: Option<Watch>,
    /// Where each instruction of the module comes from, if that is wanted.
    #[cfg(feature = "ide")]
    pub places: Option<Vec<Span>>,
    timings: Vec<(&'static str, Duration)>,
    stage_start: Option<Instant>,
}

/// Runs `stages`, and collects what they said.
pub(super) fn run<T: Send>(
    compiler: &mut Compiler,
    source: &Source,
    options: &Options,
    stages: impl FnOnce(&mut Job) -> Option<T> + Send,
) -> Outcome<T> {
    let (session, names) = compiler.memory.as_mut().map(|memory| memory.take()).unzip();
    let relay = Relay::new(source.includes);
    let source = &source.with_includes(&relay);
    let mut job = Job {
        source,
        options,
        session,
        names: names.unwrap_or_else(syntax::interner),
        map: SourceMap::default(),
        diagnostics: Diagnostics::default(),
        pragmas: WarningPragmas::default(),
        watch: None,
        #[cfg(feature = "ide")]
        places: None,
        timings: Vec::new(),
        stage_start: now(),
    };
    let result = crate::source::locked(compiler.stack.lock()).run_with(&relay.way_back, || stages(&mut job));
    let is_sound = result.is_ok();
    let value = result.unwrap_or_else(|fault| {
        job.diagnostics.error(fault.code, Span::NONE, fault.message);
        None
    });
    let diagnostics = warnings::reports(&job.diagnostics, &options.warnings, &job.pragmas, &job.map, &job.names);
    if let Some((memory, session)) = compiler.memory.as_mut().zip(job.session) {
        memory.put_back(session, job.names, is_sound);
    }
    Outcome {
        value: value.filter(|_| diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)),
        diagnostics,
        files: job.map.needed_files(),
        absent: job.map.absent,
        timings: job.timings,
    }
}

impl Job<'_> {
    pub fn preprocessed_text(&mut self) -> Option<String> {
        let input = input(self.source, self.options);
        let text =
            syntax::print(Preprocessor::new(&input, None, &mut self.names, &mut self.map, &mut self.diagnostics));
        self.passed("preprocess").then_some(text)
    }

    pub fn module(&mut self) -> Option<Module> {
        let unit = self.preprocessed()?;
        if let Some(session) = self.session.clone() {
            let from_preprocessor = self.diagnostics.len();
            match self.module_in_session(&session, &unit) {
                Ok(module) => return module,
                Err(_) => self.diagnostics.truncate(from_preprocessor),
            }
            self.map.excerpts = Excerpts::default();
        }
        let program = self.analyzed(unit)?;
        let (module, origins) = self.lowered(&program)?;
        self.written(module, origins, program)
    }

    /// Also sets `reads` to whether each of the `macros` was read, if it can tell.
    pub fn watched_module(&mut self, macros: &[&str], reads: &mut Option<Vec<bool>>) -> Option<Module> {
        // These kinds of debug information hold the command line, or some of its definitions.
        let debug = self.options.debug;
        if !macros.is_empty() && self.session.is_some() && !(debug.source || debug.tool || debug.rich) {
            self.watch = Some(Watch::new(macros, &mut self.names));
        }
        let module = self.module();
        *reads = self.watch.as_ref().map(Watch::reads);
        module
    }

    pub fn written(&mut self, module: ir::Module, mut origins: Origins, program: sema::Program) -> Option<Module> {
        // Unless reflection needs it, its memory goes to the optimizer.
        let program = self.options.reflection.then_some(program);
        let mut module = self.optimized(module)?;
        origins.add_views(&module);
        interface::warn_of_shared_bindings(&module, &origins, &mut self.diagnostics);
        if self.options.layout == LayoutRules::Relaxed {
            interface::refuse_straddling_vectors(&module, &origins, &mut self.diagnostics);
        }
        let mut reflection = program.map(|program| {
            let context = Context {
                program: &program,
                options: self.options,
                interner: &self.names,
                diagnostics: &mut self.diagnostics,
            };
            reflect::describe(context, &module, &origins)
        });
        let words = spirv::write(&mut module, self.options, &self.map, &mut self.diagnostics);
        reflection.iter_mut().for_each(|reflection| reflection.finish(&words));
        self.passed("write").then_some(())?;
        if !self.options.skip_validation {
            spirv::check(&mut module, &words, self.options, &self.map, &mut self.diagnostics);
        }
        #[cfg(feature = "ide")]
        if let Some(places) = &mut self.places {
            *places = spirv::places(&mut module, &words, self.options, &self.map);
        }
        self.passed("validate").then_some(Module { words, reflection })
    }

    /// Preprocesses in the session for an editor, as far as that is possible.
    #[cfg(feature = "ide")]
    pub fn outlined_unit(&mut self) -> Option<(Arc<Session>, Unit)> {
        self.map.outline = Some(Default::default());
        let (input, session) = (input(self.source, self.options), self.session.clone()?);
        let mut source =
            Preprocessor::new(&input, Some(&session.files), &mut self.names, &mut self.map, &mut self.diagnostics);
        let unit = Unit::read_partly(&mut source, &mut self.pragmas);
        Some((session, unit))
    }

    pub fn text(&mut self, form: Emit) -> Option<String> {
        if form == Emit::Assembly {
            return Some(self.module()?.disassemble());
        }
        let unit = self.preprocessed()?;
        let program = self.analyzed(unit)?;
        let (module, _) = self.lowered(&program)?;
        Some(if form == Emit::LoweredIr { module } else { self.optimized(module)? }.to_string())
    }

    fn optimized(&mut self, mut module: ir::Module) -> Option<ir::Module> {
        opt::optimize(&mut module, self.options, &mut self.diagnostics);
        ir::replace_discards(&mut module, &mut self.diagnostics);
        ir::check_stages(&module, &mut self.diagnostics);
        self.passed("optimize").then_some(module)
    }

    pub fn lowered(&mut self, program: &sema::Program) -> Option<(ir::Module, Origins)> {
        if !self.options.warnings.suppress {
            lint::check(program, &program.roots, &self.names, &mut self.diagnostics);
        }
        self.passed("lint").then_some(())?;
        let lowered = lower::lower(program, self.options, &self.names, &mut self.diagnostics);
        self.passed("lower").then_some(lowered)
    }

    fn analyzed(&mut self, unit: Unit) -> Option<sema::Program> {
        let parsed =
            syntax::parse_mended(unit.into_tokens(), None, &mut self.map, &mut self.names, &mut self.diagnostics);
        self.passed("parse");
        // A tree that has lost none of the source is worth analyzing despite its errors.
        let (syntax::Parsed { ast, .. }, doubts) = parsed.filter(|(parsed, _)| !parsed.is_damaged)?;
        let (dialect, first) = (sema::Dialect::of(self.options, &self.pragmas), self.diagnostics.len());
        let program = sema::analyze(&ast, &mut self.names, self.options, dialect, &mut self.diagnostics);
        doubts.excuse(&mut self.diagnostics, first);
        self.passed("analyze").then_some(program)
    }

    fn preprocessed(&mut self) -> Option<Unit> {
        if self.options.profile.is_none() {
            self.diagnostics.error(Code::InvalidOption, Span::NONE, "no profile is set: pass one such as `-T ps_6_0`");
            return None;
        }
        let (input, cache) = (input(self.source, self.options), self.session.as_ref().map(|session| &session.files));
        let source = Preprocessor::new(&input, cache, &mut self.names, &mut self.map, &mut self.diagnostics);
        let unit = Unit::read(source.with_watch(self.watch.as_mut()), &mut self.pragmas);
        let is_clean = self.passed("preprocess");
        unit.filter(|_| is_clean)
    }

    /// Records the end of a stage, and returns whether there is still no error.
    pub fn passed(&mut self, stage: &'static str) -> bool {
        let now = now();
        let spent =
            now.zip(std::mem::replace(&mut self.stage_start, now)).map_or(Duration::ZERO, |(now, then)| now - then);
        match self.timings.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += spent,
            None => self.timings.push((stage, spent)),
        }
        !self.diagnostics.has_errors()
    }
}

/// Bare WebAssembly has no clock, and asking for the time there panics.
fn now() -> Option<Instant> {
    cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now)
}

fn input<'a>(source: &'a Source, options: &'a Options) -> Input<'a> {
    let main = Arc::new(SourceFile::new(source.name.into(), decode(source.bytes.to_vec())));
    Input { main, options, resolver: source.includes, is_attribute: sema::AttributeKind::is_in_vk }
}
