//! The process's arguments, with each `@file` replaced by the words in it.

use crate::inputs::Inputs;
use crate::{Failure, files};

/// How deeply response files may name each other.
const DEPTH: usize = 16;

/// Adds the response files to `inputs`.
pub fn read(inputs: &mut Inputs) -> Result<Vec<String>, Failure> {
    let mut args = Vec::new();
    for arg in std::env::args_os().skip(1) {
        let arg = arg.into_string().map_err(|arg| format!("the argument `{}` is not UTF-8", arg.display()))?;
        expand(arg, 0, &mut args, inputs)?;
    }
    Ok(args)
}

fn expand(arg: String, depth: usize, args: &mut Vec<String>, inputs: &mut Inputs) -> Result<(), Failure> {
    let Some(path) = arg.strip_prefix('@') else {
        args.push(arg);
        return Ok(());
    };
    if depth == DEPTH {
        return Err(format!("`{path}`: response files are nested deeper than the limit of {DEPTH}").into());
    }
    inputs.add([path]);
    split(&files::read_text(path)?).into_iter().try_for_each(|word| expand(word, depth + 1, args, inputs))
}

/// `word` as a response file must spell it.
pub fn quote(word: &str) -> String {
    let doubled = |part: &str| part.to_owned() + &part[part.trim_end_matches('\\').len()..];
    format!("\"{}\"", word.split('"').map(doubled).collect::<Vec<_>>().join("\\\""))
}

/// Splits at white space outside double quotes. As on Windows, backslashes escape only before a quote.
/// A line that starts with `#` is a comment.
pub fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut quoted) = (String::new(), false);
        let mut backslashes = 0_usize;
        for character in line.chars() {
            match character {
                '"' => {
                    word.truncate(word.len() - backslashes.div_ceil(2));
                    if backslashes % 2 == 1 { word.push('"') } else { quoted = !quoted }
                }
                _ if character.is_whitespace() && !quoted => words.push(std::mem::take(&mut word)),
                _ => word.push(character),
            }
            backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        }
        words.push(word);
    }
    words.retain(|word| !word.is_empty());
    words
}

#[test]
fn quoted_words_split_back() {
    let words = ["plain", "two words", r"C:\dir\", r#"-DNAME="a\"b""#, r"\\server\x"];
    assert_eq!(split(&words.map(quote).join(" ")), words);
    assert_eq!(split("# comment\r\n-I C:\\a\\b \"-HV 2021\"\r\n"), ["-I", r"C:\a\b", "-HV 2021"]);
}
