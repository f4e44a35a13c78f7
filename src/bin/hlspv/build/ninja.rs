//! A manifest as a Ninja file.

use super::manifest::Target;
use crate::inputs::Inputs;
use crate::{Failure, files};
use hlspv::{Compiler, Source};
use std::fmt::Write;
use std::path::Path;

/// Arguments go through a response file, so that no shell reads them.
const RULES: &str = "\
rule hlspv
  command = $hlspv @$out.rsp
  description = HLSL $out
  rspfile = $out.rsp
  rspfile_content = $args
  depfile = $dependencies
  deps = gcc
";

const FIRST_LINE: &str = "# Made by `hlspv build --ninja`. Run Ninja in the manifest's folder.";

/// Adds what the jobs read to `inputs`. That takes long, so it is left out if writing `output` could destroy no source.
pub fn add_sources(targets: &[Target], output: &Path, inputs: &mut Inputs) {
    if !output.is_file() || files::load(output).is_ok_and(|old| old.starts_with(FIRST_LINE.as_bytes())) {
        return;
    }
    let mut compiler = Compiler::new();
    for job in targets.iter().flat_map(Target::jobs) {
        let text = files::load(&job.shader.file).unwrap_or_default();
        let source = Source::new(&job.shader.file, &text).with_includes(&files::Disk);
        inputs.add(compiler.preprocess(&source, &job.options()).files);
    }
}

pub fn export(targets: &[Target], out_dir: &Path) -> Result<String, Failure> {
    if targets.iter().any(|target| target.is_packed) {
        return Err("Ninja makes a file for each permutation, and this manifest asks for a `pack`".into());
    }
    let program = std::env::current_exe()?.to_string_lossy().into_owned();
    let program =
        if cfg!(windows) { format!("\"{program}\"") } else { format!("'{}'", program.replace('\'', r"'\''")) };
    let mut text = format!("{FIRST_LINE}\nhlspv = {}\n\n{RULES}", value(&program)?);
    for (target, job) in targets.iter().flat_map(|target| target.jobs().map(move |job| (target, job))) {
        let (name, own_args) = (target.within(&job.name()), job.args());
        let [module, depfile, json] =
            ["spv", "d", "json"].map(|extension| format!("{}/{name}.{extension}", out_dir.display()));
        let mut args: Vec<&str> =
            own_args.iter().map(String::as_str).chain(["-Fo", &module, "-MF", &depfile]).collect();
        let mut outputs = path(&module)?;
        if job.shader.is_reflected() {
            args.extend(["--reflect", &json]);
            outputs += &format!(" | {}", path(&json)?);
        }
        args.extend(["--", &job.shader.file]);
        let args = value(&args.into_iter().map(crate::arguments::quote).collect::<Vec<_>>().join(" "))?;
        write!(
            text,
            "\nbuild {outputs}: hlspv {}\n  args = {args}\n  dependencies = {}\n",
            path(&job.shader.file)?,
            value(&depfile)?
        )?;
    }
    Ok(text)
}

fn value(text: &str) -> Result<String, Failure> {
    match text.contains(['\n', '\r', '\0']) {
        true => Err(format!("a Ninja file cannot hold {text:?}").into()),
        false => Ok(text.replace('$', "$$")),
    }
}

fn path(text: &str) -> Result<String, Failure> {
    match text.contains('|') {
        true => Err(format!("a Ninja file cannot name {text:?}").into()),
        false => Ok(value(text)?.replace(' ', "$ ").replace(':', "$:")),
    }
}
