//! Paths as text. Either slash separates their steps, on every system.

/// All of `path` before its last step, with the separator.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..])
}

/// Sets `path` to `name` in `folder`, with `/` for separators.
pub(crate) fn join_into(path: &mut String, folder: &str, name: &str) {
    let folder = if is_absolute(name) { "" } else { folder };
    path.clear();
    path.extend([folder, if folder.is_empty() || folder.ends_with(['/', '\\']) { "" } else { "/" }, name]);
    if path.contains('\\') {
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
    if !steps().any(|step| step == "." || step == "..") {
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
pub(crate) fn normalize(path: &str) -> String {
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
