//! The module, its listing and its diagnostics.

use crate::project::Project;
use hlspv::reflect::Reflection;
use hlspv::{CommandLine, Compiler, Diagnostic, Listing, Location, Outcome, Severity};
use serde_json::{Value, json};

pub fn compile(project: &Project) -> Result<Value, String> {
    let (mut line, source) = (project.command_line()?, project.source()?);
    refuse_files(&line)?;
    let text = |outcome: Outcome<String>| json!({ "text": outcome.value, "problems": problems(project, &outcome.diagnostics) });
    if line.preprocess {
        return Ok(text(Compiler::new().preprocess(&source, &line.options)));
    }
    if let Some(form) = line.emit {
        return Ok(text(Compiler::new().emit(&source, &line.options, form)));
    }
    line.options.reflection = true;
    let outcome = hlspv::listing(&source, &line.options);
    let describe = |Listing { module, places, .. }: &Listing| {
        let places = places.iter().map(|at| at.as_ref().and_then(|at| Some((project.find(&at.file)?, at.line))));
        json!({ "words": module.words(), "places": Vec::from_iter(places), "reflection": module.reflection().map(reflection) })
    };
    Ok(json!({
        "text": outcome.value.as_ref().map(|listing| listing.module.disassemble()),
        "module": outcome.value.as_ref().map(describe),
        "problems": problems(project, &outcome.diagnostics),
    }))
}

/// JavaScript's numbers cannot hold the 64 bits of a specialization constant, so it gets their bytes too.
fn reflection(reflection: &Reflection) -> Value {
    let mut value = json!(reflection);
    for (index, constant) in reflection.specialization_constants.iter().enumerate() {
        value["specialization_constants"][index]["default_bytes"] = json!(constant.default_bits.to_le_bytes());
    }
    value
}

/// No flag is silently ignored, and the page has no disk.
fn refuse_files(line: &CommandLine) -> Result<(), String> {
    if let Some(word) = line.ignored_words.first().or(line.input.as_ref()) {
        return Err(format!("`{word}` is not a flag. The playground always compiles the first file."));
    }
    let outputs = [
        ("-Fo", line.output.is_some()),
        ("-Fc", line.listing.is_some()),
        ("-Fh", line.header.is_some()),
        ("-Fe", line.error_file.is_some()),
        ("-Fi", line.preprocess_file.is_some()),
        ("-M", line.list_dependencies),
        ("-MD", line.write_depfile),
        ("-H", line.show_includes),
        ("--reflect", line.reflect.is_some()),
        ("--host-structs", line.host_structs.is_some()),
        ("--time-passes", line.time_passes),
        ("--help", line.help),
        ("--version", line.version),
    ];
    match outputs.iter().find(|(_, is_given)| *is_given) {
        Some((flag, _)) => Err(format!("`{flag}` works only with the command. Remove it to compile here.")),
        None => Ok(()),
    }
}

fn problems(project: &Project, diagnostics: &[Diagnostic]) -> Vec<Value> {
    let range = |start: &Location, end: &Location| {
        json!({
            "name": start.file,
            "file": project.find(&start.file),
            "start": [start.line, start.column],
            "end": [end.line, end.column],
        })
    };
    let problem = |it: &Diagnostic| {
        let labels =
            it.labels.iter().map(|label| json!({ "range": range(&label.location, &label.end), "text": label.text }));
        let fixes = it.fixes.iter().map(|fix| json!({ "range": range(&fix.start, &fix.end), "text": fix.replacement }));
        json!({
            "severity": if it.severity == Severity::Error { "error" } else { "warning" },
            "code": it.code,
            "message": it.message,
            "notes": Vec::from_iter(it.notes.iter().chain(&it.help)),
            "labels": Vec::from_iter(labels),
            "fixes": Vec::from_iter(fixes),
        })
    };
    diagnostics.iter().map(problem).collect()
}
