//! Hover and completion, by the queries of the language server.

use crate::project::Project;
use hlspv::ide;
use serde::Deserialize;
use serde_json::{Value, json};

/// A file's index, and an offset there in bytes.
#[derive(Deserialize)]
pub struct Cursor {
    file: usize,
    offset: usize,
}

fn query<T>(
    project: &Project,
    at: &Cursor,
    ask: impl FnOnce(&mut ide::Analyzer, ide::Document, usize) -> T,
) -> Result<T, String> {
    let file = project.files.get(at.file).ok_or("there is no such file")?;
    let options = project.command_line()?.options;
    let document = ide::Document::new(&file.name, &file.text, &options, project).within(&project.files[0].name);
    Ok(ask(&mut ide::Analyzer::default(), document, file.text.floor_char_boundary(at.offset)))
}

pub fn hover(project: &Project, at: &Cursor) -> Result<Value, String> {
    Ok(query(project, at, ide::Analyzer::hover)?
        .map(|hover| json!({ "code": hover.code, "facts": hover.facts, "documentation": hover.documentation }))
        .into())
}

pub fn complete(project: &Project, at: &Cursor) -> Result<Value, String> {
    let describe = |it: ide::Completion| json!({ "name": it.name, "kind": format!("{:?}", it.kind), "detail": it.detail, "documentation": it.documentation });
    Ok(query(project, at, ide::Analyzer::complete)?.items.into_iter().map(describe).collect())
}
