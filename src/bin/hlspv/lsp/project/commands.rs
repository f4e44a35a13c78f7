//! Flags from a `compile_commands.json`.

use super::anchored;
use crate::lsp::uri::{name_of, normalized};
use crate::{Failure, arguments, files};
use hlspv::{CommandLine, Options};
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub const NAME: &str = "compile_commands.json";

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

/// A file, and its flags or what is wrong with them.
type Command = (PathBuf, Result<Options, Failure>);

/// The commands that have a shader profile.
pub fn read(path: &Path) -> Result<Vec<Command>, Failure> {
    let entries: Vec<Entry> = serde_json::from_str(&files::read_text(&name_of(path))?)?;
    let shader = |entry: Entry| {
        let folder = path.with_file_name(&entry.directory);
        let words = if entry.arguments.is_empty() { arguments::split(&entry.command) } else { entry.arguments };
        // The compiler may come after a launcher.
        let file = normalized(folder.join(&entry.file));
        let is_flag = |word: &str| word.starts_with(['-', '@']) || word.starts_with('/') && !Path::new(word).is_file();
        let is_argument = |word: &String| is_flag(word) || normalized(folder.join(word)) == file;
        let expand =
            |word: String| match word.strip_prefix('@').map(|name| files::read_text(&name_of(&folder.join(name)))) {
                Some(Ok(text)) => arguments::split(&text),
                _ => vec![word],
            };
        let first = 1 + words.iter().skip(1).position(is_argument)?;
        let words: Vec<_> = words.into_iter().skip(first).flat_map(expand).collect();
        words.iter().any(|word| is_profile(word)).then_some(())?;
        Some((file, CommandLine::parse(&words).map(|line| anchored(line.options, &folder)).map_err(Failure::from)))
    };
    Ok(entries.into_iter().filter_map(shader).collect())
}

fn is_profile(word: &str) -> bool {
    let word = word.strip_prefix("-T").or(word.strip_prefix("/T")).unwrap_or(word);
    word.parse::<hlspv::Profile>().is_ok()
}
