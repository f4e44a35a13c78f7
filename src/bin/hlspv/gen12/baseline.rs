//! Compares a report with a stored one.

use super::FORMAT_VERSION;
use super::report::{COLUMNS, Shader};
use crate::{Failure, files};
use serde_json::Value;

/// The figures that must not rise. Registers and shared memory are shown, but cost nothing until they run out.
const GUARDED: [&str; 5] = ["cycles", "instructions", "spills", "fills", "scratch_bytes"];

/// The shaders of a stored report.
pub fn read(path: &str) -> Result<Vec<Value>, Failure> {
    let mut report: Value =
        serde_json::from_str(&files::read_text(path)?).map_err(|why| format!("`{path}` is not JSON: {why}"))?;
    let is_whole = |shader: &Value| shader["name"].is_string() && COLUMNS.iter().all(|(_, key)| shader[key].is_u64());
    match (report["version"] == FORMAT_VERSION).then(|| report["shaders"].take()) {
        Some(Value::Array(shaders)) if shaders.iter().all(is_whole) => Ok(shaders),
        _ => Err(format!("`{path}` is not a report of version {FORMAT_VERSION}").into()),
    }
}

/// What changed, and whether a shader got narrower or a guarded figure rose by more than `threshold` percent.
pub fn compare(earlier: &[Value], shaders: &[Shader], threshold: f64) -> (String, bool) {
    let (mut text, mut is_worse) = (String::new(), false);
    for shader in shaders {
        let name = shader.text("name").escape_debug();
        let Some(before) = earlier.iter().find(|before| before["name"] == shader.facts["name"]) else {
            text += &format!("{name}: not in the baseline\n");
            continue;
        };
        for (title, key) in COLUMNS.into_iter().filter(|(_, key)| before[key] != shader.facts[key]) {
            let [old, new] = [before, &shader.facts].map(|facts| facts[key].as_f64().unwrap_or(0.0));
            let rise = 100.0 * (new - old) / old;
            let fails = if key == "simd" { new < old } else { GUARDED.contains(&key) && rise > threshold };
            let share = if old > 0.0 { format!(" ({rise:+.1}%)") } else { String::new() };
            text += &format!("{name}: {title} {old} -> {new}{share}{}\n", if fails { ": regression" } else { "" });
            is_worse |= fails;
        }
    }
    for gone in earlier.iter().filter(|before| shaders.iter().all(|shader| shader.facts["name"] != before["name"])) {
        text += &format!("{}: only in the baseline\n", gone["name"].as_str().unwrap_or_default().escape_debug());
    }
    (if text.is_empty() { "nothing changed since the baseline\n".into() } else { text }, is_worse)
}
