//! Finds the files that glob patterns name.

use super::Consulted;
use super::mistake::Mistake;
use glob::{MatchOptions, Pattern};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;
use walkdir::WalkDir;

/// As in a shell, and alike on every system.
const RULES: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: true };

/// The paths within `folder` that the patterns name, each with the length of its pattern's fixed folders.
///
/// A pattern that starts with `!` takes away from those before it. One that names no file is a mistake, since a slip
/// would otherwise remove outputs.
pub fn expand(
    folder: &Path,
    patterns: &[Spanned<String>],
    consulted: &mut Consulted,
) -> Result<BTreeMap<String, usize>, Mistake> {
    let mut found = BTreeMap::new();
    for written in patterns {
        let mistake = |reason: String| (written.span(), reason);
        let (is_negative, text) =
            written.get_ref().strip_prefix('!').map_or((false, &**written.get_ref()), |it| (true, it));
        let text = text.trim_start_matches("./");
        let fixed = text[..text.find(['*', '?', '[']).unwrap_or(text.len())].rfind('/').map_or(0, |at| at + 1);
        let (start, rest) = text.split_at(fixed);
        let pattern =
            Pattern::new(rest).map_err(|error| mistake(format!("`{text}` is not a pattern: {}", error.msg)))?;
        let is_useful = if is_negative {
            let before = found.len();
            found
                .retain(|path: &String, _| !path.strip_prefix(start).is_some_and(|it| pattern.matches_with(it, RULES)));
            found.len() < before
        } else {
            let paths = search(&folder.join(start), &pattern, consulted).map_err(mistake)?;
            paths.iter().for_each(|path| _ = found.entry([start, path].concat()).or_insert(fixed));
            !paths.is_empty()
        };
        if !is_useful {
            let among = if is_negative { " among those before it" } else { "" };
            return Err(mistake(format!("`{text}` matches no file{among}")));
        }
    }
    Ok(found)
}

fn search(folder: &Path, pattern: &Pattern, consulted: &mut Consulted) -> Result<Vec<String>, String> {
    let (folder, text) = (folder.join("."), pattern.as_str());
    let depth = if text.contains("**") { usize::MAX } else { text.split('/').count() };
    let wants_hidden = text.starts_with('.') || text.contains("/.");
    let entries = WalkDir::new(&folder).follow_links(true).min_depth(1).max_depth(depth).into_iter();
    consulted.folders.push(folder.clone());
    let mut paths = Vec::new();
    let mut add = |path: &Path| {
        let steps = path.strip_prefix(&folder).unwrap_or(path).iter();
        let path = steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/");
        paths.extend(pattern.matches_with(&path, RULES).then_some(path));
    };
    for entry in entries.filter_entry(|it| wants_hidden || !it.file_name().as_encoded_bytes().starts_with(b".")) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                consulted.folders.extend((entry.depth() < depth).then(|| entry.into_path()));
            }
            Ok(entry) => add(entry.path()),
            // A link may lead back to a folder that is being searched.
            Err(error) if error.loop_ancestor().is_some() => {}
            // One that leads nowhere is a shader that fails, and so keeps its outputs.
            Err(error) if error.io_error().is_some_and(|it| it.kind() == std::io::ErrorKind::NotFound) => {
                error.path().into_iter().filter(|path| path.is_symlink()).for_each(&mut add);
            }
            Err(error) => return Err(error.to_string()),
        }
    }
    Ok(paths)
}
