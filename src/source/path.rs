//! Paths as text. Either slash separates their steps, on every system.

use std::borrow::Cow;

fn is_separator(byte: u8) -> bool {
    (byte == b'/') | (byte == b'\\')
}

/// Whether `path` surely has no backslash, no empty step, and no `.` or `..` but for the `../` that it may start with.
fn is_plain(path: &str) -> bool {
    let rest = path.trim_start_matches("../").as_bytes();
    let [first, tail @ ..] = rest else { return false };
    // With no early exit, this is vectorized.
    let is_odd = |(&before, &byte): (&u8, &u8)| (byte == b'\\') | (before == b'/') & ((byte == b'/') | (byte == b'.'));
    let has_odd_step = rest.iter().zip(tail).fold(false, |found, pair| found | is_odd(pair));
    !(has_odd_step
        || matches!(first, b'.' | b'\\')
        || *first == b'/' && rest.len() < path.len()
        || rest.ends_with(b"/"))
}

/// All of `path` before its last step, with the separator.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.bytes().rposition(is_separator).map_or(0, |at| at + 1)]
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..])
}

/// Sets `path` to `name` in `folder`, with `/` for separators.
pub(crate) fn join_into(path: &mut String, folder: &str, name: &str) {
    let folder = if is_absolute(name) { "" } else { folder };
    path.clear();
    path.reserve(folder.len() + 1 + name.len());
    path.push_str(folder);
    if folder.bytes().last().is_some_and(|last| !is_separator(last)) {
        path.push('/');
    }
    path.push_str(name);
    if memchr::memchr(b'\\', path.as_bytes()).is_some() {
        *path = path.replace('\\', "/");
    }
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    let mut path = String::new();
    join_into(&mut path, folder, name);
    path
}

/// The same with the `.` and `..` steps of `name` taken, if it has any. What is left of `folder` keeps its spelling, by
/// which a resolver may know it.
pub(crate) fn join_directly(folder: &str, name: &str) -> Option<String> {
    let steps = || name.split(['/', '\\']);
    if is_plain(name) && !name.starts_with('.') || !steps().any(|step| step == "." || step == "..") {
        return None;
    }
    let root = if is_absolute(name) { name.len() - name.trim_start_matches(['/', '\\']).len() } else { 0 };
    let mut path = if is_absolute(name) { "/".repeat(root) } else { join(folder, "") };
    for step in steps() {
        match step {
            "" | "." => {}
            ".." => climb(&mut path),
            _ => path.extend([step, "/"]),
        }
    }
    path.pop();
    Some(path)
}

/// Goes to the parent of `folder`, which is empty or ends in `/`.
fn climb(folder: &mut String) {
    loop {
        let named = folder.trim_end_matches('/');
        let parent = folder_of(named).len();
        match &named[parent..] {
            "." => folder.truncate(parent),
            last if last.is_empty() || last == ".." || last.ends_with(':') => return folder.push_str("../"),
            _ => return folder.truncate(parent),
        }
    }
}

/// `path` without its `.` and `folder/..` steps.
pub(crate) fn normalize(path: &str) -> Cow<'_, str> {
    if is_plain(path) { path.into() } else { rebuilt(path).into() }
}

fn rebuilt(path: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split(['/', '\\']) {
        match (step, steps.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if last != ".." && !last.is_empty() => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

#[test]
fn a_plain_path_is_its_own_normal_form() {
    let pieces = ["", "a", ".", "..", "../", "/", "\\"];
    for number in 0..pieces.len().pow(5) {
        let path = String::from_iter((0..5).map(|place| pieces[number / pieces.len().pow(place) % pieces.len()]));
        assert_eq!(normalize(&path), rebuilt(&path), "{path}");
    }
    assert!(is_plain("../../a/b.h") && is_plain("/a/b.h"));
}

#[test]
fn only_the_steps_of_the_name_are_taken() {
    for (folder, name, path) in [
        ("a/", "../b.h", "b.h"),
        ("", "./a/../b.h", "b.h"),
        ("./a/b", r"..\c//./d.h", "./a/c/d.h"),
        ("./", "../../b.h", "../../b.h"),
        ("x/../a/b", "../c.h", "x/../a/c.h"),
        ("../a/", "../../b.h", "../../b.h"),
        (r"C:\a\b", "../../c.h", "C:/c.h"),
        ("a", "/b/../c.h", "/c.h"),
        ("a", r"\\server\b\.\c.h", "//server/b/c.h"),
        ("a", r"D:\b\..\c.h", "D:/c.h"),
    ] {
        assert_eq!(join_directly(folder, name).as_deref(), Some(path));
        assert_eq!(normalize(&join(folder, name)), normalize(path));
    }
    assert_eq!(join_directly("a/../b", "c..h"), None);
}
