//! The names of outputs.

use super::Shader;
use crate::build::digest::digest;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Write;

/// The longest name of an output, which leaves room for extensions within a file system's 255 bytes.
const NAME_BYTES: usize = 200;

/// The name of a permutation's outputs, without an extension.
pub fn output<'a>(stem: &str, permutation: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut name = String::with_capacity(NAME_BYTES);
    name.push_str(stem);
    for (key, value) in permutation {
        for (sign, text) in [('.', key), ('=', value)] {
            name.push(sign);
            push_escaped(&mut name, text);
        }
    }
    if name.len() > NAME_BYTES {
        name = format!("{}.{:032x}", &name[..NAME_BYTES - 33], digest(name.as_bytes()));
    }
    name
}

/// `text` with `%XX` for each byte that some file system or shell would mind.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    push_escaped(&mut escaped, text);
    escaped
}

fn push_escaped(name: &mut String, text: &str) {
    for byte in text.bytes() {
        match byte.is_ascii_alphanumeric() || b"_-.".contains(&byte) {
            true => name.push(byte.into()),
            false => _ = write!(name, "%{byte:02X}"),
        }
    }
}

/// Whether `part` can name a file or a folder as it stands.
pub fn is_plain(part: &str) -> bool {
    !part.trim_matches('.').is_empty() && escape(part) == part
}

/// The first name that two jobs would share, with the index of the later one's shader. Windows and macOS do not tell
/// names apart by case.
pub fn first_clash(shaders: &[Shader]) -> Option<(usize, String)> {
    let mut stems = FxHashMap::<_, usize>::default();
    shaders.iter().for_each(|shader| *stems.entry(shader.name.to_ascii_lowercase()).or_default() += 1);
    let mut taken = FxHashSet::from_iter([digest(b"index")]);
    // The names of the others cannot clash, and they may have millions.
    let may_clash = |shader: &Shader| {
        let stem = shader.name.to_ascii_lowercase();
        stems[&stem] > 1 || stem == "index" || shader.space.has_lookalike_values()
    };
    shaders.iter().enumerate().filter(|(_, shader)| may_clash(shader)).find_map(|(index, shader)| {
        let mut names = shader.jobs().map(|job| job.name());
        Some((index, names.find(|name| !taken.insert(digest(name.to_ascii_lowercase().as_bytes())))?))
    })
}
