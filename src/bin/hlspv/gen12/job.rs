//! From the files on a command line to kernels.

use super::Arguments;
use crate::build::manifest::Manifest;
use crate::inputs::Inputs;
use crate::{Failure, compile, files};
use hlspv::gen12::{self, ErrorKind, Kernel};
use hlspv::{CommandLine, Source, printable};
use std::path::Path;
use std::process::ExitCode;

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// How the inputs are to be compiled.
pub struct Job {
    /// The flags that are DXC's.
    flags: Vec<String>,
    line: CommandLine,
    options: gen12::Options,
    inputs: Vec<String>,
    /// Every file that has been read for it.
    read: Inputs,
}

/// What became of a shader. A failure has been shown.
pub enum Compiled {
    Kernel(Box<Kernel>),
    /// The backend cannot compile the module.
    Refused(gen12::Error),
    /// The HLSL has errors, or the compiler a fault.
    Failed(ExitCode),
}

fn command_line(flags: &[String]) -> Result<CommandLine, Failure> {
    let mut line = CommandLine::parse(flags)?;
    let debug = &mut line.options.debug;
    (debug.file, debug.source, debug.line) = (true, true, true);
    Ok(line)
}

impl Job {
    pub fn parse(mut args: Arguments, mut read: Inputs) -> Result<Self, Failure> {
        let mut options = gen12::Options::default();
        (options.simd, options.verify, options.force_spills) =
            (args.number("--simd")?, args.switch("--verify"), args.switch("--force-spills"));
        options.fixed_outputs = args.switch("--fixed-outputs");
        for constant in args.values("--spec")? {
            let parts = constant.split_once('=').and_then(|(id, path)| Some((id.parse().ok()?, path)));
            let (id, path) = parts.ok_or_else(|| format!("`--spec {constant}` is not ID=FILE"))?;
            read.add([path]);
            let bytes = Some(files::read(path)?)
                .filter(|bytes| (1..=8).contains(&bytes.len()))
                .ok_or_else(|| format!("`{path}` does not hold 1 to 8 bytes"))?;
            options.specialization.insert(id, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        }
        // DXC's command line takes one file, so those that are known by their endings are taken out first.
        let mut previous = String::new();
        let is_input = |word: &mut String| {
            let is_value = matches!(std::mem::replace(&mut previous, word.clone()).as_str(), "-include" | "-D");
            !is_value
                && !word.starts_with('-')
                && [".spv", ".hlsl", ".toml"].iter().any(|ending| word.ends_with(ending))
        };
        let mut inputs: Vec<_> = args.0.extract_if(.., is_input).collect();
        let mut line = command_line(&args.0)?;
        inputs.extend(line.input.take());
        if inputs.is_empty() {
            return Err("no input file: see `hlspv gen --help`".into());
        }
        read.add(&inputs);
        Ok(Self { flags: args.0, line, options, inputs, read })
    }

    /// Refuses outputs that would replace what has been read.
    pub fn check(&self, outputs: &[String]) -> Result<(), Failure> {
        self.read.check(outputs.iter().chain(&self.line.error_file))
    }

    /// Compiles every input, and hands each shader to `take` with its name.
    pub fn compile_all(&mut self, mut take: impl FnMut(String, Compiled)) -> Result<(), Failure> {
        for input in std::mem::take(&mut self.inputs) {
            if input.ends_with(".toml") {
                self.compile_manifest(&input, &mut take)?;
                continue;
            }
            let compiled = compile(&input, &self.line, &self.options, &mut self.read)?;
            let entry = match &compiled {
                Compiled::Kernel(kernel) => kernel.name(),
                _ => self.line.options.entry(),
            };
            take(format!("{input}:{entry}"), compiled);
        }
        Ok(())
    }

    /// The flags of the command line follow the manifest's own. A shader has the name of its output.
    fn compile_manifest(&mut self, path: &str, take: &mut impl FnMut(String, Compiled)) -> Result<(), Failure> {
        let (manifest, home) = (Manifest::read(path, path)?, std::env::current_dir()?);
        std::env::set_current_dir(Path::new(path).with_file_name("."))?;
        for (target, job) in manifest.targets.iter().flat_map(|target| target.jobs().map(move |job| (target, job))) {
            let mut line = command_line(&[&job.args()[..], &self.flags].concat())?;
            line.error_file = line.error_file.map(|file| home.join(file).to_string_lossy().into_owned());
            take(target.within(&job.name()), compile(&job.shader.file, &line, &self.options, &mut self.read)?);
        }
        Ok(std::env::set_current_dir(home)?)
    }

    /// Hands the kernel to `use_it`, which writes the `outputs`.
    pub fn with_kernel(
        mut self,
        outputs: &[String],
        use_it: impl FnOnce(&Kernel) -> Result<(), Failure>,
    ) -> Result<ExitCode, Failure> {
        let input = match &self.inputs[..] {
            [input] if !input.ends_with(".toml") => input,
            _ => return Err("only `hlspv gen report` takes several files, or a manifest".into()),
        };
        let compiled = compile(input, &self.line, &self.options, &mut self.read)?;
        self.check(outputs)?;
        match compiled {
            Compiled::Kernel(kernel) => use_it(&kernel).map(|()| ExitCode::SUCCESS),
            Compiled::Refused(_) => Ok(ExitCode::FAILURE),
            Compiled::Failed(status) => Ok(status),
        }
    }
}

fn compile(input: &str, line: &CommandLine, options: &gen12::Options, read: &mut Inputs) -> Result<Compiled, Failure> {
    let (bytes, mut options, mut words) = (files::read(input)?, options.clone(), Vec::new());
    let is_swapped = bytes.starts_with(&SPIRV_MAGIC.to_be_bytes());
    if is_swapped || bytes.starts_with(&SPIRV_MAGIC.to_le_bytes()) || input.ends_with(".spv") {
        let (whole, []) = bytes.as_chunks() else {
            return Err(format!("`{input}` ends within word {}", bytes.len() / 4).into());
        };
        words.extend(whole.iter().copied().map(if is_swapped { u32::from_be_bytes } else { u32::from_le_bytes }));
        options.entry_point.clone_from(&line.options.entry_point);
    } else {
        let outcome = hlspv::compile(&Source::new(input, &bytes).with_includes(&files::Disk), &line.options);
        let status = compile::finish(line, outcome, read, &[], |module, _| {
            words.extend(module.words());
            Ok(())
        })?;
        if words.is_empty() {
            return Ok(Compiled::Failed(status));
        }
    }
    Ok(match gen12::compile(&words, &options) {
        Ok(kernel) => Compiled::Kernel(Box::new(kernel)),
        Err(error) => {
            let mut plain = error.clone();
            let place = plain.location.take().map_or_else(|| input.into(), |(file, line)| format!("{file}:{line}"));
            files::print_error(&format!("{}\n", printable(&format!("{place}: error: {plain}"))));
            match error.kind {
                ErrorKind::Internal => Compiled::Failed(compile::INTERNAL_ERROR.into()),
                _ => Compiled::Refused(error),
            }
        }
    })
}
