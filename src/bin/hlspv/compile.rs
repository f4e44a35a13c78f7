//! One compile, as DXC's command line asks for it.

use crate::inputs::Inputs;
use crate::{Failure, files, formats, render};
use hlspv::{CommandLine, Compiler, Emit, Module, Outcome, Source};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "\
Compiles HLSL to SPIR-V for Vulkan.

Usage: hlspv -T PROFILE [FLAGS] FILE.hlsl -Fo FILE.spv
       hlspv build [hlspv.toml]   Compile a project's shaders and permutations
       hlspv explain CODE         Describe an error or a warning
       hlspv gen --help           Compile for Intel Gen12LP, simulate, and report costs
       hlspv lsp                  Serve an editor

Flags are DXC's, and may come from `@FILE`. With no output flag, the module is printed as assembly.
";

/// The exit status after a fault of the compiler itself, as after any Rust panic.
pub const INTERNAL_ERROR: u8 = 101;

pub fn run(line: CommandLine, mut inputs: Inputs) -> Result<ExitCode, Failure> {
    #[cfg(target_os = "linux")]
    crate::heap::switch_on(1);
    if line.help {
        return print(&format!("{USAGE}\n{}", CommandLine::flag_help()));
    } else if line.version {
        return print(concat!("hlspv ", env!("CARGO_PKG_VERSION"), "\n"));
    }
    let input = line.input.as_deref().ok_or("no input file: see `hlspv --help`")?;
    for word in line.ignored_words.iter().filter(|_| !line.options.warnings.suppress) {
        files::print_error(&format!("warning: the argument `{}` is ignored\n", hlspv::printable(word)));
    }
    let text = files::read(input)?;
    let source = Source::new(input, &text).with_includes(&files::Disk);
    // The process ends next, which frees everything faster.
    let (mut compiler, options) = (ManuallyDrop::new(Compiler::new()), &line.options);
    if line.show_includes {
        // If this fails, so does what follows, which says why.
        let tree = compiler.emit(&source, options, Emit::Includes).value.unwrap_or_default();
        tree.lines().for_each(|line| files::print_error(&format!("{}\n", hlspv::printable(line))));
    }
    if line.list_dependencies {
        let path = Path::new(line.depfile.as_deref().unwrap_or("-"));
        finish(&line, compiler.preprocess(&source, options), &mut inputs, &[path], |_, read| {
            files::write(path, formats::depfile(line.output.as_deref().unwrap_or(input), read)?.as_bytes())
        })
    } else if line.preprocess {
        let named = line.preprocess_file.as_ref().or(line.output.as_ref());
        let path = &named.map_or_else(|| Path::new(input).with_extension("i"), PathBuf::from);
        let outcome = compiler.preprocess(&source, options);
        finish(&line, outcome, &mut inputs, &[path], |text, _| files::write(path, text.as_bytes()))
    } else if let Some(form) = line.emit {
        let outcome = compiler.emit(&source, options, form);
        finish(&line, outcome, &mut inputs, &[], |text, _| files::write("-", text.as_bytes()))
    } else {
        let depfile = depfile_path(&line, input);
        let named = [&line.output, &line.listing, &line.header, &line.reflect, &line.host_structs];
        let outputs: Vec<_> = named.into_iter().flatten().map(Path::new).chain(depfile.as_deref()).collect();
        let outcome = hlspv::compile(&source, options);
        finish(&line, outcome, &mut inputs, &outputs, |module, read| write_module(&line, input, module, read))
    }
}

fn print(text: &str) -> Result<ExitCode, Failure> {
    files::write("-", text.as_bytes()).map(|()| ExitCode::SUCCESS)
}

/// Shows the diagnostics and, if there is a product, hands it to `write` with the files that were read. Nothing is
/// written if one of the `outputs` is among those files or the other `inputs`.
pub fn finish<T>(
    line: &CommandLine,
    outcome: Outcome<T>,
    inputs: &mut Inputs,
    outputs: &[&Path],
    write: impl FnOnce(&T, &[String]) -> Result<(), Failure>,
) -> Result<ExitCode, Failure> {
    inputs.add(&outcome.files);
    inputs.check(outputs.iter().copied().chain(line.error_file.as_deref().map(Path::new)))?;
    if let Some(path) = &line.error_file {
        files::write(path, render::formatted(&outcome.diagnostics, line.diagnostics_format, false).as_bytes())?;
    } else if !outcome.diagnostics.is_empty() {
        files::print_error(&render::formatted(
            &outcome.diagnostics,
            line.diagnostics_format,
            render::terminal_is_colored(),
        ));
    }
    if line.time_passes {
        let total = ("total", outcome.timings.iter().map(|&(_, time)| time).sum());
        for (stage, time) in outcome.timings.iter().chain([&total]) {
            files::print_error(&format!("{stage:<12}{:>10.3} ms\n", time.as_secs_f64() * 1e3));
        }
    }
    match &outcome.value {
        Some(value) => write(value, &outcome.files).map(|()| ExitCode::SUCCESS),
        None if outcome.diagnostics.iter().any(|diagnostic| diagnostic.kind == hlspv::Code::Internal) => {
            Ok(INTERNAL_ERROR.into())
        }
        None => Ok(ExitCode::FAILURE),
    }
}

fn depfile_path(line: &CommandLine, input: &str) -> Option<PathBuf> {
    line.write_depfile.then(|| line.depfile.as_ref().map_or_else(|| Path::new(input).with_extension("d"), Into::into))
}

/// The module itself is written last, so that a build which sees it fresh has everything else too.
fn write_module(line: &CommandLine, input: &str, module: &Module, read: &[String]) -> Result<(), Failure> {
    let bytes = module.to_bytes();
    let target = line.output.as_deref().or(line.header.as_deref());
    if let Some(path) = &line.header {
        let variable = line.header_variable.clone().unwrap_or_else(|| format!("g_{}", line.options.entry()));
        files::write(path, formats::c_header(&variable, &bytes)?.as_bytes())?;
    }
    if let (Some(path), Some(reflection)) = (&line.reflect, module.reflection()) {
        files::write(path, (serde_json::to_string_pretty(reflection)? + "\n").as_bytes())?;
    }
    if let (Some(path), Some(reflection)) = (&line.host_structs, module.reflection()) {
        let is_rust = Path::new(path).extension().is_some_and(|extension| extension == "rs");
        files::write(path, if is_rust { reflection.rust_structs() } else { reflection.c_structs() }.as_bytes())?;
    }
    if let Some(path) = depfile_path(line, input) {
        files::write(path, formats::depfile(target.unwrap_or(input), read)?.as_bytes())?;
    }
    if let Some(path) = line.listing.as_deref().or(target.is_none().then_some("-")) {
        files::write(path, module.disassemble().as_bytes())?;
    }
    line.output.as_ref().map_or(Ok(()), |path| files::write(path, &bytes))
}
