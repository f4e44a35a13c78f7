//! The text files that go with a module.

use crate::Failure;
use std::fmt::Write;

/// A C header that holds `bytes` in an array called `variable`.
pub fn c_header(variable: &str, bytes: &[u8]) -> Result<String, Failure> {
    let is_name = |name: &str| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
    };
    if !variable.split("::").all(is_name) {
        return Err(format!("`{variable}` is not a C identifier: choose another with `-Vn`").into());
    }
    let mut text = format!("const unsigned char {variable}[] = {{\n");
    for row in bytes.chunks(16) {
        text.push(' ');
        row.iter().for_each(|byte| _ = write!(text, " 0x{byte:02x},"));
        text.push('\n');
    }
    Ok(text + "};\n")
}

/// A rule that Make and Ninja read.
pub fn depfile(target: &str, files: &[String]) -> Result<String, Failure> {
    let mut text = make_word(target)? + ":";
    for (index, file) in files.iter().enumerate() {
        text += if index == 0 { " " } else { " \\\n  " };
        text += &make_word(file)?;
    }
    Ok(text + "\n")
}

fn make_word(path: &str) -> Result<String, Failure> {
    let mut word = String::new();
    for character in path.chars() {
        match character {
            '\n' | '\r' => return Err(format!("a depfile cannot name {path:?}, which holds a line break").into()),
            ' ' | '\t' => word += &"\\".repeat(word.len() - word.trim_end_matches('\\').len() + 1),
            '#' => word.push('\\'),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(character);
    }
    Ok(word)
}
