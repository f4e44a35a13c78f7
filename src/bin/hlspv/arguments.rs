//! The process's arguments, with each `@file` replaced by the words in it.

use crate::{Failure, files};

/// How deeply response files may name each other.
const DEPTH: usize = 16;

pub fn read() -> Result<Vec<String>, Failure> {
    let mut args = Vec::new();
    for arg in std::env::args_os().skip(1) {
        let arg = arg.into_string().map_err(|arg| format!("the argument `{}` is not UTF-8", arg.display()))?;
        expand(arg, 0, &mut args)?;
    }
    Ok(args)
}

fn expand(arg: String, depth: usize, args: &mut Vec<String>) -> Result<(), Failure> {
    let Some(path) = arg.strip_prefix('@') else {
        args.push(arg);
        return Ok(());
    };
    if depth == DEPTH {
        return Err(format!("`{path}`: response files are nested deeper than the limit of {DEPTH}").into());
    }
    split(&files::read_text(path)?).into_iter().try_for_each(|word| expand(word, depth + 1, args))
}

/// Splits at white space outside double quotes. A backslash escapes only a quote, so Windows paths need no care.
/// A line that starts with `#` is a comment.
fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut quoted) = (String::new(), false);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' => word.push(characters.next_if_eq(&'"').unwrap_or('\\')),
                '"' => quoted = !quoted,
                _ if character.is_whitespace() && !quoted => words.push(std::mem::take(&mut word)),
                _ => word.push(character),
            }
        }
        words.push(word);
    }
    words.retain(|word| !word.is_empty());
    words
}
